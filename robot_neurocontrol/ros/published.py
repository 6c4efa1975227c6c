"""The papers' own laws and plants, as the nodes run them."""

import math
from concurrent.futures import Future
from typing import Any, cast

import numpy as np

from robot_neurocontrol.control import Fault, Status, Tracker
from robot_neurocontrol.papers.experiments import EXPERIMENTS, Experiment
from robot_neurocontrol.ros.orders import Order, Plan
from robot_neurocontrol.settings import InputError, refuse_unknown
from robot_neurocontrol.signals import Command, Pose, State
from robot_neurocontrol.simulation import Run
from robot_neurocontrol.trajectory import Trajectory


def find_experiment(name: str) -> Experiment:
    refuse_unknown([name], EXPERIMENTS, "experiment")
    return EXPERIMENTS[name]


class _PublishedTracker:
    """A law with the rest of a tracker's interface. It drives only its paper's reference."""

    dropped, stopping, waiting, frame, remaining = 0, False, False, Pose(), math.nan

    def __init__(self, experiment: Experiment, trajectory: Trajectory) -> None:
        self._experiment, self._law, self.trajectory = experiment, experiment.law(), trajectory
        self._steps = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._law, name)

    def follow(self, trajectory: Trajectory, relative: bool, frame: Pose) -> None:
        if trajectory is not self.trajectory:
            raise InputError("a published law drives only its paper's reference")
        self._law.follow(self._experiment.schedule)

    def step(self, state: State) -> Command:
        if self.status is Status.TRACKING:
            t = self._steps * self._experiment.schedule.period
            self._law.learning = t < self._experiment.freeze_time
            self._steps += 1
        return self._law.step(state)

    def stop(self) -> None:
        if self.status is Status.TRACKING:
            self._law.abort(Fault.INTERNAL, "the experiment was stopped")

    def interrupt(self) -> None:
        self._law.abort(Fault.ODOMETRY, "the plant stopped answering")


def prepare(experiment: Experiment) -> tuple[Tracker, Order]:
    """The law, and the order that starts it. The order's trajectory is only for display."""
    schedule = experiment.schedule
    x, y, yaw = schedule.samples(schedule.times).T[:3]
    trajectory = Trajectory.from_poses(schedule.times, x, y, yaw)
    plan: Future[Plan] = Future()
    plan.set_result(Plan("", trajectory))
    return cast(Tracker, _PublishedTracker(experiment, trajectory)), Order(plan)


class Referee:
    """Keeps the true states of a paper's plant, and scores the run as the paper does."""

    def __init__(self, name: str) -> None:
        self._name, self._experiment = name, find_experiment(name)
        self.plant = self._experiment.plant()
        self._rows: list[tuple[float, ...]] = []

    def note(self, command: tuple[float, float]) -> str:
        """Call before each step. At the end of the reference it gives the figures, in words."""
        self._rows.append((*self.plant.truth, *command))
        schedule, plant = self._experiment.schedule, self.plant
        if len(self._rows) < len(schedule.times):
            return ""
        table = np.array(self._rows)
        t, truth, commands = table[:, 0], table[:, 1:6], table[:, 6:]
        reference = schedule.samples(t)[:, :5]
        run = Run(plant.robot, plant.output, Status.DONE, "", t, truth, reference, commands)
        measured = ", ".join(f"{figure:.6g}" for figure in self._experiment.score(run))
        paper = ", ".join(f"{figure:g}" for figure in self._experiment.paper or ()) or "none"
        return f"{self._name} in x, y, theta: {measured} (paper: {paper})"
