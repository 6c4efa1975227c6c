"""How a node's process starts, runs and ends."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any

import rclpy
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation as _rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from robot_neurocontrol.ros.isolation import OWNER_VARIABLE
from robot_neurocontrol.settings import InputError

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SWITCH_INTERVAL = 0.0002  # s that another thread may keep the main one waiting


class LoopNode(Node):
    """A node with a loop of its own. Its services and callbacks run on a second thread."""

    def cycle(self) -> None:
        """Wait for work for a fraction of a second at most, and do it."""
        raise NotImplementedError

    def wind_down(self) -> None:
        """Runs on every way out of the loop, while the node can still publish."""


def run(make_node: Callable[[], LoopNode]) -> None:
    """Run a node until a signal. Refused input ends it with one line and exit status 2."""
    # rclpy's own handlers end the context at once, so a last zero command would never leave.
    signals: list[int] = []
    for number in SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        try:
            rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        except (_rclpy.RCLError, _rclpy.RCLInvalidROSArgsError, _rclpy.UnknownROSArgsError) as why:
            raise InputError(f"bad ROS arguments: {why}") from None
        _loop(make_node(), signals)
    except (InputError, InvalidTopicNameException) as refusal:
        print("error:", *str(refusal).split(), file=sys.stderr)
        sys.exit(2)
    finally:
        rclpy.try_shutdown()


def _loop(node: LoopNode, signals: list[int]) -> None:
    executor, over = SingleThreadedExecutor(), Event()
    executor.add_node(node)

    def serve() -> None:
        while not over.is_set():
            executor.spin_once()

    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()  # a full collection over the imported modules would take several periods
    with ThreadPoolExecutor(1) as thread:
        serving: Future[Any] = thread.submit(serve)
        try:
            while not (signals or serving.done() or _orphaned()):
                node.cycle()
        finally:
            try:
                node.wind_down()
            finally:
                over.set()
                executor.create_task(lambda: None)  # ends the wait in spin_once
        serving.result()
    node.destroy_node()


def _orphaned() -> bool:
    """On SIGTERM `ros2 launch` ends at once, and would leave the robot driving."""
    try:
        if owner := os.environ.get(OWNER_VARIABLE):
            os.kill(int(owner), 0)  # signal 0 only asks whether the process is there
    except ProcessLookupError:
        return True
    return False
