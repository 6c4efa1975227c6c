"""What a simulated base publishes."""

from importlib.util import find_spec

from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty

from robot_neurocontrol.base import Base
from robot_neurocontrol.ros.graph import SIMULATION_TOPIC
from robot_neurocontrol.ros.messages import NANO, set_odometry, set_pose, set_stamp
from robot_neurocontrol.simulation import Plant

HAS_TF = find_spec("tf2_msgs") is not None
if HAS_TF:
    from tf2_msgs.msg import TFMessage

QUEUE = 100


class PlantOutputs:
    def __init__(self, node: Node, base: Base, lockstep: bool) -> None:
        # First, so that a controller knows of it by the time that odometry comes.
        node.create_publisher(Empty, SIMULATION_TOPIC, 1)
        # /tf and /clock belong to the real world, even when this node has no namespace.
        private = "sim/" if node.get_namespace() == "/" else ""
        self._clock = node.create_publisher(Clock, f"{private}clock", 1) if lockstep else None
        self._tf = node.create_publisher(TFMessage, f"{private}tf", QUEUE) if HAS_TF else None
        self._truth = node.create_publisher(Odometry, "ground_truth", QUEUE)
        self._joints = node.create_publisher(JointState, base.joint_states_topic, QUEUE)
        self._odom = node.create_publisher(Odometry, base.odom_topic, QUEUE)
        self.odom_topic = self._odom.topic_name

        self._odometry, self._transform = Odometry(), TransformStamped()
        for message in self._odometry, self._transform:
            message.header.frame_id, message.child_frame_id = "odom", base.base_frame
        self._wheels = JointState(name=[base.left_joint, base.right_joint])

    def publish(self, plant: Plant, epoch_ns: int) -> None:
        """Stamps are the plant's time after `epoch_ns`."""
        stamp = self._wheels.header.stamp
        set_stamp(stamp, epoch_ns + round(plant.t * NANO))
        if self._clock:
            self._clock.publish(Clock(clock=stamp))
        set_odometry(self._odometry, plant.truth, epoch_ns)
        self._truth.publish(self._odometry)
        self._wheels.position = list(plant.wheel_angles)
        self._wheels.velocity = list(plant.wheel_speeds)
        self._joints.publish(self._wheels)
        if state := plant.odometry:
            set_odometry(self._odometry, state, epoch_ns)
            self._odom.publish(self._odometry)
            if self._tf:
                transform, self._transform.header = self._transform.transform, self._odometry.header
                set_pose(transform.translation, transform.rotation, state.x, state.y, state.yaw)
                self._tf.publish(TFMessage(transforms=[self._transform]))
