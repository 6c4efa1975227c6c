"""What RViz shows: the reference, the driven trail, the moving target and the live error."""

import math
import time
from collections import deque

import numpy as np
from geometry_msgs.msg import Point
from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.inbox import LATCHED
from robot_neurocontrol.ros.messages import set_pose
from robot_neurocontrol.ros.paths import encode, placed
from robot_neurocontrol.signals import Pose, State
from robot_neurocontrol.trajectory import Points

MARKER_PERIOD = 0.1  # s
PATH_PERIOD = 0.5  # s
PATH_POINTS = 500
TRAIL_STEP = 0.2  # of the wheel separation


class Visuals:
    """Draws slowly, one thing at a time, and only what has changed and has a subscriber.

    The stamps are zero, which RViz takes as the newest transform, whatever the clocks say.
    """

    def __init__(self, node: Node, driver: Driver, robot: Robot) -> None:
        self._driver, self._size = driver, robot.wheel_separation
        self._reference = node.create_publisher(Path, "reference", LATCHED)
        self._trail = node.create_publisher(Path, "trail", LATCHED)
        self._markers = node.create_publisher(MarkerArray, "markers", 1)
        self._driven: deque[State] = deque(maxlen=PATH_POINTS)
        self._shown: dict[str, object] = {}
        self._due = {"reference": 0.0, "trail": 0.0, "markers": 0.0}
        size = self._size
        self._target = _marker("target", Marker.ARROW, (size, size / 8, size / 8), (0.1, 0.7, 0.3))
        self._gap = _marker("error", Marker.LINE_STRIP, (size / 30, 0, 0), (0.9, 0.2, 0.2))
        self._gap.points = [Point(), Point()]
        self._label = _marker("label", Marker.TEXT_VIEW_FACING, (0, 0, size / 3), (1, 1, 1))
        self._label.pose.position.z = size
        self._array = MarkerArray(markers=[self._target, self._gap, self._label])

    def note(self, state: State) -> None:
        """Call after each step of a drive."""
        last = self._driven[-1] if self._driven else None
        if not last or math.hypot(state.x - last.x, state.y - last.y) > TRAIL_STEP * self._size:
            self._driven.append(state)

    def tick(self) -> None:
        tracker, state = self._driver.tracker, self._driver.state
        if state is None or tracker.reference is None:
            return
        drawn = tracker.trajectory, tracker.frame
        if self._wants("reference", drawn, PATH_PERIOD):
            self._draw_reference()
        elif self._wants("trail", self._driven and self._driven[-1], PATH_PERIOD):
            _, x, y, yaw, _, _ = np.array([*self._driven, state]).T
            self._trail.publish(encode(self._driver.source.frame, Points(None, x, y, yaw), 0))
        elif self._wants("markers", state, MARKER_PERIOD):
            self._draw_markers(state, Pose(*tracker.reference[:3]))

    def _wants(self, name: str, content: object, period: float) -> bool:
        now = time.monotonic()
        if now < self._due[name] or self._shown.get(name) == content:
            return False
        self._due[name] = now + period
        if not getattr(self, f"_{name}").get_subscription_count():
            return False
        self._shown[name] = content
        return True

    def _draw_reference(self) -> None:
        trajectory, frame = self._driver.tracker.trajectory, self._driver.tracker.frame
        if trajectory is not None:
            x, y, yaw = trajectory.samples(np.linspace(0, trajectory.duration, PATH_POINTS)).T[:3]
            points = placed(Points(None, x, y, yaw), frame)
            self._reference.publish(encode(self._driver.source.frame, points, 0))

    def _draw_markers(self, state: State, target: Pose) -> None:
        set_pose(self._target.pose.position, self._target.pose.orientation, *target)
        near, far = self._gap.points
        near.x, near.y, far.x, far.y = map(float, (state.x, state.y, target.x, target.y))
        self._label.pose.position.x, self._label.pose.position.y = near.x, near.y + self._size
        error = self._driver.tracker.error
        self._label.text = f"{1000 * math.hypot(error.x, error.y):.1f}mm"
        for marker in self._array.markers:
            marker.header.frame_id = self._driver.source.frame
        self._markers.publish(self._array)


def _marker(name: str, shape: int, scale: tuple[float, ...], colour: tuple[float, ...]) -> Marker:
    red, green, blue = map(float, colour)
    marker = Marker(ns=name, type=shape, color=ColorRGBA(r=red, g=green, b=blue, a=1.0))
    marker.scale.x, marker.scale.y, marker.scale.z = map(float, scale)
    return marker
