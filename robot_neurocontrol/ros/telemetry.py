"""The target, the tracking error and the learned values, for plots and bags."""

import math

from geometry_msgs.msg import Vector3Stamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState

from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.graph import TARGET_TOPIC
from robot_neurocontrol.ros.messages import NANO, set_odometry, set_stamp
from robot_neurocontrol.signals import State

LEARNED_PERIOD = 0.2  # s of the odometry's time
QUEUE = 100


class Telemetry:
    def __init__(self, node: Node, driver: Driver) -> None:
        self._driver = driver
        self._target = node.create_publisher(Odometry, TARGET_TOPIC, QUEUE)
        self._error = node.create_publisher(Vector3Stamped, "tracking_error", QUEUE)
        # The one standard message with a stamp and named numbers; PlotJuggler labels them by name.
        self._learned = node.create_publisher(JointState, "learned", QUEUE)
        self._target_message, self._error_message = Odometry(), Vector3Stamped()
        self._learned_at = -math.inf

    def publish(self) -> None:
        """Call after each step of a drive, the last included."""
        tracker, source = self._driver.tracker, self._driver.source
        if self._target.get_subscription_count() and (reference := tracker.reference):
            target = self._target_message
            set_odometry(target, State(0.0, *reference[:5]), source.stamp_ns)
            target.header.frame_id, target.child_frame_id = source.frame, source.child_frame
            self._target.publish(target)
        if self._error.get_subscription_count():
            message = self._error_message
            set_stamp(message.header.stamp, source.stamp_ns)
            message.header.frame_id = source.child_frame
            message.vector.x, message.vector.y, message.vector.z = map(float, tracker.error)
            self._error.publish(message)

        t = source.stamp_ns / NANO
        if abs(t - self._learned_at) >= LEARNED_PERIOD or not self._driver.tracking:
            self._learned_at = t
            if self._learned.get_subscription_count():
                learned = tracker.learned()
                values = JointState(name=list(learned), position=list(map(float, learned.values())))
                set_stamp(values.header.stamp, source.stamp_ns)
                self._learned.publish(values)
