"""Read a route from a CSV, TUM or YAML file as people save them."""

import math
import os
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

import numpy as np

from robot_neurocontrol.files import naming, read_text
from robot_neurocontrol.settings import InputError, Settings, setting
from robot_neurocontrol.signals import forward_axis
from robot_neurocontrol.trajectory.columns import ANGLES, QUATERNION, Column, find_columns, meaning
from robot_neurocontrol.trajectory.limits import MAX_COORDINATE
from robot_neurocontrol.trajectory.motion import Array
from robot_neurocontrol.trajectory.points import Points, checked_points
from robot_neurocontrol.trajectory.tables import NUMBER, Table, delimited, waypoints

MAX_BYTES, MAX_YAML_BYTES = 200_000_000, 5_000_000
TUM = ["t", "x", "y", "z", *QUATERNION]


@dataclass(frozen=True)
class FileOptions(Settings):
    """What settles an ambiguous file."""

    columns: str = setting("", "", "A route file's columns, such as t,x,y,yaw; _ skips one.")
    yaw_unit: str = setting("auto", "", "Unit of a route's yaw.", choices=("auto", "rad", "deg"))


def read_points(path: str | Path, options: FileOptions | None = None) -> Points:
    path = Path(os.path.expanduser(path))
    is_yaml = path.suffix.lower() in (".yaml", ".yml", ".json")
    text = read_text(path, MAX_YAML_BYTES if is_yaml else MAX_BYTES)
    if path.suffix.lower() == ".json":  # which allows tabs, as YAML does not
        text = text.expandtabs()
    with naming(path):
        return _points(waypoints(text) if is_yaml else delimited(text), options or FileOptions())


def _points(table: Table, options: FileOptions) -> Points:
    if not table.rows:
        raise InputError("it holds no points")
    names = _names(table, options)
    columns = find_columns(names)
    for role in set(columns) - {"x", "y"}:  # an empty column is as good as none
        if not any(any(row[columns[role].place :][:1]) for row in table.rows):
            del columns[role]
    values = _values(table, columns, len(table.names or table.rows[0]))
    x, y, yaw, t = values["x"], values["y"], values.get("yaw"), values.get("t")
    if yaw is not None and columns["yaw"].scale is None:
        if options.yaw_unit == "auto" and _looks_like_degrees(x, y, yaw):
            raise InputError(
                f"its yaw reaches {np.nanmax(np.abs(yaw)):g} and looks like degrees; set the "
                "option `yaw_unit` to deg or rad, or name the column yaw_deg or yaw_rad"
            )
        yaw = yaw * ANGLES.get(options.yaw_unit, 1.0)
    if yaw is None and {"qz", "qw"} <= set(values):
        quaternion = [values.get(q, 0 * x) for q in QUATERNION]
        yaw = np.arctan2(*forward_axis(*quaternion)) if np.any(quaternion) else None
    if yaw is not None and np.isnan(yaw).any():  # a waypoint without one faces the way it is driven
        steps = np.diff(x + 1j * y)
        yaw = np.where(np.isnan(yaw), np.angle(np.append(steps, steps[-1])), yaw)

    if t is not None and columns["t"].scale is None and t[0] > 1e11:  # an epoch in ms, us or ns
        t = (t - t[0]) / 1000 ** round(math.log10(t[0] / 1e9) / 3)
    if t is not None and "nanosec" in values:
        t = t - t[0] + values["nanosec"] * 1e-9
    if t is None or not np.ptp(t):
        return checked_points(None, x, y, yaw)
    fresh = np.append(True, np.any(np.diff([t, x, y, x if yaw is None else yaw]), axis=0))
    for i in np.flatnonzero(fresh[1:] & (np.diff(t) <= 0))[:1] + 1:
        raise InputError(
            f"line {table.lines[i]}: the time is not after line {table.lines[i - 1]}'s"
        )
    return checked_points(t[fresh], x[fresh], y[fresh], None if yaw is None else yaw[fresh])


