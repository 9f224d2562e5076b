"""The preview's loop: load, answer the page, and load again when a file changes.

All work is done in the main thread, so Ctrl-C ends it, and a save interrupts it at the next pulse.
"""

import gc
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty
from threading import Thread
from time import monotonic, sleep
from typing import Any, NamedTuple

from golrec.jobs.outputs import inputs_of
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request
from golrec.preview.film import Film
from golrec.preview.pointer import Pointer, Pointing
from golrec.preview.server import NOTHING, Question, Reply, Server, json_reply
from golrec.scene.settings import from_arguments, is_scene_file
from golrec.scene.wording import with_keys
from golrec.util import limits, progress
from golrec.util.dependencies import Dependencies, depend_on
from golrec.util.errors import GolrecError, collecting_notes
from golrec.util.files import reason
from golrec.util.text import plain

# Seconds.
_POLL = 0.025
_AWAY = 0.4  # for which a file may be missing or empty while an editor saves it
_SLOW = 0.3  # after which the page is opened, though the first load goes on

_LONGEST_SHOWN = 200  # characters of a mistake's line

Tell = Callable[[str], None]


class _Saved(BaseException):
    """A file has changed, so the work at hand is out of date. Like Ctrl-C, this is no error."""


class _Withdrawn(BaseException):
    """The page no longer waits for the answer that is being worked out."""


def preview(
    source: str | None,
    given: Mapping[str, Any],
    port: int,
    opens: bool,
    user_folder: Path,
    answer: Tell,
    say: Tell,
) -> None:
    """Serve until interrupted. `answer` is given the address, and `say` the notes and errors."""
    from_arguments(source, given)  # no save can mend the command line
    with Server(port) as server:
        if port:
            path = user_folder / f"preview-{port}.token"
            try:
                server.keep_secret(path)
            except OSError as error:
                say(f"note: the address will change at a restart; {path}: {reason(error)}")
        Thread(target=server.serve_forever, args=[2 * _POLL], daemon=True).start()
        try:
            _Loop(source, given, server, opens, answer, say).run()
        finally:
            server.shutdown()


class _Loop:
    """The keeper of the last good film, and of the files that the last load looked for."""

    def __init__(
        self,
        source: str | None,
        given: Mapping[str, Any],
        server: Server,
        opens: bool,
        answer: Tell,
        say: Tell,
    ) -> None:
        self._source, self._given, self._server = source, given, server
        self._opens, self._tell_address, self._say = opens, answer, say
        self._is_announced = False
        self._film: Film | None = None
        self._pointer: Pointer  # of the film
        self._question: Question | None = None  # that is being answered
        self._files = Dependencies()
        self._began = self._polled = monotonic()

    def run(self) -> None:
        while True:
            with suppress(_Saved), progress.watching(self._pulse):
                self._load()
                gc.collect()  # an old film is large, and has cycles
                while True:
                    progress.pulse()
                    with suppress(Empty):
                        self._answer(self._server.questions.get(timeout=_POLL))
            self._wait_for_the_editor()

    def _pulse(self, _: progress.Task | None) -> None:
        """Interrupt work that is no longer wanted."""
        now = monotonic()
        if now - self._polled < _POLL:
            return
        self._polled = now
        if now - self._began > _SLOW:
            self._announce_once()
        if self._files.changes():
            raise _Saved
        if self._question and self._question.is_withdrawn:
            raise _Withdrawn

    def _announce_once(self) -> None:
        if not self._is_announced:
            self._is_announced = True
            self._tell_address(self._server.address(self._server.secret))
            if self._opens:  # in a thread, as some browsers return only when they are closed
                Thread(target=self._server.open_browser, args=[self._say], daemon=True).start()

    def _wait_for_the_editor(self) -> None:
        """Return once the files are whole and rest, or that has taken too long."""
        changes, deadline = self._files.changes(), monotonic() + _AWAY
        while monotonic() < deadline:
            sleep(_POLL)
            before, changes = changes, self._files.changes()
            if changes == before and all(stamp and stamp.size for stamp in changes.values()):
                return

    def _load(self) -> None:
        self._files = Dependencies()
        self._server.publish(isLoading=True)
        try:
            with self._files.recording(), collecting_notes([]) as caught:
                content = load_content(figure_request(self._source, self._given))
                for path in inputs_of(content):
                    depend_on(path)
                film = Film(content)
            facts = film.facts()
        except Exception as error:
            if not (self._is_announced or self._files.found):
                raise  # there is nothing that the author could edit
            self._announce_once()
            self._show_mistake(error)
            return
        self._film, self._pointer = film, Pointer(film)
        self._announce_once()
        notes = [self._worded(note) for note in caught]
        for note in notes:
            self._say(f"note: {note}")
        self._publish(film=facts, mistake=None, notes=notes)

    def _publish(self, **news: Any) -> None:
        self._server.publish(isLoading=False, files=[*map(str, self._files.found)], **news)

    def _answer(self, question: Question) -> None:
        if question.is_withdrawn:
            return
        self._question, question.is_begun = question, True
        try:
            with suppress(_Withdrawn):
                question.reply = self._reply_to(question)
        except Exception as error:  # such as a world that grows too large
            question.reply = NOTHING
            if not self._server.state["mistake"]:
                self._show_mistake(error)
        finally:
            self._question = None
            question.done.set()

    def _reply_to(self, question: Question) -> Reply:
        film, about = self._film, question.about
        frames = [about.start.frame, about.end.frame] if isinstance(about, Pointing) else [about]
        if not film or film.name != question.film:
            return NOTHING
        if not all(0 <= frame < film.frame_count for frame in frames):
            return NOTHING
        if isinstance(about, Pointing):
            return json_reply(self._pointer.facts(about))
        generations = film.generations(about)
        header = "Generations", f"{min(generations)} {max(generations)}"
        return Reply(film.picture(about), "image/png", headers=(header,))

    def _show_mistake(self, error: Exception) -> None:
        if isinstance(error, GolrecError):
            mistake = located(error)
            mistake = mistake._replace(cause=self._worded(mistake.cause))
        elif isinstance(error, MemoryError):
            mistake = Mistake("out of memory")
        else:
            self._say("".join(traceback.format_exception(error)).rstrip())
            failure = f"{type(error).__name__}: {error}"
            mistake = Mistake(f"golrec itself failed ({failure}); the terminal has the traceback")
        place = f"{mistake.file}, line {mistake.line}: " if mistake.line else ""
        self._say(f"error: {place}{mistake.cause}")
        self._publish(mistake=mistake._asdict())

    def _worded(self, message: str) -> str:
        """Return a message with a scene's keys, if there is a scene."""
        if not is_scene_file(Path(self._source or "")):
            return message
        return with_keys(message, [key for key, value in self._given.items() if value is not None])


class Mistake(NamedTuple):
    """An error as the page shows it: with its file, and the text of its line."""

    cause: str
    file: str = ""
    line: int = 0
    text: str = ""


def located(error: GolrecError) -> Mistake:
    origin = error.origin
    if not (origin and origin.name):
        return Mistake(str(error))
    cause, line = ": ".join([*origin.tables, error.cause]), origin.line or error.line
    if not (whole := origin.toml):
        with suppress(OSError), open(origin.name, "rb") as file:
            whole = file.read(limits.FILE_BYTES).decode("utf-8-sig", "replace")
    lines = whole.split("\n")
    text = lines[line - 1] if 0 < line <= len(lines) else ""
    return Mistake(cause, origin.name, line, plain(text[:_LONGEST_SHOWN]).strip())
