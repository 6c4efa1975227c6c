"""The nodes' parameters. This file needs no ROS, so that the docs can be made without it."""

from dataclasses import dataclass

from robot_neurocontrol.base import Base
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import Settings, setting


@dataclass(frozen=True)
class Shared(Settings):
    """What more than one node takes."""

    robot: str = setting(
        "default", "", "A preset or a YAML file, which gives the other parameters their defaults."
    )
    relative: bool = setting(
        False, "", "Lay paths from the robot's own pose, wherever their first point is."
    )
    experiment: str = setting(
        "", "", "Run a published law on its paper's plant, such as fel_case1 or wfnn_adaptive."
    )


@dataclass(frozen=True)
class Control(Settings):
    """What only the controller takes."""

    odom_timeout: float = setting(
        0.3, "s", "Odometry older than this, or than four of its periods, is stale.", 0.05, 60
    )
    needs_watchdog: bool = setting(False, "", "Set off only once a watchdog_node is guarding.")
    save_model: bool = setting(True, "", "Keep what was learned under ROS_HOME, and load it.")
    accept_goal_pose: bool = setting(True, "", "Drive to poses on goal_pose, unless Nav2 runs.")
    action_name: str = setting("follow_path", "", "Name of the FollowPath action.")


@dataclass(frozen=True)
class Route(Settings):
    """What the trajectory node sends."""

    trajectory: str = setting("figure_eight", "", "A shape's name or a file.")
    frame: str = setting(
        "", "", "The path's frame. If empty, odom for a file and the robot's own for a shape."
    )


@dataclass(frozen=True)
class Simulation(Settings):
    """What only the plant takes."""

    faults: str = setting("none", "", "A preset or a YAML file, which gives the faults' defaults.")
    lockstep: bool = setting(False, "", "Take one step per command, and publish the clock.")
    seed: int = setting(0, "", "Seed of the noise.", 0, 2**31 - 1)
    start_x: float = setting(0.0, "m", "Start ahead of the trajectory's first pose.", -1e6, 1e6)
    start_y: float = setting(0.0, "m", "Start to the left of it.", -1e6, 1e6)
    start_yaw: float = setting(0.0, "rad", "Start turned from it.", -7, 7)


Groups = tuple[type[Settings], ...]
CONTROLLER: Groups = (Shared, Robot, Base, Tracking, Control)
WATCHDOG: Groups = (Shared, Base, Tracking)


def node_groups() -> dict[str, Groups]:
    """The settings of each executable. A function, so that the watchdog need not load numpy."""
    from robot_neurocontrol.simulation import Faults
    from robot_neurocontrol.trajectory import FileOptions

    return {
        "controller_node": CONTROLLER,
        "trajectory_node": (Shared, Robot, Base, Tracking, Route, FileOptions),
        "plant_node": (Shared, Robot, Base, Tracking, Route, FileOptions, Simulation, Faults),
        "watchdog_node": WATCHDOG,
    }
