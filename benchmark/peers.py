"""The trackers to beat. Unlike ours they are told their rate, and are tuned for each robot."""

from functools import cache

import casadi as ca
import numpy as np
from wpimath.controller import LTVUnicycleController
from wpimath.geometry import Pose2d

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, State, TorqueCommand, VelocityCommand
from robot_neurocontrol.trajectory import Trajectory

HORIZON = 1.5  # s
STAGES = 10


def _clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


class Peer:
    """What `simulate` needs around a control law. A peer never gives up."""

    status, reason = "tracking", ""

    def __init__(self, robot: Robot, period: float, gains: dict[str, float]) -> None:
        self.robot, self.period, self.gains = robot, period, gains

    def follow(self, trajectory: Trajectory) -> None:
        self.trajectory, self._start = trajectory, None

    def step(self, state: State):
        if self._start is None:
            self._start = state.t
        return self.command(state.t - self._start, state)

    def learned(self) -> dict[str, float]:
        return {}

    def limited(self, v: float, omega: float) -> VelocityCommand:
        robot = self.robot
        return VelocityCommand(_clip(v, robot.max_speed), _clip(omega, robot.max_turn_rate))


class Ltv(Peer):
    """WPILib's LTV unicycle controller, fed the exact twist `preview` seconds ahead.

    Each weight is the command per unit of error in Bryson's rule, and so about a gain.
    """

    def __init__(self, robot: Robot, period: float, gains: dict[str, float]) -> None:
        super().__init__(robot, period, gains)
        tolerances = tuple(1 / gains[name] for name in ("along", "lateral", "heading"))
        self._law = LTVUnicycleController(tolerances, (1, 1), period, robot.max_speed)

    def command(self, t: float, state: State) -> VelocityCommand:
        now, ahead = self.trajectory.sample(t), self.trajectory.sample(t + self.gains["preview"])
        pose, target = Pose2d(state.x, state.y, state.yaw), Pose2d(now.x, now.y, now.yaw)
        speeds = self._law.calculate(pose, target, ahead.v, ahead.omega)
        return self.limited(speeds.vx, speeds.omega)


class Nmpc(Peer):
    """Nonlinear MPC of a unicycle whose twist lags its command, by real-time iteration.

    The inputs are corrections to the reference's twist, led by `preview` times its acceleration.
    """

    WEIGHTS = ("along", "lateral", "heading", "speed_lag", "turn_lag")

    def __init__(self, robot: Robot, period: float, gains: dict[str, float]) -> None:
        super().__init__(robot, period, gains)
        self._edges = stage_edges(period)
        self._error, self._twists = np.zeros(5), np.zeros((STAGES, 2))
        self._inputs, self._improved = np.zeros((STAGES, 2)), np.zeros((STAGES, 2))
        self._fixed = np.array(
            [*(gains[name] for name in self.WEIGHTS), robot.max_speed, robot.max_turn_rate]
        )
        self._buffer, self._iterate = real_time_iteration(period).buffer()
        for i, array in enumerate((self._error, self._twists, self._inputs, self._fixed)):
            self._buffer.set_arg(i, memoryview(array))
        self._buffer.set_res(0, memoryview(self._improved))

    def follow(self, trajectory: Trajectory) -> None:
        super().follow(trajectory)
        ticks = np.arange(round(trajectory.duration / self.period) + 1)
        middles = (ticks[:, None] + (self._edges[:-1] + self._edges[1:]) / 2) * self.period
        self._ahead = trajectory.samples(middles.ravel())[:, 3:5].reshape(len(ticks), STAGES, 2)

    def command(self, t: float, state: State) -> VelocityCommand:
        now, preview = self.trajectory.sample(t), self.gains["preview"]
        seen = Pose(now.x, now.y, now.yaw).locate(state.x, state.y, state.yaw)
        self._error[:] = *seen, state.v - now.v, state.omega - now.omega
        self._twists[:] = self._ahead[min(round(t / self.period), len(self._ahead) - 1)]
        self._iterate()
        self._inputs[:] = self._improved
        v, omega = self._inputs[0].tolist()
        return self.limited(
            v + now.v + preview * now.accel, omega + now.omega + preview * now.turn_accel
        )


def stage_edges(period: float) -> np.ndarray:
    """Where the stages meet, in periods: one apart at first, and wider towards the horizon."""
    k = np.arange(STAGES + 1)
    return k + np.round((HORIZON / period - STAGES) * (k / STAGES) ** 3)


