"""Notice a robot that does not do as it is told: held, slowed, overridden or miswired."""

import math

from robot_neurocontrol.control.fel import Fel
from robot_neurocontrol.control.schedule import along
from robot_neurocontrol.control.status import Fault, FaultError
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.signals import Pose, Reference

# The disturbance that a healthy base may show: a dead band, a wrong gain, and an unlearned lag.
USUAL, USUAL_SHARE, USUAL_LAG = 0.1, 0.15, 0.5  # of full scale, of the speed, s
USUAL_TORQUE = 0.9  # of full scale
SLUGGISH = 1.0  # s; a base that gains speed with up to this lag is loaded, not held
GAINING = 0.1  # of the acceleration limit
CONFIRM_TIME = 0.25  # s
FREE_TIME, FREE_SHARE = 0.5, 0.85  # s at this part of the planned speed end the wait
PROGRESS, BEHIND = 0.1, 0.3  # s at top speed
AGREED, OPPOSED = 0.16, -0.01  # s; integrals of the speed times the wanted speed, in limits
CREDIT = 8.0  # times which agreement counts, since a robot that only sways agrees some of the time


class Supervisor:
    """Decides when the reference waits for the robot, and raises `FaultError` when that fails."""

    def __init__(self, law: Fel, settings: Tracking) -> None:
        self._law, self._settings, self._robot = law, settings, law.actuator.robot
        self._most_behind = min(settings.max_error / 2, BEHIND * self._robot.max_wheel_speed)
        self.waiting = False
        self.speed = 0.0  # m/s at the rim, along the path, while waiting
        self.waited = 0.0  # s
        self._pose = law.estimator.pose
        self._unusual = self._free = self._stalled = self._progress = self._accel = 0.0
        self._slips = 0.0
        self._agreement = [0.0, 0.0]

    def wait(self, now: Reference) -> None:
        estimator = self._law.estimator
        self.waiting, self._free, self._unusual, self._pose = True, 0.0, 0.0, estimator.pose
        self.speed, self.waited = (
            max(along(self._robot, now, estimator.v, estimator.omega), 0.0),
            0.0,
        )

    def gaining(self, now: Reference) -> bool:
        """Whether the robot is gathering speed, as one does that is only heavier than thought."""
        actuator, (drive, turn) = self._law.actuator, self._law.model.accel
        accel = along(self._robot, now, drive / actuator.per_v, turn / actuator.per_omega)
        return accel > GAINING * self._robot.max_accel

    def blocked(self, dt: float, now: Reference, error: Pose, slipped: bool) -> bool:
        """While not waiting: whether the robot has ceased to follow."""
        law, actuator = self._law, self._law.actuator
        if actuator.takes_torque:
            usual = USUAL_TORQUE
        else:
            accel = abs(now.accel) * actuator.per_v + abs(now.turn_accel) * actuator.per_omega
            self._accel = max(accel, self._accel * (1 - min(dt, 1.0)))
            speed = abs(law.wanted[0]) + abs(law.wanted[1])
            usual = USUAL + USUAL_SHARE * speed + USUAL_LAG * self._accel
        disturbance = 0.0
        for observer, accel in zip(law.observers, law.model.accel, strict=True):
            lagging = not actuator.takes_torque and accel * observer.disturbance < 0
            disturbance += max(abs(observer.disturbance) - lagging * SLUGGISH * abs(accel), 0.0)
        self._unusual = self._unusual + dt if disturbance > usual else 0.0
        self._slips = self._slips * (1 - min(dt, 1.0)) + slipped
        return (
            self._unusual > CONFIRM_TIME + law.model.delay
            or self._slips > 2.5
            or along(self._robot, now, error.x, error.yaw) > self._most_behind
        )

    def released(self, dt: float, now: Reference, full_pace: float) -> bool:
        """While waiting: whether the robot keeps up again. `full_pace` is that speed, in m/s."""
        pose, top = self._law.estimator.pose, self._robot.max_wheel_speed
        self.waited += dt
        moved = self._pose.locate(*pose)
        travel, self._pose = along(self._robot, now, moved.x, moved.yaw), pose
        self.speed = max(self.speed + (travel / dt - self.speed) * -math.expm1(-dt / 0.2), 0.0)
        self._progress, self._stalled = self._progress + travel, self._stalled + dt
        if self._progress > PROGRESS * top:
            self._progress = self._stalled = 0.0
        if self._stalled > self._settings.patience:
            raise FaultError(
                Fault.NO_PROGRESS,
                f"no progress for {self._settings.patience:g} s: the robot is held, "
                "or its commands are blocked or overridden",
            )
        self._free = self._free + dt if self.speed > FREE_SHARE * full_pace - 0.01 * top else 0.0
        if self._free > FREE_TIME:
            self.waiting, self._slips = False, 0.0
            if full_pace > 0.05 * top:
                self._progress = self._stalled = 0.0
        return not self.waiting

    def check(self, dt: float, error: Pose) -> None:
        """Raise a fault if the robot is too far off, or moves against its command."""
        if (distance := math.hypot(error.x, error.y)) > self._settings.max_error:
            limit = f"max_error ({self._settings.max_error:g} m)"
            raise FaultError(Fault.ERROR, f"the robot is {distance:.2f} m off, more than {limit}")
        agreement = self._agreement
        if min(agreement) > AGREED:  # so a later disagreement is an override, not the wiring
            return
        law, top = self._law, self._law.actuator.top_speed
        speed = law.actuator.scaled(law.estimator.v, law.estimator.omega)
        overridden = agreement[0] > AGREED and abs(speed[0] - law.wanted[0]) > 0.2 * top[0]
        for channel, remedy in enumerate(("a motor's direction reversed", "the wheels swapped")):
            if agreement[channel] > AGREED or overridden:
                continue
            agreement[channel] *= 1 - min(dt / 2, 1.0)
            product = speed[channel] * law.wanted[channel] / top[channel] ** 2
            agreement[channel] += max(product, CREDIT * product) * dt
            if agreement[channel] < OPPOSED:
                verb, are = ("turns", "are") if channel else ("drives", "is")
                reason = f"the robot {verb} against its command: {are} {remedy}?"
                raise FaultError(Fault.REVERSED, reason)
