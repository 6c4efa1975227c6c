"""Trajectory tracking for two-wheel robots that learn their own dynamics as they drive."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from robot_neurocontrol.control import Status, Tracker
    from robot_neurocontrol.robot import Robot
    from robot_neurocontrol.settings import InputError
    from robot_neurocontrol.signals import State
    from robot_neurocontrol.trajectory import Trajectory

__all__ = ["InputError", "Robot", "State", "Status", "Tracker", "Trajectory"]

_MODULES = {
    "InputError": "settings",
    "Robot": "robot",
    "State": "signals",
    "Status": "control",
    "Tracker": "control",
    "Trajectory": "trajectory",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and the watchdog do not wait for scipy."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
