"""Odometry: what the base says about its own motion."""

import math
import random

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, wrap
from robot_neurocontrol.simulation.body import Body
from robot_neurocontrol.simulation.faults import Faults


class Sensors:
    """The twist always comes from the wheels, through the nominal radius and track."""

    def __init__(self, robot: Robot, faults: Faults, start: Pose, seed: int) -> None:
        self._robot, self._faults = robot, faults
        self._gauss = random.Random(seed).gauss
        self._speed_noise = faults.speed_noise * robot.max_wheel_speed
        self._reckoned, self._angles = start, (0.0, 0.0)

    def measure(self, t: float, body: Body) -> State:
        faults, gauss, radius = self._faults, self._gauss, self._robot.wheel_radius
        if faults.odometry == "wheels":
            x, y, yaw = self._reckon(body.wheel_angles)
        else:
            x, y, yaw, _, _ = body.motion()
            x, y = gauss(x, faults.position_noise), gauss(y, faults.position_noise)
            yaw = gauss(yaw, faults.yaw_noise)
        left, right = body.wheel_speeds
        v, omega = self._robot.twist(
            gauss(left * radius, self._speed_noise), gauss(right * radius, self._speed_noise)
        )
        return State(t, x, y, wrap(yaw), v, omega)

    def _reckon(self, angles: tuple[float, float]) -> Pose:
        """Add the arc that the wheels have rolled since the last sample."""
        radius = self._robot.wheel_radius
        arc, turn = self._robot.twist(
            (angles[0] - self._angles[0]) * radius, (angles[1] - self._angles[1]) * radius
        )
        half = turn / 2
        chord = arc * math.sin(half) / half if half else arc
        self._reckoned = self._reckoned.compose(
            chord * math.cos(half), chord * math.sin(half), turn
        )
        self._angles = angles
        return self._reckoned
