"""The papers' figures, redrawn from the first seed's runs."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from robot_neurocontrol.papers.experiments import PAYLOAD_TIME, centre_errors, state_errors
from robot_neurocontrol.papers.fel_law import WEIGHTS, ideal_weights
from robot_neurocontrol.papers.fel_plant import centres
from robot_neurocontrol.papers.rows import Row
from robot_neurocontrol.papers.wfnn_plant import CM
from robot_neurocontrol.simulation import Run
from robot_neurocontrol.simulation.plot import STYLE

REFERENCE = {"color": "black", "linestyle": "--", "linewidth": 1}


def draw(paper: str, rows: dict[str, Row], path: Path) -> None:
    with matplotlib.rc_context(STYLE):
        (_fel_figure if paper == "fel" else _wfnn_figure)(rows).savefig(path, dpi=90)


def _fel_figure(rows: dict[str, Row]) -> Figure:
    figure, grid = _sheet(3, 4)
    for number, (path, error, weights, torque) in enumerate(grid[:2], start=1):
        run, default = rows[f"case{number}"].example, rows[f"case{number}_default"].example
        for each, label in ((run, "published"), (default, "default fel")):
            path.plot(*centres(each.truth)[:, :2].T, label=label)
            _distance(error, each, label)
        path.plot(*centres(run.reference)[:, :2].T, label="reference", **REFERENCE)
        path.set_aspect("equal", "datalim")
        _label(path, f"Fig. {4 + number}: case {number}", "y (m)", "x (m)")
        error.set_ylim(1e-6, 3)
        _label(error, f"Case {number}: position error", "m")
        for name in WEIGHTS:
            weights.plot(run.t, _history(run, name), label=name)
        weights.set_yscale("symlog", linthresh=0.1)
        _label(weights, f"Fig. 4: weights, case {number}")
        for side in ("right", "left"):
            torque.semilogy(run.t, np.abs(_history(run, f"feedback_{side}_nm")), label=side)
        _label(torque, f"Case {number}: feedback torque", "N m")

    for name, law, (error, weights) in (
        ("payload", "Published", grid[2, :2]),
        ("converging", "Three changes", grid[2, 2:]),
    ):
        run = rows[name].example
        _distance(error, run, "learning")
        _distance(error, rows[f"{name}_frozen"].example, "frozen", since=PAYLOAD_TIME)
        error.axvline(PAYLOAD_TIME, color="grey", linewidth=1)
        _label(error, f"{law}: mass doubles", "position error (m)")
        ideal = np.array([ideal_weights(1 + (t >= PAYLOAD_TIME)) for t in run.t])
        for i in (2, 3):
            weights.plot(run.t, _history(run, WEIGHTS[i]), label=WEIGHTS[i], color=f"C{i}")
            weights.plot(run.t, ideal[:, i], label="ideal" * (i == 3), **REFERENCE)
        _label(weights, f"{law}: weights")
    return figure


def _wfnn_figure(rows: dict[str, Row]) -> Figure:
    figure, grid = _sheet(3, 3)
    run = rows["wfnn_adaptive"].example
    path = grid[0, 0]
    path.plot(*run.truth[:, :2].T / CM, label="controlled")
    path.plot(*run.reference[:, :2].T / CM, label="reference", **REFERENCE)
    path.set_aspect("equal", "datalim")
    _label(path, "Fig. 3: path", "y (cm)", "x (cm)")

    names = "x (cm)", "y (cm)", "theta (rad)"
    for axes, errors, name in zip(grid[1], state_errors(run).T, names, strict=True):
        axes.plot(run.t, errors, linewidth=1)
        _label(axes, f"Fig. 4: error in {name}")

    groups = ["a_1", "a_2"], ["omega_1", "omega_2"], ["m", "d"]
    for axes, group in zip(grid[2], groups, strict=True):
        for name in group:  # the first sample has no update
            axes.semilogy(run.t[1:], _history(run, f"rate_{name}")[1:], label=name, linewidth=1)
        _label(axes, "Fig. 5: adaptive learning rates")

    for axes, keys in zip(
        grid[0, 1:], (["wfnn_fixed", "wfnn_adaptive"], ["fnn", "wnn", "wfm"]), strict=True
    ):
        for key in keys:
            each = rows[key].example
            axes.semilogy(each.t, each.error / CM, label=rows[key].title, linewidth=1)
        axes.set_ylim(1e-4, 1e3)
        _label(axes, "Table 1: position error", "cm")
    return figure


def _sheet(rows: int, columns: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(13, 8.5), constrained_layout=True)
    return figure, figure.subplots(rows, columns)


def _history(run: Run, name: str) -> list[float]:
    return [values[name] for _, values in run.learned]


def _distance(axes: Any, run: Run, label: str, since: float = 0.0) -> None:
    shown = run.t > since
    axes.semilogy(run.t[shown], np.hypot(*centre_errors(run)[shown, :2].T), label=label)


def _label(axes: Any, title: str, y: str = "", x: str = "time (s)") -> None:
    axes.set(xlabel=x, ylabel=y, xmargin=0.02)  # shows the first sample
    axes.set_title(title)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize="small", frameon=True)
