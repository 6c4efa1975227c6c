"""What the demo and the launch files give their nodes, so that no robot moves unasked."""

import os
from typing import Any

from robot_neurocontrol.base import Base

# Remapped into the namespace.
GLOBAL_TOPICS = [(f"/{name}", name) for name in ("tf", "tf_static", "clock", "diagnostics")]
# In place of those in the robot's file, which may be absolute.
RELATIVE_TOPICS = {name: getattr(Base, name) for name in Base.names() if name.endswith("_topic")}
SIMULATED: dict[str, Any] = RELATIVE_TOPICS | {"cmd_vel_type": "auto", "save_model": False}
# In lockstep a late sample only means a busy computer.
LOCKSTEP: dict[str, Any] = {"lockstep": True, "odom_timeout": 5.0}
# Holds the id of a process that the node must not outlive.
OWNER_VARIABLE = "NEUROCONTROL_OWNER"


def owned() -> dict[str, str]:
    """The environment variable that makes a node end when this process does, however it ends."""
    return {OWNER_VARIABLE: str(os.getpid())}


def localhost_only() -> dict[str, str]:
    """Environment variables that keep discovery on this computer."""
    if os.environ.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
