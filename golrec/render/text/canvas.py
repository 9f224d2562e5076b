"""A figure as the characters of a screen."""

from collections.abc import Iterable
from functools import lru_cache
from math import atan2, floor, tau
from typing import NamedTuple

import numpy as np

from golrec.render.colormap import HINT
from golrec.render.figure import Figure, Frames, ShapeLayer
from golrec.render.shapes import (
    Arrow,
    Curve,
    GridLine,
    Outline,
    Polyline,
    Rectangle,
    Shape,
    Text,
    Veil,
)
from golrec.render.text.cells import GlyphCells
from golrec.render.text.glyphs import BORN, BRAILLE, BRAILLE_DOTS, DIES
from golrec.render.text.screen import COLORMAP_SIZE, FOLLOWER, Screen, blank, in_columns
from golrec.scene.options import TerminalOptions
from golrec.util import limits
from golrec.util.arrays import Array, Ints, cropped, extent
from golrec.util.geometry import Box


class _Symbols(NamedTuple):
    """The characters that lines and swatches are drawn with."""

    lines: str  # across, down, falling, rising, and any other slope
    corners: str
    heads: str  # clockwise from the right
    swatch: str


_UNICODE = _Symbols("─│╲╱·", "┌┐└┘", "→↘↓↙←↖↑↗", "█")
_ASCII = _Symbols("-|\\/.", "++++", ">v<^", "#")


class TextCanvas:
    """A canvas that draws a figure as the screen of a terminal."""

    def __init__(self, figure: Figure[GlyphCells], terminal: TerminalOptions) -> None:
        self.figure, self._terminal = figure, terminal
        self._first_colors = {each: COLORMAP_SIZE * n for n, each in enumerate(figure.colormaps)}

    def draw(self, frames: Frames) -> Screen:
        screen = blank(self.figure.width, self.figure.height)
        for layer in self.figure.layers:
            first_color = self._first_colors[layer.colormap]
            if isinstance(layer, GlyphCells):
                characters, *colors = layer.screen(frames[layer.number])
                cropped(screen.characters, layer.box)[:] = characters
                for own, target in zip(colors, (screen.foreground, screen.background), strict=True):
                    np.add(own, np.uint16(first_color), out=cropped(target, layer.box))
                continue
            if layer.is_opaque:
                cropped(screen.background, layer.box)[:] = first_color
            _CharacterDrawer(layer, screen, first_color, self._terminal).draw(layer.shapes(frames))
        return screen


