"""The player's main loop: keeping time, drawing, and staying responsive while the world is slow."""

import time
from collections.abc import Callable
from contextlib import suppress

from golrec.player import controls
from golrec.player import terminal as tty
from golrec.player.display import Display
from golrec.player.recorder import Recorder
from golrec.player.screen import SessionScreen
from golrec.player.session import Session
from golrec.util import progress

_PATIENCE = 0.04  # seconds of work before keys are looked at
_STATUS_INTERVAL = 0.1
_MOST_CATCHING_UP = 0.25  # seconds; later than this, the lost time is written off
_GLANCE = 0.2  # seconds for recognising what has been drawn, before going to sleep
_SPARE = 0.002  # seconds before a frame is due, in which no more of a survey is begun

Arranger = Callable[[int, int], tuple[tuple[int, int], int]]  # the cells' size, and rows of text


class _Interrupted(Exception):
    """Long work was stopped, so that keys can be looked at."""


class Loop:
    """The player's main loop, which owns the clock."""

    def __init__(
        self, session: Session, display: Display, layout: Arranger, recorder: Recorder | None
    ) -> None:
        self._session, self._terminal, self._recorder = session, display.terminal, recorder
        self._display, self._layout = display, layout
        self._screen = SessionScreen(session, display.in_color, tty.speaks_unicode())
        _, self._text_rows = layout(*tty.size())
        self._shown_at = time.monotonic()  # when the present frame was due

    @property
    def _due(self) -> float:
        return self._shown_at + float(self._session.frame_seconds)

    def run(self) -> None:
        session, terminal, stale = self._session, self._terminal, True
        self._shown_at = moment = time.monotonic()
        while not (session.finished or terminal.ended_by):
            if terminal.disturbed:
                self._resize()
                stale = True
            if session.running and session.target is None and time.monotonic() >= self._due:
                late = time.monotonic() - self._due > _MOST_CATCHING_UP
                self._shown_at = moment = time.monotonic() if late else self._due
                session.tick()
            if session.target is not None:
                stale = True
                self._work()
            if stale and not session.finished:
                self._draw(busy=session.target is not None)
                if self._recorder and session.target is None and not self._recorder.note(moment):
                    continue  # to draw the news of a failure
            stale = not session.finished and self._wait()
            moment = time.monotonic()
        if self._recorder:
            self._recorder.note(moment)
            self._recorder.release(self._shown_at if session.running else moment, last=True)
        if session.ran_out:
            terminal.wait(float(session.scene.time.hold or 0))

    def _resize(self) -> None:
        self._terminal.disturbed = False
        size = tty.size()
        cells, self._text_rows = self._layout(*size)
        self._session.resize(cells)
        self._display.resize(*size)

    def _draw(self, busy: bool) -> None:
        self._display.report_hovering(bool(self._session.editor.stamp))
        self._display.show(self._screen.draw(self._text_rows, busy), self._session.colormap)

    def _work(self, keys_waiting_since: float | None = None) -> None:
        drawn = time.monotonic()
        began = keys_waiting_since or drawn

        def watch(_: progress.Task | None) -> None:
            nonlocal drawn
            now = time.monotonic()
            if now - began > _PATIENCE and (keys_waiting_since or self._terminal.wants_attention()):
                raise _Interrupted
            if now - drawn > _STATUS_INTERVAL:
                self._draw(busy=True)
                drawn = time.monotonic()

        jumping = self._session.jumping
        with suppress(_Interrupted), progress.watching(watch):
            self._session.work()
        if jumping:
            self._shown_at = time.monotonic()

    def _wait(self) -> bool:
        """Sleep until the next frame is due, or something happens; say whether it did."""
        session, was_running = self._session, self._session.running
        timeout = None
        if session.target is not None:
            timeout = 0.0
        elif session.running:
            if self._recognize_until(self._due):
                return True
            timeout = self._due - time.monotonic()
        elif session.editor.cursor and self._recognize_until(time.monotonic() + _GLANCE):
            return True
        if session.saving:
            timeout = _STATUS_INTERVAL if timeout is None else min(timeout, _STATUS_INTERVAL)
        events, typed_at = self._terminal.wait(timeout), time.monotonic()
        for number, event in enumerate(events):
            if number and session.target is not None:
                self._work(typed_at)  # a key should act on what the last brought about
            controls.handle(session, event)
            if session.finished:
                break
        if session.running and not was_running:
            self._shown_at = time.monotonic()
        return session.check_saving() or bool(events)

    def _recognize_until(self, deadline: float) -> bool:
        """Spend spare time on learning what the pattern is; say whether that just ended."""
        recognition = self._session.recognition
        return recognition is not None and recognition.work_until(
            lambda: time.monotonic() > deadline - _SPARE or self._terminal.wants_attention()
        )
