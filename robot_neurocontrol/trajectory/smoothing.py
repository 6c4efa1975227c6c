"""Round a route's corners inside the tolerance, with one penalised B-spline from stop to stop."""

import numpy as np
from scipy.interpolate import BSpline

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.banded import banded_product, in_blocks, penalty_bands, solve
from robot_neurocontrol.trajectory.motion import Array, envelope
from robot_neurocontrol.trajectory.route import Route, detail

DEGREE = 5
FINEST = 0.7  # knot spacing over the path's detail; unsmoothed, the spline is within 0.56 of it
GROWTH = 0.35  # of the knot spacing, per metre from a vertex
MAX_KNOTS = 2_500_000
USED, LEAST = 0.9, 0.4  # shares of the tolerance
ALIGN = 0.25  # rad; a leg is bent to meet an orientation that is this close to it
STRAIGHT = 5.0  # tolerances; a shorter segment may be a step of a grid
MAX_REACH = 40  # knot spacings; more would leave the equations too few digits
ROUNDS = 16


def smooth(robot: Robot, route: Route, s: Array) -> BSpline:
    """The curve (x, y), as a function of the distance `s` along the route's vertices."""
    breaks = _breaks(robot, route, s)
    knots = np.repeat(breaks, np.where(np.isin(breaks, s[route.stop]), DEGREE + 1, 1))
    count = len(knots) - DEGREE - 1
    at = np.convolve(knots[1:-1], np.full(DEGREE, 1 / DEGREE), "valid")  # Greville's abscissae
    target = np.interp(at, s, route.vertices)
    pinned = _pin_ends(route, s, knots, at, target, STRAIGHT * robot.path_tolerance)
    target = np.column_stack([target.real, target.imag])

    stencils, spans = _third_derivative(knots)
    roughness = penalty_bands(stencils, spans)
    pull = banded_product(roughness, target)
    share = (knots[DEGREE + 1 :] - knots[:count]) / (DEGREE + 1)

    checks = np.union1d(breaks, s)
    wanted = np.interp(checks, s, route.vertices)
    slack = np.maximum(np.append(route.slack, 0.0), np.append(0.0, route.slack))
    tolerance = robot.path_tolerance
    allowed = np.maximum(USED * tolerance - np.interp(checks, s, slack), LEAST * tolerance)
    nearest = np.minimum(np.interp(checks, at, np.arange(count)).round().astype(int), count - 1)

    # Smooth over the reach that lets a step of one tolerance be driven at full speed, and
    # shorten the reach wherever the curve strays.
    reach = 1.2 * (tolerance * robot.max_speed**2 / robot.max_turn_accel) ** (1 / 3)
    reaches = np.minimum(min(max(reach, 5 * tolerance), 20 * detail(robot)), MAX_REACH * share)
    for attempt in range(ROUNDS):
        bands = roughness.copy()
        bands[0] += share / reaches**6
        bands[0, pinned] *= 1e12
        moved = solve(bands, pull)
        moved[pinned] = 0.0
        curve = BSpline(knots, target - moved, DEGREE)
        stray = np.abs(evaluate(curve, checks) - wanted) / allowed
        if stray.max() <= 1:
            return curve
        close = np.flatnonzero(stray > 0.97)
        shorter = reaches.copy()
        factor = (0.92 / stray[close]) ** (1 + attempt / 3)
        np.minimum.at(shorter, nearest[close], reaches[nearest[close]] * factor)
        reaches = np.maximum(envelope(shorter, 0.15 * at), 1e-3 * detail(robot))
    return BSpline(knots, target, DEGREE)


def evaluate(curve: BSpline, s: Array, derivative: int = 0) -> Array:
    """A plane curve's values as complex numbers, at increasing distances."""

    def values(block: slice) -> Array:  # scipy would search the knots from the first each time
        low, high = np.searchsorted(curve.t, s[block][[0, -1]], side="right")
        low, high = min(low, len(curve.c)) - DEGREE - 1, min(high, len(curve.c))
        part = BSpline.construct_fast(curve.t[low : high + DEGREE + 1], curve.c[low:high], DEGREE)
        return np.asarray(part(s[block], derivative))

    return np.ascontiguousarray(in_blocks(len(s), values)).view(complex)[:, 0]


