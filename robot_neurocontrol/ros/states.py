"""The robot's state, from odometry or from its wheels."""

import math

from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState

from robot_neurocontrol.base import Base
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.graph import odometry_topics
from robot_neurocontrol.ros.inbox import BEST_EFFORT, Inbox
from robot_neurocontrol.ros.messages import NANO, nanoseconds, read_odometry
from robot_neurocontrol.signals import Pose, State


class OdometrySource:
    """`stamp_ns` and the frames are those of the last sample taken."""

    def __init__(self, node: Node, base: Base) -> None:
        self._node = node
        self._inbox = Inbox(node, Odometry, base.odom_topic, BEST_EFFORT, raw=True)
        self.topic = self._inbox.topic
        self.stamp_ns, self.frame, self.child_frame = 0, "odom", base.base_frame

    def take(self, timeout: float) -> State | None:
        data = self._inbox.take(timeout)
        if data is None:
            return None
        state, self.stamp_ns, frame, child_frame = read_odometry(data)
        self.frame, self.child_frame = frame or self.frame, child_frame or self.child_frame
        return state

    def silence(self) -> str:
        """What to tell the user when nothing comes."""
        others = ", ".join(name for name in odometry_topics(self._node) if name != self.topic)
        hint = f" (there is odometry on {others})" if others else ""
        return f"no odometry on {self.topic}; start the base or set odom_topic{hint}"


class JointSource:
    """Dead reckoning from the wheels' angles, starting at the origin of `odom`."""

    def __init__(self, node: Node, base: Base, robot: Robot) -> None:
        self._inbox = Inbox(node, JointState, base.joint_states_topic, BEST_EFFORT)
        self._robot, self._joints = robot, (base.left_joint, base.right_joint)
        self.topic = self._inbox.topic
        self.stamp_ns, self.frame, self.child_frame = 0, "odom", base.base_frame
        self._pose = Pose()
        self._last: tuple[float, float, float] | None = None  # stamp, left and right angle

    def take(self, timeout: float) -> State | None:
        message = self._inbox.take(timeout)
        if message is None or len(message.position) != len(message.name):
            return None
        if not all(joint in message.name for joint in self._joints):
            return None  # other joints may share the topic
        wheels = [message.name.index(joint) for joint in self._joints]
        self.stamp_ns = nanoseconds(message.header.stamp)
        t = self.stamp_ns / NANO
        left, right = (message.position[wheel] for wheel in wheels)
        if not math.isfinite(left + right):
            return State(t, *[math.nan] * 5)

        then, old_left, old_right = self._last or (t, left, right)
        self._last = t, left, right
        distance, turn = self._motion(left - old_left, right - old_right)
        # Along the mean heading, so the next sample undoes a wild or out-of-order one.
        chord = distance * math.cos(turn / 2), distance * math.sin(turn / 2)
        self._pose = self._pose.compose(*chord, turn)

        speeds = [message.velocity[wheel] for wheel in wheels if wheel < len(message.velocity)]
        if len(speeds) == 2 and math.isfinite(sum(speeds)):
            return State(t, *self._pose, *self._motion(*speeds))
        rate = 1 / (t - then) if t > then else 0.0
        return State(t, *self._pose, distance * rate, turn * rate)

    def _motion(self, left: float, right: float) -> tuple[float, float]:
        return self._robot.twist(left * self._robot.wheel_radius, right * self._robot.wheel_radius)

    def silence(self) -> str:
        return (
            f"no positions of {' and '.join(self._joints)} on {self.topic}; start the base or set "
            "joint_states_topic, left_joint and right_joint"
        )


StateSource = OdometrySource | JointSource


def open_source(node: Node, base: Base, robot: Robot) -> StateSource:
    if base.state_source == "joint_states":
        return JointSource(node, base, robot)
    return OdometrySource(node, base)
