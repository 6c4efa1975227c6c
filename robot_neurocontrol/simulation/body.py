"""The mechanics of a base: wheel torques in, motion out."""

import math
from typing import Protocol

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation.faults import Faults

GRAVITY = 9.81  # m/s^2


class Body(Protocol):
    """What a `Plant` needs of a physics engine. Pairs are left, right."""

    wheel_speeds: tuple[float, float]  # rad/s
    wheel_angles: tuple[float, float]  # rad

    def __init__(self, robot: Robot, faults: Faults, start: Pose, dt: float) -> None: ...

    def motion(self) -> tuple[float, float, float, float, float]:
        """True x, y, yaw, speed and turn rate of the axle's midpoint."""

    def advance(self, left: float, right: float) -> None:
        """Move on by `dt` under these torques, in N m."""

    def halt(self) -> None:
        """Stop dead, wheels and all."""

    def configure(self, payload: bool, floor: bool) -> None:
        """Say whether the payload is on board, and whether the floor has changed."""


class RigidBody:
    """A planar body on two wheels that roll without spinning.

    With the centre of mass at (cx, cy) and J the inertia about the axle's midpoint:

        m (v' - cy omega' - cx omega^2) = force
        J omega' - m cy v' + m cx v omega = moment
    """

    def __init__(self, robot: Robot, faults: Faults, start: Pose, dt: float) -> None:
        self._robot, self._faults, self._dt = robot, faults, dt
        self._left_radius = robot.wheel_radius * faults.left_radius_scale
        self._right_radius = robot.wheel_radius * faults.right_radius_scale
        self._half_track = robot.wheel_separation * faults.track_scale / 2
        self._x, self._y, self._yaw = start
        self.wheel_angles = (0.0, 0.0)
        self.halt()
        self.configure(payload=False, floor=False)

    def motion(self) -> tuple[float, float, float, float, float]:
        return self._x, self._y, self._yaw, self._v, self._omega

    def halt(self) -> None:
        self._v = self._omega = 0.0
        self.wheel_speeds = self._resistance = (0.0, 0.0)

    def configure(self, payload: bool, floor: bool) -> None:
        robot, faults, track = self._robot, self._faults, self._robot.wheel_separation
        own, load = robot.mass * faults.mass_scale, robot.mass * faults.payload * payload
        own_x, load_x, load_y = (
            track * at for at in (faults.centre_x, faults.payload_x, faults.payload_y)
        )
        mass = own + load
        # The payload has the robot's radius of gyration.
        inertia = robot.inertia * mass / robot.mass
        inertia += own * own_x**2 + load * (load_x**2 + load_y**2)
        self._mass_cx, mass_cy = own * own_x + load * load_x, load * load_y
        determinant = mass * inertia - mass_cy**2
        self._mobility = tuple(self._dt * m / determinant for m in (inertia, mass_cy, mass))
        rolling = faults.rolling_friction + faults.floor_rolling * floor
        self._rolling = rolling * mass * GRAVITY / 2  # N at each wheel
        self._viscous = (faults.viscous_friction + faults.floor_viscous * floor) * mass / 2

    def advance(self, left: float, right: float) -> None:
        dt, half, v0, omega0 = self._dt, self._half_track, self._v, self._omega
        vv, vw, ww = self._mobility  # dt times the inverse of the mass matrix
        left_drag, right_drag = self._resistance
        left = left / self._left_radius - self._viscous * (v0 - half * omega0) - left_drag
        right = right / self._right_radius - self._viscous * (v0 + half * omega0) - right_drag
        force = left + right + self._mass_cx * omega0 * omega0
        moment = (right - left) * half - self._mass_cx * v0 * omega0
        v, omega = v0 + vv * force + vw * moment, omega0 + vw * force + ww * moment

        # Dry friction is the force that would stop each wheel, up to its limit: one sweep of
        # Gauss-Seidel from the last step's forces. So a wheel sticks, and does not chatter.
        limit, resistance = self._rolling, []
        for arm, before in ((-half, left_drag), (half, right_drag)):
            dv, domega = vv + vw * arm, vw + ww * arm
            drag = before + (v + arm * omega) / (dv + arm * domega)
            drag = limit if drag > limit else -limit if drag < -limit else drag
            v -= dv * (drag - before)
            omega -= domega * (drag - before)
            resistance.append(drag)
        self._resistance = (resistance[0], resistance[1])

        forward, turn = (v0 + v) * dt / 2, (omega0 + omega) * dt / 2
        sideways = -self._faults.side_slip * forward * turn / dt
        cos, sin = math.cos(self._yaw + turn / 2), math.sin(self._yaw + turn / 2)
        self._x += cos * forward - sin * sideways
        self._y += sin * forward + cos * sideways
        self._yaw += turn
        self._v, self._omega = v, omega
        left_radius, right_radius = self._left_radius, self._right_radius
        self.wheel_speeds = ((v - half * omega) / left_radius, (v + half * omega) / right_radius)
        self.wheel_angles = (
            self.wheel_angles[0] + (forward - half * turn) / left_radius,
            self.wheel_angles[1] + (forward + half * turn) / right_radius,
        )
