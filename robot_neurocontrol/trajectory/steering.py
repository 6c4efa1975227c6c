"""Make a timed motion face the way that it travels, as two wheels must."""

import numpy as np

from robot_neurocontrol.trajectory.fitting import fit_poses
from robot_neurocontrol.trajectory.motion import YAW, Array, Motion, V
from robot_neurocontrol.trajectory.points import Points, off_segment

SLIP_ANGLE = 0.02  # rad between heading and travel that feedback is left to take up
SLIP_DISTANCE = 0.005  # m of sideways travel within a second, on top of that
STILL = 0.03  # share of the top speed below which the direction of travel is not trusted
ROUGHLY = 0.3  # rad; a yaw that is farther from the line of travel says nothing about reversing
BACKING = 0.02  # m; less than this is jitter


def slips(motion: Motion, sideways: Array) -> bool:
    """Whether a motion with these speeds to the left at its knots needs another heading."""
    t = motion.knots
    if len(t) < 2:
        return False
    excess = np.maximum(np.abs(sideways) - SLIP_ANGLE * np.abs(motion.samples(t)[:, V]), 0.0)
    slid = np.cumsum(np.sign(sideways) * excess * np.gradient(t))
    return bool(np.abs(np.interp(t + 1.0, t, slid) - slid).max() > SLIP_DISTANCE)


def reverses(motion: Motion) -> bool:
    ahead = np.append(0.0, np.cumsum(motion.advances()))
    return bool((np.maximum.accumulate(ahead) - ahead).max() > BACKING)


def strays(motion: Motion, points: Points, tolerance: float) -> bool:
    """Whether the motion swings away from the line through the timed points."""
    assert points.t is not None
    z = points.x + 1j * points.y
    x, y = motion.samples((points.t[1:] + points.t[:-1]) / 2).T[:2]
    return bool(off_segment(x + 1j * y - z[:-1], np.diff(z)).max(initial=0.0) > tolerance)


def steered(motion: Motion, sideways: Array, has_yaw: bool) -> tuple[Motion, Array]:
    """The same positions with the heading along the travel, and the speed to the left then."""
    t = motion.knots
    rows = motion.samples(t)
    travel = rows[:, V] + 1j * sideways
    moving = np.abs(travel) > STILL * np.abs(travel).max() + 1e-9
    if not moving.any():
        return motion, sideways
    if has_yaw and np.abs(sideways).sum() < ROUGHLY * np.abs(travel).sum():
        slip = np.unwrap(np.angle(travel[moving] ** 2)) / 2  # forwards or backwards, as it was
        yaw = rows[:, YAW] + np.interp(t, t[moving], slip)
    else:
        yaw = np.interp(t, t[moving], np.unwrap((rows[:, YAW] + np.angle(travel))[moving]))
    return fit_poses(Points(t, rows[:, 0], rows[:, 1], yaw))
