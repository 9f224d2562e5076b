"""The session as a screen of characters."""

import numpy as np

from golrec.player import panel
from golrec.player.session import Session
from golrec.render import glyphs
from golrec.render.glyphs import CURSOR, CURSOR_ON_LIFE, GLYPH_SETS, TEXT, Screen
from golrec.render.painter import Painter
from golrec.util.arrays import Bytes
from golrec.util.geometry import Box

_FRINGE = 16


class Lens:
    """Inks for a window onto the session. Trails and ages last only while time runs forward."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._painter = Painter(session.look, _FRINGE)
        self._generation = session.generation

    def inks(self, size: tuple[int, int] | None = None) -> Bytes:
        session, viewport = self._session, self._session.viewport
        moved_on, self._generation = session.generation - self._generation, session.generation
        if moved_on and session.jumping:
            self._painter.forget()
        return self._painter.paint(
            session.history.world, viewport.box(size), viewport.zoom, moved_on > 0
        )


class Scene:
    def __init__(self, session: Session, in_color: bool, unicode: bool) -> None:
        self._session, self._in_color, self._unicode = session, in_color, unicode
        self._lens = Lens(session)
        self._cells: Screen | None = None

    def draw(self, text_rows: int, busy: bool = False) -> Screen:
        """While the world is `busy`, only the words are made anew."""
        width, rows = self._session.viewport.size
        if self._session.showing_help:
            return glyphs.text_rows(panel.help_lines(width, rows + text_rows), width)
        if not busy or self._cells is None or self._cells.characters.shape != (rows, width):
            self._cells = self._draw_cells().framed(Box(0, 0, width, rows))
        lines = panel.lines(self._session, width, text_rows, self._unicode)[-rows - text_rows :]
        if not self._unicode:
            lines = [(line.encode("ascii", "replace").decode(), ink) for line, ink in lines]
        cells = self._cells.framed(Box(0, 0, width, rows + text_rows - len(lines)))
        return glyphs.stacked(cells, glyphs.text_rows(lines, width))

    def _draw_cells(self) -> Screen:
        session, viewport = self._session, self._session.viewport
        inks, box, cursor = self._lens.inks(), viewport.box(), session.cursor
        if not (cursor and box.contains(Box(*cursor, 1, 1))):
            return self._glyphs(inks)
        place = cursor[1] - box.y, cursor[0] - box.x
        alive = inks[place] >= session.look.first_solid
        if self._in_color and viewport.glyphs in ("half", "block"):
            inks = inks.copy()
            inks[place] = CURSOR_ON_LIFE if alive else CURSOR
            return self._glyphs(inks)
        screen = self._glyphs(inks)
        column, row = viewport.character_at(*cursor)
        screen.characters[row, column] = ord("@" if alive else "+")
        screen.foreground[row, column] = TEXT
        return screen

    def _glyphs(self, inks: Bytes) -> Screen:
        session, viewport = self._session, self._session.viewport
        screen = glyphs.draw(inks, viewport.glyphs, session.look, self._in_color)
        board = session.pattern.state.board
        if board and not board.box.contains(viewport.box()):
            self._mark_off_board(screen, board.box)
        return screen

    def _mark_off_board(self, screen: Screen, board: Box) -> None:
        """Beyond the edges there are no dead cells either, but a shade that shows the board."""
        viewport = self._session.viewport
        outside = np.ones(screen.characters.shape, bool)
        seen = board.intersection(viewport.box())
        if seen.area:
            left, top = viewport.character_at(seen.x, seen.y)
            right, bottom = viewport.character_at(seen.right - 1, seen.bottom - 1)
            outside[top : bottom + 1, left : right + GLYPH_SETS[viewport.glyphs].columns] = False
        screen.characters[outside] = ord(" ")
        if viewport.glyphs != "dots":
            screen.background[outside] = glyphs.OFF_BOARD
