"""What is drawn over and below the cells, in pixels or in characters. Colours are inks."""

from typing import NamedTuple, Protocol

from golrec.util.arrays import Ints
from golrec.util.geometry import Box

Point = tuple[float, float]

_HEAD_LENGTH = 5  # strokes


class Typeface(Protocol):
    """The measures of text, and of what goes with it."""

    size: int
    line_height: int
    padding: int  # around the band
    label_padding: tuple[int, int]
    stroke: int  # the thickness of a line
    gap: int  # between a label and what it names
    swatch: tuple[int, int]  # a legend's patch of colour

    def width(self, text: str) -> int: ...


class Text(NamedTuple):
    x: int
    y: int  # the top of its line
    words: str
    ink: int
    size: int


class Patch(NamedTuple):
    box: Box
    ink: int
    radius: int = 0


class Outline(NamedTuple):
    box: Box  # it is drawn just outside this
    ink: int
    stroke: int


class Polygon(NamedTuple):
    corners: tuple[Point, ...]  # clockwise, and convex; it is drawn just outside them
    ink: int
    stroke: int


class Arrow(NamedTuple):
    tail: Point
    tip: Point
    ink: int
    stroke: int

    def head(self) -> tuple[Point, float]:
        """The middle of the head's base, and half that base's width."""
        (x0, y0), (x1, y1) = self.tail, self.tip
        length = max(((x1 - x0) ** 2 + (y1 - y0) ** 2) ** 0.5, 1e-9)
        head = min(_HEAD_LENGTH * self.stroke, length)
        return (x1 + (x0 - x1) * head / length, y1 + (y0 - y1) * head / length), head / 2


class Numbers(NamedTuple):
    """The same words in many places, each centred there."""

    xs: Ints
    ys: Ints
    words: str
    ink: int
    size: int
    opacity: float


Shape = Text | Patch | Outline | Polygon | Arrow | Numbers
