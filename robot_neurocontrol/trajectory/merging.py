"""Curve onto a trajectory without stopping: try many polynomial lead-ins and take the best."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Reference, wrap
from robot_neurocontrol.trajectory.limits import SPEED_SHARE, accel_load, haste, speed_load
from robot_neurocontrol.trajectory.motion import ACCEL, TURN_ACCEL, YAW, Array, Motion, V
from robot_neurocontrol.trajectory.route import detail
from robot_neurocontrol.trajectory.trajectory import Trajectory

TARGETS = np.geomspace(0.03, 1.0, 14)  # shares of the reach
STRETCHES = np.array([0.7, 0.85, 0.95, 1.0, 1.07, 1.25, 1.6, 2.2])  # of the natural duration
CHECKS, KNOTS = np.linspace(0.0, 1.0, 21), np.linspace(0.0, 1.0, 61)
MAX_LOAD = 0.93
STANDING = 0.003  # share of the top speed
CATCH_UP = 8.0  # s within which a lead-in may try to be back on the user's clock


@dataclass(frozen=True)
class Leg:
    """The part of a trajectory that a robot may join: a short way on, and not past a stop."""

    t: Array
    rows: Array
    s: Array  # m driven
    way: float  # 1 forwards, -1 backwards
    foot: int  # the row nearest to the robot, of those that it may be taken to have reached
    offset: float  # m from there to the robot
    timed: bool  # a lead-in is then no faster than the leg, except to catch up with its clock

    @staticmethod
    def near(robot: Robot, motion: Trajectory, start: Reference, since: float) -> "Leg | None":
        """None if the motion drives nowhere soon."""
        distance = math.dist(start[:2], motion.sample(since)[:2])
        horizon = CATCH_UP + 3 * robot.max_speed / robot.max_accel + 6 * distance / robot.max_speed
        end = min(since + horizon, motion.duration)
        low, high = np.searchsorted(motion.knots, [since, end])
        knots = motion.knots[low : min(high, low + 1500)]
        t = np.union1d(knots, since + (end - since) * np.linspace(0.0, 1.0, 300) ** 1.5)
        rows = motion.samples(t)
        driving = np.abs(rows[:, V]) > STANDING * robot.max_speed
        if not driving.any():
            return None
        begin = int(np.argmax(driving))
        way = math.copysign(1.0, rows[begin, V])
        past = begin + int(np.argmin(np.append(way * rows[begin:, V] > 1e-6, False))) + 1
        t, rows = t[max(begin - 1, 0) : past], rows[max(begin - 1, 0) : past]
        z = rows[:, 0] + 1j * rows[:, 1]
        s = np.append(0.0, np.cumsum(np.abs(np.diff(z))))
        here = complex(start.x, start.y)
        foot = int(np.argmin(np.abs(z[s <= 1.6 * distance] - here)))
        return Leg(t, rows, s, way, foot, abs(z[foot] - here), motion.timed)

    def beyond(self, distance: float) -> int:
        """The first row that is this far past the foot, or else the last."""
        return min(int(np.searchsorted(self.s, self.s[self.foot] + distance)), len(self.s) - 1)

    def distance(self, motion: Motion) -> float:
        """The most that a motion and the rest of the leg lie apart."""
        rest = self.point(np.linspace(self.s[self.foot], self.s[-1], 200))
        driven = motion.samples(np.linspace(0.0, motion.duration, 200))[:, :2] @ [1, 1j]
        apart = np.abs(rest[:, None] - driven)
        return float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))

    def point(self, s: Array | float) -> Array:
        return np.asarray(np.interp(s, self.s, self.rows[:, 0] + 1j * self.rows[:, 1]))


def merge(
    robot: Robot, leg: Leg, start: Reference, clock: float | None = None
) -> tuple[Motion, float] | None:
    """A lead-in and the trajectory's time at its end, or None if there is no good one.

    `clock` is the trajectory's time now, if the lead-in should try to keep to it.
    """
    speed, s0 = leg.way * start.v, leg.s[leg.foot]
    askew = abs(wrap(start.yaw - leg.rows[leg.foot, YAW]))
    braking = speed**2 / robot.max_accel
    reach = 4 * leg.offset + 2 * braking + 15 * detail(robot) + robot.max_speed * askew
    reach += robot.max_speed**2 / robot.max_accel  # room to gather speed
    if clock is not None:
        reach = max(reach, np.interp(clock + CATCH_UP, leg.t, leg.s) - s0)
    ahead = np.searchsorted(leg.s, s0 + TARGETS * min(reach, 1.01 * (leg.s[-1] - s0)))
    ahead = np.unique(np.minimum(ahead, len(leg.s) - 1))
    ahead = ahead[leg.s[ahead] > s0 + 1e-3]
    if speed < 0 or not len(ahead):
        return None

    # The shape is a septic in u from 0 to 1, which matches pose, curvature and its slope.
    first, last = np.array([start]), leg.rows[ahead]
    gap = np.abs(last[:, 0] - start.x + 1j * (last[:, 1] - start.y))
    length = np.maximum(np.hypot(leg.s[ahead] - s0, leg.offset), gap)
    ends = _jet(robot, first, leg.way, length) + _jet(robot, last, leg.way, length)
    shapes = _hermite(ends)

    # The timing is a quintic u(t), which matches speed and acceleration.
    v, a = (leg.way * np.array(np.broadcast_arrays(first[:, c], last[:, c])) for c in (V, ACCEL))
    mean = v.mean(axis=0)
    bulge = np.maximum((a[0] - a[1]) / 12, -(mean**2) / 8 / length)
    from_rest = np.maximum(2.1 * length / robot.max_speed, np.sqrt(8 * length / robot.max_accel))
    natural = 2 * length / (mean + np.sqrt(mean**2 + 4 * bulge * length) + 1e-9)
    natural = np.where(v.min(axis=0) > 0.1 * v.max(axis=0), natural, np.minimum(natural, from_rest))
    durations = np.outer(STRETCHES, natural)
    if clock is not None:
        durations = np.vstack([durations, np.maximum(leg.t[ahead] - clock, 1e-3)])
    rates, changes = v[:, None] * durations / length, a[:, None] * durations**2 / length
    zero = np.zeros_like(durations)
    timings = _hermite([zero, rates[0], changes[0], zero + 1, rates[1], changes[1]])

    with np.errstate(all="ignore"):
        u, z, _, v, omega, accel, turn_accel = _drive(shapes[:, None], timings, durations, CHECKS)
    load = accel_load(robot, accel, turn_accel).max(axis=-1)
    pace = speed_load(robot, v, omega)
    stray = np.abs(z - leg.point(s0 + u * (leg.s[ahead] - s0)[:, None])).max(axis=-1) - leg.offset
    on_time = zero.astype(bool)
    on_time[len(STRETCHES) :] = True
    fastest = np.maximum(np.maximum.accumulate(np.abs(leg.rows[:, V]))[ahead], speed)
    room = 0.4 * detail(robot) + braking * math.sin(min(max(askew, 0.1), math.pi / 2))
    good = (
        (load < MAX_LOAD)
        & (pace.max(axis=-1) < np.maximum(pace[..., [0, -1]].max(axis=-1), SPEED_SHARE) + 0.03)
        & (v.min(axis=-1) > -1e-9)
        & (on_time | (not leg.timed) | (v.max(axis=-1) < 1.03 * fastest))
        & (stray < room + on_time * leg.offset)
    )
    if clock is not None:
        good &= durations >= leg.t[ahead] - clock  # late if need be, but never early
    lost = np.where(on_time, -100.0, durations - leg.t[ahead])
    steering = np.abs(turn_accel).max(axis=-1) / robot.max_turn_accel
    astray = 0.5 * np.maximum(stray, 0.0) / detail(robot) + leg.offset * length
    wavering = (np.abs(np.diff(v)).sum(axis=-1) - np.abs(v[..., -1] - v[..., 0])) / robot.max_speed
    cost = np.where(
        good, lost + 0.05 * durations + 0.2 * load + 0.5 * steering + astray + wavering, np.inf
    )

    for best in np.argsort(cost, axis=None)[:3]:
        row, column = np.unravel_index(best, cost.shape)
        if not good[row, column]:
            break
        duration = durations[row, column]
        _, z, heading, *twist = _drive(shapes[:, column], timings[:, row, column], duration, KNOTS)
        yaw = np.unwrap(np.angle(heading))
        rows = np.column_stack([z.real, z.imag, yaw - yaw[0] + start.yaw, *twist])
        rows[:, [V, ACCEL]] *= leg.way
        lead = Motion.through(KNOTS * duration, rows)
        if haste(robot, lead) <= max(1.0, pace[row, column, 0] + 1e-3):
            return lead, float(leg.t[ahead[column]])
    return None


def _jet(robot: Robot, rows: Array, way: float, length: Array) -> list[Array]:
    """Position and three derivatives by u, of a curve of this length that bends as the rows do."""
    v, omega, accel, turn_accel = rows.T[V : TURN_ACCEL + 1]
    speed = np.maximum(way * v, 1e-12)
    curvature = np.where(speed > 1e-6, omega / speed, 0.0)
    slope = (turn_accel - curvature * way * accel) / (speed**2 + (0.05 * robot.max_speed) ** 2)
    tangent = way * np.exp(1j * rows[:, YAW]) * length
    return [
        rows[:, 0] + 1j * rows[:, 1] + 0 * length,
        tangent,
        tangent * length * 1j * curvature,
        tangent * length**2 * (1j * slope - curvature**2),
    ]


def _hermite(ends: list[Array]) -> Array:
    """Polynomials, lowest power first, from their values and derivatives at 0 and then at 1."""
    powers, orders = range(len(ends)), range(len(ends) // 2)
    at_zero = [[math.factorial(k) * (p == k) for p in powers] for k in orders]
    at_one = [[math.perm(p, k) for p in powers] for k in orders]
    values = np.array(ends)
    values[len(orders)] -= values[0]  # far from the origin, this keeps the digits
    values[0] = 0
    coefficients = np.tensordot(np.linalg.inv(at_zero + at_one), values, 1)
    coefficients[0] = ends[0]
    return coefficients


def _drive(shapes: Array, timings: Array, durations: Array, shares: Array) -> list[Array]:
    """At shares of the time: u, position, tangent, speed, turn rate and their accelerations."""
    seconds = np.asarray(durations)[..., None]
    u, rate, change = (polyval(shares, polyder(timings, k)) / seconds**k for k in range(3))
    z, first, second, third = (
        polyval(u, polyder(shapes, k)[..., None], tensor=False) for k in range(4)
    )
    growth, size = second / first, np.abs(first)
    return [
        u,
        z,
        first,
        size * rate,
        growth.imag * rate,
        size * (change + growth.real * rate**2),
        growth.imag * change + (third / first - growth**2).imag * rate**2,
    ]
