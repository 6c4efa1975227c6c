"""The launch files, under the real `ros2 launch`."""

import os
import shutil
import signal
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest
from rig import LATCHED, DiagnosticArray, Twist, TwistStamped, set_off

from robot_neurocontrol.files import find_preset

if not (find_spec("launch_ros") and shutil.which("ros2")):
    pytest.skip("needs launch_ros and ros2cli, which PyPI's rclpy lacks", allow_module_level=True)

from ament_index_python import get_packages_with_prefixes
from std_msgs.msg import String
from test_ros_lockstep import assert_offline_figures
from test_ros_rviz import CONFIG, qos_of
from tf2_msgs.msg import TFMessage

PACKAGES = get_packages_with_prefixes()
if "robot_neurocontrol" not in PACKAGES:
    pytest.skip("needs the package built by colcon and sourced", allow_module_level=True)


def launch(rig, name, *flags, **arguments):
    words = [f"{key}:={value}" for key, value in arguments.items()]
    return rig.run("ros2", "launch", "robot_neurocontrol", f"{name}.launch.py", *flags, *words)


def press_ctrl_c(rig, process, nodes):
    process.signal_group(signal.SIGINT)
    rig.until(lambda: process.ended)
    assert process.returncode == 0
    assert process.log.count("process has finished cleanly") == nodes
    assert "Traceback" not in process.log


def test_the_simulation_drives_inside_its_namespace_and_ends_on_ctrl_c(rig):
    robot = rig.folder / "my robot: #1.yaml"
    robot.write_text(find_preset("robots", "default").read_text().replace("_topic: ", "_topic: /"))
    reports = rig.listen(DiagnosticArray, "diagnostics")
    process = launch(
        rig,
        "sim",
        robot=robot,
        trajectory="line",
        namespace=rig.namespace,
        rviz="false",
        lockstep="true",
    )
    rig.until(lambda: reports and reports[-1].status[0].message == "done")

    for name in "plant_node", "controller_node", "trajectory_node":
        topics = rig.node.get_publisher_names_and_types_by_node(name, rig.namespace)
        topics += rig.node.get_subscriber_names_and_types_by_node(name, rig.namespace)
        outside = {topic for topic, _ in topics if not topic.startswith(rig.namespace)}
        assert outside <= {"/rosout", "/parameter_events"}
    assert rig.node.count_publishers("tf") == rig.node.count_publishers("clock") == 1
    press_ctrl_c(rig, process, nodes=3)
    assert not list(rig.home.glob("**/*.json"))


@pytest.mark.skipif("robot_state_publisher" not in PACKAGES, reason="needs robot_state_publisher")
def test_the_simulation_gives_rviz_the_robots_model(rig):
    rig.environment["QT_QPA_PLATFORM"] = "offscreen"
    (topic,) = (d["Description Topic"] for d in CONFIG["Displays"] if "Description Topic" in d)
    models = rig.listen(String, topic["Value"], qos_of(topic))
    moving, fixed = rig.listen(TFMessage, "tf"), rig.listen(TFMessage, "tf_static", LATCHED)
    launch(rig, "sim", robot="turtlebot3_burger", trajectory="none", namespace=rig.namespace)
    rig.until(lambda: models)

    links = {link.get("name") for link in ElementTree.fromstring(models[0].data).findall("link")}
    assert "base_footprint" in links
    rig.until(
        lambda: links == {t.child_frame_id for each in moving + fixed for t in each.transforms}
    )


def test_every_argument_is_described(rig):
    process = launch(rig, "sim", "--show-args")
    rig.until(lambda: process.ended)
    for name in "robot", "controller", "output", "trajectory", "faults", "namespace", "rviz":
        assert f"'{name}':" in process.log
    assert "no description given" not in process.log


@pytest.mark.parametrize(
    ("ending", "kind"),
    [("ctrl-c", Twist), ("terminate launch", Twist), ("kill node", TwistStamped)],
)
def test_a_robot_waits_for_a_path_and_is_left_at_rest(rig, ending, kind):
    base = rig.base(robot="turtlebot3_burger", rate=20, kind=kind)
    process = launch(rig, "robot", robot="turtlebot3_burger", namespace=rig.namespace)
    rig.until(lambda: rig.report() and rig.node.count_publishers("cmd_vel") == 2)
    rig.wait(0.5)
    assert base.commands == []
    set_off(rig, base)
    if ending == "ctrl-c":
        press_ctrl_c(rig, process, nodes=2)
    elif ending == "terminate launch":
        process.terminate()
    else:
        started = next(
            line for line in process.log.splitlines() if "[controller_node-1]: p" in line
        )
        os.kill(int(started.rpartition("[")[2].rstrip("]")), signal.SIGKILL)
    rig.until(lambda: process.ended and base.stopped)


def test_a_parameter_file_beats_the_robots_and_a_missing_one_is_refused(rig):
    file = rig.folder / "parameters.yaml"
    arguments = {"robot": "jackal", "params_file": file, "namespace": rig.namespace}
    process = launch(rig, "robot", **arguments)
    rig.until(lambda: process.ended)
    assert "error: bad ROS arguments" in process.log

    file.write_text("/**:\n  ros__parameters:\n    max_speed: 0.25\n")
    process = launch(rig, "robot", **arguments)
    rig.until(lambda: "fel for jackal (up to 0.25 m/s)" in process.log)


def test_a_misspelt_robot_ends_the_launch_without_a_traceback(rig):
    process = launch(rig, "robot", robot="turtlebot", namespace=rig.namespace)
    rig.until(lambda: process.ended)
    assert "error: 'turtlebot' is neither a file nor one of the robots" in process.log
    assert "Traceback" not in process.log


@pytest.mark.parametrize("name", ["fel_case1", "wfnn_adaptive"])
def test_a_published_law_runs_from_one_command_and_ends(rig, name):
    process = launch(rig, "paper", experiment=name, namespace=rig.namespace)
    rig.until(lambda: process.ended)
    assert_offline_figures(name, process.log)
    assert process.log.count("process has finished cleanly") == 2
