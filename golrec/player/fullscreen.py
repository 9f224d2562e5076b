"""Drawing on the whole terminal with curses, which sends only the characters that changed."""

import curses
import os
from contextlib import suppress

from golrec.player.terminal import Terminal
from golrec.render.ansi import color_numbers
from golrec.render.glyphs import Screen
from golrec.render.look import Look
from golrec.render.strokes import strokes

_MOUSE_ON, _MOUSE_OFF = "\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l"
_MOST_PAIRS = 256  # `color_pair` wraps around above this


def is_usable() -> bool:
    """`initscr` would end the process on a terminal that it does not know."""
    try:
        curses.setupterm()
    except curses.error:
        return False
    return bool(curses.tigetstr("cup"))


class CursesDisplay:
    def __init__(self, terminal: Terminal, colors: str) -> None:
        self._terminal = terminal
        available = curses.tigetnum("colors")
        most = {"none": 0, "16": 16}.get(colors, 256)
        self._colors = max((n for n in (8, 16, 256) if n <= min(available, most)), default=0)
        if available > 256:  # a direct-colour terminal numbers only its first eight as usual
            self._colors = min(self._colors, 8)
        self.in_color = self._colors > 0
        self._has_mouse = bool(curses.tigetstr("kmous"))
        self._window: curses.window | None = None
        self._look: Look | None = None
        self._shown: Screen | None = None
        self._attributes: dict[tuple[int, int], int] = {}
        self._pairs: dict[tuple[int, int], int] = {}

    def enter(self) -> None:
        if self._window is None:
            for name in ("LINES", "COLUMNS"):
                os.environ.pop(name, None)
            self._window = curses.initscr()
            curses.typeahead(-1)  # or a waiting key would leave a frame half drawn
            if self.in_color:
                curses.start_color()
                with suppress(curses.error):
                    curses.use_default_colors()
        self._window.leaveok(True)
        self._window.idcok(False)  # shifting text sideways never pays here, and is slow to rule out
        with suppress(curses.error):
            curses.curs_set(0)
        self._window.refresh()
        self._terminal.write(_MOUSE_ON * self._has_mouse)

    def leave(self) -> None:
        self._terminal.write(_MOUSE_OFF * self._has_mouse)
        with suppress(curses.error):
            curses.endwin()

    def resize(self, columns: int, rows: int) -> None:
        with suppress(curses.error):
            curses.resize_term(rows, columns)
        if self._window:
            self._window.clear()
        self._shown = None

    def show(self, screen: Screen, look: Look) -> None:
        window, shown = self._window, self._shown
        assert window
        if look is not self._look or len(self._pairs) >= self._pair_limit():
            self._numbers = color_numbers(look, self._colors) if self.in_color else {}
            self._look, self._attributes, self._pairs, shown = look, {}, {}, None
        if shown and shown.characters.shape != screen.characters.shape:
            shown = None
        # curses works out the cheapest update itself, so a few long strokes beat many short ones.
        for row, column, _, text, ink, ground in strokes(
            screen, shown, bridge=screen.characters.size
        ):
            try:  # noqa: SIM105 (this is the inner loop)
                window.addstr(row, column, text, self._attribute(ink, ground, look))
            except curses.error:
                pass  # the bottom-right character is drawn, and then reported as an error
        with suppress(curses.error):
            window.refresh()
        self._shown = screen

    def _pair_limit(self) -> int:
        return min(curses.COLOR_PAIRS, _MOST_PAIRS) - 1 if self.in_color else 1

    def _attribute(self, ink: int, ground: int, look: Look) -> int:
        if self.in_color and (ink, ground) not in self._attributes:
            see_through = look.options.transparent and not ground
            colors = self._numbers[ink], -1 if see_through else self._numbers[ground]
            if colors not in self._pairs and len(self._pairs) < self._pair_limit():
                self._pairs[colors] = len(self._pairs) + 1
                with suppress(curses.error):
                    curses.init_pair(self._pairs[colors], *colors)
            self._attributes[ink, ground] = curses.color_pair(self._pairs.get(colors, 1))
        return self._attributes.get((ink, ground), 0)
