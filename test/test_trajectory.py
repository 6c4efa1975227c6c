"""Timed trajectories: derivatives against closed forms, slowing, and refusals."""

import numpy as np
import pytest
from route_checks import (
    FORWARDS_ONLY,
    ROBOT,
    ROBOTS,
    assert_drivable,
    assert_follows,
    distances,
    path,
    positions,
    sampled,
)

from robot_neurocontrol import InputError, Trajectory
from robot_neurocontrol.trajectory import MAX_POINTS

RADIUS = 2.0


def surging(t, length=3.0, duration=8.0):
    """Rows of a drive round a circle, from rest to rest, whose distance is a cycloid of time."""
    w, mean = 2 * np.pi / duration, length / duration
    s, v = mean * (t - np.sin(w * t) / w), mean * (1 - np.cos(w * t))
    accel, jerk, yaw = mean * w * np.sin(w * t), mean * w**2 * np.cos(w * t), s / RADIUS
    pose = [RADIUS * np.sin(yaw), RADIUS * (1 - np.cos(yaw)), yaw]
    return np.column_stack([*pose, *(d / r for d in (v, accel, jerk) for r in (1, RADIUS))])


def through(t, rows):
    return Trajectory.from_poses(t, *rows.T[:3])


@pytest.mark.parametrize("jitter", [0, 0.015])
def test_speed_acceleration_and_jerk_match_the_closed_form(jitter):
    t = np.linspace(0, 8, 161)
    t[1:-1] += np.random.default_rng(0).uniform(-jitter, jitter, 159)
    between = np.linspace(0, 8, 997, endpoint=False)
    error = np.abs(through(t, surging(t)).samples(between) - surging(between)).max(axis=0)
    assert (error < [1e-7] * 3 + [1e-6] * 2 + [1e-4] * 2 + [2e-3] * 2).all()


def test_epoch_times_and_wrapped_yaw_change_nothing():
    t = np.linspace(0, 30, 301)
    rows = surging(t, 20, 30)
    trajectory = Trajectory.from_poses(t + 1.7e9, *rows.T[:2], np.angle(np.exp(1j * rows[:, 2])))
    assert trajectory.duration == pytest.approx(30)
    np.testing.assert_allclose(trajectory.samples(t)[:, :5], rows[:, :5], atol=1e-4)


def test_noise_is_kept_out_of_the_derivatives():
    t = np.linspace(0, 8, 401)
    rows = surging(t)
    noisy = rows[:, :3] + np.random.default_rng(1).normal(0, 0.001, (len(t), 3))
    error = np.abs(through(t, noisy).samples(t) - rows).std(axis=0)
    assert error[3] < 0.003  # a plain difference has 0.035 m/s
    assert error[5] < 0.02  # and 6 m/s^2


def test_a_recording_at_a_kilohertz_is_averaged():
    t = np.linspace(0, 8, 8001)
    rows = surging(t)
    noisy = rows[:, :3] + np.random.default_rng(1).normal(0, 0.001, (len(t), 3))
    assert np.abs(through(t, noisy).samples(t) - rows)[200:-200, 3].max() < 0.01


@pytest.mark.parametrize("t", [[5], [0, 1, 2]])
def test_a_pose_that_never_moves_is_held(t):
    held = Trajectory.from_poses(t, [1] * len(t), [2] * len(t)).within(ROBOT)
    assert held.duration == t[-1] - t[0]
    assert held.sample(held.duration / 2)[:5] == pytest.approx((1, 2, 0, 0, 0))


def test_without_yaw_it_faces_the_way_that_it_travels():
    t = np.linspace(0, 8, 161)
    rows = surging(t)
    found = Trajectory.from_poses(t, *rows.T[:2]).samples(t)
    np.testing.assert_allclose(found[:, :4], rows[:, :4], atol=0.003)


def test_one_sample_equals_many_and_rests_outside_the_ends():
    t = np.linspace(2, 6, 81)
    trajectory, times = through(t, surging(t)), [-1, 0, 1.234, 4, 5]
    rows = trajectory.samples(times)
    np.testing.assert_allclose([trajectory.sample(time) for time in times], rows)
    np.testing.assert_allclose(rows[[0, -1], :3], surging(t)[[0, -1], :3])
    assert not rows[[0, -1], 3:].any()


