"""The last command is zero on every way out, against a base that holds it for ever."""

import math
import signal
import sys

import pytest
from rig import LATCHED, LONG, ZERO, Float64MultiArray, Path, TwistStamped, path, set_off

from robot_neurocontrol.ros.isolation import OWNER_VARIABLE
from robot_neurocontrol.trajectory import SHAPES

# A real controller, in which one step raises once the robot is under way.
BROKEN = """
from robot_neurocontrol.control import Tracker
from robot_neurocontrol.ros.controller_node import main
step = Tracker.step
def broken(self, state):
    if state.v > 0.5:
        raise ZeroDivisionError("planted")
    return step(self, state)
Tracker.step = broken
main()
"""
# In a process of its own, since DDS allows a process only one type for a topic.
RECORDER = """
import rclpy
from geometry_msgs.msg import Twist
rclpy.init()
node = rclpy.create_node("rosbag2_recorder")
node.create_subscription(Twist, "cmd_vel", lambda _: None, 1)
rclpy.spin(node)
"""


def assert_silent(rig, base, duration=0.5):
    rig.wait(0.1)
    count = len(base.commands)
    rig.wait(duration)
    assert len(base.commands) == count


def test_silent_when_idle_and_zero_at_the_finish_and_on_stop(rig):
    base = rig.base()
    rig.start("watchdog_node")
    controller = rig.controller(needs_watchdog=True)
    rig.wait(0.5)
    assert base.commands == []

    rig.send(path((0, 0), (1, 0)))
    rig.until_status("done")
    assert_silent(rig, base, 1.0)
    assert base.stopped
    assert base.distance_to(1, 0) < 0.01

    set_off(rig, base, path((1, 0), (500, 0)))
    assert rig.call("stop").success
    rig.until_status("idle")
    assert_silent(rig, base)
    assert base.stopped
    speeds = [v for v, _ in base.commands]
    assert max(map(math.dist, zip(speeds), zip(speeds[1:]))) < 1.01 * 2.0 / 50  # max_accel

    count = len(base.commands)
    controller.terminate()
    rig.until(lambda: controller.ended)
    rig.wait(0.7)
    assert (controller.returncode, len(base.commands)) == (0, count)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal(rig, number):
    base = rig.base()
    controller = rig.controller()
    set_off(rig, base)
    controller.send_signal(number)
    controller.send_signal(number)  # as from both the terminal and launch
    rig.until(lambda: controller.ended and base.stopped)
    assert controller.returncode == 0
    assert "Traceback" not in controller.log


def test_an_exception(rig):
    base = rig.base()
    controller = rig.run(sys.executable, "-c", BROKEN, "--ros-args", "-r", f"__ns:={rig.namespace}")
    rig.send(LONG)
    rig.until(lambda: controller.ended and base.stopped)
    assert max(base.commands)[0] > 0.5
    assert controller.returncode == 1
    assert "planted" in controller.log


def test_torque_from_joint_states_brakes_to_rest_on_stop_and_on_a_signal(rig):
    topic = "wheel_effort_controller/commands"
    base = rig.base(kind=Float64MultiArray, odom_topic=None, command_topic=topic)
    controller = rig.controller(robot="ros2_control_effort", max_speed=1.5)
    rig.send(path((0, 0), (1, 0), (1, 1, math.pi / 2)))
    rig.until_status("done")
    assert base.distance_to(1, 1) < 0.015

    for end in lambda: rig.call("stop"), controller.terminate:
        set_off(rig, base, path((base.truth.x, base.truth.y), (1, 500)))
        end()
        rig.until(lambda: base.stopped)
        assert abs(base.truth.v) < 0.02
    assert max(abs(torque) for pair in base.commands for torque in pair) <= 8.0


@pytest.mark.parametrize("trouble", ["silent", "paused"])
def test_stale_odometry_zeroes_the_base_and_the_drive_resumes_gently(rig, trouble):
    base = rig.base(kind=TwistStamped, speed=1)
    rig.controller(use_sim_time=trouble == "paused", max_speed=0.5, odom_timeout=0.3)
    rig.send(path((0, 0), (2, 0)))
    rig.until(lambda: base.truth.x > 0.3)

    setattr(base, trouble, True)
    rig.until(lambda: base.stopped)
    rig.until_reason("no odometry on" if trouble == "silent" else "stand still")
    rig.wait(0.5)
    assert base.stopped
    assert max(base.ages) < 0.5  # or diff_drive_controller would have dropped it

    count, base.speed = len(base.commands), 5
    setattr(base, trouble, False)
    rig.until_status("done")
    assert base.distance_to(2, 0) < 0.01
    assert max(base.commands[count:])[0] <= 0.5
    if trouble == "silent":
        assert next(v for v, _ in base.commands[count:] if v) < 0.1


