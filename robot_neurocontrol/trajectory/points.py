"""The points that a user gives, and the checks that all of them pass."""

from typing import Any, NamedTuple

import numpy as np

from robot_neurocontrol.settings import InputError
from robot_neurocontrol.trajectory.limits import MAX_COORDINATE, MAX_POINTS, check_duration
from robot_neurocontrol.trajectory.motion import Array


class Points(NamedTuple):
    """Positions in order, with times and orientations if there are any."""

    t: Array | None
    x: Array
    y: Array
    yaw: Array | None


def checked_points(t: Any, x: Any, y: Any, yaw: Any) -> Points:
    """Array-likes as finite floats of one length, with time counted from 0."""
    times = None if t is None else _column("t", t, np.finfo(float).max / 4)
    yaws = None if yaw is None else _column("yaw", yaw, MAX_COORDINATE)
    points = Points(times, _column("x", x, MAX_COORDINATE), _column("y", y, MAX_COORDINATE), yaws)
    lengths = {name: len(column) for name, column in points._asdict().items() if column is not None}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"the lists differ in length: {counts}")
    if times is None:
        return points
    for i in np.flatnonzero(np.diff(times) <= 0)[:1]:
        raise InputError(f"t must increase, but point {i + 2} has {times[i + 1]} after {times[i]}")
    check_duration(times[-1] - times[0])
    return points._replace(t=times - times[0])


def off_segment(offset: Array, step: Array) -> Array:
    """Distances from points to segments, both as x + iy from each segment's start."""
    along = (offset * step.conj()).real / (np.abs(step) ** 2 + 1e-18)
    return np.asarray(np.abs(offset - step * np.clip(along, 0.0, 1.0)))


def _column(name: str, values: Any, limit: float) -> Array:
    try:
        column = np.array(values, dtype=float, ndmin=1)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be a list of numbers") from None
    if column.ndim != 1:
        raise InputError(f"{name} must be a flat list of numbers, not of shape {column.shape}")
    if not len(column):
        raise InputError(f"the path is empty: {name} has no values")
    if len(column) > MAX_POINTS:
        raise InputError(f"the path has {len(column):,} points; the limit is {MAX_POINTS:,}")
    for i in np.flatnonzero(~(np.abs(column) <= limit))[:1]:
        cause = f"beyond the limit of {limit:g}" if np.isfinite(column[i]) else "not finite"
        raise InputError(f"{name} of point {i + 1} is {column[i]:g}, which is {cause}")
    return column
