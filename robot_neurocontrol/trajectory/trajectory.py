"""The timed reference that a tracker follows."""

from typing import Any

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.fitting import fit_poses
from robot_neurocontrol.trajectory.limits import check_duration, checked_columns
from robot_neurocontrol.trajectory.motion import Motion


class Trajectory(Motion):
    """A motion, whether its schedule is the user's own, and what the user must be told of it."""

    def __init__(self, motion: Motion, timed: bool, notes: tuple[str, ...] = ()) -> None:
        super().__init__(motion.knots, motion.pieces, motion.first, motion.last)
        self.timed, self.notes = timed, notes

    @classmethod
    def from_poses(cls, t: Any, x: Any, y: Any, yaw: Any) -> "Trajectory":
        """A smooth trajectory through timed poses, counted from the first time."""
        t, x, y, yaw = checked_columns(t=t, x=x, y=y, yaw=yaw)
        for i in np.flatnonzero(np.diff(t) <= 0)[:1]:
            raise InputError(f"t must increase, but point {i + 2} has {t[i + 1]} after {t[i]}")
        check_duration(t[-1] - t[0])
        return cls(fit_poses(t - t[0], x, y, yaw)[0], timed=True)

    def within(self, robot: Robot) -> "Trajectory":
        """This trajectory. Slowing one that passes the limits is not written yet."""
        return self
