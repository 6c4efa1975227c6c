"""The reference's clock: where on the trajectory the robot should be, and at what pace."""

import math

from robot_neurocontrol.control.actuator import clip
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference
from robot_neurocontrol.trajectory import Trajectory, join

PACE_AUTHORITY = 0.4  # of the acceleration limits, for changing the pace
MAX_PACE_RATE = 2.0  # 1/s
LEASH = 0.015  # s at top speed, by which a waiting reference leads the robot
PROBE = 0.15  # of the top speed, by which a waiting reference is faster than the robot


def along(robot: Robot, now: Reference, forward: float, turn: float) -> float:
    """The part of a small motion that is in the reference's direction, in m at the rim."""
    h = robot.wheel_separation / 2
    speed = math.hypot(now.v, now.omega * h)
    return (forward * now.v + turn * now.omega * h * h) / speed if speed > 1e-9 else 0.0


class Schedule:
    """A trajectory, the lead-in that joins it, and a clock that can run slow or wait."""

    def __init__(self, robot: Robot, trajectory: Trajectory) -> None:
        self.robot, self.trajectory = robot, trajectory
        self.time, self.pace, self._pace_rate = 0.0, 1.0, 0.0
        self._lead_in: Trajectory | None = None
        self._start = self._joins_at = 0.0
        self.leash = LEASH * robot.max_wheel_speed  # m

    def join(self, start: Reference, since: float = 0.0) -> None:
        self._lead_in, self._joins_at = join(self.robot, self.trajectory, start, since)
        self._start = self._joins_at - (self._lead_in.duration if self._lead_in else 0.0)
        self.time, self.pace, self._pace_rate = self._start, 1.0, 0.0

    @property
    def over(self) -> bool:
        return self.time >= self.trajectory.duration

    @property
    def remaining(self) -> float:
        """Metres left to drive."""
        left = self.trajectory.length_after(max(self.time, self._joins_at))
        if self._lead_in and self.time < self._joins_at:
            left += self._lead_in.length_after(self.time - self._start)
        return left

    def reference(self, preview: float = 0.0) -> Reference:
        """The reference `preview` seconds from now, at the present pace."""
        if self.pace == 1.0 and not self._pace_rate:
            return self._planned(self.time + preview)
        rate = self._pace_rate
        pace = min(max(self.pace + rate * preview, 0.0), 1.0)
        x, y, yaw, v, omega, a, alpha, jerk, turn_jerk = self._planned(self.time + pace * preview)
        a, alpha = pace * pace * a + rate * v, pace * pace * alpha + rate * omega
        cube = pace**3
        return Reference(x, y, yaw, pace * v, pace * omega, a, alpha, cube * jerk, cube * turn_jerk)

    def advance(self, dt: float, speed_limit: float | None, rim_speed: float = math.inf) -> None:
        """Run the clock, slowly enough for a limit on speed, and a little over `rim_speed`."""
        robot, pace = self.robot, self.pace
        if pace == 1.0 and speed_limit is None and rim_speed == math.inf:
            self.time, self._pace_rate = self.time + dt, 0.0
            return
        before, planned = self._planned(self.time), self._planned(self.time + pace * dt)
        v, omega = abs(planned.v) + 1e-9, abs(planned.omega) + 1e-9
        rate = PACE_AUTHORITY * min(robot.max_accel / v, robot.max_turn_accel / omega)
        step = min(rate, MAX_PACE_RATE) * dt
        target = min(pace + step, 1.0)
        if speed_limit is not None:
            slowing = (pace - 2 * step) * min(abs(before.v), v)
            target = min(target, max(0.95 * speed_limit, slowing) / v)  # the rest is for feedback
        probe = (rim_speed + PROBE * robot.max_wheel_speed) / self._rim_speed(v, omega)
        self.pace = min(target, probe)
        self._pace_rate = (self.pace - pace) / dt if target <= probe else 0.0
        self.time += (pace + self.pace) / 2 * dt

    def full_pace(self, speed_limit: float | None) -> float:
        """The rim speed in m/s that is due here when nothing holds the robot back."""
        planned = self._planned(self.time)
        pace = min(1.0, 0.95 * (speed_limit or math.inf) / (abs(planned.v) + 1e-9))
        return pace * self._rim_speed(planned.v, planned.omega)

    def wait_for(self, pose: Pose) -> None:
        """Set the clock so that the reference is just ahead of the robot.

        It slides along the path from where it is, so it never skips to another branch.
        """
        for _ in range(60):
            planned = self._planned(self.time)
            speed = self._rim_speed(planned.v, planned.omega)
            if speed < 1e-9:
                break
            behind = Pose(*planned[:3]).locate(*pose)
            lead = -along(self.robot, planned, behind.x, behind.yaw)
            excess = lead - self.leash if lead > self.leash else min(lead, 0.0)
            if abs(excess) < 0.01 * self.leash:
                break
            slid = self.time - clip(excess / speed, 0.05)
            self.time = min(max(slid, self._start), self.trajectory.duration)
            if self.time != slid:
                break

    def _rim_speed(self, v: float, omega: float) -> float:
        return math.hypot(v, omega * self.robot.wheel_separation / 2)

    def _planned(self, time: float) -> Reference:
        if self._lead_in and time < self._joins_at:
            return self._lead_in.sample(time - self._start)
        return self.trajectory.sample(time)
