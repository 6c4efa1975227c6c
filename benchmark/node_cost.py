"""What controller_node costs. Run `python -m benchmark.node_cost` for all the measures."""

import itertools
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path as FilePath

import click
import numpy as np
import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from visualization_msgs.msg import MarkerArray

from robot_neurocontrol import Robot
from robot_neurocontrol.options import CONTROLLERS
from robot_neurocontrol.ros.commands import command_of
from robot_neurocontrol.ros.inbox import LATCHED, Inbox
from robot_neurocontrol.ros.isolation import localhost_only
from robot_neurocontrol.ros.messages import set_odometry
from robot_neurocontrol.ros.paths import encode
from robot_neurocontrol.simulation import Plant
from robot_neurocontrol.trajectory import Points

ECHO = """
import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data

rclpy.init()
node = rclpy.create_node("echo")
publisher = node.create_publisher(Twist, "cmd_vel", 1)
node.create_subscription(
    Odometry, "odom", lambda odometry: publisher.publish(odometry.twist.twist),
    qos_profile_sensor_data,
)
rclpy.spin(node)
"""
PATIENCE = 30.0  # s
RATE = 100.0  # Hz
WARM_UP = 2.0  # s
NAMESPACES = (f"/cost_{os.getpid()}_{number}" for number in itertools.count())


@contextmanager
def running(*command: str, log: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[str]]:
    """A process that is ended as Ctrl-C would."""
    with subprocess.Popen(
        command, stdout=log, stderr=subprocess.STDOUT, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGINT)
            process.communicate()


