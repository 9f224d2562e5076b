"""The session as a screen of characters."""

from itertools import product

import numpy as np

from golrec.player.editor import Stamp
from golrec.player.session import Session, SessionFrames
from golrec.player.status import STATUS_LINES, help_lines, status_lines
from golrec.render.band import Band, Legend, legend_of
from golrec.render.colormap import CURSOR, CURSOR_ON_LIFE, OFF_BOARD, TEXT, Colormap
from golrec.render.elements import Column, Leaf
from golrec.render.figure import Figure, FixedShapes, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.marks import MarksLayer
from golrec.render.shapes import Shape, Typeface
from golrec.render.text.canvas import TextCanvas
from golrec.render.text.cells import GlyphCells, GlyphGrid
from golrec.render.text.glyphs import GLYPH_SETS, enlarged, pooled
from golrec.render.text.screen import FOLLOWER, Screen, lines_of_text, stacked
from golrec.render.title import TitleLayer
from golrec.scene.camera import Camera
from golrec.scene.content import Content
from golrec.scene.options import TerminalOptions
from golrec.util.arrays import Array, Bytes, extent
from golrec.util.geometry import Box

# Without colour, a stamp has characters of its own, by which dots of a character it holds.
_STAMP_CHARACTERS = {"half": " ',:", "block": " o", "dots": " o", "ascii": " o"}
_CORNERS = "┌┐└┘"  # of a stamp

_CAPTION_FROM, _LEGEND_FROM = 8, 12  # rows of the terminal
_MOST_LEGEND_ROWS = 2
_MOST_OF_THE_ROWS = 3  # they take at most one part in so many


class SessionScreen:
    """The drawer of the player's screen: a figure, with the player's words below it."""

    def __init__(self, session: Session, in_color: bool, unicode: bool) -> None:
        self._session, self._in_color, self._unicode = session, in_color, unicode
        viewport = session.viewport
        self._frames = SessionFrames(session, lambda _: [viewport.grid.window])
        self._picture: Screen | None = None
        self._captions: Captions | None = None

    def draw(self, text_rows: int, busy: bool = False) -> Screen:
        """Return the screen. While the world is `busy`, only the words are made anew."""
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
        """Draw the figure of the cells, their marks and the caption."""
        session, viewport, colormap = self._session, self._session.viewport, self._session.colormap
        frame, (width, rows) = self._frames.frame(viewport.camera()), viewport.size
        if not (self._captions and self._captions.width == width):
            self._captions = Captions(session.content, colormap, width, self._in_color)
        tree = Column(Leaf("cells", stretches=True), Leaf("captions", height=caption_rows))
        boxes = dict(tree.place(Box(0, 0, width, rows + caption_rows)))
        cells = _ViewportCells(boxes["cells"], session, self._in_color, self._unicode)
        layers: list[GlyphCells | ShapeLayer] = [cells, MarksLayer(cells.box, cells, Typeface())]
        if frame.moment.title:
            layers.append(TitleLayer(cells.box, colormap, Typeface()))
        shapes = self._captions.shapes(frame, boxes["captions"])
        layers.append(FixedShapes(boxes["captions"], colormap, Typeface(), shapes))
        figure = Figure(width, rows + caption_rows, colormap, tuple(layers))
        terminal = TerminalOptions(viewport.glyphs, "auto" if self._in_color else "none")
        return TextCanvas(figure, terminal).draw([frame])


