"""What the user is told while a job runs long."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from golrec import native
from golrec.cli.messages import say
from golrec.util import progress

_BAR_AFTER, _BAR_EVERY, _ADVICE_AFTER = 0.5, 0.1, 2  # seconds
_ADVICE = (
    "note: this could be quicker, but golrec was installed without its C module; "
    "install a C compiler and Python's headers, then reinstall golrec"
)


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
