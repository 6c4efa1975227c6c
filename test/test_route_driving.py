"""Routes as the tracker and the simulated plant drive them."""

import numpy as np
import pytest
from route_checks import (
    FORWARDS_ONLY,
    ROBOT,
    ROBOTS,
    assert_passes_in_order,
    dense,
    distances,
    on_grid,
    path,
    positions,
    three_point_turn,
)

from robot_neurocontrol import InputError, Tracker
from robot_neurocontrol.signals import Pose, wrap
from robot_neurocontrol.simulation import Faults, Plant

RATE = 50
NOISY = Faults(position_noise=0.001, yaw_noise=0.002, speed_noise=0.003, command_delay=0.04)
TURN = np.linspace(0, 2 * np.pi, 201)
both_outputs = pytest.mark.parametrize("output", ["velocity", "torque"])


class Drive:
    """`rows` holds the true x, y, yaw, v and omega at each step."""

    def __init__(self, start=(0, 0, 0), robot=ROBOT, output="velocity", faults=None):
        self.tracker = Tracker(robot, output=output)
        self.plant = Plant(robot, faults or Faults(), output, RATE, Pose(*start))
        self._rows = []

    @property
    def rows(self):
        return np.array(self._rows)

    @property
    def here(self):
        return complex(*self.plant.odometry[1:3])

    def follow(self, trajectory, seconds=200.0, **options):
        self.tracker.follow(trajectory, **options)
        return self.run(seconds)

    def run(self, seconds=200.0):
        for _ in range(round(seconds * RATE)):
            if self.tracker.status == "tracking":
                self.plant.step(self.tracker.step(self.plant.odometry))
                self._rows.append(self.plant.truth[1:])
        return self

    def assert_arrived(self, point, yaw=None):
        """Judged a second after the tracker is done, so that coasting counts."""
        assert (self.tracker.status, self.tracker.reason) == ("done", "")
        for _ in range(RATE):
            self.plant.step(self.tracker.step(self.plant.odometry))
        _, x, y, heading, v, omega = self.plant.truth
        assert abs(complex(x, y) - point) < 0.01
        assert yaw is None or abs(wrap(heading - yaw)) < 0.02
        assert max(abs(v), abs(omega)) < 0.005


def replanned(drive, route, yaw, cell=0.05):
    """Each second, send what a grid planner would: the cells from the robot's to the goal."""
    passed = 0
    for _ in range(200):
        passed += np.argmin(np.abs(route[passed : passed + 250] - drive.here))
        cells = np.append(on_grid(np.append(drive.here, route[passed:]), cell), route[-1])
        yaws = np.append(np.zeros(len(cells) - 1), yaw)
        if drive.follow(path(cells, yaws, drive.tracker.robot), 1.0).tracker.status != "tracking":
            break
    return drive


def winding(length, degrees, swing):
    s = np.arange(0, length, 0.01)
    return np.cumsum(0.01 * np.exp(1j * (np.radians(degrees) + swing * np.sin(s / 2))))


def reversals(speeds, still):
    return np.count_nonzero(np.diff(np.sign(speeds[np.abs(speeds) > still])))


@both_outputs
@pytest.mark.parametrize(("degrees", "swing"), [(0, 0), (20, 0), (45, 0), (10, 0.6)])
@pytest.mark.parametrize("robot", ROBOTS[:2], ids=lambda robot: robot.name)
def test_replanning_each_second_leaves_no_dip_in_speed(robot, degrees, swing, output):
    route = winding(10 * robot.max_speed, degrees, swing)
    start, yaw = (0, 0, np.radians(degrees)), np.angle(route[-1] - route[-2])
    drive = replanned(Drive(start, robot, output), route, yaw)
    drive.assert_arrived(route[-1], yaw)
    once = path(on_grid(route), robot=robot)
    slowest = once.samples(np.linspace(2, once.duration - 2, 500))[:, 3].min()
    assert drive.rows[2 * RATE : round((once.duration - 2) * RATE), 3].min() > 0.95 * slowest
    assert distances(positions(drive.rows), route).max() < 0.05 + robot.path_tolerance


