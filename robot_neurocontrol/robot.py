"""A two-wheel robot's geometry, mass and limits, and conversions between wheels and body."""

from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any

from robot_neurocontrol.base import Base
from robot_neurocontrol.files import find_preset, naming, read_settings
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.settings import Settings, refuse_unknown, setting


@dataclass(frozen=True)
class Robot(Settings):
    """The nominal robot: all that a tracker is told."""

    wheel_radius: float = setting(MISSING, "m", "Radius of a driven wheel.", 0.005, 2)
    wheel_separation: float = setting(MISSING, "m", "Distance between the wheels.", 0.02, 10)
    mass: float = setting(MISSING, "kg", "Mass without payload.", 0.01, 20_000)
    inertia: float = setting(MISSING, "kg m^2", "Inertia about the vertical.", 1e-6, 1e6)
    max_speed: float = setting(MISSING, "m/s", "Limit on speed.", 0.01, 30)
    max_turn_rate: float = setting(MISSING, "rad/s", "Limit on turn rate.", 0.01, 30)
    max_accel: float = setting(MISSING, "m/s^2", "Limit on acceleration.", 0.01, 100)
    max_turn_accel: float = setting(MISSING, "rad/s^2", "Limit on turn acceleration.", 0.01, 500)
    max_torque: float = setting(MISSING, "N m", "Limit on each wheel's torque.", 1e-4, 1e5)
    path_tolerance: float = setting(
        0.05, "m", "How far a timed path may leave its points.", 0.001, 5
    )
    allow_reversing: bool = setting(True, "", "Drive backwards where a path asks for it.")
    name: str = setting("robot", "", "Names the saved model; a file's name by default.")

    @classmethod
    def load(cls, robot: str | Path = "default") -> "Robot":
        """Read a preset by its name, or a YAML file."""
        return cls.pick(read_robot_file(robot))

    @property
    def max_wheel_speed(self) -> float:
        """Limit on a wheel's rim speed in m/s: what the faster of the two limits asks of it."""
        return max(self.max_speed, self.max_turn_rate * self.wheel_separation / 2)

    def rim_speeds(self, v: float, omega: float) -> tuple[float, float]:
        """Left and right rim speeds in m/s."""
        turning = omega * self.wheel_separation / 2
        return v - turning, v + turning

    def twist(self, left: float, right: float) -> tuple[float, float]:
        """Speed and turn rate from rim speeds in m/s."""
        return (left + right) / 2, (right - left) / self.wheel_separation

    def torques(self, force: float, moment: float) -> tuple[float, float]:
        """Left and right torques that give a forward force and a moment about the vertical."""
        turning = moment / self.wheel_separation
        return (force / 2 - turning) * self.wheel_radius, (force / 2 + turning) * self.wheel_radius

    def wrench(self, left: float, right: float) -> tuple[float, float]:
        """Forward force and moment about the vertical from wheel torques."""
        radius = self.wheel_radius
        return (left + right) / radius, (right - left) * self.wheel_separation / (2 * radius)


def read_robot_file(robot: str | Path) -> dict[str, Any]:
    """The checked keys of a robot's file: those of `Robot`, `Base` and `Tracking`."""
    path = find_preset("robots", robot)
    values = {"name": path.stem} | read_settings(path)
    groups = (Robot, Base, Tracking)
    with naming(path):
        refuse_unknown(values, [name for group in groups for name in group.names()])
        for group in groups:
            group.pick(values)
    return values
