"""follow_path and speed_limit, with a real action client."""

import math
import mmap

import pytest
from rig import LONG, path

pytest.importorskip("nav2_msgs", reason="needs nav2_msgs, which PyPI's rclpy lacks")

from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_msgs.action import FollowPath
from nav2_msgs.msg import SpeedLimit
from rclpy.action import ActionClient


class Navigator:
    def __init__(self, rig, **parameters):
        rig.controller(**parameters)
        self._rig, self.feedback = rig, []
        self._client = ActionClient(rig.node, FollowPath, "follow_path")
        rig.until(self._client.server_is_ready)

    def follow(self, route):
        goal = FollowPath.Goal(path=route, controller_id="FollowPath")
        handle = self._rig.result(self._client.send_goal_async(goal, self._note))
        assert handle.accepted
        return handle

    def assert_ends(self, handle, status, code="NONE", words=""):
        ended = self._rig.result(handle.get_result_async())
        assert ended.status == getattr(GoalStatus, f"STATUS_{status}")
        if hasattr(ended.result, "error_code"):
            assert ended.result.error_code == getattr(FollowPath.Result, code)
            assert words in ended.result.error_msg

    def _note(self, message):
        self.feedback.append(getattr(message.feedback, "tracking_feedback", message.feedback))


def test_replanning_on_a_grid_keeps_the_speed_and_arrives(rig):
    base, navigator = rig.base(speed=2), Navigator(rig, max_speed=0.5)

    def plan():
        cells = range(round(base.truth.x / 0.05), 81)
        route = path(*[(0.05 * i, 0.05 * round(i / 4)) for i in cells])
        for i, each in enumerate(route.poses):
            each.header.stamp.nanosec = 1000 * i  # as a planner that reads its clock for each
        return route

    goals = [navigator.follow(plan())]
    rig.until(lambda: base.truth.x > 0.5)
    count = len(base.commands)
    while base.truth.x < 3:
        goals.append(navigator.follow(plan()))
        rig.until(lambda due=base.truth.t + 1: base.truth.t > due)
    speeds = [v for v, _ in base.commands[count:]]

    navigator.assert_ends(goals[-1], "SUCCEEDED")
    for replaced in goals[:-1]:
        navigator.assert_ends(replaced, "ABORTED", words="replaced")
    assert min(speeds) > 0.9 * max(speeds)
    assert base.distance_to(4, 1) < 0.01
    assert navigator.feedback[0].distance_to_goal == pytest.approx(math.hypot(4, 1), abs=0.3)
    assert navigator.feedback[-1].distance_to_goal < 0.05
    assert max(each.speed for each in navigator.feedback) == pytest.approx(max(speeds), abs=0.05)


def test_the_paths_of_past_goals_are_not_kept(rig):
    rig.base(speed=1)
    navigator = Navigator(rig)
    far = path(*[(5 + 0.05 * i, 0) for i in range(2000)])  # 1.5 MB in rclpy

    def pages_after(count):
        for _ in range(count):
            navigator.assert_ends(navigator.follow(far), "ABORTED", "INVALID_PATH")
        with open(f"/proc/{rig.processes[0].pid}/statm") as file:
            return int(file.read().split()[1])

    before = pages_after(3)
    assert (pages_after(12) - before) * mmap.PAGESIZE < 6e6


def test_speed_limits_and_cancelling(rig):
    base, navigator = rig.base(), Navigator(rig)
    limits = rig.node.create_publisher(SpeedLimit, "speed_limit", 1)
    goal = navigator.follow(LONG)
    rig.until(lambda: base.truth.x > 3)
    full = base.truth.v
    for limit, speed in [
        (SpeedLimit(speed_limit=0.6), 0.6),
        (SpeedLimit(percentage=True, speed_limit=20.0), 0.3),
        (SpeedLimit(speed_limit=0.0), full),
    ]:
        rig.send(limit, limits)
        rig.until(lambda speed=speed: all(0.85 < v / speed < 1.02 for v, _ in base.commands[-50:]))

    goal.cancel_goal_async()
    navigator.assert_ends(goal, "CANCELED")
    rig.until(lambda: base.stopped)


def test_a_goal_that_another_server_gets_too_is_not_driven(rig):
    base, controller = rig.base(), rig.controller(action_name="track")
    rig.add_node("controller_server").create_publisher(GoalStatusArray, "track/_action/status", 1)
    client = ActionClient(rig.node, FollowPath, "track")
    rig.until(client.server_is_ready)
    rig.wait(0.5)
    assert not rig.result(client.send_goal_async(FollowPath.Goal(path=LONG))).accepted
    assert "controller_server serves track too" in controller.log
    assert base.commands == []


def test_error_codes(rig):
    base, navigator = rig.base(), Navigator(rig, patience=4)
    navigator.assert_ends(navigator.follow(path((5, 0))), "ABORTED", "INVALID_PATH", "5.00 m")

    driven = navigator.follow(LONG)
    rig.until(lambda: base.truth.x > 1)
    navigator.assert_ends(navigator.follow(path()), "ABORTED", "INVALID_PATH", "empty")
    assert base.commands[-1][0] > 0.5
    base.plant.held = True
    navigator.assert_ends(driven, "ABORTED", "FAILED_TO_MAKE_PROGRESS")

    # The navigator has given up the old goal by now, so the robot must not carry on with it.
    base.plant.held = False
    navigator.follow(path((base.truth.x, 0), (500, 0)))
    rig.until(lambda: base.truth.v > 1)
    navigator.assert_ends(navigator.follow(path((0, 0), frame="map")), "ABORTED", "TF_ERROR", "map")
    rig.until(lambda: base.stopped)
