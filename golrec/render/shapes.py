"""What is drawn over and beside the cells, in pixels or in characters, and the measures of text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from golrec.util.arrays import Array, Ints
from golrec.util.font import Font, line_height
from golrec.util.geometry import Box
from golrec.util.text import columns

Point = tuple[float, float]

_HEAD_LENGTH = 5  # strokes
VEIL_OPACITY = 0.78
ARROW_HALO = 1.5  # pixels of background around an arrow, which keep it clear of the cells
DIGIT_MIDDLE = 0.636  # ems from the top of a line


class Typeface:
    """The measures of text, and of what goes with it. As it stands, those of a terminal."""

    font = Font()
    size = 0
    line_height = 1
    padding = 0  # around a band
    label_padding = 1, 0
    stroke = 1  # the thickness of a line
    gap = 0  # between a label and what it names
    swatch = 1, 1  # a legend's patch of colour

    def width(self, text: str) -> int:
        return columns(text)

    def resized(self, size: int) -> Typeface:
        return self

    def centered(self, lines: Sequence[str], box: Box, color_index: int) -> Iterator[Text]:
        """Yield lines from the top of a box down, each in the middle of its width."""
        for row, words in enumerate(lines):
            x, y = (box.width - self.width(words)) // 2, row * self.line_height
            yield Text(box.x + x, box.y + y, words, color_index, self.size, is_centered=True)


class PixelTypeface(Typeface):
    """The measures of a picture's text, in one font at one size."""

    def __init__(self, font: Font, size: int) -> None:
        self.font, self.size, self.line_height = font, size, line_height(size)
        self.padding, self.gap, self.stroke = size // 2, size // 4, max(2, round(size / 7))
        self.label_padding, self.swatch = (size // 2, size // 10), (3 * size // 4,) * 2

    def width(self, text: str) -> int:
        return self.font.width(text, self.size)

    def resized(self, size: int) -> Typeface:
        return PixelTypeface(self.font, size)


class Text(NamedTuple):
    """One line of text."""

    x: int
    y: int  # the top of its line
    words: str
    color_index: int
    size: int
    is_centered: bool = False  # in a font of another width, its middle should stay


class Rectangle(NamedTuple):
    """A filled box, maybe with round corners."""

    box: Box
    color_index: int
    radius: int = 0


class Outline(NamedTuple):
    """A line around a box."""

    box: Box  # it is drawn just outside this
    color_index: int
    stroke: int

    def sides(self) -> list[Box]:
        """Return its top, bottom, left and right, which overlap at the corners."""
        outer = self.box.grown(self.stroke)
        top, left = outer._replace(height=self.stroke), outer._replace(width=self.stroke)
        return [top, top._replace(y=self.box.bottom), left, left._replace(x=self.box.right)]


class Polygon(NamedTuple):
    """A line around any convex shape."""

    corners: tuple[Point, ...]  # clockwise, and convex; it is drawn just outside them
    color_index: int
    stroke: int


class Arrow(NamedTuple):
    """A straight line, usually with a head."""

    tail: Point
    tip: Point
    color_index: int
    stroke: int
    has_head: bool = True

    def head(self) -> tuple[Point, float]:
        """Return the middle of the head's base, and half that base's width."""
        (x0, y0), (x1, y1) = self.tail, self.tip
        length = max(((x1 - x0) ** 2 + (y1 - y0) ** 2) ** 0.5, 1e-9)
        head = min(_HEAD_LENGTH * self.stroke, length) if self.has_head else 0
        return (x1 + (x0 - x1) * head / length, y1 + (y0 - y1) * head / length), head / 2


class Numbers(NamedTuple):
    """The same words in many places, each centred there."""

    xs: Ints
    ys: Ints
    words: str
    color_index: int
    size: int
    opacity: float


class GridLine(NamedTuple):
    """A level or an upright line, one pixel or one character thick."""

    box: Box
    color_index: int


@dataclass(frozen=True, eq=False)
class Polyline:
    """A chart's line as a whole. It is compared by identity, so that its drawing can be kept."""

    xs: Array
    ys: Array
    stroke: float
    dashes: tuple[float, float] | None  # the length of each, and of the gap after it
    symbol: str  # for a terminal that has no colours

    def samples(self, spacing: float) -> tuple[Array, Array, Array]:
        """Return points along it, at most so far apart, and the way to each from its start."""
        lengths = np.sqrt(np.diff(self.xs) ** 2 + np.diff(self.ys) ** 2)
        corners = np.append(0, lengths.cumsum()).round(6)
        ways = np.union1d(corners, np.arange(0, corners[-1], spacing))
        return np.interp(ways, corners, self.xs), np.interp(ways, corners, self.ys), ways


class Curve(NamedTuple):
    """The part of a chart's line that has grown so far."""

    line: Polyline
    color_index: int
    right: int  # the first column that it has not reached


class Veil(NamedTuple):
    """The background's colour, laid over all that is in a box so that only a hint of it is left."""

    box: Box
    clear: Box  # where a terminal, which cannot draw text over cells, leaves nothing
    color_index: int = 0


Shape = Text | Rectangle | Outline | Polygon | Arrow | Numbers | GridLine | Curve | Veil
