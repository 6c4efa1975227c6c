"""The lead-in from any state onto a trajectory."""

import numpy as np
import pytest
from route_checks import (
    FORWARDS_ONLY,
    ROBOT,
    ROBOTS,
    assert_drivable,
    dense,
    path,
    positions,
    random_path,
    sampled,
)

from robot_neurocontrol.signals import Pose, Reference, wrap
from robot_neurocontrol.trajectory import SHAPES, join

LINE = path([0, 6])


def joined(trajectory, start, robot=ROBOT, since=0.0):
    """The lead-in's rows and the time that it joins at, once it is seen to be seamless."""
    lead, time = join(robot, trajectory, start, since)
    assert min(since, trajectory.duration) <= time <= trajectory.duration
    if lead:
        assert_drivable(robot, lead)
    rows = sampled(lead)[1] if lead else np.array([start])
    for one, other, near in ((rows[0], start, 1e-6), (rows[-1], trajectory.sample(time), 0.008)):
        assert np.hypot(*(one[:2] - other[:2])) < near
        assert abs(wrap(one[2] - other[2])) < 4 * near
        assert abs(one[3] - other[3]) <= 0.01 * robot.max_speed
        assert abs(one[4] - other[4]) <= 0.01 * robot.max_turn_rate
    return rows, time


def test_a_robot_on_the_start_needs_no_lead_in():
    assert join(ROBOT, LINE, Reference(0.002, -0.002, 0.01)) == (None, 0)


@pytest.mark.parametrize("yaw", [1.0, -2.0, 3.1])
def test_a_robot_that_faces_away_turns_on_the_spot_first(yaw):
    rows, _ = joined(LINE, Reference(0, 0.2, yaw))
    moved = np.abs(positions(rows) - 0.2j) > 1e-3
    assert np.cos(rows[moved, 2]).min() > 0.3
    assert rows[:, 3].min() > -1e-6


@pytest.mark.parametrize("offset", [0.03, 0.3, 0.9])
def test_a_robot_beside_the_path_closes_in_without_crossing_it(offset):
    rows, _ = joined(LINE, Reference(0, offset, 0))
    assert -0.02 < rows[:, 1].min() < rows[:, 1].max() < offset + 0.01


def test_a_robot_past_the_start_does_not_go_back_to_it():
    rows, _ = joined(LINE, Reference(0.6, 0.02, 0))
    assert rows[:, 0].min() >= 0.6


@pytest.mark.parametrize(("y", "yaw"), [(0, 0), (0.03, 0), (-0.03, 0.1), (0.2, 0)])
def test_a_robot_at_full_speed_keeps_it(y, yaw):
    rows, _ = joined(LINE, Reference(0.1, y, yaw, 1.35))
    assert rows[:, 3].min() > 1.15  # steering takes some of the outer wheel's speed


@pytest.mark.parametrize("first", [0.05, 0.05 + 0.05j])
@pytest.mark.parametrize("speed", [0, 1.35])
def test_a_first_grid_step_the_wrong_way_is_not_driven(first, speed):
    rows, _ = joined(path([first, *dense([0, 6], 0.05)]), Reference(0.04, 0.01, 0, speed))
    assert rows[:, 3].min() >= 0.9 * speed - 1e-6
    assert np.abs(rows[:, 2]).max() < 0.3


def test_a_short_step_in_reverse_is_driven():
    trajectory = path([0.06, 0, 2], [0, 0, 0])
    assert join(ROBOT, trajectory, Reference(0.06, 0, 0)) == (None, 0)


def test_a_slow_robot_runs_in_to_a_goal_a_few_cells_away():
    robot, start = ROBOTS[1], Reference(0, 0, 0.7, 0.18)
    trajectory = path([0, 0.05, 0.05 + 0.05j, 0.1 + 0.05j, 0.1 + 0.09j], None, robot)
    rows, _ = joined(trajectory, start, robot)
    assert np.diff(rows[:, 3]).clip(0).sum() < 0.01
    assert abs(positions(rows)[-1] - (0.1 + 0.09j)) < 0.008


def test_a_robot_that_drives_the_other_way_stops_and_turns():
    rows, _ = joined(LINE, Reference(0, 0, np.pi, 1.0))
    assert rows[:, 3].min() > -1e-6
    assert rows[:, 0].min() > -0.4  # its braking distance


@pytest.mark.parametrize(
    "points",
    [0.4j - 0.4j * np.exp(1j * np.linspace(0, 2 * np.pi, 60)), dense([0, 0.6, -0.1], 0.05)],
    ids=["a loop", "retraced"],
)
def test_a_later_part_of_the_path_is_not_joined_for_being_nearer(points):
    trajectory = path(points)
    rows, time = joined(trajectory, Reference(-0.08, 0.005, 0))
    total = np.abs(np.diff(positions(rows))).sum() + trajectory.length_after(time)
    assert total == pytest.approx(trajectory.length_after(0) + 0.08, abs=0.05)


@pytest.mark.parametrize(("robot", "backs"), [(ROBOT, True), (FORWARDS_ONLY, False)])
def test_a_goal_just_behind_is_backed_up_to_where_that_is_allowed(robot, backs):
    rows, _ = joined(path([-0.1], [0], robot), Reference(0, 0, 0), robot)
    assert (rows[:, 3].min() < -0.01) == backs
    assert (np.ptp(rows[:, 2]) < 1e-6) == backs


@pytest.mark.parametrize("seed", range(200))
def test_any_state_is_led_onto_any_trajectory(seed):
    rng = np.random.default_rng([1, seed])
    if seed % 4:
        robot, points, yaw = random_path(seed)
        trajectory = path(points, yaw, robot)
    else:
        robot = ROBOTS[rng.integers(len(ROBOTS))]
        trajectory = rng.choice(list(SHAPES.values()))(robot)
    since = rng.choice([0, 0, rng.uniform(0, trajectory.duration), trajectory.duration])
    offset = rng.uniform(-1, 1, 3) * [0.7, 0.7, np.pi] * rng.choice([0, 0.01, 0.1, 1], 3)
    v, omega = rng.uniform(-0.9, 0.9, 2) * rng.choice([0, 0.05, 1], 2)
    v = (v if robot.allow_reversing else abs(v)) * robot.max_speed
    room = (0.9 * robot.max_wheel_speed - abs(v)) / (robot.wheel_separation / 2)
    omega *= min(robot.max_turn_rate, room)
    pose = Pose(*trajectory.sample(since)[:3]).compose(*offset)
    joined(trajectory, Reference(*pose, v, omega), robot, since)
