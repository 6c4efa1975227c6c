"""Start the real nodes as processes, and talk to them over real ROS."""

import itertools
import math
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from robot_neurocontrol import Robot
from robot_neurocontrol.ros.isolation import localhost_only, owned
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Faults, Plant

rclpy = pytest.importorskip("rclpy", reason="needs ROS 2, or the `ros` extra")

from diagnostic_msgs.msg import DiagnosticArray  # noqa: E402
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped  # noqa: E402
from nav_msgs.msg import Odometry, Path  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.qos import DurabilityPolicy, QoSProfile  # noqa: E402
from rclpy.signals import SignalHandlerOptions  # noqa: E402
from rclpy.time import Time  # noqa: E402
from sensor_msgs.msg import JointState  # noqa: E402
from std_msgs.msg import Float64MultiArray  # noqa: E402
from std_srvs.srv import Trigger  # noqa: E402

os.environ.update(localhost_only())

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DOMAIN = 1 + os.getpid() % 100
PATIENCE = 60.0  # s; only a failing test waits this long
ANSWER_TIME = 3.0  # s that a base waits for a controller that is driving it
CATCH_UP_TIME = 0.1  # s without a command that show a controller has read all earlier samples
ZERO = (0.0, 0.0)
_numbers = itertools.count()


def stamp(t):
    return Time(nanoseconds=round(t * 1e9)).to_msg()


def seconds(header):
    return header.stamp.sec + header.stamp.nanosec / 1e9


def pose(x, y, yaw=0.0, frame="odom", t=0.0):
    message = PoseStamped()
    message.header.frame_id, message.header.stamp = frame, stamp(t)
    message.pose.position.x, message.pose.position.y = float(x), float(y)
    message.pose.orientation.z, message.pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    return message


def path(*points, frame="odom"):
    """An untimed path through (x, y) or (x, y, yaw)."""
    message = Path(poses=[pose(*point, frame=frame) for point in points])
    message.header.frame_id = frame
    return message


LONG = path((0, 0), (500, 0))


