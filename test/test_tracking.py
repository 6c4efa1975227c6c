"""How well the tracker tracks, and what it learns."""

import math

import numpy as np
import pytest
from driving import NOISE, ROBOT, Loop, both_controllers, both_outputs

from benchmark.robustness import drive
from robot_neurocontrol import InputError, State, Tracker, Trajectory
from robot_neurocontrol.files import preset_names
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation.run import rms
from robot_neurocontrol.simulation.scenario import Scenario
from robot_neurocontrol.trajectory import SHAPES

MISCALIBRATED = NOISE | {
    "left_radius_scale": 0.95,
    "right_radius_scale": 0.98,
    "track_scale": 1.08,
    "lag": 0.2,
    "command_delay": 0.05,
    "dead_band": 0.04,
}


@both_controllers
@both_outputs
@pytest.mark.parametrize("robot", preset_names("robots"))
def test_every_shape_on_every_preset(robot, controller, output):
    for shape in SHAPES:
        summary = Scenario.load(robot, shape, controller=controller, output=output).run().summary()
        assert summary["status"] == "done", shape
        assert summary["rms_error"] < 0.01, shape
        assert summary["final_error"] < 0.01, shape


@both_controllers
@both_outputs
@pytest.mark.parametrize("robot", ["default", "turtlebot3_burger"])
@pytest.mark.parametrize("offset", [Pose(0, 0.5, math.pi / 4), Pose(-0.35, -0.35, -math.pi / 4)])
def test_it_converges_from_half_a_metre_and_45_degrees_off(robot, controller, output, offset):
    run = Scenario.load(robot, offset=offset, controller=controller, output=output).run()
    path = SHAPES["figure_eight"](run.robot).samples(np.arange(0, 24, 0.002))[:, :2]
    later = run.truth[run.t > 0.6 * run.t[-1], :2][::10]
    assert run.status == "done"
    assert np.linalg.norm(later[:, None] - path, axis=2).min(1).max() < 0.005


@both_controllers
@both_outputs
def test_learning_halves_the_error_under_a_payload(controller, output):
    faults = {"payload": 1.5, "payload_time": 12.0}
    learning, frozen = (
        Loop(faults=faults, controller=controller, output=output, learning=each).run()
        for each in (True, False)
    )
    learning.assert_arrived()
    frozen.assert_arrived()
    assert learning.rms() < frozen.rms() / 2


@both_controllers
def test_it_finds_a_planted_geometry_delay_and_dead_band(controller):
    faults = NOISE | {"left_radius_scale": 0.96, "right_radius_scale": 0.96, "track_scale": 1.07}
    faults |= {"command_delay": 0.06, "odometry_delay": 0.02, "dead_band": 0.06, "side_slip": 0.02}
    learned = Loop(faults=faults, controller=controller).run().tracker.learned()
    assert learned["radius_scale"] == pytest.approx(0.96, abs=0.003)
    assert learned["track_scale"] == pytest.approx(1.07, abs=0.005)
    assert learned["side_slip_s"] == pytest.approx(0.02, abs=0.005)
    assert learned["delay_s"] == pytest.approx(0.08, abs=0.02)  # a sample
    assert learned["dead_band"] == pytest.approx(0.06, abs=0.02)


@pytest.mark.parametrize(("noise", "tolerance"), [({}, 0.1), (NOISE, 0.2)])
@pytest.mark.parametrize("scale", [0.6, 2.2])
def test_it_finds_a_planted_mass_and_inertia(scale, noise, tolerance):
    loop = Loop("slalom", faults=noise | {"mass_scale": scale}, output="torque")
    learned = loop.run().tracker.learned()
    assert learned["mass_kg"] == pytest.approx(scale * ROBOT.mass, rel=tolerance)
    assert learned["inertia_kg_m2"] == pytest.approx(scale * ROBOT.inertia, rel=tolerance)


def test_all_four_weight_sets_of_the_wfnn_learn_and_its_rules_pay():
    faults = NOISE | {"dead_band": 0.08, "sag": 0.2}
    loop, linear = (Loop("slalom", faults=faults, controller="wfnn") for _ in range(2))
    linear.tracker.law.rules = False
    network = loop.tracker.law.network
    before = {name: getattr(network, name).copy() for name in ("a", "omega", "m", "d")}
    assert loop.run().rms() < linear.run().rms() / 1.3
    assert all((getattr(network, name) != old).all() for name, old in before.items())


@both_controllers
@both_outputs
def test_a_frozen_model_does_not_change(controller, output):
    loop = Loop(faults=MISCALIBRATED, controller=controller, output=output, learning=False)
    before = loop.tracker.export_model()
    assert loop.run(10).tracker.export_model() == before


