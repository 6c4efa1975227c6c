"""What a tracker is doing, and why it stopped."""

from enum import Enum


class _Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Status(_Word):
    IDLE = "idle"
    TRACKING = "tracking"
    DONE = "done"
    FAULT = "fault"


class Fault(_Word):
    PATH = "path"
    ERROR = "error"
    JUMP = "jump"
    CLOCK = "clock"
    REVERSED = "reversed"
    NO_PROGRESS = "no_progress"
    ODOMETRY = "odometry"
    TRANSFORM = "transform"
    INTERNAL = "internal"


class FaultError(Exception):
    """Raised by the part that finds a fault. The tracker catches it and stops the robot."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault
