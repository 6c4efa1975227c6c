"""All that a law has learned, as named arrays that can be copied, checked and put back."""

from typing import Any, NamedTuple

import numpy as np

from robot_neurocontrol.networks import Array
from robot_neurocontrol.settings import InputError

Snapshot = dict[str, Array]
DEVIATIONS = "_deviations"
MAX_DEVIATION = 1e3


class Learned(NamedTuple):
    """Views of values that are learned in place. Of a covariance, only the diagonal is kept."""

    values: Array
    low: Array
    high: Array
    covariance: Array | None = None


class Memory(dict[str, Learned]):
    def snapshot(self) -> Snapshot:
        copies = {}
        for name, part in self.items():
            copies[name] = part.values.flatten()
            if part.covariance is not None:
                copies[name + DEVIATIONS] = np.sqrt(np.abs(part.covariance.diagonal()))
        return copies

    def restore(self, snapshot: Snapshot) -> None:
        for name, part in self.items():
            part.values[:] = snapshot[name].reshape(part.values.shape)
            if part.covariance is not None:
                part.covariance[:] = np.diag(snapshot[name + DEVIATIONS] ** 2)

    def checked(self, model: Any) -> Snapshot:
        """A snapshot from lists of numbers, or an `InputError` if no law could have given them."""
        snapshot = self.snapshot()
        if not isinstance(model, dict) or set(model) != set(snapshot):
            raise InputError(f"the model must hold {', '.join(snapshot)}")
        for name, values in snapshot.items():
            given, part = model[name], self.get(name)
            low, high = (part.low.ravel(), part.high.ravel()) if part else (0.0, MAX_DEVIATION)
            if not (isinstance(given, list) and len(given) == values.size):
                raise InputError(f"{name} must be a list of {values.size} numbers")
            if not all(type(each) in (int, float) and abs(each) < 1e9 for each in given):
                raise InputError(f"{name} holds something that is not a finite number")
            values[:] = given
            if not np.all((low - 1e-9 <= values) & (values <= high + 1e-9)):
                raise InputError(f"{name} holds a value that is out of bounds")
        return snapshot
