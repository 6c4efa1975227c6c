"""What a control step and the command line cost.

python -m benchmark.speed
"""

import subprocess
import sys
from dataclasses import replace
from time import perf_counter

import numpy as np

from benchmark.ground import Case, run_case
from benchmark.peers import make_peer
from benchmark.tables import table
from benchmark.tune import key, load_tuned
from robot_neurocontrol import Tracker, Trajectory
from robot_neurocontrol.options import CONTROLLERS
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Plant, simulate
from robot_neurocontrol.simulation.scenario import Scenario

CASE = Case("report", "rigid", "large")
REPEATS = 5  # the quickest counts, being the least disturbed


def step_times(name: str) -> np.ndarray:
    if name in CONTROLLERS:
        tracker = Tracker(CASE.robot, name)
    else:
        gains = load_tuned()[key(CASE.suite, CASE.plant, CASE.size, name)]["gains"]
        tracker = make_peer(name, CASE.robot, CASE.rig.rate, gains)
    return run_case(CASE, tracker)[0].step_times


def long_drive() -> np.ndarray:
    """The step times of an hour's weaving, given as 100,000 poses."""
    t = np.linspace(0, 3600, 100_000)
    x = 0.7 * (t - 3 * np.tanh(t / 3) + 3 * np.tanh((3600 - t) / 3) - 3)
    weave = Trajectory.from_poses(t, x, 0.5 * np.cos(x), np.arctan(-0.5 * np.sin(x)))
    plant = Plant(CASE.robot, CASE.faults, start=Pose(*weave.first[:3]))
    return simulate(Tracker(CASE.robot), weave, plant, duration=3590).step_times


def seconds(action) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def command(*arguments: str) -> float:
    line = [sys.executable, "-m", "robot_neurocontrol.cli", *arguments]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True))


def main() -> None:
    runs = [{name: step_times(name) for name in ("nmpc", *CONTROLLERS)} for _ in range(REPEATS)]
    steps = {name: min((run[name] for run in runs), key=np.median) for name in runs[0]}
    hour = long_drive()
    steps["fel, 100,000 poses, first minute"] = hour[:3000]
    steps["fel, 100,000 poses, after an hour"] = hour[-3000:]
    rows = [
        [name, *(f"{1e6 * figure(times):.0f}" for figure in (np.median, np.mean))]
        for name, times in steps.items()
    ]
    print(table(["Step", "Median (us)", "Mean (us)"], rows))

    scenario = replace(Scenario.load(), faults=CASE.faults)
    took = min(seconds(scenario.run) for _ in range(REPEATS))
    print(f"\nthe simulated loop: {scenario.run().t[-1] / took:.0f} times real time")
    for arguments in ["simulate"], ["--help"]:
        print(f"{arguments[0]}: {min(command(*arguments) for _ in range(REPEATS)):.2f} s")


if __name__ == "__main__":
    main()