class _CharacterDrawer:
    """The drawer of a layer's shapes onto a screen, in place."""

    def __init__(
        self, layer: ShapeLayer, screen: Screen, first_color: int, terminal: TerminalOptions
    ) -> None:
        self._colormap, self._clip, self._screen = layer.colormap, layer.box, screen
        self._first_color, self._in_color = first_color, terminal.colors != "none"
        self._symbols = _ASCII if terminal.glyphs == "ascii" else _UNICODE

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Text():
                    self._text(shape)
                case Rectangle(box, color_index) if color_index in self._colormap.by_mark.values():
                    self._fill(box, " ", color_index, color_index)
                case Rectangle(box, color_index):
                    plain = {self._colormap.dies: DIES, self._colormap.born: BORN}
                    symbol = None if self._in_color else plain.get(color_index)
                    self._fill(box, symbol or self._symbols.swatch, color_index)
                case Outline():
                    self._outline(shape)
                case Arrow():
                    self._arrow(shape)
                case GridLine(box, color_index):
                    self._fill(box, self._symbols.lines[1 if box.height > 1 else 0], color_index)
                case Curve():
                    self._curve(shape)
                case Veil(box, clear, _):
                    cropped(self._screen.foreground, box)[:] = self._first_color + HINT
                    cropped(self._screen.background, box)[:] = self._first_color
                    self._fill(clear, " ", 0)

    def _curve(self, curve: Curve) -> None:
        """Draw a line in braille dots; or in its own symbol, where colour cannot tell it apart."""
        columns, rows, dots = _braille_of(curve.line)
        clip = self._clip
        seen = (columns >= clip.x) & (columns < min(curve.right, clip.right))
        seen &= (rows >= clip.y) & (rows < clip.bottom)
        where, characters = (rows[seen], columns[seen]), self._screen.characters
        if self._in_color and self._symbols is _UNICODE and not curve.line.dashes:
            under = np.where(characters[where] >> 8 == BRAILLE >> 8, characters[where], BRAILLE)
            characters[where] = under | dots[seen]
        else:
            characters[where] = ord(curve.line.symbol)
        self._screen.foreground[where] = self._first_color + curve.color_index

    def _fill(self, box: Box, character: str, color_index: int, ground: int = 0) -> None:
        if (seen := box.intersection(self._clip)).area:
            where = self._vacated(seen)
            self._screen.characters[where] = ord(character)
            self._screen.foreground[where] = self._first_color + color_index
            self._screen.background[where] = self._first_color + ground

    def _text(self, text: Text) -> None:
        codes = [*map(ord, in_columns(text.words))]
        if (seen := Box(text.x, text.y, len(codes), 1).intersection(self._clip)).area:
            first, end = seen.x - text.x, seen.right - text.x
            if codes[first] == FOLLOWER:
                codes[first] = ord(" ")
            if codes[end : end + 1] == [FOLLOWER]:
                codes[end - 1] = ord(" ")
            where = self._vacated(seen)
            self._screen.characters[where] = codes[first:end]
            self._screen.foreground[where] = self._first_color + text.color_index

    def _vacated(self, box: Box) -> tuple[slice, slice]:
        """Return where a box lies, once no half of a wide character is left beside it."""
        rows = self._screen.characters[box.y : box.bottom]
        rows[rows[:, box.x] == FOLLOWER, box.x - 1] = ord(" ")
        after = rows[:, box.right : box.right + 1]
        after[after == FOLLOWER] = ord(" ")
        return box.slices_in(extent(self._screen.characters))

    def _outline(self, outline: Outline) -> None:
        box, (level, upright, *_) = outline.box, [*self._symbols.lines]
        for side, symbol in zip(outline.sides(), (level, level, upright, upright), strict=True):
            self._fill(side, symbol, outline.color_index)
        corners = ((x, y) for y in (box.y - 1, box.bottom) for x in (box.x - 1, box.right))
        for corner, symbol in zip(corners, self._symbols.corners, strict=True):
            self._fill(Box(*corner, 1, 1), symbol, outline.color_index)

    def _arrow(self, arrow: Arrow) -> None:
        """Draw an arrow a character short, so that the cell which it points at stays in sight."""
        (x0, y0), (x1, y1) = (map(floor, end) for end in (arrow.tail, arrow.tip))
        dx, dy, clip, heads = x1 - x0, y1 - y0, self._clip, self._symbols.heads
        length = max(abs(dx), abs(dy), 1)
        level, upright, falling, rising, sloping = [*self._symbols.lines]
        line = level if not dy else upright if not dx else sloping
        if dx and abs(dx) == abs(dy):
            line = falling if dx == dy else rising
        # A character is twice as high as it is wide.
        head = heads[round(atan2(2 * dy, dx) / tau * len(heads)) % len(heads)]
        # Only the steps that can be on the screen are taken; a close view makes very many.
        start, way, edges = (x0, dx, (clip.x, clip.right))
        if abs(dy) > abs(dx):
            start, way, edges = y0, dy, (clip.y, clip.bottom)
        near, far = sorted(edge - start if way >= 0 else start - edge for edge in edges)
        for step in range(max(near, 0), min(far + 1, length)):
            place = Box(x0 + round(step * dx / length), y0 + round(step * dy / length), 1, 1)
            self._fill(place, head if step == length - 1 else line, arrow.color_index)


@lru_cache(2 * limits.CHART_LINES)
def _braille_of(line: Polyline) -> tuple[Ints, Ints, Array]:
    """Return the column and the row of each character that a line crosses, and its dots there."""
    xs, ys, _ = line.samples(spacing=0.2)
    across, down = (2 * xs).astype(np.int64), (4 * ys).astype(np.int64)
    dots = np.zeros((down.max() // 4 + 1, across.max() // 2 + 1), "<u4")
    for bit, (row, column) in enumerate(BRAILLE_DOTS):
        here = (down % 4 == row) & (across % 2 == column)
        dots[down[here] // 4, across[here] // 2] |= 1 << bit
    rows, columns = np.nonzero(dots)
    return columns, rows, dots[rows, columns]
