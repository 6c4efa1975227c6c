"""Which order is being driven, which wait, and where their frames lie."""

import math
import time

from rclpy.node import Node

from robot_neurocontrol.control import Fault, Status
from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.frames import Frames
from robot_neurocontrol.ros.orders import Order, Outcome, Planner
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose, State

MAX_WAITING = 4
TRANSFORM_WAIT = 3.0  # s
ECHO_TIME = 2.0  # s within which a path that has been driven already is the same request
REPLACED = Outcome(reason="replaced by a newer path")


class Dispatcher:
    """An order waits until it is timed, placed and able to reach a base, but not for ever."""

    def __init__(
        self, node: Node, driver: Driver, planner: Planner, frames: Frames, patience: float
    ) -> None:
        self.planner = planner
        self._log, self._driver, self._tracker = node.get_logger(), driver, driver.tracker
        self._frames, self._patience = frames, patience
        self._waiting: list[Order] = []
        self.current: Order | None = None
        self._ready_at = math.inf  # when the first in line was seen to be timed
        self.refusal = ""  # why the last order was not driven

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def submit(self, order: Order) -> Order:
        self._waiting.append(order)
        if len(self._waiting) > MAX_WAITING:
            self._drop(self._waiting[1], REPLACED)  # the first is being timed already
        return order

    def stop(self, order: Order | None = None) -> None:
        """Give up one order, or all."""
        for each in [each for each in self._waiting if order in (None, each)]:
            self._drop(each, Outcome(reason="stopped"))
        if order in (None, self.current) and self._driver.tracking:
            self._tracker.stop()

    def start(self, state: State) -> bool:
        """Hand the tracker the next order, if that is ready."""
        order = self._next() if self._waiting else None
        if order is None or not math.isfinite(sum(state)) or self._driver.obstacle():
            return False
        plan, robot = order.plan.result(), Pose(state.x, state.y, state.yaw)
        frame = Pose() if order.relative else self._frames.locate(plan.frame, robot)
        if frame is None:
            return False
        if order.goal:
            goal = frame.compose(*plan.trajectory.last[:3])
            fixed = self._frames.is_distant(plan.frame)
            way = (
                (plan.frame, frame.locate(*robot), frame.locate(*goal))
                if fixed
                else ("", robot, goal)
            )
            order.plan, order.goal = self.planner.plan_way(*way), False
            return False

        self._settle()
        if self._repeats_current(order):
            self._take_over(order, Outcome(arrived=True) if not self._driver.tracking else None)
            return False
        try:
            self._tracker.follow(plan.trajectory, relative=order.relative, frame=frame)
        except InputError as error:
            self._refuse(order, self._tracker.fault or Fault.PATH, str(error), drivable=True)
            return False
        self._take_over(order, None)
        for note in plan.trajectory.notes:
            self._log.warning(note)
        return True

    def tick(self) -> None:
        """Report ends, follow the localisation, and give up on orders that cannot start."""
        self._settle()
        self._frames.read()
        current, tracker = self.current, self._tracker
        if current and self._driver.tracking and not (current.relative or tracker.stopping):
            frame = current.plan.result().frame
            try:
                if pose := self._frames.correction(frame):
                    tracker.set_frame(pose)
            except InputError as error:
                tracker.stop(Fault.TRANSFORM, str(error))
        if order := self._next():
            self._check_wait(order)

    def _next(self) -> Order | None:
        """The newest order that is timed. Older ones, and those refused, leave the line."""
        ready = None
        for order in [order for order in self._waiting if order.plan.done()]:
            error = order.plan.exception()
            if error:
                fault = Fault.PATH if isinstance(error, InputError) else Fault.INTERNAL
                self._refuse(order, fault, str(error) or repr(error), drivable=False)
            else:
                for older in self._waiting[: self._waiting.index(order)]:
                    self._drop(older, REPLACED)
                ready = order
        return ready

    def _check_wait(self, order: Order) -> None:
        self._ready_at = min(self._ready_at, time.monotonic())
        waited, driver = time.monotonic() - self._ready_at, self._driver
        if waited > self._patience:
            odometry = driver.problem()
            reason = odometry or driver.obstacle() or "the odometry is not finite"
            self._refuse(order, Fault.ODOMETRY if odometry else Fault.INTERNAL, reason, True)
        elif waited > TRANSFORM_WAIT and not order.relative and not driver.problem():
            reason = self._frames.problem(order.plan.result().frame)
            if reason:
                self._refuse(order, Fault.TRANSFORM, reason, drivable=True)

    def _repeats_current(self, order: Order) -> bool:
        """A path that is sent again while it is driven does not start over."""
        current = self.current
        if not current or self._tracker.stopping:
            return False
        (frame, trajectory), (old_frame, old) = order.plan.result(), current.plan.result()
        if trajectory is not old or frame != old_frame:
            return False
        echo = order.received - current.received < ECHO_TIME
        return self._driver.tracking or (echo and self._tracker.status is Status.DONE)

    def _take_over(self, order: Order, outcome: Outcome | None) -> None:
        if self.current and not self.current.outcome:
            self.current.outcome = REPLACED
        self._drop(order, outcome)
        self.current, self.refusal = order, ""

    def _settle(self) -> None:
        tracker, current = self._tracker, self.current
        if current and not current.outcome and not self._driver.tracking:
            current.outcome = Outcome(tracker.status is Status.DONE, tracker.fault, tracker.reason)

    def _refuse(self, order: Order, fault: Fault, reason: str, drivable: bool) -> None:
        self._drop(order, Outcome(fault=fault, reason=reason))
        self.refusal = f"path refused: {reason}"
        self._log.error(self.refusal)
        if drivable and order.exclusive and self._driver.tracking:
            self._tracker.stop()

    def _drop(self, order: Order, outcome: Outcome | None) -> None:
        self._waiting.remove(order)
        order.plan.cancel()
        order.outcome = outcome
        if outcome is not REPLACED:  # or a stream of new paths could wait for ever
            self._ready_at = math.inf
