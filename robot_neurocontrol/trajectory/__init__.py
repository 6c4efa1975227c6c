"""Timed references: from poses, paths, files and shapes, and the way onto them.

A file becomes `Points` through tables, columns and reading.
Timed points become a `Motion` through fitting and steering.
Untimed points become one through route, smoothing and timing, which planning calls in turn.
A robot is led onto a trajectory by joining, which chooses among merging and moves.
"""

import os
from pathlib import Path
from typing import Any

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.joining import join
from robot_neurocontrol.trajectory.limits import MAX_POINTS
from robot_neurocontrol.trajectory.points import Points
from robot_neurocontrol.trajectory.reading import FileOptions, read_points
from robot_neurocontrol.trajectory.shapes import SHAPES
from robot_neurocontrol.trajectory.trajectory import Trajectory

__all__ = [
    "MAX_POINTS",
    "SHAPES",
    "FileOptions",
    "Points",
    "Trajectory",
    "join",
    "read_points",
    "resolve",
]


def resolve(name_or_file: str | Path, robot: Robot, **options: Any) -> Trajectory:
    """A shape by its name, or a file read with the fields of `FileOptions`."""
    name = str(name_or_file)
    if name in SHAPES:
        return SHAPES[name](robot)
    if not os.path.exists(os.path.expanduser(name)):
        raise InputError(f"{name!r} is neither a file nor one of the shapes: {', '.join(SHAPES)}")
    return Trajectory.load(name, robot, **options)
