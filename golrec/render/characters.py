"""Shapes, counts and fates as the characters of a screen."""

from collections.abc import Iterable
from math import atan2, floor, tau
from typing import NamedTuple

import numpy as np

from golrec.render import glyphs
from golrec.render.annotations import NO_COUNT
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.look import Look
from golrec.render.screen import FOLLOWER, Screen, in_columns
from golrec.render.shapes import Arrow, Outline, Patch, Shape, Text
from golrec.util.arrays import Array, Bytes, extent
from golrec.util.geometry import Box


class _Symbols(NamedTuple):
    lines: str  # across, down, falling, rising, and any other slope
    corners: str
    heads: str  # clockwise from the right
    swatch: str


_UNICODE = _Symbols("─│╲╱·", "┌┐└┘", "→↘↓↙←↖↑↗", "█")
_ASCII = _Symbols("-|\\/.", "++++", ">v<^", "#")
_GAP_FROM = 3  # times its usual size, from which a counted cell stands apart from the next
_DIES, _BORN = "x+"  # where there are no colours


def cell_screen(
    inks: Bytes, counts: Array | None, name: str, look: Look, in_color: bool, times: int = 1
) -> Screen:
    """Cells as glyphs, each so many `times` its usual size, with their counts and fates where
    each has characters of its own."""
    small, inks = inks, enlarged(inks, times)
    if counts is not None:
        side = times - (times >= _GAP_FROM)
        known = np.where(small < len(look.inks), counts, NO_COUNT)  # none under a cursor
        counts = np.full(inks.shape, NO_COUNT)
        counts[side // 2 :: times, (side - 1) // 2 :: times] = known
        if side < times:
            inks[side::times] = inks[:, side::times] = 0
    screen, glyph_set = glyphs.draw(inks, name, look, in_color), GLYPH_SETS[name]
    if not glyph_set.has_characters_for_cells:
        return screen
    span = glyph_set.columns
    first, last = screen.characters[:, ::span], screen.characters[:, span - 1 :: span]
    if look.options.fates and not in_color:
        for part in (first, last):
            part[inks == look.dies], part[inks == look.born] = ord(_DIES), ord(_BORN)
    if counts is not None:
        counted = counts != NO_COUNT
        if in_color:
            readable = np.array([look.readable_on(ink) for ink in range(len(look.inks))], np.uint8)
            wide, where = inks.repeat(span, axis=1), counted.repeat(span, axis=1)
            screen.background[where], screen.foreground[where] = wide[where], readable[wide[where]]
            first[counted] = ord(" ")
        first[counts > 9] = ord("0") + counts[counts > 9] // 10 % 10
        last[counted] = ord("0") + counts[counted] % 10
        last[counts >= 10**span] = ord("*")
    return screen


def enlarged(dots: Bytes, times: int) -> Bytes:
    return dots.repeat(times, axis=0).repeat(times, axis=1) if times > 1 else dots


class CharacterDrawer:
    def __init__(self, look: Look, in_color: bool, unicode: bool) -> None:
        self._look, self._in_color = look, in_color
        self._symbols = _UNICODE if unicode else _ASCII

    def draw(self, screen: Screen, shapes: Iterable[Shape], clip: Box | None = None) -> None:
        self._screen, self._clip = screen, clip or extent(screen.characters)
        for shape in shapes:
            match shape:
                case Text():
                    self._text(shape)
                case Patch(box, ink) if ink in self._look.of_marks.values():
                    self._fill(box, " ", ink, ink)
                case Patch(box, ink):
                    plain = {self._look.dies: _DIES, self._look.born: _BORN}
                    symbol = None if self._in_color else plain.get(ink)
                    self._fill(box, symbol or self._symbols.swatch, ink)
                case Outline():
                    self._outline(shape)
                case Arrow():
                    self._arrow(shape)

    def _fill(self, box: Box, character: str, ink: int, ground: int = 0) -> None:
        if (seen := box.intersection(self._clip)).area:
            where = self._vacated(seen)
            self._screen.characters[where], self._screen.foreground[where] = ord(character), ink
            self._screen.background[where] = ground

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
            self._screen.foreground[where] = text.ink

    def _vacated(self, box: Box) -> tuple[slice, slice]:
        """Half a wide character, left beside the box, would push the rest of its row aside."""
        rows = self._screen.characters[box.y : box.bottom]
        rows[rows[:, box.x] == FOLLOWER, box.x - 1] = ord(" ")
        after = rows[:, box.right : box.right + 1]
        after[after == FOLLOWER] = ord(" ")
        return box.slices_in(extent(self._screen.characters))

    def _outline(self, outline: Outline) -> None:
        box = outline.box.grown(1)
        left, top, right, bottom = box.x, box.y, box.right - 1, box.bottom - 1
        for y in (top, bottom):
            self._fill(Box(left, y, box.width, 1), self._symbols.lines[0], outline.ink)
        for x in (left, right):
            self._fill(Box(x, top, 1, box.height), self._symbols.lines[1], outline.ink)
        corners = ((x, y) for y in (top, bottom) for x in (left, right))
        for corner, symbol in zip(corners, self._symbols.corners, strict=True):
            self._fill(Box(*corner, 1, 1), symbol, outline.ink)

    def _arrow(self, arrow: Arrow) -> None:
        """Its head stops a character short, so that the cell which it points at stays in sight."""
        (x0, y0), (x1, y1) = (map(floor, end) for end in (arrow.tail, arrow.tip))
        dx, dy, clip, heads = x1 - x0, y1 - y0, self._clip, self._symbols.heads
        length = max(abs(dx), abs(dy), 1)
        line = 0 if not dy else 1 if not dx else 2 + (dx * dy < 0) if abs(dx) == abs(dy) else 4
        # A character is twice as high as it is wide.
        head = heads[round(atan2(2 * dy, dx) / tau * len(heads)) % len(heads)]
        # Only the steps that can be on the screen are taken; a close view makes very many.
        start, way, edges = (x0, dx, (clip.x, clip.right))
        if abs(dy) > abs(dx):
            start, way, edges = y0, dy, (clip.y, clip.bottom)
        near, far = sorted(edge - start if way >= 0 else start - edge for edge in edges)
        for step in range(max(near, 0), min(far + 1, length)):
            place = Box(x0 + round(step * dx / length), y0 + round(step * dy / length), 1, 1)
            self._fill(place, head if step == length - 1 else self._symbols.lines[line], arrow.ink)
