"""A paper's reference: exact at its samples, and not smoothed as a `Trajectory` would be."""

import numpy as np
from numpy.typing import ArrayLike

from robot_neurocontrol.networks import Array
from robot_neurocontrol.signals import Pose, Reference


class Schedule:
    """Poses of the axle's midpoint, with the twist, every `period` seconds."""

    def __init__(self, period: float, poses: ArrayLike, twists: ArrayLike) -> None:
        self.period = period
        self._table = np.hstack([np.asarray(poses, float), np.asarray(twists, float)])
        self._rows = [Reference(*row) for row in self._table.tolist()]
        self.times: Array = period * np.arange(len(self._rows), dtype=float)
        self.duration = float(self.times[-1])

    @classmethod
    def integrate(cls, period: float, start: Pose, twists: Array, means: Array) -> "Schedule":
        """From the twist at each sample, and its mean over each period between them."""
        distance, turn = period * means.T
        yaw = start.yaw + np.cumsum(np.r_[0, turn])
        heading = yaw[:-1] + turn / 2
        x = start.x + np.cumsum(np.r_[0, distance * np.cos(heading)])
        y = start.y + np.cumsum(np.r_[0, distance * np.sin(heading)])
        return cls(period, np.column_stack([x, y, yaw]), twists)

    def sample(self, t: float) -> Reference:
        """The nearest sample."""
        return self._rows[min(max(round(t / self.period), 0), len(self._rows) - 1)]

    def samples(self, times: ArrayLike) -> Array:
        """One row for each time, with the columns of `Reference`."""
        return np.array([self.sample(t) for t in np.asarray(times, float).tolist()])
