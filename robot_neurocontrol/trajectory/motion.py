"""Pose and twist as piecewise polynomials of time: quick to sample, easy to cut and chain."""

from bisect import bisect_right
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robot_neurocontrol.signals import Reference

Array = NDArray[Any]

X, Y, YAW, V, OMEGA, ACCEL, TURN_ACCEL = range(7)  # columns of a row, as in `Reference`
BLOCK = 15_000  # rows; a few milliseconds in a compiled call that holds the interpreter
_V = slice(8, 12)  # a piece holds cubic x, y and speed, then quintic yaw, lowest power first


class Motion:
    """A motion from time 0 to `duration`, with a continuous, unwrapped yaw."""

    def __init__(self, knots: Array, pieces: Array, first: Reference, last: Reference) -> None:
        self.knots, self.pieces, self.first, self.last = knots, pieces, first, last
        self.duration = float(knots[-1])
        self._before, self._after = Reference(*first[:3]), Reference(*last[:3])
        self._driven = np.append(0.0, np.cumsum(np.abs(self.advances())))

    @staticmethod
    def through(t: Array, rows: Array, sideways: Array | float = 0.0) -> "Motion":
        """Hermite interpolation of rows of pose, twist and acceleration at increasing times.

        Two rows at one time make a break. `sideways` is the speed to the left in m/s, which a
        drivable motion does not have.
        """
        kept, sideways = np.diff(t) > 0, np.broadcast_to(sideways, len(t))
        pieces, done = np.empty((18, np.count_nonzero(kept))), 0
        for block in blocks(len(kept)):
            ends = slice(block.start, block.stop + 1)
            h = np.where(kept[block], np.diff(t[ends]), 1.0)
            part = _pieces(h, rows[ends], sideways[ends]).compress(kept[block], axis=1)
            pieces[:, done : done + part.shape[1]] = part
            done += part.shape[1]
        first, last = (Reference(*rows[i].tolist()) for i in (0, -1))
        return Motion(t[np.append(True, kept)] - t[0], pieces, first, last)

    @staticmethod
    def still(x: float, y: float, yaw: float) -> "Motion":
        return Motion.through(np.zeros(1), np.array([[x, y, yaw, 0.0, 0.0, 0.0, 0.0]]))

    def sample(self, t: float) -> Reference:
        """The reference at time `t`; outside the motion, its nearer end at rest."""
        if not 0.0 <= t < self.duration:
            return self.last if t == self.duration else self._before if t < 0 else self._after
        knots = self.knots.data
        i = bisect_right(knots, t) - 1
        return Reference._make(_evaluate(self.pieces[:, i].tolist(), float(t) - knots[i]))

    def samples(self, times: Any) -> Array:
        """One row for each time, with the columns of `Reference`."""
        t = np.atleast_1d(np.asarray(times, dtype=float))
        rows = np.empty((9, len(t))).T
        for block in blocks(len(t) if self.duration else 0):
            inside = np.clip(t[block], 0.0, self.duration)
            i = np.searchsorted(self.knots[:-1], inside, side="right") - 1
            rows.T[:, block] = _evaluate(self.pieces.take(i, axis=1), inside - self.knots[i])
        rows[t < 0], rows[t > self.duration] = self._before, self._after
        rows[t == self.duration] = self.last
        return rows

    def twists(self, block: slice) -> tuple[Array, Array, Array, Array]:
        """Speed, turn rate and their accelerations: one row for each of 4 points across a piece."""
        h = np.linspace(0.0, 1.0, 4)[:, None] * (self.knots[1:][block] - self.knots[:-1][block])
        v0, v1, v2, v3, _, a1, a2, a3, a4, a5 = self.pieces[8:, block]
        return (
            v0 + h * (v1 + h * (v2 + h * v3)),
            a1 + h * (2 * a2 + h * (3 * a3 + h * (4 * a4 + h * (5 * a5)))),
            v1 + h * (2 * v2 + h * (3 * v3)),
            2 * a2 + h * (6 * a3 + h * (12 * a4 + h * (20 * a5))),
        )

    def warped(self, at: Array, rate: Array | float, change: Array | float = 0.0) -> Array:
        """The rows at the times `at` of a clock that runs at `rate`, which grows by `change`."""
        rows = self.samples(np.clip(at, 0.0, self.duration))[:, :7]
        for speed, accel in ((V, ACCEL), (OMEGA, TURN_ACCEL)):
            rows[:, accel] = rows[:, accel] * rate**2 + rows[:, speed] * change
            rows[:, speed] *= rate
        return rows

    def advances(self) -> Array:
        """The metres that each piece drives, negative in reverse."""
        return np.asarray(_advance(self.pieces[_V], np.diff(self.knots)))

    def length_after(self, t: float) -> float:
        """Metres left to drive at time `t`, forwards or backwards."""
        knots, driven = self.knots.data, self._driven.data
        if not 0.0 <= t < self.duration:
            return float(driven[-1]) if t < 0 else 0.0
        i = bisect_right(knots, t) - 1
        step = abs(_advance(self.pieces[_V, i].tolist(), t - knots[i]))
        return float(max(driven[-1] - driven[i] - step, 0.0))

    def then(self, following: "Motion") -> "Motion":
        """This motion and then one that starts where it ends."""
        knots = np.concatenate([self.knots, self.duration + following.knots[1:]])
        return Motion(knots, np.hstack([self.pieces, following.pieces]), self.first, following.last)

    def after(self, t: float) -> "Motion":
        """What is left at time `t`."""
        times = np.append(t, self.knots[self.knots > t + 1e-6])
        return Motion.through(times, self.samples(times))


