"""Random healthy robots: none may diverge, and learning may not lose to the frozen model.

python -m benchmark.robustness [COUNT]
"""

import math
import random
import sys
from multiprocessing import Pool
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from robot_neurocontrol import Robot, Tracker
from robot_neurocontrol.options import CONTROLLERS, OUTPUTS
from robot_neurocontrol.simulation import Faults, Plant, simulate
from robot_neurocontrol.simulation.run import rms
from robot_neurocontrol.trajectory import SHAPES

FIRST_SEED = 10_000  # lower seeds are for development


class Trial(NamedTuple):
    robot: Robot
    faults: Faults
    rate: float
    controller: str
    output: str
    shape: str


def random_robot(rng: random.Random) -> Robot:
    """From 1 to 100 kg, with the torque to reach its acceleration limits at three times that."""
    mass = 10 ** rng.uniform(0, 2)
    track = 0.16 * mass ** (1 / 3) * rng.uniform(0.85, 1.2)
    radius, speed = track * rng.uniform(0.15, 0.25), rng.uniform(0.8, 3) * math.sqrt(track)
    accel, inertia = rng.uniform(0.8, 2), mass * track**2 * rng.uniform(0.15, 0.3)
    turn_rate, turn_accel = min(rng.uniform(1.5, 3), 2 * speed / track), rng.uniform(3, 6)
    torque = 3 * radius * max(mass * accel / 2, inertia * turn_accel / track)
    return Robot(radius, track, mass, inertia, speed, turn_rate, accel, turn_accel, torque)


def random_trial(seed: int) -> Trial:
    rng = random.Random(seed)
    delay, before = rng.uniform(0, 0.15), rng.random()
    faults = Faults(
        mass_scale=rng.uniform(0.5, 3),
        lag=rng.uniform(0.03, 0.4),
        command_delay=delay * before,
        odometry_delay=delay * (1 - before),
        centre_x=rng.uniform(-0.05, 0.05),
        left_radius_scale=rng.uniform(0.97, 1.03),
        right_radius_scale=rng.uniform(0.97, 1.03),
        track_scale=rng.uniform(0.95, 1.05),
        position_noise=rng.uniform(0, 0.001),
        yaw_noise=rng.uniform(0, 0.002),
        speed_noise=rng.uniform(0, 0.003),
    )
    choices = rng.choice(CONTROLLERS), rng.choice(OUTPUTS), rng.choice(list(SHAPES))
    return Trial(random_robot(rng), faults, 10 ** rng.uniform(1, 2), *choices)


def drive(seed: int, learning: bool) -> tuple[float, bool]:
    """The RMS error against the original schedule, and whether the robot arrived."""
    robot, faults, rate, controller, output, shape = random_trial(seed)
    tracker = Tracker(robot, controller, output, learning)
    run = simulate(tracker, SHAPES[shape](robot), Plant(robot, faults, output, rate, seed=seed))
    return rms(run.error), run.status == "done"


def compare(seed: int) -> tuple[float, bool, float, bool]:
    return *drive(seed, learning=True), *drive(seed, learning=False)


def main(count: int = 1000) -> int:
    seeds = np.arange(FIRST_SEED, FIRST_SEED + count)
    with Pool() as pool:
        rows = list(tqdm(pool.imap(compare, seeds.tolist(), 4), total=count, disable=None))
    error, arrived, frozen, frozen_arrived = np.array(rows).T
    ratio = error / frozen
    worse, lost = seeds[ratio > 1.1], seeds[arrived == 0]
    print(f"arrived: {arrived.sum():.0f} of {count} learning, {frozen_arrived.sum():.0f} frozen")
    print(f"RMS error, mm: median {np.median(error) * 1e3:.2f}, worst {error.max() * 1e3:.1f}")
    print(f"learning over frozen: median {np.median(ratio):.2f}, worst {ratio.max():.2f}")
    print(f"seeds over 1.1: {worse.tolist()}; seeds that did not arrive: {lost.tolist()}")
    return int(len(worse) + len(lost) > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
