"""What goes to stderr (messages, progress) and to stdout (only what was asked for)."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from golrec.util import progress
from golrec.util.text import plain

_PATIENCE = 0.5  # seconds before a job counts as long


def prepare_streams() -> None:
    """Fills the place of a closed stream, or the next file opened would take it.

    Messages may go nowhere, but an answer must fail, so stdout's stand-in cannot be written to.
    """
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            stand_in = os.open(os.devnull, access)  # gets the lowest free number: the stream's
            os.set_inheritable(stand_in, True)
            if name != "stdin":
                setattr(sys, name, os.fdopen(stand_in, "w", encoding="utf-8", closefd=False))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(message: str) -> None:
    try:
        print("\n".join(map(plain, message.split("\n"))), file=sys.stderr, flush=True)
    except OSError:  # the terminal or the reader is gone
        silence(sys.stderr)


def answer(text: str) -> None:
    print(text, flush=True)


def silence(stream: TextIO) -> None:
    """Or Python would fail again, and loudly, on flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress_bar() -> Iterator[None]:
    """On a terminal, shows the running task once the job has proved long."""
    if not sys.stderr.isatty():
        yield
        return
    due = time.monotonic() + _PATIENCE
    bar: Any = None

    def update(task: progress.Task | None) -> None:
        nonlocal bar, due
        if task is None or time.monotonic() < due:
            return
        if bar is None:
            bar = cleanup.enter_context(_new_bar())
        share = min(task.done() / max(task.total, 1), 1)
        bar.update(bar.task_ids[0], description=task.label, completed=share, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as cleanup, progress.watching(update):
        yield


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(
        *columns,
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    return bar
