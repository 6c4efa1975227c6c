"""Read the intent of a list of points: its vertices, where to stop, and which way to face."""

from dataclasses import dataclass

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory.motion import Array
from robot_neurocontrol.trajectory.points import Points

SHARP = np.radians(125)  # a sharper corner is turned on the spot
AGREES = np.radians(35)  # between an orientation and the line of travel
AGREEING_SHARE = 0.8  # of the length, for the orientations to be used
SPOT_TURN = 0.5  # rad of orientation within one vertex
PAUSE, CREEP = 0.5, 0.002  # s and m/s: longer and slower than this at one vertex is a pause
MERGE = 0.45  # points within this share of the path's detail make one vertex


@dataclass
class Route:
    """A polyline without jitter. Positions are complex, x + iy."""

    vertices: Array
    slack: Array  # m by which the user's points leave each segment
    reverse: Array  # for each segment
    stop: Array  # for each vertex, as are the following
    arrive: Array  # the yaw asked for on arrival, or NaN
    leave: Array
    turns: dict[int, list[float]]  # the unwrapped yaws of each turn on the spot that is spelt out
    clock: Array  # s by the user's schedule, less the pauses; zeros if untimed
    pause: Array  # s


def detail(robot: Robot) -> float:
    """The size in metres below which a path has no features."""
    return min(robot.path_tolerance, 0.1)


def read_route(robot: Robot, points: Points) -> Route:
    z = points.x + 1j * points.y
    radius = MERGE * detail(robot)
    first = _clusters(z, radius)  # each vertex stands for the points from `first` to `last`
    last = np.append(first[1:], len(z)) - 1
    chosen = np.append(first[:-1], len(z) - 1)
    steps = np.diff(z[chosen])

    stop = np.ones(len(first), dtype=bool)
    stop[1:-1] = np.abs(np.angle(steps[1:] / steps[:-1])) > SHARP
    reverse, turns = np.zeros(len(steps), dtype=bool), {}
    arrive, leave = np.full((2, len(first)), np.nan)
    if points.yaw is not None:
        yaw = np.unwrap(points.yaw)
        backwards = _backwards(steps, yaw[last[:-1]], yaw[first[1:]])
        if backwards is not None and (robot.allow_reversing or not backwards.any()):
            reverse, arrive, leave = backwards, yaw[first], yaw[last]
            stop[1:-1] |= reverse[1:] != reverse[:-1]
            swing = np.maximum.reduceat(yaw, first) - np.minimum.reduceat(yaw, first)
            turning = np.flatnonzero(swing > SPOT_TURN)
            stop[turning] = True
            turns = {int(i): _turn(yaw[first[i] : last[i] + 1]) for i in turning}
        leave[-1] = yaw[-1]

    clock, pause = np.zeros((2, len(first)))
    if points.t is not None:
        stay = points.t[last] - points.t[first]
        paused = (stay > PAUSE) & (np.abs(z[last] - z[first]) < CREEP * stay)
        stop |= paused
        pause = np.where(paused, stay, 0.0)
        clock = points.t[first] - (np.cumsum(pause) - pause)

    for i in np.flatnonzero((stop & (last > first))[1:-1]) + 1:  # stop at the tip, not short of it
        tip = first[i] + np.argmax((z[first[i] : last[i] + 1] / steps[i - 1]).real)
        if abs(z[chosen[i + 1]] - z[tip]) > radius / 2:
            chosen[i] = tip
    return Route(z[chosen], _slack(z, chosen), reverse, stop, arrive, leave, turns, clock, pause)


def _clusters(z: Array, radius: float) -> Array:
    """The first index of each run of points that stay within a radius of their first."""
    if np.all(np.abs(np.diff(z)) > radius):
        return np.arange(len(z))
    first, anchor = [0], complex(z[0])
    for start in range(0, len(z), 20_000):  # in chunks, so that other threads get their turn
        for i, point in enumerate(z[start : start + 20_000].tolist(), start):
            if abs(point - anchor) > radius:
                first.append(i)
                anchor = point
    while len(first) > 1 and abs(z[first[-2]] - z[-1]) <= radius / 2:  # the end is the last point
        first.pop()
    return np.array(first)


def _backwards(steps: Array, leaving: Array, arriving: Array) -> Array | None:
    """Which steps the orientations ask to reverse; None if they do not follow the path."""
    if not len(steps):
        return np.zeros(0, dtype=bool)
    ends = np.array([leaving, (leaving + arriving) / 2, arriving])
    along = np.cos(ends - np.angle(steps))
    forwards = along.max(axis=0) > np.cos(AGREES)
    backwards = (along.min(axis=0) < -np.cos(AGREES)) & (along.max(axis=0) < -0.5)
    agrees, lengths = forwards | backwards, np.abs(steps)
    # Planners fill in zeros for "none". Only an exactly straight path is taken at its word.
    unset = not leaving.any() and np.abs(np.sin(ends - np.angle(steps))).max() > 0.02
    if unset or lengths[agrees].sum() < AGREEING_SHARE * lengths.sum():
        return None
    latest = np.maximum.accumulate(np.where(agrees, np.arange(len(steps)), np.argmax(agrees)))
    return np.asarray(backwards[latest])


def _turn(yaw: Array) -> list[float]:
    """The ends of a turn, and between them the extremes that reach well beyond both."""
    low, high = sorted([yaw[0], yaw[-1]])
    extremes = sorted([int(yaw.argmin()), int(yaw.argmax())])
    beyond = [yaw[i] for i in extremes if not low - SPOT_TURN < yaw[i] < high + SPOT_TURN]
    return [yaw[0], *beyond, yaw[-1]]


def _slack(z: Array, chosen: Array) -> Array:
    if len(chosen) in (1, len(z)):
        return np.zeros(len(chosen) - 1)
    segment = np.repeat(np.arange(len(chosen) - 1), np.diff(chosen))
    step, offset = np.diff(z[chosen])[segment], z[:-1] - z[chosen][segment]
    distance = np.abs(offset - step * np.clip((offset / step).real, 0.0, 1.0))
    return np.asarray(np.maximum.reduceat(distance, chosen[:-1]))
