"""Tell what a column holds, and in which unit, from its name."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from robot_neurocontrol.settings import InputError


def _by_word(**groups: float) -> dict[str, float]:
    return {word: scale for words, scale in groups.items() for word in words.split("_")}


LENGTHS = _by_word(m_meter_meters_metre_metres=1, cm=0.01, mm=0.001, km=1000, ft_feet=0.3048)
LENGTHS |= _by_word(in_inch_inches=0.0254)
ANGLES = _by_word(rad_radian_radians=1, deg_degree_degrees=math.pi / 180)
TIMES = _by_word(s_sec_secs_second_seconds=1, ms_msec_millis_milliseconds=1e-3, min=60, h=3600)
TIMES |= _by_word(us_usec_micros_microseconds=1e-6, ns_nsec_nanos_nanoseconds=1e-9)
UNITS = {"t": TIMES, "x": LENGTHS, "y": LENGTHS, "yaw": ANGLES}
QUATERNION = ("qx", "qy", "qz", "qw")
SYNONYMS = {
    "t": ["time", "timestamp", "stamp", "time stamp", "sec", "secs", "seconds", "elapsed"],
    "x": ["tx", "px", "east", "easting"],
    "y": ["ty", "py", "north", "northing"],
    "yaw": ["theta", "th", "θ", "heading", "psi", "ψ", "phi", "angle", "orientation"],
    "nanosec": ["nsecs", "stamp nanosec", "stamp nsecs"],
} | {q: [f"{word} {q[1]}" for word in ("q", "quat", "orientation")] for q in QUATERNION}
ROLES = {name: role for role, names in SYNONYMS.items() for name in (role, *names)}
FILLERS = {"field", "header", "odom", "pose", "position", "pos", "p", "coord", "coordinate", "utm"}
FILLERS |= {"unix", "epoch", "world", "map"}


class Column(NamedTuple):
    place: int
    name: str
    scale: float | None  # to SI, if the name gives a unit


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("°", " deg")
    return re.findall(r"[^\W_]+", spaced.casefold().replace("μ", "u"))


def meaning(name: str) -> tuple[str, float | None]:
    """The role, such as "x", and the unit's size. The role is "" for any other column."""
    words = [word for word in _words(name) if word not in FILLERS]
    if role := ROLES.get(" ".join(words)) or ROLES.get(name.casefold()):
        return role, None
    role = ROLES.get(" ".join(words[:-1]).removesuffix(" in"), "")
    scale = UNITS.get(role, {}).get(words[-1]) if role else None
    return (role, scale) if scale else ("", None)


def is_unit(text: str) -> bool:
    return any(" ".join(_words(text)) in units for units in UNITS.values())


def has_position(names: Sequence[str]) -> bool:
    return {"x", "y"} <= {meaning(name)[0] for name in names}


def find_columns(names: Sequence[str]) -> dict[str, Column]:
    """The column for each role that the names fill."""
    found: dict[str, Column] = {}
    for place, name in enumerate(names):
        role, scale = meaning(name)
        if role in found:
            raise InputError(
                f"both {found[role].name!r} and {name!r} could be {role}; "
                "name the columns to use with the option `columns`"
            )
        if role:
            found[role] = Column(place, name, scale)
        elif (unit := re.fullmatch(r"(.+)[(\[](.+)[)\]]", name)) and (
            units := UNITS.get(meaning(unit[1])[0])
        ):
            raise InputError(f"the unit of {name!r} is unknown; valid: {', '.join(units)}")
    if not has_position(names):
        raise InputError(
            f"there are no columns x and y among {', '.join(map(repr, names[:12]))}; "
            "name them with the option `columns`, such as t,x,y,yaw"
        )
    return found
