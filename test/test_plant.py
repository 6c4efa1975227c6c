"""The plant against closed-form motions and conserved energy."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from robot_neurocontrol import InputError, Robot
from robot_neurocontrol.files import preset_names
from robot_neurocontrol.signals import Pose, TorqueCommand, VelocityCommand, wrap
from robot_neurocontrol.simulation import Faults, Plant
from robot_neurocontrol.simulation.body import GRAVITY

ROBOT = Robot(0.08, 0.45, 24.0, 1.1, 1.5, 2.5, 2.0, 6.0, 7.0)


def frictionless(**faults):
    return Faults(**{"rolling_friction": 0, "viscous_friction": 0} | faults)


def drive(plant, command, seconds):
    for _ in range(round(seconds * plant.rate)):
        plant.step(command)
    return plant.truth


@pytest.mark.parametrize("scale", [0.5, 1, 3])
def test_equal_torques_give_a_parabola(scale):
    plant = Plant(ROBOT, frictionless(mass_scale=scale), "torque", start=Pose(1, 2, math.pi / 2))
    accel = 2 * 0.6 / 0.08 / (24 * scale)
    assert drive(plant, (0.6, 0.6), 3) == approx((3, 1, 2 + 4.5 * accel, math.pi / 2, 3 * accel, 0))


def test_opposite_torques_turn_on_the_spot():
    accel = 0.1 / 0.08 * 0.45 / 1.1
    truth = drive(Plant(ROBOT, frictionless(), "torque"), (-0.1, 0.1), 2)
    assert truth == approx((2, 0, 0, 2 * accel, 0, 2 * accel))


def test_a_coasting_robot_drives_a_circle():
    plant = Plant(ROBOT, frictionless(), "torque")
    a = drive(plant, (0.5, 0.8), 1)
    b, radius = drive(plant, (0, 0), 7), a.v / a.omega
    seen = Pose(a.x, a.y, a.yaw).locate(b.x, b.y, b.yaw)
    turn = 7 * a.omega
    assert seen == approx(
        (radius * math.sin(turn), radius * (1 - math.cos(turn)), wrap(turn)), abs=1e-5
    )


def test_energy_is_conserved_with_an_offset_centre_of_mass():
    faults = frictionless(payload=1.5, payload_x=0.3, payload_y=-0.2, centre_x=0.1)
    parts = [(24, 0.1 * 0.45, 0), (36, 0.3 * 0.45, -0.2 * 0.45)]

    def energy(s):
        moving = sum(m * ((s.v - y * s.omega) ** 2 + (x * s.omega) ** 2) for m, x, y in parts)
        return (moving + 2.5 * 1.1 * s.omega**2) / 2

    plant = Plant(ROBOT, faults, "torque")
    pushed = drive(plant, (-1.0, 1.5), 1)
    assert energy(pushed) == approx(np.dot((-1.0, 1.5), plant.wheel_angles), rel=0.003)
    coasted = drive(plant, (0, 0), 20)
    assert energy(coasted) == approx(energy(pushed), rel=0.003)
    assert abs(coasted.omega) < 0.1 * pushed.omega  # with its mass ahead, it straightens out


def test_viscous_friction_gives_an_exponential():
    truth = drive(Plant(ROBOT, frictionless(viscous_friction=0.5), "torque"), (0.6, 0.6), 3)
    assert truth.v == approx(15 / 24 / 0.5 * (1 - math.exp(-1.5)), rel=0.002)


def test_rolling_friction_stops_the_robot_and_then_holds_it():
    plant = Plant(ROBOT, frictionless(rolling_friction=0.05), "torque")
    moving, stopped = drive(plant, (2, 2), 1), drive(plant, (0, 0), 5)
    assert stopped.x - moving.x == approx(moving.v**2 / (2 * 0.05 * GRAVITY), rel=0.002)
    weak = 0.9 * 0.05 * GRAVITY * 12 * 0.08
    assert drive(plant, (weak, weak), 5)[1:] == approx(stopped[1:], abs=1e-5)


@pytest.mark.parametrize("lag", [0.05, 0.1, 0.4])
def test_the_speed_loop_has_the_step_response_of_its_poles(lag):
    plant = Plant(ROBOT, frictionless(lag=lag))
    slow, fast = (-1 + math.sqrt(0.2)) / (2 * lag), (-1 - math.sqrt(0.2)) / (2 * lag)
    for _ in range(100):
        plant.step((0.1, 0))
        left = (fast * math.exp(fast * plant.t) - slow * math.exp(slow * plant.t)) / (fast - slow)
        assert plant.truth.v == approx(0.1 * (1 - left), abs=0.003)


@pytest.mark.parametrize(("output", "command"), [("velocity", (9, 0)), ("torque", (1e308, 99))])
def test_torque_is_limited(output, command):
    truth = drive(Plant(ROBOT, frictionless(), output), command, 0.2)
    assert truth.v == approx(0.2 * 2 * 7 / 0.08 / 24)


def test_the_speed_loop_is_stable_on_a_robot_that_turns_very_easily():
    plant = Plant(replace(ROBOT, inertia=0.02), Faults(lag=0.03, mass_scale=0.5))
    assert drive(plant, (0.5, 1), 2)[4:] == approx((0.5, 1), abs=1e-3)


@pytest.mark.parametrize(
    ("faults", "asked", "made"),
    [
        ({"dead_band": 0.1}, 0.09, 0),
        ({"dead_band": 0.1}, -0.55, -0.5),
        ({"sag": 0.2}, 0.5, 0.45),
        ({"quantum": 0.1}, 0.26, 0.3),
    ],
)
def test_the_drive_distorts_parts_of_full_scale(faults, asked, made):
    velocity = drive(Plant(ROBOT, frictionless(**faults)), (1.5 * asked, 0), 10)
    torque = drive(Plant(ROBOT, frictionless(**faults), "torque"), (7 * asked,) * 2, 1)
    assert (velocity.v, torque.v) == approx((1.5 * made, 2 * 7 * made / 0.08 / 24))


def test_wheel_odometry_is_blind_to_wrong_radii_and_track():
    faults = frictionless(odometry="wheels", left_radius_scale=0.9, track_scale=1.1)
    plant = Plant(ROBOT, faults)
    truth = drive(plant, (0.5, 0), 20)
    assert truth[4:] == approx((0.475, 0.05 / (1.1 * 0.45)))
    assert plant.odometry[1:] == approx((10, 0, 0, 0.5, 0), abs=0.01)
    assert truth.y > 5


def test_wheel_odometry_is_right_on_a_nominal_robot():
    plant = Plant(ROBOT, Faults(odometry="wheels"), start=Pose(3, -1, 2))
    assert drive(plant, (1, 0.7), 10) == approx(plant.odometry, abs=1e-3)


def test_side_slip_is_outwards():
    plant = Plant(ROBOT, Faults(side_slip=0.02))
    a, b = drive(plant, (1, 0.5), 10), drive(plant, (1, 0.5), 0.02)
    midway = Pose(a.x, a.y, a.yaw + 0.005)
    assert midway.locate(b.x, b.y, b.yaw).y / 0.02 == approx(-0.02 * 0.5, rel=1e-3)


def test_a_command_delay_shifts_the_motion():
    late = drive(Plant(ROBOT, Faults(command_delay=0.15), rate=20), (1, 0.5), 1.15)
    assert late[1:] == approx(drive(Plant(ROBOT, rate=20), (1, 0.5), 1)[1:])


def test_delayed_odometry_keeps_its_true_stamp():
    plant = Plant(ROBOT, frictionless(odometry_delay=0.07), "torque")
    assert plant.odometry is None
    drive(plant, (0.6, 0.6), 2)
    assert plant.odometry[:2] == approx((1.93, 15 / 24 * 1.93**2 / 2))


def test_noise_is_seeded_and_has_the_size_asked_for():
    def samples(seed):
        faults = Faults(position_noise=0.01, yaw_noise=0.03, speed_noise=0.02)
        plant = Plant(ROBOT, faults, seed=seed)
        return [plant.step() or plant.odometry[1:5] for _ in range(1000)]

    assert samples(1) == samples(1) != samples(2)
    assert np.std(samples(1), axis=0) == approx([0.01, 0.01, 0.03, 0.03 / math.sqrt(2)], rel=0.1)


def test_changes_are_timed_from_the_first_command():
    faults = frictionless(payload=1.5, payload_time=1, floor_rolling=0.01, floor_time=2)
    plant = Plant(ROBOT, faults, "torque")
    drive(plant, (0, 0), 5)
    speeds = [drive(plant, (0.6, 0.6), 1).v for _ in range(3)]
    assert np.diff([0, *speeds]) == approx([15 / 24, 15 / 60, 15 / 60 - 0.01 * GRAVITY])
    assert plant.changes == [(6, "payload"), (7, "floor")]


def test_a_held_robot_stays_until_it_is_released():
    plant = Plant(ROBOT)
    before = drive(plant, (1, 0), 2)
    plant.held = True
    assert drive(plant, (1, 0), 2)[1:] == (before.x, 0, 0, 0, 0)
    plant.held = False
    assert drive(plant, (1, 0), 5).v == approx(1, abs=1e-3)


@pytest.mark.parametrize("command", [None, (math.nan, 0), (0, math.inf)])
def test_the_last_good_command_holds(command):
    plant = Plant(ROBOT)
    plant.step((0.5, 0.2))
    assert drive(plant, command, 5)[4:] == approx((0.5, 0.2), abs=1e-3)


@pytest.mark.parametrize("name", preset_names("faults"))
def test_only_the_preset_none_is_healthy(name):
    assert (Faults.load(name) == Faults()) == (name == "none")


def test_a_misspelt_fault_is_named(tmp_path):
    (tmp_path / "mine.yaml").write_text("paylod: 1\n")
    with pytest.raises(
        InputError, match=r"mine\.yaml: unknown setting 'paylod' \(did you mean pay"
    ):
        Faults.load(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("output", "command"), [("velocity", TorqueCommand(1, 1)), ("torque", VelocityCommand(1, 0))]
)
def test_a_command_of_the_other_kind_is_refused(output, command):
    with pytest.raises(InputError, match=f"takes {output}"):
        Plant(Robot.load(), output=output).step(command)
