"""How long it takes to time a path, to refuse, read, join and sample one.

Run `python -m benchmark.timing`. Times are the median CPU time of the process.
"""

import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Reference
from robot_neurocontrol.trajectory import MAX_POINTS, Trajectory, join, read_points

ROBOT = Robot.load("default")
SIZES = (5_000, 20_000, 100_000)


def curve(count, spacing):
    """Points along a winding line."""
    s = np.arange(count) * spacing
    return np.cumsum(spacing * np.exp(1j * (np.sin(s / 3) + 0.5 * np.sin(s / 1.3))))


def random_corners(count):
    turns = np.random.default_rng(0).uniform(-np.pi / 2, np.pi / 2, count)
    return np.cumsum(0.1 * np.exp(1j * turns))


PATHS = {
    "smooth, 5 cm apart": lambda count: curve(count, 0.05),
    "smooth, 50 cm apart": lambda count: curve(count, 0.5),
    "5 cm grid steps": lambda count: np.round(curve(count, 0.05) / 0.05) * 0.05,
    "random corners, 10 cm apart": random_corners,
}


def milliseconds(work, repeats):
    times = []
    for _ in range(repeats):
        before = time.process_time()
        work()
        times.append(time.process_time() - before)
    return 1e3 * float(np.median(times))


def longest_stall(work):
    """The most CPU time in ms that `work`, in a thread, uses while this thread waits to run."""
    worker, longest = threading.Thread(target=work), 0.0
    before = time.process_time()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        now = time.process_time()
        longest, before = max(longest, now - before), now
    return 1e3 * longest


def refuse(z):
    try:
        Trajectory.from_path(ROBOT, z.real, z.imag)
    except InputError:
        return
    raise AssertionError("the path was accepted")


def main():
    print(f"{'from_path, ms':30}", *(f"{size:>9,}" for size in SIZES), "  longest stall")
    for name, make in PATHS.items():
        works = [partial(Trajectory.from_path, ROBOT, z.real, z.imag) for z in map(make, SIZES)]
        times = (f"{milliseconds(work, 5):9.0f}" for work in works)
        print(f"{name:30}", *times, f"{longest_stall(works[-1]):15.0f}", flush=True)

    z, t = curve(SIZES[-1], 0.05), np.arange(SIZES[-1]) * 0.05
    poses = t, z.real, z.imag, np.angle(np.gradient(z))

    def timed():
        return Trajectory.from_poses(*poses).within(ROBOT)

    took, stall = milliseconds(timed, 5), longest_stall(timed)
    print(f"from_poses and within, {len(t):,} poses: {took:.0f} ms, longest stall {stall:.0f} ms")

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "route.csv"
        np.savetxt(file, np.transpose(poses), "%.4f", ",", header="t,x,y,yaw")
        print(
            f"read a CSV of {len(t):,} poses: {milliseconds(partial(read_points, file), 3):.0f} ms"
        )

    refused = {
        "a point too many": curve(MAX_POINTS + 1, 0.05),
        "a last point that is NaN": np.append(curve(MAX_POINTS - 1, 0.05), np.nan),
        "5,000 points over 250 km": curve(5_000, 50.0),
        "a million random corners": random_corners(MAX_POINTS),
    }
    for name, z in refused.items():
        print(f"refuse {name}: {milliseconds(partial(refuse, z), 5):.0f} ms")

    z = PATHS["5 cm grid steps"](SIZES[-1])
    route = Trajectory.from_path(ROBOT, z.real, z.imag)
    starts = {
        "at full speed, 2 cm off": Reference(0.15, 0.03, 0.1, 1.35),
        "at full speed, across the path": Reference(0.05, 0.0, -1.4, 1.35),
        "at rest, facing away": Reference(0.0, 0.3, 3.0),
    }
    for name, start in starts.items():
        print(f"join {name}: {milliseconds(partial(join, ROBOT, route, start), 21):.1f} ms")
    times = np.linspace(0, route.duration, 1000).tolist()
    print(f"sample: {milliseconds(lambda: [route.sample(t) for t in times], 21):.1f} us")


if __name__ == "__main__":
    main()
