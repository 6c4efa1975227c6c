"""Timed references: from poses, paths, files and shapes, and the way onto them."""

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import refuse_unknown
from robot_neurocontrol.trajectory.joining import join
from robot_neurocontrol.trajectory.shapes import SHAPES
from robot_neurocontrol.trajectory.trajectory import Trajectory

__all__ = ["SHAPES", "Trajectory", "join", "resolve"]


def resolve(name_or_file: str, robot: Robot) -> Trajectory:
    """A shape by its name."""
    refuse_unknown([name_or_file], SHAPES, "shape")
    return SHAPES[name_or_file](robot)
