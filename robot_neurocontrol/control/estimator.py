"""Fuse the pose with the wheels' twist, and learn how the two differ."""

import math

import numpy as np

from robot_neurocontrol.networks import Array
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, wrap

# The state: the pose, then the terms of the body's true motion given the wheels' v and omega.
#   forward  = (1 + radius) v + skew h^2 omega + spin_v v' + drift_v      h is half the track
#   sideways = -(slip v + offset) omega + drift_side
#   turning  = (1 + track) omega + skew v + spin_omega omega' + drift_omega
RADIUS, TRACK, SKEW, SLIP, OFFSET, SPIN_V, SPIN_OMEGA = range(3, 10)
CALIBRATION, DRIFT, SIZE = slice(3, 10), slice(10, 13), 13

MEMORY = 300.0  # s for the calibration's uncertainty to grow back to its prior
DRIFT_TIME = 1.0  # s
DRIFT_SIZE = 0.001  # of the speed
ROLL_NOISE = 0.0003  # sqrt(s), of the speed
NOISE_MEMORY = 200  # samples
GATE = 6.0  # deviations


class Estimator:
    """An extended Kalman filter that measures the noise of its own inputs."""

    def __init__(self, robot: Robot) -> None:
        self._half_track = h = robot.wheel_separation / 2
        self._top = robot.max_wheel_speed
        self.prior = np.array([0.04, 0.06, 0.015 / h, 0.01, 0.05 * h, 0.01, 0.01])
        self.state = np.zeros(SIZE)
        self.covariance = np.zeros((SIZE, SIZE))
        self.covariance[CALIBRATION, CALIBRATION] = np.diag(self.prior**2)
        self._wander = np.zeros(SIZE)
        self._wander[CALIBRATION] = self.prior**2 / MEMORY
        self._transition = np.eye(SIZE)
        # Variances of one sample. They start wide, and the first few samples replace them.
        self.position_noise, self.yaw_noise, self.speed_noise = 1e-4, 4e-4, (0.01 * self._top) ** 2
        self._samples = 0
        self._last, self._change = State(0, 0, 0, 0, 0, 0), (0.0, 0.0)
        self.pose, self.v, self.omega = Pose(), 0.0, 0.0
        self.slip = self.offset = self.drift_side = 0.0

    @property
    def calibration(self) -> tuple[Array, Array]:
        """The learned terms and their deviations."""
        return self.state[CALIBRATION].copy(), np.sqrt(self.covariance.diagonal()[CALIBRATION])

    def calibrate(self, values: Array, deviations: Array) -> None:
        self.state[CALIBRATION] = values
        self.covariance[CALIBRATION] = self.covariance[:, CALIBRATION] = 0.0
        self.covariance[CALIBRATION, CALIBRATION] = np.diag(deviations**2)
        self._publish(self._last)

    def anchor(self, sample: State) -> None:
        """Take the sample's pose as it is, and learn nothing from the way there."""
        self.state[:3], self.state[DRIFT] = sample[1:4], 0.0
        self.covariance[:3] = self.covariance[:, :3] = 0.0
        self.covariance[:3, :3] = np.diag([self.position_noise] * 2 + [self.yaw_noise])
        self._last, self._change = sample, (0.0, 0.0)
        self._publish(sample)

    def update(self, sample: State, learning: bool) -> bool:
        """Take the sample in, or change nothing and return False if it does not fit."""
        last, h = self._last, self._half_track
        dt, dv, domega = sample.t - last.t, sample.v - last.v, sample.omega - last.omega
        v, omega = last.v + dv / 2, last.omega + domega / 2
        state = self.state.tolist()
        x, y, yaw, radius, track, skew, slip, offset, spin_v, spin_omega, *drift = state
        arc, angle = v * dt, omega * dt
        forward = (1 + radius) * arc + skew * h * h * angle + spin_v * dv + drift[0] * dt
        sideways = drift[1] * dt - (slip * v + offset) * angle
        turn = (1 + track) * angle + skew * arc + spin_omega * domega + drift[2] * dt
        forward *= 1 - turn * turn / 24  # the arc's chord
        cos, sin = math.cos(yaw + turn / 2), math.sin(yaw + turn / 2)
        dx, dy = cos * forward - sin * sideways, sin * forward + cos * sideways
        miss = sample.x - x - dx, sample.y - y - dy, wrap(sample.yaw - yaw - turn)

        fade, F = math.exp(-dt / DRIFT_TIME), self._transition
        by_skew, by_slip = h * h * angle, v * angle
        F[:3, 2:] = (
            (-dy, cos * arc, 0, cos * by_skew, sin * by_slip, sin * angle, cos * dv, 0, cos * dt, -sin * dt, 0),
            (dx, sin * arc, 0, sin * by_skew, -cos * by_slip, -cos * angle, sin * dv, 0, sin * dt, cos * dt, 0),
            (1, 0, angle, arc, 0, 0, 0, domega, 0, 0, dt),
        )  # fmt: skip
        F[10, 10] = F[11, 11] = F[12, 12] = fade
        if not learning:
            F[:3, CALIBRATION] = 0.0
        P = F.dot(self.covariance).dot(F.T)
        speed = abs(v) + abs(omega) * h + 0.05 * self._top
        roll = self.speed_noise * dt * dt + (ROLL_NOISE * speed) ** 2 * dt
        drifting = (DRIFT_SIZE * speed) ** 2 * (1 - fade * fade)
        noise = self._wander * (dt if learning else 0.0)
        noise[:3] = roll, roll, roll / (h * h)
        noise[DRIFT] = drifting, drifting, drifting / (h * h)
        P.ravel()[:: SIZE + 1] += noise

        (a, b, c), (_, d, e), (_, _, f) = P[:3, :3].tolist()
        a, d, f = a + self.position_noise, d + self.position_noise, f + self.yaw_noise
        slack = 0.003 + 0.3 * speed * dt  # m, for wheels that slip
        if math.hypot(miss[0], miss[1]) > slack + GATE * math.sqrt(max(a, d)) or abs(
            miss[2]
        ) > slack / h + GATE * math.sqrt(f):
            return False

        A, B, C = d * f - e * e, c * e - b * f, b * e - c * d
        E, scale = b * c - a * e, 1 / (a * A + b * B + c * C)
        gain = np.dot(((A, B, C), (B, a * f - c * c, E), (C, E, a * d - b * b)), P[:3]) * scale
        if not learning:
            gain[:, CALIBRATION] = 0.0
        state[:3], state[DRIFT] = (x + dx, y + dy, yaw + turn), [fade * each for each in drift]
        self.state = np.dot(miss, gain) + state
        P -= P[:3].T.dot(gain)
        self.covariance = 0.5 * (P + P.T)
        self._measure_noise(sample, dx, dy, turn, dv, domega)
        self._publish(sample)
        return True

    def _measure_noise(
        self, sample: State, dx: float, dy: float, turn: float, dv: float, domega: float
    ) -> None:
        """White noise has twice its variance in a difference, and six times in a second one."""
        last, change = self._last, self._change
        self._samples = min(self._samples + 1, NOISE_MEMORY)
        share = 1 / self._samples if self._samples > 8 else 0.5
        position = ((sample.x - last.x - dx) ** 2 + (sample.y - last.y - dy) ** 2) / 4
        yaw = wrap(sample.yaw - last.yaw - turn) ** 2 / 2
        speed = ((dv - change[0]) ** 2 + ((domega - change[1]) * self._half_track) ** 2) / 12
        self.position_noise += share * (position + 1e-10 - self.position_noise)
        self.yaw_noise += share * (yaw + 1e-10 - self.yaw_noise)
        self.speed_noise += share * (speed - self.speed_noise)
        self._last, self._change = sample, (dv, domega)

    def _publish(self, sample: State) -> None:
        x, y, yaw, radius, track, skew, self.slip, self.offset, _, _, *drift = self.state.tolist()
        self.pose, self.drift_side = Pose(x, y, yaw), drift[1]
        self.v = (1 + radius) * sample.v + skew * self._half_track**2 * sample.omega + drift[0]
        self.omega = (1 + track) * sample.omega + skew * sample.v + drift[2]
