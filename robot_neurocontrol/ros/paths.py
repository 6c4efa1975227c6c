"""nav_msgs/Path to and from arrays.

rclpy makes five Python objects for each pose, about 20 us in all. A serialised Path is a header
and then poses of equal size, so numpy can read and write it in place.
"""

import struct
from typing import Any, NamedTuple

import numpy as np
from nav_msgs.msg import Path
from numpy.typing import NDArray
from rclpy.serialization import deserialize_message

from robot_neurocontrol.ros.messages import MIN_QUATERNION_NORM, NANO, nanoseconds, padded
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose, forward_axis
from robot_neurocontrol.trajectory import MAX_POINTS, Points

LITTLE_ENDIAN_CDR = b"\x00\x01\x00\x00"  # alignment counts from the end of these bytes
HEADER = struct.Struct("<iII")  # seconds, nanoseconds, length of the frame's name with its NUL
POSE_BYTES = 56


class FramedPoints(NamedTuple):
    frame: str
    points: Points


def decode(data: bytes) -> FramedPoints:
    """Read a serialised Path."""
    if not data.startswith(LITTLE_ENDIAN_CDR):
        return from_message(deserialize_message(data, Path))
    body = memoryview(data)[4:]
    end = HEADER.size + HEADER.unpack_from(body)[2]
    start = padded(end, 4) + 4
    (count,) = struct.unpack_from("<I", body, start - 4)
    _check_count(count)

    first = HEADER.unpack_from(body, start)
    first_pose = padded(start + HEADER.size + first[2], 8)
    rest = first_pose + POSE_BYTES
    length = HEADER.unpack_from(body, rest)[2] if count > 1 else 0
    layout = _layout(length)
    if rest + (count - 1) * layout.itemsize <= len(body):
        others = np.frombuffer(body, layout, count - 1, rest)
        if np.all(others["length"] == length):
            stamps = others["sec"].astype(np.int64) * NANO + others["nanosec"]
            stamps = np.concatenate([[first[0] * NANO + first[1]], stamps])
            poses = np.vstack([np.frombuffer(body, "<f8", 7, first_pose), others["pose"]])
            name = body[HEADER.size : end - 1] or body[start + HEADER.size :][: first[2] - 1]
            return FramedPoints(bytes(name).decode(errors="replace"), _points(stamps, poses))
    return from_message(deserialize_message(data, Path))  # the poses' frames differ in length


def from_message(path: Any, use_stamps: bool = True) -> FramedPoints:
    _check_count(len(path.poses))
    stamps = np.array([nanoseconds(each.header.stamp) if use_stamps else 0 for each in path.poses])
    parts = ((each.pose.position, each.pose.orientation) for each in path.poses)
    poses = np.array([(p.x, p.y, p.z, q.x, q.y, q.z, q.w) for p, q in parts])
    frame = path.header.frame_id or path.poses[0].header.frame_id
    return FramedPoints(frame, _points(stamps, poses))


def encode(frame: str, points: Points, stamp_ns: int) -> bytes:
    """A serialised Path. If it is timed, its poses' stamps count from `stamp_ns`."""
    name = frame.encode() + b"\0"
    poses = np.zeros(len(points.x), _layout(len(name)))
    stamps = np.full(len(poses), stamp_ns, np.int64)
    if points.t is not None:
        stamps += np.round((points.t - points.t[0]) * NANO).astype(np.int64)
    poses["sec"], poses["nanosec"] = np.divmod(stamps, NANO)
    poses["length"], poses["frame"] = len(name), name
    poses["pose"][:, 0], poses["pose"][:, 1] = points.x, points.y
    if points.yaw is not None:  # else zero quaternions, which say that there is no orientation
        poses["pose"][:, 5], poses["pose"][:, 6] = np.sin(points.yaw / 2), np.cos(points.yaw / 2)

    header = HEADER.pack(*divmod(stamp_ns, NANO), len(name)) + name
    header = header.ljust(padded(len(header), 4), b"\0")
    start = header + struct.pack("<I", len(poses)) + header  # the first pose has the same header
    start = start.ljust(padded(len(start), 8), b"\0")
    return LITTLE_ENDIAN_CDR + start + poses.tobytes()[poses.itemsize - POSE_BYTES :]


def placed(points: Points, frame: Pose) -> Points:
    """Express in the parent frame points that are given in `frame`."""
    xy = complex(frame.x, frame.y) + np.exp(1j * frame.yaw) * (points.x + 1j * points.y)
    yaw = None if points.yaw is None else points.yaw + frame.yaw
    return Points(points.t, xy.real, xy.imag, yaw)


def _layout(length: int) -> "np.dtype[Any]":
    """A PoseStamped that starts on a multiple of 8 bytes, as all but the first do."""
    size = padded(HEADER.size + length, 8) - HEADER.size
    header = [("sec", "<i4"), ("nanosec", "<u4"), ("length", "<u4"), ("frame", f"S{size}")]
    return np.dtype([*header, ("pose", "<f8", (7,))])


def _check_count(count: int) -> None:
    if count == 0:
        raise InputError("the path is empty")
    if count > MAX_POINTS:
        raise InputError(f"the path has {count:,} points; the limit is {MAX_POINTS:,}")


def _points(stamps: NDArray[np.int64], poses: NDArray[np.float64]) -> Points:
    for index in np.flatnonzero(~np.isfinite(poses).all(axis=1))[:1]:
        raise InputError(f"pose {index + 1} of the path is not finite")
    x, y, _, qx, qy, qz, qw = poses.T
    timed = len(stamps) > 1 and np.all(np.diff(stamps) > 0)
    t = (stamps - stamps[0]) / NANO if timed else None
    yaw = np.arctan2(*forward_axis(qx, qy, qz, qw))
    oriented = qx * qx + qy * qy + qz * qz + qw * qw > MIN_QUATERNION_NORM
    # In an untimed path the last orientation is the goal's, and the others are only hints.
    usable = oriented.all() if timed else oriented[-1]
    return Points(t, x, y, yaw if usable else None)
