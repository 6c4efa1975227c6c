"""The robots, conditions and references that every controller is run on, and the figures taken."""

import zlib
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmark.references import REFERENCES, Course, reference
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.simulation import Faults, Plant, Run, simulate
from robot_neurocontrol.simulation.body import RigidBody
from robot_neurocontrol.simulation.loop import Follower
from robot_neurocontrol.simulation.run import rms
from robot_neurocontrol.trajectory import Trajectory

PLANTS = ("mujoco", "rigid")
SIZES = ("small", "medium", "large")
CHANGE_TIME = 13.0  # s
RECOVERY_TIME = 5.0  # s after a change
RECOVERY_WINDOW = 8.0  # s over which the error is taken, before the change and after recovery


class Rig(NamedTuple):
    """A nominal robot, and what its tracker is not told."""

    robot: Robot
    rate: float  # Hz
    lag: float  # s
    centre_x: float  # tracks


# Radius, track, mass, inertia; limits on speed, turn rate, their accelerations, and torque.
RIGS = {
    "develop": {
        "small": Rig(Robot(0.033, 0.16, 1.0, 0.005, 0.3, 2.6, 1.0, 6.0, 0.1), 20, 0.10, -0.05),
        "medium": Rig(Robot(0.1, 0.5, 30.0, 1.5, 1.5, 2.5, 2.0, 6.0, 10.0), 50, 0.10, 0.04),
        "large": Rig(Robot(0.125, 0.6, 85.0, 7.0, 1.2, 2.0, 1.6, 4.0, 32.0), 50, 0.14, 0.0),
    },
    "report": {
        "small": Rig(Robot(0.035, 0.18, 1.2, 0.007, 0.4, 2.8, 1.0, 6.0, 0.13), 20, 0.09, 0.04),
        "medium": Rig(Robot(0.08, 0.4, 18.0, 0.65, 1.2, 2.5, 1.6, 5.0, 5.0), 40, 0.12, -0.04),
        "large": Rig(Robot(0.15, 0.7, 100.0, 10.0, 1.5, 2.0, 1.8, 4.0, 48.0), 50, 0.15, 0.03),
    },
}

COURSES = {
    "develop": Course(
        duration=28.0,
        rim_speed=0.71,
        surge_period=5.0,
        laps=2,
        bends=5,
        swing=0.8,
        moves=((1, 0), (0, 1.57), (-0.7, 0), (0.8, -0.7), (0, -1.57), (-0.8, 0.5)),
        move_time=2.6,
        pause=0.5,
    ),
    "report": Course(
        duration=27.0,
        rim_speed=0.68,
        surge_period=6.0,
        laps=2,
        bends=4,
        swing=1.0,
        moves=((0.9, 0.5), (0, -1.7), (-0.8, 0), (0, 1.3), (1, 0), (-0.7, -0.6)),
        move_time=2.5,
        pause=0.45,
    ),
}

EVERYWHERE = Faults(position_noise=0.001, yaw_noise=0.002, speed_noise=0.003, side_slip=0.005)
_PAYLOAD = {"payload": 1.5, "payload_time": CHANGE_TIME, "payload_x": 0.12, "payload_y": 0.1}
_GEOMETRY = {"left_radius_scale": 0.95, "right_radius_scale": 0.98, "track_scale": 1.08}
CONDITIONS = {
    "nominal": {},
    "payload": _PAYLOAD,
    "floor": {"floor_rolling": 0.06, "floor_viscous": 0.6, "floor_time": CHANGE_TIME},
    "geometry": _GEOMETRY,
    "delay": {"command_delay": 0.06, "odometry_delay": 0.04},
    "noise": {"position_noise": 0.01, "yaw_noise": 0.02},
    "dead_band": {"dead_band": 0.08, "sag": 0.2},
    "combined": {
        **_PAYLOAD,
        **_GEOMETRY,
        "payload": 1.0,
        "command_delay": 0.03,
        "odometry_delay": 0.02,
        "position_noise": 0.003,
        "yaw_noise": 0.006,
        "dead_band": 0.04,
        "sag": 0.1,
    },
}


class Case(NamedTuple):
    """One run's ground. The develop and report suites share no robot, course or seed."""

    suite: str = "develop"
    plant: str = "mujoco"
    size: str = "medium"
    condition: str = "nominal"
    reference: str = "figure_eight"

    @property
    def rig(self) -> Rig:
        return RIGS[self.suite][self.size]

    @property
    def robot(self) -> Robot:
        return self.rig.robot

    @property
    def faults(self) -> Faults:
        own = {"lag": self.rig.lag, "centre_x": self.rig.centre_x}
        return replace(EVERYWHERE, **own, **CONDITIONS[self.condition])

    @property
    def trajectory(self) -> Trajectory:
        return _trajectory(self.suite, self.size, self.reference)


@cache
def _trajectory(suite: str, size: str, name: str) -> Trajectory:
    return reference(name, RIGS[suite][size].robot, COURSES[suite])


def cases(suite: str, plants=("mujoco",), sizes=SIZES) -> list[Case]:
    return [Case(suite, *rest) for rest in product(plants, sizes, CONDITIONS, REFERENCES)]


class Metrics(NamedTuple):
    rms_error: float  # m
    max_error: float  # m
    heading_error: float  # rad, RMS
    roughness: float  # of full scale per step
    step_time: float  # s, median
    recovery: float  # error after recovery over error before the change; NaN with no change
    faulted: bool


def run_case(case: Case, tracker: Follower, output: str = "velocity") -> tuple[Run, Metrics]:
    """Run a new tracker for the whole schedule, even if it gives up."""
    body = RigidBody
    if case.plant == "mujoco":
        from benchmark.mujoco_body import MujocoBody as body
    seed = zlib.crc32(" ".join(case).encode())
    plant = Plant(case.robot, case.faults, output, case.rig.rate, seed=seed, body=body)
    run = simulate(tracker, case.trajectory, plant, duration=case.trajectory.duration)
    return run, Metrics(
        rms_error=rms(run.error),
        max_error=float(run.error.max()),
        heading_error=rms(run.heading_error),
        roughness=run.roughness,
        step_time=float(np.median(run.step_times)),
        recovery=_recovery(run),
        faulted=run.status == "fault",
    )


def _recovery(run: Run) -> float:
    if not run.changes:
        return np.nan
    since = run.t - run.changes[0][0]
    before = (since > -RECOVERY_WINDOW) & (since <= 0)
    after = (since > RECOVERY_TIME) & (since <= RECOVERY_TIME + RECOVERY_WINDOW)
    return rms(run.error[after]) / rms(run.error[before])
