"""The closed loop's clock and figures, with trackers whose error is known."""

import numpy as np
from pytest import approx

from robot_neurocontrol import Robot
from robot_neurocontrol.simulation import Faults, Plant, Run, simulate
from robot_neurocontrol.trajectory import SHAPES

ROBOT = Robot.load()
LINE = SHAPES["line"](ROBOT)


class Sitter:
    """Never moves, and gives up after so many steps."""

    reason = ""

    def __init__(self, steps):
        self.steps, self.stamps = steps, []

    @property
    def status(self):
        return "tracking" if len(self.stamps) < self.steps else "fault"

    def follow(self, trajectory):
        pass

    def step(self, state):
        self.stamps.append(state.t)
        return 0.0, 0.0

    def learned(self):
        return {}


def test_the_schedule_starts_at_the_first_stamp_and_does_not_wait():
    tracker = Sitter(200)
    run = simulate(tracker, LINE, Plant(ROBOT, Faults(odometry_delay=0.07)))
    assert (run.status, len(run.t)) == ("fault", 200)
    assert run.t == approx(np.array(tracker.stamps) - tracker.stamps[0] + 0.07)
    assert run.error == approx(LINE.samples(run.t)[:, 0])


def test_giving_up_does_not_shorten_a_run_of_fixed_length():
    run = simulate(Sitter(1), LINE, Plant(ROBOT), duration=LINE.duration)
    assert run.summary()["final_error"] == approx(LINE.sample(LINE.duration).x)


def test_a_tracker_that_never_ends_is_cut_off():
    run = simulate(Sitter(10**9), LINE, Plant(ROBOT, rate=5))
    assert run.status == "timeout"


def test_heading_error_is_wrapped_and_roughness_is_of_full_scale():
    truth, reference = np.zeros((2, 3, 5))
    truth[:, 2], reference[:, 2] = 0.1, 4 * np.pi
    commands = np.array([[0, 0], [0, 0.6], [0, 0]])
    run = Run(ROBOT, "velocity", "done", "", np.arange(3.0), truth, reference, commands)
    assert run.heading_error == approx(0.1)
    assert run.roughness == approx(0.6 * 0.25 / 1.5)
