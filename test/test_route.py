"""Timing an untimed path."""

from dataclasses import replace

import numpy as np
import pytest
from route_checks import (
    FORWARDS_ONLY,
    ROBOT,
    ROBOTS,
    assert_drivable,
    assert_follows,
    dense,
    on_grid,
    path,
    positions,
    random_path,
    sampled,
    three_point_turn,
)

from robot_neurocontrol import Robot, Trajectory
from robot_neurocontrol.trajectory.motion import BLOCK

TURN = np.linspace(0, 2 * np.pi, 201)


def driven(points, yaw=None, robot=ROBOT):
    return assert_follows(robot, path(points, yaw, robot), points, yaw)


def turned_on_the_spot(rows):
    return np.abs(np.diff(rows[:, 2]))[np.abs(rows[1:, 3]) < 1e-6].sum()


def stops(rows):
    """How often it comes to rest between setting off and arriving."""
    return np.count_nonzero(np.diff(np.abs(rows[:, 3]) > 0.005)) // 2 - 1


@pytest.mark.parametrize("robot", ROBOTS, ids=lambda robot: robot.name)
@pytest.mark.parametrize("length", [0.3, 10])
def test_a_line_takes_the_time_of_a_trapezoid(robot, length):
    accel = 0.75 * robot.max_accel
    peak = min(0.9 * robot.max_speed, np.sqrt(accel * length))
    line = path([0, length], robot=robot)
    assert_follows(robot, line, [0, length])
    assert 0 < line.duration - (length / peak + peak / accel) < 0.4  # the jerk's ramps
    assert not line.timed


