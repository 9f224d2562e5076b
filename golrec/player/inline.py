"""Drawing in place below the prompt, with plain ANSI. The cursor rests at the top-left."""

from golrec.player.terminal import ERASE_BELOW, Terminal
from golrec.render.ansi import HIDE_CURSOR, SHOW_CURSOR, AnsiWriter, cursor_up
from golrec.render.look import Look
from golrec.render.screen import Screen

# Frames are still drawn for the old size until news of a resize comes. They must not wrap, and the
# cursor must find its way back even if it ran into an edge.
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


class InlineDisplay:
    def __init__(self, terminal: Terminal, colors: str) -> None:
        self.in_color = colors != "none"
        self._terminal, self._colors = terminal, colors
        self._look: Look | None = None
        self._shown: Screen | None = None

    def enter(self) -> None:
        self._terminal.write(HIDE_CURSOR)

    def leave(self) -> None:
        rows = 0 if self._shown is None else len(self._shown.characters)
        self._terminal.write("\r\n" * rows + SHOW_CURSOR)
        self._shown = None

    def report_hovering(self, wanted: bool) -> None:
        """The mouse is left to the terminal."""

    def resize(self, columns: int, rows: int) -> None:
        self._look = None

    def show(self, screen: Screen, look: Look) -> None:
        shown = self._shown
        if look is self._look and shown and shown.characters.shape == screen.characters.shape:
            if changes := self._writer.changes(screen, shown, relative=True):
                self._write(_SAVE_CURSOR + changes + _RESTORE_CURSOR)
        else:
            self._writer: AnsiWriter = AnsiWriter(look, self._colors)
            back = "\r" + cursor_up(len(screen.characters) - 1)
            self._write(ERASE_BELOW + self._writer.whole(screen) + back)
        self._shown, self._look = screen, look

    def _write(self, text: str) -> None:
        self._terminal.write(_WRAP_OFF + text + _WRAP_ON)
