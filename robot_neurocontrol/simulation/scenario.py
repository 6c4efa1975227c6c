"""Everything that decides a simulated run, read from the names and files that a user gives."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from robot_neurocontrol.base import Base
from robot_neurocontrol.control import Tracker
from robot_neurocontrol.files import find_preset
from robot_neurocontrol.options import Tracking
from robot_neurocontrol.robot import Robot, read_robot_file
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation.faults import Faults
from robot_neurocontrol.simulation.loop import simulate
from robot_neurocontrol.simulation.plant import ORIGIN, Plant
from robot_neurocontrol.simulation.run import Run
from robot_neurocontrol.trajectory import Trajectory, resolve


@dataclass(frozen=True)
class Scenario:
    robot: Robot
    tracking: Tracking
    trajectory: Trajectory  # within the robot's limits
    faults: Faults
    rate: float  # Hz
    offset: Pose  # the start, seen from the trajectory's first pose
    seed: int
    name: str
    fault_names: tuple[str, ...]
    files: tuple[Path, ...]  # what it was read from

    @classmethod
    def load(
        cls,
        robot: str = "default",
        trajectory: str = "figure_eight",
        faults: Sequence[str] = (),
        offset: Pose = ORIGIN,
        seed: int = 0,
        columns: str = "",
        yaw_unit: str = "auto",
        **tracking: Any,
    ) -> "Scenario":
        """Arguments of `Tracker` that are not None replace those of the robot's file."""
        values = read_robot_file(robot)
        values |= {name: value for name, value in tracking.items() if value is not None}
        nominal = Robot.pick(values)
        route = resolve(trajectory, nominal, columns=columns, yaw_unit=yaw_unit)
        files = [find_preset("robots", robot), Path(trajectory)]
        files += [find_preset("faults", name) for name in faults]
        return cls(
            robot=nominal,
            tracking=Tracking.pick(values),
            trajectory=route.within(nominal),
            faults=Faults.load(*faults),
            rate=Base.pick(values).odom_rate,
            offset=offset,
            seed=seed,
            name=Path(trajectory).name,
            fault_names=tuple(Path(name).stem for name in faults if name != "none"),
            files=tuple(path.expanduser() for path in files),
        )

    def frozen(self) -> "Scenario":
        return replace(self, tracking=replace(self.tracking, learning=False))

    def run(self, progress: Callable[[float], object] | None = None) -> Run:
        start = Pose(*self.trajectory.sample(0.0)[:3]).compose(*self.offset)
        plant = Plant(self.robot, self.faults, self.tracking.output, self.rate, start, self.seed)
        tracker = Tracker(self.robot, **asdict(self.tracking))
        return simulate(tracker, self.trajectory, plant, progress=progress)
