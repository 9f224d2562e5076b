"""The preview's loop: load, answer the page, and load again when a file changes.

All work is done in the main thread, so Ctrl-C ends it, and a save interrupts it at the next pulse.
"""

import gc
import io
import sys
import webbrowser
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty
from threading import Thread
from time import monotonic, sleep
from typing import Any

from golrec.formats.decoding import read_bytes
from golrec.formats.generated import built_in
from golrec.jobs.outputs import inputs_of
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request
from golrec.preview.film import Film
from golrec.preview.mistakes import located
from golrec.preview.server import Question, Reply, Server
from golrec.scene.files import is_scene_file
from golrec.scene.scene import parse_scene
from golrec.scene.wording import with_keys
from golrec.util import progress
from golrec.util.dependencies import Dependencies, depend_on
from golrec.util.errors import GolrecError, collecting_notes, warn

# Seconds.
_POLL = 0.025
_AWAY = 0.4  # for which a file may be missing or empty while an editor saves it
_SLOW = 0.3  # after which the page is opened, though the first load goes on

Tell = Callable[[str], None]


class _SavedError(Exception):
    """A file has changed, so the work at hand is out of date."""


def preview(
    source: str | None, given: Mapping[str, Any], port: int, opens: bool, answer: Tell, say: Tell
) -> None:
    """Serve until interrupted. `answer` is given the address, and `say` the notes and errors."""
    parse_scene(given)  # no save can mend the command line
    with Server(port) as server:

        def open_browser() -> None:
            if not webbrowser.open(server.address):
                say("note: found no browser to open; go to the address yourself")

        def announce() -> None:
            answer(server.address)
            if opens:  # in a thread, as some browsers return only when they are closed
                Thread(target=open_browser, daemon=True).start()

        Thread(target=server.serve_forever, args=[2 * _POLL], daemon=True).start()
        try:
            _Loop(source, given, server, announce, say).run()
        finally:
            server.shutdown()


class _Loop:
    """The keeper of the last good film, and of the files that the last load looked for."""

    def __init__(
        self,
        source: str | None,
        given: Mapping[str, Any],
        server: Server,
        announce: Callable[[], None],
        say: Tell,
    ) -> None:
        self._source, self._given, self._server, self._say = source, given, server, say
        self._announce: Callable[[], None] | None = announce
        self._film: Film | None = None
        self._question: Question | None = None
        self._files = Dependencies()
        sources = [source, *(table.get("pattern") for table in given.get("panel") or ())]
        self._piped = read_bytes(sys.stdin.buffer) if "-" in sources and sys.stdin else None
        self._began = self._polled = monotonic()

    def run(self) -> None:
        while True:
            with suppress(_SavedError), progress.watching(self._pulse):
                self._load()
                gc.collect()  # an old film is large, and has cycles
                while True:
                    self._pulse(None)
                    self._answer_one()
            self._wait_for_the_editor()

    def _answer_one(self) -> None:
        """Answer a question, if one comes soon. One that a save interrupts is kept for later."""
        with suppress(Empty, CancelledError, InvalidStateError):
            asked = self._question = self._question or self._server.questions.get(timeout=_POLL)
            with progress.watching(partial(self._pulse, reply=asked.reply)):
                asked.reply.set_result(self._reply_to(asked))
        self._question = None

    def _pulse(self, _: progress.Task | None, reply: Future[Any] | None = None) -> None:
        if (now := monotonic()) - self._polled < _POLL:
            return
        self._polled = now
        if now - self._began > _SLOW:
            self._announce_once()
        if self._files.changes():
            raise _SavedError
        if reply and reply.cancelled():
            raise CancelledError

    def _announce_once(self) -> None:
        announce, self._announce = self._announce, None
        if announce:
            announce()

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
                self._film = self._new_film()
        except (GolrecError, MemoryError) as error:
            if self._announce and set(self._files.found) <= set(built_in().values()):
                raise  # there is nothing that the author could edit
            self._announce_once()
            self._show_mistake(error)
            return
        self._announce_once()
        notes = [*map(self._worded, caught)]
        for note in notes:
            self._say(f"note: {note}")
        self._publish(film=self._film.facts(), mistake=None, notes=notes)

    def _publish(self, **news: Any) -> None:
        own = (path for path in self._files.found if path not in built_in().values())
        self._server.publish(isLoading=False, files=list(dict.fromkeys(map(str, own))), **news)

    def _new_film(self) -> Film:
        if self._piped is not None:  # it can be read only once
            sys.stdin = io.TextIOWrapper(io.BytesIO(self._piped))
        content = load_content(figure_request(self._source, self._given))
        for path in inputs_of(content):
            depend_on(path)
        if "max_size" in content.scene.given:
            warn("--max-size has no effect on a preview, which is no file")
        return Film(content)

    def _reply_to(self, question: Question) -> Reply | None:
        film = self._film
        if not (film and film.name == question.film and 0 <= question.frame < film.frame_count):
            return None
        try:
            return question.ask(film)
        except (GolrecError, MemoryError) as error:  # such as a world that grows too large
            if not self._server.state["mistake"]:
                self._show_mistake(error)
            return None

    def _show_mistake(self, error: Exception) -> None:
        mistake = located(str(error) or "out of memory", self._files.found)
        mistake = mistake._replace(cause=self._worded(mistake.cause))
        place = f"{mistake.file}, line {mistake.line}: " if mistake.line else ""
        self._say(f"error: {place}{mistake.cause}")
        self._publish(mistake=mistake._asdict())

    def _worded(self, message: str) -> str:
        """Return a message with a scene's keys, if there is a scene."""
        if not is_scene_file(Path(self._source or "")):
            return message
        return with_keys(message, [key for key, value in self._given.items() if value is not None])
