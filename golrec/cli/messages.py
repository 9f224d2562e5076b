"""What the user is told: messages and progress on stderr, and only what was asked for on stdout."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any, TextIO

from golrec import native
from golrec.util import progress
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


def silence(stream: TextIO) -> None:
    """Send a stream nowhere, or Python would fail again, and loudly, on flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def long_job() -> Iterator[None]:
    with ExitStack() as cleanup:
        watchers = [_bar(cleanup)] if sys.stderr.isatty() else []
        watchers += [_adviser()] if native.speedups is None else []

        def tell_all(task: progress.Task | None) -> None:
            for watcher in watchers:
                watcher(task)

        cleanup.enter_context(progress.watching(tell_all))
        yield


def _adviser() -> progress.Watcher:
    due: float | None = None  # counted from the first work, since input may be slow to come

    def advise(_: progress.Task | None) -> None:
        nonlocal due
        due = due or monotonic() + _ADVICE_AFTER
        if monotonic() >= due:
            say(_ADVICE)
            due = float("inf")

    return advise


def _bar(cleanup: ExitStack) -> progress.Watcher:
    due = monotonic() + _BAR_AFTER
    bar: Any = None

    def update(task: progress.Task | None) -> None:
        nonlocal bar, due
        if task is None or monotonic() < due:
            return
        if bar is None:
            bar = cleanup.enter_context(_new_bar())
        share = min(task.done() / max(task.total, 1), 1)
        bar.update(bar.task_ids[0], description=task.label, completed=share, refresh=True)
        due = monotonic() + _BAR_EVERY

    return update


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
