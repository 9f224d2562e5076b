"""Boxes and sizes in Python integers, which cannot overflow. A box is half-open."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

Size = tuple[int, int]  # a width and a height
Point = tuple[int, int]


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


class Box(NamedTuple):
    """A rectangle of whole cells or pixels."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def from_edges(cls, left: int, top: int, right: int, bottom: int) -> Box:
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @classmethod
    def centered(cls, width: int, height: int) -> Box:
        """Return a box around the origin, rounded as Golly places a board."""
        return cls(-(width // 2), -(height // 2), width, height)

    @property
    def corner(self) -> Point:
        """The top-left corner."""
        return self.x, self.y

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def reach(self) -> int:
        """The largest coordinate of its cells, without the sign."""
        return max(-self.x, -self.y, self.right - 1, self.bottom - 1)

    @property
    def side(self) -> int:
        """The longer side."""
        return max(self.width, self.height)

    @property
    def center(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    def moved(self, dx: int, dy: int) -> Box:
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Box:
        return Box.from_edges(
            self.x - margin, self.y - margin, self.right + margin, self.bottom + margin
        )

    def resized(self, width: int, height: int) -> Box:
        """Return a box of another size around the same middle."""
        dx, dy = (width - self.width) // 2, (height - self.height) // 2
        return Box(self.x - dx, self.y - dy, width, height)

    def snapped(self, unit: int) -> Box:
        """Return it grown until every edge is a multiple of `unit`."""
        return Box.from_edges(
            self.x // unit * unit,
            self.y // unit * unit,
            ceil_div(self.right, unit) * unit,
            ceil_div(self.bottom, unit) * unit,
        )

    def union(self, other: Box | None) -> Box:
        if other is None:
            return self
        return Box.from_edges(
            min(self.x, other.x),
            min(self.y, other.y),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def intersection(self, other: Box) -> Box:
        (x, y, width, height), (other_x, other_y, other_width, other_height) = self, other
        right = min(x + width, other_x + other_width)
        bottom = min(y + height, other_y + other_height)
        return Box.from_edges(max(x, other_x), max(y, other_y), right, bottom)

    def contains(self, other: Box) -> bool:
        return self.union(other) == self

    def slices_in(self, outer: Box) -> tuple[slice, slice]:
        """Return where this box lies in an array that covers `outer`."""
        top, left = self.y - outer.y, self.x - outer.x
        return slice(top, top + self.height), slice(left, left + self.width)


class Window(NamedTuple):
    """A rectangle of dots. A dot is a cell, or a square of cells."""

    box: Box  # in cells
    cells_per_dot: int = 1  # along its side

    @property
    def dots(self) -> Box:
        return Box(*(edge // self.cells_per_dot for edge in self.box))

    def dots_over(self, cells: Box) -> Box:
        """Return the columns and rows of its own dots that hold any of these cells."""
        seen, size = cells.intersection(self.box), self.cells_per_dot
        if not seen.area:
            return Box(0, 0, 0, 0)
        return Window(seen.moved(-self.box.x, -self.box.y).snapped(size), size).dots

    def covers(self, other: Window) -> bool:
        """Whether each dot of another is one of its own."""
        size, dx, dy = self.cells_per_dot, other.box.x - self.box.x, other.box.y - self.box.y
        is_lined_up = size == other.cells_per_dot and dx % size == dy % size == 0
        return is_lined_up and self.box.contains(other.box)


def union(first: Box | None, second: Box | None) -> Box | None:
    return second if first is None else first.union(second)


def shift_between(before: Box | None, after: Box | None) -> Point:
    """Return how far a box's corner has moved, if there is a box."""
    return (after.x - before.x, after.y - before.y) if before and after else (0, 0)


def centered_in(size: Size, room: Box) -> Box:
    return Box(room.x + (room.width - size[0]) // 2, room.y + (room.height - size[1]) // 2, *size)


def largest(sizes: Iterable[Size]) -> Size:
    """Return the least size that holds each of these."""
    widths, heights = zip(*sizes, strict=True)
    return max(widths), max(heights)