@both_controllers
@both_outputs
def test_a_warm_start_is_as_good_as_a_long_run(controller, output):
    settings = {"faults": MISCALIBRATED, "controller": controller, "output": output}
    veteran, laps = Loop(**settings), []
    for _ in range(6):
        laps.append(veteran.follow().run().rms(0, 10))
    warm = Loop(**settings)
    warm.tracker.import_model(veteran.tracker.export_model())
    settled = rms(np.array(laps[2:]))
    assert warm.run(10).rms() < 1.2 * settled < laps[0]


@pytest.mark.parametrize(
    ("controller", "output", "speed"), [("fel", "torque", 0.5), ("wfnn", "velocity", 0.0)]
)
def test_an_hour_without_a_turn_spoils_nothing(controller, output, speed):
    loop = Loop("circle", ROBOT, 10.0, NOISE, controller=controller, output=output)
    tracker = loop.tracker

    def turn():
        loop.follow(relative=True).run()
        assert tracker.status == "done"
        return rms(np.array(loop.errors))

    loop.run()
    before, model = max(turn() for _ in range(3)), tracker.export_model()
    t = np.arange(0.0, 3600.0, 0.5)
    x = speed * np.cumsum(np.sin(np.pi / 2 * np.minimum(np.minimum(t, t[::-1]) / 5, 1)) ** 2) / 2
    tracker.follow(Trajectory.from_poses(t, x, 0 * t, 0 * t), relative=True)
    loop.run(4000)
    assert tracker.status == "done"
    assert np.abs(np.subtract(tracker.export_model()["weights"], model["weights"])).max() < 0.3
    assert turn() < 1.25 * before  # as much as one turn differs from the next, by the noise


def test_a_twist_that_is_a_rolling_mean_does_no_harm():
    """As from diff_drive_controller, which averages ten samples."""
    recent = []

    def averaged(sample):
        recent.append(sample[4:])
        return State(*sample[:4], *np.mean(recent[-10:], axis=0))

    loop = Loop(faults={"odometry": "wheels"}).run(sense=averaged)
    loop.assert_arrived()
    assert loop.rms() < 0.003


def test_a_pose_that_is_ahead_of_the_axle_does_no_harm():
    """As on a skid-steered base, whose centre of turning moves with its load."""
    loop = Loop(faults=NOISE)
    loop.run(sense=lambda s: State(s.t, *Pose(*s[1:4]).compose(0.03, 0, 0), s.v, s.omega))
    assert loop.tracker.status == "done"
    assert rms(np.array(loop.errors[300:])) < 0.00065


@pytest.mark.parametrize("rate", [10.0, 200.0])
@both_outputs
def test_it_finds_its_rate_through_jitter_and_lost_samples(rate, output):
    loop, rng = Loop(rate=200.0, faults=NOISE, output=output), np.random.default_rng(1)
    due = 0.0
    while loop.tracker.status == "tracking":
        command = None
        if loop.plant.t >= due - 1e-9:
            command = loop.tracker.step(loop.plant.odometry)
            due += rng.uniform(0.7, 1.3) / rate * (2 if rng.random() < 0.03 else 1)
        loop.truths.append(loop.plant.truth)
        loop.plant.step(command)
    loop.assert_arrived()
    assert loop.rms() < 0.005
    assert loop.tracker.period == pytest.approx(1 / rate, rel=0.3)


def test_torque_does_not_chatter_at_ten_hertz():
    loop = Loop(rate=10.0, faults=NOISE, output="torque").run().follow().run()
    loop.assert_arrived()
    assert np.abs(np.diff(loop.commands, axis=0)).mean() < 0.03 * ROBOT.max_torque


@pytest.mark.parametrize("seed", [10444, 10636])
def test_a_delayed_robot_that_trembles_at_its_goal_has_arrived(seed):
    error, arrived = drive(seed, learning=True)
    assert arrived
    assert error < 0.005


def test_a_heavy_slow_base_keeps_its_model_while_the_reference_waits_for_it():
    faults = NOISE | {"mass_scale": 2.4, "lag": 0.35, "command_delay": 0.12}
    loop = Loop(Trajectory.from_path(ROBOT, [0, 8], [0, 0]), faults=faults).run(1.5)
    assert loop.tracker.waiting
    assert loop.tracker.learned()["lag_s"] > 0.3
    loop.run().assert_arrived()


def test_bad_arguments_are_refused_with_the_valid_ones():
    with pytest.raises(InputError, match=r"controller.*fel.*wfnn"):
        Tracker(ROBOT, controller="pid")
    with pytest.raises(InputError, match=r"max_eror.*max_error"):
        Tracker(ROBOT, max_eror=1.0)
