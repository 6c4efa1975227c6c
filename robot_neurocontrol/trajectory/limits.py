"""How much input is taken, and how much of a robot's limits a motion uses."""

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.motion import Array, Motion, blocks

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


def haste(robot: Robot, motion: Motion) -> float:
    """By what factor a motion is faster than the limits allow; at most 1 if it keeps to them."""
    most = 0.0
    for block in blocks(len(motion.knots) - 1):
        v, omega, accel, turn_accel = motion.twists(block)
        loads = speed_load(robot, v, omega).max(), accel_load(robot, accel, turn_accel).max() ** 0.5
        most = float(np.max([most, *loads]))
    return most


def check_duration(seconds: float) -> None:
    if not seconds <= MAX_DURATION:
        raise InputError(f"the drive takes {seconds / 3600:.4g} hours or more; the limit is a day")
