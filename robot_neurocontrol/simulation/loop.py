"""The closed loop, with no ROS."""

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

import numpy as np

from robot_neurocontrol.signals import Command, Reference, State
from robot_neurocontrol.simulation.plant import Plant
from robot_neurocontrol.simulation.run import Array, Run

if TYPE_CHECKING:  # a launch file imports this package, and should not wait for scipy
    from robot_neurocontrol.trajectory import Trajectory

LOG_PERIOD = 0.2  # s between readings of what was learned, and between reports of progress
OVERTIME = 60.0  # s that a tracker gets beyond twice the schedule


class Follower(Protocol):
    """The part of `Tracker` that the loop uses."""

    @property
    def status(self) -> str: ...

    @property
    def reason(self) -> str: ...

    @property
    def reference(self) -> Reference | None:
        """Read only on a path without times."""

    def follow(self, trajectory: "Trajectory") -> None: ...

    def step(self, state: State) -> Command: ...

    def learned(self) -> dict[str, float]: ...


def simulate(
    tracker: Follower,
    trajectory: "Trajectory",
    plant: Plant,
    duration: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> Run:
    """Drive until the tracker stops, or for exactly `duration` seconds whatever it does.

    The schedule is the trajectory within the robot's limits, counted from the first stamp that
    the tracker sees. It does not wait for the robot. A path that came without times has no such
    promise to keep, so it is timed as the tracker times it. `progress` is given the time driven.
    """
    schedule = trajectory.within(plant.robot)
    tracker.follow(schedule)
    while plant.odometry is None:
        plant.step()
    start = plant.odometry.t
    end = start + (2 * schedule.duration + OVERTIME if duration is None else duration)
    log_every = max(1, round(LOG_PERIOD * plant.rate))
    rows: list[tuple[float, ...]] = []
    targets: list[tuple[float, ...]] = []
    learned = []
    while True:
        before = perf_counter()
        command = tracker.step(plant.odometry)
        rows.append((perf_counter() - before, *plant.truth, *command))
        if not schedule.timed:
            targets.append((plant.odometry.t - start, *(tracker.reference or schedule.first)[:5]))
        t = plant.t
        over = t >= end or (duration is None and tracker.status != "tracking")
        if over or (len(rows) - 1) % log_every == 0:
            learned.append((t - start, tracker.learned()))
            if progress:
                progress(t - start)
        if over:
            break
        plant.step(command)

    status, reason = getattr(tracker.status, "value", tracker.status), tracker.reason
    if duration is None and status == "tracking":
        status, reason = "timeout", f"not done after {t - start:.0f} s"
    table = np.array(rows)
    times = table[:, 1] - start
    return Run(
        robot=plant.robot,
        output=plant.output,
        status=status,
        reason=reason,
        t=times,
        truth=table[:, 2:7],
        reference=schedule.samples(times)[:, :5]
        if schedule.timed
        else references_at(times, targets),
        commands=table[:, 7:],
        step_times=table[:, 0],
        learned=learned,
        changes=[(t - start, name) for t, name in plant.changes],
    )


def references_at(times: Array, targets: list[tuple[float, ...]]) -> Array:
    """The tracker's references, moved from their stamps to the times of the truth."""
    stamps, x, y, yaw, v, omega = np.array(targets).T
    return np.column_stack([np.interp(times, stamps, z) for z in (x, y, np.unwrap(yaw), v, omega)])
