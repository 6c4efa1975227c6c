"""`Tracker` and its parts. docs/how-it-works.md has the notation and the laws."""

from robot_neurocontrol.control.status import Fault, Status
from robot_neurocontrol.control.tracker import Tracker

__all__ = ["Fault", "Status", "Tracker"]