def blocks(count: int) -> list[slice]:
    """Slices of range(count) whose work fits the cache and lets the control loop's thread in."""
    return [slice(start, min(start + BLOCK, count)) for start in range(0, count, BLOCK)]


def subdivide(knots: Array, parts: Array | int) -> Array:
    """The knots, with each interval cut into its number of equal parts."""
    counts = np.broadcast_to(np.maximum(parts, 1), len(knots) - 1).astype(int)
    index = np.concatenate([[0], np.cumsum(counts)])
    return np.asarray(np.interp(np.arange(index[-1] + 1), index, knots))


def envelope(cap: Array, rise: Array, fall: Array | None = None) -> Array:
    """The largest values under `cap` that rise and fall by no more than these running totals do."""
    fall = rise if fall is None else fall
    rising = np.minimum.accumulate(cap - rise) + rise
    falling = np.minimum.accumulate((cap + fall)[::-1])[::-1] - fall
    return np.asarray(np.minimum(np.minimum(rising, falling), cap))


def _pieces(h: Array, rows: Array, sideways: Array) -> Array:
    x, y, yaw, v, omega, accel, turn_accel = rows.T[:7]
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.array(
        _cubic(h, x, v * cos - sideways * sin)
        + _cubic(h, y, v * sin + sideways * cos)
        + _cubic(h, v, accel)
        + _quintic(h, yaw, omega, turn_accel)
    )


def _cubic(h: Array, value: Array, rate: Array) -> list[Array]:
    slope, r0, r1 = np.diff(value) / h, rate[:-1], rate[1:]
    return [value[:-1], r0, (3 * slope - 2 * r0 - r1) / h, (r0 + r1 - 2 * slope) / (h * h)]


def _quintic(h: Array, value: Array, rate: Array, accel: Array) -> list[Array]:
    r0, half = rate[:-1], accel[:-1] / 2
    p = (np.diff(value) / h - r0) / h - half  # what a parabola leaves of value, rate and accel
    q, r = np.diff(rate) / h - 2 * half, np.diff(accel) / 2
    high = [(10 * p - 4 * q + r) / h, (7 * q - 15 * p - 2 * r) / h**2, (6 * p - 3 * q + r) / h**3]
    return [value[:-1], r0, half, *high]


def _advance(speed: Any, h: Any) -> Any:
    v0, v1, v2, v3 = speed
    return h * (v0 + h * (v1 / 2 + h * (v2 / 3 + h * v3 / 4)))


def _evaluate(piece: Any, h: Any) -> tuple[Any, ...]:
    """The columns of `Reference` at `h` seconds into a piece, for floats and arrays alike."""
    x0, x1, x2, x3, y0, y1, y2, y3, v0, v1, v2, v3, a0, a1, a2, a3, a4, a5 = piece
    v3, a5 = h * v3, h * a5
    return (
        x0 + h * (x1 + h * (x2 + h * x3)),
        y0 + h * (y1 + h * (y2 + h * y3)),
        a0 + h * (a1 + h * (a2 + h * (a3 + h * (a4 + a5)))),
        v0 + h * (v1 + h * (v2 + v3)),
        a1 + h * (2.0 * a2 + h * (3.0 * a3 + h * (4.0 * a4 + 5.0 * a5))),
        v1 + h * (2.0 * v2 + 3.0 * v3),
        2.0 * a2 + h * (6.0 * a3 + h * (12.0 * a4 + 20.0 * a5)),
        2.0 * v2 + 6.0 * v3,
        6.0 * a3 + h * (24.0 * a4 + 60.0 * a5),
    )