def test_the_length_left_counts_reversing_too():
    t = np.linspace(0, 8, 161)
    there_and_back = Trajectory.from_poses(t, 1 - np.cos(np.pi * t / 4), 0 * t, 0 * t)
    left = [there_and_back.length_after(time) for time in (-1, 2, 4, 6, 9)]
    assert left == pytest.approx([4, 3, 2, 1, 0], abs=1e-4)


def test_a_long_recording_has_no_seams():
    t = np.arange(40_001) * 0.02
    rows = surging(t, 300, 800)
    noisy = rows[:, :3] + np.random.default_rng(2).normal(0, 0.001, (len(t), 3))
    assert np.abs(through(t, noisy).samples(t) - rows)[100:-100, 3].max() < 0.01


def test_a_feasible_trajectory_is_left_alone():
    t = np.linspace(0, 8, 161)
    trajectory = through(t, surging(t))
    assert trajectory.within(ROBOT) is trajectory
    assert trajectory.timed
    assert not trajectory.notes


@pytest.mark.parametrize(
    ("t", "length", "cause"),
    [
        (np.linspace(0, 8, 161), 12, "passes the robot's limits"),
        (np.linspace(2, 6, 81), 3, "starts or ends in motion"),
        (np.linspace(0, 4, 81), 3, "starts or ends in motion"),
    ],
)
def test_an_infeasible_one_is_slowed_and_says_so(t, length, cause):
    rows = surging(t, length)
    asked = through(t, rows)
    slowed = asked.within(ROBOT)
    driven = positions(assert_follows(ROBOT, slowed, positions(rows)))
    assert distances(driven, positions(rows)).max() < 0.002
    (note,) = slowed.notes
    assert cause in note
    assert f"{slowed.duration:.1f} s instead of {asked.duration:.1f} s" in note
    assert asked.duration < slowed.duration < asked.duration + length / ROBOT.max_speed
    assert slowed.within(ROBOT) is slowed


def test_it_is_slowed_only_where_needed():
    t = np.linspace(0, 16, 321)
    x = 0.5 * t + 1.5 * (1 + np.tanh(2 * (t - 8)))  # 0.5 m/s, with a dash at 3.5 m/s
    rows = sampled(Trajectory.from_poses(t, x, 0 * t, 0 * t).within(ROBOT))[1]
    calm = (abs(rows[:, 0] - 1.5) < 1) | (abs(rows[:, 0] - 9.5) < 1)
    np.testing.assert_allclose(rows[calm, 3], 0.5, atol=0.005)
    assert rows[:, 3].max() == pytest.approx(0.9 * ROBOT.max_speed, rel=0.02)


def test_a_pause_outlasts_the_slowing():
    t = np.linspace(0, 7, 141)
    phase = np.clip(t / 2, 0, 1) + np.clip((t - 5) / 2, 0, 1)
    x = 3 * (phase - np.sin(2 * np.pi * phase) / (2 * np.pi))
    slowed = Trajectory.from_poses(t, x, 0 * t, 0 * t).within(ROBOT)
    assert_drivable(ROBOT, slowed)
    times, rows = sampled(slowed)
    assert np.ptp(times[abs(rows[:, 0] - 3) < 1e-3]) == pytest.approx(3.2, abs=0.3)


def test_a_yaw_that_does_not_follow_the_travel_is_corrected():
    t = np.linspace(0, 8, 161)
    rows = surging(t)
    driven = Trajectory.from_poses(t, *rows.T[:2], 0 * t).within(ROBOT)
    assert_follows(ROBOT, driven, positions(rows), [0.0])
    assert "yaw is corrected" in driven.notes[0]


def test_timed_reversing_is_turned_round_where_it_is_not_allowed():
    t = np.linspace(0, 8, 161)
    rows = surging(t, -3)
    asked = through(t, rows)
    assert asked.within(ROBOT) is asked
    driven = asked.within(FORWARDS_ONLY)
    assert_follows(FORWARDS_ONLY, driven, positions(rows), rows[:, 2])
    assert "allow_reversing is off" in driven.notes[0]


