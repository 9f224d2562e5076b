"""What the user is told: messages and progress on stderr, and only what was asked for on stdout."""

import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from golrec import native
from golrec.util import progress
from golrec.util.files import silence
from golrec.util.text import plain

_BAR_AFTER, _BAR_EVERY, _ADVICE_AFTER = 0.5, 0.1, 2  # seconds
_ADVICE = (
    "note: this could be quicker, but golrec was installed without its C module; "
    "install a C compiler and Python's headers, then reinstall golrec"
)


def prepare_streams() -> None:
    """Fill the place of a closed stream, or the next file opened would take it.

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


@contextmanager
def long_job() -> Iterator[None]:
    """Watch the block's work: draw a bar on a terminal, and tell if the C module is missing."""
    bar: Any = None
    bar_due = monotonic() + _BAR_AFTER if sys.stderr.isatty() else math.inf
    advice_due = math.inf if native.speedups else None

    def watch(task: progress.Task | None) -> None:
        nonlocal bar, bar_due, advice_due
        if task and monotonic() >= bar_due:
            bar = bar or cleanup.enter_context(_new_bar())
            share = min(task.done() / task.total, 1) if task.total else 0
            label = task.label if task.total else f"{task.label}: {task.done():,}"
            bar.update(bar.task_ids[0], description=label, completed=share, refresh=True)
            bar_due = monotonic() + _BAR_EVERY
        if advice_due is None:  # counted from the first work, since input may be slow to come
            advice_due = monotonic() + _ADVICE_AFTER
        if monotonic() >= advice_due:
            say(_ADVICE)
            advice_due = math.inf

    with ExitStack() as cleanup, progress.watching(watch):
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
