"""Lead a robot from wherever it is onto a trajectory."""

import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, Reference
from robot_neurocontrol.trajectory.motion import Motion
from robot_neurocontrol.trajectory.moves import brake, go_to
from robot_neurocontrol.trajectory.trajectory import Trajectory


def join(
    robot: Robot, trajectory: Trajectory, start: Reference, since: float = 0.0
) -> tuple[Trajectory | None, float]:
    """A lead-in from `start` that ends on `trajectory.sample(time)`, and that time."""
    since = min(max(since, 0.0), trajectory.duration)
    target = trajectory.sample(since)
    goal = Pose(*target[:3])
    off = goal.locate(*start[:3])
    if max(map(abs, (*off, start.v - target.v, start.omega - target.omega))) < 0.005:
        return None, since
    lead = brake(robot, start)
    lead = lead.then(go_to(robot, lead.last, goal))
    if abs(target.v) + abs(target.omega) > 0.005:
        span = min(1.0, trajectory.duration - since)
        u = np.linspace(0, 1, 41)
        rows = trajectory.samples(since + span * (2 * u**3 - u**4))[:, :7]
        rate, change = 3 * u**2 - 2 * u**3, 3 * u * (1 - u) / span
        rows[:, 5:] = rows[:, 5:] * rate[:, None] ** 2 + rows[:, 3:5] * change[:, None]
        rows[:, 3:5] *= rate[:, None]
        rows[:, 2] += lead.last.yaw - target.yaw
        lead, since = lead.then(Motion.through(2 * span * u, rows)), since + span
    return Trajectory(lead), since
