"""The feedback-error-learning network of Lee et al. (2005). Equation numbers are the paper's."""

import numpy as np
from numpy.typing import ArrayLike

from robot_neurocontrol.networks import Array


class FelNetwork:
    """A linear network: `mixing @ weights @ features` (Eq. 14).

    `weights` (hidden units by features) is learned, and may be changed in place by other rules.
    `mixing` (outputs by hidden units) is fixed; without it the hidden units are the outputs.
    `connected`, shaped as `weights`, is zero where the network has no connection to learn.
    """

    def __init__(
        self, weights: ArrayLike, mixing: ArrayLike | None = None, connected: ArrayLike = 1.0
    ) -> None:
        self.connected: Array = np.asarray(connected, float)
        self.weights: Array = np.array(weights, float, ndmin=2) * self.connected
        self.mixing: Array | None = None if mixing is None else np.asarray(mixing, float)

    def forward(self, features: ArrayLike) -> Array:
        hidden: Array = self.weights.dot(features)
        return hidden if self.mixing is None else self.mixing.dot(hidden)

    def gradient(self, features: ArrayLike, error: ArrayLike) -> Array:
        """The gradient of `error @ forward(features)` with respect to the weights (Eq. 15, 16)."""
        hidden_error = error if self.mixing is None else self.mixing.T.dot(error)
        gradient: Array = np.outer(np.asarray(hidden_error), np.asarray(features))
        return gradient * self.connected

    def update(self, features: ArrayLike, error: ArrayLike, rate: float) -> None:
        """Descend the squared error, the command applied less the network's output (Eq. 18)."""
        self.weights += rate * self.gradient(features, error)
