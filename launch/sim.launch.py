"""Track a trajectory on a simulated robot, in a namespace of its own."""

from ament_index_python import get_packages_with_prefixes
from launch.actions import LogInfo

from robot_neurocontrol.base import Base
from robot_neurocontrol.files import preset_names
from robot_neurocontrol.robot import Robot, read_robot_file
from robot_neurocontrol.ros.isolation import GLOBAL_TOPICS, LOCKSTEP, SIMULATED
from robot_neurocontrol.ros.launching import argument, describe, given, node, robot_arguments, rviz


def generate_launch_description():
    shapes = "line, circle, figure_eight, slalom, rounded_square, s_curve"
    faults = ", ".join(preset_names("faults"))
    arguments = [
        *robot_arguments("default"),
        argument("trajectory", "figure_eight", f"A file, one of {shapes}, or none to wait."),
        argument("faults", "payload", f"A YAML file, or one of {faults}."),
        argument("namespace", "sim", "Holds every topic, with tf, the clock and diagnostics."),
        argument("rviz", "true", "Show the run in RViz."),
        argument("lockstep", "false", "One plant step per command, as fast as they come."),
    ]
    return describe(arguments, actions)


def actions(values):
    namespace, lockstep = values["namespace"], values["lockstep"]
    parameters = given(values, "robot", "controller", "output", "faults") | SIMULATED
    parameters |= LOCKSTEP if lockstep else {}
    executables = ["plant_node", "controller_node"]
    if values["trajectory"] != "none":
        parameters |= {"trajectory": values["trajectory"], "frame": "odom"}
        executables.append("trajectory_node")
    nodes = [node(executable, namespace, parameters, GLOBAL_TOPICS) for executable in executables]
    return nodes + (viewers(values) if values["rviz"] else [])


def viewers(values):
    from robot_neurocontrol.simulation.urdf import render_urdf

    robot, namespace = read_robot_file(values["robot"]), values["namespace"]
    model = {"robot_description": render_urdf(Robot.pick(robot), Base.pick(robot))}
    publisher = "robot_state_publisher"
    nodes = {
        publisher: node(publisher, namespace, model, GLOBAL_TOPICS, package=publisher),
        "rviz2": rviz(namespace, values["lockstep"], GLOBAL_TOPICS),
    }
    installed = get_packages_with_prefixes()
    return [
        viewer if name in installed else LogInfo(msg=f"{name} is not installed; going on without")
        for name, viewer in nodes.items()
    ]
