"""plant_node: a simulated base, in real time or in lockstep. It holds its last command for ever."""

import time
from dataclasses import asdict, replace
from typing import Any, cast

from robot_neurocontrol.base import Base
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.commands import CommandInbox
from robot_neurocontrol.ros.graph import (
    SIMULATION_TOPIC,
    SURVEY_PERIOD,
    also_publishes,
    odometry_topics,
    others,
)
from robot_neurocontrol.ros.options import Route, Shared, Simulation, node_groups
from robot_neurocontrol.ros.parameters import declare
from robot_neurocontrol.ros.plant_outputs import PlantOutputs
from robot_neurocontrol.ros.runtime import LoopNode, run
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Faults, Plant
from robot_neurocontrol.trajectory import SHAPES, FileOptions, resolve

POLL = 0.1  # s; also how often a lockstep plant repeats a sample that nobody answers
ANSWER_TIME = 2.0  # s that a controller which has been answering gets before that
DISCOVERY_TIME = 0.5  # s spent looking for a real robot, by a plant that has no namespace


def make_plant(values: dict[str, Any]) -> Plant:
    robot, route, simulation = Robot.pick(values), Route.pick(values), Simulation.pick(values)
    first = Pose()
    if route.trajectory not in SHAPES:
        trajectory = resolve(route.trajectory, robot, **asdict(FileOptions.pick(values)))
        first = Pose(*trajectory.within(robot).first[:3])
    start = first.compose(simulation.start_x, simulation.start_y, simulation.start_yaw)
    output, rate = Tracking.pick(values).output, Base.pick(values).odom_rate
    return Plant(robot, Faults.pick(values), output, rate, start, simulation.seed)


class PlantNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("plant_node")
        values = declare(self, node_groups()["plant_node"])
        self._experiment = Shared.pick(values).experiment
        self._lockstep = Simulation.pick(values).lockstep or bool(self._experiment)
        if self._experiment:
            from robot_neurocontrol.ros.published import Referee

            self._referee = Referee(self._experiment)
            self._plant = cast(Plant, self._referee.plant)
        else:
            self._plant = make_plant(values)

        # A robot's file may name absolute topics, which would lead out of the namespace.
        base = Base.pick(values)
        topics = {k: v.lstrip("/") for k, v in asdict(base).items() if k.endswith("_topic")}
        base = replace(base, **topics)
        self._commands = CommandInbox(self, base, self._plant.output)
        self._outputs = PlantOutputs(self, base, self._lockstep)
        if self.get_namespace() == "/":
            time.sleep(DISCOVERY_TIME)
        while self._lockstep and self._plant.odometry is None:
            self._plant.step()
        self._epoch_ns = 0 if self._lockstep else time.time_ns()
        self._started = self._repeat_at = self._survey_at = time.monotonic()

    def cycle(self) -> None:
        if time.monotonic() >= self._survey_at:
            self._survey_at = time.monotonic() + SURVEY_PERIOD
            self._refuse_real_robots()
            self._commands.fit_type()
        if self._lockstep:
            self._step_on_command()
        else:
            self._step_on_time()

    def _step_on_command(self) -> None:
        command = self._commands.take(POLL)
        if command is not None:
            if self._experiment and (figures := self._referee.note(command)):
                self.get_logger().info(figures)
                raise SystemExit(0)
            self._plant.step(command)
            self._repeat_at = time.monotonic() + ANSWER_TIME
        if command is not None or time.monotonic() >= self._repeat_at:
            self._outputs.publish(self._plant, self._epoch_ns)

    def _step_on_time(self) -> None:
        wait = self._started + self._plant.t + 1 / self._plant.rate - time.monotonic()
        time.sleep(min(max(wait, 0), POLL))
        if wait <= POLL:
            commands = list(iter(self._commands.take, None))
            self._plant.step(commands[-1] if commands else None)
            self._outputs.publish(self._plant, self._epoch_ns)

    def _refuse_real_robots(self) -> None:
        """Sharing topics with one, its odometry or its commands would be mixed with ours."""
        own = self._outputs.odom_topic
        for topic in odometry_topics(self) if self.get_namespace() == "/" else [own]:
            for other in others(self, self.get_publishers_info_by_topic(topic)):
                if topic == own or not also_publishes(self, other, SIMULATION_TOPIC):
                    raise InputError(
                        f"{other.node_name} publishes odometry on {topic} and may be a real robot; "
                        "give the simulation a namespace of its own, as in -r __ns:=/sim"
                    )


def main() -> None:
    run(PlantNode)


if __name__ == "__main__":
    main()
