"""The benchmark's references, integrated from a speed and a heading so that they can be driven."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
from scipy.integrate import cumulative_trapezoid

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory import Trajectory

STEP = 0.002  # s, of the integration
CLOSING_SWING = 2.404826  # rad; the first zero of J0 closes a sine-generated curve into an eight


class Course(NamedTuple):
    """The sizes of one set of references."""

    duration: float  # s
    rim_speed: float  # the faster wheel's peak, of full scale; a sagging motor tops out at 0.8
    surge_period: float  # s; the speed rises and falls by a fifth
    laps: float  # of the figure of eight
    bends: int  # pairs of bends in the slalom
    swing: float  # rad, either side of the slalom's line
    moves: tuple[tuple[float, float], ...]  # docking: each move's relative speed, turn (rad)
    move_time: float  # s
    pause: float  # s


def _integral(rate):
    return cumulative_trapezoid(rate, dx=STEP, initial=0)


def _ramp(phase):
    """From 0 to 1 with no step in slope or curvature."""
    phase = np.clip(phase, 0, 1)
    return phase**3 * (10 - 15 * phase + 6 * phase**2)


def _winding(course, t, swing, periods):
    """A curve whose heading is a sinusoid of the distance driven."""
    speed = _ramp(t / 2.5) * _ramp((course.duration - t) / 2.5)
    speed *= 1 + 0.2 * np.sin(2 * np.pi * t / course.surge_period)
    distance = _integral(speed)
    return speed, swing * (1 - np.cos(2 * np.pi * periods * distance / distance[-1]))


def figure_eight(course, t):
    return _winding(course, t, CLOSING_SWING, course.laps)


def slalom(course, t):
    return _winding(course, t, course.swing, course.bends)


def docking(course, t):
    """Short moves from rest to rest: forwards, backwards and on the spot."""
    speed, yaw = np.zeros_like(t), np.zeros_like(t)
    starts = np.arange(0, course.duration - course.move_time, course.move_time + course.pause)
    for start, (peak, turn) in zip(starts, cycle(course.moves)):
        phase = np.clip((t - start) / course.move_time, 0, 1)
        speed += peak * np.sin(np.pi * phase) ** 2
        yaw += turn * (phase - np.sin(2 * np.pi * phase) / (2 * np.pi))
    return speed, yaw


REFERENCES = {shape.__name__: shape for shape in (figure_eight, slalom, docking)}


def reference(name: str, robot: Robot, course: Course) -> Trajectory:
    t = np.arange(round(course.duration / STEP) + 1) * STEP
    speed, yaw = REFERENCES[name](course, t)
    turning = np.abs(np.gradient(yaw, STEP)) * robot.wheel_separation / 2
    speed /= np.max(np.abs(speed) / (course.rim_speed * robot.max_wheel_speed - turning))
    x, y = _integral(speed * np.cos(yaw)), _integral(speed * np.sin(yaw))
    return Trajectory.from_poses(t[::10], x[::10], y[::10], yaw[::10])
