"""Find the files that ship with the package, and read the text and YAML that people write."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import yaml

from robot_neurocontrol.settings import InputError

MAX_SETTINGS_BYTES = 1_000_000


def share_dir() -> Path:
    """The folder with config/, launch/ and urdf/, in a checkout or any kind of install."""
    for parent in Path(__file__).resolve().parents:
        for folder in (parent / "share" / "robot_neurocontrol", parent):
            if (folder / "config" / "robots" / "default.yaml").is_file():
                return folder
    raise FileNotFoundError("robot_neurocontrol is installed without its share folder")


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as ROS does, and refuses a key that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, count in Counter(str(key.value) for key, _ in node.value).items():
            if count > 1:
                raise yaml.MarkedYAMLError(None, None, f"{key} is given twice", node.start_mark)
        return super().construct_mapping(node, deep)


cast(Any, _Loader).add_implicit_resolver(  # only newer stubs give it a type
    "tag:yaml.org,2002:float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), "-+.0123456789"
)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal of what it holds."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_yaml(text: str, parse: Callable[[str, Any], Any] = yaml.load) -> Any:
    """The values, or with `yaml.compose` the nodes."""
    try:
        return parse(text.replace("\N{NO-BREAK SPACE}", " "), _Loader)  # as pasted from the web
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "; indent with spaces, not tabs" if repr("\t") in str(error.problem) else ""
        raise InputError(f"line {line}: {error.problem}{hint}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(str(error).splitlines()[0]) from None


def preset_names(kind: str) -> list[str]:
    """The presets in config/KIND."""
    return sorted(path.stem for path in (share_dir() / "config" / kind).glob("*.yaml"))


def find_preset(kind: str, name: str | Path) -> Path:
    """The file of a preset in config/KIND, or the user's own."""
    if name in preset_names(kind):
        return share_dir() / "config" / kind / f"{name}.yaml"
    path = Path(name).expanduser()
    if not path.is_file():
        presets = ", ".join(preset_names(kind))
        raise InputError(f"{str(name)!r} is neither a file nor one of the {kind}: {presets}")
    return path


def read_settings(path: Path) -> dict[str, Any]:
    """The keys of a ROS parameter file for one node, or of a plain YAML mapping."""
    text = read_text(path, MAX_SETTINGS_BYTES)
    with naming(path):
        values = parse_yaml(text)
    while isinstance(values, dict) and len(values) == 1:
        (inner,) = values.values()
        if not isinstance(inner, dict):
            break
        values = inner
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold `name: value` lines")
    return values
