import numpy as np
import pytest
from route_checks import ROBOT, assert_drivable, positions, sampled

from robot_neurocontrol import InputError, Robot
from robot_neurocontrol.files import preset_names
from robot_neurocontrol.trajectory import SHAPES, resolve
from robot_neurocontrol.trajectory.limits import haste


@pytest.mark.parametrize("preset", preset_names("robots"))
@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_suits_the_robot_and_rests_at_both_ends(name, preset):
    robot = Robot.load(preset)
    shape = resolve(name, robot)
    assert_drivable(robot, shape)
    assert shape.within(robot) is shape
    rows = sampled(shape)[1]
    assert np.abs(rows[0, :3]).max() < 1e-6
    assert np.abs(rows[[0, -1], 3:5]).max() < 1e-3
    assert rows[:, 3].max() < 0.7 * robot.max_speed
    assert haste(robot, shape) > 0.6  # some limit sets its size


@pytest.mark.parametrize(
    ("name", "closed", "laps"),
    [
        ("line", False, 0),
        ("circle", True, 1),
        ("figure_eight", True, 0),
        ("slalom", False, 0),
        ("rounded_square", True, 1),
        ("s_curve", False, 0),
    ],
)
def test_a_shape_closes_and_turns_as_its_name_says(name, closed, laps):
    x, y, yaw, *_ = resolve(name, ROBOT).last
    assert (np.hypot(x, y) < 1e-3) == closed
    assert yaw == pytest.approx(2 * np.pi * laps, abs=1e-4)


def test_the_circle_is_round():
    circle = resolve("circle", ROBOT)
    radius = circle.length_after(0) / (2 * np.pi)
    np.testing.assert_allclose(abs(positions(sampled(circle)[1]) - 1j * radius), radius, atol=1e-5)


def test_an_unknown_name_lists_the_shapes():
    with pytest.raises(InputError, match=r"'circel' is neither a file nor .* circle, figure_eight"):
        resolve("circel", ROBOT)
