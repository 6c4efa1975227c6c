"""The `fel` law: feedback on the predicted error, through the learned inverse model."""

import math

import numpy as np

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair, clip, shrink, to_wheels
from robot_neurocontrol.control.estimator import Estimator
from robot_neurocontrol.control.features import INTEGRAL_TIME, Features
from robot_neurocontrol.control.feedback import feedback
from robot_neurocontrol.control.inverse_model import InverseModel
from robot_neurocontrol.control.memory import Learned, Memory, Snapshot
from robot_neurocontrol.control.observer import Observer
from robot_neurocontrol.networks import Array
from robot_neurocontrol.signals import Pose, Reference

TOP_BANDWIDTH = 9.0  # rad/s
MAX_STEP = 0.32  # rad per sample; any more, and a wrong delay makes the torque chatter
MARGIN = 0.5  # rad; the phase that what cannot be predicted may cost at the bandwidth
DELAY_SHARE, LAG_SHARE = 0.3, 0.1  # of the learned delay and lag, which count as such
FROZEN_DOUBT = 2.5  # times the delay's deviation, when no learning will correct a wrong guess
SPEED_LOOP, SPEED_FILTER = 1.3, 3.0  # in bandwidths
DISTURBANCE, FROZEN_DISTURBANCE = 1.5, 0.5  # in bandwidths
AUTHORITY = 0.5  # of the acceleration limits, for closing a large error
MAX_CORRECTION = 0.3  # of full scale, that feedback may add to a wheel's velocity command
NUDGE = 0.1  # of full scale, by which a velocity command may lead a robot that is held
HELD_ACCEL = 1.5  # 1/s; the most that a held robot is pushed beyond its model
TREND_TIME = 0.33  # s over which the feedback is averaged to leave its noise out
FADE_SPEED = 0.05  # of the top speed
DEAD_BAND = 0.07  # of full scale; the deviation before anything is learned
TORQUE_COAST = 0.3  # s
IN_BAND = 0.2  # of the dead band; a smaller effort does not cross it, even with its boost
BAND_WIDTH = 0.013  # of full scale; the effort over which the boost changes sign

Boost = tuple[Pair, list[float], list[float]]  # left and right; then each one's gradient by theta


