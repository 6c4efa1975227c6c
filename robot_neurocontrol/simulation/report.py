"""What the command line tells of a run: progress, a summary, and the files asked for."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import click
from tqdm import tqdm

from robot_neurocontrol.settings import InputError
from robot_neurocontrol.simulation.run import CSV_START, Run, describe
from robot_neurocontrol.simulation.scenario import Scenario

PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
LONG_RUN = 120.0  # s; a longer run shows its progress even in a log


class Report:
    """Make it before the run, so that a bad file name is refused before the wait."""

    def __init__(
        self, scenario: Scenario, plot: Path | None, csv: Path | None, as_json: bool
    ) -> None:
        self._scenario, self._as_json = scenario, as_json
        self._plot = plot and checked_picture(plot, scenario.files)
        self._csv = csv and _checked_csv(csv, scenario.files)
        if self._plot and self._csv and self._plot.resolve() == self._csv.resolve():
            raise InputError(f"--plot and --csv both name {plot}")
        for note in scenario.trajectory.notes:
            click.echo(f"Note: {note}", err=True)

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[float], None]]:
        """A bar on stderr. Give it the time driven."""
        total = self._scenario.trajectory.duration
        layout = "{l_bar}{bar}| {n:.0f} of {total:.0f} s [{elapsed}<{remaining}]"
        hide = not sys.stderr.isatty() and total < LONG_RUN
        with tqdm(desc=label, total=total, bar_format=layout, disable=hide, leave=False) as bar:

            def show(t: float) -> None:
                bar.update(min(t, total) - bar.n)

            yield show

    def deliver(self, run: Run) -> None:
        summary, frozen = run.summary(), None
        if self._plot and self._scenario.tracking.learning:
            with self.progress("again, frozen") as progress:
                frozen = self._scenario.frozen().run(progress)
            summary["frozen_rms_error"] = frozen.summary()["rms_error"]
        caveats = list(self._caveats(run))
        for note in caveats:
            click.echo(f"Note: {note}", err=True)
        summary["notes"] = [*self._scenario.trajectory.notes, *caveats]
        click.echo(json.dumps(summary, indent=2) if self._as_json else self._text(run, frozen))
        if self._csv:
            with writing(self._csv):
                run.write_csv(self._csv)
            click.echo(f"Wrote {self._csv}", err=True)
        if self._plot:
            from robot_neurocontrol.simulation.plot import plot

            with writing(self._plot):
                plot(run, frozen, self._plot, self._title())
            click.echo(f"Wrote {self._plot}", err=True)

    def _caveats(self, run: Run) -> Iterator[str]:
        """What would make the figures mislead."""
        scenario = self._scenario
        for when, name in scenario.faults.changes()[len(run.changes) :]:
            yield f"the run ended before the {name} change at {when:g} s; set {name}_time in a file"
        if scenario.faults.odometry == "wheels":
            yield "the error includes the odometry's drift, which no tracker can see"
        if any(scenario.offset) and scenario.trajectory.timed and run.status == "done":
            yield "the error includes joining the path, as the schedule does not wait for that"

    def _title(self) -> str:
        scenario, tracking = self._scenario, self._scenario.tracking
        law = tracking.controller + ("" if tracking.learning else " (frozen)")
        base = f"the {scenario.robot.name} robot"
        if scenario.fault_names:
            base += f" with {', '.join(scenario.fault_names)}"
        return f"{scenario.name} on {base}: {law}, {tracking.output} output"

    def _text(self, run: Run, frozen: Run | None) -> str:
        summary = run.summary()
        rows = [("status", f"{run.status} after {summary['duration']:.1f} s")]
        rows += [("reason", run.reason)] if run.reason else []
        rows += [(name, f"at {t:.1f} s") for t, name in run.changes]
        rows += [("error", _errors(run))]
        rows += [("if frozen", _errors(frozen))] if frozen else []
        learned = []
        for key, value in summary["learned"].items():
            name, unit = describe(key)
            learned.append(f"{name} {round(value, 4) + 0:.3g} {unit}".rstrip())
        rows += [("model", ", ".join(learned))] if learned else []
        return "\n".join([self._title(), *(f"  {label:<10}{text}" for label, text in rows)])


def _errors(run: Run) -> str:
    summary = run.summary()
    rms, worst, final = (1000 * summary[f"{kind}_error"] for kind in ("rms", "max", "final"))
    return f"{rms:.2f} mm RMS, {worst:.2f} mm at worst, {final:.2f} mm at the end"


def checked_picture(path: Path, inputs: Iterable[Path] = ()) -> Path:
    if path.suffix.lower() not in PICTURES:
        raise InputError(f"--plot must end in one of {', '.join(PICTURES)}, not {path.name!r}")
    return checked_output(path, inputs)


def _checked_csv(path: Path, inputs: Iterable[Path]) -> Path:
    """It replaces only samples, as `--csv route.csv` is easily typed for `--trajectory`."""
    path = checked_output(path, inputs)
    if path.is_file():
        with writing(path), path.open("rb") as file:
            if file.read(len(CSV_START)) not in (b"", CSV_START.encode()):
                raise InputError(
                    f"--csv would overwrite {path}, which holds no samples; "
                    "name another file, or drive this one with --trajectory"
                )
    return path


def checked_output(path: Path, inputs: Iterable[Path] = ()) -> Path:
    """The path, once its folder is made and it is known to be none of the inputs."""
    path = Path(os.path.expanduser(path))
    with writing(path):
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
        if not path.exists():
            TemporaryFile(dir=path.parent).close()
        elif any(read.exists() and path.samefile(read) for read in inputs):
            raise InputError(f"{path} is an input of this run; write to another file")
    return path


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