def _breaks(robot: Robot, route: Route, s: Array) -> Array:
    """Places for knots: close together at stops and corners, wide apart on straights."""
    lengths, finest = np.diff(s), FINEST * detail(robot)
    bend = np.abs(np.diff(np.diff(route.vertices) / lengths))
    spacing = np.full(len(s), finest)
    roomy = np.minimum(np.minimum(lengths[1:], lengths[:-1]), finest / np.maximum(bend, 1e-3))
    spacing[1:-1] = np.where(route.stop[1:-1], finest, np.maximum(roomy, finest))
    spacing = envelope(spacing, GROWTH * s)

    # The spacing grows from both ends of a segment to a peak; count the knots to each in turn.
    peak = (spacing[:-1] + spacing[1:] + GROWTH * lengths) / 2
    halves = np.column_stack([peak / spacing[:-1], peak / spacing[1:]]).ravel()
    counted = np.append(0.0, np.cumsum(np.log(np.maximum(halves, 1.0)) / GROWTH))
    at_stops = counted[::2][route.stop]
    per_leg = np.maximum(np.ceil(np.diff(at_stops)), 3)
    if per_leg.sum() > MAX_KNOTS:
        raise InputError("the path has too many corners; split it, or raise path_tolerance")
    stops = np.append(0, np.cumsum(per_leg)).astype(int)
    count = np.interp(np.arange(stops[-1] + 1), stops, at_stops)
    half = np.minimum(np.searchsorted(counted, count, side="right") - 1, len(halves) - 1)
    vertex = (half + 1) // 2
    away = count - counted[2 * vertex]
    breaks = s[vertex] + np.sign(away) * spacing[vertex] * np.expm1(GROWTH * np.abs(away)) / GROWTH
    breaks[stops] = s[route.stop]
    return np.asarray(breaks)


def _pin_ends(route: Route, s: Array, knots: Array, at: Array, target: Array, long: float) -> Array:
    """The control points that stay put: each leg's ends, and their neighbours where aligned.

    With no orientation to meet, an end keeps the direction of its segment if that is `long`.
    """
    stops = np.flatnonzero(route.stop)
    starts = np.searchsorted(knots, s[stops])  # a leg's first control point
    arrive = np.append(route.arrive[stops[1:-1]], route.leave[-1])
    leave = route.leave[stops[:-1]]
    leave[0] = np.nan  # the robot is joined to the start as it stands
    pinned = []
    for ends, inwards, vertices, segments, yaw in (
        (starts[:-1], 1, stops[:-1], stops[:-1], leave),
        (starts[1:] - 1, -1, stops[1:], stops[1:] - 1, arrive),
    ):
        target[ends] = route.vertices[vertices]
        travel = np.angle(route.vertices[segments + 1] - route.vertices[segments])
        asked = yaw + np.pi * route.reverse[segments]
        asked = np.where(np.isnan(asked) & (s[segments + 1] - s[segments] > long), travel, asked)
        aligned = np.cos(asked - travel) > np.cos(ALIGN)
        end, inner = ends[aligned], ends[aligned] + inwards
        target[inner] = target[end] + (at[inner] - at[end]) * np.exp(1j * asked[aligned])
        pinned += [ends, inner]
    return np.concatenate(pinned)


def _third_derivative(knots: Array) -> tuple[Array, Array]:
    """Stencils that give its B-spline coefficients, and the length that each stands for."""
    stencils = np.ones((1, len(knots) - DEGREE - 1))
    for order in (1, 2, 3):
        span = (knots[DEGREE + 1 : -order] - knots[order : -DEGREE - 1]) / (DEGREE + 1 - order)
        difference = np.zeros((order + 1, len(span)))
        difference[1:] += stencils[:, 1:]
        difference[:-1] -= stencils[:, :-1]
        stencils = difference / np.where(span > 0, span, np.inf)  # nothing acts across a stop
    return stencils, span
