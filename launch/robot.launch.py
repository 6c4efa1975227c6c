"""Connect to a running base and wait for a trajectory. Nothing moves until one is sent."""

from robot_neurocontrol.ros.launching import argument, describe, given, node, robot_arguments, rviz


def generate_launch_description():
    arguments = [
        *robot_arguments(None),
        argument("namespace", "", "The robot's namespace. As in Nav2, tf is read from there too."),
        argument("cmd_vel_topic", "", "Where commands go. If empty, as in the robot's file."),
        argument("action_name", "follow_path", "Name of the FollowPath action, for Nav2."),
        argument("use_sim_time", "false", "For a base in a simulator that publishes /clock."),
        argument("rviz", "false", "Show the drive in RViz."),
    ]
    return describe(arguments, actions)


def actions(values):
    namespace = values["namespace"]
    names = "robot", "controller", "output", "cmd_vel_topic", "use_sim_time"
    shared = given(values, *names)
    own = shared | {"action_name": values["action_name"], "needs_watchdog": True}
    tf = [("/tf", "tf"), ("/tf_static", "tf_static")]
    nodes = [node("controller_node", namespace, own, tf), node("watchdog_node", namespace, shared)]
    return nodes + ([rviz(namespace, values["use_sim_time"], tf)] if values["rviz"] else [])
