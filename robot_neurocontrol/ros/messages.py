"""Stamps and poses, to and from their messages."""

import math
from typing import Any

from robot_neurocontrol.signals import Pose, State

NANO = 1_000_000_000
MIN_QUATERNION_NORM = 0.5  # squared; below it the message holds no orientation


def nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * NANO + stamp.nanosec)


def set_stamp(stamp: Any, time_ns: int) -> None:
    stamp.sec, stamp.nanosec = divmod(time_ns, NANO)


def yaw_of(q: Any) -> float:
    """NaN for a zero quaternion."""
    x, y, z, w = q.x, q.y, q.z, q.w
    if not x * x + y * y + z * z + w * w > MIN_QUATERNION_NORM:
        return math.nan
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def pose_of(position: Any, orientation: Any) -> Pose:
    return Pose(position.x, position.y, yaw_of(orientation))


def set_pose(position: Any, orientation: Any, x: float, y: float, yaw: float) -> None:
    position.x, position.y = float(x), float(y)
    orientation.z, orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)


def state_of(odometry: Any) -> State:
    pose, twist = odometry.pose.pose, odometry.twist.twist
    position, t = pose.position, nanoseconds(odometry.header.stamp) / NANO
    return State(
        t, position.x, position.y, yaw_of(pose.orientation), twist.linear.x, twist.angular.z
    )


def set_odometry(odometry: Any, state: State, epoch_ns: int = 0) -> None:
    pose, twist = odometry.pose.pose, odometry.twist.twist
    set_stamp(odometry.header.stamp, epoch_ns + round(state.t * NANO))
    set_pose(pose.position, pose.orientation, state.x, state.y, state.yaw)
    twist.linear.x, twist.angular.z = float(state.v), float(state.omega)
