"""The neurointerface of Lee et al. (2005), and a variant whose weights converge."""

import math

import numpy as np

from robot_neurocontrol.networks.fel import FelNetwork
from robot_neurocontrol.papers.fel_plant import (
    DISTURBANCE,
    OFFSET,
    PERIOD,
    ROBOT,
    TURNING_INERTIA,
    centre,
    pose_rate,
)
from robot_neurocontrol.papers.law import Law
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.signals import Reference, State, TorqueCommand, wrap

KP, KD = 2.0, 0.4  # Table 1
INITIAL_WEIGHT = 0.01  # each is drawn from zero to this
MIXING = [[1, 1], [1, -1]]  # s1 to s4; the outputs are right, left
CONNECTED = [[1, 0, 1, 0, 1, 0], [0, 1, 0, 1, 0, 1]]  # w1 to w6
WEIGHTS = ["w1", "w2", "w3", "w4"]  # w5 = w3 and w6 = w4


def ideal_weights(load: float = 1.0) -> list[float]:
    """w1 to w4 of Eq. 12, with mass and inertia multiplied by `load`."""
    forward, turning = ROBOT.wheel_radius / 2, ROBOT.wheel_radius / ROBOT.wheel_separation
    w3, w4 = forward * ROBOT.mass / PERIOD, turning * TURNING_INERTIA / PERIOD
    return [forward, turning, load * w3, load * w4]


def pd_twist(reference: Reference, state: State) -> tuple[float, float]:
    """v_PD of Eq. 6 and 7."""
    goal, q = centre(*reference[:3]), centre(*state[1:4])
    errors = goal.x - q.x, goal.y - q.y, wrap(goal.yaw - q.yaw)
    rates = zip(pose_rate(*reference[2:5]), pose_rate(*state[3:]), strict=True)
    x, y, turn = (
        KP * e + KD * (want - have) for e, (want, have) in zip(errors, rates, strict=True)
    )
    cos, sin = math.cos(goal.yaw), math.sin(goal.yaw)
    return cos * x + sin * y, (OFFSET * (cos * y - sin * x) + turn) / (1 + OFFSET**2)


class FelLaw(Law):
    """A PD compensator, and a 6-2-2 network that learns from its torque."""

    period = PERIOD
    max_error = 10.0
    zero = TorqueCommand(0.0, 0.0)

    learning_rate = 0.3
    lead = 0.0  # s by which the network's speeds are ahead of the reference
    input_scale = 1.0  # multiplies those speeds
    learns_saturated = True

    def __init__(self, seed: int) -> None:
        super().__init__()
        w = np.random.default_rng(seed).uniform(0, INITIAL_WEIGHT, 4)
        self.network = FelNetwork([[*w, *w[2:]]] * 2, MIXING, CONNECTED)
        self._restart()

    def _restart(self) -> None:
        self._last_twist = self._feedback = (0.0, 0.0)

    def _pd_accelerations(self, v: float, omega: float) -> tuple[float, float]:
        """The rate of v_PD, as in Eq. 8."""
        (last_v, last_omega), self._last_twist = self._last_twist, (v, omega)
        return (v - last_v) / PERIOD, (omega - last_omega) / PERIOD

    def _control(self, schedule: Schedule, t: float, state: State) -> TorqueCommand:
        accel, turn_accel = self._pd_accelerations(*pd_twist(schedule.sample(t), state))
        left, right = ROBOT.torques(ROBOT.mass * accel, TURNING_INERTIA * turn_accel)  # Eq. 5, 8
        self._feedback = feedback = right, left

        now, before = schedule.sample(t + self.lead), schedule.sample(t + self.lead - PERIOD)
        speeds = [self.input_scale * s for s in (now.v, now.omega, -before.v, -before.omega)]
        torques = self.network.forward([DISTURBANCE, DISTURBANCE, *speeds]) + feedback  # Eq. 9
        limit = ROBOT.max_torque
        right, left = (min(max(torque, -limit), limit) for torque in torques.tolist())

        if self.learning and (self.learns_saturated or max(abs(left), abs(right)) < limit):
            # w5 = w3 and w6 = w4, so each of a pair takes both of their updates (Eq. 18).
            pairs = [speeds[0] + speeds[2], speeds[1] + speeds[3]] * 2
            self.network.update([DISTURBANCE, DISTURBANCE, *pairs], feedback, self.learning_rate)
        return TorqueCommand(left, right)

    def learned(self) -> dict[str, float]:
        """The weights in the units of Tables 2 and 3, and tau_PD."""
        (w1, _, w3, *_), (_, w2, _, w4, *_) = self.network.weights.tolist()
        right, left = self._feedback
        values = w1, w2, w3 * self.input_scale, w4 * self.input_scale
        weights = dict(zip(WEIGHTS, values, strict=True))
        return weights | {"feedback_right_nm": right, "feedback_left_nm": left}


class ConvergingFelLaw(FelLaw):
    """Not the paper's: three changes that take w3 and w4 to their ideal values.

    The feedback is not differentiated, the input is an acceleration, and it is that of the
    period in which the torque will act.
    """

    feedback_gain = 25.0  # 1/s
    input_scale = 1 / PERIOD
    lead = PERIOD
    learning_rate = 0.03
    learns_saturated = False

    def _pd_accelerations(self, v: float, omega: float) -> tuple[float, float]:
        return self.feedback_gain * v, self.feedback_gain * omega
