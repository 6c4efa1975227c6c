"""Stamps and poses, to and from their messages."""

import math
import struct
from typing import Any, NamedTuple

from robot_neurocontrol.signals import Pose, State, forward_axis

NANO = 1_000_000_000
MIN_QUATERNION_NORM = 0.5  # squared; below it the message holds no orientation


class Sample(NamedTuple):
    state: State
    stamp_ns: int
    frame: str
    child_frame: str


def nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * NANO + stamp.nanosec)


def set_stamp(stamp: Any, time_ns: int) -> None:
    stamp.sec, stamp.nanosec = divmod(time_ns, NANO)


def padded(offset: int, size: int) -> int:
    """In a serialised message each number starts on a multiple of its size."""
    return offset + -offset % size


def _yaw(x: float, y: float, z: float, w: float) -> float:
    """NaN for a zero quaternion."""
    if not x * x + y * y + z * z + w * w > MIN_QUATERNION_NORM:
        return math.nan
    return math.atan2(*forward_axis(x, y, z, w))


def pose_of(position: Any, q: Any) -> Pose:
    return Pose(position.x, position.y, _yaw(q.x, q.y, q.z, q.w))


def set_pose(position: Any, orientation: Any, x: float, y: float, yaw: float) -> None:
    position.x, position.y = float(x), float(y)
    orientation.z, orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def read_odometry(data: bytes) -> Sample:
    """Read a serialised Odometry in place; rclpy takes as long over one as a control step does."""
    order, body = "<" if data[1] & 1 else ">", data[4:]
    seconds, nanos, length = struct.unpack_from(order + "iII", body)
    frame, start = body[12 : 11 + length], padded(12 + length, 4) + 4  # a name ends in NUL
    (length,) = struct.unpack_from(order + "I", body, start - 4)
    child = body[start : start + length - 1]
    # The pose, its covariance, and the twist.
    values = struct.unpack_from(order + "7d288x6d", body, padded(start + length, 8))
    stamp_ns = seconds * NANO + nanos
    state = State(stamp_ns / NANO, values[0], values[1], _yaw(*values[3:7]), values[7], values[12])
    return Sample(state, stamp_ns, frame.decode(errors="replace"), child.decode(errors="replace"))


def set_odometry(odometry: Any, state: State, epoch_ns: int = 0) -> None:
    pose, twist = odometry.pose.pose, odometry.twist.twist
    set_stamp(odometry.header.stamp, epoch_ns + round(state.t * NANO))
    set_pose(pose.position, pose.orientation, state.x, state.y, state.yaw)
    twist.linear.x, twist.angular.z = float(state.v), float(state.omega)
