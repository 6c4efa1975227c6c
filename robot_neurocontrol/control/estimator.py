"""Fuse the pose with the wheels' twist, and learn how the two differ."""

import math

import numpy as np

from robot_neurocontrol.control.memory import Learned
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, wrap

# The state is the pose, the calibration and the drift. Given the wheels' v and omega, and half
# the track h, the body's true motion is:
#   forward  = (1 + radius) v + skew h^2 omega + late_v v' + drift_v
#   sideways = -(slip v + offset) omega + drift_side
#   turning  = (1 + track) omega + skew v + late_omega omega' + drift_omega
CALIBRATION, DRIFT, SIZE = slice(3, 10), slice(10, 13), 13
RADIUS, TRACK = 3, 4

MEMORY = 300.0  # s for the calibration's uncertainty to grow back to its prior
BOUND = 10.0  # deviations
DRIFT_TIME, DRIFT_SIZE = 1.0, 0.001  # s; of the speed
ROLL_NOISE = 0.0003  # sqrt(s), of the speed
TREND_TIME = 0.15  # s
NOISE_MEMORY = 200  # samples
GATE = 6.0  # deviations


class Estimator:
    """An extended Kalman filter that measures the noise of its own inputs."""

    def __init__(self, robot: Robot) -> None:
        self._half_track = h = robot.wheel_separation / 2
        self._top = robot.max_wheel_speed
        prior = np.array([0.04, 0.06, 0.015 / h, 0.01, 0.05 * h, 0.02, 0.02])
        self._prior = np.diag(prior**2)
        self._state, self._covariance = np.zeros(SIZE), np.zeros((SIZE, SIZE))
        self._covariance[CALIBRATION, CALIBRATION] = self._prior
        self._variances = self._covariance.ravel()[:: SIZE + 1]  # a view
        block = self._covariance[CALIBRATION, CALIBRATION]
        self.calibration = Learned(self._state[CALIBRATION], -BOUND * prior, BOUND * prior, block)
        self._transition = np.eye(SIZE)
        # Variances of one sample. They start wide, and the first few samples replace them.
        self.position_noise, self.yaw_noise, self.speed_noise = 1e-4, 4e-4, (0.01 * self._top) ** 2
        self._samples, self._unrelaxed = 0, 0.0
        self.anchor(State(0, 0, 0, 0, 0, 0))

    def anchor(self, sample: State) -> None:
        """Take the sample's pose as it is, and learn nothing from the way there."""
        self._state[:3], self._state[DRIFT] = sample[1:4], 0.0
        self._covariance[:3] = self._covariance[:, :3] = 0.0
        self._variances[:3] = self.position_noise, self.position_noise, self.yaw_noise
        self._last, self._change, self._trend = sample, (0.0, 0.0), (sample.v, sample.omega)
        self._publish(sample)

    def decouple(self) -> None:
        """Make the calibration independent of the rest, so that it can be frozen or replaced."""
        for rest in slice(0, 3), DRIFT:
            self._covariance[rest, CALIBRATION] = self._covariance[CALIBRATION, rest] = 0.0

    def update(self, sample: State, learning: bool) -> bool:
        """Take the sample in, or leave the estimate as it is and return False if it is far off."""
        last, h, P, F = self._last, self._half_track, self._covariance, self._transition
        dt, dv, domega = sample.t - last.t, sample.v - last.v, sample.omega - last.omega
        v, omega = last.v + dv / 2, last.omega + domega / 2
        x, y, yaw, radius, track, skew, slip, offset, late_v, late_omega, *drift = (
            self._state.tolist()
        )
        arc, angle = v * dt, omega * dt
        forward = (1 + radius) * arc + skew * h * h * angle + late_v * dv + drift[0] * dt
        sideways = drift[1] * dt - (slip * v + offset) * angle
        turn = (1 + track) * angle + skew * arc + late_omega * domega + drift[2] * dt
        forward *= 1 - turn * turn / 24  # the arc's chord
        cos, sin = math.cos(yaw + turn / 2), math.sin(yaw + turn / 2)
        dx, dy = cos * forward - sin * sideways, sin * forward + cos * sideways
        miss = sample.x - x - dx, sample.y - y - dy, wrap(sample.yaw - yaw - turn)

        speed = abs(v) + abs(omega) * h + 0.05 * self._top
        slack = 0.003 + 0.3 * speed * dt  # m, for wheels that slip
        far = slack + GATE * math.sqrt(self.position_noise + max(P.item(0, 0), P.item(1, 1)))
        wide = slack / h + GATE * math.sqrt(self.yaw_noise + P.item(2, 2))
        if math.hypot(miss[0], miss[1]) > far or abs(miss[2]) > wide:
            return False

        # A speed that is only noise says nothing of the calibration, and in time would bias it.
        noise = 3 * math.sqrt(self.speed_noise)
        arc, angle = arc * (abs(v) > noise), angle * (abs(omega) * h > noise)
        share = -math.expm1(-dt / TREND_TIME)
        surge, swerve = v - self._trend[0], omega - self._trend[1]
        self._trend = self._trend[0] + share * surge, self._trend[1] + share * swerve
        surge *= share * (abs(surge) > noise)  # so dv and domega, without their noise
        swerve *= share * (abs(swerve) * h > noise)
        fade, skewed, slipped = math.exp(-dt / DRIFT_TIME), h * h * angle, v * angle
        F[0, 2:] = (-dy, cos * arc, 0, cos * skewed, sin * slipped, sin * angle, cos * surge, 0,
                    cos * dt, -sin * dt, 0)  # fmt: skip
        F[1, 2:] = (dx, sin * arc, 0, sin * skewed, -cos * slipped, -cos * angle, sin * surge, 0,
                    sin * dt, cos * dt, 0)  # fmt: skip
        F[2, TRACK], F[2, 5], F[2, 9], F[2, 12] = angle, arc, swerve, dt
        F[10, 10] = F[11, 11] = F[12, 12] = fade
        drifting = DRIFT_SIZE**2
        if not learning:  # what is unknown of the calibration then shows as drift
            self.decouple()
            F[:3, CALIBRATION] = 0.0
            drifting += P.item(RADIUS, RADIUS) + P.item(TRACK, TRACK)
        F.dot(P).dot(F.T, out=P)
        roll = self.speed_noise * dt * dt + (ROLL_NOISE * speed) ** 2 * dt
        drifting *= speed * speed * (1 - fade * fade)
        self._variances += (roll, roll, roll / (h * h), 0, 0, 0, 0, 0, 0, 0,
                            drifting, drifting, drifting / (h * h))  # fmt: skip

        self._state[:3] = x + dx, y + dy, yaw + turn
        self._state[DRIFT] = fade * drift[0], fade * drift[1], fade * drift[2]
        self._correct(miss)
        self._relax(dt, learning and angle != 0)
        self._measure_noise(sample, dx, dy, turn, dv, domega)
        self._publish(sample)
        return True

    def _correct(self, miss: tuple[float, float, float]) -> None:
        """The Kalman update for a measured pose, with its 3 by 3 inverse written out."""
        spread = self._covariance[:3]
        (a, b, c), (_, d, e), (_, _, f) = spread[:, :3].tolist()
        a, d, f = a + self.position_noise, d + self.position_noise, f + self.yaw_noise
        A, B, C = d * f - e * e, c * e - b * f, b * e - c * d
        D, E, F = a * f - c * c, b * c - a * e, a * d - b * b
        x, y, yaw = miss
        weighted = A * x + B * y + C * yaw, B * x + D * y + E * yaw, C * x + E * y + F * yaw
        gain_and_step = np.array((A, B, C, B, D, E, C, E, F, *weighted)).reshape(4, 3).dot(spread)
        gain_and_step /= a * A + b * B + c * C
        self._state += gain_and_step[3]
        self._covariance -= spread.T.dot(gain_and_step[:3])

    def _relax(self, dt: float, forgetting: bool) -> None:
        """Now and then: bound the calibration, forget it a little, and keep P symmetric."""
        self._unrelaxed += dt
        if self._unrelaxed > 0.1:
            P, (values, low, high, _) = self._covariance, self.calibration
            P[:] = 0.5 * (P + P.T)
            if forgetting:  # only in turns, where all of it can be learned again
                share = self._unrelaxed / MEMORY
                P *= 1 - share
                P[CALIBRATION, CALIBRATION] += share * self._prior
            np.minimum(np.maximum(values, low), high, out=values)
            self._unrelaxed = 0.0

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
        x, y, yaw, radius, track, skew, slip, offset, late_v, late_omega, *drift = (
            self._state.tolist()
        )
        self.pose = Pose(x, y, yaw)
        self.v: float = (
            (1 + radius) * sample.v + skew * self._half_track**2 * sample.omega + drift[0]
        )
        self.omega: float = (1 + track) * sample.omega + skew * sample.v + drift[2]
        self.slip, self.offset, self.drift_side = slip, offset, drift[1]
        self.late_v, self.late_omega = late_v, late_omega

    def learned(self) -> dict[str, float]:
        radius, track, _, slip, *_ = self.calibration.values.tolist()
        scale = 1 + radius
        return {"radius_scale": scale, "track_scale": scale / (1 + track), "side_slip_s": slip}
