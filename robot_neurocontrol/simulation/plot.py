"""One picture of a run: the path, the error, the commands and what was learned."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robot_neurocontrol.simulation.run import Run, describe, rms

BLUE, ORANGE, TEAL, GREY, INK = "#1f63c6", "#e8833a", "#2aa198", "#d3d8e0", "#39424e"
MAX_LEARNED = 6  # panels

STYLE: Any = {
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "axes.edgecolor": "#aab2bd",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#eef0f4",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.xmargin": 0.0,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "savefig.dpi": 130,
}
BESIDE_TITLE: Any = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncol": 3, "borderaxespad": 0}


def plot(run: Run, frozen: Run | None, path: Path, title: str = "") -> None:
    """Draw `run`, beside the same scenario with learning frozen if that is given."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(12.5, 7.8), constrained_layout=True)
        figure.suptitle(title.replace("$", r"\$"), x=0.008, ha="left", size=14, weight="bold")
        rows = figure.add_gridspec(2, height_ratios=[2.9, 1])
        top = rows[0].subgridspec(2, 2, width_ratios=[1, 1.3], height_ratios=[1.5, 1])
        _draw_path(figure.add_subplot(top[:, 0]), run)
        error = figure.add_subplot(top[0, 1])
        _draw_error(error, run, frozen)
        _draw_commands(figure.add_subplot(top[1, 1], sharex=error), run)
        keys = list(run.learned[-1][1])[:MAX_LEARNED] if run.learned else []
        bottom = rows[1].subgridspec(1, max(len(keys), 1))
        for column, key in enumerate(keys):
            _draw_learned(figure.add_subplot(bottom[column]), run, key)
        figure.savefig(path)


def _draw_path(axes: Axes, run: Run) -> None:
    x, y = run.truth[:, 0], run.truth[:, 1]
    axes.plot(*run.reference[:, :2].T, color=GREY, linewidth=7, label="reference")
    axes.plot(x, y, color=BLUE, label="driven")
    for i in np.linspace(0, len(x) - 1, 10).astype(int)[1:-1]:
        heading = (3, 0, np.degrees(run.truth[i, 2]) - 90)
        axes.plot(x[i], y[i], color=BLUE, marker=heading, markersize=8)
    axes.plot(x[0], y[0], "o", color=BLUE, markerfacecolor="white", markersize=9, label="start")
    for t, name in run.changes:
        place = np.interp(t, run.t, x), np.interp(t, run.t, y)
        axes.plot(*place, "D", color=INK, markersize=5)
        axes.annotate(name, place, xytext=(9, -12), textcoords="offset points")
    axes.set(title="Path", xlabel="x (m)", ylabel="y (m)")
    axes.margins(0.06)
    axes.set_aspect("equal", adjustable="datalim")
    axes.legend(**BESIDE_TITLE)


def _draw_error(axes: Axes, run: Run, frozen: Run | None) -> None:
    shown = [(frozen, ORANGE, "frozen: "), (run, BLUE, "learning: " if frozen else "")]
    for each, colour, label in shown:
        if each:
            label += f"{1000 * rms(each.error):.1f} mm RMS"
            label += "" if each.status == "done" else f", {each.status} at {each.t[-1]:.0f} s"
            axes.plot(each.t, 1000 * each.error, color=colour, label=label)
            axes.fill_between(each.t, 1000 * each.error, color=colour, alpha=0.12, linewidth=0)
    axes.set(title="Position error", ylabel="mm", ylim=(0, None))
    axes.legend(**BESIDE_TITLE)
    _mark_changes(axes, run)
    for row, (t, name) in enumerate(run.changes, 1):
        shift = -5, -13 * row
        place = axes.get_xaxis_transform()
        axes.annotate(name, (t, 1), shift, place, "offset points", ha="right")


def _draw_commands(axes: Axes, run: Run) -> None:
    if run.output == "torque":
        labels = "left (N m)", "right (N m)"
    else:
        labels = "speed (m/s)", "turn rate (rad/s)"
    for values, label, colour in zip(run.commands.T, labels, (INK, TEAL), strict=True):
        axes.plot(run.t, values, color=colour, label=label, linewidth=1.2)
    axes.set(title="Commands", xlabel="time (s)")
    axes.legend(**BESIDE_TITLE)
    _mark_changes(axes, run)


def _draw_learned(axes: Axes, run: Run, key: str) -> None:
    times, values = np.array([(t, model[key]) for t, model in run.learned if key in model]).T
    name, unit = describe(key)
    axes.plot(times, values, color=BLUE)
    axes.set_title(f"Learned {name}" + (f" ({unit})" if unit else ""), size=9.5)
    axes.set_xlabel("time (s)")
    # A value that hardly moves is drawn flat, and not with its last digits magnified.
    least = max(0.05 * abs(values[-1]), 0.01 if unit == "s" else 0)
    axes.update_datalim([(0, values[-1] - least), (0, values[-1] + least)])
    axes.locator_params(axis="y", nbins=4)
    _mark_changes(axes, run)


def _mark_changes(axes: Axes, run: Run) -> None:
    for t, _ in run.changes:
        axes.axvline(t, color=INK, linewidth=0.9, linestyle=(0, (3, 3)))
