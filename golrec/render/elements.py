"""Boxes that measure, place and nest: what every picture and screen is laid out with.

An element says how wide it would be, and how high it is at any width. Given a box, it places the
leaves within it. Sizes are in pixels or in characters; a box that is too small gives leaves of a
negative size, and no error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from golrec.util.geometry import Box, centered_in

Placed = Iterator[tuple[Any, Box]]  # what each leaf holds, and its box


class Element(Protocol):
    """Anything that can be laid out."""

    width: int  # that it asks for
    stretches: bool  # it takes a share of the room that a row or a column has to spare

    def height_at(self, width: int) -> int: ...

    def place(self, box: Box) -> Placed: ...


class Leaf:
    """Room for one thing; or empty space, if it holds None."""

    def __init__(
        self,
        holds: object = None,
        width: int = 0,
        height: int | Callable[[int], int] = 0,
        stretches: bool = False,
    ) -> None:
        """The `height` may depend on the width, as that of text does."""
        self._holds, self.width, self._height, self.stretches = holds, width, height, stretches

    def height_at(self, width: int) -> int:
        return self._height if isinstance(self._height, int) else self._height(width)

    def place(self, box: Box) -> Placed:
        if self._holds is not None:
            yield self._holds, box


class Row:
    """Elements side by side. Those that stretch are equally wide."""

    def __init__(self, *elements: Element, stretches: bool = False) -> None:
        self._elements, self.stretches = elements, stretches
        elastic = [element.width for element in elements if element.stretches]
        self._elastic_count = len(elastic)
        self._fixed_width = sum(element.width for element in elements if not element.stretches)
        self.width = self._fixed_width + len(elastic) * max(elastic, default=0)

    def _widths(self, total: int) -> list[int]:
        share = (total - self._fixed_width) // max(self._elastic_count, 1)
        return [share if element.stretches else element.width for element in self._elements]

    def height_at(self, width: int) -> int:
        pairs = zip(self._elements, self._widths(width), strict=True)
        return max(element.height_at(its_width) for element, its_width in pairs)

    def place(self, box: Box) -> Placed:
        widths = self._widths(box.width)
        x = box.x + (box.width - sum(widths)) // 2
        for element, width in zip(self._elements, widths, strict=True):
            yield from element.place(Box(x, box.y, width, box.height))
            x += width


class Column:
    """Elements from the top down. Those that stretch get equal shares of the spare height."""

    def __init__(self, *elements: Element) -> None:
        self._elements = elements
        self.width = max(element.width for element in elements)
        self.stretches = any(element.stretches for element in elements)

    def height_at(self, width: int) -> int:
        return sum(element.height_at(width) for element in self._elements)

    def place(self, box: Box) -> Placed:
        heights = [element.height_at(box.width) for element in self._elements]
        elastic = [n for n, element in enumerate(self._elements) if element.stretches]
        spare = box.height - sum(heights)
        for number in elastic:
            heights[number] += spare // len(elastic)
        y = box.y + (box.height - sum(heights)) // 2
        for element, height in zip(self._elements, heights, strict=True):
            yield from element.place(Box(box.x, y, box.width, height))
            y += height


class Overlay:
    """An element with others over it, in the same box."""

    def __init__(self, base: Element, *over: Element) -> None:
        self._elements = base, *over
        self.width, self.stretches, self.height_at = base.width, base.stretches, base.height_at

    def place(self, box: Box) -> Placed:
        for element in self._elements:
            yield from element.place(box)


class Centered:
    """An element at its own height, and maybe its own width, in the middle of any spare room."""

    stretches = True

    def __init__(self, element: Element, fills_width: bool) -> None:
        self._element, self._fills_width, self.width = element, fills_width, element.width

    def height_at(self, width: int) -> int:
        return self._element.height_at(width if self._fills_width else self.width)

    def place(self, box: Box) -> Placed:
        size = box.width if self._fills_width else self.width, self.height_at(box.width)
        return self._element.place(centered_in(size, box))


def padded(element: Element, margin: int) -> Element:
    side, edge = Leaf(width=margin), Leaf(height=margin)
    return Column(edge, Row(side, element, side, stretches=element.stretches), edge)


def with_gaps(elements: Sequence[Element], gap: Element) -> list[Element]:
    """Return elements for a row or a column, with a gap between each two."""
    return [each for element in elements for each in (gap, element)][1:]