class _ViewportCells(GlyphCells):
    """The cells in the player's viewport, with the cursor, a stamp and the edges of a board."""

    def __init__(self, box: Box, session: Session, in_color: bool, unicode: bool) -> None:
        super().__init__(box, session.colormap, 0, in_color)
        self._session, self._viewport, self._unicode = session, session.viewport, unicode

    def grid(self, camera: Camera) -> GlyphGrid:
        return self._viewport.grid

    def screen(self, frame: Frame) -> Screen:
        stamp, counts = self._session.editor.stamp, next(iter(frame.counts.values()), None)
        (dots,) = frame.color_indices.values()
        screen = self._with_stamp(dots, counts, stamp) if stamp else self._with_cursor(dots, counts)
        return screen.framed(self.box)

    def _with_cursor(self, dots: Bytes, counts: Array | None) -> Screen:
        viewport, cursor = self._viewport, self._session.editor.cursor
        if not (cursor and viewport.sees(cursor)):
            return self._on_board(dots, counts)
        (x, y), box = cursor, viewport.box()
        place = y - box.y, x - box.x
        alive = dots[place] >= self.colormap.first_solid
        if self._in_color and viewport.glyphs in ("half", "block"):
            dots = dots.copy()
            dots[place] = CURSOR_ON_LIFE if alive else CURSOR
            return self._on_board(dots, counts)
        screen = self._on_board(dots, counts)
        column, row = viewport.character_at(x, y)
        screen.characters[row, column] = ord("@" if alive else "+")
        if counts is not None:  # a count's ground would drown it
            screen.background[row, column] = 0
        screen.foreground[row, column] = TEXT
        return screen

    def _with_stamp(self, dots: Bytes, counts: Array | None, stamp: Stamp) -> Screen:
        viewport, glyph_set = self._viewport, GLYPH_SETS[self._viewport.glyphs]
        seen, held = viewport.box().moved(-stamp.box.x, -stamp.box.y), np.zeros_like(dots)
        held[stamp.cells.within(seen).dots(seen, viewport.zoom)] = 1
        alive = dots >= self.colormap.first_solid
        dots = np.where(held, np.where(alive, CURSOR_ON_LIFE, CURSOR), dots).astype(np.uint8)
        held = enlarged(held, viewport.magnification)
        shapes = pooled(held, glyph_set.across, glyph_set.down).repeat(glyph_set.columns, 1)
        screen = self._on_board(dots, counts, shapes != 0)
        if self._in_color:
            return screen
        if viewport.glyphs == "half":
            shapes = held[::2] + 2 * held[1::2]
        for shape, character in enumerate(_STAMP_CHARACTERS.get(viewport.glyphs, "")[1:], 1):
            screen.characters[shapes == shape] = ord(character)
        box, symbols = viewport.characters_of(stamp.box), _CORNERS if self._unicode else "++++"
        corners = product((box.y - 1, box.bottom), (box.x - 1, box.right))
        for (row, column), symbol in zip(corners, symbols, strict=True):
            if extent(screen.characters).contains(Box(column, row, 1, 1)):
                screen.characters[row, column] = ord(symbol)
        return screen

    def _on_board(self, dots: Bytes, counts: Array | None, stamped: Array | None = None) -> Screen:
        """Return the dots as glyphs. Only characters that are `stamped` show off the board."""
        pattern, viewport = self._session.pattern, self._viewport
        screen, clip = self._glyphs(dots, counts, viewport.grid), pattern.clip
        board = pattern.board.box if pattern.board else None
        if clip and clip.has_ended and not clip.has_points:
            board = clip.view
        if not board or board.contains(viewport.box()):
            return screen
        # Beyond the edges there are no dead cells, so it is shaded.
        outside = np.ones(screen.characters.shape, bool)
        seen = board.intersection(viewport.box())
        if seen.area:
            outside[viewport.characters_of(seen).slices_in(extent(outside))] = False
        screen.characters[outside if stamped is None else outside & ~stamped] = ord(" ")
        if viewport.glyphs != "dots":
            screen.background[outside] = OFF_BOARD
        return screen


class Captions:
    """The caption and the legend, with room for any caption, so the cells keep their place."""

    def __init__(self, content: Content, colormap: Colormap, width: int, in_color: bool) -> None:
        scene, faces, self.width = content.scene, (Typeface(), Typeface()), width
        legend = legend_of(colormap, in_color) if scene.look.status is not False else Legend()
        self._captions = Band(faces, width, (scene.look.caption, *content.captions), False)
        self._legend = Band(faces, width, (), any(legend), legend, most_rows=_MOST_LEGEND_ROWS)
        # The player has a status line of its own, so a row with only the band's is left out.
        self._status_rows = 1 if self._legend.height > 1 else 0
        self._tree = Column(
            Leaf("caption", height=self._captions.height),
            Leaf("legend", height=self._legend.height - self._status_rows),
        )

    def rows_within(self, rows: int) -> int:
        most, both = rows // _MOST_OF_THE_ROWS, self._tree.height_at(self.width)
        if rows >= _LEGEND_FROM and both <= most:
            return both
        return min(self._captions.height, most) if rows >= _CAPTION_FROM else 0

    def shapes(self, frame: Frame, box: Box) -> list[Shape]:
        """Return both from the top of a box, which cuts off what has no room."""
        boxes = dict(self._tree.place(box._replace(height=self._tree.height_at(box.width))))
        caption = self._captions.shapes(frame.moment.caption, frame, *boxes["caption"].corner)
        legend_box = boxes["legend"].moved(0, -self._status_rows)
        return [*caption, *self._legend.legend_shapes(frame, *legend_box.corner)]
