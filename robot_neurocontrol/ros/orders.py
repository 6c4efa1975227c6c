"""A request to drive, from its arrival to its end."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from robot_neurocontrol.control import Fault
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.paths import FramedPoints
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.trajectory import Points, Trajectory


class Plan(NamedTuple):
    frame: str
    trajectory: Trajectory


class Outcome(NamedTuple):
    """How an order ended. One that was stopped or replaced has not arrived and has no fault."""

    arrived: bool = False
    fault: Fault | None = None
    reason: str = ""


@dataclass(eq=False)
class Order:
    plan: Future[Plan]
    relative: bool = False  # lay it from the robot's own pose
    exclusive: bool = False  # if it is a path that cannot be driven, the one before it ends too
    goal: bool = False  # the plan is only the goal; the way there is planned when it starts
    outcome: Outcome | None = None
    received: float = field(default_factory=time.monotonic)


class Planner:
    """Reads and times paths on a thread of its own, so that the control loop does not wait."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._thread = ThreadPoolExecutor(1)
        self._last: tuple[Points, Trajectory] | None = None

    def plan(self, read: Callable[[], FramedPoints]) -> Future[Plan]:
        return self._thread.submit(lambda: self._time(*read()))

    def plan_way(self, frame: str, start: Pose, goal: Pose) -> Future[Plan]:
        """A straight way to a goal. The tracker turns to face along it first."""
        heading = np.arctan2(goal.y - start.y, goal.x - start.x)
        x, y = np.array([start.x, goal.x]), np.array([start.y, goal.y])
        points = Points(None, x, y, np.array([heading, goal.yaw]))
        if np.hypot(goal.x - start.x, goal.y - start.y) < self._robot.path_tolerance:
            points = pose_points(goal)
        return self.plan(lambda: FramedPoints(frame, points))

    def _time(self, frame: str, points: Points) -> Plan:
        """The same points twice running give the same object."""
        if self._last is None or not all(map(_same, points, self._last[0])):
            self._last = points, Trajectory.from_points(self._robot, points).within(self._robot)
        return Plan(frame, self._last[1])


def pose_points(pose: Pose) -> Points:
    return Points(None, np.array([pose.x]), np.array([pose.y]), np.array([pose.yaw]))


def _same(a: object, b: object) -> bool:
    return a is b if a is None or b is None else np.array_equal(np.asarray(a), np.asarray(b))
