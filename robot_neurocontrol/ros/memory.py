"""When the learned model is loaded and saved, and which file it is."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rclpy.node import Node

from robot_neurocontrol.control import Tracker
from robot_neurocontrol.control.store import ModelStore

SAVE_PERIOD = 30.0  # s


def model_folder(simulated: bool) -> Path:
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "robot_neurocontrol"
    return home / "simulated" if simulated else home


class Memory:
    """A simulated robot's model has a folder of its own, so it never touches a real one's."""

    def __init__(self, node: Node, tracker: Tracker) -> None:
        self._log, self._namespace, self._tracker = node.get_logger(), node.get_namespace(), tracker
        self._thread = ThreadPoolExecutor(1)
        self._store: ModelStore | None = None
        self._simulated = False
        self._saved_at = time.monotonic()
        self.changed = False

    def select(self, simulated: bool) -> None:
        """Load the model for this kind of base, unless it is the one in use."""
        if self._store and simulated == self._simulated:
            return
        if self._store:
            self.save()
            self._tracker.reset_model()
        self._simulated = simulated
        self._store = ModelStore(model_folder(simulated), self._tracker, self._namespace)
        if warning := self._store.load():
            self._log.warning(warning)
        elif self._store.path.is_file():
            self._log.info(f"loaded the model in {self._store.path}")

    def tick(self, driving: bool) -> None:
        """Save every so often on the way, and at the end of each drive."""
        self.changed |= driving and self._tracker.learning
        if not driving or time.monotonic() - self._saved_at > SAVE_PERIOD:
            self.save()

    def save(self) -> None:
        if self._store and self.changed:
            self._thread.submit(self._write, self._store, self._tracker.export_model())
            self.changed = False
        self._saved_at = time.monotonic()

    def close(self) -> None:
        self.save()
        self._thread.shutdown()

    def _write(self, store: ModelStore, model: dict[str, Any]) -> None:
        try:
            store.save(model)
        except (OSError, ValueError) as error:
            self._log.warning(f"cannot save the model in {store.path}: {error}")
