"""Checks and paths that the tests of the trajectory package share."""

from dataclasses import replace

import numpy as np

from robot_neurocontrol import Robot, Trajectory
from robot_neurocontrol.signals import wrap

ROBOT = Robot.load("default")
ROBOTS = [Robot.load(name) for name in ("default", "turtlebot3_burger", "turtlebot4", "jackal")]
FORWARDS_ONLY = replace(ROBOT, allow_reversing=False)


def path(points, yaw=None, robot=ROBOT):
    """`from_path` for points given as x + iy."""
    z = np.asarray(points, dtype=complex)
    return Trajectory.from_path(robot, z.real, z.imag, yaw)


def dense(corners, spacing):
    corners = np.asarray(corners, dtype=complex)
    s = np.append(0, np.cumsum(np.abs(np.diff(corners))))
    return np.interp(np.linspace(0, s[-1], round(s[-1] / spacing) + 1), s, corners)


def on_grid(points, cell=0.05):
    z = np.round(np.asarray(points) / cell) * cell
    return z[np.append(True, np.diff(z) != 0)]


def three_point_turn():
    a = np.linspace(0, np.pi / 2, 30)
    z = np.append(1j - 1j * np.exp(1j * a), 2 + 1j - np.exp(1j * a[1:]))
    return z, np.append(a, np.pi / 2 + a[1:])


def random_path(seed):
    """A robot, points and their yaws or None: every scale, kind of bend and kind of orientation."""
    rng = np.random.default_rng(seed)
    tolerance = rng.choice([0.05, 0.05, 0.01, 0.3])
    robot = ROBOTS[rng.integers(len(ROBOTS))]
    robot = replace(robot, path_tolerance=tolerance, allow_reversing=bool(rng.integers(2)))
    count = int(np.exp(rng.uniform(0, 4.5)))
    size = 10 ** rng.uniform(-3.5, 1.3) * 10 ** (rng.choice([0, 0.3, 1.5]) * rng.normal(size=count))
    size *= min(1, 40 * robot.max_speed / size.sum()) * (rng.random(count) > rng.choice([0, 0.3]))
    bends = [
        rng.normal(0, 0.2, count),
        rng.uniform(-np.pi, np.pi, count),
        rng.integers(-2, 3, count) * np.pi / 2,
    ]
    heading = np.cumsum(bends[rng.integers(3)])
    way = np.cumprod(np.where(rng.random(count) < rng.choice([0, 0.15]), -1, 1))
    z = np.cumsum(way * size * np.exp(1j * heading))
    z += rng.choice([0, 0, 0.001, 0.01]) * ([1, 1j] @ rng.normal(size=(2, count)))
    z = np.round(z / 0.05) * 0.05 if rng.random() < 0.2 else z
    yaws = [None, heading, np.roll(heading, -1), np.zeros(count), rng.uniform(-9, 9, count)]
    return robot, z + rng.choice([0, 0, 5e5 + 5e6j]), yaws[rng.integers(5)]


def sampled(trajectory, step=0.01):
    t = np.linspace(0, trajectory.duration, int(trajectory.duration / step) + 2)
    return t, trajectory.samples(t)


def positions(rows):
    return rows[:, 0] + 1j * rows[:, 1]


def distances(points, line):
    """From each point to a polyline."""
    line = np.append(line, line[-1])
    step, offset = np.diff(line), np.asarray(points)[:, None] - line[:-1]
    along = np.clip((offset * step.conj()).real / (np.abs(step) ** 2 + 1e-30), 0, 1)
    return np.abs(offset - along * step).min(axis=1)


def assert_passes_in_order(driven, points, radius):
    for i, point in enumerate(points):
        near = np.abs(driven - point) <= radius
        assert near.any(), f"point {i} is not passed in its turn"
        driven = driven[np.argmax(near) :]


def assert_drivable(robot, trajectory, recorded=False):
    """It keeps to the limits, and its poses change as its twist says, with no jump or slip.

    A recorded one keeps a little slip and backing, which are left to feedback.
    """
    if not trajectory.duration:
        return
    t, rows = sampled(trajectory)
    yaw, v, omega, accel, turn_accel = rows.T[2:7]
    for values, limit in (
        (v, robot.max_speed),
        (omega, robot.max_turn_rate),
        (robot.rim_speeds(v, omega), robot.max_wheel_speed),
        (accel, robot.max_accel),
        (turn_accel, robot.max_turn_accel),
        (np.diff(v) / t[1], robot.max_accel),
        (np.diff(omega) / t[1], robot.max_turn_accel),
    ):
        assert np.abs(values).max() <= 1.002 * limit
    assert np.abs(np.diff(yaw) / t[1] - (omega[1:] + omega[:-1]) / 2).max() < 0.02
    velocity = v * np.exp(1j * yaw)
    slip = np.diff(positions(rows)) / t[1] - (velocity[1:] + velocity[:-1]) / 2
    if recorded:
        assert np.abs(np.cumsum(slip)).max() * t[1] < 0.01 + 0.02 * trajectory.length_after(0)
        assert robot.allow_reversing or v.clip(max=0).sum() * t[1] > -0.04
    else:
        assert np.abs(slip).max() < 0.01 * robot.max_speed
        assert robot.allow_reversing or v.min() > -1e-3


def assert_follows(robot, trajectory, points, yaw=None):
    """All that a timed path promises. Gives its rows."""
    assert_drivable(robot, trajectory)
    points, rows = np.asarray(points, dtype=complex), sampled(trajectory)[1]
    driven = positions(rows)
    assert distances(driven[::3], points).max() <= robot.path_tolerance
    assert_passes_in_order(driven, points, 1.5 * robot.path_tolerance + 0.005 * robot.max_speed)
    assert abs(driven[-1] - points[-1]) < 1e-6
    assert yaw is None or abs(wrap(rows[-1, 2] - yaw[-1])) < 1e-5
    assert np.abs(rows[[0, -1], 3:5]).max() < (1e-3 if trajectory.timed else 1e-6)
    return rows
