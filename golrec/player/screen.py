"""The session as a screen of characters."""

from itertools import product

import numpy as np

from golrec.life.edits import dots_of
from golrec.player import panel
from golrec.player.session import Session
from golrec.player.stamps import Stamp
from golrec.render import glyphs
from golrec.render.frame import Frame, Window
from golrec.render.frame_source import FrameSource, Windows
from golrec.render.glyphs import GLYPH_SETS, Screen
from golrec.render.look import CURSOR, CURSOR_ON_LIFE, OFF_BOARD, TEXT
from golrec.scene.camera import Camera
from golrec.scene.timeline import Moment
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box

# Without colour, a stamp has characters of its own, by which dots of a character it holds.
_STAMP_CHARACTERS = {"half": " ',:", "block": " o", "dots": " o", "ascii": " o"}
_STAMP_CORNERS = "┌┐└┘", "++++"


class SessionFrames:
    """The session's present as a frame. Trails and ages last only while time runs forward."""

    def __init__(self, session: Session, windows: Windows) -> None:
        self._session, self._generation = session, session.generation
        self._source = FrameSource(session.history, session.look, windows, camera_moves=True)

    def frame(self, camera: Camera) -> Frame:
        session = self._session
        if session.jumping and session.generation != self._generation:
            self._source.forget()
        self._generation = session.generation
        return self._source.frame(Moment(session.generation, camera, 0, session.scene.look.caption))


class SessionScreen:
    def __init__(self, session: Session, in_color: bool, unicode: bool) -> None:
        self._session, self._in_color, self._unicode = session, in_color, unicode
        viewport = session.viewport
        self._frames = SessionFrames(session, lambda _: [Window(viewport.box(), viewport.zoom)])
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
        box, cursor = viewport.box(), session.editor.cursor
        (inks,) = self._frames.frame(viewport.camera()).inks.values()
        if session.editor.stamp:
            return self._with_stamp(inks, session.editor.stamp)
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

    def _with_stamp(self, inks: Bytes, stamp: Stamp) -> Screen:
        viewport, glyph_set = self._session.viewport, GLYPH_SETS[self._session.viewport.glyphs]
        seen, held = viewport.box().moved(-stamp.box.x, -stamp.box.y), np.zeros_like(inks)
        held[dots_of(stamp.cells.within(seen), seen, viewport.zoom)] = 1
        alive = inks >= self._session.look.first_solid
        inks = np.where(held, np.where(alive, CURSOR_ON_LIFE, CURSOR), inks).astype(np.uint8)
        shapes = glyphs.pooled(held, glyph_set.across, glyph_set.down).repeat(glyph_set.columns, 1)
        screen = self._glyphs(inks, shapes != 0)
        if self._in_color:
            return screen
        if viewport.glyphs == "half":
            shapes = held[::2] + 2 * held[1::2]
        for shape, character in enumerate(_STAMP_CHARACTERS.get(viewport.glyphs, "")[1:], 1):
            screen.characters[shapes == shape] = ord(character)
        self._mark_corners(screen, stamp.box)
        return screen

    def _mark_corners(self, screen: Screen, box: Box) -> None:
        viewport, (rows, width) = self._session.viewport, screen.characters.shape
        left, top = viewport.character_at(box.x, box.y)
        right, bottom = viewport.character_at(box.right - 1, box.bottom - 1)
        sides = left - 1, right + GLYPH_SETS[viewport.glyphs].columns
        corners = product((top - 1, bottom + 1), sides)
        for (row, column), mark in zip(corners, _STAMP_CORNERS[not self._unicode], strict=True):
            if 0 <= row < rows and 0 <= column < width:
                screen.characters[row, column] = ord(mark)

    def _glyphs(self, inks: Bytes, stamped: Array | None = None) -> Screen:
        """The characters that are `stamped` show even off the board."""
        session, viewport = self._session, self._session.viewport
        screen = glyphs.draw(inks, viewport.glyphs, session.look, self._in_color)
        board = session.pattern.state.board
        if board and not board.box.contains(viewport.box()):
            self._mark_off_board(screen, board.box, stamped)
        return screen

    def _mark_off_board(self, screen: Screen, board: Box, stamped: Array | None) -> None:
        """Beyond the edges there are no dead cells either, but a shade that shows the board."""
        viewport = self._session.viewport
        outside = np.ones(screen.characters.shape, bool)
        seen = board.intersection(viewport.box())
        if seen.area:
            left, top = viewport.character_at(seen.x, seen.y)
            right, bottom = viewport.character_at(seen.right - 1, seen.bottom - 1)
            outside[top : bottom + 1, left : right + GLYPH_SETS[viewport.glyphs].columns] = False
        screen.characters[outside if stamped is None else outside & ~stamped] = ord(" ")
        if viewport.glyphs != "dots":
            screen.background[outside] = OFF_BOARD
