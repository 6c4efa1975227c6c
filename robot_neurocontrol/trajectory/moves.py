"""Simple moves that are feasible from any state: brake, turn on the spot, drive straight."""

import math

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference, wrap
from robot_neurocontrol.trajectory.limits import ACCEL_SHARE, SPEED_SHARE
from robot_neurocontrol.trajectory.motion import Array, Motion, subdivide

STEEPEST = 1.5  # peak over mean acceleration of a cubic change in speed
MIN_RAMP = 0.25  # s; keeps the jerk of small moves gentle
NEAR = 0.003  # m; a miss this small is not worth a turn


def brake(robot: Robot, start: Reference) -> Motion:
    """Come to rest along the arc that the robot is on."""
    if start.v == start.omega == 0:
        return Motion.still(*start[:3])
    time = max(abs(start.v) / robot.max_accel, abs(start.omega) / robot.max_turn_accel)
    time = max(STEEPEST * time / ACCEL_SHARE, MIN_RAMP / 5)
    return _arc(start, start.v, start.omega, [0.0, time], [1.0, 0.0])


def turn(robot: Robot, start: Reference, yaw: float) -> Motion:
    """Turn on the spot the short way, carrying on a turn that is under way."""
    angle = wrap(yaw - start.yaw)
    way = math.copysign(1.0, angle)
    limits = robot.max_turn_rate, robot.max_turn_accel
    if profile := _profile(abs(angle), way * start.omega, *limits):
        return _arc(start, 0.0, way, *profile)
    stop = brake(robot, start._replace(v=0.0))
    return stop.then(turn(robot, stop.last, yaw)) if start.omega else stop


def go_to(robot: Robot, start: Reference, goal: Pose) -> Motion:
    """Turn, drive straight and turn, from a start with no speed to rest at the goal."""
    behind, beside, _ = goal.locate(*start[:3])
    if abs(beside) < NEAR:  # leave that to feedback
        behind = behind if abs(behind) >= NEAR else 0.0
        x, y, _ = goal.compose(behind, 0.0, 0.0)
        start = start._replace(x=x, y=y)
    distance = math.hypot(goal.x - start.x, goal.y - start.y)
    profile = _profile(distance, 0.0, robot.max_speed, robot.max_accel)
    if not profile:
        return turn(robot, start, goal.yaw)
    heading, way = math.atan2(goal.y - start.y, goal.x - start.x), 1.0
    turning = abs(wrap(heading - start.yaw)) + abs(wrap(goal.yaw - heading))
    if robot.allow_reversing and turning > math.pi and distance < robot.wheel_separation / 2:
        heading, way = heading + math.pi, -1.0  # only a short way: few robots see behind them
    move = turn(robot, start, heading)
    move = move.then(_arc(move.last, way, 0.0, *profile))
    return move.then(turn(robot, move.last, goal.yaw))


def _profile(
    distance: float, speed: float, max_speed: float, max_accel: float
) -> tuple[list[float], list[float]] | None:
    """Times and speeds that cover a distance and stop; None if that takes no or a backward move."""
    accel = ACCEL_SHARE * max_accel / STEEPEST
    if distance < 1e-7 or speed < 0 or speed**2 / (2 * accel) > distance:
        return None
    peak = min(SPEED_SHARE * max_speed, math.sqrt(accel * distance + speed**2 / 2))
    peak = max(min(peak, distance / MIN_RAMP), speed)
    shortest = 0.0 if speed else MIN_RAMP
    up, down = max((peak - speed) / accel, shortest), max(peak / accel, shortest)
    cruise = (distance - up * (speed + peak) / 2 - down * peak / 2) / peak
    times, speeds = [0.0], [speed]
    for time, reached in ((up, peak), (cruise, peak), (down, 0.0)):
        if time > 1e-6 or not reached:
            times.append(times[-1] + max(time, 1e-6))
            speeds.append(reached)
    return times, speeds


def _arc(
    start: Reference, v: float, omega: float, times: list[float], rates: list[float]
) -> Motion:
    """Drive the twist (v, omega) times a rate that eases from each given value to the next."""
    rate = CubicHermiteSpline(times, rates, np.zeros(len(times)))
    t = subdivide(np.array(times), 12)
    along: Array = rate.antiderivative()(t)
    half = omega * along / 2
    chord = v * along * np.sinc(half / np.pi) * np.exp(1j * (start.yaw + half))
    pose = [start.x + chord.real, start.y + chord.imag, start.yaw + 2 * half]
    twist = np.outer(rate(t), [v, omega]), np.outer(rate(t, 1), [v, omega])
    rows = np.column_stack([*pose, *twist])
    rows[-1, 3:] = 0.0
    return Motion.through(t, rows)