@pytest.mark.parametrize("robot", ROBOTS, ids=lambda robot: robot.name)
@pytest.mark.parametrize("radius", [0.5, 2])
def test_a_circle_is_driven_at_the_limit_of_the_outer_wheel(robot, radius):
    rows = driven(radius * np.exp(1j * TURN), robot=robot)
    v, omega = rows[len(rows) // 2, 3:5]
    outer = robot.rim_speeds(v, omega)[1] / robot.max_wheel_speed
    shares = outer, v / robot.max_speed, omega / robot.max_turn_rate
    assert max(shares) == pytest.approx(0.9, abs=0.02)


def test_acceleration_has_no_steps():
    rows = driven([0, 2, 2 + 2j, 1 + 1j])
    assert np.abs(np.diff(rows[:, 5])).max() < 0.15 * ROBOT.max_accel  # in 10 ms
    assert np.abs(np.diff(rows[:, 6])).max() < 0.3 * ROBOT.max_turn_accel


@pytest.mark.parametrize(("degrees", "stopped"), [(20, 0), (90, 0), (150, 1), (180, 1)])
def test_a_corner_is_rounded_or_turned_on_the_spot(degrees, stopped):
    rows = driven([-2, 0, 2 * np.exp(1j * np.radians(degrees))])
    assert stops(rows) == stopped
    assert np.degrees(turned_on_the_spot(rows)) == pytest.approx(stopped * degrees, abs=1)


def test_a_wider_tolerance_is_quicker():
    square, times = [0, 2, 2 + 2j, 2j, 0], []
    for tolerance in (0.005, 0.05, 0.3):
        times.append(len(driven(square, robot=replace(ROBOT, path_tolerance=tolerance))))
    assert times[0] > times[1] > times[2]


@pytest.mark.parametrize(
    "points",
    [
        np.exp(3j * TURN),
        2 * np.sin(TURN) + 1j * np.sin(2 * TURN),
        [0, 2, 0, 2, 0],
        dense([0, 2, 0, 1], 0.02),
    ],
    ids=["three laps", "a crossing", "retraced", "retraced densely"],
)
def test_loops_and_retraced_paths_are_driven_in_full(points):
    length = np.abs(np.diff(positions(driven(points)))).sum()
    assert length == pytest.approx(np.abs(np.diff(points)).sum(), rel=0.02)


@pytest.mark.parametrize("spacing", [0.01, 0.1, 1])
def test_orientations_against_the_travel_reverse(spacing):
    z = dense([0, -2], spacing)
    rows = driven(z, np.zeros(len(z)))
    assert rows[:, 3].max() < 1e-6
    assert np.abs(rows[:, 2]).max() < 1e-6


@pytest.mark.parametrize("copies", [1, 2])
def test_a_planners_zeros_do_not_reverse_towards_a_goal_that_faces_forwards(copies):
    z = np.append(dense([0, -2], 0.05)[:-1], [-2] * copies)
    assert driven(z, np.append(np.zeros(len(z) - 1), np.pi))[:, 3].min() > -1e-6


def test_backing_out_and_then_turning_is_taken_at_its_word():
    assert driven([0, -1, -1], [0, 0, 1.5])[:, 3].max() < 1e-6


def test_a_cusp_changes_direction_without_turning_round():
    rows = driven(*three_point_turn())
    assert rows[:, 3].min() < -0.5 < 0.5 < rows[:, 3].max()
    assert stops(rows) == 1
    assert turned_on_the_spot(rows) < 0.02


def test_with_reversing_off_a_cusp_is_turned_on_the_spot():
    rows = driven(*three_point_turn(), FORWARDS_ONLY)
    assert turned_on_the_spot(rows) == pytest.approx(2 * np.pi, abs=0.3)  # there, and at the end


@pytest.mark.parametrize("angle", [np.pi / 2, -1.5 * np.pi, 2.5 * np.pi])
@pytest.mark.parametrize("robot", [ROBOT, FORWARDS_ONLY], ids=["reversing", "forwards only"])
def test_a_turn_on_the_spot_goes_the_way_that_is_spelt_out(angle, robot):
    z = np.concatenate([dense([-1, 0], 0.1), np.zeros(20), dense([0, 1j], 0.1)])
    rows = driven(z, np.concatenate([np.zeros(11), np.linspace(0, angle, 20), [angle] * 11]), robot)
    assert rows[-1, 2] == pytest.approx(angle)
    assert turned_on_the_spot(rows) == pytest.approx(abs(angle), abs=0.02)


def test_with_reversing_off_the_other_orientations_still_count():
    z = np.concatenate([dense([-1, 0], 0.1), np.zeros(20), dense([0, 1, 0.5], 0.1)])
    yaw = np.concatenate([np.zeros(11), np.linspace(0, 2 * np.pi, 20), [2 * np.pi] * 16])
    rows = driven(z, yaw, FORWARDS_ONLY)
    assert np.ptp(rows[np.abs(positions(rows)) < 1e-3, 2]) == pytest.approx(2 * np.pi, abs=0.02)


@pytest.mark.parametrize("yaw", [np.zeros(41), np.random.default_rng(0).uniform(-3, 3, 41)])
def test_of_orientations_that_disagree_only_the_last_counts(yaw):
    z = dense([0, -2, -2 + 2j], 0.1)
    rows = driven(z, yaw)
    assert rows[:, 3].min() > -1e-6
    assert stops(rows) == 0


@pytest.mark.parametrize("spacing", [0.001, 0.03, 0.5, 20])
@pytest.mark.parametrize("copies", [1, 3])
def test_spacing_and_repeated_points_hardly_change_the_time(spacing, copies):
    corners = [0, 20, 20 + 20j]
    trajectory = path(np.repeat(dense(corners, spacing), copies))
    assert_follows(ROBOT, trajectory, corners)
    assert trajectory.duration == pytest.approx(path(corners).duration, rel=0.02)


@pytest.mark.parametrize("degrees", [3, 20, 45, 70])
def test_grid_steps_are_driven_as_a_line(degrees):
    end = 8 * np.exp(1j * np.radians(degrees))
    rows = driven(on_grid(dense([0, end], 0.01)))
    assert len(rows) < 1.08 * len(driven([0, end]))


@pytest.mark.parametrize("jitter", [0.001, 0.004])
def test_jitter_is_not_driven(jitter):
    z = np.concatenate([np.zeros(200), dense([0, 4], 0.005), np.full(200, 4)])
    rows = driven(z + [1, 1j] @ np.random.default_rng(0).normal(0, jitter, (2, len(z))))
    assert len(rows) < 1.08 * len(driven([0, 4]))
    assert np.abs(rows[:, 2]).max() < 0.15


@pytest.mark.parametrize("copies", [1, 4])
def test_a_single_pose_is_a_trajectory_of_no_length(copies):
    trajectory = path([1 + 2j] * copies, [0.7] * copies)
    assert trajectory.duration == 0
    assert trajectory.sample(0.0) == pytest.approx((1, 2, 0.7, 0, 0, 0, 0, 0, 0))


def test_a_path_of_several_blocks_has_no_seams():
    s = 0.05 * np.arange(2 * BLOCK + 100)
    trajectory = path(s + 1j * np.sin(s / 4))
    assert_drivable(ROBOT, trajectory)
    x, y, _, v = sampled(trajectory)[1][200:-200].T[:4]
    assert np.abs(y - np.sin(x / 4)).max() < 0.002
    assert v.min() > 1.3


def test_a_long_path_with_a_slow_part_is_not_taken_for_a_days_drive():
    corners = np.cumsum(0.1 * 1j ** np.random.default_rng(0).integers(2, size=1000))
    z = np.append(corners, corners[-1] + 0.002 * np.arange(500_000))
    assert path(z).duration < path(corners).duration + 1000 / 1.3


@pytest.mark.parametrize("seed", range(250))
def test_any_finite_path_is_driven_within_limits_and_tolerance(seed):
    robot, points, yaw = random_path(seed)
    driven(points, yaw, robot)


def test_long_first_and_last_legs_give_the_headings_at_the_ends():
    path = Trajectory.from_path(Robot.load(), [0, 1, 1], [0, 0, 1])
    assert (path.first.yaw, path.last.yaw) == pytest.approx((0, np.pi / 2), abs=1e-6)
