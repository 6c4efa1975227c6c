"""The `wfnn` law: the network of Oh et al. learns the drive, behind the same inverse model."""

from collections import deque

import numpy as np

from robot_neurocontrol.control.actuator import Actuator, clip, to_wheels
from robot_neurocontrol.control.estimator import Estimator
from robot_neurocontrol.control.fel import BAND_WIDTH, DEAD_BAND, Boost, Fel
from robot_neurocontrol.control.memory import Learned
from robot_neurocontrol.networks import Array, wfnn
from robot_neurocontrol.signals import Reference

# Two wavelets for each wheel's effort, at -CENTRE and CENTRE. Their memberships change over as
# tanh(effort / BAND_WIDTH), so there is one rule for each way that the two wheels can push.
CENTRE = 5.0
WIDTH = (CENTRE * BAND_WIDTH) ** 0.5
DIRECTIONS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])  # of each wheel, in each rule
# omega over theta, so that theta is a wheel's dead band under a rule.
SCALE = DIRECTIONS * DIRECTIONS.prod(0) * (WIDTH / CENTRE) ** 2
UNEQUAL = 0.3  # how much the band may differ by wheel and by direction, of its deviation

# For a, m and d: how far each may move, and the squared gradient below which its rate is capped.
RANGES, FLOORS = (0.05, BAND_WIDTH, BAND_WIDTH * WIDTH / CENTRE), (0.1, 1.0, 100.0)
SHAPE_PERIOD = 0.1  # s between their updates
SHAPE_SHARE = 0.005  # of the error, that one update of one set removes


class Wfnn(Fel):
    """`rules = False` holds the rules at zero, which leaves the network's linear part."""

    def __init__(self, actuator: Actuator, estimator: Estimator) -> None:
        super().__init__(actuator, estimator)
        self.rules = True
        centres, widths = [(-CENTRE, CENTRE)] * 2, np.full((2, 2), WIDTH)
        self.network = wfnn.Wfnn(np.zeros((2, 2)), np.zeros((2, 4)), centres, widths)
        for name, reach in zip("amd", RANGES, strict=True):
            weights = getattr(self.network, name)
            self.memory[name] = Learned(weights, weights - reach, weights + reach)

    def boost_prior(self) -> Array:
        wheel, direction = np.repeat([0, 1], 4), DIRECTIONS.ravel()
        shared = (wheel[:, None] == wheel) * (1.0 + (direction[:, None] == direction))
        covariance: Array = DEAD_BAND**2 * (1 + UNEQUAL**2 * (shared + 0.1 * np.eye(8)))
        return covariance

    def boost(self, left: float, right: float) -> Boost:
        """The output is linear in omega, which so learns by the inverse model's least squares."""
        scale = SCALE if self.rules else 0.0 * SCALE
        self.network.omega = self.model.boost_weights.reshape(2, 4) * scale
        seen = self.network.forward((clip(left, 1.0), clip(right, 1.0)))
        if not self._passes or self._t - self._passes[-1][0] > 0.99 * SHAPE_PERIOD:
            self._passes.append((self._t, seen))
        (left, right), (by_left, by_right) = seen.output.tolist(), (scale * seen.basis).tolist()
        return (left, right), by_left + [0.0] * 4, [0.0] * 4 + by_right

    def restart(self, t: float, now: Reference) -> None:
        super().restart(t, now)
        self._t = t
        self._passes: deque[tuple[float, wfnn.Pass]] = deque()

    def observe(self, t: float, dt: float, period: float, now: Reference, learning: bool) -> None:
        super().observe(t, dt, period, now, learning)
        self._t = t
        while self._passes and self._passes[0][0] < t - self.model.delay - 2.5 / self.model.cutoff:
            seen = self._passes.popleft()[1]
            if learning:
                self._shape(seen)

    def _shape(self, seen: wfnn.Pass) -> None:
        """Descend on a, m and d, for the pass whose error the inverse model sees now.

        Theorem 1 has the squared error fall if rate * |du/dw|^2 < 2. Here it is `SHAPE_SHARE`.
        """
        error = np.array(to_wheels(self.model.error))
        size, by = error.dot(error) + 1e-20, self.network.gradients(seen, error)
        for name, gradient, floor in zip("amd", (by.a, by.m, by.d), FLOORS, strict=True):
            rate = SHAPE_SHARE / (np.vdot(gradient, gradient) / size + floor)
            weights, low, high, _ = self.memory[name]
            np.minimum(np.maximum(weights + rate * gradient, low), high, out=weights)
