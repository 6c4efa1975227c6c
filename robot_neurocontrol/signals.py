"""What passes between a robot and its tracker. SI units, REP 103 frames."""

import math
from typing import Any, NamedTuple


class Pose(NamedTuple):
    """A pose in the plane; also the transform from the frame at that pose to its parent."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def compose(self, x: float, y: float, yaw: float) -> "Pose":
        """Express in the parent frame a pose that is given in this one."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(self.x + cos * x - sin * y, self.y + sin * x + cos * y, self.yaw + yaw)

    def locate(self, x: float, y: float, yaw: float) -> "Pose":
        """Express in this frame a pose that is given in the parent."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        dx, dy = x - self.x, y - self.y
        return Pose(cos * dx + sin * dy, cos * dy - sin * dx, wrap(yaw - self.yaw))


class State(NamedTuple):
    """One odometry sample: its stamp, the pose of the axle's midpoint, and the body's twist."""

    t: float
    x: float
    y: float
    yaw: float
    v: float
    omega: float


class Reference(NamedTuple):
    """Where the robot should be at one instant, with the twist and its two derivatives."""

    x: float
    y: float
    yaw: float
    v: float = 0.0
    omega: float = 0.0
    accel: float = 0.0
    turn_accel: float = 0.0
    jerk: float = 0.0
    turn_jerk: float = 0.0


class VelocityCommand(NamedTuple):
    """A body twist, in m/s and rad/s."""

    v: float
    omega: float


class TorqueCommand(NamedTuple):
    """Wheel torques, in N m, positive forwards."""

    left: float
    right: float


Command = VelocityCommand | TorqueCommand


def forward_axis(qx: Any, qy: Any, qz: Any, qw: Any) -> tuple[Any, Any]:
    """y and x of a quaternion's forward axis, whose atan2 is the yaw. For floats or arrays."""
    return 2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz


def wrap(angle: float) -> float:
    """The same angle within [-pi, pi]."""
    return math.remainder(angle, math.tau)
