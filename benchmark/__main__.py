"""Run every tracker on every case, and write the tables and the chart that the docs show."""

import csv
import os
import platform
from importlib.metadata import version
from itertools import product
from multiprocessing import Pool
from pathlib import Path
from time import monotonic

import click
from tqdm import tqdm

from benchmark.chart import chart
from benchmark.ground import PLANTS, RIGS, Case, Metrics, cases, run_case
from benchmark.results import LABELS, OURS, Results, output_of
from benchmark.tables import markdown
from benchmark.tune import key, load_tuned, run_peer
from robot_neurocontrol import Tracker

ROOT = Path(__file__).resolve().parents[1]
BEGIN, END = "<!-- make bench: begin -->", "<!-- make bench: end -->"


def measure(job: tuple[str, Case]) -> Metrics:
    entrant, case = job
    if entrant in OURS:
        tracker = Tracker(case.robot, **OURS[entrant])
        if entrant == "wfnn_no_rules":
            tracker.law.rules = False
        return run_case(case, tracker, output_of(entrant))[1]
    tuned = load_tuned()[key(case.suite, case.plant, case.size, entrant)]
    return run_peer(case, entrant, tuned["point"])


def write_csv(results: Results, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        rows = [(name, *case, *metrics) for (name, case), metrics in results.figures.items()]
        csv.writer(file).writerows([("tracker", *Case._fields, *Metrics._fields), *rows])


def write_between_markers(page: Path, text: str) -> None:
    old = page.read_text(encoding="utf-8")
    before, after = old[: old.index(BEGIN)], old[old.index(END) :]
    page.write_text(f"{before}{BEGIN}\n\n{text}\n\n{after}", encoding="utf-8")


@click.command()
@click.option("--suite", type=click.Choice(list(RIGS)), default="report", show_default=True)
@click.option("--jobs", type=click.IntRange(1), help="Processes; one per core by default.")
def main(suite: str, jobs: int | None) -> None:
    """Run the benchmark. Only the report suite changes the docs; each run's figures go to out/."""
    start, work = monotonic(), list(product(LABELS, cases(suite, PLANTS)))
    with Pool(jobs) as pool:
        figures = list(tqdm(pool.imap(measure, work), "benchmark", len(work), smoothing=0))
    results = Results(dict(zip(work, figures, strict=True)))
    write_csv(results, ROOT / "out" / f"benchmark_{suite}.csv")

    libraries = ", ".join(f"{n} {version(n)}" for n in ("mujoco", "casadi", "robotpy-wpimath"))
    text = (
        f"{markdown(results)}\n\n{len(work)} runs took {(monotonic() - start) / 60:.1f} minutes in "
        f"{jobs or os.cpu_count()} processes on {platform.machine()}, "
        f"with Python {platform.python_version()}, {libraries}."
    )
    click.echo(text)
    if suite == "report":
        write_between_markers(ROOT / "docs" / "benchmarks.md", text)
    chart(results, ROOT / ("docs/img" if suite == "report" else "out") / "benchmark.png")


if __name__ == "__main__":
    main()
