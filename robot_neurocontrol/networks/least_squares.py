"""Recursive least squares that never winds up, for a network with two outputs."""

import numpy as np

from robot_neurocontrol.networks import Array


class LeastSquares:
    """A Kalman filter on constant parameters, whose covariance relaxes toward its prior.

    Forgetting is thus bounded: a parameter that nothing excites keeps its value, and is at worst
    as uncertain as it began. `values` is changed in place and stays from `low` to `high`.
    """

    def __init__(self, values: Array, prior: Array, low: Array, high: Array) -> None:
        self.values, self.low, self.high = values, low, high
        self.prior = prior
        self.covariance: Array = self.prior.copy()

    def relax(self, fraction: float, toward: Array) -> None:
        """Move the covariance a fraction of the way to `toward`, and keep it symmetric."""
        both = self.covariance + self.covariance.T
        self.covariance = (0.5 - 0.5 * fraction) * both + fraction * toward

    def update(self, jacobian: Array, error: tuple[float, float], noise: float) -> None:
        """Explain two errors, each of variance `noise`. `jacobian` is 2 by parameters."""
        spread = jacobian.dot(self.covariance)
        (a, b), (_, d) = spread.dot(jacobian.T).tolist()
        a, d = a + noise, d + noise
        scale = 1 / (a * d - b * b)
        gain = np.dot(((d * scale, -b * scale), (-b * scale, a * scale)), spread)
        self.covariance -= spread.T.dot(gain)
        moved = self.values + np.dot(error, gain)
        np.minimum(np.maximum(moved, self.low), self.high, out=self.values)
