"""The tracker: odometry in, commands out."""

import math
from typing import Any

from robot_neurocontrol.control.actuator import ZERO, Actuator
from robot_neurocontrol.control.drive import Drive
from robot_neurocontrol.control.estimator import Estimator
from robot_neurocontrol.control.fel import Fel
from robot_neurocontrol.control.frame import frame_with
from robot_neurocontrol.control.screen import Screen, Verdict
from robot_neurocontrol.control.status import Fault, FaultError, Status
from robot_neurocontrol.control.wfnn import Wfnn
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Command, Pose, Reference, State
from robot_neurocontrol.trajectory import Trajectory

LAWS: dict[str, type[Fel]] = {"fel": Fel, "wfnn": Wfnn}
ORIGIN = Pose()
BRAKED = 0.005  # of the top speed


class Tracker:
    """Follows trajectories, and learns the robot as it does.

    Call `step` with every odometry sample. Its command is zero unless `status` is "tracking",
    which lasts until the robot has been brought to rest. `settings` are fields of `Tracking`.
    """

    def __init__(
        self,
        robot: Robot,
        controller: str = "fel",
        output: str = "velocity",
        learning: bool = True,
        **settings: Any,
    ) -> None:
        named = {"controller": controller, "output": output, "learning": learning}
        self.robot, self.settings = robot, Tracking.from_mapping(named | settings)
        self.learning = self.settings.learning
        self.status = Status.IDLE
        self.fault: Fault | None = None
        self.reason = ""
        self.stopping = False
        self.trajectory: Trajectory | None = None
        self._estimator, self._actuator = Estimator(robot), Actuator(robot, output)
        self._screen = Screen(robot, self._estimator)
        self.law = LAWS[controller](self._actuator, self._estimator)
        self._nominal = self.law.memory.snapshot()
        self._drive: Drive | None = None
        self._next: tuple[Trajectory, Pose | None] | None = None  # no frame: lay it at the robot
        self._driving = self._relative = self._interrupted = False
        self._outcome, self._stopping_for = Status.IDLE, 0.0

    def follow(self, trajectory: Trajectory, relative: bool = False, frame: Pose = ORIGIN) -> None:
        """Set off at the next step, or change over without stopping.

        `frame` is the trajectory's frame, as a pose in the odometry's. With `relative`, the
        trajectory is laid from the robot's own pose instead. One that is too far away is refused
        here while another is being driven, and is otherwise a fault at the next step.
        """
        if self.stopping and self.fault:
            raise InputError(f"the robot is still stopping, because {self.reason}")
        trajectory, frame = trajectory.within(self.robot), _finite(frame)
        if self._driving and not relative and (reason := self._too_far(trajectory, frame)):
            raise InputError(reason)
        self.trajectory, self._relative = trajectory, relative
        self._next = trajectory, None if relative else frame
        self.status, self.fault, self.reason, self.stopping = Status.TRACKING, None, "", False

    def set_frame(self, frame: Pose) -> None:
        """Correct the frame given to `follow`. The difference is steered out smoothly."""
        if self._next and not self._relative:
            self._next = self._next[0], _finite(frame)
        elif self._drive and not self._relative:
            self._drive.frame.target = _finite(frame)

    def step(self, state: State) -> Command:
        """A bad sample is dropped, and the last command is repeated."""
        learning = self.learning and self._driving and not self.waiting
        try:
            verdict = self._screen.take(State(*map(float, state)), learning)
            if self.stopping:
                self._wind_down(verdict is Verdict.BLIND)
            elif self.status is Status.TRACKING and verdict is not Verdict.DROPPED:
                self._act(verdict)
        except FaultError as error:
            if self.learning and self._driving and self._drive:
                self._drive.unlearn(whole_drive=error.fault is Fault.REVERSED)
            self.stop(error.fault, str(error))
            if self.stopping:
                self._wind_down(blind=True)
        return self._actuator.command

    def stop(self, fault: Fault | None = None, reason: str = "") -> None:
        """Come to rest over the next steps. The status is then "idle", or "fault" if given."""
        if self.status is not Status.TRACKING or self.fault:
            return
        self.fault, self.reason = fault, reason
        self._outcome = Status.FAULT if fault else Status.IDLE
        moving = self._driving or self.stopping
        self.stopping, self._driving, self._next, self._stopping_for = True, False, None, 0.0
        # Braking by torque through swapped wheels would spin the robot up.
        if not moving or (fault is Fault.REVERSED and self._actuator.takes_torque):
            self._finish()

    def abort(self, fault: Fault, reason: str) -> None:
        """End at once, for when no more steps will come."""
        self.stop(fault, reason)
        if self.stopping:
            self._finish()

    def interrupt(self) -> None:
        """Take note that the base was sent a zero, and resume gently at the next sample."""
        self._actuator.effort, self._interrupted = ZERO, True

    def _act(self, verdict: Verdict) -> None:
        screen, actuator, patience = self._screen, self._actuator, self.settings.patience
        gap = screen.dt if verdict is Verdict.RESUMED and self._driving else screen.blind_for
        if gap > patience:
            raise FaultError(Fault.ODOMETRY, f"no usable odometry for {patience:g} s")
        if verdict is Verdict.BLIND:
            actuator.send(ZERO, screen.hold)
            return

        speed = actuator.scaled(self._estimator.v, self._estimator.omega)
        laid, dt = self._next and self._lay(*self._next), screen.dt
        if laid and not self._driving:
            if verdict is Verdict.GOOD:
                actuator.take_over(speed)
            self._drive, self._driving = Drive(self.law, screen, self.settings, *laid), True
            verdict, dt, laid = Verdict.FIRST, 0.0, None
        elif verdict is Verdict.RESUMED or self._interrupted:
            verdict = Verdict.RESUMED
            actuator.ease_to(speed)
        self._next, self._interrupted = None, False
        if self._drive and self._drive.step(verdict, dt, self.learning, laid):
            self.stop()
            self._outcome = Status.DONE
            self._wind_down(blind=False)

    def _lay(self, trajectory: Trajectory, frame: Pose | None) -> tuple[Trajectory, Pose]:
        if frame is None:
            return trajectory, frame_with(self._estimator.pose, Pose(*trajectory.first[:3]))
        if not self._driving and (reason := self._too_far(trajectory, frame)):
            raise FaultError(Fault.PATH, reason)
        return trajectory, frame

    def _too_far(self, trajectory: Trajectory, frame: Pose) -> str:
        start, limit = frame.compose(*trajectory.first[:3]), self.settings.max_start_distance
        distance = math.dist(start[:2], self._estimator.pose[:2])
        if distance <= limit:
            return ""
        return (
            f"the path starts {distance:.2f} m from the robot, more than max_start_distance "
            f"({limit:g} m): move the robot, raise that, or lay the path at the robot (`relative`)"
        )

    def _wind_down(self, blind: bool) -> None:
        """Ramp the speed to zero, or brake by torque, since zero torque only coasts.

        Braking needs only the twist, so it goes on when the pose or the clock has failed.
        """
        actuator, hold, twist = self._actuator, self._screen.hold, self._screen.twist
        self._stopping_for += hold
        longest = 3 + 5 / min(actuator.top_accel)  # s, even with a heavy load
        if actuator.takes_torque and self._stopping_for < longest:
            if twist is None and not blind:
                return
            if twist and sum(map(abs, speed := actuator.scaled(*twist))) > BRAKED:
                self.law.brake(speed, hold)
                return
        if actuator.send(ZERO, hold) == ZERO:
            self._finish()

    def _finish(self) -> None:
        self.status, self.stopping, self._actuator.effort = self._outcome, False, ZERO

    @property
    def speed_limit(self) -> float | None:
        """In m/s. The reference slows to it along the same path."""
        return self._actuator.speed_limit

    @speed_limit.setter
    def speed_limit(self, limit: float | None) -> None:
        if limit is not None and not limit > 0:
            raise InputError(f"speed_limit must be above zero or None, not {limit!r}")
        self._actuator.limit_speed(limit)

    @property
    def waiting(self) -> bool:
        """Whether the reference is waiting for a robot that is held, slowed or overridden."""
        return self._driving and self._drive is not None and self._drive.supervisor.waiting

    @property
    def reference(self) -> Reference | None:
        """Where the robot should have been at the last stamp, in the odometry's frame."""
        return self._drive.reference if self._drive else None

    @property
    def error(self) -> Pose:
        """The reference, seen from the robot."""
        return self._drive.error if self._drive else ORIGIN

    @property
    def frame(self) -> Pose:
        """Where the trajectory is laid, in the odometry's frame."""
        return self._drive.frame.pose if self._drive else ORIGIN

    @property
    def remaining(self) -> float:
        """Metres left to drive."""
        if self._next:
            return self._next[0].length_after(0.0)
        return self._drive.schedule.remaining if self._drive else 0.0

    @property
    def period(self) -> float:
        """Seconds between odometry samples, as measured."""
        return self._screen.period

    @property
    def dropped(self) -> int:
        """How many samples were dropped."""
        return self._screen.dropped

    def learned(self) -> dict[str, float]:
        """What has been learned, in physical terms. A key ends in its unit."""
        return self.law.learned()

    def export_model(self) -> dict[str, list[float]]:
        return {name: values.tolist() for name, values in self.law.memory.snapshot().items()}

    def import_model(self, model: Any) -> None:
        """Take what `export_model` gave, or raise `InputError` and change nothing."""
        self.law.restore(self.law.memory.checked(model))
        self._forget_snapshots()

    def reset_model(self) -> None:
        self.law.restore(self._nominal)
        self._forget_snapshots()

    def _forget_snapshots(self) -> None:
        if self._drive:
            self._drive.forget_snapshots()


def _finite(frame: Pose) -> Pose:
    if not math.isfinite(sum(frame)):
        raise InputError(f"the trajectory's frame is not finite: {tuple(frame)}")
    return Pose(*frame)
