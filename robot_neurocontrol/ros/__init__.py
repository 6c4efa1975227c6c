"""The nodes. They convert messages and call the core."""

import os

# Before numpy loads: its matrices here are tiny, and idle BLAS threads spin on other cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
