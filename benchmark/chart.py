"""The error in each condition on MuJoCo, as one picture."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from benchmark.ground import CONDITIONS
from benchmark.results import LABELS, Results
from robot_neurocontrol.simulation.plot import BLUE, GREY, INK, ORANGE, STYLE, TEAL

MARKS = {
    "fel": {"marker": "o", "color": BLUE, "markersize": 9, "zorder": 4},
    "wfnn": {"marker": "D", "color": TEAL, "markersize": 6, "zorder": 5},
    "ltv": {"marker": "s", "color": INK, "markersize": 7},
    "nmpc": {"marker": "^", "color": "#8b95a3", "markersize": 8},
    "frozen": {"marker": "o", "color": ORANGE, "markersize": 7, "markerfacecolor": "white"},
}


def chart(results: Results, path: Path) -> None:
    results = results.on("mujoco")
    groups = {name.replace("_", " "): {"condition": name} for name in CONDITIONS} | {"all": {}}
    rows = [*range(len(CONDITIONS)), len(CONDITIONS) + 0.4]
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(12, 5), constrained_layout=True)
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        for axes, output, suffix in zip(
            panels, ("Velocity", "Torque"), ("", "_torque"), strict=True
        ):
            for name, mark in MARKS.items():
                errors = [1e3 * results.mean(name + suffix, **where) for where in groups.values()]
                axes.plot(errors, rows, linestyle="", label=LABELS[name], **mark)
            for row, where in zip(rows, groups.values(), strict=True):
                own, lead = (
                    1e3 * results.mean("fel" + suffix, **where),
                    results.lead("fel" + suffix, **where),
                )
                axes.plot([own, own * lead], [row, row], color=GREY, linewidth=5, zorder=1)
                place, weight = axes.get_yaxis_transform(), "normal" if where else "bold"
                axes.text(1.01, row, f"{lead:.1f}x", transform=place, va="center", weight=weight)
            axes.set(title=f"{output} output", xscale="log", xlabel="RMS position error (mm)")
            axes.set_title(
                "lead of fel over the best peer", loc="right", x=1.07, size=9, weight="normal"
            )
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.margins(x=0.05)
        panels[0].set_yticks(rows, list(groups))
        panels[0].invert_yaxis()
        panels[0].legend(loc="upper left", bbox_to_anchor=(0, -0.13), ncol=5, columnspacing=0.8)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path)