@both_outputs
def test_a_new_path_takes_over_without_a_stop_or_a_loss_of_learning(output):
    drive = Drive(output=output, faults=Faults(mass_scale=1.5)).follow(path([0, 20]), 4.0)
    model, here = drive.tracker.export_model(), drive.here
    assert model != Tracker(ROBOT, output=output).export_model()
    learned = drive.tracker.learned()
    drive.follow(path([here, here + 4 + 2j]), 1 / RATE)
    assert drive.tracker.learned() == pytest.approx(learned, rel=0.02, abs=0.002)
    assert drive.run(2.0).rows[4 * RATE :, 3].min() > 0.6
    drive.run().assert_arrived(here + 4 + 2j)


@both_outputs
@pytest.mark.parametrize("faults", [None, NOISY], ids=["healthy", "noisy"])
@pytest.mark.parametrize("robot", ROBOTS, ids=lambda robot: robot.name)
def test_it_ends_on_the_last_pose_without_hunting(robot, faults, output):
    trajectory = path([0, 1, 1 + 0.6j], [0, 0, 3], robot)
    drive = Drive((0, 0, trajectory.first.yaw), robot, output, faults).follow(trajectory)
    drive.assert_arrived(1 + 0.6j, 3)
    assert len(drive.rows) / RATE < trajectory.duration + 2.5
    last = drive.rows[round((trajectory.duration - 0.5) * RATE) :]
    assert np.abs(positions(last) - (1 + 0.6j)).max() < 0.01
    assert reversals(last[:, 3], 0.01) <= 1
    assert reversals(last[:, 4], 0.05) <= 1


@pytest.mark.parametrize(
    "points",
    [
        1j - 1j * np.exp(2j * TURN),
        2 * np.sin(TURN) + 1j * np.sin(2 * TURN),
        np.array([0, 1, 0, 1, 0]),
        dense([0, 0.3, 0], 0.02),
    ],
    ids=["two laps", "a crossing", "retraced", "there and back"],
)
@pytest.mark.parametrize("start", [(0, 0, 0), (-0.05, 0.04, 2)], ids=["on it", "beside it"])
def test_a_path_that_ends_where_it_starts_finishes_only_at_its_end(points, start):
    drive = Drive(start).follow(path(points))
    drive.assert_arrived(points[-1])
    assert_passes_in_order(positions(drive.rows), points, 0.1)
    length = np.abs(np.diff(positions(drive.rows))).sum()
    assert length == pytest.approx(np.abs(np.diff(points)).sum(), rel=0.03, abs=0.1)


@both_outputs
@pytest.mark.parametrize("robot", [ROBOT, FORWARDS_ONLY], ids=["reversing", "forwards only"])
def test_a_cusp_is_driven_backwards_only_where_that_is_allowed(robot, output):
    points, yaw = three_point_turn()
    drive = Drive(robot=robot, output=output).follow(path(points, yaw, robot))
    drive.assert_arrived(points[-1], yaw[-1])
    assert (drive.rows[:, 3].min() < -0.03) == robot.allow_reversing
    assert distances(positions(drive.rows), points).max() < robot.path_tolerance


@pytest.mark.parametrize("goal", [(0.8, 0.3, 2), (-0.5, 0, 0), (0, 0.05, 0), (0, 0, -3)])
def test_a_single_pose_is_driven_to(goal):
    point = complex(*goal[:2])
    Drive().follow(path([point], goal[2:])).assert_arrived(point, goal[2])


def test_a_far_path_is_refused_unless_it_is_laid_from_the_robot():
    far = path([5, 6])
    drive = Drive((0, 0, np.pi / 2)).follow(far)
    assert drive.tracker.status == "fault"
    assert "starts 5.00 m from the robot" in drive.tracker.reason
    assert not drive.rows[:, 3:].any()
    drive.follow(far, relative=True).assert_arrived(1j, np.pi / 2)


def test_the_path_being_driven_outlasts_a_refusal():
    drive = Drive().follow(path([0, 4]), 1.5)
    with pytest.raises(InputError, match="max_start_distance"):
        drive.follow(path([10j, 11j]))
    drive.run().assert_arrived(4, 0)
