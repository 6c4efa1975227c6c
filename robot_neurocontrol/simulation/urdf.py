"""The robot's model, sized from its file."""

import xacro

from robot_neurocontrol.base import Base
from robot_neurocontrol.files import share_dir
from robot_neurocontrol.robot import Robot

DIMENSIONS = ("wheel_radius", "wheel_separation", "mass", "inertia")
NAMES = ("base_frame", "left_joint", "right_joint")


def render_urdf(robot: Robot, base: Base | None = None) -> str:
    """URDF text, with the frame and the joints named as in `base`."""
    arguments = {name: repr(getattr(robot, name)) for name in DIMENSIONS}
    arguments |= {name: getattr(base or Base(), name) for name in NAMES}
    path = share_dir() / "urdf" / "robot.urdf.xacro"
    return str(xacro.process_file(str(path), mappings=arguments).toprettyxml(indent="  "))
