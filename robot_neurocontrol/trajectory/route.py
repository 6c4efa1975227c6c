"""Read the intent of a list of points: its vertices, where to stop, and which way to face."""

from dataclasses import dataclass

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory.motion import Array, blocks
from robot_neurocontrol.trajectory.points import Points, off_segment

SHARP = np.radians(125)  # a sharper corner is turned on the spot
AGREES = np.radians(35)  # between an orientation and the line of travel
AGREEING_SHARE = 0.8  # of the length, for the orientations to be used
SPOT_TURN = 0.5  # rad of orientation within one vertex
PAUSE, CREEP = 0.5, 0.002  # s and m/s: longer and slower than this at one vertex is a pause
MERGE, MERGE_ENDS = 0.45, 0.8  # points within this share of the path's detail make one vertex
SPOT_RADIUS = 0.05  # m; a tighter turn between close points is one on the spot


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
    spins = points.yaw is not None and np.ptp(np.unwrap(points.yaw)) > SPOT_TURN
    first = _clusters(z, detail(robot), spins)  # a vertex stands for the points `first` to `last`
    last = np.append(first[1:], len(z)) - 1
    chosen = np.append(first[:-1], len(z) - 1)
    steps = np.diff(z[chosen])

    stop = np.ones(len(first), dtype=bool)
    stop[1:-1] = _sharp(z[chosen], 2.5 * detail(robot))
    reverse, turns = np.zeros(len(steps), dtype=bool), {}
    arrive, leave = np.full((2, len(first)), np.nan)
    if points.yaw is not None:
        yaw = np.unwrap(points.yaw)
        backwards = _backwards(steps, yaw[last[:-1]], yaw[first[1:]], yaw[-1])
        if backwards is not None:
            reverse, arrive, leave = backwards & robot.allow_reversing, yaw[first], yaw[last]
            turned_round = backwards & ~reverse  # the orientations at its ends no longer hold
            holds = ~(np.append(turned_round, False) | np.append(False, turned_round))
            stop[1:-1] |= reverse[1:] != reverse[:-1]
            moved, turned = np.abs(np.diff(z)), np.diff(yaw)
            on_the_spot = moved < np.minimum(SPOT_RADIUS * np.abs(turned), radius / 2)
            spun = np.append(0.0, np.cumsum(turned * on_the_spot))
            swing = np.maximum.reduceat(spun, first) - np.minimum.reduceat(spun, first)
            turning = np.flatnonzero(holds & (swing > SPOT_TURN))
            stop[turning] = True
            turns = {int(i): _turn(yaw[first[i] : last[i] + 1]) for i in turning}
        leave[-1] = yaw[-1]

    clock, pause = np.zeros((2, len(first)))
    if points.t is not None:
        stay = points.t[last] - points.t[first]
        paused = (stay > PAUSE) & (np.abs(z[last] - z[first]) < CREEP * stay)
        stop |= paused
        pause = np.where(paused, stay, 0.0)
        clock = points.t[chosen] - (np.cumsum(pause) - pause)
        clock[-1] -= pause[-1]

    for i in np.flatnonzero((stop & (last > first))[1:-1]) + 1:  # stop at the tip, not short of it
        tip = first[i] + np.argmax((z[first[i] : last[i] + 1] / steps[i - 1]).real)
        if abs(z[chosen[i + 1]] - z[tip]) > radius / 2:
            chosen[i] = tip
    return Route(z[chosen], _slack(z, chosen), reverse, stop, arrive, leave, turns, clock, pause)


def _clusters(z: Array, size: float, spins: bool) -> Array:
    """The first index of each vertex: a run of points that stay close to the first of them."""
    # The ends take in more, so that the hook between a pose and its grid cell is not driven.
    begin = int(np.argmax(np.append(np.abs(z - z[0]), np.inf) > MERGE_ENDS * size))
    end = len(z) - int(np.argmax(np.append(np.abs(z[::-1] - z[-1]), np.inf) > MERGE_ENDS * size))
    first, anchor, radius = [0], complex(z[0]), MERGE * size
    for block in blocks(end - begin):
        for i, point in enumerate(z[begin:end][block].tolist(), begin + block.start):
            if abs(point - anchor) > radius:
                first.append(i)
                anchor = point
    if len(first) == 1 and abs(z[-1] - z[0]) < (radius if spins else 0.02 * size):
        return np.array(first)
    return np.array([*first, min(max(end, first[-1] + 1), len(z) - 1)])


def _sharp(vertices: Array, span: float) -> Array:
    """Which inner vertices are sharp, both up close and over a span that hides a grid's steps."""
    steps, inner = np.diff(vertices), vertices[1:-1]
    s = np.append(0.0, np.cumsum(np.abs(steps)))
    before, after = (np.interp(s[1:-1] + way, s, vertices) - inner for way in (-span, span))
    bends = np.abs(np.angle([steps[1:] * steps[:-1].conj(), -after * before.conj()]))
    return np.asarray(bends.min(axis=0) > SHARP)


def _backwards(steps: Array, leaving: Array, arriving: Array, final: float) -> Array | None:
    """Which steps the orientations ask to reverse; None if they do not follow the path."""
    if not len(steps):
        return np.zeros(0, dtype=bool)
    ends = np.array([leaving, (leaving + arriving) / 2, arriving])
    along = np.cos(ends - np.angle(steps))
    forwards = along.max(axis=0) > np.cos(AGREES)
    backwards = (along.min(axis=0) < -np.cos(AGREES)) & (along.max(axis=0) < -0.5)
    agrees, lengths = forwards | backwards, np.abs(steps)
    # Planners fill in zeros for "none". Only an exactly straight path is taken at its word,
    # and not if its goal faces the way of travel.
    bent = np.abs(np.sin(np.angle(steps))).max() > 0.02
    unset = not leaving.any() and (bent or arriving.any() or np.cos(final) < -np.cos(AGREES))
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
    distance = off_segment(z[:-1] - z[chosen][segment], np.diff(z[chosen])[segment])
    return np.asarray(np.maximum.reduceat(distance, chosen[:-1]))
