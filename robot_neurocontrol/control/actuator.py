"""The base's input: its units, and the limits that every command keeps.

The laws work on two channels, driving and turning: the mean of the two wheels, and half of
right less left. Motion is in parts of the top rim speed and effort in parts of a wheel's full
scale, so one set of constants serves every robot and both outputs.
"""

import math

from robot_neurocontrol.control.status import Fault, FaultError
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Command, TorqueCommand, VelocityCommand

Pair = tuple[float, float]  # driving, turning
ZERO = (0.0, 0.0)


def clip(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value


def to_wheels(pair: Pair) -> Pair:
    return pair[0] - pair[1], pair[0] + pair[1]


def shrink(pair: Pair, limits: Pair, wheel_limit: float = math.inf) -> Pair:
    """Scale both channels alike until they fit, which keeps the curvature."""
    drive, turn = abs(pair[0]), abs(pair[1])
    excess = max(drive / limits[0], turn / limits[1], (drive + turn) / wheel_limit)
    return (pair[0] / excess, pair[1] / excess) if excess > 1 else pair


class Actuator:
    """Turns efforts into commands within the robot's limits."""

    def __init__(self, robot: Robot, output: str) -> None:
        self.robot, self.takes_torque = robot, output == "torque"
        self.per_v = 1 / robot.max_wheel_speed
        self.per_omega = robot.wheel_separation / 2 * self.per_v
        inside = 1 - 1e-12  # so that rounding cannot take a command past a limit
        self.top_speed = self.scaled(robot.max_speed * inside, robot.max_turn_rate * inside)
        self.top_accel = self.scaled(robot.max_accel * inside, robot.max_turn_accel * inside)
        self.limit_speed(None)
        self.effort = ZERO  # the last one sent

    def scaled(self, v: float, omega: float) -> Pair:
        return v * self.per_v, omega * self.per_omega

    @property
    def nominal_inertia(self) -> Pair:
        """Torque effort per scaled acceleration, in s."""
        robot = self.robot
        driving = robot.torques(robot.mass / self.per_v, 0)[1]
        turning = robot.torques(0, robot.inertia / self.per_omega)[1]
        return driving / robot.max_torque, turning / robot.max_torque

    def limit_speed(self, limit: float | None) -> None:
        """Lower the limit on speed to this, in m/s, or lift it."""
        self.speed_limit, top = limit, self.top_speed
        self.allowed_speed = top if limit is None else (min(top[0], limit * self.per_v), top[1])

    def send(self, effort: Pair, dt: float) -> Pair:
        """Make the effort, or as much of it as the limits allow after `dt`, the next command."""
        if not math.isfinite(effort[0] + effort[1]):
            raise FaultError(Fault.INTERNAL, "the control law gave a command that is not finite")
        if self.takes_torque:
            self.effort = shrink(effort, (1.0, 1.0), 1.0)
            return self.effort
        drive, turn = shrink(effort, self.allowed_speed, 1.0)
        last, accel = self.effort, self.top_accel
        change = drive - last[0], turn - last[1]
        step = shrink(change, (accel[0] * dt, accel[1] * dt))
        self.effort = (drive, turn) if step is change else (last[0] + step[0], last[1] + step[1])
        return self.effort

    def take_over(self, speed: Pair) -> None:
        """Go on from the speed that the base has, whoever gave it that."""
        self.effort = ZERO if self.takes_torque else shrink(speed, self.top_speed, 1.0)

    def ease_to(self, speed: Pair) -> None:
        """Fall back to the speed that the base has, if that is less than it was last told."""
        drive, turn = self.effort
        share = (speed[0] * drive + speed[1] * turn) / (drive * drive + turn * turn + 1e-12)
        share = 0.0 if self.takes_torque else min(max(share, 0.0), 1.0)
        self.effort = share * drive, share * turn

    @property
    def command(self) -> Command:
        if self.takes_torque:
            top, (left, right) = self.robot.max_torque, to_wheels(self.effort)
            return TorqueCommand(clip(left * top, top), clip(right * top, top))
        return VelocityCommand(self.effort[0] / self.per_v, self.effort[1] / self.per_omega)
