"""Reading and writing serialised messages in place agrees with rclpy."""

import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import Odometry, Path, path, pose, seconds

from robot_neurocontrol import InputError
from robot_neurocontrol.ros.messages import read_odometry
from robot_neurocontrol.ros.paths import decode, encode
from robot_neurocontrol.trajectory import Points

serialization = pytest.importorskip("rclpy.serialization")

frames = st.text("mapö/_1", max_size=12)
rows = st.lists(st.tuples(*[st.floats(-3, 3)] * 3), min_size=1, max_size=6)


@given(frames, st.lists(frames, min_size=1, max_size=2), rows, st.sampled_from([0.0, 0.25]))
def test_decoding(frame, pose_frames, rows, period):
    poses = [
        pose(*row, frame=pose_frames[i % len(pose_frames)], t=1.7e9 + i * period)
        for i, row in enumerate(rows)
    ]
    message = Path(poses=poses)
    message.header.frame_id = frame

    found, points = decode(serialization.serialize_message(message))

    assert found == (frame or pose_frames[0])
    assert np.column_stack(points[1:]) == pytest.approx(np.array(rows))
    if period and len(rows) > 1:
        assert points.t == pytest.approx(period * np.arange(len(rows)), abs=1e-6)
    else:
        assert points.t is None


@given(frames, rows)
def test_encoding(frame, rows):
    t = 0.75 * np.arange(len(rows))
    data = encode(frame, Points(t, *np.array(rows).T), 5_500_000_000)

    message = serialization.deserialize_message(data, Path)

    assert (message.header.frame_id, seconds(message.header)) == (frame, 5.5)
    for got, row, when in zip(message.poses, rows, t, strict=True):
        wanted = pose(*row, frame=frame, t=5.5 + when)
        assert (got.header, got.pose.position) == (wanted.header, wanted.pose.position)
        assert got.pose.orientation.z == pytest.approx(wanted.pose.orientation.z)
        assert got.pose.orientation.w == pytest.approx(wanted.pose.orientation.w)


@given(frames, frames, st.tuples(*[st.floats(-3, 3)] * 5))
def test_reading_odometry(frame, child_frame, values):
    placed = pose(*values[:3], frame=frame, t=12.25)
    message = Odometry(header=placed.header, child_frame_id=child_frame)
    message.pose.pose, message.pose.covariance = placed.pose, [7.0] * 36
    message.twist.twist.linear.x, message.twist.twist.angular.z = values[3:]

    state, *rest = read_odometry(serialization.serialize_message(message))

    assert state == pytest.approx((12.25, *values))
    assert rest == [12_250_000_000, frame, child_frame]


def test_zero_quaternions_are_no_orientation():
    message = path((0, 0), (1, 0))
    for each in message.poses:
        each.pose.orientation.w = 0.0
    assert decode(serialization.serialize_message(message)).points.yaw is None


def test_too_many_poses_are_refused_before_they_are_read():
    data = serialization.serialize_message(path(frame="map"))[:20] + struct.pack("<I", 1_000_001)
    with pytest.raises(InputError, match="1,000,001 points"):
        decode(data)
