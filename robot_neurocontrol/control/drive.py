"""One drive, from setting off to arriving, however often its trajectory is replaced."""

import math
from collections import deque

from robot_neurocontrol.control.fel import Fel
from robot_neurocontrol.control.frame import Frame
from robot_neurocontrol.control.schedule import Schedule
from robot_neurocontrol.control.screen import Screen, Verdict
from robot_neurocontrol.control.status import Fault, FaultError
from robot_neurocontrol.control.supervisor import Supervisor
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.signals import Pose, Reference
from robot_neurocontrol.trajectory import Trajectory

ARRIVED, ARRIVED_YAW = 0.01, 0.02  # m, rad
SETTLE_TIME = 2.0  # s after which the tolerance has widened to most of those
UNWIND_TIME = 5.0  # s; what lasts longer at rest is a slope or a tremble, and will not fade
CALM_TIME = 0.15  # s for which the robot must stay arrived
AT_REST, TREMBLING = 0.02, 0.05  # of the top speed
CATCH_UP_TIME = 3.5  # s; a robot that lags for longer was not heavy, but held back
SNAPSHOT_PERIOD, SNAPSHOTS = 0.5, 5  # s; the oldest is from before any hold that is noticed now


class Drive:
    """Runs the schedule and the law, and makes the one wait and the other pause when it must."""

    def __init__(
        self, law: Fel, screen: Screen, settings: Tracking, trajectory: Trajectory, frame: Pose
    ) -> None:
        self._law, self._screen, self._settings = law, screen, settings
        self._robot, self._estimator = law.actuator.robot, law.estimator
        self.supervisor = Supervisor(law, settings)
        self.forget_snapshots()
        self.error = Pose()
        self._lay(trajectory, frame, None)
        law.restart(screen.t, self.now)

    def _lay(self, trajectory: Trajectory, frame: Pose, reference: Reference | None) -> None:
        """Join the trajectory from a reference in the odometry's frame, or from the robot."""
        estimator = self._estimator
        start = reference or Reference(*estimator.pose, estimator.v, estimator.omega)
        self.frame = Frame(self._robot, frame, 2 * self._settings.max_error)
        self.schedule = Schedule(self._robot, trajectory)
        start = Reference(*frame.locate(*start[:3]), *start[3:])
        if reference or not self._can_start_on(trajectory, start):
            self.schedule.join(start)
        self.now = self.schedule.reference()
        self._settling, self._calm, self._approached = 0.0, 0.0, False

    def _can_start_on(self, trajectory: Trajectory, start: Reference) -> bool:
        """Feedback closes a small offset, which may be only noise, and keeps the user's clock."""
        off, robot = Pose(*trajectory.first[:3]).locate(*start[:3]), self._robot
        slow = max(map(abs, robot.rim_speeds(start.v, start.omega))) < 0.1 * robot.max_wheel_speed
        near = math.hypot(off.x, off.y) < min(0.05, self._settings.max_error / 4)
        return trajectory.timed and slow and near and abs(off.yaw) < 0.1

    @property
    def reference(self) -> Reference:
        """In the odometry's frame."""
        return Reference(*self.frame.pose.compose(*self.now[:3]), *self.now[3:])

    def step(
        self,
        verdict: Verdict,
        dt: float,
        learning: bool,
        replacement: tuple[Trajectory, Pose] | None,
    ) -> bool:
        """Send the next effort, or return True if the robot has arrived."""
        law, screen, supervisor = self._law, self._screen, self.supervisor
        pose = self.frame.locate(self._estimator.pose, dt)
        if verdict is Verdict.RESUMED:
            self._wait(pose)
        elif dt:
            self._advance(pose, dt)
        if replacement:
            self._lay(*replacement, None if supervisor.waiting else self.reference)
            pose = self.frame.locate(self._estimator.pose, 0.0)
        self.error = pose.locate(*self.now[:3])

        if dt and verdict is not Verdict.RESUMED:
            sound = verdict is Verdict.GOOD and not supervisor.waiting
            law.observe(screen.t, dt, screen.period, self.now, learning and sound)
            if supervisor.waiting:
                if supervisor.released(
                    dt, self.now, self.schedule.full_pace(law.actuator.speed_limit)
                ):
                    law.restart(screen.t, self.now)
                elif learning and supervisor.waited - dt <= CATCH_UP_TIME < supervisor.waited:
                    self.unlearn()
            elif supervisor.blocked(dt, self.now, self.error, verdict is Verdict.SLIPPED):
                if learning and not supervisor.gaining(self.now):
                    self.unlearn()
                self._wait(pose)
                self.error = pose.locate(*self.now[:3])
            else:
                self._take_snapshot(dt)
        supervisor.check(dt, self.error)
        if self.schedule.over and self._arrived(pose, dt):
            return True
        ahead = self.schedule.reference(law.model.delay + screen.period / 2)
        law.drive(self.error, ahead, screen.hold, supervisor.speed if supervisor.waiting else None)
        return False

    def _advance(self, pose: Pose, dt: float) -> None:
        speed_limit = self._law.actuator.speed_limit
        if self.supervisor.waiting:
            self.schedule.advance(dt, speed_limit, self.supervisor.speed)
            self.schedule.wait_for(pose)
        else:
            self.schedule.advance(dt, speed_limit)
        self.now = self.schedule.reference()

    def _wait(self, pose: Pose) -> None:
        self.supervisor.wait(self.now)
        self._advance(pose, self._screen.period)
        self._law.restart(self._screen.t, self.now)

    def unlearn(self, whole_drive: bool = False) -> None:
        """Go back to the model from before the trouble began."""
        self._law.restore(self._first if whole_drive else self._snapshots[0])
        while len(self._snapshots) > 1:
            self._snapshots.pop()

    def forget_snapshots(self) -> None:
        self._first = self._law.memory.snapshot()
        self._snapshots = deque([self._first], maxlen=SNAPSHOTS)
        self._since_snapshot = 0.0

    def _take_snapshot(self, dt: float) -> None:
        self._since_snapshot += dt
        if self._since_snapshot > SNAPSHOT_PERIOD:
            self._since_snapshot = 0.0
            self._snapshots.append(self._law.memory.snapshot())

    def _arrived(self, pose: Pose, dt: float) -> bool:
        """At rest only the distance ahead and the heading can be settled."""
        self._settling += dt
        error, law = self.error, self._law
        if self._settling > self._settings.patience:
            off = f"{math.hypot(error.x, error.y):.3f} m and {abs(error.yaw):.3f} rad"
            raise FaultError(Fault.NO_PROGRESS, f"the robot cannot settle, {off} from the end")
        share = min(0.1 + self._settling / SETTLE_TIME, 0.7)
        speed = abs(law.observers[0].surplus) + abs(law.observers[1].surplus)
        overdue = self._settling > min(UNWIND_TIME, self._settings.patience / 2)
        coast, swing = (0.0, 0.0) if overdue else law.run_on()
        calm = (
            abs(error.x) + coast < share * ARRIVED
            and abs(error.yaw) + swing < share * ARRIVED_YAW
            and speed < (TREMBLING if overdue else AT_REST)
            and self.frame.settled
        )
        self._calm = max(self._calm + (dt if calm else -dt), 0.0)
        if self._calm < CALM_TIME:
            return False
        noise = math.sqrt(self._estimator.position_noise)
        if math.hypot(error.x, error.y) < ARRIVED + noise:
            return True
        if not self._approached:  # once, so that it never hunts
            self._approached, self._settling, self._calm = True, 0.0, 0.0
            self.schedule.join(Reference(*pose), self.schedule.trajectory.duration)
            self.now = self.schedule.reference()
            self.error = pose.locate(*self.now[:3])
            return False
        if abs(error.y) > max(self._robot.path_tolerance, ARRIVED + noise):
            raise FaultError(Fault.ERROR, f"the robot ended {abs(error.y):.3f} m beside the end")
        return True
