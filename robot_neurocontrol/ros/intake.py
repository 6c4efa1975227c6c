"""Orders that come on topics: paths, and goals from RViz."""

import math
import os
import time
from collections import deque
from functools import partial
from pathlib import Path as FilePath

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy

from robot_neurocontrol.ros.dispatcher import Dispatcher
from robot_neurocontrol.ros.inbox import LATCHED, Inbox
from robot_neurocontrol.ros.messages import pose_of
from robot_neurocontrol.ros.orders import Order, pose_points
from robot_neurocontrol.ros.paths import FramedPoints, decode

NAVIGATOR_TOPIC = "navigate_to_pose/_action/status"
CLOCK_SLACK = 0.5  # s by which the publisher's clock may be ahead


def process_start() -> float:
    """The system time at which this process began, long before its imports were done."""
    stat = FilePath("/proc/self/stat")
    if not stat.exists():
        return time.time() - time.process_time()
    ticks = int(stat.read_text().rpartition(")")[2].split()[19])
    return time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) + ticks / os.sysconf("SC_CLK_TCK")


class PathIntake:
    """Takes paths from any publisher, but a latched one only if it is newer than this process."""

    def __init__(self, node: Node, dispatcher: Dispatcher, relative: bool, patience: float) -> None:
        self._node, self._dispatcher = node, dispatcher
        self._relative, self._patience = relative, patience
        self._started = process_start()
        self._live = Inbox(node, Path, "trajectory", 2, raw=True)
        self._latched: Inbox | None = None
        self._taken: deque[float] = deque(maxlen=100)  # both subscriptions get a latched path

    def look_for_latches(self) -> None:
        """Subscribing before there is a latched publisher would make the others warn of QoS."""
        if self._latched is None and any(
            each.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
            for each in self._node.get_publishers_info_by_topic(self._live.topic)
        ):
            self._latched = Inbox(self._node, Path, "trajectory", LATCHED, raw=True)

    def read(self) -> None:
        for inbox in filter(None, (self._live, self._latched)):
            for data in inbox.drain():
                if inbox.sent_at and inbox.sent_at in self._taken:
                    continue
                if inbox is self._live or self._is_new(inbox.sent_at):
                    self._taken.append(inbox.sent_at)
                    plan = self._dispatcher.planner.plan(partial(decode, data))
                    self._dispatcher.submit(Order(plan, self._relative))
                elif not self._taken:
                    self._node.get_logger().info(
                        f"not driving the old path latched on {inbox.topic}; publish it again"
                    )

    def _is_new(self, sent_at: float) -> bool:
        now = time.time()
        oldest = max(self._started, now - self._patience, *self._taken)
        return oldest < sent_at < now + CLOCK_SLACK


class GoalIntake:
    """Drives straight to a pose on `goal_pose`, unless Nav2 is there to plan a way to it."""

    def __init__(self, node: Node, dispatcher: Dispatcher) -> None:
        self._node, self._dispatcher = node, dispatcher
        self._inbox = Inbox(node, PoseStamped, "goal_pose", 1)

    def read(self) -> None:
        message = self._inbox.take()
        if message is None or self._node.count_publishers(NAVIGATOR_TOPIC):
            return
        goal = pose_of(message.pose.position, message.pose.orientation)
        if math.isnan(goal.yaw):
            goal = goal._replace(yaw=0.0)
        path = FramedPoints(message.header.frame_id, pose_points(goal))
        self._dispatcher.submit(Order(self._dispatcher.planner.plan(lambda: path), goal=True))
