"""Questions about who else is on the ROS graph."""

from typing import Any

from rclpy.node import Node, NodeNameNonExistentError

# A publisher on one of these topics says what its node is.
SIMULATION_TOPIC = "simulation"
HEARTBEAT_TOPIC = "driving"
GUARD_TOPIC = "guarding"
TARGET_TOPIC = "target"  # of odometry's type, but no base's
SURVEY_PERIOD = 0.2  # s between looks at the graph
UNKNOWN_NODE = "_NODE_NAME_UNKNOWN_"


def is_simulated(node: Node) -> bool:
    """Whether a plant node runs in this node's namespace."""
    return node.count_publishers(SIMULATION_TOPIC) > 0


def owner(endpoint: Any) -> tuple[str, str]:
    return endpoint.node_name, endpoint.node_namespace


def others(node: Node, endpoints: list[Any]) -> list[Any]:
    """Those known to belong to another node. A killed process of this name lingers for a while."""
    me = node.get_name(), node.get_namespace()
    return [each for each in endpoints if owner(each) != me and each.node_name != UNKNOWN_NODE]


def is_tool(endpoint: Any) -> bool:
    """Whether it belongs to `ros2 topic` or `ros2 bag`, which take whatever type they find."""
    return bool(endpoint.node_name.startswith(("_ros2cli", "rosbag2")))


def also_publishes(node: Node, endpoint: Any, topic: str) -> bool:
    """Whether the endpoint's node publishes a topic of this name, in any namespace."""
    try:
        topics = node.get_publisher_names_and_types_by_node(*owner(endpoint))
    except (NodeNameNonExistentError, RuntimeError):  # it is not yet, or no longer, discovered
        return False
    return any(name.endswith(f"/{topic}") for name, _ in topics)


def odometry_topics(node: Node) -> list[str]:
    """Every topic on which a base publishes odometry."""
    return [
        name
        for name, types in node.get_topic_names_and_types()
        if "nav_msgs/msg/Odometry" in types
        and not name.endswith(f"/{TARGET_TOPIC}")
        and node.count_publishers(name)
    ]
