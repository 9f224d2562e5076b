"""Where the player's screens are shown, and the display that needs only plain ANSI."""

from abc import abstractmethod
from contextlib import AbstractContextManager

from golrec.player.terminal import ERASE_BELOW, Terminal
from golrec.render.colormap import Colormap
from golrec.render.text.ansi import HIDE_CURSOR, SHOW_CURSOR, AnsiWriter, cursor_up
from golrec.render.text.screen import Screen

# Frames are still drawn for the old size until news of a resize comes. They must not wrap, and the
# cursor must find its way back even if it ran into an edge.
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


class Display(AbstractContextManager[None]):
    """A part of the terminal that shows screens. Where it can, it writes only what has changed."""

    def __init__(self, terminal: Terminal, colors: str) -> None:
        self.in_color = colors != "none"
        self.terminal, self._colors = terminal, colors
        self._colormap: Colormap | None = None
        self._shown: Screen | None = None

    def resize(self, columns: int, rows: int) -> None:
        self._colormap = None

    def report_hovering(self, wanted: bool) -> None:
        """Have the mouse also report moves with no button held, if the display takes the mouse."""

    def show(self, screen: Screen, colormap: Colormap) -> None:
        shown = self._shown
        if colormap is not self._colormap:
            self._writer, shown = AnsiWriter([colormap], self._colors), None
        if shown and shown.characters.shape != screen.characters.shape:
            shown = None
        self._write(screen, shown)
        self._shown, self._colormap = screen, colormap

    @abstractmethod
    def _write(self, screen: Screen, before: Screen | None) -> None:
        """Write what differs from the screen before, or all if there is none."""


class InlineDisplay(Display):
    """A display below the prompt. The cursor rests at its top-left."""

    def __enter__(self) -> None:
        self.terminal.write(HIDE_CURSOR)

    def __exit__(self, *_: object) -> None:
        rows = 0 if self._shown is None else len(self._shown.characters)
        self.terminal.write("\r\n" * rows + SHOW_CURSOR)
        self._shown = None

    def _write(self, screen: Screen, before: Screen | None) -> None:
        if before is None:
            back = "\r" + cursor_up(len(screen.characters) - 1)
            text = ERASE_BELOW + self._writer.whole(screen) + back
        elif changes := self._writer.changes(screen, before, relative=True):
            text = _SAVE_CURSOR + changes + _RESTORE_CURSOR
        else:
            return
        self.terminal.write(_WRAP_OFF + text + _WRAP_ON)
