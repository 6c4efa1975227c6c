"""Let only sound odometry through to the estimator."""

import math
from enum import Enum, auto

from robot_neurocontrol.control.estimator import GATE, Estimator
from robot_neurocontrol.control.status import Fault, FaultError
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, wrap

LASTING = 0.3  # s, and at least three samples
MAX_JUMP, MAX_YAW_JUMP = 0.15, 0.3  # m and rad beyond what driving explains
MAX_VALUE = 1e12  # beyond any stamp or coordinate, and safe to square


class Verdict(Enum):
    GOOD = auto()
    FIRST = auto()
    SLIPPED = auto()  # the pose has parted a little from the wheels, and is believed
    RESUMED = auto()  # the first after a gap
    DROPPED = auto()
    BLIND = auto()  # dropped, like all the others for a while


class Screen:
    """A dropped sample changes nothing, as if it had never come."""

    def __init__(self, robot: Robot, estimator: Estimator) -> None:
        self._robot, self._estimator = robot, estimator
        self._last: State | None = None
        self._intervals = self._misses = self._misfits = 0
        self._seen = -math.inf  # the previous stamp, sound or not
        self.period = 0.02  # s, measured
        self.dt = 0.0  # s between the last two samples taken
        self.hold = 0.0  # s for which the last command has stood, at most
        self.dropped = 0
        self.twist: tuple[float, float] | None = None  # of the newest sample, if fresh and possible

    @property
    def t(self) -> float:
        """The stamp of the last sample taken."""
        return self._last.t if self._last else 0.0

    @property
    def blind_for(self) -> float:
        return self._misses * self.period

    def take(self, sample: State, learning: bool) -> Verdict:
        """Raises `FaultError` for a lasting jump in pose or time, and goes on from there."""
        robot, last, seen = self._robot, self._last, self._seen
        t, x, y, yaw, v, omega = sample
        self._seen = t
        self.hold = t - seen if 0 < t - seen < 1.5 * self.period else self.period
        possible = self._rim(v, omega) < 5 * robot.max_wheel_speed
        self.twist = (v, omega) if possible and t > seen else None
        if not (possible and abs(t) + abs(x) + abs(y) + abs(yaw) < MAX_VALUE):
            return self._drop()
        if last is None:
            return self._anchor(sample, Verdict.FIRST)

        dt = t - last.t
        if dt < 1e-6:
            what = f"was set back by {-dt:.3g} s" if dt < -1e-6 else "stands still"
            reason = f"the odometry's clock {what}"
            return self._drop_or_fault(sample, Fault.CLOCK, reason)
        jolt = self._rim(v - last.v, omega - last.omega) / robot.max_wheel_speed
        gap = dt > (max(LASTING, 3.5 * self.period) if self._intervals else 1.0)
        if gap and jolt < 0.1 and not 0 < t - seen < dt:
            return self._drop()  # a gap or one wild stamp: the next sample tells which
        if not gap and jolt < self._usual_jolt(dt) and self._estimator.update(sample, learning):
            if not self._misses:
                self._intervals = min(self._intervals + 1, 20)
                self.period += (dt - self.period) / self._intervals
            self._last, self.dt, self._misses, self._misfits = sample, dt, 0, 0
            self.hold = min(self.hold, dt)
            return Verdict.GOOD

        self._misfits += 1
        if reason := self._jump(last, sample, gap and self._misfits == 1):
            return self._drop_or_fault(sample, Fault.JUMP, reason)
        if not gap and self._misfits < (2 if dt > 0.1 else 3):
            return self._drop()
        self.dt, self._misses = dt, 0
        return self._anchor(sample, Verdict.RESUMED if gap else Verdict.SLIPPED)

    def _rim(self, v: float, omega: float) -> float:
        return abs(v) + abs(omega) * self._robot.wheel_separation / 2

    def _usual_jolt(self, dt: float) -> float:
        """The change of speed between samples that needs no confirming, in top speeds."""
        robot, noise = self._robot, 2 * GATE * math.sqrt(self._estimator.speed_noise)
        accel = self._rim(robot.max_accel, robot.max_turn_accel)
        return 0.05 + (1.5 * accel * dt + noise) / robot.max_wheel_speed

    def _jump(self, last: State, sample: State, gap: bool) -> str:
        """What is wrong with a change of pose that driving cannot explain."""
        robot, estimator, dt = self._robot, self._estimator, sample.t - last.t
        if gap:  # it may have done anything within its limits
            arc = turn = 0.0
            reach, swing = robot.max_speed * dt, robot.max_turn_rate * dt
        else:  # its wheels may have slipped
            arc, turn = (last.v + sample.v) * dt / 2, (last.omega + sample.omega) * dt / 2
            reach, swing = (abs(each) * min(0.1 / dt, 1.0) for each in (arc, turn))
        heading = last.yaw + turn / 2
        expected = Pose(last.x + arc * math.cos(heading), last.y + arc * math.sin(heading))
        distance = math.hypot(sample.x - expected.x, sample.y - expected.y)
        angle = abs(wrap(sample.yaw - last.yaw - turn))
        reach += MAX_JUMP + GATE * math.sqrt(estimator.position_noise)
        swing += MAX_YAW_JUMP + GATE * math.sqrt(estimator.yaw_noise)
        if distance < reach and angle < swing:
            return ""
        return f"the pose jumped by {distance:.2f} m and {angle:.2f} rad: was the odometry reset?"

    def _drop(self) -> Verdict:
        self.dropped += 1
        self._misses += 1
        lasting = self._misses >= 3 and self.blind_for > LASTING
        return Verdict.BLIND if lasting else Verdict.DROPPED

    def _drop_or_fault(self, sample: State, fault: Fault, reason: str) -> Verdict:
        if self._drop() is Verdict.DROPPED:
            return Verdict.DROPPED
        self._anchor(sample, Verdict.FIRST)
        raise FaultError(fault, reason)

    def _anchor(self, sample: State, verdict: Verdict) -> Verdict:
        self._last, self._misfits = sample, 0
        self._estimator.anchor(sample)
        return verdict
