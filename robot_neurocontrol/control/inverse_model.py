"""The FEL network as an inverse model: the effort that a motion needs, learned while driving."""

import math
from bisect import bisect

import numpy as np

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair, clip
from robot_neurocontrol.networks.fel import FelNetwork
from robot_neurocontrol.networks.least_squares import LeastSquares

# Columns of the weights. Of each pair, driving comes first and turning second.
SPEED, ACCEL, SLOW_ACCEL, DIRECTION, CENTRIFUGAL, FEATURES = 0, 2, 4, 6, 8, 10
# What is learned: both rows of weights, then these, which belong to the drive.
DEAD_BAND, SAG, DELAY, SIZE = range(2 * FEATURES, 2 * FEATURES + 4)

NOMINAL_LAG = 0.1  # s
NOMINAL_DELAY, DELAY_DEVIATION, MAX_DELAY = 0.03, 0.06, 0.4  # s
SLOW_TIME = 0.5  # s; about the integral time of a base's own speed loop
DIRECTION_WIDTH = 0.02  # of the top speed
BAND_WIDTH = 0.01  # of full scale
CUTOFF = 10.0  # rad/s
NOISE = 1e-7  # s; least density of the filtered error that no weight explains
NOISE_TIME = 0.1
MEMORY = 100.0  # s
SURPRISE = 0.025
ALIKE = 0.7
FRICTION = 0.04
VFRICTION = 0.01
DB = 0.04
SG = 0.1
CROSS = 0.2
ERR_TIME = 0.5
VSPEED = 0.05
PI = 0.6
WIDE = 2.5
WIDE_T = 1.0
PI0 = 0.4
EXACT = 0


def directions(pair: Pair, width: float) -> Pair:
    """The smooth sign of each wheel's share of a pair, as a pair again."""
    left, right = math.tanh((pair[0] - pair[1]) / width), math.tanh((pair[0] + pair[1]) / width)
    return (right + left) / 2, (right - left) / 2


def squares(pair: Pair) -> Pair:
    left, right = pair[0] - pair[1], pair[0] + pair[1]
    left, right = left * abs(left), right * abs(right)
    return (right + left) / 2, (right - left) / 2


