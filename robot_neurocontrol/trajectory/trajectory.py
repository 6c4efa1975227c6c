"""The timed reference that a tracker follows."""

from pathlib import Path
from typing import Any

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Reference
from robot_neurocontrol.trajectory.fitting import fit_poses
from robot_neurocontrol.trajectory.limits import haste, speed_load
from robot_neurocontrol.trajectory.motion import Array, Motion, V
from robot_neurocontrol.trajectory.moves import turn
from robot_neurocontrol.trajectory.planning import plan
from robot_neurocontrol.trajectory.points import Points, checked_points
from robot_neurocontrol.trajectory.reading import FileOptions, read_points
from robot_neurocontrol.trajectory.steering import reverses, slips, steered, strays
from robot_neurocontrol.trajectory.timing import slowed

AT_REST = 0.02  # share of the limits on speed
AS_PATH = "it is driven as a path, no faster than its times"


class Trajectory(Motion):
    """A motion, the points that it was made from, and what the user must be told of it.

    `timed` says whether the schedule is the user's own.
    """

    def __init__(
        self, motion: Motion, points: Points | None = None, notes: tuple[str, ...] = ()
    ) -> None:
        vars(self).update(vars(motion))
        self.points = points or Points(None, *self.samples(self.knots).T[:3])
        self.timed, self.notes = self.points.t is not None, notes
        self._sideways: Array | None = None  # m/s at each knot
        self._within: dict[Robot, Trajectory | None] = {}

    @classmethod
    def from_poses(cls, t: Any, x: Any, y: Any, yaw: Any = None) -> "Trajectory":
        """A smooth trajectory through timed poses, counted from the first time."""
        points = checked_points([] if t is None else t, x, y, yaw)
        motion, sideways = fit_poses(points)
        if yaw is None:
            motion, sideways = steered(motion, sideways, has_yaw=False)
        trajectory = cls(motion, points)
        trajectory._sideways = sideways
        return trajectory

    @classmethod
    def from_path(cls, robot: Robot, x: Any, y: Any, yaw: Any = None) -> "Trajectory":
        """The quickest smooth drive along untimed points, within `robot.path_tolerance`."""
        points = checked_points(None, x, y, yaw)
        trajectory = cls(plan(robot, points), points)
        trajectory._within[robot] = None
        return trajectory

    @classmethod
    def from_points(cls, robot: Robot, points: Points) -> "Trajectory":
        """`from_poses` if the points have times, and otherwise `from_path`."""
        return cls.from_path(robot, *points[1:]) if points.t is None else cls.from_poses(*points)

    @classmethod
    def load(cls, path: str | Path, robot: Robot, **options: Any) -> "Trajectory":
        """Read a CSV, TUM or YAML file. `options` are the fields of `FileOptions`."""
        return cls.from_points(robot, read_points(path, FileOptions.from_mapping(options)))

    def within(self, robot: Robot) -> "Trajectory":
        """This trajectory if the robot can drive it, or else the nearest that it can."""
        if robot not in self._within:
            motion, note = self._drivable(robot)
            changed = None
            if note:
                times = f"{motion.duration:.1f} s instead of {self.duration:.1f} s"
                note = f"the trajectory {note}, and takes {times}"
                changed = Trajectory(motion, self.points, (*self.notes, note))
                changed._within[robot] = None
            self._within[robot] = changed
        return self._within[robot] or self

    def _drivable(self, robot: Robot) -> tuple[Motion, str]:
        """A motion that the robot can drive, and why and how it differs from this one."""
        motion: Motion = self
        note, guessed, sideways = "", self.points.yaw is None, self._sideways
        if sideways is None:
            if haste(robot, self) <= 1 and (robot.allow_reversing or not reverses(self)):
                return self, ""
            return plan(robot, self.points), "was timed for another robot"
        if not guessed and slips(self, sideways):
            motion, sideways = steered(self, sideways, has_yaw=True)
            note, guessed = "does not face the way it travels: its yaw is corrected", True
        if not robot.allow_reversing and reverses(motion):
            return plan(robot, self.points), f"reverses, and allow_reversing is off: {AS_PATH}"
        hasty = haste(robot, motion) > 1.001
        if guessed:
            if slips(motion, sideways) or strays(motion, self.points, robot.path_tolerance):
                return plan(robot, self.points), f"is not one smooth drive: {AS_PATH}"
            if hasty:
                return plan(robot, self.points), f"passes the robot's limits: {AS_PATH}"

        ends = np.array([motion.first[V : V + 2], motion.last[V : V + 2]])
        if hasty or speed_load(robot, *ends.T).max() > AT_REST:
            cause = "passes the robot's limits" if hasty else "starts or ends in motion"
            motion = slowed(robot, motion)
            note += f"{'; it ' if note else ''}{cause}: it is slowed where needed"
        if guessed and self.points.yaw is not None:
            motion = motion.then(turn(robot, Reference(*motion.last[:3]), self.last.yaw))
        return motion, note
