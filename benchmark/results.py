"""Who is run, and the comparisons between them."""

from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

from benchmark.ground import Case, Metrics

# The arguments of `Tracker`, which are the same for every robot.
OURS: dict[str, dict[str, Any]] = {
    "fel": {},
    "wfnn": {"controller": "wfnn"},
    "wfnn_no_rules": {"controller": "wfnn"},
    "frozen": {"learning": False},
    "fel_torque": {"output": "torque"},
    "wfnn_torque": {"controller": "wfnn", "output": "torque"},
    "frozen_torque": {"learning": False, "output": "torque"},
}
PEERS = {
    "velocity": ("ltv", "nmpc", "frozen"),
    "torque": ("ltv_torque", "nmpc_torque", "frozen_torque"),
}
LABELS = {
    "fel": "fel",
    "wfnn": "wfnn",
    "wfnn_no_rules": "wfnn, rules at zero",
    "frozen": "fel, frozen",
    "ltv": "WPILib LTV",
    "nmpc": "NMPC",
    "fel_torque": "fel, torque",
    "wfnn_torque": "wfnn, torque",
    "frozen_torque": "fel, torque, frozen",
    "ltv_torque": "WPILib LTV over PI",
    "nmpc_torque": "NMPC over PI",
}


def output_of(entrant: str) -> str:
    return "torque" if entrant.endswith("_torque") else "velocity"


@dataclass(frozen=True)
class Results:
    """Every entrant's figures on every case. Keywords pick cases, as in `size="small"`."""

    figures: dict[tuple[str, Case], Metrics]

    def on(self, plant: str) -> "Results":
        return Results({key: row for key, row in self.figures.items() if key[1].plant == plant})

    def runs(self, entrant: str, **where: str) -> dict[Case, Metrics]:
        return {
            case: metrics
            for (name, case), metrics in self.figures.items()
            if name == entrant and all(getattr(case, k) == value for k, value in where.items())
        }

    def values(self, entrant: str, metric: str = "rms_error", **where: str) -> list[float]:
        return [getattr(metrics, metric) for metrics in self.runs(entrant, **where).values()]

    def mean(self, entrant: str, metric: str = "rms_error", **where: str) -> float:
        return geometric_mean(self.values(entrant, metric, **where))

    def best_peer(self, output: str, plant: str, size: str) -> str:
        """The one with the lowest error over all of that robot's runs."""
        return min(PEERS[output], key=lambda peer: self.mean(peer, plant=plant, size=size))

    def leads(self, entrant: str, metric: str = "rms_error", **where: str) -> list[float]:
        """For each run, the figure of that robot's best peer over the entrant's."""
        runs = self.runs(entrant, **where)
        robots = {(case.plant, case.size) for case in runs}
        best = {robot: self.best_peer(output_of(entrant), *robot) for robot in robots}
        return [
            getattr(self.figures[best[case.plant, case.size], case], metric) / getattr(own, metric)
            for case, own in runs.items()
        ]

    def lead(self, entrant: str, metric: str = "rms_error", **where: str) -> float:
        return geometric_mean(self.leads(entrant, metric, **where))
