"""A simulated base: a drive, a body and sensors, stepped one odometry period at a time."""

import math
from collections import deque

from robot_neurocontrol.base import Base
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose, State, TorqueCommand, VelocityCommand, wrap
from robot_neurocontrol.simulation.body import Body, RigidBody
from robot_neurocontrol.simulation.drive import Drive
from robot_neurocontrol.simulation.faults import Faults
from robot_neurocontrol.simulation.sensors import Sensors

MAX_TICK = 0.005  # s; also the resolution of the delays
MIN_TICK = 0.0001  # s; bounds the work for a robot whose inertia is absurdly small
HEALTHY, ORIGIN = Faults(), Pose()


class Plant:
    """Read `odometry`, give `step` a command, and judge the result by `truth`."""

    def __init__(
        self,
        robot: Robot,
        faults: Faults = HEALTHY,
        output: str = "velocity",
        rate: float = 50.0,
        start: Pose = ORIGIN,
        seed: int = 0,
        body: type[Body] = RigidBody,
    ) -> None:
        self.robot, self.faults = robot, faults
        self.output, self.rate = Tracking(output=output).output, Base(odom_rate=rate).odom_rate
        self.held = False  # set it to block the robot and its wheels, clear it to let go
        self.odometry: State | None = None  # the newest sample delivered
        self.changes: list[tuple[float, str]] = []  # time and name of those made so far

        self._ticks_per_period = math.ceil(1 / (rate * _longest_tick(robot, faults)) - 1e-9)
        dt = 1 / (rate * self._ticks_per_period)
        self.body = body(robot, faults, start, dt)
        self._drive = Drive(robot, faults, output, dt)
        self._sensors = Sensors(robot, faults, start, seed)
        self._tick = 0
        self._odometry_delay = round(faults.odometry_delay / dt)
        self._on_the_way: deque[tuple[int, State]] = deque()
        self._to_change = faults.changes()
        self._first_command = math.inf
        self._sense()

    @property
    def t(self) -> float:
        return self._tick / (self.rate * self._ticks_per_period)

    @property
    def truth(self) -> State:
        x, y, yaw, v, omega = self.body.motion()
        return State(self.t, x, y, wrap(yaw), v, omega)

    @property
    def wheel_angles(self) -> tuple[float, float]:
        return self.body.wheel_angles

    @property
    def wheel_speeds(self) -> tuple[float, float]:
        return self.body.wheel_speeds

    def step(self, command: tuple[float, float] | None = None) -> None:
        """Advance one period. With no command, or one that is not finite, the last one holds."""
        body, drive = self.body, self._drive
        if isinstance(command, VelocityCommand if self.output == "torque" else TorqueCommand):
            raise InputError(f"this plant takes {self.output}: give it the tracker's `output`")
        if command is not None and math.isfinite(command[0] + command[1]):
            drive.send(self._tick, command)
            if self._first_command == math.inf and any(command):
                self._first_command = self.t
        while self._to_change and self.t - self._first_command > self._to_change[0][0] - 1e-9:
            self.changes.append((self.t, self._to_change.pop(0)[1]))
            made = [name for _, name in self.changes]
            body.configure(payload="payload" in made, floor="floor" in made)
        for _ in range(self._ticks_per_period):
            left, right = drive.torques(self._tick, body.wheel_speeds)
            if self.held:
                body.halt()
            else:
                body.advance(left, right)
            self._tick += 1
            self._sense()

    def _sense(self) -> None:
        """Take samples at the ticks that make them arrive as a period ends."""
        arrival = self._tick + self._odometry_delay
        if arrival % self._ticks_per_period == 0:
            self._on_the_way.append((arrival, self._sensors.measure(self.t, self.body)))
        if self._on_the_way and self._on_the_way[0][0] <= self._tick:
            self.odometry = self._on_the_way.popleft()[1]


def _longest_tick(robot: Robot, faults: Faults) -> float:
    """Short enough for the speed loop's fastest mode, which is turning if the inertia is small."""
    turning = 4 * robot.inertia / (robot.mass * (robot.wheel_separation * faults.track_scale) ** 2)
    radius = max(faults.left_radius_scale, faults.right_radius_scale)
    fastest = faults.lag * faults.mass_scale * radius**2 * min(turning, 1.0)
    return max(MIN_TICK, min(MAX_TICK, fastest / 2))
