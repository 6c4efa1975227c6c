"""Banded least squares, in blocks short enough that the control loop's thread gets its turn."""

import time
from collections.abc import Callable

import numpy as np
from scipy.linalg import solveh_banded

from robot_neurocontrol.trajectory.motion import BLOCK, Array, blocks

HANDOVER = 1e-4  # s; numpy lets go of the interpreter too briefly for another thread to take it
OVERLAP = 2_000  # rows over which a smoother forgets where its block ends


def in_blocks(count: int, compute: Callable[[slice], Array], overlap: int = 0) -> Array:
    """The rows that `compute` gives for overlapping slices of range(count), put together."""
    if count <= BLOCK:
        return compute(slice(0, count))
    parts = []
    for block in blocks(count):
        before = min(block.start, overlap)
        parts.append(compute(slice(block.start - before, block.stop + overlap))[before:][:BLOCK])
        time.sleep(HANDOVER)
    return np.concatenate(parts)


def solve(bands: Array, values: Array) -> Array:
    """Solve a smoother's equations, given by their lower bands."""

    def block(rows: slice) -> Array:
        return np.asarray(solveh_banded(bands[:, rows], values[rows], lower=True))

    return in_blocks(len(values), block, OVERLAP)


def penalty_bands(stencils: Array, weight: Array) -> Array:
    """The lower bands of D^T diag(weight) D, where the rows of D are the stencils."""
    size, n = stencils.shape
    bands = np.zeros((size, n + size - 1))
    for k in range(size):
        bands[: size - k, k : k + n] += stencils[k:] * (weight * stencils[k])
    return bands


def banded_product(bands: Array, values: Array) -> Array:
    """A symmetric matrix, given by its lower bands, whose rows sum to zero, times columns."""
    product = np.zeros_like(values)
    for k in range(1, len(bands)):
        pull = bands[k, :-k, None] * (values[k:] - values[:-k])
        product[:-k] += pull
        product[k:] -= pull
    return product
