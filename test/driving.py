"""A tracker and a plant in a loop that a test can interfere with."""

import math

import numpy as np
import pytest
from scipy.spatial import cKDTree

from robot_neurocontrol import Robot, Tracker
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Faults, Plant
from robot_neurocontrol.simulation.run import rms
from robot_neurocontrol.trajectory import SHAPES

ROBOT = Robot.load("default")
NOISE = {"position_noise": 0.001, "yaw_noise": 0.002, "speed_noise": 0.003}

both_outputs = pytest.mark.parametrize("output", ["velocity", "torque"])
both_controllers = pytest.mark.parametrize("controller", ["fel", "wfnn"])


def unchanged(value):
    return value


class Loop:
    """Keeps one row a step in `truths`, `commands` and `errors`."""

    def __init__(self, shape="figure_eight", robot=ROBOT, rate=50.0, faults=None, **tracking):
        self.robot, self.tracker = robot, Tracker(robot, **tracking)
        self.output = self.tracker.settings.output
        self.trajectory = SHAPES[shape](robot) if isinstance(shape, str) else shape
        start = Pose(*self.trajectory.first[:3])
        self.plant = Plant(robot, Faults(**faults or {}), self.output, rate, start)
        while self.plant.odometry is None:
            self.plant.step()
        self.follow()

    def follow(self, **where):
        self.tracker.follow(self.trajectory, **where)
        self.start, self.truths, self.commands, self.errors = self.plant.odometry.t, [], [], []
        return self

    def run(self, seconds=100.0, sense=unchanged, act=unchanged):
        """Until the tracker stops. `sense` changes or loses a sample, and `act` a command."""
        plant, tracker = self.plant, self.tracker
        for _ in range(max(round(seconds * plant.rate), 1)):
            if tracker.status != "tracking":
                break
            sample = sense(plant.odometry)
            command = (0.0, 0.0) if sample is None else tracker.step(sample)
            self.truths.append(plant.truth)
            self.commands.append(command)
            self.errors.append(math.hypot(*tracker.error[:2]))
            plant.step(act(command))
        return self

    def rms(self, start=0.0, end=math.inf):
        """The true error against the original schedule."""
        truths = np.array([row for row in self.truths if start <= row.t - self.start < end])
        references = self.trajectory.samples(truths[:, 0] - self.start)
        return rms(np.hypot(*(truths[:, 1:3] - references[:, :2]).T))

    def off_path(self):
        """The robot's greatest distance from the path, whatever the time."""
        path = self.trajectory.samples(np.arange(0, self.trajectory.duration, 0.002))[:, :2]
        return cKDTree(path).query(np.array(self.truths)[:, 1:3])[0].max()

    def assert_arrived(self):
        assert (self.tracker.status, self.tracker.reason) == ("done", "")
        assert math.dist(self.plant.truth[1:3], self.trajectory.last[:2]) < 0.01

    def assert_at_rest(self):
        assert tuple(self.commands[-1]) == (0, 0)
        for _ in range(round(3 * self.plant.rate)):  # the base's own integral must unwind
            self.plant.step()
        assert max(map(abs, self.robot.rim_speeds(*self.plant.truth[4:]))) < 0.02

    def assert_within_limits(self, jumps=False):
        """`jumps` allows for the steps in command that lost samples cause."""
        robot, commands, slack = self.robot, np.array(self.commands), 1 + 1e-9
        assert np.isfinite(commands).all()
        if self.output == "torque":
            assert np.abs(commands).max() <= robot.max_torque
            return
        assert (np.abs(commands) <= (robot.max_speed, robot.max_turn_rate)).all()
        assert np.abs(robot.rim_speeds(*commands.T)).max() <= robot.max_wheel_speed * slack
        accel = np.abs(np.diff(commands, axis=0)) * self.plant.rate
        assert jumps or (accel <= (robot.max_accel * slack, robot.max_turn_accel * slack)).all()