class Fel:
    """Sends efforts. Its gains follow the learned delay, and are gentle while that is unknown."""

    def __init__(self, actuator: Actuator, estimator: Estimator) -> None:
        self.actuator, self.estimator = actuator, estimator
        self.model = InverseModel(actuator, self.boost_prior())
        fit = self.model.fit
        self.memory = Memory(
            weights=Learned(fit.values, fit.low, fit.high, fit.covariance),
            calibration=estimator.calibration,
        )
        self.bandwidth = 1.0  # rad/s
        self.wanted = ZERO  # the speed that the feedback asks for
        self.restart(0.0, Reference(0, 0, 0))

    def boost_prior(self) -> Array:
        """The covariance of theta, the weights of `boost`. Here it is one dead band."""
        return np.array([[DEAD_BAND**2]])

    def boost(self, left: float, right: float) -> Boost:
        """What to add to each wheel's effort so that the drive gives that effort."""
        band = self.model.boost_weights.item()
        left, right = math.tanh(left / BAND_WIDTH), math.tanh(right / BAND_WIDTH)
        return (band * left, band * right), [left], [right]

    def restart(self, t: float, now: Reference) -> None:
        """Forget the signals' past, and keep what was learned."""
        speed = self.actuator.scaled(self.estimator.v, self.estimator.omega)
        planned = self.actuator.scaled(now.v, now.omega)
        self.observers = Observer(t, speed[0] - planned[0]), Observer(t, speed[1] - planned[1])
        self.model.restart(t, speed)
        self._trend = ZERO
        self._features, self._feed_forward = Features(self.actuator, speed), [0.0, 0.0]

    def observe(self, t: float, dt: float, period: float, now: Reference, learning: bool) -> None:
        """Learn from the newest estimate, at `t`, where the reference is `now`."""
        actuator, estimator, model = self.actuator, self.estimator, self.model
        speed = actuator.scaled(
            estimator.v + estimator.late_v * now.accel,
            estimator.omega + estimator.late_omega * now.turn_accel,
        )
        planned = actuator.scaled(now.v, now.omega + estimator.slip * now.turn_accel)
        model.set_period(period)
        model.observe(t, dt, speed, actuator.scaled(now.accel, now.turn_accel), learning)

        learning = learning and t >= model.settled_at
        doubt = model.delay_doubt * (1.0 if learning else FROZEN_DOUBT)
        unknown = period / 2 + doubt + DELAY_SHARE * model.delay + LAG_SHARE * model.lag
        bandwidth = 1 / math.hypot(unknown / MARGIN, 1 / TOP_BANDWIDTH)
        if actuator.takes_torque:
            bandwidth = min(bandwidth, MAX_STEP / period)
        self.bandwidth = bandwidth
        fast = SPEED_FILTER * bandwidth
        slow = (DISTURBANCE if learning else FROZEN_DISTURBANCE) * bandwidth
        for i, observer in enumerate(self.observers):
            observer.set_model(model.inertia[i], model.damping[i], model.delay)
            observer.update(t, speed[i] - planned[i], fast, slow)

    def steer(
        self, error: Pose, ahead: Reference, surplus: Pair, gained: Pair
    ) -> tuple[Pair, Pair]:
        """The twist to add to the reference's, and its derivative. See `feedback`."""
        robot, model, bandwidth = self.actuator.robot, self.model, self.bandwidth
        # The limits hold a velocity command's slope, so a long lag leaves less for feedback.
        authority = AUTHORITY / max(model.lag * bandwidth, 1.0)
        accel = authority * robot.max_accel, authority * robot.max_turn_accel
        fade = FADE_SPEED * robot.max_wheel_speed
        return feedback(
            error, ahead, self.estimator, model.delay, surplus, gained, bandwidth, accel, fade
        )

    def drive(self, error: Pose, ahead: Reference, dt: float, held_to: float | None) -> None:
        """Send an effort. `ahead` is the reference in the middle of the time that it will act.

        If something has `held_to` a speed, in m/s at the rim, the law does not fight that. It
        asks for so little more that a release brings no lunge.
        """
        actuator, model, slip = self.actuator, self.model, self.estimator.slip
        per_v, per_omega = actuator.per_v, actuator.per_omega
        (drive, gained), (turn, turned) = self.observers[0].predict(), self.observers[1].predict()
        extra, extra_accel = self.steer(
            error, ahead, (drive / per_v, turn / per_omega), (gained / per_v, turned / per_omega)
        )
        planned = ahead.v * per_v, (ahead.omega + slip * ahead.turn_accel) * per_omega
        planned_accel = ahead.accel * per_v, (ahead.turn_accel + slip * ahead.turn_jerk) * per_omega
        asked = planned[0] + extra[0] * per_v, planned[1] + extra[1] * per_omega
        wanted = self.wanted = shrink(asked, actuator.allowed_speed, 1.0)
        accel = ZERO
        if wanted is asked:
            accel = (
                planned_accel[0] + extra_accel[0] * per_v,
                planned_accel[1] + extra_accel[1] * per_omega,
            )

        # Eq. 9 of Lee et al.: the network's output for the reference, plus the feedback.
        feed_forward = model.network.forward(self._features(planned, planned_accel, dt)).tolist()
        corrections = []
        for i, surplus in enumerate((drive, turn)):
            inertia, damping = model.inertia[i], model.damping[i]
            gain = max(SPEED_LOOP * self.bandwidth, damping / inertia)
            push = accel[i] + gain * (wanted[i] - planned[i] - surplus)
            if actuator.takes_torque:
                push = clip(push, actuator.top_accel[i])
            disturbance = self.observers[i].disturbance
            if held_to is not None:  # only enough to cross a dead band that is still unknown
                unknown = min(2.5 * model.boost_doubt, inertia * HELD_ACCEL)
                disturbance = clip(disturbance, unknown * actuator.takes_torque)
            corrections.append(
                inertia * (push - planned_accel[i]) + damping * surplus - disturbance
            )
        most = math.inf if actuator.takes_torque else MAX_CORRECTION
        drive, turn = shrink((corrections[0], corrections[1]), (most, most), most)
        effort = feed_forward[0] + drive, feed_forward[1] + turn
        if held_to is not None and not actuator.takes_torque:
            ceiling = held_to * per_v + NUDGE + 2 * model.boost_doubt
            effort = shrink(effort, (ceiling, ceiling))
        share, (a, b) = min(dt / TREND_TIME, 1.0), self._trend
        a, b = self._trend = a + share * (drive - a), b + share * (turn - b)
        sent = self._send(effort, (feed_forward[0] + a, feed_forward[1] + b), dt)
        self._feed_forward = feed_forward
        self.observers[0].sent(sent[0] - feed_forward[0])
        self.observers[1].sent(sent[1] - feed_forward[1])

    def run_on(self) -> Pair:
        """How far a robot that should be at rest would move and turn on a zero command.

        It coasts, and a base's speed loop gives back what its integral holds.
        """
        actuator, model, travel = self.actuator, self.model, []
        for observer, planned, lag in zip(
            self.observers, self._feed_forward, model.inertia, strict=True
        ):
            coast = model.delay + (TORQUE_COAST if actuator.takes_torque else lag)
            holding = abs(planned - observer.disturbance) - IN_BAND * model.boost_weights.mean()
            holding *= holding > 0 and not actuator.takes_torque
            travel.append(abs(observer.surplus) * coast + holding * INTEGRAL_TIME)
        return travel[0] / actuator.per_v, travel[1] / actuator.per_omega

    def brake(self, speed: Pair, dt: float) -> None:
        """Send the torque that brings the robot to rest within its limits."""
        actuator, inertia = self.actuator, self.model.inertia
        push = shrink((-self.bandwidth * speed[0], -self.bandwidth * speed[1]), actuator.top_accel)
        self._send((inertia[0] * push[0], inertia[1] * push[1]), ZERO, dt)

    def _send(self, effort: Pair, calm: Pair, dt: float) -> Pair:
        """Boost the effort and send it. Returns as much of it as the limits let through."""
        (left, right), by_left, by_right = self.boost(*to_wheels(effort))
        asked = effort[0] + (right + left) / 2, effort[1] + (right - left) / 2
        sent, a, b = self.actuator.send(asked, dt), 0.5, 0.5
        if sent != asked:  # a wheel may still be on its way across the band
            a, b = to_wheels(sent)
            a, b = clip(a / (left or 1e-9), 1.0) / 2, clip(b / (right or 1e-9), 1.0) / 2
        steady = by_left, by_right
        if self.actuator.takes_torque:  # much of it is noise, so the instrument is the `calm` rest
            steady = self.boost(*to_wheels(calm))[1:]
        driving, turning = [sent[0]], [sent[1]]
        for of_left, of_right in zip(by_left + steady[0], by_right + steady[1], strict=True):
            driving.append(b * of_right + a * of_left)
            turning.append(b * of_right - a * of_left)
        self.model.sent = (*driving, *turning)
        return sent[0] - b * right - a * left, sent[1] - b * right + a * left

    def restore(self, snapshot: Snapshot) -> None:
        self.estimator.decouple()
        self.memory.restore(snapshot)
        self.model.read()

    def learned(self) -> dict[str, float]:
        """In physical terms. A key ends in its unit, if it has one."""
        model, robot = self.model, self.actuator.robot
        if self.actuator.takes_torque:
            nominal = self.actuator.nominal_inertia
            dynamics = {
                "mass_kg": robot.mass * model.inertia[0] / nominal[0],
                "inertia_kg_m2": robot.inertia * model.inertia[1] / nominal[1],
            }
        else:
            dynamics = {"lag_s": model.inertia[0], "turn_lag_s": model.inertia[1]}
        drive = {"delay_s": model.delay, "dead_band": float(model.boost_weights.mean())}
        return dynamics | drive | self.estimator.learned()
