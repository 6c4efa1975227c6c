"""What the papers' plants share: the part of `simulation.Plant` that a lockstep loop needs."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, wrap


class PaperPlant(ABC):
    """Exact odometry of the axle's midpoint, with no lag, delay or noise."""

    output: ClassVar[str]
    rate: ClassVar[float]

    def __init__(self, robot: Robot, start: Pose) -> None:
        self.robot = robot
        self.truth = State(0.0, *start, 0.0, 0.0)
        self.wheel_angles = (0.0, 0.0)
        self.changes: list[tuple[float, str]] = []
        self._steps = 0
        self._command = (0.0, 0.0)

    @property
    def t(self) -> float:
        return self.truth.t

    @property
    def odometry(self) -> State:
        return self.truth

    @property
    def wheel_speeds(self) -> tuple[float, float]:
        left, right = self.robot.rim_speeds(self.truth.v, self.truth.omega)
        return left / self.robot.wheel_radius, right / self.robot.wheel_radius

    def step(self, command: tuple[float, float] | None = None) -> None:
        """Advance one period. With no command, or one that is not finite, the last one holds."""
        if command is not None and math.isfinite(sum(command)):
            self._command = command
        x, y, yaw, v, omega = self._advance(*self._command)
        self._steps += 1
        self.truth = State(self._steps / self.rate, x, y, wrap(yaw), v, omega)
        (left, right), (left_speed, right_speed) = self.wheel_angles, self.wheel_speeds
        self.wheel_angles = left + left_speed / self.rate, right + right_speed / self.rate

    @abstractmethod
    def _advance(self, first: float, second: float, /) -> tuple[float, float, float, float, float]:
        """Pose and twist one period after `truth`, under a command."""
