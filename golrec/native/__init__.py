"""The optional C module. Each of its functions has a Python twin, which gives the same result."""

from importlib import import_module
from typing import Any

try:
    speedups: Any = import_module("golrec.native._speedups")
except ImportError:  # golrec was installed where no compiler worked
    speedups = None
