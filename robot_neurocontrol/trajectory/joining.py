"""Lead a robot from wherever it is onto a trajectory."""

import math

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference, wrap
from robot_neurocontrol.trajectory.limits import haste
from robot_neurocontrol.trajectory.merging import Leg, merge
from robot_neurocontrol.trajectory.motion import YAW, Motion, V
from robot_neurocontrol.trajectory.moves import NEAR, arc_to, brake, go_to, turn, veer
from robot_neurocontrol.trajectory.route import PAUSE, detail
from robot_neurocontrol.trajectory.trajectory import Trajectory

CLOSE, ALIGNED = 0.008, 0.03  # m and rad that are left to feedback while there is a way to go
ARRIVED = 0.005  # rad
SLOW = 0.01  # share of a limit on speed that counts as none
ACROSS = 1.8  # rad; a moving robot that is farther off stops, rather than swing wide
FACING = 0.35  # rad; a standing robot that is farther off turns on the spot first
DIP = 0.05  # share of the top speed
HOOK, HOOK_TIME = 1.6, 5.0  # of the path's detail, which covers a cell's diagonal, and s

Lead = tuple[Motion, float]  # a lead-in, and the trajectory's time at its end


def join(
    robot: Robot, trajectory: Trajectory, start: Reference, since: float = 0.0
) -> tuple[Trajectory | None, float]:
    """A feasible lead-in from `start` that ends on `trajectory.sample(time)`, and that time.

    There is none if `start` is on the trajectory already. The time is never before `since`.
    """
    since = min(max(since, _past_hook(robot, trajectory)), trajectory.duration)
    if _is_on(robot, trajectory, start, since):
        return None, since
    found = abs(start.v) > SLOW * robot.max_speed and _on_the_move(robot, trajectory, start, since)
    lead, time = found or _by_stopping(robot, trajectory, start, since)
    return Trajectory(lead) if lead.duration > 0 else None, time


def _past_hook(robot: Robot, trajectory: Trajectory) -> float:
    """When a path that opens with one grid step the wrong way has made that step, or else 0."""
    t = trajectory.knots[: np.searchsorted(trajectory.knots, HOOK_TIME)]
    halts = np.flatnonzero(np.diff(np.sign(trajectory.samples(t)[:, V].round(6))) < 0)
    if trajectory.timed or not len(halts):
        return 0.0
    time = float(t[halts[0] + 1])
    step = trajectory.length_after(0.0) - trajectory.length_after(time)
    turns_round = abs(trajectory.sample(time + 0.2).v) < 1e-6 < step
    return time if turns_round and step < HOOK * detail(robot) else 0.0


def _on_the_move(
    robot: Robot, trajectory: Trajectory, start: Reference, since: float
) -> Lead | None:
    leg = Leg.near(robot, trajectory, start, since)
    if not leg:
        return _run_in(robot, trajectory, start, since)
    if leg.way * start.v < 0 or not _may_skip(trajectory, since, leg.t[0]):
        return None
    found = merge(robot, leg, start)
    near_a_stop = leg.s[-1] < 3 * start.v**2 / robot.max_accel + 10 * detail(robot)
    if near_a_stop and (not found or _dips(robot, leg, *found)):
        found = _run_in(robot, trajectory, start, float(leg.t[-1]), leg) or found
    # Swing round to a leg that leaves at an angle, and a little farther to close in on it.
    angle = wrap(leg.rows[leg.foot, YAW] - start.yaw)
    if not found and abs(angle) < ACROSS:
        move = veer(robot, start, start.yaw + 1.2 * angle)
        if move and (leg := Leg.near(robot, trajectory, move.last, since)):
            return _after(move, merge(robot, leg, move.last))
    return found


def _dips(robot: Robot, leg: Leg, lead: Motion, time: float) -> bool:
    """Whether the robot would slow down and then speed up again."""
    v = np.abs(np.append(lead.samples(lead.knots)[:, V], leg.rows[leg.t > time, V]))
    peaks = np.minimum(np.maximum.accumulate(v), np.maximum.accumulate(v[::-1])[::-1])
    return bool((peaks - v).max() > DIP * robot.max_speed)


def _run_in(
    robot: Robot, trajectory: Trajectory, start: Reference, time: float, leg: Leg | None = None
) -> Lead | None:
    """Drive on to where the trajectory stands at `time`, at whatever heading comes naturally."""
    x, y, _, v, *_ = trajectory.sample(time)
    way, step = math.copysign(1.0, start.v), complex(x - start.x, y - start.y)
    bearing = wrap(float(np.angle(way * step)) - start.yaw)
    if abs(v) > SLOW * robot.max_speed or abs(bearing) > 2 * FACING:
        return None
    move = None
    if arc := arc_to(robot, start, abs(step), bearing):
        along = Leg.near(robot, Trajectory(arc), start, 0.0)
        if found := along and merge(robot, along, start):
            move = found[0].then(arc.after(found[1]))
    if not move:  # too near for that
        rows = np.array([start, Reference(x, y, start.yaw + 1.5 * bearing)])
        line = Leg(np.zeros(2), rows, np.array([0.0, abs(step)]), way, 0, 0.0, timed=False)
        found = merge(robot, line, start)
        move = found and found[0]
    if not move or (leg and leg.distance(move) > leg.offset + 0.7 * detail(robot)):
        return None
    return _after(move, _by_stopping(robot, trajectory, move.last, time))