def advance(error, correction, twist, lags, dt):
    """One stage of the model, in errors from the reference and in its frame, by the midpoint rule.

    The state is x, y, yaw, speed and turn rate. The lags are integrated exactly.
    """

    def twist_error(t):
        return correction + (error[3:] - correction) * ca.exp(-t / lags)

    def pose_rate(pose, t):
        dv, domega = ca.vertsplit(twist_error(t))
        v, omega = twist[0] + dv, twist[1]
        along = v * ca.cos(pose[2]) - twist[0] + omega * pose[1]
        return ca.vertcat(along, v * ca.sin(pose[2]) - omega * pose[0], domega)

    halfway = error[:3] + dt / 2 * pose_rate(error[:3], dt / 4)
    return ca.vertcat(error[:3] + dt * pose_rate(halfway, dt / 2), twist_error(dt))


@cache
def real_time_iteration(period: float) -> ca.Function:
    """One Gauss-Newton step on the inputs, as one expression graph that needs no compiler.

    A Riccati recursion solves the quadratic problem, and the forward pass clips to the limits.
    """
    first, fixed = ca.SX.sym("error", 5), ca.SX.sym("fixed", 7)
    twists, inputs = ca.SX.sym("twists", 2, STAGES), ca.SX.sym("inputs", 2, STAGES)
    weights, lags, limits = ca.diag(ca.vertcat(fixed[:3] ** 2, ca.SX(2, 1))), fixed[3:5], fixed[5:]
    x, u, twist, dt = ca.SX.sym("x", 5), ca.SX.sym("u", 2), ca.SX.sym("twist", 2), ca.SX.sym("dt")
    after = advance(x, u, twist, lags, dt)
    stage = ca.Function(
        "stage", [x, u, twist, fixed, dt], [after, ca.jacobian(after, x), ca.jacobian(after, u)]
    )

    steps = np.diff(stage_edges(period)) * period
    errors, slopes = [first], []
    for k, step in enumerate(steps):
        error, *slope = stage(errors[k], inputs[:, k], twists[:, k], fixed, step)
        errors.append(error)
        slopes.append(slope)

    hessian, gradient, laws = ca.SX(5, 5), ca.SX(5, 1), {}
    for k in reversed(range(STAGES)):  # the cost is the integral of error' weights error + u' u
        a, b = slopes[k]
        hessian += steps[k] * weights
        gradient += steps[k] * weights @ errors[k + 1]
        cross, inverse = b.T @ hessian @ a, ca.inv(steps[k] * ca.SX.eye(2) + b.T @ hessian @ b)
        laws[k] = -inverse @ (steps[k] * inputs[:, k] + b.T @ gradient), -inverse @ cross
        gradient = a.T @ gradient + cross.T @ laws[k][0]
        hessian = ca.triu2symm(ca.triu(a.T @ hessian @ a + cross.T @ laws[k][1]))

    shift, improved = ca.SX(5, 1), []
    for k, (a, b) in enumerate(slopes):
        wanted = inputs[:, k] + laws[k][0] + laws[k][1] @ shift
        improved.append(ca.fmin(ca.fmax(wanted, -limits - twists[:, k]), limits - twists[:, k]))
        shift = a @ shift + b @ (improved[k] - inputs[:, k])
    arguments = [first, twists, inputs, fixed]
    return ca.Function("iterate", arguments, [ca.horzcat(*improved)], {"cse": True})


class OverSpeedLoop(Peer):
    """Torque: a velocity peer, over nominal feed-forward and a PI loop on the wheels' speeds.

    The loop is scaled by the mass and the inertia, and has gains of its own for turning.
    """

    def __init__(self, outer: type[Peer], robot: Robot, period: float, gains: dict[str, float]):
        super().__init__(robot, period, gains)
        self._outer = outer(robot, period, gains | {"preview": 0.0})
        self._integrals = 0.0, 0.0

    def follow(self, trajectory: Trajectory) -> None:
        super().follow(trajectory)
        self._outer.follow(trajectory)

    def command(self, t: float, state: State) -> TorqueCommand:
        robot, gains = self.robot, self.gains
        wanted, ahead = self._outer.command(t, state), self.trajectory.sample(t + gains["preview"])
        dv, domega = wanted.v - state.v, wanted.omega - state.omega
        speed_sum, turn_sum = self._integrals
        left, right = robot.torques(
            robot.mass * (ahead.accel + gains["speed_p"] * dv + gains["speed_i"] * speed_sum),
            robot.inertia
            * (ahead.turn_accel + gains["turn_p"] * domega + gains["turn_i"] * turn_sum),
        )
        if max(abs(left), abs(right)) < robot.max_torque:  # no wind-up
            self._integrals = speed_sum + dv * self.period, turn_sum + domega * self.period
        return TorqueCommand(_clip(left, robot.max_torque), _clip(right, robot.max_torque))


def make_peer(name: str, robot: Robot, rate: float, gains: dict[str, float]) -> Peer:
    """`ltv` or `nmpc`; with `_torque` after it, the same over the speed loop."""
    law = {"ltv": Ltv, "nmpc": Nmpc}[name.removesuffix("_torque")]
    if name.endswith("_torque"):
        return OverSpeedLoop(law, robot, 1 / rate, gains)
    return law(robot, 1 / rate, gains)
