"""The whole terminal, taken over and handed back by curses.

Cells are written with the same ANSI writer as casts, not through curses' windows: those cannot
show true colour, and their refresh took longer than all the rest of a frame.
"""

import curses
from contextlib import suppress

from golrec.player.display import Display
from golrec.player.terminal import Terminal
from golrec.render.text.ansi import CLEAR, HOME
from golrec.render.text.screen import Screen

_MOUSE_ON, _MOUSE_OFF = "\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l"
_HOVER_ON, _HOVER_OFF = "\x1b[?1003h", "\x1b[?1003l\x1b[?1002h"  # one mode replaces the other


def is_usable() -> bool:
    """Whether curses knows this terminal. If not, `initscr` would end the process."""
    try:
        curses.setupterm()
    except curses.error:
        return False
    return (curses.tigetstr("cup") or b"").startswith(b"\x1b[")


def known_colors(guess: str) -> str:
    """Return the colours that terminfo gives, though it seldom knows of true colour."""
    count = curses.tigetnum("colors")
    most = next((str(depth) for depth in (256, 16, 8) if count >= depth), "none")
    return guess if guess in ("none", "truecolor") and most != "none" else most


class CursesDisplay(Display):
    """A display that takes over the whole terminal."""

    def __init__(self, terminal: Terminal, colors: str) -> None:
        super().__init__(terminal, colors)
        self._has_mouse = bool(curses.tigetstr("kmous"))
        self._hovering = False

    def __enter__(self) -> None:
        curses.initscr().refresh()
        with suppress(curses.error):
            curses.curs_set(0)
        if self._has_mouse:
            self.terminal.write(_MOUSE_ON)

    def report_hovering(self, wanted: bool) -> None:
        if self._has_mouse and wanted != self._hovering:
            self.terminal.write(_HOVER_ON if wanted else _HOVER_OFF)
            self._hovering = wanted

    def __exit__(self, *_: object) -> None:
        self.report_hovering(False)
        if self._has_mouse:
            self.terminal.write(_MOUSE_OFF)
        with suppress(curses.error):
            curses.endwin()

    def resize(self, columns: int, rows: int) -> None:
        with suppress(curses.error):
            curses.resize_term(rows, columns)
        self.terminal.write(CLEAR)
        super().resize(columns, rows)

    def _write(self, screen: Screen, before: Screen | None) -> None:
        if before is None:
            self.terminal.write(HOME + self._writer.whole(screen))
        else:
            self.terminal.write(self._writer.changes(screen, before))
