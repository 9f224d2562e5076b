"""Work for other threads, which is done in this one where none can be started."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

_Result = TypeVar("_Result")


class Threads(ThreadPoolExecutor):
    """A pool that does without threads if it must, as in Pyodide or a tight container."""

    def start(self, job: Callable[[], _Result]) -> Callable[[], _Result]:
        """Begin a job, and return the function that gives its result."""
        once = cache(job)
        try:
            return self.submit(once).result
        except RuntimeError:  # no thread starts, now or at an earlier job
            self.shutdown()  # a thread that did start may have taken the job up
            once()
            return once
