"""The installed executables. Ctrl-C in the second that their imports take gives no traceback."""

import os
import signal
from functools import partial
from importlib import import_module


def _start(module: str) -> None:
    signal.signal(signal.SIGINT, lambda *_: os._exit(0))  # until the node has handlers of its own
    import_module(f"{__package__}.{module}").main()


controller_node = partial(_start, "controller_node")
plant_node = partial(_start, "plant_node")
trajectory_node = partial(_start, "trajectory_node")
watchdog_node = partial(_start, "watchdog_node")