class Process(subprocess.Popen):
    def __init__(self, command, log, environment):
        self._log = log
        with log.open("wb") as file:
            super().__init__(
                command, stdout=file, stderr=file, env=environment, start_new_session=True
            )

    def signal_group(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def ended(self):
        return self.poll() is not None


class Rig:
    def __init__(self, folder):
        self.folder, self.namespace = folder, f"/test_{os.getpid()}_{next(_numbers)}"
        self.home = folder / "ros_home"
        self.environment = os.environ | {"ROS_HOME": str(self.home), "ROS_DOMAIN_ID": str(DOMAIN)}
        self.environment |= owned()
        self._context = rclpy.Context()
        options = {"domain_id": DOMAIN, "signal_handler_options": SignalHandlerOptions.NO}
        rclpy.init(args=[], context=self._context, **options)
        self._executor = SingleThreadedExecutor(context=self._context)
        self.node = self.add_node("rig")
        self.processes, self.chores = [], []
        self._reports = self.listen(DiagnosticArray, "/diagnostics")
        self._paths = self.node.create_publisher(Path, "trajectory", 10)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # Gently if possible: a killed node leaves shared memory behind, which slows discovery.
        for process in self.processes:
            process.signal_group(signal.SIGCONT)
            process.signal_group(signal.SIGINT)
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(6)
            process.signal_group(signal.SIGKILL)
            print(*process.args, f"\n{process.log}")
        for node in self._executor.get_nodes():
            node.destroy_node()
        self._executor.shutdown()
        self._context.shutdown()

    def add_node(self, name, namespace=None):
        node = rclpy.create_node(name, namespace=namespace or self.namespace, context=self._context)
        self._executor.add_node(node)
        return node

    def run(self, *command):
        log = self.folder / f"process_{len(self.processes)}.log"
        self.processes.append(Process(command, log, self.environment))
        return self.processes[-1]

    def start(self, executable, *arguments, namespace=None, **parameters):
        command = [sys.executable, "-m", f"robot_neurocontrol.ros.{executable}", "--ros-args"]
        command += ["-r", f"__ns:={namespace or self.namespace}", *map(str, arguments)]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={value}"]
        return self.run(*command)

    def controller(self, *arguments, **parameters):
        """Start one, and wait until it runs."""
        self._reports.clear()
        # On a busy computer a late sample only means that this process had to wait its turn.
        parameters.setdefault("odom_timeout", 2 * ANSWER_TIME)
        process = self.start("controller_node", *arguments, **parameters)
        self.until(lambda: self.report(parameters.get("namespace")) or process.ended)
        assert not process.ended
        return process

    def listen(self, kind, topic, qos=1000):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; last report: {self.report()}"
            for chore in self.chores:
                chore()
            self._executor.spin_once(timeout_sec=0.002)

    def wait(self, duration):
        """For checking that something does not happen."""
        end = time.monotonic() + duration
        self.until(lambda: time.monotonic() > end)

    def report(self, namespace=None):
        """The newest diagnostics of a controller."""
        for array in reversed(self._reports):
            for status in array.status:
                if f"/{status.name}".startswith(f"{namespace or self.namespace}/controller_node"):
                    return {"level": status.level} | {v.key: v.value for v in status.values}
        return {}

    def until_status(self, status):
        self.until(lambda: self.report().get("status") == status)

    def until_reason(self, words):
        self.until(lambda: words in self.report().get("reason", ""))

    def send(self, message, publisher=None):
        publisher = publisher or self._paths
        self.until(publisher.get_subscription_count)
        publisher.publish(message)

    def result(self, future):
        self.until(future.done)
        return future.result()

    def call(self, service, kind=Trigger, **fields):
        client = self.node.create_client(kind, service)
        self.until(client.service_is_ready)
        return self.result(client.call_async(kind.Request(**fields)))

    def base(self, **options):
        base = Base(self.add_node("base", options.pop("namespace", None)), **options)
        self.chores.append(base.tick)
        return base


class Base:
    """A base that holds its last command for ever.

    While it is driven it takes one step for each command, at most `speed` times faster than real
    time, so that a busy computer does not change the outcome. Otherwise it runs in real time.
    """

    def __init__(
        self,
        node,
        kind=Twist,
        robot="default",
        rate=50.0,
        start=(0.0, 0.0, 0.0),
        faults=None,
        qos=10,
        odom_topic="odom",
        command_topic=None,
        speed=5.0,
    ):
        torque = kind is Float64MultiArray
        output, default_topic = ("torque", "wheel_torques") if torque else ("velocity", "cmd_vel")
        self.plant = Plant(Robot.load(robot), faults or Faults(), output, rate, Pose(*start))
        self.speed, self.epoch = speed, time.time()
        self.commands, self.ages = [], []
        self.silent = self.paused = False
        self.edit = None  # changes each State before it is published
        self._step_at = self._stepped_at = 0.0
        self._driven = False
        self._odom = node.create_publisher(Odometry, odom_topic, qos) if odom_topic else None
        self._joints = node.create_publisher(JointState, "joint_states", qos)
        node.create_subscription(kind, command_topic or default_topic, self._take, 1000)

    @property
    def truth(self):
        return self.plant.truth

    @property
    def stopped(self):
        return self.commands[-1:] == [ZERO]

    def distance_to(self, x, y):
        return math.hypot(self.truth.x - x, self.truth.y - y)

    def _take(self, message):
        if self._driven:
            self._step_at = self._stepped_at + 1 / self.plant.rate / self.speed
        else:
            self._step_at = time.monotonic() + CATCH_UP_TIME
        if isinstance(message, Float64MultiArray):
            self.commands.append(tuple(message.data))
            return
        if isinstance(message, TwistStamped):
            self.ages.append(self.epoch + self.plant.t - seconds(message.header))
            message = message.twist
        self.commands.append((message.linear.x, message.angular.z))

    def tick(self):
        now = time.monotonic()
        if now < self._step_at:
            return
        self._driven = bool(self.commands) and not (self.stopped or self.silent)
        self._stepped_at = now
        self._step_at = now + (ANSWER_TIME if self._driven else 1 / self.plant.rate)
        if not self.paused:
            self.plant.step(self.commands[-1] if self.commands else None)
        if not self.silent and self.plant.odometry:
            self._publish(self.plant.odometry._replace(t=self.epoch + self.plant.odometry.t))

    def _publish(self, state):
        state = self.edit(state) if self.edit else state
        if self._odom:
            message = Odometry(child_frame_id="base_link")
            placed = pose(state.x, state.y, state.yaw, t=state.t)
            message.header, message.pose.pose = placed.header, placed.pose
            if math.isnan(state.yaw):
                message.pose.pose.orientation.z = message.pose.pose.orientation.w = 0.0
            message.twist.twist.linear.x, message.twist.twist.angular.z = state.v, state.omega
            self._odom.publish(message)
        else:
            joints = JointState(name=["caster", "right_wheel_joint", "left_wheel_joint"])
            joints.header.stamp = stamp(state.t)
            joints.position = [0.0, *self.plant.wheel_angles[::-1]]
            joints.velocity = [0.0, *self.plant.wheel_speeds[::-1]]
            self._joints.publish(joints)


def set_off(rig, base, route=LONG):
    """Send a path, and wait until the robot is well under way."""
    rig.send(route)
    rig.until(lambda: base.truth.v > 0.5 * base.plant.robot.max_speed)
    rig.until_status("tracking")
