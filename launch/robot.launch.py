"""Connect to a running base and wait for a trajectory. Nothing moves until one is sent."""

from robot_neurocontrol.ros.launching import argument, describe, given, node, robot_arguments, rviz


def generate_launch_description():
    arguments = [
        *robot_arguments(None),
        argument("namespace", "", "The robot's namespace. As in Nav2, tf is read from there too."),
        argument("cmd_vel_topic", "", "Where commands go. If empty, as in the robot's file."),
        argument("action_name", "", "Name of the FollowPath action. If empty, follow_path."),
        argument("params_file", "", "A ROS parameter file, whose values beat the robot's."),
        argument("use_sim_time", "false", "For a base in a simulator that publishes /clock."),
        argument("rviz", "false", "Show the drive in RViz."),
    ]
    return describe(arguments, actions)


def actions(values):
    namespace = values["namespace"]
    names = "robot", "controller", "output", "cmd_vel_topic", "use_sim_time"
    shared = given(values, *names)
    own = shared | given(values, "action_name") | {"needs_watchdog": True}
    tf = [("/tf", "tf"), ("/tf_static", "tf_static")]
    # launch_ros would pass over a file that it cannot find, and the robot run without its limits.
    file = ["--ros-args", "--params-file", values["params_file"]] if values["params_file"] else []
    nodes = [
        node("controller_node", namespace, own, tf, arguments=file),
        node("watchdog_node", namespace, shared, arguments=file),
    ]
    return nodes + ([rviz(namespace, values["use_sim_time"], tf)] if values["rviz"] else [])
