"""Run a paper's experiments over seeds, and set the figures beside the paper's."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from robot_neurocontrol.control import Tracker
from robot_neurocontrol.networks import Array
from robot_neurocontrol.papers import fel_plant
from robot_neurocontrol.papers.experiments import (
    FEL_CASES,
    FEL_PAYLOAD,
    FIRST_SEED,
    PAYLOAD_TIME,
    WFNN_ROWS,
    Experiment,
)
from robot_neurocontrol.papers.fel_law import WEIGHTS, ideal_weights
from robot_neurocontrol.papers.wfnn_law import WfnnLaw
from robot_neurocontrol.simulation import Run
from robot_neurocontrol.trajectory import Trajectory

PAPERS = {"fel": FEL_CASES | FEL_PAYLOAD, "wfnn": WFNN_ROWS}
PAPER_WEIGHTS = {  # Tables 2 and 3
    "fel_case1": [0.001, 0.55, 13.62, 9.05],
    "fel_case2": [0.001, 0.54, 13.44, 10.71],
}
PAPER_FEEDBACK = [8.14e-6, 5.55e-6]  # right, left; the paper gives the same for both cases


@dataclass(frozen=True)
class Row:
    """One line of a table. A run that diverged scores infinity, and counts in the median."""

    experiment: Experiment
    title: str
    scores: Array  # x, y, theta for each seed
    example: Run  # the first seed's
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def median(self) -> Array:
        median: Array = np.median(self.scores, axis=0)
        return median

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON, with None for a figure that the paper omits or that diverged."""
        paper = self.experiment.paper
        return {
            "title": self.title,
            "paper": list(paper or [None] * 3),
            "measured": _plain(self.median),
            "worst": _plain(self.scores.max(axis=0)),
            "meets_paper": None if paper is None else bool(np.all(self.median <= paper)),
            "runs": len(self.scores),
            "diverged": int(np.isinf(self.scores).any(axis=1).sum()),
        } | self.details


def reproduce(paper: str, seeds: int, progress: Callable[[], object]) -> dict[str, Row]:
    """Every row of "fel" or "wfnn". `progress` is called after each seed of each experiment."""
    rows = {}
    for name, experiment in PAPERS[paper].items():
        key = name.removeprefix("fel_")
        rows[key] = measure(name, seeds, progress)
        if name in FEL_CASES:
            run = run_default(experiment)
            rows[f"{key}_default"] = Row(
                experiment, "  default fel", experiment.score(run)[None], run
            )
    return rows


def measure(name: str, seeds: int, progress: Callable[[], object] = lambda: None) -> Row:
    experiment = (PAPERS["fel"] | PAPERS["wfnn"])[name]
    scores, middles, ends = [], [], []
    for seed in reversed(range(FIRST_SEED, FIRST_SEED + seeds)):  # ends with the example
        run = experiment.run(seed)
        scores.append(experiment.score(run))
        middles.append([values for t, values in run.learned if t < PAYLOAD_TIME][-1])
        ends.append(run.learned[-1][1])
        progress()

    details: dict[str, Any] = {}
    if name in FEL_CASES:
        torques = np.abs(_columns(ends, ["feedback_right_nm", "feedback_left_nm"]))
        details["weights"] = _weights(ends, 1) | {"paper": PAPER_WEIGHTS[name]}
        details["feedback_torque"] = {
            "paper": PAPER_FEEDBACK,
            "measured": _plain(np.median(torques, 0)),
        }
    elif name in FEL_PAYLOAD and experiment.freeze_time == math.inf:
        details = {"weights_before": _weights(middles, 1), "weights": _weights(ends, 2)}
    elif isinstance(law := experiment.law(), WfnnLaw):
        details["parameters"] = law.network.size
    return Row(experiment, experiment.title, np.array(scores), run, details)


def run_default(case: Experiment) -> Run:
    """The default `fel`, with nothing learned, on one of the FEL paper's cases.

    `Tracker` slows a reference that ends in motion, so it gets one that goes on and then stops.
    It is judged as the published law is: against the paper's schedule, when that ends.
    """
    route = fel_plant.with_stop(case.schedule)
    tracker = Tracker(fel_plant.ROBOT, controller="fel", output="torque")
    tracker.follow(Trajectory.from_poses(route.times, *route.samples(route.times)[:, :3].T))
    return case.drive(tracker)


def _weights(learned: list[dict[str, float]], load: float) -> dict[str, Any]:
    """w1 to w4: the median, and the value farthest from the ideal."""
    weights, ideal = _columns(learned, WEIGHTS), ideal_weights(load)
    worst = weights[np.abs(weights - ideal).argmax(axis=0), range(len(ideal))]
    return {"ideal": ideal, "measured": _plain(np.median(weights, 0)), "worst": _plain(worst)}


def _columns(learned: list[dict[str, float]], names: list[str]) -> Array:
    return np.array([[values[name] for name in names] for values in learned])


def _plain(values: Array) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]
