"""The networks of both papers: forward passes, gradients and learning rules."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
