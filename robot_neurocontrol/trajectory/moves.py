"""Simple moves that are feasible from any state: brake, turn on the spot, drive straight."""

import math

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference, wrap
from robot_neurocontrol.trajectory.limits import ACCEL_SHARE, SPEED_SHARE, accel_load, speed_load
from robot_neurocontrol.trajectory.motion import Array, Motion, subdivide

STEEPEST = 1.5  # peak over mean acceleration of a cubic change in speed
MIN_RAMP = 0.25  # s; keeps the jerk of small moves gentle
BRAKING_SHARE, BRAKING_RAMP = 0.85, 0.1  # of the limits, and s to build up
NEAR = 0.005  # m; a miss this small is not worth a turn


def brake(robot: Robot, start: Reference) -> Motion:
    """Come to rest along the arc that the robot is on."""
    if start.v == start.omega == 0:
        return Motion.still(*start[:3])
    load = max(abs(start.v) / robot.max_accel, abs(start.omega) / robot.max_turn_accel)
    time = max(load / BRAKING_SHARE, 2 * BRAKING_RAMP)
    times, eased = [0.0, BRAKING_RAMP, time, time + BRAKING_RAMP], BRAKING_RAMP / time / 2
    slopes = [0.0, -1 / time, -1 / time, 0.0]
    return _arc(start, start.v, start.omega, times, [1.0, 1 - eased, eased, 0.0], slopes)


def veer(robot: Robot, start: Reference, yaw: float) -> Motion | None:
    """Turn to a heading while slowing down, but without stopping."""
    u, angle = np.linspace(0.0, 1.0, 41), wrap(yaw - start.yaw)
    time = 0.3 * 1.15 ** np.arange(24)[:, None]  # the shortest that keeps to the limits is used
    ease, easing = u * u * (3 - 2 * u), 6 * u * (1 - u)
    loss, bump = start.v * (0.8 - 0.4 * math.cos(angle) ** 2), angle / time - start.omega / 2
    slowing = np.clip(STEEPEST * abs(loss) / (0.8 * robot.max_accel), 0.3 * time, time)  # s
    w = np.minimum(u * time / slowing, 1.0)
    v, accel = start.v - loss * w * w * (3 - 2 * w), -loss * 6 * w * (1 - w) / slowing
    omega = start.omega * (1 - ease) + bump * 5 * easing**2 / 6
    turn_accel = (bump * 10 * (1 - 2 * u) - start.omega) * easing / time
    speeds = speed_load(robot, v, omega)
    fits = (speeds <= max(speeds[0, 0], SPEED_SHARE) + 0.03).all(axis=1)
    fits &= accel_load(robot, accel, turn_accel).max(axis=1) < BRAKING_SHARE
    if not fits.any():
        return None
    i = np.argmax(fits)
    t = u * time[i]
    heading = start.yaw + CubicHermiteSpline(t, omega[i], turn_accel[i]).antiderivative()(t)
    ahead = np.exp(1j * heading)
    z = CubicHermiteSpline(t, v[i] * ahead, (accel[i] + 1j * v[i] * omega[i]) * ahead)
    z = complex(start.x, start.y) + z.antiderivative()(t)
    rows = [z.real, z.imag, heading, v[i], omega[i], accel[i], turn_accel[i]]
    return Motion.through(t, np.column_stack(rows))


def turn(robot: Robot, start: Reference, yaw: float) -> Motion:
    """Turn on the spot the short way, carrying on a turn that is under way."""
    angle = wrap(yaw - start.yaw)
    way = math.copysign(1.0, angle)
    limits = robot.max_turn_rate, robot.max_turn_accel
    if profile := _profile(abs(angle), way * start.omega, *limits):
        return _arc(start, 0.0, way, *profile)
    speed = way * start.omega
    if speed > 0 and speed**2 < 2 * abs(angle) * 0.97 * robot.max_turn_accel:  # just in time
        time = 2 * abs(angle) / speed
        return _arc(start, 0.0, way, [0.0, time], [speed, 0.0], [-speed / time] * 2)
    stop = brake(robot, start._replace(v=0.0))
    return stop.then(turn(robot, stop.last, yaw)) if start.omega else stop


def go_to(robot: Robot, start: Reference, goal: Pose) -> Motion:
    """Turn, drive straight and turn, from a start with no speed to rest at the goal."""
    behind, beside, _ = goal.locate(*start[:3])
    if abs(beside) < NEAR:  # leave that to feedback
        goal = goal.compose(behind if math.hypot(behind, beside) < NEAR else 0.0, beside, 0.0)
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


def arc_to(robot: Robot, start: Reference, distance: float, bearing: float) -> Motion | None:
    """Drive on to rest at a point, along the circle that leaves at the robot's heading."""
    curvature = 2 * math.sin(bearing) / max(distance, NEAR)
    top = 1 / float(speed_load(robot, np.array(1.0), np.array(curvature)))
    accel = 1 / float(accel_load(robot, np.array(1.0), np.array(curvature)))
    length = distance / float(np.sinc(bearing / np.pi))
    profile = _profile(length, min(abs(start.v), SPEED_SHARE * top), top, accel)
    return profile and _arc(start, math.copysign(1.0, start.v), curvature, *profile)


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
    start: Reference,
    v: float,
    omega: float,
    times: list[float],
    rates: list[float],
    slopes: list[float] | None = None,
) -> Motion:
    """Drive the twist (v, omega) times a rate that eases from each given value to the next."""
    rate = CubicHermiteSpline(times, rates, slopes or np.zeros(len(times)))
    t = subdivide(np.array(times), 12)
    along: Array = rate.antiderivative()(t)
    half = omega * along / 2
    chord = v * along * np.sinc(half / np.pi) * np.exp(1j * (start.yaw + half))
    pose = [start.x + chord.real, start.y + chord.imag, start.yaw + 2 * half]
    twist = np.outer(rate(t), [v, omega]), np.outer(rate(t, 1), [v, omega])
    rows = np.column_stack([*pose, *twist])
    rows[-1, 3:5] = 0.0
    return Motion.through(t, rows)
