"""The samples of one drive, and the figures that judge it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robot_neurocontrol.robot import Robot

Array = NDArray[np.float64]

MOTION = ("x", "y", "yaw", "v", "omega")
CSV_START = ",".join(["t", *MOTION, *(f"reference_{name}" for name in MOTION)])
COMMANDS = {"velocity": ("v", "omega"), "torque": ("left", "right")}
UNITS = {"kg_m2": "kg m²", "kg": "kg", "s": "s", "m": "m", "n": "N"}


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(np.square(values)))) if values.size else 0.0


def describe(key: str) -> tuple[str, str]:
    """The name and the unit in a key of `Tracker.learned`, such as mass_kg."""
    for suffix, unit in UNITS.items():
        if key.lower().endswith(f"_{suffix}"):
            return key[: -len(suffix) - 1].replace("_", " "), unit
    return key.replace("_", " "), ""


@dataclass(frozen=True)
class Run:
    """One row per control step. Times are in seconds from the start of the schedule."""

    robot: Robot
    output: str
    status: str
    reason: str
    t: Array
    truth: Array  # columns as MOTION
    reference: Array  # columns as MOTION
    commands: Array  # columns as COMMANDS[output]
    step_times: Array = field(default_factory=lambda: np.empty(0))
    learned: list[tuple[float, dict[str, float]]] = field(default_factory=list)
    changes: list[tuple[float, str]] = field(default_factory=list)

    @cached_property
    def error(self) -> Array:
        """Distance in metres from the true position to the scheduled one."""
        distance: Array = np.hypot(*(self.truth - self.reference)[:, :2].T)
        return distance

    @cached_property
    def heading_error(self) -> Array:
        angle: Array = (self.truth[:, 2] - self.reference[:, 2] + np.pi) % (2 * np.pi) - np.pi
        return angle

    @property
    def roughness(self) -> float:
        """RMS change of each wheel's command from one step to the next, of full scale."""
        changes = np.diff(self.commands, axis=0)
        if self.output == "torque":
            return rms(changes) / self.robot.max_torque
        return rms(np.array(self.robot.rim_speeds(*changes.T))) / self.robot.max_wheel_speed

    def summary(self) -> dict[str, Any]:
        """Plain values in SI units, ready for JSON."""
        return {
            "status": self.status,
            "reason": self.reason,
            "duration": float(self.t[-1]),
            "rms_error": rms(self.error),
            "max_error": float(self.error.max()),
            "final_error": float(self.error[-1]),
            "rms_heading_error": rms(self.heading_error),
            "roughness": self.roughness,
            "learned": self.learned[-1][1] if self.learned else {},
        }

    def write_csv(self, path: Path) -> None:
        commands = (f"command_{name}" for name in COMMANDS[self.output])
        header = [CSV_START, *commands, "error", "heading_error"]
        columns = self.t, self.truth, self.reference, self.commands, self.error, self.heading_error
        np.savetxt(
            path, np.column_stack(columns), "%.12g", ",", header=",".join(header), comments=""
        )
