"""Lead a robot from wherever it is onto a trajectory."""

import math
from functools import reduce

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference, wrap
from robot_neurocontrol.trajectory.limits import haste
from robot_neurocontrol.trajectory.merging import Leg, merge
from robot_neurocontrol.trajectory.motion import YAW, Motion
from robot_neurocontrol.trajectory.moves import NEAR, brake, go_to, turn, veer
from robot_neurocontrol.trajectory.route import detail
from robot_neurocontrol.trajectory.trajectory import Trajectory

CLOSE, ALIGNED = 0.008, 0.03  # m and rad that are left to feedback while there is a way to go
ARRIVED = 0.005  # rad
SLOW = 0.01  # share of a limit on speed that counts as none
ACROSS = 1.8  # rad; a moving robot that is farther off stops, rather than swing wide
FACING = 0.35  # rad; a standing robot that is farther off turns on the spot first


def join(
    robot: Robot, trajectory: Trajectory, start: Reference, since: float = 0.0
) -> tuple[Trajectory | None, float]:
    """A feasible lead-in from `start` that ends on `trajectory.sample(time)`, and that time.

    There is none if `start` is on the trajectory already. The time is never before `since`.
    """
    since = min(max(since, 0.0), trajectory.duration)
    if _is_on(robot, trajectory, start, since):
        return None, since
    moves: list[Motion] = []
    time = _lead(robot, trajectory, start, since, moves)
    lead = reduce(Motion.then, moves)
    return Trajectory(lead) if lead.duration > 0 else None, time


def _lead(
    robot: Robot, trajectory: Trajectory, start: Reference, since: float, moves: list[Motion]
) -> float:
    """Add moves until they reach the trajectory, and give its time there."""

    def add(move: Motion) -> Reference:
        moves.append(move)
        return move.last

    leg = Leg.near(robot, trajectory, start, since)
    if abs(start.v) > SLOW * robot.max_speed:
        if leg and (found := merge(robot, leg, start) or merge(robot, leg, _put_on(leg, start))):
            add(found[0])
            return found[1]
        if (
            leg
            and leg.way * start.v > 0
            and (veered := _veered(robot, trajectory, leg, start, since))
        ):
            moves += veered[:2]
            return veered[2]
        start = add(brake(robot, start))
        leg = Leg.near(robot, trajectory, start, since)
    start = Reference(
        *start[:3], omega=start.omega * (abs(start.omega) > SLOW * robot.max_turn_rate)
    )

    # A path counts as driven up to the robot, unless it has more than a last turn to make first.
    reached = since
    if leg and not _turns_first(trajectory, leg, since):
        reached = since if trajectory.timed or not leg.foot else float(leg.t[leg.foot])
    else:
        leg = None
    if not trajectory.timed and _all_but_over(robot, trajectory, reached):
        leg, reached = None, trajectory.duration

    if leg:
        aim = leg.point(leg.s[leg.foot] + 2 * leg.offset + 2 * detail(robot)) - complex(*start[:2])
        yaw = float(np.angle(leg.way * aim))
        for turned in (False, True):
            if turned:
                start = add(turn(robot, start, yaw))
            elif start.omega or abs(wrap(yaw - start.yaw)) > FACING:
                continue
            clock = since + sum(move.duration for move in moves) if trajectory.timed else None
            if found := merge(robot, leg, start, clock):
                add(found[0])
                return found[1]
            if _is_on(robot, trajectory, start._replace(yaw=trajectory.sample(since).yaw), since):
                add(turn(robot, start, trajectory.sample(since).yaw))
                return since

    start = add(go_to(robot, start, Pose(*trajectory.sample(reached)[:3])))
    if _same_twist(robot, start, trajectory.sample(reached)):
        return reached
    ramp, time = _set_off(robot, trajectory, reached, start)
    add(ramp)
    return time


def _veered(
    robot: Robot, trajectory: Motion, leg: Leg, start: Reference, since: float
) -> tuple[Motion, Motion, float] | None:
    """Swing round to a leg that leaves at an angle, and then merge with it."""
    yaw = float(leg.rows[leg.foot, YAW])
    angle = wrap(yaw - start.yaw)
    move = veer(robot, start, yaw + 0.2 * angle) if 0.1 < abs(angle) < ACROSS else None
    beside = move and Leg.near(robot, trajectory, move.last, since)
    found = move and beside and merge(robot, beside, move.last)
    return (move, *found) if move and found else None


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


def _put_on(leg: Leg, start: Reference) -> Reference:
    """The start moved sideways onto the leg, if it is close enough for feedback to do that."""
    foot = Reference(*leg.rows[leg.foot].tolist())
    ahead, beside, yaw = Pose(*foot[:3]).locate(*start[:3])
    if abs(beside) > CLOSE or abs(yaw) > ALIGNED:
        return start
    x, y, _ = Pose(*foot[:3]).compose(ahead, 0.0, 0.0)
    return start._replace(x=x, y=y, yaw=start.yaw - yaw)


def _turns_first(trajectory: Motion, leg: Leg, since: float) -> bool:
    yaws = trajectory.samples(np.linspace(since, leg.t[0], 10))[:, YAW]
    return bool(np.ptp(yaws) > FACING)


def _all_but_over(robot: Robot, trajectory: Motion, time: float) -> bool:
    """Whether all that is left is a step shorter than the tolerance, and a plain turn."""
    if trajectory.length_after(time) > detail(robot):
        return False
    yaws = trajectory.samples(np.linspace(time, trajectory.duration, 30))[:, YAW]
    return bool(np.abs(np.diff(yaws)).sum() < abs(wrap(yaws[-1] - yaws[0])) + FACING)


def _set_off(
    robot: Robot, trajectory: Motion, time: float, start: Reference
) -> tuple[Motion, float]:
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
