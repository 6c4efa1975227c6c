"""Declare a setting once; its validation, ROS parameter and row in the docs follow from that."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from difflib import get_close_matches
from numbers import Real
from typing import Any, NamedTuple, TypeVar

S = TypeVar("S", bound="Settings")


class InputError(ValueError):
    """Input that is refused. The message is one line that names the cause."""


class Spec(NamedTuple):
    """What a setting means and which values it takes."""

    unit: str
    description: str
    low: float
    high: float
    choices: tuple[str, ...]


def setting(
    default: Any,
    unit: str,
    description: str,
    low: float = -math.inf,
    high: float = math.inf,
    choices: Iterable[str] = (),
) -> Any:
    """A field of a `Settings` dataclass. A default of `MISSING` makes it required."""
    spec = Spec(unit, description, low, high, tuple(choices))
    return field(default=default, metadata={"spec": spec})


def spec_of(declared: Field[Any]) -> Spec:
    spec: Spec = declared.metadata["spec"]
    return spec


def valid_values(declared: Field[Any]) -> str:
    """The values that a setting takes, in words."""
    spec = spec_of(declared)
    if spec.choices:
        return "one of " + ", ".join(spec.choices)
    if declared.type in (bool, str):
        return "true or false" if declared.type is bool else "text"
    noun = "a whole number" if declared.type is int else "a number"
    return f"{noun} from {spec.low:g} to {spec.high:g} {spec.unit}".rstrip()


def checked(declared: Field[Any], value: Any) -> Any:
    """The value as the setting's type, or an `InputError` that says what is valid."""
    spec, kind = spec_of(declared), declared.type
    if kind in (float, int):
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and spec.low <= value <= spec.high and abs(value) < math.inf:
            if kind is float:
                return float(value)
            if value == int(value):
                return int(value)
    elif isinstance(value, bool if kind is bool else str) and value in (spec.choices or [value]):
        return value
    raise InputError(f"{declared.name} must be {valid_values(declared)}, not {value!r}")


def refuse_unknown(names: Iterable[Any], known: Iterable[str], noun: str = "setting") -> None:
    known = list(known)
    for name in names:
        if name not in known:
            hint = "".join(f" (did you mean {n}?)" for n in get_close_matches(str(name), known, 1))
            raise InputError(f"unknown {noun} {name!r}{hint}; valid: {', '.join(known)}")


@dataclass(frozen=True)
class Settings:
    """Base of the frozen dataclasses whose fields are made by `setting`."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            object.__setattr__(self, declared.name, checked(declared, getattr(self, declared.name)))

    @classmethod
    def names(cls) -> list[str]:
        return [declared.name for declared in fields(cls)]

    @classmethod
    def from_mapping(cls: type[S], values: Mapping[str, Any]) -> S:
        """Build from keys that must all belong to this class."""
        refuse_unknown(values, cls.names())
        return cls.pick(values)

    @classmethod
    def pick(cls: type[S], values: Mapping[str, Any]) -> S:
        """Build from those keys that belong to this class."""
        missing = [f.name for f in fields(cls) if f.default is MISSING and f.name not in values]
        if missing:
            raise InputError(f"{', '.join(missing)} must be given")
        return cls(**{name: values[name] for name in cls.names() if name in values})