def _by_stopping(robot: Robot, trajectory: Trajectory, start: Reference, since: float) -> Lead:
    if abs(start.v) > SLOW * robot.max_speed:
        stop = brake(robot, start)
        lead, time = _by_stopping(robot, trajectory, stop.last, since)
        return stop.then(lead), time
    turning = abs(start.omega) > SLOW * robot.max_turn_rate
    start = Reference(*start[:3], omega=start.omega * turning)

    time, leg = since, Leg.near(robot, trajectory, start, since)
    if leg and _may_skip(trajectory, since, leg.t[0]):
        aim = leg.beyond(2 * leg.offset + detail(robot))
        ends_here = not trajectory.timed and _all_but_over(robot, trajectory, leg.t[leg.foot])
        if not ends_here and (found := _from_rest(robot, trajectory, leg, aim, start, since)):
            return found
        if not trajectory.timed:  # a path counts as driven up to the robot
            time = float(leg.t[aim if leg.offset > CLOSE or ends_here else leg.foot])
    if not trajectory.timed and _all_but_over(robot, trajectory, time):
        time = trajectory.duration
    target = trajectory.sample(time)
    lead = go_to(robot, start, Pose(*target[:3]))
    if _same_twist(robot, lead.last, target):
        return lead, time
    ramp, time = _set_off(robot, trajectory, time, lead.last)
    return lead.then(ramp), time


def _from_rest(
    robot: Robot, trajectory: Trajectory, leg: Leg, aim: int, start: Reference, since: float
) -> Lead | None:
    """Merge as the robot stands, or else after turning towards a row of the leg."""
    yaw = float(np.angle(leg.way * (complex(*leg.rows[aim, :2]) - complex(*start[:2]))))
    moves = [turn(robot, start, yaw)]
    if not start.omega and abs(wrap(yaw - start.yaw)) < FACING:
        moves.insert(0, Motion.still(*start[:3]))
    for move in moves:
        clock = since + move.duration if trajectory.timed else None
        if found := _after(move, merge(robot, leg, move.last, clock)):
            return found
    return None


def _after(move: Motion, found: Lead | None) -> Lead | None:
    return found and (move.then(found[0]), found[1])


def _is_on(robot: Robot, trajectory: Motion, start: Reference, time: float) -> bool:
    target = trajectory.sample(time)
    x, y, yaw = Pose(*target[:3]).locate(*start[:3])
    close, aligned = (CLOSE, ALIGNED) if trajectory.length_after(time) > 0.1 else (NEAR, ARRIVED)
    return math.hypot(x, y) < close and abs(yaw) < aligned and _same_twist(robot, start, target)


def _same_twist(robot: Robot, one: Reference, other: Reference) -> bool:
    return (
        abs(one.v - other.v) <= SLOW * robot.max_speed
        and abs(one.omega - other.omega) <= SLOW * robot.max_turn_rate
    )


def _may_skip(trajectory: Trajectory, begin: float, end: float) -> bool:
    """Whether a stretch with no driving has no pause, and no turn but the lead-in's own."""
    if trajectory.timed and end - begin > PAUSE:
        return False
    yaws = trajectory.samples(np.linspace(begin, end, 30))[:, YAW]
    anyway = 0.0 if trajectory.timed else abs(wrap(yaws[-1] - yaws[0]))
    return bool(np.abs(np.diff(yaws)).sum() < anyway + FACING)


def _all_but_over(robot: Robot, trajectory: Trajectory, time: float) -> bool:
    """Whether all that is left is a short step and a plain turn."""
    if trajectory.length_after(time) > 2 * detail(robot):
        return False
    t = trajectory.knots[trajectory.knots >= time]
    driving = t[np.abs(trajectory.samples(t)[:, V]) > 1e-9]
    return _may_skip(trajectory, driving.max(initial=time), trajectory.duration)


def _set_off(robot: Robot, trajectory: Motion, time: float, start: Reference) -> Lead:
    """From rest on the trajectory at `time`, run its clock up to full pace. Gives the time then."""
    tried = []
    for doublings in range(9):
        span = min(0.2 * 2**doublings, trajectory.duration - time)
        u = np.linspace(0.0, 1.0, 40 + round(60 * span))
        at, pace = time + span * u**3 * (2 - u), u**2 * (3 - 2 * u)
        rows = trajectory.warped(at, pace, 3 * u * (1 - u) / span)
        rows[:, :3] += start[:3] - rows[0, :3]
        ramp = Motion.through(2 * span * u, rows)
        tried.append((haste(robot, ramp), ramp, time + span))
        if tried[-1][0] < 0.95 or time + span >= trajectory.duration:
            break
    return min(tried, key=lambda attempt: attempt[0])[1:]
