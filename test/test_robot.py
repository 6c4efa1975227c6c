from dataclasses import replace

import pytest

from robot_neurocontrol import InputError, Robot
from robot_neurocontrol.files import find_preset, preset_names

DEFAULT_TEXT = find_preset("robots", "default").read_text()


@pytest.mark.parametrize("name", preset_names("robots"))
def test_a_preset_has_the_torque_for_its_acceleration(name):
    robot = Robot.load(name)
    assert robot.name == name
    assert robot.torques(robot.mass * robot.max_accel, 0)[0] <= robot.max_torque


def test_conversions_match_hand_values_and_invert():
    robot = Robot.load()
    assert robot.rim_speeds(1.0, 2.0) == (0.5, 1.5)
    assert robot.twist(0.5, 1.5) == (1.0, 2.0)
    assert robot.wrench(1.0, 3.0) == pytest.approx((40.0, 5.0))
    assert robot.torques(40.0, 5.0) == pytest.approx((1.0, 3.0))


@pytest.mark.parametrize("typed", ["30", "3e1", "3.0e+1"])
def test_a_file_as_people_type_it_equals_the_preset(tmp_path, typed):
    path = tmp_path / "default.yaml"
    path.write_text(DEFAULT_TEXT.replace("30.0", typed), encoding="utf-8-sig", newline="\r\n")
    assert Robot.load(path) == Robot.load()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_speed", "max_sped", "unknown setting 'max_sped' .did you mean max_speed"),
        ("30.0", "-1", "mass must be a number from 0.01 to 20000 kg, not -1"),
        ("30.0", ".nan", "mass must be a number"),
        ("30.0", "true", "mass must be a number"),
        ("mass: 30.0", "", "mass must be given"),
        ("mass: 30.0", "mass: 30.0\n    mass: 3.0", "mass is given twice"),
        ("mass: 30.0", "mass: [", "line"),
        ("odom_topic: odom", "output: speed", "output must be one of velocity, torque"),
    ],
)
def test_a_bad_file_gets_one_line_with_the_cause(tmp_path, old, new, message):
    path = tmp_path / "mine.yaml"
    path.write_text(DEFAULT_TEXT.replace(old, new))
    with pytest.raises(InputError, match=message) as refusal:
        Robot.load(path)
    assert "mine.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_an_unknown_preset_lists_the_known():
    with pytest.raises(InputError, match="turtlebot3_burger"):
        Robot.load("turtlebot")


def test_the_constructor_checks_too():
    with pytest.raises(InputError, match="wheel_radius"):
        replace(Robot.load(), wheel_radius=0)
