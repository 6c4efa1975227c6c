"""The control loop: one step for each sample, and a zero when the samples stop."""

import math
import time
from collections.abc import Callable

from rclpy.node import Node
from std_msgs.msg import Bool

from robot_neurocontrol.control import Fault, Status, Tracker
from robot_neurocontrol.ros.commands import ZERO, CommandPublisher
from robot_neurocontrol.ros.graph import GUARD_TOPIC, HEARTBEAT_TOPIC
from robot_neurocontrol.ros.messages import NANO
from robot_neurocontrol.ros.options import Control
from robot_neurocontrol.ros.states import StateSource
from robot_neurocontrol.signals import State

STALE_PERIODS = 4
MAX_PERIOD = 1.0  # s; longer waits are gaps, not a rate
MAX_WAIT = 0.11  # s; a little over the slowest odometry's period, so that it is not interrupted
HEARTBEAT_PERIOD = 0.1  # s
RESEND_TIME = 1.0  # s after which the answer to the first sample is taken to be lost
BRAKING_TIME = 4.0  # s at most on the way out; launch sends SIGTERM after 5


class Driver:
    """Commands are stamped in the odometry's clock, which is the one that the base checks."""

    def __init__(
        self,
        node: Node,
        tracker: Tracker,
        source: StateSource,
        commands: CommandPublisher,
        control: Control,
        patience: float,
    ) -> None:
        self.tracker, self.source, self.commands = tracker, source, commands
        self._node, self._control, self._patience = node, control, patience
        self._heartbeat = node.create_publisher(Bool, HEARTBEAT_TOPIC, 1)
        self._beat_at = -math.inf
        self.state: State | None = None  # the last good sample
        self.period = 0.0  # s between samples, on the steady clock
        self.moving = False  # a command has gone out, and the last zero has not
        self.stale = False  # the base was zeroed for want of odometry
        self._command: tuple[float, float] = ZERO
        self._first_t = self._last_t = math.nan
        self._stamp_ns = self._stale_at_ns = 0
        self._heard_at = self._stepped_at = self._good_at = self._sent_at = -math.inf

    @property
    def tracking(self) -> bool:
        return self.tracker.status is Status.TRACKING

    @property
    def timeout(self) -> float:
        return max(self._control.odom_timeout, STALE_PERIODS * self.period)

    def problem(self) -> str:
        """What is wrong with the odometry, with the remedy; empty if nothing is."""
        if time.monotonic() - self._heard_at > self.timeout:
            return self.source.silence()
        if self.stale:
            return (
                f"the samples on {self.source.topic} are not finite or their stamps stand still; "
                "resume the simulation or check the base's driver"
            )
        return ""

    def obstacle(self) -> str:
        """Why no command should go out yet, with the remedy; empty if one may."""
        if problem := self.commands.problem():
            return problem
        if self._control.needs_watchdog and not self._node.count_publishers(GUARD_TOPIC):
            return "no watchdog is guarding the base; start watchdog_node in this namespace"
        return ""

    def take(self) -> State | None:
        """Wait for a sample, but not past the moment at which the last one goes stale."""
        left = self._good_at + self.timeout - time.monotonic()
        watching = self.tracking and not self.stale
        return self.source.take(min(left, MAX_WAIT) if watching else MAX_WAIT)

    def handle(self, state: State | None, start: Callable[[State], bool]) -> bool:
        """Answer a sample, or the lack of one. True if the tracker took it.

        `start` may give the tracker a trajectory just before the step, and says if it did.
        """
        now = time.monotonic()
        if self.tracking and now - self._good_at >= self.timeout:
            self._hold()
        stepped = state is not None and self._answer(state, now, start)
        if self.moving and not self.tracking:
            self._finish()
        elif self.moving and now - self._beat_at >= HEARTBEAT_PERIOD:
            self._beat(True)
        return stepped

    def halt(self) -> None:
        """Come to rest while there is a state to brake with. The last command is zero."""
        try:
            self.tracker.stop()
            deadline = time.monotonic() + BRAKING_TIME
            while self.moving and not self.stale and time.monotonic() < deadline:
                self.handle(self.take(), lambda _: False)
        finally:
            if self.moving:
                self._finish()
            self.commands.flush()

    def _answer(self, state: State, now: float, start: Callable[[State], bool]) -> bool:
        gap, self._heard_at = now - self._heard_at, now
        if math.isnan(self._first_t):
            self._first_t = state.t
        was_tracking = self.tracking
        if start(state) and not was_tracking:
            self._good_at, self.stale, self._command = now, False, ZERO
        driving = self.tracking

        # A lockstep plant repeats its first sample until it is answered. Keeping that sample for
        # the first step, and answering it once, makes the run the same as one without ROS.
        first = state.t == self._first_t and not self._last_t > state.t
        if first and not driving:
            return False
        if state.t == self._last_t:
            if driving and not (first and now - self._sent_at < RESEND_TIME):
                self._send(self._command)
            return False

        self._last_t, self._stepped_at, dropped = state.t, now, self.tracker.dropped
        command = self.tracker.step(state)
        good = self.tracker.dropped == dropped
        if good:
            self.state, self._stamp_ns = state, self.source.stamp_ns
            self._good_at, self.stale = now, False
        if driving and self.tracking:
            self._send(ZERO if self.stale else command, on_time=good)
        if gap < MAX_PERIOD:
            self.period += 0.1 * (min(gap, self.timeout) - self.period) if self.period else gap
        return good

    def _send(self, command: tuple[float, float], on_time: bool = False) -> None:
        if not self.moving:
            self.moving = True
            self._beat(True)  # first, so that the watchdog covers this command too
        late_ns = 0 if on_time else int((time.monotonic() - self._good_at) * NANO)
        self.commands.publish(command, self._stamp_ns + late_ns)
        self._command, self._sent_at = command, self._heard_at

    def _hold(self) -> None:
        # On the node's clock, so that a paused simulation can wait as long as it likes.
        now_ns = self._node.get_clock().now().nanoseconds
        if not self.stale:
            self.stale, self._stale_at_ns = True, now_ns
            self._send(ZERO)
            self.tracker.interrupt()
        cannot_brake = self.tracker.stopping and time.monotonic() - self._stepped_at >= self.timeout
        if cannot_brake or now_ns - self._stale_at_ns > self._patience * NANO:
            self.tracker.abort(Fault.ODOMETRY, self.problem())

    def _finish(self) -> None:
        self._send(ZERO)
        self.moving = self.stale = False
        self._beat(False)

    def _beat(self, driving: bool) -> None:
        self._heartbeat.publish(Bool(data=driving))
        self._beat_at = time.monotonic()
