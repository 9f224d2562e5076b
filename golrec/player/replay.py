"""Playing a recording with its timing."""

import re
import sys
import time
from fractions import Fraction
from itertools import islice

from golrec.player import terminal as tty
from golrec.player.recordings import Recording
from golrec.render.ansi import CLEAR, HIDE_CURSOR, HOME, RESET, SHOW_CURSOR
from golrec.util import values
from golrec.util.errors import warn

_SLOWEST, _FASTEST = 0.001, 1_000_000
SPEED = values.number(str(_SLOWEST), _FASTEST)
_NORMALLY_ON = {"7", "25"}  # wrapping, and the cursor
_SHORTEST_LAP = 0.02  # seconds, so that looping an instant recording does not spin


def replay(name: str, speed: Fraction, loop: bool) -> int:
    """Returns the exit status."""
    recording, terminal = Recording(name), tty.Terminal()
    size = tty.size()
    if sys.stdout.isatty() and (recording.size[0] > size[0] or recording.size[1] > size[1]):
        warn(
            "the recording is {}x{}, but this terminal is only {}x{}".format(*recording.size, *size)
        )
    player = _Replay(recording, terminal, float(speed), loop)
    with terminal.listening(), terminal.showing(player):
        while player.play_once() and player.loop and player.wait_until(_SHORTEST_LAP):
            pass
    return terminal.exit_status


class _Replay:
    def __init__(
        self, recording: Recording, terminal: tty.Terminal, speed: float, loop: bool
    ) -> None:
        self.loop = loop
        self._recording, self._terminal, self._speed = recording, terminal, speed
        self._paused = self._wiped = False
        self._modes: set[str] = set()
        self._position = self._checked_at = 0.0  # seconds into the recording, and by the clock

    def enter(self) -> None:
        self._terminal.write(HIDE_CURSOR)
        self._checked_at = time.monotonic()
        self._wiped = self._position > 0  # back from Ctrl-Z, with the shell's text on the screen

    def leave(self) -> None:
        # A cast of a full-screen program may be stopped before it has undone its modes.
        self._terminal.write("".join(f"\x1b[?{mode}l" for mode in sorted(self._modes)) + "\x1b[r")
        self._modes.clear()
        self._terminal.write(f"{RESET}\x1b[{self._recording.size[1]};1H\r\n{SHOW_CURSOR}")

    def play_once(self) -> bool:
        """Whether it reached the end."""
        self._position = 0
        for number, (seconds, text) in enumerate(self._recording.cues()):
            if not self.wait_until(seconds):
                return False
            if self._wiped:
                self._wiped = False
                self._write(CLEAR + HOME)
                for cue in islice(self._recording.cues(), number):
                    self._write(cue.text)
            self._write(text)
        return True

    def _write(self, text: str) -> None:
        for numbers, switch in re.findall(r"\x1b\[\?([0-9;]+)([hl])", text):
            modes = set(numbers.split(";")) - _NORMALLY_ON
            self._modes = self._modes | modes if switch == "h" else self._modes - modes
        self._terminal.write(text)

    def wait_until(self, position: float) -> bool:
        """Whether to go on."""
        while True:
            left = (position - self._position) / self._speed
            events = self._terminal.wait(None if self._paused else left)
            now = time.monotonic()
            self._position += (now - self._checked_at) * self._speed * (not self._paused)
            self._checked_at = now
            for key in events:
                self._paused ^= key == " "
                self.loop ^= key == "l"
                factor = 2 if key in ("+", "=") else 0.5 if key in ("-", "_") else 1
                self._speed = min(max(self._speed * factor, _SLOWEST), _FASTEST)
            if self._terminal.ended_by or "q" in events:
                return False
            if self._position >= position and not self._paused:
                return True