def _names(table: Table, options: FileOptions) -> list[str]:
    first = table.rows[0]
    if options.columns:
        names = options.columns.split(",") if "," in options.columns else options.columns.split()
        names = [name.strip() for name in names]
        for name in names:
            if name not in ("_", "", "z") and not meaning(name)[0]:
                raise InputError(f"`columns` names {name!r}; valid: t, x, y, yaw, qx to qw, and _")
        if len(names) > (width := max(map(len, table.rows))):
            raise InputError(f"`columns` names {len(names)} columns, but there are {width}")
        for i, (name, own) in enumerate(zip(names, table.names, strict=False)):
            if meaning(name) == (meaning(own)[0], None):
                names[i] = own if meaning(own)[0] else name  # the header may know the unit
        return names
    if table.names:
        return table.names
    if len(first) <= 2:
        return ["x", "y"]
    quaternion = [_number(cell) for cell in first[4:]]
    if len(first) == len(TUM) and abs(math.hypot(*quaternion) - 1) < 0.02:
        return TUM
    raise InputError(
        f"it has {len(first)} columns and no header; add a header, or name them in order with "
        "the option `columns`, such as t,x,y,yaw"
    )


def _values(table: Table, columns: dict[str, Column], width: int) -> dict[str, Array]:
    """Each column in SI units. Only the yaw of an untimed point may be left out, and is NaN."""
    for line, row in zip(table.lines, table.rows, strict=True):
        if len(row) > width and any(map(NUMBER.fullmatch, row[width:])):
            raise InputError(f"line {line} has {len(row)} values, but there are {width} columns")
    values: dict[str, Array] = {}
    marks: dict[str, int] = {}  # the first line with each decimal mark
    for role, (place, name, scale) in columns.items():
        cells = [row[place] if place < len(row) else "" for row in table.rows]
        numbers = np.array([_number(cell) for cell in cells])
        if role == "t" and np.isnan(numbers[0]):
            numbers, scale = np.array([_date(cell) for cell in cells]), None
        values[role] = numbers * (scale or 1.0)
        limit = 1e20 if role in ("t", "nanosec") else MAX_COORDINATE
        for i in np.flatnonzero(~(np.abs(values[role]) <= limit)):
            if cells[i] or role != "yaw" or "t" in columns:
                cause = "not a number" if np.isnan(numbers[i]) else f"beyond {limit:g}"
                found = f"{cells[i][:40]!r}, which is {cause}" if cells[i] else "missing"
                raise InputError(f"line {table.lines[i]}: {name} is {found}")
        for mark in ".," if role != "t" else "":
            if line := next((table.lines[i] for i, cell in enumerate(cells) if mark in cell), 0):
                marks.setdefault(mark, line)
    if len(marks) > 1:
        raise InputError(
            f"line {marks['.']} has a decimal point and line {marks[',']} a decimal comma; "
            "use one of them, and no separator for thousands"
        )
    return values


def _number(cell: str) -> float:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.nan


def _date(cell: str) -> float:
    try:
        date = datetime.fromisoformat(cell.replace("Z", "+00:00"))
    except ValueError:
        return math.nan
    return date.replace(tzinfo=date.tzinfo or timezone.utc).timestamp()


def _looks_like_degrees(x: Array, y: Array, yaw: Array) -> bool:
    """Judged by size, and by the unit in which it follows the line of travel."""
    steps = np.diff(x + 1j * y)

    def agreement(angles: Array) -> float:
        along = np.nan_to_num(np.cos(2 * (angles[:-1] - np.angle(steps))))
        return float(np.sum(np.abs(steps) * along) / (np.abs(steps).sum() + 1e-12))

    as_radians, as_degrees = agreement(yaw), agreement(np.radians(yaw))
    if np.nanmax(np.abs(yaw)) > math.tau + 0.01:
        return as_radians < max(0.7, as_degrees + 0.01) or any(np.abs(np.diff(yaw)) > 7)
    bends = len(steps) >= 10 and np.ptp(np.angle(steps)) > 0.02
    return bool(bends and as_degrees > 0.9999 and as_radians < 0.7)