def test_odometry_that_stays_away_is_a_fault(rig):
    base = rig.base()
    rig.controller(patience=1, odom_timeout=0.3)
    set_off(rig, base)
    base.silent = True
    rig.until_status("fault")
    assert rig.report()["fault"] == "odometry"
    base.silent = False
    assert_silent(rig, base)
    assert base.stopped


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "cut off"])
def test_the_watchdog_zeroes_the_base_and_falls_silent(rig, number):
    base = rig.base(kind=TwistStamped)
    controller = rig.controller(needs_watchdog=True)
    rig.send(LONG)
    rig.until_reason("no watchdog")
    assert base.commands == []
    watchdog = rig.start("watchdog_node")
    rig.until(lambda: base.truth.v > 1)
    assert ZERO not in base.commands[5:]

    controller.send_signal(number)
    if number == signal.SIGKILL:
        watchdog.send_signal(signal.SIGINT)  # as launch does when the controller dies
    rig.until(lambda: base.stopped)
    rig.wait(0.5)
    assert_silent(rig, base)
    assert base.stopped
    assert watchdog.ended == (number == signal.SIGKILL)


def test_the_watchdog_takes_the_type_of_a_base_that_comes_after_a_recorder(rig):
    rig.run(sys.executable, "-c", RECORDER, "--ros-args", "-r", f"__ns:={rig.namespace}")
    watchdog = rig.start("watchdog_node")
    controller = rig.controller(needs_watchdog=True)
    rig.until(lambda: rig.node.count_publishers("guarding"))
    base = rig.base(kind=TwistStamped)
    rig.until(lambda: all("sending TwistStamped" in each.log for each in (watchdog, controller)))
    set_off(rig, base)
    controller.kill()
    rig.until(lambda: base.stopped)


def test_a_node_does_not_outlive_the_process_that_owns_it(rig):
    owner, base = rig.run("sleep", "600"), rig.base()
    rig.environment[OWNER_VARIABLE] = str(owner.pid)
    controller = rig.controller()
    set_off(rig, base)
    owner.kill()
    rig.until(lambda: owner.ended and controller.ended and base.stopped)


def test_a_path_latched_during_start_up_is_driven_but_not_again_after_a_restart(rig):
    base = rig.base()
    latch = rig.node.create_publisher(Path, "trajectory", LATCHED)
    controller = rig.start("controller_node")
    latch.publish(path((0, 0), (0.4, 0)))
    rig.until_status("done")
    assert base.distance_to(0.4, 0) < 0.01
    controller.terminate()
    rig.until(lambda: controller.ended)

    count = len(base.commands)
    controller = rig.controller()
    rig.until(lambda: "old path" in controller.log)
    rig.wait(0.5)
    assert len(base.commands) == count

    latch.publish(path((0.4, 0), (0.8, 0)))
    rig.until_status("done")
    assert base.distance_to(0.8, 0) < 0.01


def test_the_trajectory_node_has_its_shape_driven_once_from_where_the_robot_is(rig):
    base = rig.base(start=(0.3, -0.4, math.pi / 2), speed=20)
    forgotten = rig.start("trajectory_node", trajectory="circle", patience=0.5)
    sender = rig.start("trajectory_node", trajectory="line", patience=100)
    rig.until(lambda: "no controller came" in forgotten.log and "waiting" in sender.log)
    length = SHAPES["line"](base.plant.robot).last.x

    controller = rig.controller()
    rig.until_status("done")
    assert_silent(rig, base)
    assert base.distance_to(0.3, length - 0.4) < 0.01
    controller.terminate()
    rig.until(lambda: controller.ended)

    count = len(base.commands)
    rig.controller()
    rig.wait(1.0)
    assert len(base.commands) == count
    assert "sent" not in forgotten.log
    assert not sender.ended
