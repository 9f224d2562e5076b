"""Playing a recording with its timing."""

import re
import time
from fractions import Fraction

from golrec.player import keys
from golrec.player import terminal as tty
from golrec.player.replay.recordings import Cue, Recording, open_recording
from golrec.player.replay.seeking import Index
from golrec.render.text.ansi import HIDE_CURSOR, HOME, RESET, SHOW_CURSOR
from golrec.util import values
from golrec.util.errors import warn

_SLOWEST, _FASTEST = 0.001, 1_000_000
SPEED = values.number(str(_SLOWEST), _FASTEST)
_SPEED_KEYS = {"+": 2, "=": 2, "-": 0.5, "_": 0.5}
_SEEK_KEYS = {"right": 5, "left": -5, "up": 60, "down": -60}  # seconds
_SHORTEST_LAP = 0.02  # seconds, so that looping an instant recording does not spin
_SEEK_GLIMPSE = 0.25  # seconds between pictures of how far a long seek has come

_NORMALLY_ON = {"7", "25", "2004"}  # wrapping, the cursor, and bracketed paste
_MODE_SWITCH = re.compile(r"\x1b\[\?([0-9;]+)([hl])")
_ENDS_BRACKETED_PASTE = re.compile(r"\x1bc|\x1b\[\?[0-9;]*2004")
_MAY_BE_QUERY = re.compile(r"\x1b(?!\[[0-9;]*[mHJKA-D]|\[\?25[hl])")
# Other ways of reporting keys would hide ours, and the status query is kept for the very end.
_WITHHELD = re.compile(rf"\x1b\[(?:[<=>][0-9;]*u|>[0-9;]*m)|{re.escape(keys.STATUS_QUERY)}")
# Margins, insertion, wrapping, the character set and colours, as a terminal starts with them.
_USUAL_SETTINGS = f"\x1b[r\x1b[4l\x1b[?7h\x1b(B\x0f{RESET}"


def replay(name: str, speed: Fraction, loop: bool) -> int:
    """Return the exit status."""
    terminal, (columns, rows) = tty.Terminal(), tty.size()
    with open_recording(name) as recording:
        width, height = recording.largest_size
        if terminal.on_screen and (width > columns or height > rows):
            warn(f"the recording is {width}x{height}, but this terminal is only {columns}x{rows}")
        display = _Display(terminal, recording.start)
        with terminal.listening(), terminal.showing(display):
            _Replay(recording, display, float(speed), loop).run()
    return terminal.exit_status


class _Display:
    """The terminal as a recording writes to it, with what must be undone afterwards."""

    def __init__(self, terminal: tty.Terminal, shown: Cue) -> None:
        self.lost = False  # the shell has had the screen since it was last drawn
        self.terminal, self.shown = terminal, shown
        self._modes: set[str] = set()
        self._may_have_asked = False

    def __enter__(self) -> None:
        self.terminal.write(HIDE_CURSOR)

    def __exit__(self, *_error: object) -> None:
        self.lost = True
        _, rows = self.shown.size
        self.terminal.write(f"{self._undoing()}\x1b[{rows};1H\r\n{SHOW_CURSOR}")
        if self._may_have_asked:
            self.terminal.discard_answers()

    def write(self, cue: Cue) -> None:
        self.shown, text = cue, cue.text
        for numbers, switch in _MODE_SWITCH.findall(text):
            modes = set(numbers.split(";")) - _NORMALLY_ON
            self._modes = self._modes | modes if switch == "h" else self._modes - modes
        if self.terminal.on_screen and _MAY_BE_QUERY.search(text):
            self._may_have_asked = True
            text = _WITHHELD.sub("", text)
            if _ENDS_BRACKETED_PASTE.search(text):
                text += tty.PASTE_ON
        self.terminal.write(text)

    def redraw(self, cue: Cue) -> None:
        self.shown, self.lost = cue, False
        self.terminal.write(self._undoing() + HIDE_CURSOR + HOME + tty.ERASE_BELOW + cue.text)

    def _undoing(self) -> str:
        """Return the text that undoes the modes which a stopped cast has left on."""
        modes, self._modes = sorted(self._modes), set()
        return "".join(f"\x1b[?{mode}l" for mode in modes) + _USUAL_SETTINGS


