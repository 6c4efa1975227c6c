"""The three networks that Oh et al. compare with the WFNN in their Table 1.

With z, b, mu and Phi as in `wfnn.py`:

    FNN   u_c = sum_j omega_cj Phi_j                        rules on a grid of memberships
    WNN   u_c = sum_n a_cn x_n + sum_j omega_cj b_j mu_j    each rule has its own wavelets
    WFM   u_c = sum_j omega_cj b_j Phi_j                    the same, and d is not learned
"""

from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robot_neurocontrol.networks import Array
from robot_neurocontrol.networks.wfnn import Gradients, Rates, rule_grid


class RulePass(NamedTuple):
    """A forward pass, for an update before the weights next change."""

    output: Array
    x: Array
    z: Array  # (N, K)
    firing: Array  # (R,), mu or Phi
    basis: Array  # (R,)


class RuleNetwork:
    """Weights shaped as the WFNN's, learned at one fixed rate. Sets not in `learns` stay put."""

    learns: ClassVar[tuple[str, ...]]
    on_grid: ClassVar[bool] = False
    wavelets: ClassVar[bool] = True
    normalised: ClassVar[bool] = True

    def __init__(
        self, a: ArrayLike, omega: ArrayLike, m: ArrayLike, d: ArrayLike, fixed_rate: float
    ) -> None:
        self.a: Array = np.array(a, float) * ("a" in self.learns)
        self.omega: Array = np.array(omega, float)
        self.m: Array = np.array(m, float)
        self.d: Array = np.array(d, float)
        each = np.full(len(self.a), fixed_rate)
        self._rates = Rates(each, each, fixed_rate, fixed_rate)
        inputs, count = self.m.shape
        own = np.arange(inputs * count).reshape(inputs, count)
        self._factors = rule_grid(inputs, count) if self.on_grid else own
        self._cofactors = np.stack([np.delete(self._factors, n, 0) for n in range(inputs)], axis=1)

    @property
    def size(self) -> int:
        """The number of learned parameters."""
        return sum(getattr(self, name).size for name in self.learns)

    def forward(self, inputs: ArrayLike) -> RulePass:
        x = np.array(inputs, float)
        z = (x[:, None] - self.m) / self.d
        factors = -z.take(self._factors)
        exponent = -0.5 * (factors * factors).sum(0)
        if self.normalised:
            exponent -= np.logaddexp.reduce(exponent)
        firing = np.exp(exponent)
        basis = firing * factors.prod(0) if self.wavelets else firing
        return RulePass(self.a.dot(x) + self.omega.dot(basis), x, z, firing, basis)

    def gradients(self, seen: RulePass, error: ArrayLike) -> Gradients:
        """The gradients of `error @ output`."""
        error = np.asarray(error, float)
        by_basis = error.dot(self.omega)
        by_exponent = by_basis * seen.basis
        if self.normalised:
            by_exponent -= by_exponent.sum() * seen.firing
        by_factor = by_exponent * seen.z.take(self._factors)
        if self.wavelets:
            by_factor += by_basis * seen.firing * (-seen.z).take(self._cofactors).prod(0)
        by_m = np.bincount(self._factors.ravel(), by_factor.ravel()).reshape(self.d.shape) / self.d
        column = error[:, None]
        return Gradients(column * seen.x, column * seen.basis, by_m, by_m * seen.z)

    def update(self, seen: RulePass, error: ArrayLike, sensitivity: ArrayLike) -> Rates:
        """As `Wfnn.update`; a fixed rate has no use for the sensitivity."""
        gradients = self.gradients(seen, error)
        for name in self.learns:
            weights = getattr(self, name)
            weights += self._rates.m * getattr(gradients, name)
        return self._rates


class Fnn(RuleNetwork):
    learns = ("omega", "m", "d")
    on_grid = True
    wavelets = False


class Wnn(RuleNetwork):
    learns = ("a", "omega", "m", "d")
    normalised = False


class Wfm(RuleNetwork):
    learns = ("omega", "m")
