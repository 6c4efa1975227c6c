"""The inputs of the FEL network, and what is believed of its weights before the robot moves."""

import math

import numpy as np

from robot_neurocontrol.control.actuator import ZERO, Actuator, Pair, to_wheels
from robot_neurocontrol.networks import Array

# Where each pair of features starts. In a pair, as in the outputs, driving comes before turning.
SPEED, ACCEL, SAG, DRAG, FRICTION, FEATURES = range(0, 12, 2)

NOMINAL_LAG = 0.1  # s
INTEGRAL_TIME = 0.5  # s, typical of a base's own speed loop
STICTION_SPEED = 0.008  # of the top speed
ALIKE = 0.7  # correlation of a weight for driving with the same weight for turning
LAG_AND_DRAG = -0.6  # their correlation: a PI loop takes back what its lag has cost
BOUND = 8.0  # deviations

# For each pair: the mean and the deviation of a channel's own weight, and the deviation of its
# weight on the other channel. Efforts are in parts of full scale.
VELOCITY_PRIOR = (
    (1.0, 0.05, 0.01),
    (NOMINAL_LAG, 0.25, 0.02),
    (0.0, 0.15, 0.0),
    (-0.08, 0.5, 0.0),
    (0.0, 0.04, 0.008),
)


def torque_prior(inertia: float) -> tuple[tuple[float, float, float], ...]:
    return (
        (0.0, 0.5 * inertia, 0.1 * inertia),
        (inertia, inertia, 0.2 * inertia),
        (0.0, 0.0, 0.0),
        (0.0, 0.0, 0.0),
        (0.0, 0.04, 0.008),
    )


def prior(actuator: Actuator) -> tuple[Array, Array, Array, Array]:
    """The nominal weights, their covariance and their bounds, flattened row by row."""
    nominal, deviation = np.zeros((2, FEATURES)), np.zeros((2, FEATURES))
    for own, inertia in enumerate(actuator.nominal_inertia):
        table = np.array(torque_prior(inertia) if actuator.takes_torque else VELOCITY_PRIOR)
        nominal[own, own::2], deviation[own, own::2], deviation[own, 1 - own :: 2] = table.T

    low, high = nominal - BOUND * deviation, nominal + BOUND * deviation
    for own in 0, 1:  # so that the model stays a stable lag, or a mass with drag
        low[own, ACCEL + own] = 0.2 * nominal[own, ACCEL + own]
        low[own, SPEED + own] = max(low[own, SPEED + own], 0.0)

    kinds = np.eye(FEATURES // 2)
    kinds[ACCEL // 2, DRAG // 2] = kinds[DRAG // 2, ACCEL // 2] = LAG_AND_DRAG
    owns = [*range(0, FEATURES, 2), *range(FEATURES + 1, 2 * FEATURES, 2)]
    correlation = np.eye(2 * FEATURES)
    correlation[np.ix_(owns, owns)] = np.kron([[1, ALIKE], [ALIKE, 1]], kinds)
    return nominal.ravel(), correlation * np.outer(deviation, deviation), low.ravel(), high.ravel()


class Features:
    """phi, for a motion that is given step by step, and was steady before.

    The integral action of a base's speed loop takes up any steady load. So under velocity
    commands a load counts only by how much it exceeds its own recent mean.
    """

    def __init__(self, actuator: Actuator, speed: Pair) -> None:
        self._rate = 0.0 if actuator.takes_torque else 1 / INTEGRAL_TIME
        self._means: tuple[float, ...] = (0.0,) * (FEATURES - DRAG)
        if not actuator.takes_torque:
            self._means = self(speed, ZERO, 0.0)[DRAG:]

    def __call__(self, speed: Pair, accel: Pair, dt: float) -> tuple[float, ...]:
        drive, turn = speed
        left, right = to_wheels(speed)
        sag_left, sag_right = left * abs(left) / 2, right * abs(right) / 2
        left, right = math.tanh(left / STICTION_SPEED) / 2, math.tanh(right / STICTION_SPEED) / 2
        a, b, c, d = self._means
        loads = A, B, C, D = drive - a, turn - b, right + left - c, right - left - d
        k = -math.expm1(-dt * self._rate)
        self._means = a + k * A, b + k * B, c + k * C, d + k * D
        return (*speed, *accel, sag_right + sag_left, sag_right - sag_left, *loads)
