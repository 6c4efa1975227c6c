"""Run the three nodes in lockstep, as processes of their own, and record what they publish."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.commands import command_of
from robot_neurocontrol.ros.graph import TARGET_TOPIC
from robot_neurocontrol.ros.inbox import Inbox
from robot_neurocontrol.ros.isolation import (
    GLOBAL_TOPICS,
    LOCKSTEP,
    SIMULATED,
    localhost_only,
    owned,
)
from robot_neurocontrol.ros.messages import NANO, nanoseconds, read_odometry
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import State
from robot_neurocontrol.simulation import Faults, Run
from robot_neurocontrol.simulation.loop import references_at
from robot_neurocontrol.simulation.scenario import Scenario
from robot_neurocontrol.trajectory import Trajectory

POLL = 0.02  # s
PATIENCE = 60.0  # s without a step, start-up included
EXIT_TIME = 10.0  # s
QUEUE = 4000


def run_demo(
    scenario: Scenario,
    robot: str,
    trajectory: str,
    progress: Callable[[float], object] | None = None,
) -> Run:
    """The same run as `scenario.run` makes. `robot` and `trajectory` name what it was read from."""
    tracking, faults = scenario.tracking, scenario.faults
    chosen = {
        "robot": robot,
        "controller": tracking.controller,
        "output": tracking.output,
        "seed": scenario.seed,
    }
    route = {"trajectory": trajectory, "frame": "odom"}
    parameters = chosen | route | asdict(faults) | SIMULATED | LOCKSTEP

    os.environ.update(localhost_only())
    with ExitStack() as stack:
        nodes = _Nodes(stack, parameters)
        nodes.start("controller_node")
        nodes.start("plant_node")
        context = rclpy.Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(context.try_shutdown)
        node = Node("recorder", namespace=nodes.namespace, context=context)
        stack.callback(node.destroy_node)
        recorder = _Recorder(node, tracking.output)

        nodes.wait(lambda: recorder.connected, recorder)
        nodes.start("trajectory_node")
        nodes.wait(lambda: recorder.complete, recorder, progress)
    return recorder.to_run(scenario.robot, scenario.trajectory, faults)


class _Recorder:
    def __init__(self, node: Node, output: str) -> None:
        self._output = output
        kind, topic = Twist, SIMULATED["cmd_vel_topic"]
        if output == "torque":
            kind, topic = Float64MultiArray, SIMULATED["torque_topic"]
        self._inboxes = [
            Inbox(node, DiagnosticArray, "diagnostics", QUEUE),
            Inbox(node, Odometry, "ground_truth", QUEUE, raw=True),
            Inbox(node, kind, topic, QUEUE),
            Inbox(node, JointState, "learned", QUEUE),
            Inbox(node, Odometry, TARGET_TOPIC, QUEUE, raw=True),
        ]
        self.truth: list[State] = []
        self._targets: list[State] = []
        self._commands: list[Any] = []
        self._learned: list[tuple[float, dict[str, float]]] = []
        self._report = {"status": "idle", "reason": ""}

    @property
    def connected(self) -> bool:
        return all(inbox.subscription.get_publisher_count() for inbox in self._inboxes)

    @property
    def complete(self) -> bool:
        """The plant takes one more step on the last command."""
        ended = self._report["status"] in ("done", "fault")
        return ended and 0 < len(self._commands) < len(self.truth) and not any(self._commands[-1])

    def read(self) -> None:
        reports, truth, commands, learned, targets = (inbox.drain() for inbox in self._inboxes)
        for report in reports:
            self._report = {each.key: each.value for each in report.status[0].values}
        for state, *_ in map(read_odometry, truth):
            if not self.truth or state.t > self.truth[-1].t:
                self.truth.append(state)
        self._targets += (read_odometry(data).state for data in targets)
        self._commands += map(command_of, commands)
        for each in learned:
            values = dict(zip(each.name, each.position, strict=True))
            self._learned.append((nanoseconds(each.header.stamp) / NANO, values))

    def to_run(self, robot: Robot, schedule: Trajectory, faults: Faults) -> Run:
        commands = np.array(self._commands)
        table = np.array(self.truth[: len(commands)])
        start = self._learned[0][0]  # the first stamp that the controller saw
        t = table[:, 0] - start
        targets: list[tuple[float, ...]] = [(each.t - start, *each[1:]) for each in self._targets]
        first_command = t[np.argmax(commands.any(axis=1))]
        changes = [(float(first_command + when), name) for when, name in faults.changes()]
        return Run(
            robot=robot,
            output=self._output,
            status=self._report["status"],
            reason=self._report["reason"],
            t=t,
            truth=table[:, 1:],
            reference=schedule.samples(t)[:, :5] if schedule.timed else references_at(t, targets),
            commands=commands,
            learned=[(when - start, values) for when, values in self._learned],
            changes=[change for change in changes if change[0] <= t[-1]],
        )


class _Nodes:
    """Child processes in a namespace that nothing else uses. `stack` ends them."""

    def __init__(self, stack: ExitStack, parameters: dict[str, Any]) -> None:
        self.namespace = f"/demo_{os.getpid()}"
        self._folder = Path(stack.enter_context(TemporaryDirectory()))
        self._parameters = self._folder / "parameters.yaml"
        text = json.dumps({"/**": {"ros__parameters": parameters}}, ensure_ascii=False)
        self._parameters.write_text(text, encoding="utf-8")
        self._children: dict[str, subprocess.Popen[bytes]] = {}
        stack.callback(self._end)

    def start(self, executable: str) -> None:
        command = [sys.executable, "-m", f"robot_neurocontrol.ros.{executable}", "--ros-args"]
        command += ["--params-file", str(self._parameters), "--disable-external-lib-logs"]
        for old, new in ("__ns", self.namespace), *GLOBAL_TOPICS:
            command += ["-r", f"{old}:={new}"]
        with (self._folder / executable).open("wb") as log:
            self._children[executable] = subprocess.Popen(
                command, stdout=log, stderr=log, env=os.environ | owned()
            )

    def wait(
        self,
        ready: Callable[[], bool],
        recorder: _Recorder,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        steps, deadline = 0, time.monotonic() + PATIENCE
        while not ready():
            time.sleep(POLL)
            recorder.read()
            if len(recorder.truth) > steps:
                steps, deadline = len(recorder.truth), time.monotonic() + PATIENCE
                if progress:
                    progress(recorder.truth[-1].t)
            for name, child in self._children.items():
                if child.poll() is not None:
                    raise InputError(f"{name} ended: {self._last_words(name)}")
            if time.monotonic() > deadline:
                raise InputError(f"the nodes stalled: {self._last_words('controller_node')}")

    def _last_words(self, name: str) -> str:
        return (self._folder / name).read_text(errors="replace").strip().rpartition("\n")[2]

    def _end(self) -> None:
        for child in self._children.values():
            child.terminate()
        for child in self._children.values():
            try:
                child.wait(EXIT_TIME)
            except subprocess.TimeoutExpired:
                child.kill()
