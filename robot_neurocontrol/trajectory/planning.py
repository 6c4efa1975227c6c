"""Turn points into a drivable motion: smooth legs, turns on the spot between them, and timing."""

import math
from itertools import pairwise

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import wrap
from robot_neurocontrol.trajectory.limits import check_duration
from robot_neurocontrol.trajectory.motion import OMEGA, YAW, Array, Motion, X, Y, subdivide
from robot_neurocontrol.trajectory.points import Points
from robot_neurocontrol.trajectory.route import Route, read_route
from robot_neurocontrol.trajectory.smoothing import evaluate, smooth
from robot_neurocontrol.trajectory.timing import RAMP, retime

MAX_BEND = 0.15  # rad between the nodes of a leg
KNOTTED = 0.25  # a curve that advances less than this per metre of route is close to a cusp
TURN_NODES = (1 - np.cos(np.linspace(0, np.pi, 13))) / 2  # shares of a turn on the spot
NO_TURN = 1e-6  # rad
SAMPLED_FROM, SAMPLE = 100_000, 300  # points


def plan(robot: Robot, points: Points) -> Motion:
    """The quickest drive along the points, but no quicker than their times if they have any."""
    if len(points.x) > SAMPLED_FROM:
        check_duration(_least_duration(robot, points))
    route = read_route(robot, points)
    s = np.append(0.0, np.cumsum(np.abs(np.diff(route.vertices))))
    check_duration(s[-1] / robot.max_speed + 2 * RAMP * route.stop.sum())
    if len(s) > 1:
        along, rows = _legs(robot, route, s)
    else:
        yaw = route.turns[0][0] if route.turns else np.nan_to_num(route.leave[0])
        along, rows = s, np.array([[points.x[-1], points.y[-1], yaw, 0.0, 0.0, 0.0, 0.0]])
    along, turned, rows = _with_turns(route, s, along, rows)

    # The geometry is a motion in which "time" is metres along the route plus radians turned.
    progress = along + turned
    if progress[-1] == 0:
        return Motion.still(*rows[-1, :3])
    geometry = Motion.through(progress, rows)
    moving = np.diff(progress) > 0
    with np.errstate(divide="ignore"):
        scheduled = np.diff(progress)[moving] / np.diff(np.interp(along, s, route.clock))[moving]
    waits = np.full(len(geometry.knots), np.nan)
    waits[np.searchsorted(geometry.knots, progress[np.append(~moving, True)])] = 0.0
    at_stops = progress[np.searchsorted(along, s[route.stop])]
    waits[np.searchsorted(geometry.knots, at_stops)] = route.pause[route.stop]
    return retime(robot, geometry, scheduled, waits)


def _least_duration(robot: Robot, points: Points) -> float:
    """A low estimate from a few samples, so that a hopeless route is refused before the work."""

    def seconds(start: int, count: int) -> float:
        part = (None if column is None else column[start : start + count] for column in points)
        return plan(robot, Points._make(part)).duration

    count = len(points.x)  # the difference of two samples leaves out setting off and stopping
    starts = np.linspace(0, count - 2 * SAMPLE, 7).astype(int).tolist()
    least = min(seconds(start, 2 * SAMPLE) - seconds(start, SAMPLE) for start in starts)
    return 0.8 * least * count / SAMPLE


def _legs(robot: Robot, route: Route, s: Array) -> tuple[Array, Array]:
    """Distances along the route, given twice at a stop, and a row of the geometry at each."""
    while True:
        curve = smooth(robot, route, s)
        along = np.unique(curve.t)
        ahead = evaluate(curve, along[:-1], 1).conj()
        bend = np.abs(np.angle(evaluate(curve, np.nextafter(along[1:], 0), 1) * ahead))
        along = np.sort(np.append(subdivide(along, np.ceil(bend / MAX_BEND)), s[route.stop][1:-1]))
        inside = np.where(np.diff(along, append=np.inf) == 0, np.nextafter(along, 0), along)
        first = evaluate(curve, inside, 1)
        knots = np.interp(along[np.abs(first) < KNOTTED], s, np.arange(len(s)))
        vertices = knots.round().astype(int)
        if route.stop[vertices].all():
            vertices = np.append(np.floor(knots), np.ceil(knots)).astype(int)
        if route.stop[vertices].all():
            break
        route.stop[vertices] = True

    reverse = route.reverse[np.searchsorted(s[:-1], inside, side="right") - 1]
    first = np.where(reverse, -first, first)  # now it points the way that the robot faces
    v = np.where(reverse, -np.abs(first), np.abs(first))
    to_tangent = np.where(reverse, -1.0, 1.0) / first
    second, third = (evaluate(curve, inside, order) * to_tangent for order in (2, 3))
    twist = [v, second.imag, v * second.real, (third - second**2).imag]
    z = evaluate(curve, inside)
    return along, np.column_stack([z.real, z.imag, np.unwrap(np.angle(first)), *twist])


def _with_turns(route: Route, s: Array, along: Array, rows: Array) -> tuple[Array, Array, Array]:
    """Put in the turns on the spot. Gives the distance, the angle turned so far and the rows."""
    stops = np.flatnonzero(route.stop)
    arrivals = np.searchsorted(along, s[stops])
    departures = np.searchsorted(along, s[stops], side="right") - 1
    places = np.minimum(arrivals + 1, departures)
    places[-1] = len(along)
    laps, turns, shifts = 0.0, [], np.zeros(len(along) + 1)
    for stop, place, arrival, departure in zip(
        stops.tolist(), places, rows[arrivals, YAW], rows[departures, YAW], strict=True
    ):
        asked = route.turns.get(stop)
        if stop == 0 and asked:
            arrival = asked[0]
        if stop == stops[-1] and not math.isnan(route.leave[-1]):
            departure = route.leave[-1]
        yaws = [arrival + laps]
        if asked:
            offset = yaws[0] + wrap(asked[0] - yaws[0]) - asked[0]
            yaws += [yaw + offset for yaw in asked[1:]]
            yaws[-1] += wrap(departure - yaws[-1])
        else:
            yaws.append(yaws[0] + wrap(departure - arrival))
        turns += [(place, a, b) for a, b in pairwise(yaws) if abs(b - a) > NO_TURN]
        shifts[place] += yaws[-1] - departure - laps
        laps = yaws[-1] - departure
    rows[:, YAW] += np.cumsum(shifts)[:-1]

    at, begin, end = np.repeat(np.reshape(turns, (-1, 3)), len(TURN_NODES), axis=0).T
    at, done = at.astype(int), np.resize(TURN_NODES, len(at))
    beside = np.maximum(at - 1, 0)
    spins = np.zeros((len(at), 7))
    spins[:, [X, Y]] = rows[beside, :2]
    spins[:, YAW], spins[:, OMEGA] = begin + done * (end - begin), np.sign(end - begin)
    steps = np.abs(end - begin) * np.maximum(np.diff(done, prepend=0.0), 0.0)
    turned = np.cumsum(np.insert(np.zeros(len(along)), at, steps))
    return np.insert(along, at, along[beside]), turned, np.insert(rows, at, spins, axis=0)
