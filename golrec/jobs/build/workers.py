"""Running jobs, several at once."""

import os
import signal
import sys
import warnings
from collections.abc import Generator, Sequence
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from golrec.analysis.survey import survey
from golrec.jobs.build.manifest import Job
from golrec.jobs.export import export
from golrec.util import progress
from golrec.util.errors import GolrecError, GolrecWarning


class Result(NamedTuple):
    number: int  # of the job
    about: str = ""
    error: str = ""
    notes: tuple[str, ...] = ()


def _render(number: int, job: Job) -> Result:
    try:
        with warnings.catch_warnings(record=True) as notes, progress.watching(lambda _: None):
            warnings.simplefilter("always", GolrecWarning)
            _, plan = export(job.pattern, job.outputs, job.scene, keep_unchanged=True)
    except (GolrecError, MemoryError) as error:
        return Result(number, error=str(error) or "out of memory")
    state = job.pattern.state
    subject = plan.subject
    if not subject:  # the director had no need to look
        subject = survey(state, 512, 100_000).words(state.generation)
    kind = "" if subject.startswith("no period") else f"{subject}; "
    about = f"{kind}{state.body.population:,} cells in the rule {state.rule_text}"
    return Result(number, about, notes=tuple(str(note.message) for note in notes))


def _stop(number: int, _frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(128 + number)


def _serve(jobs: Sequence[Job], connection: Any) -> None:
    # Only the parent decides to stop; the exit that it then causes removes this job's drafts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    with suppress(EOFError, BrokenPipeError):
        while True:
            number = connection.recv()
            connection.send(_render(number, jobs[number]))


def render_all(jobs: Sequence[Job], workers: int | None) -> Generator[Result, None, None]:
    """Results as they come. Closing the iterator stops whatever is still running."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(workers or cores or 1, len(jobs))
    if workers <= 1:
        yield from map(_render, range(len(jobs)), jobs)
        return
    # The standard pools either hang when a worker is killed, or cannot stop a running job.
    from multiprocessing import Pipe, Process
    from multiprocessing.connection import wait

    waiting = list(reversed(range(len(jobs))))
    processes: list[Process] = []
    busy: dict[Any, int] = {}  # by connection, the job that it has
    idle: list[Any] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                if not idle:
                    near, far = Pipe()
                    processes.append(Process(target=_serve, args=(jobs, far), daemon=True))
                    processes[-1].start()
                    far.close()
                    idle.append(near)
                connection = idle.pop()
                busy[connection] = waiting.pop()
                connection.send(busy[connection])
            ready: list[Any] = wait(list(busy), 0.2)
            for connection in ready:
                number = busy.pop(connection)
                try:
                    result = connection.recv()
                    idle.append(connection)
                except EOFError:
                    result = Result(
                        number, error="its process was killed, perhaps for want of memory"
                    )
                yield result
            progress.pulse()
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()
