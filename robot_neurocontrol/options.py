"""The settings that a robot's file holds besides its dimensions and limits."""

from dataclasses import dataclass

from robot_neurocontrol.settings import Settings, setting

CONTROLLERS = ("fel", "wfnn")
OUTPUTS = ("velocity", "torque")


@dataclass(frozen=True)
class Tracking(Settings):
    """The arguments of `Tracker`."""

    controller: str = setting("fel", "", "Control law.", choices=CONTROLLERS)
    output: str = setting("velocity", "", "What the base takes.", choices=OUTPUTS)
    learning: bool = setting(True, "", "Learn while driving; false keeps the model frozen.")
    max_error: float = setting(0.5, "m", "Growth of the position error that is a fault.", 0.01, 100)
    max_start_distance: float = setting(1.0, "m", "A path farther away is refused.", 0.01, 1000)
    patience: float = setting(10.0, "s", "Time without progress that is a fault.", 0.5, 3600)
