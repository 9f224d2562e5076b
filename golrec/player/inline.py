"""Drawing in place below the prompt, with plain ANSI. The cursor rests at the top-left."""

from golrec.player.terminal import Terminal
from golrec.render.ansi import HIDE_CURSOR, SHOW_CURSOR, AnsiWriter, cursor_up
from golrec.render.glyphs import Screen
from golrec.render.look import Look

_ERASE_BELOW = "\x1b[J"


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

    def resize(self, columns: int, rows: int) -> None:
        self._look = None

    def show(self, screen: Screen, look: Look) -> None:
        shown = self._shown
        if look is self._look and shown and shown.characters.shape == screen.characters.shape:
            self._terminal.write(self._writer.changes(screen, shown, relative=True))
        else:
            self._writer: AnsiWriter = AnsiWriter(look, self._colors)
            back = "\r" + cursor_up(len(screen.characters) - 1)
            self._terminal.write("\r" + _ERASE_BELOW + self._writer.whole(screen) + back)
        self._shown, self._look = screen, look
