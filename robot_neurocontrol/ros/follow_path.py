"""Nav2's follow_path action and speed_limit topic, as its controller server offers them."""

import math
from functools import partial
from threading import Lock
from typing import Any

from nav2_msgs.action import FollowPath
from nav2_msgs.msg import SpeedLimit
from rclpy.action.server import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from robot_neurocontrol.control import Fault
from robot_neurocontrol.ros.dispatcher import Dispatcher
from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.graph import others
from robot_neurocontrol.ros.inbox import Inbox
from robot_neurocontrol.ros.orders import Order
from robot_neurocontrol.ros.paths import FramedPoints, from_message

RESULT_TIMEOUT = 10  # s for which an ended goal is kept; before Kilted the default is 900
ERROR_CODES: dict[Fault | None, str] = {
    Fault.TRANSFORM: "TF_ERROR",
    Fault.PATH: "INVALID_PATH",
    Fault.NO_PROGRESS: "FAILED_TO_MAKE_PROGRESS",
    Fault.ODOMETRY: "CONTROLLER_TIMED_OUT",
    Fault.ERROR: "NO_VALID_CONTROL",
    Fault.REVERSED: "NO_VALID_CONTROL",
}


class FollowPathServer:
    """Goals arrive on the executor's thread; `tick` runs on the control loop's, under `lock`."""

    def __init__(
        self, node: Node, lock: Lock, driver: Driver, dispatcher: Dispatcher, name: str
    ) -> None:
        self._lock, self._driver, self._dispatcher = lock, driver, dispatcher
        self._node, self._name = node, name
        self._goals: dict[Order, tuple[Any, Future[None]]] = {}
        self._limits = Inbox(node, SpeedLimit, "speed_limit", 10)
        self._server = ActionServer(
            node,
            FollowPath,
            name,
            self._execute,
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
            result_timeout=RESULT_TIMEOUT,
        )

    def tick(self) -> None:
        for limit in self._limits.drain():
            unit = self._driver.tracker.robot.max_speed / 100 if limit.percentage else 1
            speed = limit.speed_limit * unit
            if speed >= 0:  # zero means no limit
                self._driver.tracker.speed_limit = speed or None
        for order, (goal, ended) in list(self._goals.items()):
            if order.outcome:
                del self._goals[order]
                ended.set_result(None)
            elif goal.is_cancel_requested:
                self._dispatcher.stop(order)
            elif order is self._dispatcher.current:
                goal.publish_feedback(self._feedback())

    def _admit(self, _: Any) -> GoalResponse:
        """Two servers of one name would both get the goal, and both drive the robot."""
        status_topic = self._node.resolve_topic_name(f"{self._name}/_action/status")
        for other in others(self._node, self._node.get_publishers_info_by_topic(status_topic)):
            self._node.get_logger().error(
                f"goal rejected: {other.node_name} serves {self._name} too; set action_name"
            )
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    async def _execute(self, goal: Any) -> Any:
        ended: Future[None] = Future(executor=self._node.executor)
        ended.add_done_callback(lambda _: None)  # wakes the executor, which older ones need
        with self._lock:
            plan = self._dispatcher.planner.plan(partial(_consume, goal.request.path))
            order = self._dispatcher.submit(Order(plan, exclusive=True))
            self._goals[order] = goal, ended
        await ended
        arrived, fault, reason = order.outcome or (False, None, "")

        result = FollowPath.Result()
        if goal.is_cancel_requested:
            goal.canceled()
        elif arrived:
            goal.succeed()
        else:
            goal.abort()
            if hasattr(result, "error_code"):  # from Jazzy on
                replaced = order is not self._dispatcher.current and not fault
                code = "NONE" if replaced else ERROR_CODES.get(fault, "UNKNOWN")
                result.error_code, result.error_msg = getattr(result, code), reason or "stopped"
        return result

    def _feedback(self) -> Any:
        tracker, state = self._driver.tracker, self._driver.state
        feedback = FollowPath.Feedback()
        fields = getattr(feedback, "tracking_feedback", feedback)  # after Kilted
        fields.distance_to_goal = float(tracker.remaining)
        fields.speed = math.fabs(state.v) if state else 0.0
        if fields is not feedback:
            fields.remaining_path_length = fields.distance_to_goal
            fields.position_tracking_error = -float(tracker.error.y)
            fields.heading_tracking_error = float(tracker.error.yaw)
        return feedback


def _consume(path: Any) -> FramedPoints:
    """Read a path and empty it, since rclpy keeps each goal's, at nearly 1 kB a pose."""
    try:
        return from_message(path, use_stamps=False)  # some planners stamp each pose as they go
    finally:
        while path.poses:
            path.poses.pop()  # one by one: freeing all at once would hold up the control loop
