"""The `fel` law: feedback on the predicted error, through the learned inverse model."""

import math
from typing import Any

import numpy as np

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair, clip, from_wheels, shrink, to_wheels
from robot_neurocontrol.control.estimator import RADIUS, TRACK, Estimator
from robot_neurocontrol.control.features import Features
from robot_neurocontrol.control.inverse_model import InverseModel
from robot_neurocontrol.control.observer import Observer
from robot_neurocontrol.networks import Array
from robot_neurocontrol.signals import Pose, Reference

TOP_BANDWIDTH = 10.0  # rad/s
MARGIN = 0.5  # rad; the phase that the uncertain delay may cost at the bandwidth
DELAY_SHARE = 0.3  # of the learned delay, which prediction does not make up for
LATERAL, SPEED_LOOP, SPEED_FILTER, DISTURBANCE = 0.7, 1.5, 3.0, 1.5  # in bandwidths
AUTHORITY = 0.5  # of the acceleration limits, for closing a large error
DOUBT = 1.0
FROZEN_DOUBT = 2.5
FROZEN_DIST = 0.5
LAG_SHARE = 0.1
JERK = 0.5
DEAD_BAND = 0.07
BAND_WIDTH, BAND_SHARE = 0.01, 0.1
FADE_SPEED = 0.05  # of the top speed; below it, steering no longer moves the robot sideways
MAX_APPROACH = 1.0  # rad off the path's heading


def closing_speed(error: float, gain: float, accel: float) -> tuple[float, float]:
    """gain * error when near, and a speed that `accel` can stop from when far. Also its slope."""
    if abs(error) * gain * gain <= accel:
        return gain * error, gain
    speed = math.sqrt(2 * accel * abs(error) - (accel / gain) ** 2)
    return math.copysign(speed, error), accel / speed


