"""The session as a screen of characters."""

from itertools import product

import numpy as np

from golrec.player.captions import Captions
from golrec.player.editor import Stamp
from golrec.player.session import Session, SessionFrames
from golrec.player.status import STATUS_LINES, help_lines, status_lines
from golrec.render import glyphs
from golrec.render.characters import CharacterDrawer, cell_screen, enlarged
from golrec.render.console import projection
from golrec.render.frame import Frame
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.labels import mark_shapes
from golrec.render.layout import Characters
from golrec.render.look import CURSOR, CURSOR_ON_LIFE, OFF_BOARD, TEXT
from golrec.render.screen import FOLLOWER, Screen, lines_of_text, stacked
from golrec.util.arrays import Array, Bytes, extent
from golrec.util.geometry import Box

# Without colour, a stamp has characters of its own, by which dots of a character it holds.
_STAMP_CHARACTERS = {"half": " ',:", "block": " o", "dots": " o", "ascii": " o"}
_STAMP_CORNERS = "┌┐└┘", "++++"


class SessionScreen:
    def __init__(self, session: Session, in_color: bool, unicode: bool) -> None:
        self._session, self._in_color, self._unicode = session, in_color, unicode
        viewport = session.viewport
        self._frames = SessionFrames(session, lambda _: [viewport.layout.window])
        self._picture: Screen | None = None
        self._captions: Captions | None = None

    def draw(self, text_rows: int, busy: bool = False) -> Screen:
        """While the world is `busy`, only the player's own words are made anew."""
        session = self._session
        width, rows = session.viewport.size
        if session.showing_help:
            return lines_of_text(help_lines(width, rows + text_rows), width)
        own_rows = 0 if session.scene.look.status is False else min(text_rows, STATUS_LINES)
        shape = rows + text_rows - own_rows, width
        if not busy or self._picture is None or self._picture.characters.shape != shape:
            self._picture = self._draw_picture(text_rows - own_rows)
        lines = status_lines(session, width, own_rows, self._unicode, self._in_color)
        words = lines_of_text(lines[-rows - text_rows :], width)
        picture = self._picture.framed(Box(0, 0, width, rows + text_rows - len(words.characters)))
        screen = stacked(picture, words)
        if not self._unicode:
            beyond_ascii = (screen.characters > 127) | (screen.characters == FOLLOWER)
            screen.characters[beyond_ascii] = ord("?")
        return screen

    def _draw_picture(self, caption_rows: int) -> Screen:
        """The cells, their marks and the caption."""
        session, viewport, look = self._session, self._session.viewport, self._session.look
        frame, area = self._frames.frame(viewport.camera()), Box(0, 0, *viewport.size)
        screen = self._draw_cells(frame).framed(area)
        drawer = CharacterDrawer(look, self._in_color, viewport.glyphs != "ascii")
        if marks := frame.moment.marks:
            project = projection(viewport.layout)
            drawer.draw(screen, mark_shapes(marks, project, area, Characters(), look))
        if not caption_rows:
            return screen
        if not (self._captions and self._captions.width == area.width):
            self._captions = Captions(session.scene, look, area.width, self._in_color)
        return stacked(screen, self._captions.draw(frame, caption_rows, drawer))

    def _draw_cells(self, frame: Frame) -> Screen:
        session, viewport = self._session, self._session.viewport
        box, cursor = viewport.box(), session.editor.cursor
        (inks,), counts = frame.inks.values(), next(iter(frame.counts.values()), None)
        if session.editor.stamp:
            return self._with_stamp(inks, counts, session.editor.stamp)
        if not (cursor and box.contains(Box(*cursor, 1, 1))):
            return self._glyphs(inks, counts)
        place = cursor[1] - box.y, cursor[0] - box.x
        alive = inks[place] >= session.look.first_solid
        if self._in_color and viewport.glyphs in ("half", "block"):
            inks = inks.copy()
            inks[place] = CURSOR_ON_LIFE if alive else CURSOR
            return self._glyphs(inks, counts)
        screen = self._glyphs(inks, counts)
        column, row = viewport.character_at(*cursor)
        screen.characters[row, column] = ord("@" if alive else "+")
        screen.background[row, column] *= counts is None  # a count's ground would drown it
        screen.foreground[row, column] = TEXT
        return screen

    def _with_stamp(self, inks: Bytes, counts: Array | None, stamp: Stamp) -> Screen:
        viewport, glyph_set = self._session.viewport, GLYPH_SETS[self._session.viewport.glyphs]
        seen, held = viewport.box().moved(-stamp.box.x, -stamp.box.y), np.zeros_like(inks)
        held[stamp.cells.within(seen).dots(seen, viewport.zoom)] = 1
        alive = inks >= self._session.look.first_solid
        inks = np.where(held, np.where(alive, CURSOR_ON_LIFE, CURSOR), inks).astype(np.uint8)
        held = enlarged(held, viewport.magnification)
        shapes = glyphs.pooled(held, glyph_set.across, glyph_set.down).repeat(glyph_set.columns, 1)
        screen = self._glyphs(inks, counts, shapes != 0)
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
        held = viewport.characters_of(box)
        corners = product((held.y - 1, held.bottom), (held.x - 1, held.right))
        for (row, column), mark in zip(corners, _STAMP_CORNERS[not self._unicode], strict=True):
            if 0 <= row < rows and 0 <= column < width:
                screen.characters[row, column] = ord(mark)

    def _glyphs(self, inks: Bytes, counts: Array | None, stamped: Array | None = None) -> Screen:
        """The characters that are `stamped` show even off the board."""
        session, viewport = self._session, self._session.viewport
        times = viewport.magnification
        screen = cell_screen(inks, counts, viewport.glyphs, session.look, self._in_color, times)
        board = session.pattern.board
        if board and not board.box.contains(viewport.box()):
            self._mark_off_board(screen, board.box, stamped)
        return screen

    def _mark_off_board(self, screen: Screen, board: Box, stamped: Array | None) -> None:
        """Beyond the edges there are no dead cells either, but a shade that shows the board."""
        viewport = self._session.viewport
        outside = np.ones(screen.characters.shape, bool)
        seen = board.intersection(viewport.box())
        if seen.area:
            outside[viewport.characters_of(seen).slices_in(extent(outside))] = False
        screen.characters[outside if stamped is None else outside & ~stamped] = ord(" ")
        if viewport.glyphs != "dots":
            screen.background[outside] = OFF_BOARD
