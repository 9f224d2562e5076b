"""The real terminal: its modes, its size, its keys and the signals that come with it."""

from __future__ import annotations

import codecs
import locale
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from types import FrameType
from typing import Any

from golrec.player import keys
from golrec.util.files import is_closed_pipe, silence

if sys.platform == "win32":
    import msvcrt
else:
    import termios

PASTE_ON, _PASTE_OFF = "\x1b[?2004h", "\x1b[?2004l"
# From the start of the cursor's row. Erasing it all in one go, at the top of the screen, would
# have tmux keep a copy in its history.
ERASE_BELOW = "\r\x1b[K\x1b[C\x1b[J\r"

_POLL = 0.02  # seconds between looks at Windows' keyboard, which cannot be waited for
_HUNG_UP = 1  # SIGHUP, which Windows lacks
_INPUT_FLAGS, _LOCAL_FLAGS, _CHARACTERS = 0, 3, 6  # places in what termios gives
_READ_BYTES = 4096
_USUAL_SIZE = 80, 24
_WITH_256_COLORS = "kitty", "alacritty", "foot", "ghostty"
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP", "SIGCONT", "SIGWINCH")


def speaks_unicode() -> bool:
    if sys.platform == "win32":
        return True
    try:
        locale.setlocale(locale.LC_CTYPE, "")
    except locale.Error:
        return False
    return locale.nl_langinfo(locale.CODESET).lower().replace("-", "") == "utf8"


def color_depth(wanted: str) -> str:
    if wanted != "auto":
        return wanted
    term = os.environ.get("TERM", "")
    if os.environ.get("NO_COLOR") or term.startswith(("dumb", "vt")):
        return "none"
    if os.environ.get("COLORTERM") in ("truecolor", "24bit") or "direct" in term:
        return "truecolor"
    if sys.platform == "win32" and not term:  # its consoles set no TERM
        return "truecolor"
    return "256" if "256" in term or term.endswith(_WITH_256_COLORS) else "16"


def size() -> tuple[int, int]:
    """Return the columns and rows from the terminal itself: exported COLUMNS and LINES go stale."""
    with suppress(OSError, ValueError):  # the latter on Windows, for a redirected sys.stdout
        columns, rows = os.get_terminal_size(sys.stdout.fileno())
        if columns and rows:
            return columns, rows
    return _USUAL_SIZE


