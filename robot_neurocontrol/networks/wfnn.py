"""The wavelet-based fuzzy neural network of Oh et al. Equation numbers are the paper's.

N inputs x, K wavelets for each input, R = K^N rules, C outputs u. With z = (x - m) / d, and rule j
taking one wavelet of each input:

    u_c = sum_n a_cn x_n + sum_j omega_cj b_j Phi_j                                  Eq. 1, 9
    b_j = prod_n (-z_jn),   Phi_j = mu_j / D,   mu_j = prod_n exp(-z_jn^2 / 2),   D = sum_j mu_j

D factors into one sum for each input, so each input's memberships are normalised alone, in
logarithms. That is cheap, and exact where D itself underflows.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robot_neurocontrol.networks import Array

TINY = 1e-30  # Keeps a rate finite where its bound, and with it the gradient, is zero.


class PerSet(NamedTuple):
    """One number for each of the four weight sets."""

    a: float
    omega: float
    m: float
    d: float


AS_PUBLISHED = PerSet(1.0, 1.0, 1.0, 1.0)
UNCAPPED = PerSet(math.inf, math.inf, math.inf, math.inf)


class Rates(NamedTuple):
    """The learning rates of one update; `a` and `omega` have one for each output."""

    a: Array
    omega: Array
    m: float
    d: float


class Gradients(NamedTuple):
    """Shaped as the weights of the same name."""

    a: Array
    omega: Array
    m: Array
    d: Array


class Pass(NamedTuple):
    """A forward pass: its output, and all that a later update needs of it."""

    output: Array
    x: Array
    z: Array  # (N, K)
    membership: Array  # (N, K), each row sums to one
    wavelet: Array  # (N, K), -z * membership
    basis: Array  # (R,), b Phi
    log_sums: Array  # (N, 1), these add up to log D
    omega: Array
    d: Array


def rule_grid(inputs: int, wavelets: int) -> NDArray[np.intp]:
    """Indices into a flattened (N, K) array: [n, j] is the wavelet of input n in rule j."""
    choice = np.indices((wavelets,) * inputs).reshape(inputs, -1)
    return choice + wavelets * np.arange(inputs)[:, None]


class Wfnn:
    """The weights are `a` (C, N), `omega` (C, R), `m` (N, K) and `d` (N, K), all public.

    Rules are in row-major order: `omega.reshape(C, K, ..., K)` has one axis for each input.
    Each adaptive rate of Eq. 24 is multiplied by its `scale` (Theorem 2 allows less than 2) and
    then limited to its `cap`. A `fixed_rate` replaces them all.
    """

    def __init__(
        self,
        a: ArrayLike,
        omega: ArrayLike,
        m: ArrayLike,
        d: ArrayLike,
        scale: PerSet = AS_PUBLISHED,
        cap: PerSet = UNCAPPED,
        fixed_rate: float | None = None,
    ) -> None:
        self.a: Array = np.array(a, float)
        self.omega: Array = np.array(omega, float)
        self.m: Array = np.array(m, float)
        self.d: Array = np.array(d, float)
        self.scale, self.cap, self.fixed_rate = scale, cap, fixed_rate

        inputs, wavelets = self.m.shape
        outputs, rules = len(self.a), wavelets**inputs
        shapes = self.a.shape, self.omega.shape, self.d.shape
        if shapes != ((outputs, inputs), (outputs, rules), self.m.shape):
            raise ValueError(f"a, omega and d of shapes {shapes} do not fit m of {self.m.shape}")

        self._factors = rule_grid(inputs, wavelets)
        # For each wavelet, the H = R / K rules that use it, and those rules' other factors.
        self._users = np.argsort(self._factors, kind="stable").reshape(inputs, wavelets, -1)
        self._cofactors = np.stack(
            [np.delete(self._factors, n, 0)[:, self._users[n]] for n in range(inputs)], axis=1
        )

    @property
    def size(self) -> int:
        """The number of learned parameters."""
        return self.a.size + self.omega.size + self.m.size + self.d.size

    def forward(self, inputs: ArrayLike) -> Pass:
        x = np.array(inputs, float)
        z = (x[:, None] - self.m) / self.d
        exponent = -0.5 * z * z
        log_sums = np.logaddexp.reduce(exponent, 1, keepdims=True)
        membership = np.exp(exponent - log_sums)
        wavelet = -z * membership
        basis = np.multiply.reduce(wavelet.take(self._factors))
        output = self.a.dot(x) + self.omega.dot(basis)
        omega, d = self.omega.copy(), self.d.copy()
        return Pass(output, x, z, membership, wavelet, basis, log_sums, omega, d)

    def gradients(self, seen: Pass, error: ArrayLike) -> Gradients:
        """The gradients of `error @ output`, at the weights that the pass saw (Eq. 13)."""
        error, z = np.asarray(error, float), seen.z
        by_basis = error.dot(seen.omega)
        cofactors = np.multiply.reduce(seen.wavelet.take(self._cofactors))
        by_wavelet = np.add.reduce(cofactors * by_basis.take(self._users), 2)
        by_m = (by_wavelet - z * (z * by_wavelet + by_basis.dot(seen.basis))) * seen.membership
        by_m /= seen.d
        column = error[:, None]
        return Gradients(column * seen.x, column * seen.basis, by_m, by_m * z)

    def rates(self, seen: Pass, sensitivity: ArrayLike) -> Rates:
        """Eq. 24. `sensitivity` is S_c = sum_i J_ic^2, for the plant's Jacobian J."""
        s = np.asarray(sensitivity, float).tolist()
        if self.fixed_rate is not None:
            each = np.full(len(s), self.fixed_rate)
            return Rates(each, each, self.fixed_rate, self.fixed_rate)

        # Python's floats are quicker than numpy's reductions at these sizes.
        outputs, rules = seen.omega.shape
        shared = self._users.shape[2]  # H
        max_z = [max(map(abs, row)) for row in seen.z.tolist()]
        max_x, max_b, z = max(map(abs, seen.x.tolist())), math.prod(max_z), max(max_z)
        min_d = min(map(abs, seen.d.ravel().tolist()))
        max_omega = max(map(abs, seen.omega.ravel().tolist()))
        total = math.exp(sum(seen.log_sums.ravel().tolist()))  # D
        reach = min_d * total * total / (total + shared)

        scale, cap = self.scale, self.cap
        bound_a, bound_omega = len(max_z) * max_x * max_x, rules * rules * max_b * max_b
        rate_m = reach * reach / (outputs * shared * max_omega * max_omega * max(s) + TINY)
        return Rates(
            np.array([min(scale.a / (bound_a * s_c + TINY), cap.a) for s_c in s]),
            np.array([min(scale.omega / (bound_omega * s_c + TINY), cap.omega) for s_c in s]),
            min(scale.m * rate_m, cap.m),
            min(scale.d * rate_m / (z * z * z * z + TINY), cap.d),
        )

    def update(self, seen: Pass, error: ArrayLike, sensitivity: ArrayLike) -> Rates:
        """One step of Eq. 3 for this or an earlier pass. `error` is J^T e (Eq. 11)."""
        rates, gradients = self.rates(seen, sensitivity), self.gradients(seen, error)
        self.a += rates.a[:, None] * gradients.a
        self.omega += rates.omega[:, None] * gradients.omega
        self.m += rates.m * gradients.m
        self.d += rates.d * gradients.d
        return rates
