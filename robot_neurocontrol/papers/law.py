"""What the published laws share: the part of `Tracker` that a lockstep loop needs."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

from robot_neurocontrol.control import Fault, Status
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.signals import Command, Pose, Reference, State

SIMULATION_ONLY = (
    "a published law runs only in simulation, in lockstep with its paper's plant: the WFNN "
    "diverges on a base with lag or delay, the FEL law can keep a position error for ever, and "
    "neither brakes at the end; drive a real base with the fel or wfnn controller"
)


class Law(ABC):
    """Takes one sample every `period` seconds, counted from the first after `follow`."""

    period: ClassVar[float]
    max_error: ClassVar[float]  # m; a run that passes it has diverged
    zero: ClassVar[Command]

    def __init__(self) -> None:
        self.status = Status.IDLE
        self.fault: Fault | None = None
        self.reason = ""
        self.learning = True
        self.reference: Reference | None = None
        self.error = Pose()

    def follow(self, schedule: Schedule) -> None:
        self.status, self.fault, self.reason = Status.TRACKING, None, ""
        self._schedule, self._steps, self._start, self._command = schedule, 0, 0.0, self.zero
        self._restart()

    def abort(self, fault: Fault, reason: str) -> None:
        self.status, self.fault, self.reason = Status.FAULT, fault, reason

    def step(self, state: State) -> Command:
        if self.status is Status.TRACKING:
            self._track(state)
        return self._command if self.status is Status.TRACKING else self.zero

    def _track(self, state: State) -> None:
        if not math.isfinite(sum(state)):
            return self.abort(Fault.ODOMETRY, "a sample is not finite")
        if self._steps == 0:
            self._start = state.t
        t = self._steps * self.period
        late = (state.t - self._start - t) / self.period
        if abs(late + 1) < 0.01:  # the last sample again
            return None
        if abs(late) > 0.01:
            return self.abort(Fault.CLOCK, f"samples must be {self.period:g} s apart")

        self._steps += 1
        self.reference = self._schedule.sample(t)
        self.error = Pose(*state[1:4]).locate(*self.reference[:3])
        if t > self._schedule.duration - self.period / 2:
            self.status = Status.DONE
        else:
            self._command = self._control(self._schedule, t, state)
        on_path = math.hypot(self.error.x, self.error.y) < self.max_error
        if not (on_path and math.isfinite(sum(self._command))):
            self.abort(Fault.ERROR, f"the law diverged after {t:.2f} s")
        return None

    @abstractmethod
    def _restart(self) -> None:
        """Forget the last sample, and keep the weights."""

    @abstractmethod
    def _control(self, schedule: Schedule, t: float, state: State) -> Command: ...

    @abstractmethod
    def learned(self) -> dict[str, float]: ...
