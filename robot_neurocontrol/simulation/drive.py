"""The motor driver: from a command to the torque at each wheel."""

import math
from collections import deque

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.simulation.faults import Faults

INTEGRAL_TIME = 5.0  # in lags; the speed loop is critically damped at 4


class SpeedLoop:
    """One wheel's PI loop, tuned for half the nominal mass and limited in torque."""

    def __init__(self, robot: Robot, lag: float, dt: float) -> None:
        self._gain = robot.mass * robot.wheel_radius**2 / (2 * lag)  # N m s/rad
        self._integral_gain = self._gain * dt / (INTEGRAL_TIME * lag)
        self._limit = robot.max_torque
        self._integral = 0.0

    def torque(self, speed_error: float) -> float:
        torque = self._gain * speed_error + self._integral
        if abs(torque) > self._limit:  # the integral waits, so that it does not wind up
            return math.copysign(self._limit, torque)
        self._integral += self._integral_gain * speed_error
        return torque


class Drive:
    """Delays and distorts each wheel's command, and holds the last one for ever."""

    def __init__(self, robot: Robot, faults: Faults, output: str, dt: float) -> None:
        self._robot, self._faults = robot, faults
        self._takes_torque = output == "torque"
        self._loops = SpeedLoop(robot, faults.lag, dt), SpeedLoop(robot, faults.lag, dt)
        self._delay = round(faults.command_delay / dt)
        self._on_the_way: deque[tuple[int, float, float]] = deque()
        self._left = self._right = 0.0  # N m or rad/s

    def send(self, tick: int, command: tuple[float, float]) -> None:
        robot = self._robot
        if self._takes_torque:
            left, right = (robot.max_torque * self._respond(u, robot.max_torque) for u in command)
            left, right = (min(max(u, -robot.max_torque), robot.max_torque) for u in (left, right))
        else:
            full = robot.max_wheel_speed
            left, right = robot.rim_speeds(*command)
            left = self._respond(left, full) * full / robot.wheel_radius
            right = self._respond(right, full) * full / robot.wheel_radius
        self._on_the_way.append((tick + self._delay, left, right))

    def torques(self, tick: int, wheel_speeds: tuple[float, float]) -> tuple[float, float]:
        if self._on_the_way and self._on_the_way[0][0] <= tick:
            _, self._left, self._right = self._on_the_way.popleft()
        if self._takes_torque:
            return self._left, self._right
        left, right = self._loops
        return left.torque(self._left - wheel_speeds[0]), right.torque(
            self._right - wheel_speeds[1]
        )

    def _respond(self, command: float, full_scale: float) -> float:
        """The part of full scale that a wheel makes of its command."""
        faults, size = self._faults, min(abs(command) / full_scale, 1e3)
        if faults.quantum:
            size -= math.remainder(size, faults.quantum)
        size = max(size - faults.dead_band, 0.0) / (1 - faults.dead_band)
        return math.copysign(size * (1 - faults.sag * min(size, 1.0)), command)
