"""A picture's pixels, and where two pictures differ."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from golrec import native
from golrec.util.arrays import Bytes, Ints, bounding_box, cropped
from golrec.util.geometry import Box


class Raster:
    """A picture's pixels.

    Rows that repeat are kept as one line, so frames stay in the CPU's cache.
    """

    def __init__(self, lines: Bytes, line_of: Ints) -> None:
        self.lines, self.line_of = lines, line_of  # by row; it rises by 0 or 1

    @cached_property
    def pixels(self) -> Bytes:
        repeats = len(self.lines) < len(self.line_of)
        return self.lines.take(self.line_of, axis=0) if repeats else self.lines

    def part(self, box: Box, rows: slice | Ints = slice(None)) -> Bytes:
        """Return a copy of the box, or of those of its rows."""
        x, y, width, height = box
        return self.lines[self.line_of[y : y + height][rows], x : x + width]

    def in_lines(self, box: Box) -> Box:
        top, last = self.line_of.item(box.y), self.line_of.item(box.bottom - 1)
        return Box(box.x, top, box.width, last + 1 - top)

    def put(self, box: Box, lines: Bytes) -> None:
        """Overwrite a box, given as its lines."""
        cropped(self.lines, self.in_lines(box))[:] = lines

    def difference(self, other: Raster, within: Box | None) -> Box | None:
        """Return the smallest box that holds all that differs, where nothing does but `within`."""
        if within is None or self.line_of is not other.line_of:
            return within and difference(self.pixels, other.pixels, within)
        if not (found := difference(self.lines, other.lines, self.in_lines(within))):
            return None
        top, bottom = self.line_of.searchsorted((found.y, found.bottom)).tolist()
        return Box(found.x, top, found.width, bottom - top)


def difference(picture: Bytes, other: Bytes, within: Box) -> Box | None:
    """Return the smallest box that holds all that differs `within` another."""
    if native.speedups:
        both = np.ascontiguousarray(picture), np.ascontiguousarray(other)
        found = Box(*native.speedups.difference(*both, picture.shape, within))
        return found if found.height else None
    box = bounding_box(cropped(picture, within) != cropped(other, within))
    return box and box.moved(within.x, within.y)
