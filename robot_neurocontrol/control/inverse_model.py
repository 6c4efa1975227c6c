"""The FEL network as an inverse model: the effort that a motion needs, learned while driving."""

import math
from bisect import bisect

import numpy as np
from scipy.linalg import block_diag

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair
from robot_neurocontrol.control.features import ACCEL, FEATURES, SPEED, Features, prior
from robot_neurocontrol.networks import Array
from robot_neurocontrol.networks.fel import FelNetwork
from robot_neurocontrol.networks.least_squares import LeastSquares

WEIGHTS = 2 * FEATURES
NOMINAL_DELAY, DELAY_DEVIATION, MAX_DELAY = 0.045, 0.06, 0.4  # s
CUTOFF, CUTOFF_STEP = 10.0, 0.5  # rad/s, and at most rad per sample, or the delay has an alias
NOISE = 1e-7  # s; the least density of the filtered error that no weight explains
ERROR_TIME = 0.1  # s for which that error stays alike
ERROR_MEMORY = 0.5  # s
MEMORY = 1000.0  # s for the covariance to grow back to its prior
SURPRISE = 0.025  # an error of this size for one second makes the weights as unsure as at first
LEARN_PERIOD = 0.045  # s at least; behind the filter, closer samples say nothing new
RELAX_PERIOD = 0.09  # s
EXCITING = 0.002, 0.08  # 1/s; planned or measured accelerations that have something to teach
AFTERMATH = 2.0  # s for which there still is
FAINT = 0.015  # 1/s; a smaller acceleration may be noise, so it says nothing of the mass
BOOST_BOUND = 3.0  # deviations


def low_pass(p: float) -> tuple[tuple[float, ...], ...]:
    """Advances three equal first-order stages in a row and their input, which is held.

    It is exact. `p` is the time step times the cutoff.
    """
    a = math.exp(-p)
    b, c = a * p, a * p * p / 2
    return (
        (a, 0.0, 0.0, 1 - a),
        (b, a, 0.0, 1 - a - b),
        (c, b, a, 1 - a - b - c),
        (0.0, 0.0, 0.0, 1.0),
    )


