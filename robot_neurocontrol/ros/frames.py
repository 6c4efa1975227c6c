"""Where a path's frame lies in the odometry's."""

import math
from importlib.util import find_spec

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time

from robot_neurocontrol.ros.inbox import Inbox
from robot_neurocontrol.ros.messages import NANO, nanoseconds, pose_of
from robot_neurocontrol.ros.states import StateSource
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose

HAS_TF = find_spec("tf2_ros") is not None
if HAS_TF:
    from tf2_msgs.msg import TFMessage
    from tf2_ros import Buffer, TransformException

QUEUE = 100
CLOCK_SET_BACK = 1.0  # s


class Frames:
    """Listens to tf only once a path needs it, and reads it when the control loop has time."""

    def __init__(self, node: Node, source: StateSource, base_frame: str, patience: float) -> None:
        self._node, self._source, self._patience = node, source, patience
        self._own = {base_frame, "base_link"}
        self._inboxes: list[Inbox] = []
        self._read_at_ns = 0
        # For each frame: its transform's newest stamp, and the odometry's when that was first seen.
        self._seen: dict[str, tuple[int, int]] = {}

    def is_distant(self, frame: str) -> bool:
        """Whether it takes tf to place this frame."""
        return not (self._is_odometry(frame) or self._is_own(frame))

    def locate(self, frame: str, robot: Pose) -> Pose | None:
        """The frame's pose now. The robot's own frame is left where the robot is at present."""
        if self._is_odometry(frame):
            return Pose()
        if self._is_own(frame):
            return robot
        return self._look_up(frame)

    def correction(self, frame: str) -> Pose | None:
        """The newest pose of a frame that localisation moves."""
        if not self.is_distant(frame):
            return None
        if pose := self._look_up(frame):
            return pose
        raise InputError(self.problem(frame))

    def problem(self, frame: str) -> str:
        """Why the frame cannot be placed, with the remedy; empty if it can."""
        if not self.is_distant(frame) or self._look_up(frame):
            return ""
        remedy = "start the localisation" if HAS_TF else "install tf2_ros, which it takes"
        odom = self._source.frame
        return f"no current transform from {frame} to {odom}; {remedy}, or send the path in {odom}"

    def read(self) -> None:
        if not self._inboxes:
            return
        if self._source.stamp_ns < self._read_at_ns - CLOCK_SET_BACK * NANO:
            self._buffer.clear()  # or tf would refuse every new transform as old
            self._seen.clear()
        self._read_at_ns = self._source.stamp_ns
        stores = self._buffer.set_transform, self._buffer.set_transform_static
        for inbox, store in zip(self._inboxes, stores, strict=True):
            for message in inbox.drain():
                for transform in message.transforms:
                    store(transform, inbox.topic)

    def _is_odometry(self, frame: str) -> bool:
        """`odom` stands for `robot1/odom` too."""
        odom = self._source.frame
        return frame.lstrip("/") in ("", odom.lstrip("/"), odom.rpartition("/")[2])

    def _is_own(self, frame: str) -> bool:
        return frame in self._own or frame == self._source.child_frame

    def _look_up(self, frame: str) -> Pose | None:
        if not HAS_TF:
            return None
        if not self._inboxes:
            self._buffer = Buffer()
            latched = QoSProfile(depth=QUEUE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._inboxes.append(Inbox(self._node, TFMessage, "/tf", QUEUE))
            self._inboxes.append(Inbox(self._node, TFMessage, "/tf_static", latched))
        try:
            found = self._buffer.lookup_transform(
                self._source.frame.lstrip("/"), frame.lstrip("/"), Time()
            )
        except TransformException:
            return None
        stamp, now = nanoseconds(found.header.stamp), self._source.stamp_ns
        if frame not in self._seen or self._seen[frame][0] != stamp:
            self._seen[frame] = stamp, now
        if stamp and now - self._seen[frame][1] > self._patience * NANO:  # static ones have none
            return None
        pose = pose_of(found.transform.translation, found.transform.rotation)
        return pose if math.isfinite(sum(pose)) else None
