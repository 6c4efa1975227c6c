"""Recursive least squares that never winds up, for a network with two outputs."""

import numpy as np

from robot_neurocontrol.networks import Array


class LeastSquares:
    """A Kalman filter on constant parameters, whose covariance relaxes toward its prior.

    Forgetting is thus bounded: a parameter that nothing excites keeps its value, and becomes as
    uncertain as it began. `values` is changed in place and stays from `low` to `high`.
    """

    def __init__(self, values: Array, prior: Array, low: Array, high: Array) -> None:
        self.values, self.prior, self.low, self.high = values, prior, low, high
        self.covariance: Array = prior.copy()

    def relax(self, fraction: float) -> None:
        """Move the covariance a fraction of the way to the prior, and keep it symmetric."""
        both = self.covariance + self.covariance.T
        self.covariance[:] = (0.5 - 0.5 * fraction) * both + fraction * self.prior

    def update(self, jacobian: Array, error: tuple[float, float], noise: float) -> None:
        """Explain two errors, each of variance `noise`. `jacobian` is 2 by parameters.

        The step removes less than the whole error, so the squared error cannot grow by it.
        """
        spread = jacobian.dot(self.covariance)
        (a, b), (_, d) = spread.dot(jacobian.T).tolist()
        a, d = a + noise, d + noise
        scale = 1 / (a * d - b * b)
        a, b, d = d * scale, -b * scale, a * scale  # the inverse
        weighted = a * error[0] + b * error[1], b * error[0] + d * error[1]
        gain_and_step = np.array(((a, b), (b, d), weighted)).dot(spread)
        self.covariance -= spread.T.dot(gain_and_step[:2])
        moved = np.maximum(self.values + gain_and_step[2], self.low)
        np.minimum(moved, self.high, out=self.values)
