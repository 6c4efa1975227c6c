"""Built-in trajectories, sized to a robot's limits. Each starts at the origin and ends at rest."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.special import jn_zeros

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.trajectory.motion import Array
from robot_neurocontrol.trajectory.trajectory import Trajectory

# Shares of the limits. They leave room for feedback and for a payload.
SPEED, RIM_SPEED, ACCEL = 0.65, 0.75, 0.4
STEP = 0.025  # s
STEEPEST = 1.875  # slope of `_step`

Profile = Callable[[Array], Array]


def line(robot: Robot) -> Trajectory:
    return _shape(robot, 15.0, np.zeros_like)


def circle(robot: Robot) -> Trajectory:
    return _shape(robot, 18.0, lambda s: 2 * np.pi * s)


def figure_eight(robot: Robot) -> Trajectory:
    """Starts at the crossing, and slows for the two bends of each loop."""
    swing = jn_zeros(0, 1)[0]  # a heading that swings by Bessel's first zero closes the curve
    return _shape(
        robot,
        24.0,
        lambda s: swing * (1 - np.cos(2 * np.pi * s)),
        lambda u: 1 - 0.5 * np.sin(4 * np.pi * u) ** 2,
    )


def slalom(robot: Robot) -> Trajectory:
    def heading(s: Array) -> Array:
        return np.asarray(0.8 * np.sin(8 * np.pi * s) * _step(8 * s) * _step(8 - 8 * s))

    return _shape(robot, 22.0, heading)


def rounded_square(robot: Robot) -> Trajectory:
    def heading(s: Array) -> Array:
        return np.asarray(np.pi / 2 * _step((4 * s[:, None] - np.arange(4) - 0.25) / 0.5).sum(1))

    return _shape(robot, 26.0, heading, lambda u: 1 - 0.4 * np.sin(4 * np.pi * u) ** 2)


def s_curve(robot: Robot) -> Trajectory:
    """The WFNN paper's reference with its steps eased: a line, two opposite arcs and a line."""

    def heading(s: Array) -> Array:
        left, right, out = (_ramp((s - at) / 0.06 + 0.5) * 0.06 for at in (0.2, 0.5, 0.8))
        return np.asarray(np.radians(5 * 59.3) / 0.3 * (left - 2 * right + out))

    def pace(u: Array) -> Array:
        return np.asarray((2 + _step(u / 0.08 - 3) - _step(u / 0.08 - 8.5)) / 3)

    return _shape(robot, 22.0, heading, pace)


SHAPES: dict[str, Callable[[Robot], Trajectory]] = {
    shape.__name__: shape for shape in (line, circle, figure_eight, slalom, rounded_square, s_curve)
}


def _shape(
    robot: Robot, duration: float, heading: Profile, pace: Profile = np.ones_like
) -> Trajectory:
    """Drive a heading, given by share of the length, at a pace, given by share of the time."""
    u = np.linspace(0.0, 1.0, round(duration / STEP) + 1)
    ramp = np.clip(STEEPEST * SPEED * robot.max_speed / (ACCEL * robot.max_accel), 1.0, 3.0)
    v = pace(u) * _step(u * duration / ramp) * _step((1 - u) * duration / ramp)
    driven = _integral(u, v)
    yaw = heading(driven / driven[-1])

    # Turning does not depend on the size, so a robot that turns slowly is given more time.
    turn = np.gradient(yaw, u)
    duration = max(
        duration,
        np.abs(turn).max() / (SPEED * robot.max_turn_rate),
        np.sqrt(np.abs(np.gradient(turn, u)).max() / (ACCEL * robot.max_turn_accel)),
    )
    rim_left = RIM_SPEED * robot.max_wheel_speed - abs(turn) / duration * robot.wheel_separation / 2
    speed = min(
        SPEED * robot.max_speed / v.max(),
        ACCEL * robot.max_accel * duration / np.abs(np.gradient(v, u)).max(),
        1 / (v / rim_left).max(),
    )
    x, y = (speed * duration * _integral(u, v * part(yaw)) for part in (np.cos, np.sin))
    return Trajectory.from_poses(u * duration, x, y, yaw)


def _integral(u: Array, rate: Array) -> Array:
    return np.asarray(make_interp_spline(u, rate, k=5).antiderivative()(u))


def _step(u: Array) -> Array:
    """Rises from 0 to 1 as `u` does, with two continuous derivatives."""
    u = np.clip(u, 0.0, 1.0)
    return np.asarray(u**3 * (10 - 15 * u + 6 * u**2))


def _ramp(u: Array) -> Array:
    """The integral of `_step`."""
    inside = np.clip(u, 0.0, 1.0)
    return np.asarray(inside**4 * (2.5 - 3 * inside + inside**2) + np.maximum(u - 1, 0.0))
