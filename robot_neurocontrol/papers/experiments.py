"""Each experiment by name: a law, its paper's plant and reference, and the figures to compare."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from robot_neurocontrol.control import Status, Tracker
from robot_neurocontrol.networks import Array
from robot_neurocontrol.papers import fel_plant, wfnn_law, wfnn_plant
from robot_neurocontrol.papers.fel_law import ConvergingFelLaw, FelLaw
from robot_neurocontrol.papers.fel_plant import FelPlant, centres
from robot_neurocontrol.papers.law import Law
from robot_neurocontrol.papers.plant import PaperPlant
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Run

FIRST_SEED = 2000  # the readings were chosen on seeds below this
CASE_TIME = 20.0  # s
PAYLOAD_TIME = 40.0  # s, half of its run


@dataclass(frozen=True)
class Experiment:
    title: str
    robot: str  # a preset's name
    schedule: Schedule
    plant: Callable[[], PaperPlant]
    make_law: Callable[[int], Law]
    measure: Callable[[Run], Array]
    paper: tuple[float, float, float] | None = None  # what it reports of that measure
    freeze_time: float = math.inf  # s; `run` stops the learning here

    @property
    def output(self) -> str:
        return self.plant().output

    @property
    def rate(self) -> float:
        return 1 / self.schedule.period

    def law(self, seed: int = FIRST_SEED) -> Law:
        """The controller, with initial weights drawn from `seed`."""
        return self.make_law(seed)

    def run(self, seed: int = FIRST_SEED) -> Run:
        law = self.law(seed)
        law.follow(self.schedule)
        return self.drive(law)

    def drive(self, controller: Law | Tracker) -> Run:
        """Close the loop for the length of the schedule, or until the controller stops."""
        plant, rows, learned = self.plant(), [], []
        with np.errstate(all="ignore"):  # a law that diverges reports it as a fault
            for t in self.schedule.times.tolist():
                if t >= self.freeze_time and controller.learning:
                    controller.learning = False
                command = controller.step(plant.odometry)
                rows.append((*plant.truth, *command))
                learned.append((t, controller.learned()))
                if controller.status is not Status.TRACKING:
                    break
                plant.step(command)
        table = np.array(rows)
        return Run(
            robot=plant.robot,
            output=plant.output,
            status=controller.status.value,
            reason=controller.reason,
            t=table[:, 0],
            truth=table[:, 1:6],
            reference=self.schedule.samples(table[:, 0])[:, :5],
            commands=table[:, 6:],
            learned=learned,
            changes=plant.changes,
        )

    def score(self, run: Run) -> Array:
        """The figures for x, y and theta; infinite for a run that diverged."""
        return np.full(3, math.inf) if run.status == Status.FAULT else self.measure(run)


def centre_errors(run: Run) -> Array:
    """The FEL paper's e = q_r - q at each sample, in metres and radians."""
    offsets = centres(run.reference) - centres(run.truth)
    return np.column_stack([offsets[:, :2], -run.heading_error])


def final_error(run: Run) -> Array:
    errors: Array = np.abs(centre_errors(run)[-1])
    return errors


def error_after_payload(run: Run) -> Array:
    """RMS of e from the change of mass on."""
    errors: Array = np.sqrt(np.mean(centre_errors(run)[run.t >= PAYLOAD_TIME] ** 2, axis=0))
    return errors


def state_errors(run: Run) -> Array:
    """The WFNN paper's E at each sample, in centimetres and radians."""
    return np.column_stack([(run.reference - run.truth)[:, :2] / wfnn_plant.CM, -run.heading_error])


def mean_squared_error(run: Run) -> Array:
    errors: Array = np.mean(state_errors(run)[1:] ** 2, axis=0)
    return errors


def _case(
    title: str, twist: fel_plant.Twist, start: Pose, paper: tuple[float, float, float]
) -> Experiment:
    schedule, plant = fel_plant.reference(twist, CASE_TIME), partial(FelPlant, start)
    return Experiment(title, fel_plant.PRESET, schedule, plant, FelLaw, final_error, paper)


_payload = Experiment(
    "Published law, learning",
    fel_plant.PRESET,
    fel_plant.reference(fel_plant.weave, 2 * PAYLOAD_TIME),
    partial(FelPlant, fel_plant.ORIGIN, PAYLOAD_TIME),
    FelLaw,
    error_after_payload,
)
_converging = replace(_payload, title="Three changes, learning", make_law=ConvergingFelLaw)
_adaptive = Experiment(
    "WFNN, adaptive rates",
    wfnn_plant.PRESET,
    wfnn_plant.reference(),
    wfnn_plant.WfnnPlant,
    wfnn_law.adaptive,
    mean_squared_error,
    (0.0002695, 0.0003747, 0.000053),
)
_fixed = replace(
    _adaptive,
    title="WFNN, rate 0.08",
    make_law=wfnn_law.fixed,
    paper=(0.003814, 0.004329, 0.002589),
)

FEL_CASES = {
    "fel_case1": _case(
        "Case 1, line", fel_plant.line, Pose(0.3, 0.5, math.pi / 4), (5.16e-3, 6.53e-3, 3.94e-3)
    ),
    "fel_case2": _case(
        "Case 2, curve", fel_plant.curve, Pose(0.5, 0.5, math.pi / 2), (6.74e-2, 5.19e-2, 7.38e-3)
    ),
}
FEL_PAYLOAD = {
    "fel_payload": _payload,
    "fel_payload_frozen": replace(
        _payload, title="Published law, frozen", freeze_time=PAYLOAD_TIME
    ),
    "fel_converging": _converging,
    "fel_converging_frozen": replace(
        _converging, title="Three changes, frozen", freeze_time=PAYLOAD_TIME
    ),
}
WFNN_ROWS = {
    "wfnn_adaptive": _adaptive,
    "wfnn_fixed": _fixed,
    "wfm": replace(
        _adaptive, title="WFM, rate 0.011", make_law=wfnn_law.wfm, paper=(0.05734, 0.07925, 0.3254)
    ),
    "fnn": replace(
        _adaptive, title="FNN, rate 0.044", make_law=wfnn_law.fnn, paper=(0.4186, 0.9527, 1.08903)
    ),
    "wnn": replace(
        _adaptive,
        title="WNN, rate 0.214",
        make_law=wfnn_law.wnn,
        paper=(0.009312, 0.007823, 0.05426),
    ),
    "wfnn_faster": replace(
        _adaptive, title="Adaptive, eta_a x 1.5", make_law=partial(wfnn_law.adaptive, scale_a=1.5)
    ),
    "wfnn_fixed_same_start": replace(
        _fixed,
        title="Rate 0.08, adaptive's start",
        make_law=partial(wfnn_law.fixed, start=wfnn_law.NEAR),
    ),
}
EXPERIMENTS = FEL_CASES | FEL_PAYLOAD | WFNN_ROWS
