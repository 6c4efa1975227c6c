"""The `wfnn` law: the network of Oh et al. learns the drive, between the inverse model and it."""

from collections import deque

import numpy as np

from robot_neurocontrol.control.actuator import Actuator, Pair, clip, to_wheels
from robot_neurocontrol.control.estimator import Estimator
from robot_neurocontrol.control.fel import DEAD_BAND, Fel
from robot_neurocontrol.networks import Array, wfnn
from robot_neurocontrol.signals import Reference

CENTRE, WIDTH = 3.0, 0.28
UNEQUAL = 0.3
RA, RM, RD = 0.05, 0.05, 0.05
BOUND = 0.003
SIGNS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
# b_j of the rule in force has the sign of the product of the inputs


class Wfnn(Fel):
    def __init__(self, actuator: Actuator, estimator: Estimator) -> None:
        self.rules = True
        m, d = [(-CENTRE, CENTRE)] * 2, np.full((2, 2), WIDTH)
        self.network = wfnn.Wfnn(np.zeros((2, 2)), np.zeros((2, 4)), m, d)
        self._scale = SIGNS * SIGNS[0] * SIGNS[1] * (WIDTH / CENTRE) ** 2
        n = self.network
        self._bounds = [(n.a - 0.05, n.a + 0.05), (n.m - BOUND * CENTRE, n.m + BOUND * CENTRE), (n.d * (1 - BOUND), n.d * (1 + BOUND))]
        super().__init__(actuator, estimator)

    def boost_covariance(self) -> Array:
        wheel, way = np.repeat([0, 1], 4), SIGNS.ravel()
        same_wheel = wheel[:, None] == wheel
        return DEAD_BAND**2 * (1 + UNEQUAL**2 * (same_wheel * (1.0 + (way[:, None] == way)) + 0.1 * np.eye(8)))

    def restart(self, t: float, reference: Reference) -> None:
        super().restart(t, reference)
        self._passes = deque()
        self._t = t

    def observe(self, t: float, dt: float, period: float, now: Reference, learning: bool) -> None:
        super().observe(t, dt, period, now, learning)
        self._t, seen = t, None
        while self._passes and self._passes[0][0] < t - self.model.delay - 0.25:
            seen = self._passes.popleft()[1]
        if seen is None or not learning:
            return
        e = np.array(to_wheels(self.model.error))
        size = e.dot(e) + 1e-20
        n = self.network
        g = n.gradients(seen, e)
        for w, grad, rate, eps, (lo, hi) in zip((n.a, n.m, n.d), (g.a, g.m, g.d), (RA, RM, RD), (0.1, 1, 100), self._bounds):
            w += rate * dt * size / (np.vdot(grad, grad) + eps * size) * grad
            np.clip(w, lo, hi, out=w)

    def boost(self, left: float, right: float) -> tuple[Pair, list[float], list[float]]:
        n = self.network
        scale = self._scale * self.rules
        n.omega = self.model.boost_weights.reshape(2, 4) * scale
        seen = n.forward((clip(left, 1.0), clip(right, 1.0)))
        self._passes.append((self._t, seen))
        for_left, for_right = (scale * seen.basis).tolist()
        return seen.output.tolist(), for_left + [0.0] * 4, [0.0] * 4 + for_right
