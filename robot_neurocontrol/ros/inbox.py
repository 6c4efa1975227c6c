"""A subscription that its owner reads directly.

An executor rebuilds a wait set of all the node's entities twice for each message, which costs
several times a control step. This waits on the one subscription, as rclpy.wait_for_message does.
"""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation as _rclpy
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Matches reliable publishers too, and a lost sample does not hold up the next.
BEST_EFFORT = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)


class NeverExecuted(MutuallyExclusiveCallbackGroup):
    """Keeps an entity and its events out of the executor's wait set."""

    def can_execute(self, entity: Any) -> bool:
        return False


class Inbox:
    def __init__(
        self, node: Node, kind: type[Any], topic: str, qos: QoSProfile | int, raw: bool = False
    ) -> None:
        self.kind, self._raw, self._node = kind, raw, node
        self.subscription: Any = node.create_subscription(
            kind, topic, lambda _: None, qos, callback_group=NeverExecuted(), raw=raw
        )
        self.topic: str = self.subscription.topic_name
        self.sent_at = 0.0  # system time at which the last message taken was published
        self._handle = self.subscription.handle
        context: Any = node.context.handle
        self._wait_set = _rclpy.WaitSet(1, 0, 0, 0, 0, 0, context)

    def take(self, timeout: float = 0.0) -> Any:
        """The oldest unread message, or None if there is none within `timeout` seconds."""
        if timeout > 0:
            self._wait_set.clear_entities()
            self._wait_set.add_subscription(self._handle)
            self._wait_set.wait(int(timeout * 1e9))
        taken = self._handle.take_message(self.kind, self._raw)
        if taken is None:
            return None
        self.sent_at = taken[1]["source_timestamp"] / 1e9
        return taken[0]

    def drain(self) -> Iterator[Any]:
        return iter(self.take, None)

    def close(self) -> None:
        self._node.destroy_subscription(self.subscription)
