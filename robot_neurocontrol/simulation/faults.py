"""How the simulated base differs from the nominal robot."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robot_neurocontrol.files import find_preset, naming, read_settings
from robot_neurocontrol.settings import Settings, setting

ODOMETRY = ("localised", "wheels")


@dataclass(frozen=True)
class Faults(Settings):
    """The defaults are a healthy base on a hard floor.

    Sizes are relative to the robot, so one file suits any. Times count from the first command
    that is not zero, so they do not depend on how long the nodes take to start.
    """

    mass_scale: float = setting(1.0, "", "True mass and inertia over nominal.", 0.2, 10)
    centre_x: float = setting(0.0, "tracks", "Centre of mass ahead of the axle.", -1, 1)
    left_radius_scale: float = setting(1.0, "", "True left radius over nominal.", 0.5, 2)
    right_radius_scale: float = setting(1.0, "", "True right radius over nominal.", 0.5, 2)
    track_scale: float = setting(1.0, "", "True wheel separation over nominal.", 0.5, 2)
    rolling_friction: float = setting(0.01, "", "Rolling resistance over weight.", 0, 1)
    viscous_friction: float = setting(0.1, "1/s", "Drag per unit of mass and speed.", 0, 10)
    side_slip: float = setting(0.0, "s", "Outward speed per centripetal acceleration.", 0, 1)

    lag: float = setting(0.1, "s", "Time constant of the wheel-speed loop, unloaded.", 0.01, 2)
    command_delay: float = setting(0.0, "s", "From sending a command to its effect.", 0, 2)
    quantum: float = setting(0.0, "", "Step of a wheel's command, of full scale.", 0, 0.5)
    dead_band: float = setting(0.0, "", "Part of full scale that a wheel ignores.", 0, 0.5)
    sag: float = setting(0.0, "", "Part of a wheel's response lost at full scale.", 0, 0.5)

    odometry: str = setting("localised", "", "Source of the pose.", choices=ODOMETRY)
    odometry_delay: float = setting(0.0, "s", "From a sample's stamp to its delivery.", 0, 2)
    position_noise: float = setting(0.0, "m", "Deviation of a localised position.", 0, 1)
    yaw_noise: float = setting(0.0, "rad", "Deviation of a localised heading.", 0, 1)
    speed_noise: float = setting(0.0, "", "Deviation of a wheel's speed, of full scale.", 0, 1)

    payload: float = setting(0.0, "", "Mass taken on, over the nominal mass.", 0, 10)
    payload_time: float = setting(0.0, "s", "When the payload is taken on.", 0, 1e6)
    payload_x: float = setting(0.0, "tracks", "Payload ahead of the axle.", -1, 1)
    payload_y: float = setting(0.0, "tracks", "Payload left of the middle.", -0.5, 0.5)
    floor_rolling: float = setting(0.0, "", "Rolling resistance that a new floor adds.", 0, 1)
    floor_viscous: float = setting(0.0, "1/s", "Drag that a new floor adds.", 0, 10)
    floor_time: float = setting(0.0, "s", "When the floor changes.", 0, 1e6)

    @classmethod
    def load(cls, *faults: str | Path) -> "Faults":
        """Read presets by their names, or YAML files. A later one adds to those before."""
        values: dict[str, Any] = {}
        for name in faults:
            path = find_preset("faults", name)
            values |= read_settings(path)
            with naming(path):
                cls.from_mapping(values)
        return cls.from_mapping(values)

    def changes(self) -> list[tuple[float, str]]:
        """The time and name of each timed change, earliest first."""
        payload = [(self.payload_time, "payload")] if self.payload else []
        floor = [(self.floor_time, "floor")] if self.floor_rolling or self.floor_viscous else []
        return sorted(payload + floor)
