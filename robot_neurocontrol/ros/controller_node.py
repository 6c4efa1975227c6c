"""controller_node: tracks the paths that it is sent, one step for each odometry message."""

import time
from dataclasses import asdict, replace
from importlib.util import find_spec
from threading import Lock
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

from robot_neurocontrol.base import Base
from robot_neurocontrol.control import Tracker
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot
from robot_neurocontrol.ros.commands import CommandPublisher
from robot_neurocontrol.ros.diagnostics import Diagnostics
from robot_neurocontrol.ros.dispatcher import Dispatcher
from robot_neurocontrol.ros.driver import Driver
from robot_neurocontrol.ros.frames import Frames
from robot_neurocontrol.ros.graph import SURVEY_PERIOD, is_simulated
from robot_neurocontrol.ros.intake import GoalIntake, PathIntake
from robot_neurocontrol.ros.memory import Memory
from robot_neurocontrol.ros.options import CONTROLLER, Control, Shared
from robot_neurocontrol.ros.orders import Planner
from robot_neurocontrol.ros.parameters import declare
from robot_neurocontrol.ros.runtime import LoopNode, run
from robot_neurocontrol.ros.states import open_source
from robot_neurocontrol.ros.telemetry import Telemetry
from robot_neurocontrol.ros.visuals import Visuals
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import State

TICK = 0.045  # s between rounds of everything but control; under a period at 20 Hz


class ControllerNode(LoopNode):
    """Other work is done just after a command has left, when the next sample is furthest off."""

    def __init__(self) -> None:
        super().__init__("controller_node")
        values = declare(self, CONTROLLER, live=("learning",))
        robot, base, tracking = Robot.pick(values), Base.pick(values), Tracking.pick(values)
        shared, control = Shared.pick(values), Control.pick(values)
        self._published = bool(shared.experiment)
        if self._published:
            from robot_neurocontrol.ros.published import find_experiment, prepare

            experiment = find_experiment(shared.experiment)
            tracking = replace(tracking, output=experiment.output)
            self._tracker, first_order = prepare(experiment)
        else:
            self._tracker = Tracker(robot, **asdict(tracking))

        self._lock = Lock()  # the control loop holds it, except while it waits
        patience, source = tracking.patience, open_source(self, base, robot)
        commands = CommandPublisher(self, base, tracking.output)
        driver = Driver(self, self._tracker, source, commands, control, patience)
        frames = Frames(self, source, base.base_frame, patience)
        dispatcher = Dispatcher(self, driver, Planner(robot), frames, patience)
        self._driver, self._dispatcher = driver, dispatcher
        self._memory = Memory(self, self._tracker)
        self._remembers = control.save_model and not self._published
        self._telemetry, self._visuals = Telemetry(self, driver), Visuals(self, driver, robot)
        self._paths = PathIntake(self, dispatcher, shared.relative, patience)
        self._chores = [self._paths.read]
        if control.accept_goal_pose:
            self._chores.append(GoalIntake(self, dispatcher).read)
        self._chores.append(dispatcher.tick)
        if find_spec("nav2_msgs") and not self._published:
            from robot_neurocontrol.ros.follow_path import FollowPathServer

            server = FollowPathServer(self, self._lock, driver, dispatcher, control.action_name)
            self._chores.append(server.tick)
        self._chores += [Diagnostics(self, driver, dispatcher, robot.name).tick, self._visuals.tick]
        self._tick_at = self._survey_at = 0.0
        self._identified = False

        self.create_service(Trigger, "stop", self._stop)
        if self._published:
            dispatcher.submit(first_order)
        else:
            self.create_service(SetBool, "freeze_learning", self._freeze)
            self.create_service(Trigger, "reset_learning", self._reset)
        self.add_on_set_parameters_callback(self._set_parameters)
        law = shared.experiment or tracking.controller
        self.get_logger().info(
            f"{law} for {robot.name} (up to {robot.max_speed:g} m/s), "
            f"from {source.topic} to {commands.topic}"
        )

    def cycle(self) -> None:
        driver = self._driver
        state = driver.take()
        with self._lock:
            was_moving = driver.moving
            if driver.handle(state, self._start) and driver.state and (was_moving or driver.moving):
                self._telemetry.publish()
                self._visuals.note(driver.state)
            now = time.monotonic()
            if now >= self._tick_at or was_moving != driver.moving:
                self._tick_at = now + TICK
                self._tick(now)

    def wind_down(self) -> None:
        with self._lock:
            try:
                self._driver.halt()
            finally:
                self._memory.close()

    def _start(self, state: State) -> bool:
        if not self._driver.tracking and (self._dispatcher.busy or not self._identified):
            self._identify_base()
        return self._dispatcher.start(state)

    def _identify_base(self) -> None:
        """At its first sample and before each drive, find out whether the base is real."""
        self._identified, simulated = True, is_simulated(self)
        if self._published and not simulated:
            from robot_neurocontrol.papers.law import SIMULATION_ONLY

            raise InputError(SIMULATION_ONLY)
        if self._remembers:
            self._memory.select(simulated or self.get_parameter("use_sim_time").value is True)

    def _tick(self, now: float) -> None:
        if now >= self._survey_at:
            self._survey_at = now + SURVEY_PERIOD
            self._paths.look_for_latches()
            self._driver.commands.fit_type()
        for chore in self._chores:
            chore()
        self._memory.tick(self._driver.moving)

    def _stop(self, _: Any, response: Any) -> Any:
        with self._lock:
            self._paths.read()  # so that a path sent just before does not start afterwards
            self._dispatcher.stop()
        response.success, response.message = True, "stopping"
        return response

    def _freeze(self, request: Any, response: Any) -> Any:
        self.set_parameters([Parameter("learning", value=not request.data)])
        response.success, response.message = True, "frozen" if request.data else "learning"
        return response

    def _reset(self, _: Any, response: Any) -> Any:
        with self._lock:
            self._tracker.reset_model()
            self._memory.changed = True
        response.success, response.message = True, "the model is nominal again"
        return response

    def _set_parameters(self, parameters: list[Any]) -> SetParametersResult:
        for parameter in parameters:
            if parameter.name == "learning":
                with self._lock:
                    self._tracker.learning = parameter.value
        return SetParametersResult(successful=True)


def main() -> None:
    run(ControllerNode)


if __name__ == "__main__":
    main()
