"""The inputs of the FEL network, and what is believed of its weights before the robot moves."""

import math

import numpy as np

from robot_neurocontrol.control.actuator import Actuator, Pair, from_wheels, to_wheels
from robot_neurocontrol.networks import Array

# Where each pair of features starts. In a pair, as in the outputs, driving comes before turning.
SPEED, ACCEL, SAG, DRAG, FRICTION, CENTRIFUGAL, FEATURES = range(0, 14, 2)

NOMINAL_LAG = 0.1  # s
SLOW_TIME = 0.5  # s; about the integral time of a base's own speed loop
STICTION_SPEED = 0.008  # of the top speed
ALIKE = 0.7  # correlation of a weight for driving with the same one for turning
CROSS = 0.2  # of a weight's deviation, for the other channel's effect
PI, PI0, WIDE, WIDE_T, VF, TF, VSPEED, SG, VC, TV = 0.6, 0.4, 2.5, 1.0, 0.04, 0.04, 0.05, 0.15, 0.3, 0.5


class Features:
    """phi, for a motion that is given step by step.

    The integral action of a base's speed loop takes up any steady load. So under velocity
    commands a load counts only by how much it exceeds its own recent mean.
    """

    def __init__(self, actuator: Actuator, speed: Pair) -> None:
        self._per_turn = 1 / actuator.per_omega
        self._time = math.inf if actuator.takes_torque else SLOW_TIME
        self._means = [0.0] * 6
        if not actuator.takes_torque:
            self._means = self(speed, (0.0, 0.0), 0.0)[DRAG:]

    def __call__(self, speed: Pair, accel: Pair, dt: float) -> list[float]:
        (drive, turn), (left, right) = speed, to_wheels(speed)
        omega = turn * self._per_turn
        friction = from_wheels(math.tanh(left / STICTION_SPEED), math.tanh(right / STICTION_SPEED))
        loads = drive, turn, *friction, turn * omega, drive * omega
        share = -math.expm1(-dt / self._time)
        phi, means = [*speed, *accel, *from_wheels(left * abs(left), right * abs(right))], self._means
        for i, load in enumerate(loads):
            excess = load - means[i]
            means[i] += share * excess
            phi.append(excess * (1 - share / 2))
        return phi


def prior(actuator: Actuator) -> tuple[Array, Array, Array, Array]:
    """The nominal weights, their covariance and their bounds, flattened row by row."""
    nominal, deviation = np.zeros((2, FEATURES)), np.zeros((2, FEATURES))
    torque = actuator.takes_torque
    inertias = actuator.nominal_inertia if torque else (NOMINAL_LAG, NOMINAL_LAG)
    for own, inertia in enumerate(inertias):
        # The mean and the deviation for speed, acceleration, sag, drag, friction, centrifugal force
        if torque:
            mean = 0, inertia, 0, 0, 0, 0
            size = TV * inertia, WIDE_T * inertia, 0, 0, TF, CROSS * inertia
        else:
            mean = 1, inertia, 0, -PI0 * inertia / SLOW_TIME, 0, 0
            size = VSPEED, WIDE * inertia, SG, WIDE * inertia / SLOW_TIME, VF, VC * CROSS * inertia
        nominal[own, own::2], deviation[own, own::2] = mean, size
        for crossed in SPEED, ACCEL, FRICTION:
            deviation[own, crossed + 1 - own] = CROSS * size[crossed // 2] / (WIDE if crossed == ACCEL and not torque else 1)

    low, high = nominal - 8 * deviation, nominal + 8 * deviation
    for own, inertia in enumerate(inertias):
        low[own, ACCEL + own], high[own, ACCEL + own] = 0.2 * inertia, 20 * inertia
        low[own, SPEED + own] = 0.0 if torque else 0.6

    kinds = np.eye(FEATURES // 2)
    kinds[ACCEL // 2, DRAG // 2] = kinds[DRAG // 2, ACCEL // 2] = -PI  # as in any PI loop
    owns = [*range(0, CENTRIFUGAL + 1, 2), *range(FEATURES + 1, 2 * FEATURES, 2)]
    correlation = np.eye(2 * FEATURES)
    correlation[np.ix_(owns, owns)] = np.kron([[1, ALIKE], [ALIKE, 1]], kinds)
    return nominal.ravel(), correlation * np.outer(deviation, deviation), low.ravel(), high.ravel()
