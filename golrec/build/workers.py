"""Running jobs, several at once."""

import os
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import count
from types import FrameType
from typing import Any, NamedTuple

from golrec.analysis.findings import Findings
from golrec.analysis.survey import survey
from golrec.build.manifest import Job
from golrec.exporters import Output
from golrec.jobs.export import export
from golrec.scene.content import Content
from golrec.util import progress, values
from golrec.util.errors import GolrecError, JobError, collecting_notes
from golrec.util.text import counted

_LISTEN_EVERY = 8  # pulses of progress
_GRACE = 3  # seconds for a worker to clear up
_GLANCE = 512, 100_000  # generations and work, for a description that the director did not need


class Rendering(NamedTuple):
    """What was found out in rendering an animation."""

    about: str  # what it shows, in words
    notes: list[str]


Done = tuple[Job, Rendering | GolrecError]


def render(content: Content, outputs: Sequence[Output]) -> Rendering | GolrecError:
    """Export an animation, and leave untouched the files that do not change."""
    try:
        with collecting_notes([]) as notes:
            _, found = export(content, outputs, keep_unchanged=True)
    except GolrecError as error:
        return error
    except MemoryError:
        return JobError("out of memory")
    return Rendering(_about(content, found), notes)


def _about(content: Content, found: Findings) -> str:
    if len(content.panels) > 1:
        untold = (panel.caption for panel in content.panels if panel.caption not in content.name)
        captions = "; ".join(untold)
        return values.text(f"{counted(len(content.panels), 'panel')}: {captions}").rstrip(": ")
    pattern = content.panels[0].pattern
    if pattern.clip:
        return f"clip of {counted(pattern.clip.frames, 'frame')}"
    found = found if found.searched else survey(pattern, *_GLANCE)
    kind = f"{found.words(pattern.generation)}; " if found.kind else ""
    return f"{kind}{counted(pattern.body.population, 'cell')} in the rule {pattern.rule_text}"


def _exit(number: int, _frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(128 + number)


def _serve(jobs: Sequence[Job], connection: Any) -> None:
    """Render jobs until the parent sends None or dies. An exception removes the job's drafts."""
    from multiprocessing import parent_process
    from multiprocessing.connection import wait

    parent: Any = parent_process()
    pulses = count()

    def stop_if_told(_: progress.Task | None) -> None:
        if next(pulses) % _LISTEN_EVERY == 0 and wait([connection, parent.sentinel], 0):
            sys.exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # only the parent decides to stop
    signal.signal(signal.SIGTERM, _exit)
    with suppress(EOFError, OSError), progress.watching(stop_if_told):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            if (number := connection.recv()) is None:
                return
            connection.send(render(jobs[number].content, jobs[number].outputs))


def render_all(jobs: Sequence[Job], workers: int | None) -> Generator[Done, None, None]:
    """Yield each job as its result comes. Closing the iterator stops what is still running."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(workers or cores or 1, len(jobs))
    waiting = deque(range(len(jobs)))
    if workers > 1:
        yield from _in_processes(jobs, waiting, workers)
    for job in (jobs[number] for number in waiting):  # also where no process can be started
        with progress.watching(lambda _: None):  # the bar is the whole build's
            result = render(job.content, job.outputs)
        yield job, result


def _in_processes(jobs: Sequence[Job], waiting: deque[int], workers: int) -> Iterator[Done]:
    """Yield the results of the jobs that are `waiting`, and leave there what no process takes."""
    # The standard pools either hang when a worker is killed, or cannot stop a running job.
    from multiprocessing import Pipe, Process
    from multiprocessing.connection import wait

    processes: list[Process] = []
    busy: dict[Any, int] = {}  # by connection, the job that it has
    idle: list[Any] = []
    try:
        while True:
            with suppress(OSError):  # no more can be started, or one has died, as its answer says
                while waiting and len(busy) < workers:
                    if not idle:
                        near, far = Pipe()
                        with far:
                            process = Process(target=_serve, args=(jobs, far), daemon=True)
                            process.start()
                        processes.append(process)
                        idle.append(near)
                    connection = idle.pop()
                    busy[connection] = waiting.popleft()
                    connection.send(busy[connection])
            if not busy:
                return
            ready: list[Any] = wait(list(busy), 0.2)
            for connection in ready:
                job = jobs[busy.pop(connection)]
                try:
                    result = connection.recv()
                    idle.append(connection)
                except (EOFError, OSError):
                    result = JobError("its process was killed, perhaps for want of memory")
                yield job, result
            progress.pulse()
    finally:
        # They are asked first, since on Windows `terminate` lets nothing clear up.
        for connection in (*busy, *idle):
            with suppress(OSError):
                connection.send(None)
        for process in processes:
            process.join(_GRACE)
            process.terminate()
            process.join()
