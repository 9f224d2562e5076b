"""Lets long work be watched, and interrupted, without knowing who watches."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import NamedTuple

from golrec.util import assigning


class Task(NamedTuple):
    """A piece of long work, and how to ask how much of it is done."""

    label: str
    total: int  # 0 if it is not known
    done: Callable[[], int]


Watcher = Callable[[Task | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_task: ContextVar[Task | None] = ContextVar("task", default=None)


def pulse() -> None:
    """Call the watcher, which may raise: the caller's state must be whole at this point."""
    if watcher := _watcher.get():
        watcher(_task.get())


def watching(watcher: Watcher) -> AbstractContextManager[None]:
    return assigning(_watcher, watcher)


def task(label: str, total: int, done: Callable[[], int]) -> AbstractContextManager[None]:
    return assigning(_task, Task(label, total, done))
