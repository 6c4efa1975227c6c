"""The direct adaptive controller of Oh et al., and the networks of their Table 1."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from robot_neurocontrol.networks import Array
from robot_neurocontrol.networks.comparison import Fnn, Wfm, Wnn
from robot_neurocontrol.networks.wfnn import AS_PUBLISHED, Rates, Wfnn
from robot_neurocontrol.papers.law import Law
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.papers.wfnn_plant import CM, PERIOD
from robot_neurocontrol.signals import Reference, State, VelocityCommand, wrap

INPUTS, OUTPUTS = 3, 2


class Network(Protocol):
    @property
    def size(self) -> int: ...

    def forward(self, inputs: ArrayLike) -> Any: ...

    def update(self, seen: Any, error: ArrayLike, sensitivity: ArrayLike) -> Rates: ...


def pose_error(reference: Reference, state: State) -> tuple[float, float, float]:
    """E in the world's frame, in centimetres and radians."""
    turn = wrap(reference.yaw - state.yaw)
    return (reference.x - state.x) / CM, (reference.y - state.y) / CM, turn


def jacobian(yaw: float, distance: float, turn: float) -> Array:
    """Eq. 12: the next pose's derivatives by the two controls."""
    cos, sin = math.cos(yaw + turn / 2), math.sin(yaw + turn / 2)
    return np.array([[cos, -distance / 2 * sin], [sin, distance / 2 * cos], [0, 1]])


class WfnnLaw(Law):
    """The network turns the error to the next reference pose into this period's motion."""

    period = PERIOD
    max_error = 1.0
    zero = VelocityCommand(0.0, 0.0)

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self._rates = Rates(np.zeros(OUTPUTS), np.zeros(OUTPUTS), 0.0, 0.0)

    def _restart(self) -> None:
        self._last: tuple[Any, Array] | None = None

    def _control(self, schedule: Schedule, t: float, state: State) -> VelocityCommand:
        if self._last and self.learning:  # this sample shows the error that the last one left
            seen, j = self._last
            error = np.dot(pose_error(schedule.sample(t), state), j)  # Eq. 11
            self._rates = self.network.update(seen, error, (j * j).sum(0))
        seen = self.network.forward(pose_error(schedule.sample(t + PERIOD), state))  # Eq. 9
        distance, turn = seen.output.tolist()
        if math.isfinite(turn):
            self._last = seen, jacobian(state.yaw, distance, turn)
        return VelocityCommand(distance * CM / PERIOD, turn / PERIOD)

    def learned(self) -> dict[str, float]:
        """The learning rates of the last update, as in Fig. 5."""
        a, omega, m, d = self._rates
        names = "rate_a_1", "rate_a_2", "rate_omega_1", "rate_omega_2", "rate_m", "rate_d"
        return dict(zip(names, [*a.tolist(), *omega.tolist(), m, d], strict=True))


class Start(NamedTuple):
    """The sizes of a network and the ranges of its initial weights, which the paper omits."""

    wavelets: int
    rules: int
    omega: float  # drawn between plus and minus this
    m: tuple[float, float]  # the range of |m|
    d: tuple[float, float]
    a: float = 0.1

    def draw(self, seed: int) -> tuple[Array, Array, Array, Array]:
        rng, shape = np.random.default_rng(seed), (INPUTS, self.wavelets)
        return (
            rng.uniform(-self.a, self.a, (OUTPUTS, INPUTS)),
            rng.uniform(-self.omega, self.omega, (OUTPUTS, self.rules)),
            rng.uniform(*self.m, shape) * rng.choice([-1, 1], shape),
            rng.uniform(*self.d, shape),
        )


NEAR = Start(3, 27, omega=0.1, m=(0, 1), d=(2, 4))
FAR = Start(3, 27, omega=0.01, m=(4, 6), d=(2, 2))


def adaptive(seed: int, scale_a: float = 1.0) -> WfnnLaw:
    return WfnnLaw(Wfnn(*NEAR.draw(seed), scale=AS_PUBLISHED._replace(a=scale_a)))


def fixed(seed: int, start: Start = FAR) -> WfnnLaw:
    return WfnnLaw(Wfnn(*start.draw(seed), fixed_rate=0.08))


def wfm(seed: int) -> WfnnLaw:
    return WfnnLaw(Wfm(*Start(16, 16, omega=0.01, m=(2.5, 3.5), d=(1, 1)).draw(seed), 0.011))


def fnn(seed: int) -> WfnnLaw:
    return WfnnLaw(Fnn(*Start(4, 64, omega=0.01, m=(0, 0.4), d=(0.2, 0.3)).draw(seed), 0.044))


def wnn(seed: int) -> WfnnLaw:
    return WfnnLaw(Wnn(*Start(11, 11, omega=0.1, m=(1.6, 2.4), d=(2, 2.5)).draw(seed), 0.214))