class Terminal:
    """The real terminal. Signals only set flags here, so no frame or file is left half made."""

    def __init__(self) -> None:
        self.ended_by = 0  # the signal, once one has asked for the end
        self.disturbed = False  # resized or resumed: all must be drawn again
        self._suspend = self._hung_up = False
        self.on_screen = sys.stdout.isatty()  # which it stops saying once it has hung up
        self._keyboard: int | None = None
        self._taken = ExitStack()  # closing it gives the terminal back to the shell
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._parser = keys.Parser()
        self._read_at = 0.0

    @property
    def exit_status(self) -> int:
        return 128 + self.ended_by if self.ended_by else 0

    @property
    def is_gone(self) -> bool:
        return self.ended_by == _HUNG_UP

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Catch signals. It should outlast the screen for as long as files are being finished."""
        with ExitStack() as undo:
            if sys.platform != "win32":
                self._alarm, bell = os.pipe()
                for end in (self._alarm, bell):
                    os.set_blocking(end, False)
                    undo.callback(os.close, end)
                undo.callback(
                    signal.set_wakeup_fd, signal.set_wakeup_fd(bell, warn_on_full_buffer=False)
                )
                self._keyboard = _open_keyboard(undo) if self.on_screen else None
            for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
                undo.callback(signal.signal, number, signal.signal(number, self._note_signal))
            yield

    def _note_signal(self, number: int, _frame: FrameType | None) -> None:
        name = signal.Signals(number).name
        if name == "SIGTSTP":
            self._suspend = True
        elif name in ("SIGWINCH", "SIGCONT"):
            self.disturbed = True
        else:
            self.ended_by = self.ended_by or number

    @contextmanager
    def showing(self, surface: AbstractContextManager[None]) -> Iterator[None]:
        """Take the terminal for a surface, which is left whenever the shell gets it back."""
        self._surface = surface
        with self._taken:
            self._take()
            yield

    def _take(self) -> None:
        undo, keyboard = self._taken, self._keyboard
        if sys.platform == "win32":
            os.system("")  # has the console start obeying ANSI sequences
        elif keyboard is not None:
            undo.callback(_restore_modes, keyboard, termios.tcgetattr(keyboard))
        undo.enter_context(self._surface)
        if sys.platform != "win32" and keyboard is not None:
            modes = termios.tcgetattr(keyboard)
            modes[_INPUT_FLAGS] &= ~termios.ICRNL  # or a pasted \r\n would be two lines
            modes[_LOCAL_FLAGS] &= ~(termios.ECHO | termios.ICANON)
            modes[_CHARACTERS][termios.VMIN], modes[_CHARACTERS][termios.VTIME] = 1, 0
            termios.tcsetattr(keyboard, termios.TCSANOW, modes)
        undo.callback(self._discard_input, lambda: self._parser.patience > 0)
        if self.on_screen:
            undo.callback(self.write, _PASTE_OFF)
            self.write(PASTE_ON)

    def discard_answers(self) -> None:
        """Wait out the answers to earlier queries, or the shell would get them as typing.

        A terminal answers in order, so they end with the answer to one more query.
        """
        if self.on_screen:
            answered = self._parser.status_answers
            self.write(keys.STATUS_QUERY)
            self._discard_input(lambda: self._parser.status_answers == answered)

    def _discard_input(self, more_is_due: Callable[[], bool]) -> None:
        deadline = time.monotonic() + keys.ANSWER_PATIENCE
        while more_is_due() and not self._hung_up and (left := deadline - time.monotonic()) > 0:
            if self._has_input(left):
                self._parser.feed(self._read())
                deadline = time.monotonic() + keys.ANSWER_PATIENCE
        self._parser = keys.Parser()

    def write(self, text: str) -> None:
        try:
            sys.stdout.buffer.write(text.encode(errors="replace"))
            sys.stdout.buffer.flush()
        except OSError as error:
            if is_closed_pipe(error) or not self.on_screen:
                raise
            self.ended_by = self.ended_by or _HUNG_UP
            silence(sys.stdout)

    def wants_attention(self) -> bool:
        return bool(self.ended_by or self.disturbed or self._suspend) or self._has_input(0)

    def wait(self, seconds: float | None) -> list[keys.Event]:
        """Sleep until a key or a signal comes, or the time is up."""
        events = [] if self.ended_by or self._suspend else self._events(seconds)
        if self._suspend and sys.platform != "win32":
            self._taken.close()
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            while self._in_background() and not self.ended_by:
                signal.raise_signal(signal.SIGSTOP)
            signal.signal(signal.SIGTSTP, handler)
            self._suspend, self.disturbed = False, True
            if not self.ended_by:
                self._take()
        return events

    def _events(self, seconds: float | None) -> list[keys.Event]:
        parser, events = self._parser, []
        if parser.patience:
            seconds = parser.patience if seconds is None else min(seconds, parser.patience)
        while self._has_input(seconds):
            events += parser.feed(self._read())
            self._read_at = time.monotonic()
            if not parser.patience or self.ended_by:
                return events
            seconds = keys.KEY_PATIENCE  # a long paste is read in one go, not a piece a frame
        if time.monotonic() - self._read_at >= parser.patience:
            events += parser.give_up()
        return events

    def _in_background(self) -> bool:
        with suppress(OSError):
            return sys.platform != "win32" and os.tcgetpgrp(sys.stdout.fileno()) != os.getpgrp()
        return False

    def _has_input(self, seconds: float | None) -> bool:
        if sys.platform == "win32":
            if not msvcrt.kbhit():
                time.sleep(_POLL if seconds is None else min(max(seconds, 0), _POLL))
            return msvcrt.kbhit()
        sources = [self._alarm] if self._keyboard is None else [self._alarm, self._keyboard]
        ready = select.select(sources, [], [], None if seconds is None else max(seconds, 0))[0]
        if self._alarm in ready:
            os.read(self._alarm, _READ_BYTES)
        return self._keyboard in ready

    def _read(self) -> str:
        if sys.platform == "win32":
            return keys.from_windows(msvcrt.getwch)
        data = b""
        with suppress(OSError):
            data = os.read(self._keyboard or 0, _READ_BYTES)
        if not data:
            self._hung_up = True
            self.ended_by = self.ended_by or _HUNG_UP
        return self._decoder.decode(data)


def _restore_modes(keyboard: int, modes: list[Any]) -> None:
    if sys.platform != "win32":
        with suppress(termios.error):  # it has hung up
            termios.tcsetattr(keyboard, termios.TCSAFLUSH, modes)


def _open_keyboard(undo: ExitStack) -> int | None:
    if os.isatty(0):
        return 0
    # The pattern came through standard input, so the keys are at the terminal's own device.
    if sys.platform != "win32":
        with suppress(OSError):
            keyboard = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY | os.O_NOCTTY)
            undo.callback(os.close, keyboard)
            return keyboard
    return None
