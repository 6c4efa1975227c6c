"""How much input is taken, and how much of a robot's limits a motion uses."""

from typing import Any

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.motion import Array

MAX_POINTS = 1_000_000
MAX_DURATION = 86_400.0  # s
MAX_COORDINATE = 1e8  # m or rad; holds UTM, and keeps a float's step far below a micrometre

# The shares of the limits that a plan uses. The rest is left for feedback.
SPEED_SHARE = 0.9
ACCEL_SHARE = 0.75


def speed_load(robot: Robot, v: Array, omega: Array) -> Array:
    """The largest share used of the limits on speed, turn rate and rim speed."""
    v, omega = np.abs(v), np.abs(omega)
    rim = (v + omega * (robot.wheel_separation / 2)) / robot.max_wheel_speed
    return np.asarray(np.maximum(np.maximum(v / robot.max_speed, omega / robot.max_turn_rate), rim))


def accel_load(robot: Robot, accel: Array, turn_accel: Array) -> Array:
    """The larger share used of the limits on acceleration and turn acceleration."""
    return np.asarray(
        np.maximum(np.abs(accel) / robot.max_accel, np.abs(turn_accel) / robot.max_turn_accel)
    )


def checked_columns(**columns: Any) -> list[Array]:
    """The named array-likes as finite float arrays of one length."""
    arrays = []
    for name, values in columns.items():
        try:
            array = np.array(values, dtype=float, ndmin=1)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} must be a list of numbers") from None
        if array.ndim != 1:
            raise InputError(f"{name} must be a flat list of numbers, not of shape {array.shape}")
        if not len(array):
            raise InputError(f"the path is empty: {name} has no values")
        if len(array) > MAX_POINTS:
            raise InputError(f"the path has {len(array):,} points; the limit is {MAX_POINTS:,}")
        limit = np.finfo(float).max / 4 if name == "t" else MAX_COORDINATE
        for i in np.flatnonzero(~(np.abs(array) <= limit))[:1]:
            cause = f"beyond the limit of {limit:g}" if np.isfinite(array[i]) else "not finite"
            raise InputError(f"{name} of point {i + 1} is {array[i]:g}, which is {cause}")
        arrays.append(array)
    if len({len(array) for array in arrays}) > 1:
        lengths = ", ".join(f"{name} has {len(a)}" for name, a in zip(columns, arrays, strict=True))
        raise InputError(f"the lists differ in length: {lengths}")
    return arrays


def check_duration(seconds: float) -> None:
    if not seconds <= MAX_DURATION:
        raise InputError(f"the drive takes {seconds / 3600:.4g} hours or more; the limit is a day")
