"""Keep what a tracker has learned in a file."""

import json
import os
import tempfile
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from robot_neurocontrol.control.tracker import Tracker
from robot_neurocontrol.files import MAX_SETTINGS_BYTES, read_text
from robot_neurocontrol.settings import InputError

FORMAT = 1
# The weights are in units of these, so they mean something else once one of these changes.
SCALES = ("wheel_radius", "wheel_separation", "mass", "inertia", "max_wheel_speed", "max_torque")


class ModelStore:
    """One JSON file for each robot, namespace, controller and output."""

    def __init__(self, folder: Path, tracker: Tracker, namespace: str = "") -> None:
        self._tracker = tracker
        robot, settings = tracker.robot, tracker.settings
        key = {
            "robot": robot.name,
            "namespace": namespace.strip("/"),
            "controller": settings.controller,
            "output": settings.output,
        }
        self._header = {"format": FORMAT} | key | {name: getattr(robot, name) for name in SCALES}
        name = "+".join(quote(part, safe="") for part in key.values() if part)
        self.path = Path(folder) / f"{name}.json"
        self._in_the_way = False

    def load(self) -> str:
        """Load the file if there is one. If it cannot be used, set it aside and say why."""
        if not os.path.lexists(self.path):
            return ""
        try:
            self._tracker.import_model(self._model_in(read_text(self.path, MAX_SETTINGS_BYTES)))
        except (ValueError, RecursionError) as error:
            cause = f"starting from the nominal model, as {self.path} cannot be used: {error}"
            return f"{cause}; {self._set_aside()}"
        return ""

    def save(self, model: dict[str, list[float]]) -> None:
        """Write what `Tracker.export_model` gave. A crash leaves the old file or the new one."""
        if self._in_the_way:
            raise FileExistsError(f"{self.path} could not be set aside, and is not overwritten")
        text = json.dumps(self._header | {"model": model}, indent=1, allow_nan=False)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(".part", dir=self.path.parent)
        try:
            with open(handle, "w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self.path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _model_in(self, text: str) -> Any:
        saved = json.loads(text)
        if not isinstance(saved, dict):
            raise InputError("it is not a saved model")
        for name, value in self._header.items():
            if saved.get(name) != value:
                raise InputError(f"its {name} is {saved.get(name)!r}, not {value!r}")
        return saved.get("model")

    def _set_aside(self) -> str:
        names = (self.path.with_suffix(f".unused-{number}.json") for number in count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            self.path.rename(aside)
        except OSError as error:
            self._in_the_way = True
            return f"it could not be moved ({error.strerror}), so nothing will be saved"
        return f"it was kept as {aside.name}"
