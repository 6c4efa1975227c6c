"""Checks and paths that the tests of the trajectory package share."""

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory import Trajectory

ROBOT = Robot.load("default")
ROBOTS = [Robot.load(name) for name in ("default", "turtlebot3_burger", "turtlebot4", "jackal")]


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


def sampled(trajectory, step=0.01):
    t = np.linspace(0, trajectory.duration, int(trajectory.duration / step) + 2)
    return t, trajectory.samples(t)


def distances(points, line):
    """From each point to a polyline."""
    line = np.append(line, line[-1])
    step, offset = np.diff(line), np.asarray(points)[:, None] - line[:-1]
    along = np.clip((offset * step.conj()).real / (np.abs(step) ** 2 + 1e-30), 0, 1)
    return np.abs(offset - along * step).min(axis=1)


def assert_drivable(robot, trajectory):
    """It keeps to the limits, and its poses change as its twist says, with no jump or slip."""
    if not trajectory.duration:
        return
    t, rows = sampled(trajectory)
    x, y, yaw, v, omega, accel, turn_accel = rows.T[:7]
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
    slip = np.diff(x + 1j * y) / t[1] - (velocity[1:] + velocity[:-1]) / 2
    assert np.abs(slip).max() < 0.01 * robot.max_speed
    assert robot.allow_reversing or v.min() > -1e-3
