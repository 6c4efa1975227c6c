"""The robot and references of Lee et al. (2005). Equation numbers are the paper's."""

import math
from collections.abc import Callable

import numpy as np

from robot_neurocontrol.networks import Array
from robot_neurocontrol.papers.plant import PaperPlant
from robot_neurocontrol.papers.schedule import Schedule
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose

PRESET = "fel_paper"  # Table 1's m, I, 2R, r and limit on torque
ROBOT = Robot.load(PRESET)
PERIOD = 0.02  # s
OFFSET = 0.2  # m, d: the centre of mass is this far ahead of the axle
DISTURBANCE = 0.5  # tau_rd and tau_ld: N against the force, N m against the moment (Eq. 11)
MAX_SPEED = 5.0  # m/s
TURNING_INERTIA = ROBOT.inertia - ROBOT.mass * OFFSET**2  # I - m d^2
ORIGIN = Pose(0.0, 0.0, math.pi / 4)  # q where each reference starts
RAMP = 2.0  # s that a reference takes to reach its speed

Twist = Callable[[float], tuple[float, float]]  # speed and turn rate against time


def centre(x: float, y: float, yaw: float) -> Pose:
    """The paper's q, from the pose of the axle's midpoint."""
    return Pose(x, y, yaw).compose(OFFSET, 0, 0)


def centres(motion: Array) -> Array:
    """The same for each row of an array that starts with x, y and yaw."""
    return np.array([centre(*pose) for pose in motion[:, :3].tolist()])


def axle(x: float, y: float, yaw: float) -> Pose:
    """The pose of the axle's midpoint, from the paper's q."""
    return Pose(x, y, yaw).compose(-OFFSET, 0, 0)


def pose_rate(yaw: float, v: float, omega: float) -> tuple[float, float, float]:
    """J(theta) v of Eq. 3: the rate of q."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return v * cos - OFFSET * omega * sin, v * sin + OFFSET * omega * cos, omega


def runge_kutta_gill(slope: Callable[[Array], Array], y: Array, h: float) -> Array:
    root = math.sqrt(0.5)
    k1 = h * slope(y)
    k2 = h * slope(y + k1 / 2)
    k3 = h * slope(y + (root - 0.5) * k1 + (1 - root) * k2)
    k4 = h * slope(y - root * k2 + (1 + root) * k3)
    return y + (k1 + (2 - 2 * root) * k2 + (2 + 2 * root) * k3 + k4) / 6


class FelPlant(PaperPlant):
    """Eq. 1 and 19 with the constraint eliminated, which leaves Eq. 3 and 11.

    `start` is the paper's q. Mass and inertia double at `payload_time`.
    """

    output = "torque"
    rate = 1 / PERIOD

    def __init__(self, start: Pose, payload_time: float = math.inf) -> None:
        super().__init__(ROBOT, axle(*start))
        self._payload_time = payload_time

    def _advance(self, left: float, right: float, /) -> tuple[float, float, float, float, float]:
        if self.t >= self._payload_time and not self.changes:
            self.changes.append((self.t, "payload"))
        load = 2 if self.changes else 1
        limit = ROBOT.max_torque
        force, moment = ROBOT.wrench(min(max(left, -limit), limit), min(max(right, -limit), limit))
        _, x, y, yaw, v, omega = self.truth
        accel = (force - DISTURBANCE) / (load * ROBOT.mass)
        accel = min(max(accel, (-MAX_SPEED - v) / PERIOD), (MAX_SPEED - v) / PERIOD)
        turn_accel = (moment - DISTURBANCE) / (load * TURNING_INERTIA)

        def slope(state: Array) -> Array:
            return np.array([*pose_rate(*state[2:].tolist()), accel, turn_accel])

        state = runge_kutta_gill(slope, np.array([*centre(x, y, yaw), v, omega]), PERIOD)
        x, y, yaw, v, omega = state.tolist()
        return (*axle(x, y, yaw), v, omega)


def reference(twist: Twist, duration: float) -> Schedule:
    """From rest at `ORIGIN`, easing into `twist(t)`. The paper does not give its own."""
    times = [PERIOD * k for k in range(round(duration / PERIOD) + 1)]
    return _schedule(np.array([np.multiply(_ease(t), twist(t)) for t in times]))


def with_stop(schedule: Schedule) -> Schedule:
    """The same reference, going on for another `RAMP` and then easing to rest."""
    twists = schedule.samples(schedule.times)[:, 3:5]
    fading = [_ease(PERIOD * k) for k in reversed(range(round(2 * RAMP / PERIOD)))]
    return _schedule(np.vstack([twists, np.outer(fading, twists[-1])]))


def _schedule(twists: Array) -> Schedule:
    means = (twists[1:] + twists[:-1]) / 2
    return Schedule.integrate(PERIOD, axle(*ORIGIN), twists, means)


def _ease(t: float) -> float:
    """From 0 to 1 over the first `RAMP` seconds."""
    return (1 - math.cos(math.pi * min(t / RAMP, 1))) / 2


def line(t: float) -> tuple[float, float]:
    return 0.5, 0.0


def curve(t: float) -> tuple[float, float]:
    return 0.5, 0.1


def weave(t: float) -> tuple[float, float]:
    """Keeps both accelerations changing, as a weight learns only while its input does."""
    v = 1 + 0.4 * math.sin(t) + 0.2 * math.sin(2.3 * t)
    return v, 0.5 * math.sin(0.8 * t) + 0.3 * math.sin(1.9 * t)