class Fel:
    """Gives efforts. Its gains follow the learned delay, and are gentle while that is unknown."""

    def __init__(self, actuator: Actuator, estimator: Estimator) -> None:
        self.actuator, self.estimator = actuator, estimator
        self.model = InverseModel(actuator, self.boost_covariance())
        self._caution = FROZEN_DOUBT
        self.wanted = ZERO  # the speed that the feedback asks for
        self.restart(0.0, Reference(0, 0, 0))

    def restart(self, t: float, reference: Reference) -> None:
        """Forget the signals' past, and keep what was learned."""
        speed = self.actuator.scaled(self.estimator.v, self.estimator.omega)
        planned = self.actuator.scaled(reference.v, reference.omega)
        self.observers = Observer(t, speed[0] - planned[0]), Observer(t, speed[1] - planned[1])
        self.model.restart(t, speed)
        self._features = Features(self.actuator, speed)

    def bandwidth(self, period: float) -> float:
        model = self.model
        unknown = period / 2 + DELAY_SHARE * model.delay + self._caution * model.delay_doubt
        if not self.actuator.takes_torque:
            unknown += LAG_SHARE * max(model.inertia)
        return 1 / math.hypot(unknown / MARGIN, 1 / TOP_BANDWIDTH)

    @property
    def coasting_time(self) -> float:
        """How long the robot keeps its speed once it is told to stop, in s."""
        return self.model.delay + (0.3 if self.actuator.takes_torque else self.model.inertia[0])

    def snapshot(self) -> dict[str, Array]:
        """A copy of all that has been learned."""
        fit, (calibration, doubt) = self.model.fit, self.estimator.calibration
        return {
            "weights": fit.values.copy(),
            "weight_deviations": np.sqrt(fit.covariance.diagonal()),
            "calibration": calibration,
            "calibration_deviations": doubt,
        }

    def restore(self, snapshot: dict[str, Array]) -> None:
        self.model.fit.values[:] = snapshot["weights"]
        self.model.fit.covariance = np.diag(snapshot["weight_deviations"] ** 2)
        self.model.read()
        self.estimator.calibrate(snapshot["calibration"], snapshot["calibration_deviations"])

    def checked(self, model: Any) -> dict[str, Array]:
        return {name: np.array(values) for name, values in model.items()}

    def learned(self) -> dict[str, float]:
        model, robot, state = self.model, self.actuator.robot, self.estimator.state
        if self.actuator.takes_torque:
            dynamics = {
                "mass_kg": robot.mass * model.inertia[0] / model.nominal_inertia[0],
                "inertia_kg_m2": robot.inertia * model.inertia[1] / model.nominal_inertia[1],
            }
        else:
            dynamics = {"lag_s": model.inertia[0], "turn_lag_s": model.inertia[1]}
        radius = 1 + float(state[RADIUS])
        return dynamics | {
            "delay_s": model.delay,
            "radius_scale": radius,
            "track_scale": radius / (1 + float(state[TRACK])),
            "side_slip_s": self.estimator.slip,
        }

    def observe(self, t: float, dt: float, period: float, now: Reference, learning: bool) -> None:
        """Learn from the newest estimate, at `t`, where the reference is `now`."""
        estimator, model = self.estimator, self.model
        speed = self.actuator.scaled(estimator.v, estimator.omega)
        planned = self.actuator.scaled(now.v, now.omega + estimator.slip * now.turn_accel)
        model.observe(t, dt, speed, learning)
        self._caution = DOUBT if learning else FROZEN_DOUBT
        bandwidth = self.bandwidth(period)
        for channel, observer in enumerate(self.observers):
            observer.set_model(model.inertia[channel], model.damping[channel], model.delay)
            surplus = speed[channel] - planned[channel]
            observer.update(t, surplus, SPEED_FILTER * bandwidth, (DISTURBANCE if learning else FROZEN_DIST) * bandwidth)

    def drive(
        self,
        error: Pose,
        ahead: Reference,
        dt: float,
        period: float,
        speed_limit: float | None,
        insist: bool,
    ) -> None:
        """Send an effort. `ahead` is the reference in the middle of the time that it will act.

        Unless told to `insist`, it leaves disturbances alone, so as not to fight whatever holds
        or slows the robot.
        """
        actuator, model, slip = self.actuator, self.model, self.estimator.slip
        bandwidth = self.bandwidth(period)
        (drive, gained), (turn, turned) = self.observers[0].predict(), self.observers[1].predict()
        planned = actuator.scaled(ahead.v, ahead.omega + slip * ahead.turn_accel)
        planned_accel = actuator.scaled(ahead.accel, ahead.turn_accel + slip * ahead.turn_jerk)
        extra, extra_accel = self._feedback(
            error, ahead, (drive, turn), (gained, turned), bandwidth
        )

        top = actuator.top_speed
        if speed_limit is not None:
            top = min(top[0], speed_limit * actuator.per_v), top[1]
        asked = planned[0] + extra[0], planned[1] + extra[1]
        wanted = self.wanted = shrink(asked, top, 1.0)
        accel = planned_accel[0] + extra_accel[0], planned_accel[1] + extra_accel[1]
        if wanted is not asked:
            accel = ZERO

        feed_forward = model.network.forward(self._features(planned, planned_accel, dt)).tolist()
        corrections = []
        for channel, surplus in enumerate((drive, turn)):
            inertia, damping = model.inertia[channel], model.damping[channel]
            shortfall = wanted[channel] - planned[channel] - surplus
            push = accel[channel] + max(SPEED_LOOP * bandwidth, damping / inertia) * shortfall
            if actuator.takes_torque:
                push = clip(push, actuator.top_accel[channel])
            correction = inertia * (push - planned_accel[channel]) + damping * surplus
            corrections.append(correction - insist * self.observers[channel].disturbance)
        effort = feed_forward[0] + corrections[0], feed_forward[1] + corrections[1]
        sent = self._send(effort, dt, speed_limit)
        self.observers[0].sent(sent[0] - feed_forward[0])
        self.observers[1].sent(sent[1] - feed_forward[1])

    def boost_covariance(self) -> Array:
        return np.array([[DEAD_BAND**2]])

    def boost(self, left: float, right: float) -> tuple[Pair, list[float], list[float]]:
        """What to add to each wheel's effort, and for each wheel its gradient by theta."""
        band = self.model.boost_weights.item()
        width = BAND_WIDTH + BAND_SHARE * band
        left, right = math.tanh(left / width), math.tanh(right / width)
        return (band * left, band * right), [left], [right]

    def _send(self, effort: Pair, dt: float, speed_limit: float | None) -> Pair:
        """Boost the effort and send it. Returns as much of it as the limits let through."""
        (left, right), by_left, by_right = self.boost(*to_wheels(effort))
        boost = from_wheels(left, right)
        asked = effort[0] + boost[0], effort[1] + boost[1]
        self.actuator.send(asked, dt, speed_limit)
        sent = self.actuator.effort
        shares = 0.5, 0.5
        if sent != asked:  # a wheel may still be on its way across the band
            a, b = to_wheels(sent)
            shares = clip(a / (left or 1e-9), 1.0) / 2, clip(b / (right or 1e-9), 1.0) / 2
            boost = from_wheels(2 * shares[0] * left, 2 * shares[1] * right)
        pairs = [(shares[0] * a, shares[1] * b) for a, b in zip(by_left, by_right, strict=True)]
        self.model.sent = [sent[0], *[b + a for a, b in pairs], sent[1], *[b - a for a, b in pairs]]
        return sent[0] - boost[0], sent[1] - boost[1]

    def _feedback(
        self, error: Pose, ahead: Reference, surplus: Pair, gained: Pair, bandwidth: float
    ) -> tuple[Pair, Pair]:
        """The speed to add to the reference's, and its derivative."""
        actuator, estimator, delay = self.actuator, self.estimator, self.model.delay
        robot, v, omega = actuator.robot, ahead.v, ahead.omega
        surplus_v, surplus_omega = surplus[0] / actuator.per_v, surplus[1] / actuator.per_omega
        fade = v / (v * v + (FADE_SPEED / actuator.per_v) ** 2)  # 1 / v, but zero at rest

        # The errors when the effort takes effect. The heading leads by the angle of side-slip.
        heading = error.yaw + estimator.slip * (omega - ahead.turn_accel * delay)
        creep = estimator.offset * omega - estimator.drift_side
        turned = gained[1] / actuator.per_omega
        lateral = error.y + delay * (v * math.sin(heading - turned / 2) + creep - omega * error.x)
        heading -= turned
        behind = v * (math.cos(heading) - 1)
        along = error.x + delay * (behind + omega * error.y) - gained[0] / actuator.per_v

        accel, turn_accel = (
            limit * (AUTHORITY if actuator.takes_torque else min(AUTHORITY, JERK / (lag * bandwidth)))
            for limit, lag in zip((robot.max_accel, robot.max_turn_accel), self.model.inertia)
        )
        catch_up, slope = closing_speed(along, bandwidth, accel)
        extra_v = behind + catch_up
        extra_accel = slope * (behind + omega * lateral - surplus_v)

        sideways, slope = closing_speed(lateral, LATERAL * bandwidth, accel / 2)
        tilt = (sideways + creep) * fade / MAX_APPROACH
        approach = MAX_APPROACH * math.tanh(tilt)
        lateral_rate = v * math.sin(heading) + creep - (omega + surplus_omega) * along
        approach_rate = slope * lateral_rate * fade * (1 - math.tanh(tilt) ** 2)
        steer, slope = closing_speed(heading + approach, bandwidth, turn_accel)
        extra_turn_accel = slope * (approach_rate - surplus_omega)
        return actuator.scaled(extra_v, steer), actuator.scaled(extra_accel, extra_turn_accel)
