"""watchdog_node: zeroes the base when the controller is killed or cut off while driving."""

import time

from std_msgs.msg import Bool, Empty

from robot_neurocontrol.base import Base
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.ros.commands import ZERO, CommandPublisher
from robot_neurocontrol.ros.graph import GUARD_TOPIC, HEARTBEAT_TOPIC, SURVEY_PERIOD
from robot_neurocontrol.ros.inbox import BEST_EFFORT, Inbox
from robot_neurocontrol.ros.options import WATCHDOG
from robot_neurocontrol.ros.parameters import declare
from robot_neurocontrol.ros.runtime import LoopNode, run

TIMEOUT = 0.5  # s without a heartbeat, of which there are five in that time
POLL = 0.05  # s
ZEROS = 5  # in case one is lost; then it is silent again, so that teleoperation works
LINGER = 4.5  # s; as long as a controller may brake on its way out


class WatchdogNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("watchdog_node")
        values = declare(self, WATCHDOG)
        self._commands = CommandPublisher(self, Base.pick(values), Tracking.pick(values).output)
        self._heartbeat = Inbox(self, Bool, HEARTBEAT_TOPIC, BEST_EFFORT)
        self._deadline: float | None = None  # set while the controller drives
        self._zeros_left = 0
        self._survey_at, self._guarding = 0.0, False

    def cycle(self) -> None:
        beat = self._heartbeat.take(POLL)
        if beat is not None:
            self._deadline, self._zeros_left = time.monotonic() + TIMEOUT if beat.data else None, 0
        elif self._deadline and time.monotonic() > self._deadline:
            self._deadline, self._zeros_left = None, ZEROS
            self.get_logger().error("the controller fell silent while driving; stopping the base")
        # Even while it is heard: the listener may be a recorder, and the base take the other type.
        if not self._commands.heard or time.monotonic() >= self._survey_at:
            self._survey_at = time.monotonic() + SURVEY_PERIOD
            self._commands.fit_type()
        if not self._commands.heard:
            return
        if self._zeros_left:
            self._zeros_left -= 1
            self._commands.publish(ZERO, self.get_clock().now().nanoseconds)
        elif not self._guarding and self._heartbeat.subscription.get_publisher_count():
            # Discovery can take seconds. This tells the controller that it is over.
            self.create_publisher(Empty, GUARD_TOPIC, 1)
            self._guarding = True

    def wind_down(self) -> None:
        """Launch ends all its nodes together, so stay until the controller's fate is known."""
        leave_at = time.monotonic() + LINGER
        self.cycle()
        while (self._deadline or self._zeros_left) and time.monotonic() < leave_at:
            self.cycle()
        self._commands.flush()


def main() -> None:
    run(WatchdogNode)


if __name__ == "__main__":
    main()