class Bench:
    """A simulated base, the process that answers it, and RViz's subscriptions."""

    def __init__(self, stack: ExitStack, controller: str, rate: float) -> None:
        namespace = next(NAMESPACES)
        program = ["-m", "robot_neurocontrol.ros.controller_node", "--ros-args"]
        program += ["-p", f"controller:={controller}", "-p", "save_model:=false"]
        if controller == "echo":
            program = ["-c", ECHO, "--ros-args"]
        self._pid = stack.enter_context(
            running(sys.executable, *program, "-r", f"__ns:={namespace}")
        ).pid
        node = Node("base", namespace=namespace)
        stack.callback(node.destroy_node)
        self.plant, self._epoch_ns = Plant(Robot.load("default"), rate=rate), time.time_ns()
        self._odom = node.create_publisher(Odometry, "odom", 10)
        self._paths = node.create_publisher(Path, "trajectory", LATCHED)
        self._commands, self._message = Inbox(node, Twist, "cmd_vel", 10), Odometry()
        self._shown = [
            Inbox(node, Path, "reference", LATCHED, raw=True),
            Inbox(node, Path, "trail", LATCHED, raw=True),
            Inbox(node, MarkerArray, "markers", 1, raw=True),
        ]
        deadline = time.monotonic() + PATIENCE
        while not self._commands.subscription.get_publisher_count():
            if time.monotonic() > deadline:
                raise click.ClickException(f"{controller} did not start")
            time.sleep(0.1)

    def send_route(self, count: int = 5000) -> None:
        """A slalom from where the robot is, with a point every 5 cm."""
        x = self.plant.truth.x + 0.05 * np.arange(count)
        self._paths.publish(encode("odom", Points(None, x, np.sin(x), None), 0))

    def exchange(self, timeout: float) -> float:
        """Seconds from a sample to its command; infinite if none comes."""
        set_odometry(self._message, self.plant.odometry, self._epoch_ns)
        list(self._commands.drain())
        start = time.perf_counter()
        self._odom.publish(self._message)
        answer = self._commands.take(timeout)
        elapsed = time.perf_counter() - start
        self.plant.step(answer and command_of(answer))
        return elapsed if answer else np.inf

    def set_off(self) -> None:
        self.send_route()
        for _ in range(round(PATIENCE * self.plant.rate)):
            if self.exchange(1 / self.plant.rate) < np.inf:
                return
        raise click.ClickException("no command came")

    def cpu_seconds(self) -> float:
        fields = FilePath(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = int(FilePath(f"/proc/{self._pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def serve(benches: dict[str, Bench], seconds: float) -> dict[str, list[float]]:
    """Latencies in real time. The nodes take turns, so that other work on the computer hits all."""
    times: dict[str, list[float]] = {name: [] for name in benches}
    due = time.monotonic()
    for _, name in itertools.product(range(round(seconds * RATE)), benches):
        due = max(due + 1 / RATE / len(benches), time.monotonic())
        time.sleep(max(due - time.monotonic(), 0))
        times[name].append(benches[name].exchange(1.0))
    return times


def latency(controller: str, seconds: float = 30.0) -> None:
    with ExitStack() as stack:
        benches = {name: Bench(stack, name, RATE) for name in ("echo", controller)}
        for bench in benches.values():
            bench.set_off()
        serve(benches, WARM_UP)
        before = {name: bench.cpu_seconds() for name, bench in benches.items()}
        for name, times in serve(benches, seconds).items():
            median, p99 = 1000 * np.percentile(times, [50, 99])
            cpu = (benches[name].cpu_seconds() - before[name]) / seconds
            click.echo(
                f"{name:5} median {median:.2f} ms, 99th percentile {p99:.2f} ms, "
                f"CPU {cpu:.1%}, {benches[name].megabytes():.0f} MB"
            )


def intake(controller: str, repeats: int = 5) -> None:
    """The longest wait for a command while a new path is read, timed and joined."""
    with ExitStack() as stack:
        bench = Bench(stack, controller, RATE)
        bench.set_off()
        for count in 200, 5000, 100_000:
            worst = []
            for _ in range(repeats):
                bench.send_route(count)
                worst.append(1000 * max(serve({"": bench}, 1 + count / 50_000)[""]))
            click.echo(
                f"{controller:5} taking in {count} points: longest latency "
                f"{np.median(worst):.1f} ms in the median case, {max(worst):.1f} ms in the worst"
            )


def memory(controller: str, minutes: int = 60, rate: float = 50.0) -> None:
    """As fast as the commands come, with a new route every simulated minute."""
    with ExitStack() as stack:
        bench = Bench(stack, controller, rate)
        bench.set_off()
        for minute in range(1, minutes + 1):
            for _ in range(round(60 * rate)):
                if bench.exchange(PATIENCE) == np.inf:
                    raise click.ClickException(f"it stopped driving in minute {minute}")
            bench.send_route()
            if minute == 1 or minute % 10 == 0:
                click.echo(f"{controller:5} after {minute} min: {bench.megabytes():.1f} MB")


def start(controller: str, repeats: int = 9) -> None:
    """From `ros2 launch` to the log line that follows the first command.

    A subscriber would add its own discovery. The package must be built and sourced.
    """
    times = []
    for namespace in itertools.islice(NAMESPACES, repeats):
        command = "ros2", "launch", "robot_neurocontrol", "sim.launch.py", "rviz:=false"
        arguments = f"namespace:={namespace}", f"controller:={controller}"
        began = time.monotonic()
        with running(*command, *arguments, log=subprocess.PIPE) as launch:
            if not any("controller_node]: tracking" in line for line in launch.stdout):
                raise click.ClickException("the launch ended; is the package built and sourced?")
            times.append(time.monotonic() - began)
    click.echo(
        f"{controller:5} launch to first command: median {np.median(times):.2f} s, "
        f"worst {max(times):.2f} s"
    )


MEASURES = {each.__name__: each for each in (latency, intake, memory, start)}


@click.command(help=__doc__)
@click.argument("measures", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--controller", type=click.Choice(CONTROLLERS), default="fel")
def main(measures: tuple[str, ...], controller: str) -> None:
    os.environ.update(localhost_only())
    rclpy.init(args=[])
    for name in measures or MEASURES:
        MEASURES[name](controller)


if __name__ == "__main__":
    main()
