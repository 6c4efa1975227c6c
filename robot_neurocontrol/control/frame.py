"""Where a trajectory lies in the odometry's frame, while localisation corrects that."""

import math

from robot_neurocontrol.control.status import Fault, FaultError
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose, wrap

SLEW_TIME = 0.5  # s
SLEW_SPEED = 0.05  # of the limits on speed and turn rate
MAX_YAW_CORRECTION = 0.8  # rad


def frame_with(pose_in_parent: Pose, pose_in_frame: Pose) -> Pose:
    """The frame in which a pose of its parent has the given coordinates."""
    return pose_in_parent.compose(*pose_in_frame.locate(0.0, 0.0, 0.0))


class Frame:
    """Moves toward `target` so that the robot's pose in it changes slowly.

    The estimator works in the odometry's frame, so a correction is never learned as motion.
    """

    def __init__(self, robot: Robot, pose: Pose, max_correction: float) -> None:
        self._robot, self._max_correction = robot, max_correction
        self.pose = self.target = pose

    @property
    def settled(self) -> bool:
        return self.pose == self.target

    def locate(self, robot_pose: Pose, dt: float) -> Pose:
        """Slew for `dt`, and give the robot's pose in this frame."""
        here = self.pose.locate(*robot_pose)
        if self.settled:
            return here
        there = self.target.locate(*robot_pose)
        dx, dy, turn = there.x - here.x, there.y - here.y, wrap(there.yaw - here.yaw)
        distance = math.hypot(dx, dy)
        if not (distance <= self._max_correction and abs(turn) <= MAX_YAW_CORRECTION):
            size = f"{distance:.2f} m and {abs(turn):.2f} rad"
            raise FaultError(Fault.JUMP, f"localisation moved the robot by {size}: plan again")
        if distance < 1e-3 and abs(turn) < 1e-3:
            self.pose = self.target
            return there
        time = max(distance / self._robot.max_speed, abs(turn) / self._robot.max_turn_rate)
        share = min(dt / max(time / SLEW_SPEED, SLEW_TIME), 1.0)
        here = Pose(here.x + share * dx, here.y + share * dy, here.yaw + share * turn)
        self.pose = frame_with(robot_pose, here)
        return here
