"""Paths on the topic, goals from RViz, and other frames."""

import math

import numpy as np
import pytest
from rig import LONG, Path, PoseStamped, path, pose, set_off, stamp

from robot_neurocontrol.ros.frames import HAS_TF
from robot_neurocontrol.ros.paths import encode
from robot_neurocontrol.signals import Pose, wrap
from robot_neurocontrol.trajectory import Points

needs_tf = pytest.mark.skipif(not HAS_TF, reason="needs tf2_ros, which PyPI's rclpy lacks")


def test_bad_paths_are_refused_and_the_one_being_driven_carries_on(rig):
    base = rig.base()
    controller = rig.controller()
    rig.send(path((3, 0), (4, 0)))
    rig.until_reason("3.00 m from the robot")
    assert not any(map(any, base.commands))

    set_off(rig, base)
    rig.until(lambda: base.truth.x > 3)
    count = len(base.commands)
    for bad, words in [
        (path(), "empty"),
        (path((0, 0), (math.nan, 0)), "pose 2 of the path is not finite"),
        (path((0, 0), (1e7, 0)), "limit is a day"),
        (path((0, 9), (1, 9)), "max_start_distance"),
    ]:
        rig.send(bad)
        rig.until_reason(words)
        assert words in controller.log
    rig.send(LONG)  # the same again does not start over
    rig.wait(0.3)
    assert rig.report()["status"] == "tracking"
    assert min(base.commands[count:])[0] > 1.0


def test_a_new_path_takes_over_without_a_stop_however_long_it_is(rig):
    base = rig.base(speed=1)
    rig.controller(max_speed=0.3)
    rig.send(LONG)
    rig.until(lambda: base.truth.x > 0.2)
    count, x = len(base.commands), base.truth.x + np.arange(100_000) * 0.05
    rig.send(encode("odom", Points(None, x, 0.1 * (x - x[0]), None), 0))
    rig.until(lambda: base.truth.y > 0.08)
    assert min(base.commands[count:])[0] > 0.2


def test_a_timed_path_counts_from_its_first_stamp_and_is_slowed_if_it_must_be(rig):
    base = rig.base(start=(40, -7, math.pi))
    controller = rig.controller(relative=True)

    def timed(duration):
        t = np.linspace(0, 1, 60)
        x = 2 * (t - np.sin(2 * np.pi * t) / (2 * np.pi))
        return Path(
            poses=[pose(a, 5, t=77 + duration * b, frame="") for a, b in zip(x, t, strict=True)]
        )

    rig.send(timed(8.0))
    rig.until_status("done")
    assert len(base.commands) / 50 == pytest.approx(8.0, abs=1.0)
    assert base.distance_to(38, -7) < 0.01

    rig.send(timed(0.5))
    rig.until(lambda: "slowed" in controller.log and base.distance_to(36, -7) < 0.01)
    assert max(base.commands)[0] <= 1.5


def test_a_goal_pose_is_driven_to_unless_nav2_is_there_to_plan(rig):
    from action_msgs.msg import GoalStatusArray

    base = rig.base(start=(1, 1, 0), speed=10)
    rig.controller()
    clicks = rig.node.create_publisher(PoseStamped, "goal_pose", 1)
    for x, y, yaw in (-1, 2, 1.0), (-1, 2, -1.5):
        count = len(base.commands)
        rig.send(pose(x, y, yaw), clicks)
        rig.until(lambda count=count: len(base.commands) > count + 20)
        rig.until(lambda: base.stopped and rig.report()["status"] == "done")
        assert base.distance_to(x, y) < 0.01
        assert abs(wrap(base.truth.yaw - yaw)) < 0.02

    rig.node.create_publisher(GoalStatusArray, "navigate_to_pose/_action/status", 1)
    rig.wait(1.0)
    count = len(base.commands)
    clicks.publish(pose(0, 0))
    rig.wait(0.7)
    assert len(base.commands) == count


def test_a_path_in_a_frame_that_cannot_be_found_is_refused(rig):
    base = rig.base()
    rig.controller()
    rig.send(path((0, 0), (1, 0), frame="map"))
    rig.until_reason("no current transform from map to odom")
    assert ("install tf2_ros" in rig.report()["reason"]) == (not HAS_TF)
    assert base.commands == []


@needs_tf
def test_a_path_in_map_follows_the_localisation_and_stops_without_it(rig):
    from geometry_msgs.msg import TransformStamped
    from tf2_msgs.msg import TFMessage

    base = rig.base()
    rig.controller("-r", "/tf:=tf", patience=3)
    tf = rig.node.create_publisher(TFMessage, "tf", 100)
    odom = Pose(10, 20, math.pi / 2)  # in map

    def localise():
        placed, message = pose(*odom).pose, TransformStamped(child_frame_id="odom")
        message.header.frame_id, message.header.stamp = "map", stamp(base.epoch + base.truth.t)
        message.transform.translation.x, message.transform.translation.y = map(float, odom[:2])
        message.transform.rotation = placed.orientation
        tf.publish(TFMessage(transforms=[message]))

    timer = rig.node.create_timer(0.02, localise)
    rig.send(path((10, 20), (10, 32, math.pi / 2), frame="map"))
    rig.until(lambda: base.truth.x > 2)
    odom = odom._replace(x=10.2)
    rig.until_status("done")
    assert math.dist(odom.compose(*base.truth[1:4])[:2], (10, 32)) < 0.01
    assert max(abs(omega) for _, omega in base.commands) < 1.0
    assert float(rig.report()["radius_scale"]) == pytest.approx(1, abs=0.005)

    rig.send(pose(10, 500, frame="map"), rig.node.create_publisher(PoseStamped, "goal_pose", 1))
    rig.until(lambda: base.truth.v > 1)
    timer.cancel()
    rig.until_status("fault")
    rig.until(lambda: base.stopped)
    assert rig.report()["fault"] == "transform"
