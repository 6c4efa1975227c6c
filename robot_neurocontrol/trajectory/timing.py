"""Run through a motion as quickly as the limits allow, with continuous acceleration.

The motion's own time is a mere parameter p here. The square of its rate is capped by the limits
and passed forwards and backwards, as in time-optimal path parameterisation. A moving average of
p(t) then bounds the jerk, and cannot leave the path.
"""

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory.limits import (
    ACCEL_SHARE,
    SPEED_SHARE,
    accel_load,
    check_duration,
    haste,
    speed_load,
)
from robot_neurocontrol.trajectory.motion import Array, Motion, blocks, envelope, subdivide

RAMP = 0.2  # s of the moving average: the time in which the acceleration builds up
BENDING_SHARE = 0.9  # of the acceleration, for the path's shape; the rest can change the rate
MAX_CHANGE = 100.0  # of the rate per second, where the robot stands still
KNOT_STEP = 0.04  # s
TINY = 1e-12


def retime(robot: Robot, motion: Motion, max_rate: Array | float, waits: Array) -> Motion:
    """From rest to rest, with a rate for each piece and, for each knot, seconds to stop or NaN."""
    steps, stops = np.diff(motion.knots), ~np.isnan(waits)
    dwell = np.where(stops, waits + RAMP, 0.0)  # the average reaches rest only after a whole ramp
    parts = [_bounds(robot, motion, block) for block in blocks(len(steps))]
    cap, linear, angular = (np.hstack(bound) for bound in zip(*parts, strict=True))

    def changes(squared_rate: Array | float) -> Array:
        left = [bound[0] - bound[1:] * squared_rate for bound in (linear, angular)]
        return np.asarray(np.clip(np.minimum(*left), TINY, MAX_CHANGE))

    def rates(cap: Array, rise: Array, fall: Array) -> Array:
        cap = np.minimum(cap, np.square(max_rate))
        at_knots = np.minimum(np.append(cap, 0.0), np.append(0.0, cap)) * ~stops
        totals = (np.cumsum(np.minimum(2 * c * steps, at_knots.max())) for c in (rise, fall))
        squared = envelope(at_knots, *(np.append(0.0, total) for total in totals))
        return np.sqrt(np.maximum(squared, TINY * ~stops))

    # An optimistic pass bounds the rate, and so what the shape takes and what the average spans.
    rate = rates(cap, *changes(0.0))
    rise, fall = changes(np.maximum(rate[1:], rate[:-1]) ** 2)
    windows = _windows(*_clock(steps, rate, dwell))
    rate = rates(*(_least(values, windows) for values in (cap, rise, fall)))

    t, at, rate, change = _averaged(motion.knots, rate, dwell)
    timed = Motion.through(t, motion.warped(at, rate, change))
    if (factor := haste(robot, timed) / 0.98) > 1:  # the passes see the limits only at samples
        timed = Motion.through(t * factor, motion.warped(at, rate / factor, change / factor**2))
    check_duration(timed.duration)
    return timed


def _bounds(robot: Robot, motion: Motion, block: slice) -> list[Array]:
    """For each piece, the cap on the squared rate, and what driving and turning let it change by.

    Each acceleration is speed * change + accel * rate^2. So the rate may rise or fall by
    room - taken * rate^2 per second. The rows are the room, and what is taken of a rise and a fall.
    """
    v, omega, accel, turn_accel = motion.twists(block)
    cap = np.minimum(
        (SPEED_SHARE / (speed_load(robot, v, omega).max(axis=0) + TINY)) ** 2,
        BENDING_SHARE * ACCEL_SHARE / (accel_load(robot, accel, turn_accel).max(axis=0) + TINY),
    )

    def change(speed: Array, own: Array, limit: float) -> Array:
        size, growth = np.abs(speed).max(axis=0) + TINY, np.copysign(1.0, speed) * own
        taken = np.maximum([growth.max(axis=0), -growth.min(axis=0)], 0.0)
        return np.vstack([ACCEL_SHARE * limit / size, taken / size])

    return [cap, change(v, accel, robot.max_accel), change(omega, turn_accel, robot.max_turn_accel)]


def _clock(steps: Array, rate: Array, dwell: Array) -> tuple[Array, Array]:
    """When each knot is reached and left."""
    left = np.cumsum(dwell + np.append(0.0, 2 * steps / (rate[1:] + rate[:-1])))
    return left - dwell, left


def _windows(reached: Array, left: Array) -> Array:
    """For each piece, the first and the one past the last that are within half a ramp of it."""
    begins, ends = left[:-1], reached[1:]
    low, high = np.searchsorted(ends, begins - RAMP / 2), np.searchsorted(begins, ends + RAMP / 2)
    return np.column_stack([low, high]).ravel()


def _least(values: Array, windows: Array) -> Array:
    return np.minimum.reduceat(np.append(values, np.inf), windows)[::2]


def _averaged(knots: Array, rate: Array, dwell: Array) -> tuple[Array, Array, Array, Array]:
    """Times, and at each the moving average of the parameter with its two derivatives."""
    reached, left = _clock(np.diff(knots), rate, dwell)
    copies = np.where(dwell > 0, 2, 1)
    times = np.column_stack([reached, left])[np.column_stack([dwell > 0, copies > 0])]
    knots, rate = np.repeat(knots, copies), np.repeat(rate, copies)

    def unaveraged(t: Array) -> tuple[Array, Array]:
        i, now = np.searchsorted(times[1:-1], t), np.interp(t, times, rate)
        return knots[i] + (t - times[i]) * (rate[i] + now) / 2, now

    # The average over [t - RAMP, t] is a cubic between these times, so the sum below is exact.
    t = np.sort(
        np.minimum(np.concatenate([times[1:], times[:-1] + RAMP]), times[-1]), kind="stable"
    )
    (ahead, rate_ahead), (behind, rate_behind) = unaveraged(t), unaveraged(t - RAMP)
    mean_rate, change = (ahead - behind) / RAMP, (rate_ahead - rate_behind) / RAMP
    h = np.diff(t)
    steps = h * (mean_rate[1:] + mean_rate[:-1]) / 2 - h * h * np.diff(change) / 12
    at = np.clip(np.append(0.0, np.cumsum(steps)), behind, np.maximum(ahead, behind))
    resting = mean_rate < 1e-9
    mean_rate[resting] = change[resting] = 0.0
    kept = _sparse(t, resting)
    return t[kept], at[kept], mean_rate[kept], change[kept]


def _sparse(t: Array, needed: Array) -> Array:
    """Indices of about one time in each `KNOT_STEP`, with both ends of every longer gap."""
    wide = np.diff(t, prepend=-np.inf) > KNOT_STEP / 2
    kept = np.flatnonzero(needed | wide | (np.diff(t // KNOT_STEP, append=np.inf) != 0))
    while True:  # of two times too close to interpolate between, keep the one by the longer gap
        gaps = np.diff(t[kept], prepend=-np.inf, append=np.inf)
        twins = np.flatnonzero(gaps < 5e-4)
        if not len(twins):
            return kept
        twins = twins[np.diff(twins, prepend=-2) > 1]
        kept = np.delete(kept, twins - (gaps[twins - 1] < gaps[twins + 1]))


def slowed(robot: Robot, motion: Motion) -> Motion:
    """The same path from rest to rest, slower only where it has to be."""
    if len(motion.knots) < 50:
        knots = subdivide(motion.knots, 8)
        motion = Motion.through(knots, motion.samples(knots))
    waits = np.full(len(motion.knots), np.nan)
    waits[[0, -1]] = 0.0
    return retime(robot, motion, 1.0, waits)
