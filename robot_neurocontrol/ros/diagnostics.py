"""Say how the controller is doing, on /diagnostics and in the log."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from robot_neurocontrol.control import Status
from robot_neurocontrol.ros.dispatcher import Dispatcher
from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.graph import is_simulated
from robot_neurocontrol.ros.messages import NANO

PERIOD = 1.0  # s; a change of status is published at once
LOG_PERIOD = 10.0  # s, while driving
DISCOVERY_TIME = 2.0  # s before a missing base is worth a line in the log
CLOCK_TOLERANCE = 1.0  # s
OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR


class Diagnostics:
    def __init__(self, node: Node, driver: Driver, dispatcher: Dispatcher, robot: str) -> None:
        self._node, self._driver, self._dispatcher, self._robot = node, driver, dispatcher, robot
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._started = self._published_at = self._logged_at = time.monotonic()
        self._situation: tuple[object, ...] = ()
        self._logged = (str(Status.IDLE), "")

    def tick(self) -> None:
        driver, tracker, now = self._driver, self._driver.tracker, time.monotonic()
        situation = tracker.status, tracker.reason, driver.stale, self._dispatcher.refusal
        if situation == self._situation and now - self._published_at < PERIOD:
            return
        self._situation, self._published_at = situation, now
        level, problem = self._verdict()
        status, figures = str(tracker.status), self._figures()
        values = {"status": status, "reason": problem, "fault": str(tracker.fault or "")} | figures
        report = DiagnosticStatus(
            level=level,
            name=f"{self._node.get_fully_qualified_name().lstrip('/')}: tracking",
            message=f"{status}: {problem}" if problem else status,
            hardware_id=self._robot,
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[report])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)

        news = (status, problem) != self._logged
        due = driver.tracking and now - self._logged_at > LOG_PERIOD
        early = tracker.status is Status.IDLE and now - self._started < DISCOVERY_TIME
        if (news or due) and not early:
            self._logged, self._logged_at = (status, problem), now
            self._log(level, report.message, figures)

    def _verdict(self) -> tuple[bytes, str]:
        driver, tracker, refusal = self._driver, self._driver.tracker, self._dispatcher.refusal
        odometry = driver.problem()
        held = "the robot is held or slowed; waiting for it" if tracker.waiting else ""
        problems = [
            tracker.reason,
            refusal,
            odometry,
            driver.obstacle(),
            "" if odometry else self._clock_problem(),
            held if driver.tracking and not odometry else "",
        ]
        # A refusal or a fault may quote a problem that is still there.
        distinct = [p for i, p in enumerate(problems) if not any(p in q for q in problems[:i])]
        text = ". ".join(filter(None, distinct))
        failed = tracker.fault or driver.stale or (refusal and not driver.tracking)
        return (ERROR if failed else WARN if text else OK), text

    def _clock_problem(self) -> str:
        source = self._driver.source
        offset = (self._node.get_clock().now().nanoseconds - source.stamp_ns) / NANO
        if abs(offset) < CLOCK_TOLERANCE + self._driver.timeout or is_simulated(self._node):
            return ""
        return (
            f"the stamps on {source.topic} are from another clock, which the commands follow; "
            "set use_sim_time to match the base, or synchronise the computers' clocks"
        )

    def _figures(self) -> dict[str, str]:
        tracker, period = self._driver.tracker, self._driver.period
        figures = {
            "position_error_m": math.hypot(tracker.error.x, tracker.error.y),
            "heading_error_rad": tracker.error.yaw,
            "loop_rate_hz": 1 / period if period and not self._driver.problem() else 0.0,
            "dropped_samples": tracker.dropped,
        }
        numbers = {key: f"{value:.4g}" for key, value in (figures | tracker.learned()).items()}
        return numbers | {"learning": str(tracker.learning).lower()}

    def _log(self, level: bytes, message: str, figures: dict[str, str]) -> None:
        log = self._node.get_logger()
        if level == ERROR:
            log.error(message)
        elif level == WARN:
            log.warning(message)
        else:
            log.info(f"{message} ({', '.join(f'{key} {value}' for key, value in figures.items())})")
