"""trajectory_node: sends a shape or a file as a Path, to be driven once."""

import time
from dataclasses import asdict

from nav_msgs.msg import Path

from robot_neurocontrol.base import Base
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.graph import HEARTBEAT_TOPIC, also_publishes
from robot_neurocontrol.ros.inbox import LATCHED
from robot_neurocontrol.ros.options import Route, Shared, node_groups
from robot_neurocontrol.ros.parameters import declare
from robot_neurocontrol.ros.paths import encode, placed
from robot_neurocontrol.ros.runtime import LoopNode, run
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.trajectory import SHAPES, FileOptions, resolve

POLL = 0.05  # s
CONTROLLER_WAIT = 1.0  # s before the path is published for other listeners


class TrajectoryNode(LoopNode):
    """A controller ignores a path that was latched before it started, so the first one to come
    is sent the path again. One that is restarted is not, nor one that comes much later."""

    def __init__(self) -> None:
        super().__init__("trajectory_node")
        values = declare(self, node_groups()["trajectory_node"])
        robot, route = Robot.pick(values), Route.pick(values)
        trajectory = resolve(route.trajectory, robot, **asdict(FileOptions.pick(values)))
        self._points, self._frame = trajectory.points, route.frame or "odom"
        # A shape means nothing in the odometry's frame, whose origin may be anywhere.
        if Shared.pick(values).relative or (route.trajectory in SHAPES and not route.frame):
            self._points = placed(self._points, Pose(*trajectory.first[:3]).locate(0, 0, 0))
            self._frame = Base.pick(values).base_frame
        self._summary = f"{route.trajectory} ({trajectory.duration:.1f} s, in {self._frame})"
        self._publisher = self.create_publisher(Path, "trajectory", LATCHED)
        self._latch_at = time.monotonic() + CONTROLLER_WAIT
        self._give_up_at = self._latch_at + Tracking.pick(values).patience
        self._latched = self._over = False

    def cycle(self) -> None:
        time.sleep(POLL)
        if self._over:
            return
        topic, log = self._publisher.topic_name, self.get_logger()
        if self._latched and time.monotonic() > self._give_up_at:
            self._over = True
            log.warning(f"no controller came to {topic}; start it, then run this again")
        elif any(
            also_publishes(self, listener, HEARTBEAT_TOPIC)
            for listener in self.get_subscriptions_info_by_topic(topic)
        ):
            self._over = True
            self._publish()
            log.info(f"sent {self._summary}; ending this node does not stop the robot")
        elif not self._latched and time.monotonic() > self._latch_at:
            self._latched = True
            self._publish()
            log.info(f"waiting for a controller to send {self._summary}")

    def _publish(self) -> None:
        stamp_ns = self.get_clock().now().nanoseconds
        self._publisher.publish(encode(self._frame, self._points, stamp_ns))


def main() -> None:
    run(TrajectoryNode)


if __name__ == "__main__":
    main()