@pytest.mark.parametrize("yaw", [None, [0, 0, 0, 0], [0, np.pi / 2, np.pi, np.pi]])
@pytest.mark.parametrize("seconds", [1, 10])
def test_timed_waypoints_keep_to_their_lines(yaw, seconds):
    z = np.array([0, 2, 2 + 2j, 2j])
    driven = Trajectory.from_poses(seconds * np.arange(4), z.real, z.imag, yaw).within(ROBOT)
    assert_follows(ROBOT, driven, z, yaw)
    least = max(3 * seconds, path(z, yaw).duration)
    assert least - 0.01 < driven.duration < least + 3  # a last turn comes on top of the times


def test_a_path_timed_for_one_robot_is_timed_afresh_for_a_slower():
    slow = ROBOTS[1]
    assert_follows(slow, path([0, 1, 1 + 1j]).within(slow), [0, 1, 1 + 1j])


@pytest.mark.parametrize(
    ("t", "x", "y", "message"),
    [
        ([], [], [], "empty"),
        (None, [0], [0], "empty: t"),
        ([0, 1], [0, np.nan], [0, 0], "x of point 2 is nan, which is not finite"),
        ([0, np.inf], [0, 1], [0, 0], "t of point 2 is inf"),
        ([0, 1, 1], [0, 1, 2], [0, 0, 0], "t must increase, but point 3"),
        ([0, 1], [0, 1], [0], "differ in length: t has 2, x has 2, y has 1"),
        ([0, 1], ["a", "b"], [0, 0], "x must be a list of numbers"),
        ([0, 1], [[0, 1], [1, 2]], [0, 0], "flat list"),
        ([0, 90_000], [0, 1], [0, 0], "25 hours or more; the limit is a day"),
    ],
)
def test_bad_poses_are_refused_by_their_cause(t, x, y, message):
    with pytest.raises(InputError, match=message):
        Trajectory.from_poses(t, x, y)


@pytest.mark.parametrize(
    ("points", "yaw", "message"),
    [
        ([], None, "empty"),
        ([0, complex(1, np.inf)], None, "y of point 2 is inf"),
        ([0, 1], [0, np.nan], "yaw of point 2 is nan"),
        ([0, 1e300], None, "beyond the limit of 1e.08"),
        ([0, 2e5], None, "the limit is a day"),
        (
            np.cumsum(0.1 * 1j ** np.random.default_rng(0).integers(3, size=MAX_POINTS)),
            None,
            "a day",
        ),
        (np.zeros(MAX_POINTS + 1), None, "1,000,001 points; the limit is 1,000,000"),
    ],
)
def test_a_bad_path_is_refused_by_its_cause(points, yaw, message):
    with pytest.raises(InputError, match=message):
        path(points, yaw)


@pytest.mark.parametrize("seed", range(100))
def test_any_timed_poses_are_made_drivable(seed):
    rng = np.random.default_rng([2, seed])
    robot = ROBOTS[rng.integers(len(ROBOTS))]
    fine = np.linspace(0, rng.uniform(2, 10), 4001)
    waves = np.sin(rng.uniform(0.3, 2, (2, 1)) * fine + rng.uniform(0, 7, (2, 1)))
    v = robot.max_speed * rng.choice([0.2, 0.5, 2]) * (waves[0] + rng.choice([0, 1, 2])) / 2
    yaw = rng.uniform(0, 1.5) * waves[1]
    z = np.cumsum(v * np.exp(1j * yaw)) * fine[1]
    every = round(rng.choice([0.02, 0.05, 0.2, 1]) / fine[1])
    t, z, yaw = fine[::every], z[::every], yaw[::every]
    noise = rng.choice([0, 0, 0.001]) * rng.normal(size=(3, len(t)))
    z = z + noise[0] + 1j * noise[1]
    yaw = [yaw + noise[2], yaw + noise[2], None, 0 * t][rng.integers(4)]
    driven = Trajectory.from_poses(t, z.real, z.imag, yaw).within(robot)
    assert_drivable(robot, driven, recorded=True)
    assert driven.duration >= 0.99 * t[-1] or np.abs(z - z[0]).max() < robot.path_tolerance
    assert abs(complex(*driven.last[:2]) - z[-1]) < (0.015 if noise.any() else 0.002)
    assert max(abs(driven.first.v), abs(driven.last.v)) <= 0.02 * robot.max_speed
    assert distances(z, positions(sampled(driven)[1])).max() < 1.5 * robot.path_tolerance