class InverseModel:
    """effort(t - delay) = W phi(motion(t)), fitted to what was sent and what was measured.

    Both sides go through the same third-order low-pass, which also yields the accelerations.
    """

    def __init__(self, actuator: Actuator) -> None:
        self._curvature = actuator.per_v / actuator.per_omega * actuator.robot.max_wheel_speed
        nominal, deviation = np.zeros((2, FEATURES)), np.zeros((2, FEATURES))
        torque = actuator.takes_torque
        self.nominal_inertia = actuator.nominal_inertia if torque else (NOMINAL_LAG, NOMINAL_LAG)
        for own, inertia in enumerate(self.nominal_inertia):
            other, row = 1 - own, deviation[own]
            nominal[own, SPEED + own], nominal[own, ACCEL + own] = not torque, inertia
            row[SPEED + own] = 0.5 * inertia if torque else VSPEED
            row[SPEED + other] = CROSS * row[SPEED + own]
            row[ACCEL + own], row[ACCEL + other] = (WIDE_T if torque else WIDE) * inertia, CROSS * inertia
            nominal[own, SLOW_ACCEL + own] = 0.0 if torque else -PI0 * inertia
            row[SLOW_ACCEL + own] = 0.0 if torque else WIDE * inertia
            row[DIRECTION + own] = FRICTION if torque else VFRICTION
            row[DIRECTION + other] = CROSS * row[DIRECTION + own]
            row[CENTRIFUGAL + own] = CROSS * inertia * (1 if torque else 0.3)
        low, high = nominal - 8 * deviation, nominal + 8 * deviation
        for own, inertia in enumerate(self.nominal_inertia):
            low[own, ACCEL + own], high[own, ACCEL + own] = 0.2 * inertia, 20 * inertia
            low[own, SPEED + own] = 0.0 if torque else 0.5
        self.fit = LeastSquares(
            np.append(nominal, (0, 0, NOMINAL_DELAY)),
            np.append(deviation, (DB, SG, DELAY_DEVIATION)),
            np.append(low, (0, 0, 0)),
            np.append(high, (0.2, 0.6, MAX_DELAY)),
        )
        prior = self.fit.prior
        for i in (SPEED, ACCEL, SLOW_ACCEL, DIRECTION):
            j = FEATURES + i + 1
            prior[i, j] = prior[j, i] = ALIKE * math.sqrt(prior[i, i] * prior[j, j])
        for i in ACCEL, FEATURES + ACCEL + 1:
            for j in SLOW_ACCEL, FEATURES + SLOW_ACCEL + 1:
                same = 1 if j == i + 2 else ALIKE
                prior[i, j] = prior[j, i] = -PI * same * math.sqrt(prior[i, i] * prior[j, j])
        self.fit.covariance = prior.copy()
        self._change = prior.copy()
        self._change[DEAD_BAND:, DEAD_BAND:] = 0
        self.network = FelNetwork(nominal)
        self.network.weights = self.fit.values[:DEAD_BAND].reshape(2, FEATURES)  # a view
        self._jacobian = np.zeros((2, SIZE))
        self._error = 0.0
        self.read()
        self.restart(0.0, ZERO, ZERO)

    def read(self) -> None:
        """Copy out the few values that the feedback needs at every step."""
        values = self.fit.values.tolist()
        self.damping = values[SPEED], values[FEATURES + SPEED + 1]
        if EXACT:
            self.damping = (self.damping[0] + values[SLOW_ACCEL] / SLOW_TIME, self.damping[1] + values[FEATURES + SLOW_ACCEL + 1] / SLOW_TIME)
        self.inertia = values[ACCEL], values[FEATURES + ACCEL + 1]
        self.dead_band, self.sag, self.delay = values[DEAD_BAND:]
        self.delay_doubt = math.sqrt(self.fit.covariance[-1, -1])

    @property
    def accel(self) -> list[float]:
        return self._filter[2, ACCEL : ACCEL + 2].tolist()

    def features(self, speed: Pair, accel: Pair, slow_speed: Pair) -> list[float]:
        """phi. `slow_speed` is the speed low-passed over `SLOW_TIME`."""
        drive, turn = speed
        omega = turn * self._curvature
        return [
            *speed,
            *accel,
            (drive - slow_speed[0]) / SLOW_TIME,
            (turn - slow_speed[1]) / SLOW_TIME,
            *directions(speed, DIRECTION_WIDTH),
            turn * omega,
            drive * omega,
        ]

    def boosted(self, effort: Pair) -> Pair:
        sign, square = directions(effort, BAND_WIDTH + 0.1 * self.dead_band), squares(effort)
        return (
            effort[0] + self.dead_band * sign[0] + self.sag * square[0],
            effort[1] + self.dead_band * sign[1] + self.sag * square[1],
        )

    def _drive_terms(self, sent: Pair) -> list[float]:
        band = max(self.dead_band, 0.01)
        left, right = sent[0] - sent[1], sent[0] + sent[1]
        a, b = clip(left / band, 1.0), clip(right / band, 1.0)
        left, right = left - a * self.dead_band, right - b * self.dead_band
        left, right = (2 * u / (1 + math.sqrt(1 + 4 * self.sag * abs(u))) for u in (left, right))
        c, d = left * abs(left), right * abs(right)
        return [*sent, (a + b) / 2, (b - a) / 2, (c + d) / 2, (d - c) / 2]

    def restart(self, t: float, speed: Pair, effort: Pair) -> None:
        """Forget the signals' past, as if they had long been steady."""
        self._speed = self._slow_speed = speed
        self._filter = np.tile([*self.features(speed, ZERO, speed), *self._drive_terms(effort)], (4, 1))
        self._times, self._efforts = [t - MAX_DELAY - 1, t], [self._filter[1:3, FEATURES:]] * 2
        self._trusted_from = t + (0.0 if max(map(abs, speed + effort)) < 0.05 else 1.0)

    def observe(self, t: float, dt: float, speed: Pair, effort: Pair, learning: bool) -> None:
        """Take in the speed measured at `t`, and the effort that was held until then."""
        last, slow = self._speed, self._slow_speed
        mean = (last[0] + speed[0]) / 2, (last[1] + speed[1]) / 2
        accel = (speed[0] - last[0]) / dt, (speed[1] - last[1]) / dt
        self._speed, self._slow_speed = speed, follow_slowly(slow, mean, dt)
        self._filter[3] = self.features(mean, accel, follow_slowly(slow, mean, dt / 2)) + self._drive_terms(effort)

        # Three equal first-order stages in a row, exact for an input that is held.
        p = CUTOFF * dt
        a = math.exp(-p)
        b, c = a * p, a * p * p / 2
        stages = ((a, 0, 0, 1 - a), (b, a, 0, 1 - a - b), (c, b, a, 1 - a - b - c), (0, 0, 0, 1))
        self._filter = np.dot(stages, self._filter)
        self._times.append(t)
        self._efforts.append(self._filter[1:3, FEATURES:])
        if self._times[1] < t - MAX_DELAY:
            del self._times[0], self._efforts[0]
        if learning and t >= self._trusted_from:
            self._learn(t, dt)

    def _learn(self, t: float, dt: float) -> None:
        """The error is the effort applied less the network's output, as in Eq. 13 of Lee et al."""
        then = t - self.delay
        index = min(bisect(self._times, then), len(self._times) - 1)
        start, end = self._times[index - 1], self._times[index]
        old, new = self._efforts[index - 1 : index + 1]
        second, third = (old + (then - start) / (end - start) * (new - old)).tolist()
        features, jacobian = self._filter[2, :FEATURES], self._jacobian
        jacobian[0, :FEATURES] = jacobian[1, FEATURES:DEAD_BAND] = features
        modelled = self.network.forward(features).tolist()
        error = []
        for c in 0, 1:
            now = third[c] - self.dead_band * third[2 + c] - self.sag * third[4 + c]
            before = second[c] - self.dead_band * second[2 + c] - self.sag * second[4 + c]
            jacobian[c, DEAD_BAND:] = third[2 + c], third[4 + c], CUTOFF * (before - now)
            error.append(now - modelled[c])
        size = error[0] ** 2 + error[1] ** 2
        self._error = max(size, self._error + (size - self._error) * min(dt / ERR_TIME, 1))
        fit = self.fit
        fit.relax(dt / MEMORY, fit.prior)
        fit.covariance += min(size / SURPRISE**2, 3.0) * dt * self._change
        fit.update(jacobian, error, (NOISE + NOISE_TIME * self._error) / dt)
        self.read()


def follow_slowly(slow: Pair, speed: Pair, dt: float) -> Pair:
    share = 1 - math.exp(-dt / SLOW_TIME)
    return slow[0] + share * (speed[0] - slow[0]), slow[1] + share * (speed[1] - slow[1])
