"""Fit a smooth motion to timed poses: through clean samples, and between noisy ones."""

import math

import numpy as np
from scipy.interpolate import make_interp_spline

from robot_neurocontrol.trajectory.banded import banded_product, in_blocks, penalty_bands, solve
from robot_neurocontrol.trajectory.motion import Array, Motion, subdivide
from robot_neurocontrol.trajectory.points import Points

MIN_STEP = 0.008  # s; closer samples are averaged
MAX_STEP = 0.1  # s; longer intervals get more knots
SMOOTHING_TIMES = 0.2 * 0.7 ** np.arange(9)  # s; the first that only removes noise is used
CLEAN = 1e-6  # m or rad; less noise than this is left in


def fit_poses(points: Points) -> tuple[Motion, Array]:
    """The motion through timed points, and its speed to the left at each knot."""
    t, x, y, yaw = points
    assert t is not None
    yaw = np.zeros(len(t)) if yaw is None else yaw
    if len(t) == 1:
        return Motion.still(x[0], y[0], yaw[0]), np.zeros(1)
    origin = np.array([x[0], y[0], yaw[0]])
    t, poses = _thinned(t, np.column_stack([x, y, np.unwrap(yaw)]) - origin)
    poses = np.hstack([_denoised(t, poses[:, :2]), _denoised(t, poses[:, 2:])])
    knots = subdivide(t, np.ceil(np.diff(t) / MAX_STEP - 0.01))

    def interpolate(block: slice) -> Array:
        low, high = np.searchsorted(t, knots[block][[0, -1]])
        near = slice(max(low - 50, 0), high + 50)  # a spline has forgotten all that is farther
        spline = make_interp_spline(t[near], poses[near], k=5 if len(t) > 5 else min(len(t) - 1, 3))
        return np.hstack([spline(knots[block], derivative) for derivative in range(3)])

    pose, rate, accel = np.hsplit(in_blocks(len(knots), interpolate), 3)
    pose += origin
    to_body = np.exp(-1j * pose[:, 2])
    velocity = (rate[:, 0] + 1j * rate[:, 1]) * to_body
    forward = ((accel[:, 0] + 1j * accel[:, 1]) * to_body).real + rate[:, 2] * velocity.imag
    rows = np.column_stack([pose, velocity.real, rate[:, 2], forward, accel[:, 2]])
    return Motion.through(knots, rows, velocity.imag), velocity.imag


def _thinned(t: Array, values: Array) -> tuple[Array, Array]:
    """Average bursts of samples, whose differences are mostly noise. The ends are kept."""
    if len(t) < 3 or np.diff(t).min() >= MIN_STEP:
        return t, values
    table = np.column_stack([t, values])
    inner = table[(t >= MIN_STEP) & (t <= t[-1] - MIN_STEP)]
    starts = np.flatnonzero(np.diff(inner[:, 0] // (2 * MIN_STEP), prepend=-1))
    means = np.add.reduceat(inner, starts) / np.diff(starts, append=len(inner))[:, None]
    means = means[np.diff(means[:, 0], prepend=0.0) >= MIN_STEP / 2]
    table = np.vstack([table[0], means, table[-1]])
    return table[:, 0], table[:, 1:]


def _denoised(t: Array, values: Array) -> Array:
    """Whittaker smoothing, as strong as leaves a residual that the noise accounts for."""
    if len(t) < 20 or (noise := _noise(t, values)) < CLEAN:
        return values
    weight = np.gradient(t)
    jerk = penalty_bands(_stencils(t, 3), (t[3:] - t[:-3]) / 3)
    for time in SMOOTHING_TIMES:
        bands = jerk * time**6
        bands[0] += weight
        residual = solve(bands, banded_product(jerk, values) * time**6)
        if np.sqrt(np.mean(residual**2)) <= 2 * noise and np.abs(residual).max() <= 12 * noise:
            return np.asarray(values - residual)
    return values


def _noise(t: Array, values: Array) -> float:
    """The standard deviation of white noise, from sixth differences wherever the values move."""
    stencils = _stencils(t, 6)
    stencils /= np.linalg.norm(stencils, axis=0)
    n = stencils.shape[1]
    rough = np.abs(sum(stencils[k, :, None] * values[k : k + n] for k in range(7)))
    moving = rough[values[6:] != values[:-6]]
    return float(np.quantile(moving, 0.8)) / 1.28 if len(moving) else 0.0


def _stencils(at: Array, order: int) -> Array:
    """Row k holds the weight of point i + k in the i-th estimate of a derivative."""
    n = len(at) - order
    points = [at[k : k + n] for k in range(order + 1)]
    spans = [math.prod(point - other for other in points if other is not point) for point in points]
    return np.asarray(math.factorial(order) / np.array(spans))
