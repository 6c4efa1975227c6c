"""The robot and reference of Oh et al. Equation numbers are the paper's."""

import math

import numpy as np

from robot_neurocontrol.papers.plant import PaperPlant
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose

PRESET = "default"  # only for wheels to draw: the paper's robot has no size or mass
PERIOD = 0.01  # s
CM = 0.01  # m, the paper's unit of length


class WfnnPlant(PaperPlant):
    """Eq. 8: the robot takes any twist at once."""

    output = "velocity"
    rate = 1 / PERIOD

    def __init__(self) -> None:
        super().__init__(Robot.load(PRESET), Pose())

    def _advance(self, v: float, omega: float, /) -> tuple[float, float, float, float, float]:
        _, x, y, yaw, _, _ = self.truth
        distance, turn = v * PERIOD, omega * PERIOD
        heading = yaw + turn / 2
        x, y = x + distance * math.cos(heading), y + distance * math.sin(heading)
        return x, y, yaw + turn, v, omega


def reference() -> Schedule:
    """Section 5: straight, left, right and straight, 5 s each."""
    turn = math.radians(59.3)
    means = np.repeat([(0.2, 0), (0.3, turn), (0.3, -turn), (0.2, 0)], round(5 / PERIOD), axis=0)
    return Schedule.integrate(PERIOD, Pose(), np.vstack([means, means[-1]]), means)
