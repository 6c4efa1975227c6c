"""The FEL network as an inverse model: the effort that a motion needs, learned while driving."""

import math
from bisect import bisect

import numpy as np

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair
from robot_neurocontrol.networks.fel import FelNetwork
from robot_neurocontrol.networks.least_squares import LeastSquares

# Columns of the weights. Of each pair, driving comes first and turning second.
SPEED, ACCEL, SLOW_ACCEL, DIRECTION, CENTRIFUGAL, FEATURES = 0, 2, 4, 6, 8, 10

NOMINAL_LAG = 0.1  # s
NOMINAL_DELAY, DELAY_DEVIATION, MAX_DELAY = 0.03, 0.06, 0.4  # s
SLOW_TIME = 0.5  # s; about the integral time of a base's own speed loop
DIRECTION_WIDTH = 0.02  # of the top speed
CUTOFF = 10.0  # rad/s
NOISE = 3e-6  # s; density of the filtered error that no weight explains
MEMORY = 30.0  # s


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
            row[SPEED + own], row[SPEED + other] = 0.1, 0.02
            row[ACCEL + own], row[ACCEL + other] = inertia, 0.2 * inertia
            row[SLOW_ACCEL + own] = 0.0 if torque else inertia
            row[DIRECTION + own], row[DIRECTION + other] = 0.04, 0.01
            row[CENTRIFUGAL + own] = 0.2 * inertia
        low, high = nominal - 5 * deviation, nominal + 5 * deviation
        for own, inertia in enumerate(self.nominal_inertia):
            low[own, ACCEL + own], high[own, ACCEL + own] = 0.2 * inertia, 12 * inertia
            low[own, SPEED + own] = 0.0 if torque else 0.5
        self.fit = LeastSquares(
            np.append(nominal, NOMINAL_DELAY),
            np.append(deviation, DELAY_DEVIATION),
            np.append(low, 0.0),
            np.append(high, MAX_DELAY),
        )
        self.network = FelNetwork(nominal)
        self.network.weights = self.fit.values[:-1].reshape(2, FEATURES)  # a view
        self._jacobian = np.zeros((2, 2 * FEATURES + 1))
        self.read()
        self.restart(0.0, ZERO, ZERO)

    def read(self) -> None:
        """Copy out the few values that the feedback needs at every step."""
        values = self.fit.values.tolist()
        self.damping = values[SPEED], values[FEATURES + SPEED + 1]
        self.inertia = values[ACCEL], values[FEATURES + ACCEL + 1]
        self.delay: float = values[-1]
        self.delay_doubt = math.sqrt(self.fit.covariance[-1, -1])

    def features(self, speed: Pair, accel: Pair, slow_speed: Pair) -> list[float]:
        """phi. `slow_speed` is the speed low-passed over `SLOW_TIME`."""
        drive, turn = speed
        left = math.tanh((drive - turn) / DIRECTION_WIDTH)
        right = math.tanh((drive + turn) / DIRECTION_WIDTH)
        omega = turn * self._curvature
        return [
            *speed,
            *accel,
            (drive - slow_speed[0]) / SLOW_TIME,
            (turn - slow_speed[1]) / SLOW_TIME,
            (right + left) / 2,
            (right - left) / 2,
            turn * omega,
            drive * omega,
        ]

    def restart(self, t: float, speed: Pair, effort: Pair) -> None:
        """Forget the signals' past, as if they had long been steady."""
        self._speed = self._slow_speed = speed
        self._filter = np.tile([*self.features(speed, ZERO, speed), *effort], (4, 1))
        self._times, self._efforts = [t - MAX_DELAY - 1, t], [(*effort, 0.0, 0.0)] * 2
        self._trusted_from = t + (0.0 if max(map(abs, speed + effort)) < 0.05 else 1.0)

    def observe(self, t: float, dt: float, speed: Pair, effort: Pair, learning: bool) -> None:
        """Take in the speed measured at `t`, and the effort that was held until then."""
        last, slow = self._speed, self._slow_speed
        mean = (last[0] + speed[0]) / 2, (last[1] + speed[1]) / 2
        accel = (speed[0] - last[0]) / dt, (speed[1] - last[1]) / dt
        self._speed, self._slow_speed = speed, follow_slowly(slow, mean, dt)
        self._filter[3] = [*self.features(mean, accel, follow_slowly(slow, mean, dt / 2)), *effort]

        # Three equal first-order stages in a row, exact for an input that is held.
        p = CUTOFF * dt
        a = math.exp(-p)
        b, c = a * p, a * p * p / 2
        stages = ((a, 0, 0, 1 - a), (b, a, 0, 1 - a - b), (c, b, a, 1 - a - b - c), (0, 0, 0, 1))
        self._filter = np.dot(stages, self._filter)
        (second_drive, second_turn), (drive, turn) = self._filter[1:3, FEATURES:].tolist()
        self._times.append(t)
        self._efforts.append(
            (drive, turn, CUTOFF * (second_drive - drive), CUTOFF * (second_turn - turn))
        )
        if self._times[1] < t - MAX_DELAY:
            del self._times[0], self._efforts[0]
        if learning and t >= self._trusted_from:
            self._learn(t, dt)

    def _learn(self, t: float, dt: float) -> None:
        """The error is the effort applied less the network's output, as in Eq. 13 of Lee et al."""
        then = t - self.delay
        index = min(bisect(self._times, then), len(self._times) - 1)
        start, end = self._times[index - 1], self._times[index]
        share = (then - start) / (end - start)
        drive, turn, drive_rate, turn_rate = (
            old + share * (new - old)
            for old, new in zip(self._efforts[index - 1], self._efforts[index], strict=True)
        )
        features, jacobian = self._filter[2, :FEATURES], self._jacobian
        jacobian[0, :FEATURES] = jacobian[1, FEATURES:-1] = features
        jacobian[0, -1], jacobian[1, -1] = drive_rate, turn_rate
        modelled = self.network.forward(features).tolist()
        self.fit.relax(dt / MEMORY, self.fit.prior)
        self.fit.update(jacobian, (drive - modelled[0], turn - modelled[1]), NOISE / dt)
        self.read()


def follow_slowly(slow: Pair, speed: Pair, dt: float) -> Pair:
    share = 1 - math.exp(-dt / SLOW_TIME)
    return slow[0] + share * (speed[0] - slow[0]), slow[1] + share * (speed[1] - slow[1])
