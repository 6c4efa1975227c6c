"""Parameters, and the plant node on its own."""

import pytest
from rig import Odometry, Twist, TwistStamped, seconds

from robot_neurocontrol.files import find_preset

pytest.importorskip("rclpy")

from rcl_interfaces.srv import DescribeParameters, GetParameters
from rosgraph_msgs.msg import Clock


@pytest.mark.parametrize(
    ("executable", "text", "words"),
    [
        (
            "controller_node",
            "max_sped: 1.0",
            "unknown parameter 'max_sped' (did you mean max_speed",
        ),
        ("controller_node", "mass: -3", "mass must be a number from 0.01 to 20000 kg, not -3"),
        ("watchdog_node", "output: speed", "output must be one of velocity, torque"),
        ("watchdog_node", "robot: turtlebot", "turtlebot3_burger"),
        ("watchdog_node", "cmd_vel_topic: 'cmd vel'", "cmd vel"),
        ("watchdog_node", "mass: [", "bad ROS arguments"),
        ("trajectory_node", "trajectory: circel", "circle"),
    ],
)
def test_a_bad_parameter_gets_one_line(rig, executable, text, words):
    file = rig.folder / "parameters.yaml"
    file.write_text(f"/**:\n  ros__parameters:\n    {text}\n")
    node = rig.start(executable, "--params-file", file)
    rig.until(lambda: node.ended)
    assert node.returncode == 2
    (line,) = (line for line in node.log.splitlines() if "[rcl]" not in line)
    assert words in line


def test_given_values_beat_the_robots_file_and_all_are_described(rig):
    rig.controller("--params-file", find_preset("robots", "jackal"), max_speed=1, seed=3)
    names = ["max_speed", "mass", "odom_topic"]
    values = rig.call("controller_node/get_parameters", GetParameters, names=names).values
    assert (values[0].double_value, values[1].double_value) == (1.0, 16.5)
    assert values[2].string_value == "platform/odom/filtered"

    answer = rig.call("controller_node/describe_parameters", DescribeParameters, names=names)
    assert all(each.description and each.read_only for each in answer.descriptors)
    assert answer.descriptors[0].floating_point_range[0].to_value == 30


def test_the_lockstep_plant_steps_once_per_command_inside_its_namespace(rig):
    rig.start("plant_node", lockstep=True, odom_topic="/odom", cmd_vel_topic="/cmd_vel")
    odometry, clock = rig.listen(Odometry, "odom"), rig.listen(Clock, "clock")
    commands = rig.node.create_publisher(TwistStamped, "cmd_vel", 100)
    rig.until(lambda: len(odometry) > 2 and clock)
    assert seconds(odometry[-1].header) == 0

    command = TwistStamped()
    command.twist.linear.x = 0.5
    for _ in range(50):
        rig.send(command, commands)
    rig.until(lambda: seconds(odometry[-1].header) >= 1 and clock[-1].clock.sec == 1)
    rig.wait(0.3)
    assert seconds(odometry[-1].header) == 1
    assert odometry[-1].twist.twist.linear.x == pytest.approx(0.5, abs=0.05)


def test_a_plant_with_no_namespace_holds_its_command_and_leaves_when_a_robot_appears(rig):
    # Not on /cmd_vel or /odom, where a real robot on this computer may be.
    topics = {"cmd_vel_topic": f"{rig.namespace}/cmd_vel", "odom_topic": f"{rig.namespace}/odom"}
    plant = rig.start("plant_node", namespace="/", start_y=2, **topics)
    odometry, command = rig.listen(Odometry, "odom"), Twist()
    command.linear.x = 1.0
    rig.send(command, rig.node.create_publisher(Twist, "cmd_vel", 1))
    rig.until(lambda: odometry and odometry[-1].pose.pose.position.x > 0.5)
    assert odometry[-1].pose.pose.position.y == pytest.approx(2)
    assert not rig.node.count_publishers("/tf")
    rig.controller()
    rig.wait(0.7)
    assert not plant.ended

    rig.base(odom_topic="platform/odom", command_topic="platform/cmd_vel")
    rig.until(lambda: plant.ended)
    assert plant.returncode == 2
    assert "/platform/odom and may be a real robot" in plant.log