class _Replay:
    """The playing of one recording.

    The clock and the keys move a position, and the screen follows.
    """

    def __init__(self, recording: Recording, display: _Display, speed: float, loop: bool) -> None:
        self._recording, self._terminal, self._display = recording, display.terminal, display
        self._speed, self._loop = speed, loop
        self._index = Index(recording)
        self._paused = self._seeking = self._finished = False
        self._position = self._sought = 0.0  # seconds into the recording
        self._checked_at = time.monotonic()
        self._read_on()

    def run(self) -> None:
        while not (self._finished or self._terminal.ended_by):
            spare = self._advance()
            if spare != 0 and self._terminal.on_screen and not self._index.is_complete:
                self._index.extend()
                spare = 0
            self._wait(spare)

    def _read_on(self) -> None:
        self._cues = self._recording.cues(self._display.shown)
        self._upcoming = next(self._cues, None)

    def _advance(self) -> float | None:
        """Do what is due, and return the seconds until more is, or None for never."""
        cue = self._upcoming
        due = cue.seconds if cue else self._recording.seconds
        if self._loop and not cue:
            due = max(due, _SHORTEST_LAP)
        if self._seeking:
            self._approach()
        elif due > self._position or (self._paused and not cue):
            return None if self._paused else (due - self._position) / self._speed
        elif cue:
            self._display.write(cue)
            self._upcoming = next(self._cues, None)
        elif self._loop:
            self._position = self._sought = 0
            self._display.shown = self._recording.start
            self._read_on()
        else:
            self._finished = True
        return 0

    def _approach(self) -> None:
        index, shown = self._index, self._display.shown
        deadline = time.monotonic() + _SEEK_GLIMPSE
        while index.reached <= self._position and time.monotonic() < deadline:
            index.extend()
        shortcut = index.shortcut(min(self._position, max(index.reached, 0)))
        if self._display.lost or self._position < shown.seconds or shortcut.offset > shown.offset:
            self._display.redraw(shortcut)
            self._read_on()
        self._seeking, self._checked_at = index.reached <= self._position, time.monotonic()

    def _wait(self, seconds: float | None) -> None:
        events = self._terminal.wait(seconds)
        now = time.monotonic()
        if self._display.lost:  # back from Ctrl-Z
            self._seek(self._position)
        elif not (self._paused or self._seeking):
            self._position += (now - self._checked_at) * self._speed
        self._checked_at = now
        for event in events:
            if isinstance(event, str):
                self._press(event)

    def _press(self, key: str) -> None:
        if self._upcoming and self._upcoming.seconds <= self._position and not self._seeking:
            # The terminal lags behind the clock, and a key is about what can be seen.
            self._position = max(self._display.shown.seconds, self._sought)
        if key == " ":
            self._paused = not self._paused
        elif key == "l":
            self._loop = not self._loop
        elif key == "q":
            self._finished = True
        elif key in _SPEED_KEYS:
            self._speed = min(max(self._speed * _SPEED_KEYS[key], _SLOWEST), _FASTEST)
        elif key == "n":
            self._paused = True
            self._position = self._sought = self._recording.next_frame(self._position)
        elif key == "b":
            self._paused = True
            self._seek(self._recording.previous_frame(self._position))
        elif key in _SEEK_KEYS:
            self._seek(self._position + _SEEK_KEYS[key])
        elif key.isdecimal():
            self._seek(self._recording.seconds * int(key) / 10)

    def _seek(self, seconds: float) -> None:
        self._position = self._sought = min(max(seconds, 0), self._recording.seconds)
        self._seeking = True
