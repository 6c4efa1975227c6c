"""How a base appears in ROS: its topics, frames and joints."""

from dataclasses import dataclass

from robot_neurocontrol.settings import Settings, setting


@dataclass(frozen=True)
class Base(Settings):
    """The part of a robot's file that only the nodes and the simulator read."""

    odom_topic: str = setting("odom", "", "Odometry from the base.")
    cmd_vel_topic: str = setting("cmd_vel", "", "Velocity commands to the base.")
    cmd_vel_type: str = setting(
        "auto",
        "",
        "Message type of velocity commands; auto takes what the other side uses.",
        choices=("auto", "twist", "twist_stamped"),
    )
    torque_topic: str = setting("wheel_torques", "", "Torque commands to the base: left, right.")
    state_source: str = setting(
        "odom", "", "Where the robot's state comes from.", choices=("odom", "joint_states")
    )
    joint_states_topic: str = setting("joint_states", "", "Wheel angles and speeds from the base.")
    left_joint: str = setting("left_wheel_joint", "", "Left wheel's joint, positive forwards.")
    right_joint: str = setting("right_wheel_joint", "", "Right wheel's joint, positive forwards.")
    base_frame: str = setting("base_link", "", "Frame at the axle's midpoint.")
    odom_rate: float = setting(50.0, "Hz", "Rate of the simulated base's odometry.", 1, 1000)
