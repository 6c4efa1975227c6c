"""How a base appears in ROS: its topics, frames and joints."""

from dataclasses import dataclass

from robot_neurocontrol.settings import Settings, setting


@dataclass(frozen=True)
class Base(Settings):
    """The part of a robot's file that only the nodes and the simulator read."""

    odom_topic: str = setting("odom", "", "Odometry from the base.")
    cmd_vel_topic: str = setting("cmd_vel", "", "Velocity commands to the base.")
    base_frame: str = setting("base_link", "", "Frame at the axle's midpoint.")
    odom_rate: float = setting(50.0, "Hz", "Rate of the simulated base's odometry.", 1, 1000)
