"""Bad samples, faults, a robot that is held, and the limits."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from driving import NOISE, ROBOT, Loop, both_controllers, both_outputs
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark.robustness import random_trial
from robot_neurocontrol import InputError, Robot, State, Tracker
from robot_neurocontrol.control import Fault
from robot_neurocontrol.control.actuator import Actuator
from robot_neurocontrol.signals import Pose

CORRUPTIONS = {
    "nan": lambda s: s._replace(x=math.nan),
    "nan stamp": lambda s: s._replace(t=math.nan),
    "infinite speed": lambda s: s._replace(v=math.inf),
    "huge pose": lambda s: s._replace(y=1e300),
    "wild pose": lambda s: s._replace(x=s.x + 3.0),
    "stray pose": lambda s: s._replace(y=s.y + 0.1),
    "wild yaw": lambda s: s._replace(yaw=s.yaw + 1.0),
    "yaw-rate spike": lambda s: s._replace(omega=s.omega + 3.0),
    "speed spike": lambda s: s._replace(v=0.0),
    "repeated stamp": lambda s: s._replace(t=s.t - 0.02),
    "old stamp": lambda s: s._replace(t=s.t - 0.5),
    "zero stamp": lambda s: s._replace(t=0.0),
    "future stamp": lambda s: s._replace(t=s.t + 100.0),
}


@both_outputs
@pytest.mark.parametrize("name", CORRUPTIONS)
def test_one_bad_sample_is_dropped_with_no_jolt_and_no_learning(name, output):
    loop = Loop(faults=NOISE, output=output).run(6)
    model = loop.tracker.export_model()
    loop.run(0, sense=CORRUPTIONS[name])
    assert loop.tracker.dropped == 1
    assert loop.commands[-1] == loop.commands[-2]
    assert loop.tracker.export_model() == model
    loop.run(3)
    assert loop.tracker.dropped == 1
    assert loop.rms(6) < 0.002
    loop.assert_within_limits()


FAULTS = {
    "jump": (lambda s: s._replace(x=s.x + 1.0), Fault.JUMP, "jumped by"),
    "yaw jump": (lambda s: s._replace(yaw=s.yaw + 1.0), Fault.JUMP, "jumped by"),
    "clock set back": (lambda s: s._replace(t=s.t - 5.0), Fault.CLOCK, "set back"),
    "clock stopped": (lambda s: s._replace(t=6.0), Fault.CLOCK, "stands still"),
    "only nan": (lambda s: s._replace(x=math.nan), Fault.ODOMETRY, "no usable odometry"),
}


@both_outputs
@pytest.mark.parametrize("name", FAULTS)
def test_lasting_bad_odometry_is_a_fault(name, output):
    sense, fault, reason = FAULTS[name]
    loop = Loop(output=output).run(6).run(sense=sense)
    assert (loop.tracker.status, loop.tracker.fault) == ("fault", fault)
    assert reason in loop.tracker.reason
    assert loop.commands[-1] == (0, 0)
    loop.assert_within_limits()
    if output == "velocity" or fault is Fault.JUMP:
        loop.assert_at_rest()


@both_outputs
def test_after_a_fault_it_stays_still_until_a_new_trajectory(output):
    jumped = FAULTS["jump"][0]
    loop = Loop(output=output).run(6).run(sense=jumped)
    for _ in range(100):
        assert loop.tracker.step(jumped(loop.plant.odometry)) == (0, 0)
        loop.plant.step((0.0, 0.0))
    loop.tracker.follow(loop.trajectory, relative=True)
    assert loop.run(sense=jumped).tracker.status == "done"


def test_an_error_past_the_limit_is_a_fault():
    loop = Loop("line", max_error=0.1).run(5)
    loop.run(sense=lambda s: s._replace(y=s.y + 0.4 * (s.t - 5)))  # as on a steep, icy slope
    assert loop.tracker.fault is Fault.ERROR
    assert "max_error (0.1 m)" in loop.tracker.reason


MISWIRED = {
    ("velocity", "swapped"): lambda c: (c[0], -c[1]),
    ("velocity", "backwards"): lambda c: (-c[0], -c[1]),
    ("torque", "swapped"): lambda c: (c[1], c[0]),
    ("torque", "backwards"): lambda c: (-c[0], -c[1]),
}


@both_controllers
@pytest.mark.parametrize(("output", "wiring"), MISWIRED)
def test_a_miswired_robot_is_stopped_early_and_teaches_nothing(output, wiring, controller):
    loop = Loop("circle", faults=NOISE, output=output, controller=controller)
    nominal = loop.tracker.export_model()
    loop.run(act=MISWIRED[output, wiring])
    assert loop.tracker.fault is Fault.REVERSED
    assert "against its command" in loop.tracker.reason
    assert math.hypot(*loop.plant.truth[1:3]) < 0.5
    assert loop.tracker.export_model()["weights"] == nominal["weights"]


def hold(loop, seconds):
    loop.plant.held = True
    loop.run(seconds).plant.held = False


def lift(loop, seconds):
    """The wheels do as they are told, and the localised pose stays."""
    hold_still, speed = loop.plant.truth, list(loop.plant.truth[4:])

    def spin(command):
        if loop.output == "torque":
            force, moment = loop.robot.wrench(*command)
            command = speed[0] + force / loop.robot.mass, speed[1] + moment / loop.robot.inertia
        speed[0] += 0.2 * (command[0] - speed[0])
        speed[1] += 0.2 * (command[1] - speed[1])
        return 0.0, 0.0

    loop.plant.held = True
    loop.run(seconds, lambda s: State(s.t, *hold_still[1:4], *speed), spin).plant.held = False


def gap(loop, seconds):
    loop.run(min(seconds, 1.0), sense=lambda sample: None)


def stop_by_monitor(loop, seconds):
    loop.run(seconds, act=lambda command: (0.0, 0.0))


def slow_by_monitor(loop, seconds):
    loop.run(seconds, act=lambda command: (0.3 * command[0], 0.3 * command[1]))


def override(loop, seconds):
    loop.run(min(seconds, 2.0), act=lambda command: (-0.15, 0.0))


@both_controllers
@pytest.mark.parametrize("when", [4.0, 9.0, 14.5])
@pytest.mark.parametrize(
    ("output", "interference"),
    [("velocity", each) for each in (hold, lift, gap, stop_by_monitor, slow_by_monitor, override)]
    + [("torque", each) for each in (hold, lift, gap)],
)
def test_the_reference_waits_and_the_robot_carries_on(output, interference, when, controller):
    loop = Loop(faults=NOISE, output=output, controller=controller).run(when - 2.6)
    recent = [loop.run(0).tracker.learned() for _ in range(130)]
    top = loop.trajectory.samples(np.arange(0, loop.trajectory.duration, 0.1))[:, 3].max()
    interference(loop, 4.0)
    if interference is not gap:
        assert loop.tracker.waiting
    released = len(loop.truths)
    assert loop.run(0.1).tracker.learned() in recent
    loop.run().assert_arrived()
    speeds = np.array(loop.truths[released:])[:, 4]
    assert speeds.max() < 1.15 * top
    if output == "velocity" and interference in (hold, lift, override):
        # The base has wound up, lands spinning or must reverse: only our command can be judged.
        assert loop.commands[released][0] < 0.33
    else:
        assert np.diff(speeds).max() * loop.plant.rate < 1.15 * ROBOT.max_accel
    assert loop.off_path() < (0.3 if interference in (gap, override, stop_by_monitor) else 0.1)
    assert max(loop.errors[-200:]) < 0.005
    loop.assert_within_limits(jumps=True)


@both_outputs
@pytest.mark.parametrize("robot", ["default", "turtlebot3_burger"])
@pytest.mark.parametrize("faults", [{"dead_band": 0.05}, {"command_delay": 0.13}])
def test_a_robot_that_is_held_before_it_has_learned_anything_carries_on(faults, robot, output):
    loop = Loop("line", Robot.load(robot), faults=NOISE | faults, output=output)
    hold(loop, 5.0)
    loop.run().assert_arrived()
    assert loop.off_path() < 0.05


@both_outputs
@pytest.mark.parametrize("when", [0.0, 6.0])
def test_ten_seconds_without_progress_is_a_fault(output, when):
    loop = Loop(faults=NOISE, output=output).run(when)
    hold(loop, 30.0)
    assert loop.tracker.fault is Fault.NO_PROGRESS
    assert 10 < loop.plant.t - when < 14
    loop.assert_at_rest()


@both_outputs
def test_stop_brings_a_loaded_robot_to_rest_within_its_limits(output):
    loop = Loop(faults={"mass_scale": 2.0}, output=output).run(6)
    loop.tracker.stop()
    assert loop.run().tracker.status == "idle"
    assert loop.plant.t < 9
    loop.assert_within_limits()
    loop.assert_at_rest()


@both_outputs
def test_a_speed_limit_slows_it_along_the_same_path(output):
    loop = Loop(output=output).run(5)
    loop.tracker.speed_limit = 0.3
    loop.run(10)
    assert 0.27 < max(row.v for row in loop.truths[-400:]) < 0.305
    loop.tracker.speed_limit = None
    loop.run().assert_arrived()
    assert loop.off_path() < 0.01
    loop.assert_within_limits()


@both_outputs
def test_a_correction_of_the_frame_is_steered_out_and_not_learned(output):
    loop, frame = Loop(output=output).run(8), Pose(0.1, -0.15, 0.03)
    loop.tracker.set_frame(frame)
    learned = loop.run(5).tracker.learned()
    geometry = [learned[name] for name in ("radius_scale", "track_scale", "side_slip_s")]
    assert geometry == pytest.approx([1, 1, 0], abs=0.001)
    assert loop.run().tracker.status == "done"
    assert math.dist(loop.plant.truth[1:3], frame.compose(*loop.trajectory.last[:3])[:2]) < 0.01
    speeds = np.array(loop.truths)[:, 4]
    assert np.abs(np.diff(speeds)).max() * loop.plant.rate < 0.6 * ROBOT.max_accel


def test_a_correction_that_is_too_large_to_steer_out_is_a_fault():
    loop = Loop().run(8)
    loop.tracker.set_frame(Pose(3.0, 0.0, 0.0))
    assert loop.run().tracker.fault is Fault.JUMP
    with pytest.raises(InputError, match="not finite"):
        loop.tracker.follow(loop.trajectory, frame=Pose(math.nan))


@both_outputs
def test_an_idle_tracker_commands_nothing(output):
    tracker = Tracker(ROBOT, output=output)
    assert {tracker.step(State(0.02 * i, i / 100, 0, 0, 0.5, 0)) for i in range(50)} == {(0, 0)}
    assert tracker.status == "idle"


@both_outputs
@given(drive=st.floats(0.1, 50), turn=st.floats(-50, 50))
def test_saturation_keeps_the_curvature(output, drive, turn):
    actuator = Actuator(ROBOT, output)
    for _ in range(3):
        sent = actuator.send((drive, turn), 0.3)
        assert sent[1] / sent[0] == pytest.approx(turn / drive)


@settings(max_examples=40)
@given(seed=st.integers(0, 9999), share=st.sampled_from([0.01, 0.1, 0.6]), wild=st.floats())
def test_commands_are_finite_and_within_limits_whatever_comes(seed, share, wild):
    robot, faults, rate, controller, output, shape = random_trial(seed)
    rng = random.Random(seed)
    faults = replace(faults, dead_band=rng.uniform(0, 0.2), payload=rng.uniform(0, 5))
    loop = Loop(shape, robot, rate, vars(faults), controller=controller, output=output)
    corruptions = [*CORRUPTIONS.values(), lambda s: s._replace(**{rng.choice(s._fields): wild})]

    def sense(sample):
        return rng.choice(corruptions)(sample) if rng.random() < share else sample

    loop.run(6, sense).assert_within_limits(jumps=True)
    assert loop.tracker.fault is not Fault.INTERNAL
    Tracker(robot, controller, output).import_model(loop.tracker.export_model())
