"""Run a published law against its paper's plant in lockstep, print the figures, and end."""

from robot_neurocontrol.ros.isolation import GLOBAL_TOPICS, LOCKSTEP
from robot_neurocontrol.ros.launching import argument, describe, node


def generate_launch_description():
    examples = "fel_case1, fel_case2, wfnn_adaptive or wfnn_fixed"
    arguments = [
        argument("experiment", None, f"{examples}; any other name lists them all."),
        argument("namespace", "sim", "Holds every topic, with tf, the clock and diagnostics."),
    ]
    return describe(arguments, actions)


def actions(values):
    parameters = {"experiment": values["experiment"]} | LOCKSTEP
    executables = "plant_node", "controller_node"
    return [node(name, values["namespace"], parameters, GLOBAL_TOPICS) for name in executables]
