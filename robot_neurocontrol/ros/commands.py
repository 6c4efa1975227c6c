"""Commands to a base, in the message type that it takes."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray

from robot_neurocontrol.base import Base
from robot_neurocontrol.ros.graph import is_tool, owner
from robot_neurocontrol.ros.inbox import Inbox, NeverExecuted
from robot_neurocontrol.ros.messages import set_stamp

ZERO = (0.0, 0.0)
TWISTS: dict[str, type[Any]] = {"twist": Twist, "twist_stamped": TwistStamped}
FLUSH_TIME = 0.5  # s


def _channel(base: Base, output: str) -> tuple[str, list[type[Any]]]:
    """The command topic and the types that it may have, the default first."""
    if output == "torque":
        return base.torque_topic, [Float64MultiArray]
    forced = TWISTS.get(base.cmd_vel_type)
    return base.cmd_vel_topic, [forced] if forced else list(TWISTS.values())


def _kinds_used(endpoints: list[Any], kinds: list[type[Any]]) -> list[type[Any]]:
    names = {endpoint.topic_type.rpartition("/")[2] for endpoint in endpoints}
    return [kind for kind in kinds if kind.__name__ in names]


class CommandPublisher:
    def __init__(self, node: Node, base: Base, output: str) -> None:
        self._node, self._base = node, base
        self._name, self._kinds = _channel(base, output)
        self._setting = "torque_topic" if output == "torque" else "cmd_vel_topic"
        self._open(self._kinds[0])

    def _open(self, kind: type[Any]) -> None:
        # Depth 1: after a break in the network only the newest command is sent again.
        # A waiting executor would keep it alive, and its topic could not change type.
        group = NeverExecuted()
        self._publisher = self._node.create_publisher(kind, self._name, 1, callback_group=group)
        self.topic, self._kind, self._message = self._publisher.topic_name, kind, kind()
        if kind is TwistStamped:
            self._message.header.frame_id = self._base.base_frame

    @property
    def heard(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def publish(self, command: tuple[float, float], stamp_ns: int) -> None:
        message = self._message
        if self._kind is Twist:
            message.linear.x, message.angular.z = command
        elif self._kind is TwistStamped:
            set_stamp(message.header.stamp, stamp_ns)
            message.twist.linear.x, message.twist.angular.z = command
        else:
            message.data = list(command)
        self._publisher.publish(message)

    def flush(self) -> None:
        self._publisher.wait_for_all_acked(Duration(nanoseconds=int(FLUSH_TIME * 1e9)))

    def fit_type(self) -> None:
        """Change to the type of the base; failing that, of other nodes; failing that, of tools."""
        if len(self._kinds) == 1:
            return
        listeners = self._node.get_subscriptions_info_by_topic(self.topic)
        odom_topic = self._node.resolve_topic_name(self._base.odom_topic)
        bases = {owner(each) for each in self._node.get_publishers_info_by_topic(odom_topic)}
        listeners = (
            [each for each in listeners if owner(each) in bases]
            or [each for each in listeners if not is_tool(each)]
            or listeners
        )
        used = _kinds_used(listeners, self._kinds)
        if used and self._kind not in used:
            self._node.destroy_publisher(self._publisher)
            self._open(used[0])
            self._node.get_logger().info(f"sending {used[0].__name__} on {self.topic}")

    def problem(self) -> str:
        """Why no command would reach a base, with the remedy; empty if one would."""
        if self.heard:
            return ""
        listeners = self._node.get_subscriptions_info_by_topic(self.topic)
        if listeners and not _kinds_used(listeners, [self._kind]):
            return (
                f"wrong command type: {self.topic} takes {listeners[0].topic_type}, not "
                f"{self._kind.__name__}; check cmd_vel_type, output and {self._setting}"
            )
        return (
            f"nobody listens to the commands on {self.topic}; start the base or set {self._setting}"
        )


class CommandInbox:
    """The base's side of the same topic."""

    def __init__(self, node: Node, base: Base, output: str) -> None:
        self._node = node
        self._name, self._kinds = _channel(base, output)
        self.inbox = Inbox(node, self._kinds[0], self._name, 100)

    def take(self, timeout: float = 0.0) -> tuple[float, float] | None:
        message = self.inbox.take(timeout)
        return None if message is None else command_of(message)

    def fit_type(self) -> None:
        used = _kinds_used(self._node.get_publishers_info_by_topic(self.inbox.topic), self._kinds)
        if used and self.inbox.kind not in used:
            self.inbox.close()
            self.inbox = Inbox(self._node, used[0], self._name, 100)


def command_of(message: Any) -> tuple[float, float] | None:
    """None for torques that are not a pair."""
    if isinstance(message, Float64MultiArray):
        return (message.data[0], message.data[1]) if len(message.data) == 2 else None
    twist = message.twist if isinstance(message, TwistStamped) else message
    return twist.linear.x, twist.angular.z