class InverseModel:
    """Fits  sent(t - delay) - theta' beta(t - delay) = W phi(motion(t)).

    The learned values are W, then theta, then the delay. beta is the law's basis for the boost
    that takes a wheel across its dead band. Both sides go through the same third-order low-pass.
    Noise that the feedback passes on would bias theta, so it is fitted along an instrument z.
    """

    def __init__(self, actuator: Actuator, boost_prior: Array) -> None:
        self._actuator = actuator
        nominal, covariance, low, high = prior(actuator)
        bound = BOOST_BOUND * np.sqrt(boost_prior.diagonal())
        self.fit = LeastSquares(
            np.r_[nominal, 0 * bound, NOMINAL_DELAY],
            block_diag(covariance, boost_prior, DELAY_DEVIATION**2),
            np.r_[low, 0 * bound, 0.0],
            np.r_[high, bound, MAX_DELAY],
        )
        # A load or a floor changes suddenly. The drive and its delay do not.
        self._change = block_diag(covariance, 0 * boost_prior, 0.0)
        self.network = FelNetwork(np.zeros((2, FEATURES)))
        self.network.weights = self.fit.values[:WEIGHTS].reshape(2, FEATURES)  # views
        self.boost_weights = self.fit.values[WEIGHTS:-1]
        self._jacobian = np.zeros((2, self.fit.values.size))
        self.error, self.cutoff = ZERO, CUTOFF
        self._unread = self._error_size = self._surprise = self._unrelaxed = 0.0
        self.read()

    def set_period(self, period: float) -> None:
        self.cutoff = min(CUTOFF, CUTOFF_STEP / period)

    def read(self) -> None:
        """Copy out the few values that the feedback needs at every step."""
        values = self.fit.values.tolist()
        self.damping: Pair = values[SPEED], values[FEATURES + SPEED + 1]
        self.inertia: Pair = values[ACCEL], values[FEATURES + ACCEL + 1]
        self.lag = 0.0 if self._actuator.takes_torque else max(self.inertia)  # s
        self.delay: float = values[-1]
        self.delay_doubt = math.sqrt(self.fit.covariance[-1, -1])

    @property
    def boost_doubt(self) -> float:
        """The deviation of the dead band."""
        return math.sqrt(self.fit.covariance.diagonal()[WEIGHTS:-1].min())

    @property
    def accel(self) -> list[float]:
        """The measured accelerations, filtered."""
        accel: list[float] = self._filter[2, ACCEL : ACCEL + 2].tolist()
        return accel

    def restart(self, t: float, speed: Pair) -> None:
        """Forget the signals' past. In motion, the filter must settle before learning goes on."""
        self._speed, self._features = speed, Features(self._actuator, speed)
        effort, nothing = self._actuator.effort, (0.0,) * 2 * self.boost_weights.size
        self.sent = effort[0], *nothing, effort[1], *nothing  # for each channel: effort, beta, z
        self._filter = np.tile(self._features(speed, ZERO, 0.0) + self.sent, (4, 1))
        self._times, self._past = [t - 2 * MAX_DELAY], [self._filter[:, FEATURES:].copy()]
        self._excited = [-math.inf, -math.inf]
        self.settled_at = t + (0.0 if max(map(abs, speed + effort)) < 0.05 else 10 / self.cutoff)

    def observe(
        self, t: float, dt: float, speed: Pair, planned_accel: Pair, learning: bool
    ) -> None:
        """Take in the speed measured at `t`. What is in `sent` was held until then.

        In steady motion a channel shows only noise and the feedback's answer to it. That would
        teach the inverse of the feedback, so such a channel neither learns nor forgets.
        """
        last, self._speed = self._speed, speed
        mean = (last[0] + speed[0]) / 2, (last[1] + speed[1]) / 2
        accel = (speed[0] - last[0]) / dt, (speed[1] - last[1]) / dt
        self._filter[3] = self._features(mean, accel, dt) + self.sent
        self._times.append(t - dt)
        self._past.append(self._filter[:, FEATURES:])
        self._filter = np.dot(low_pass(self.cutoff * dt), self._filter)
        if self._times[1] < t - MAX_DELAY:
            del self._times[0], self._past[0]
        self._unread += dt
        if self._unread < LEARN_PERIOD:
            return
        dt, self._unread, self.error = self._unread, 0.0, ZERO
        for i, measured in enumerate(self.accel):
            if abs(planned_accel[i]) > EXCITING[0] or abs(measured) > EXCITING[1]:
                self._excited[i] = t
        if learning and self.settled_at <= t < max(self._excited) + AFTERMATH:
            self._learn(t, dt)

    def _learn(self, t: float, dt: float) -> None:
        """The error is the effort applied less the network's output: Eq. 13 of Lee et al."""
        then, cutoff = t - self.delay, self.cutoff
        index = bisect(self._times, then) - 1
        stages = low_pass(cutoff * (then - self._times[index]))[1:3]
        past = np.dot(stages, self._past[index]).reshape(4, -1)
        z = 1 + self.boost_weights.size
        *second, drive, turn = (past[:, 0] - past[:, 1:z].dot(self.boost_weights)).tolist()
        features, jacobian = self._filter[2, :FEATURES], self._jacobian
        jacobian[0, :FEATURES] = jacobian[1, FEATURES:WEIGHTS] = features
        for i in ACCEL, ACCEL + 1:
            if abs(features[i]) < FAINT:
                jacobian[0, i] = jacobian[1, FEATURES + i] = 0.0
        jacobian[:, WEIGHTS:-1] = past[2:, z:]
        # The third stage's input less its output is its rate of change.
        jacobian[0, -1], jacobian[1, -1] = cutoff * (second[0] - drive), cutoff * (second[1] - turn)
        if t > (oldest := min(self._excited)) + AFTERMATH:
            jacobian[self._excited.index(oldest)] = 0.0
        modelled = self.network.forward(features).tolist()
        error = self.error = drive - modelled[0], turn - modelled[1]

        # A large error frees the weights, and counts as noise for the drive and the delay.
        size = error[0] ** 2 + error[1] ** 2
        self._error_size += (size - self._error_size) * min(dt / ERROR_MEMORY, 1.0)
        self._error_size = max(self._error_size, size)
        self._surprise += min(size / SURPRISE**2, 3.0) * dt
        self._unrelaxed += dt
        fit = self.fit
        if self._unrelaxed > RELAX_PERIOD:
            fit.relax(self._unrelaxed / MEMORY)
            fit.covariance += self._surprise * self._change
            self._unrelaxed = self._surprise = 0.0
        fit.update(jacobian, error, (NOISE + ERROR_TIME * self._error_size) / dt)
        self.read()
