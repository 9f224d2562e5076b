"""What points at cells: a text, a box, an arrow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from golrec.scene.camera import Camera, Exact
from golrec.util import limits, values
from golrec.util.errors import InputError
from golrec.util.geometry import Box
from golrec.util.values import Color, parsed_table, table_list

_Point = tuple[Exact, Exact]


class Mark(NamedTuple):
    """What an author draws over the cells: a label, a box, an arrow, or several of them."""

    text: str = ""
    box: Box | None = None
    arrow: tuple[int, int, int, int] | None = None
    at: tuple[int, int] | None = None
    color: Color | None = None
    moves: tuple[int, int, int] | None = None
    since: int = 0  # the generation at which it is where it says
    shift: _Point = (0, 0)  # how far it has moved from there

    def at_generation(self, generation: Exact) -> Mark:
        if not self.moves:
            return self
        dx, dy, period = self.moves
        laps = Fraction(generation - self.since, period)
        return self._replace(shift=(dx * laps, dy * laps))

    def middle_of(self, x: int, y: int) -> _Point:
        return x + self.shift[0] + Fraction(1, 2), y + self.shift[1] + Fraction(1, 2)

    @property
    def outline(self) -> Camera | None:
        return Camera(*self.box).moved(*self.shift) if self.box else None

    @property
    def boxed_cells(self) -> Box | None:
        """The cells that its outline holds or crosses."""
        return self._touched(self.box) if self.box else None

    @property
    def cells(self) -> Box | None:
        """The cells that it points at or from."""
        points = [self.at, self.arrow and self.arrow[:2], self.arrow and self.arrow[2:]]
        whole = self.box
        for point in filter(None, points):
            whole = Box(*point, 1, 1).union(whole)
        return self._touched(whole) if whole else None

    def _touched(self, box: Box) -> Box:
        return box.moved(*map(floor, self.shift)).union(box.moved(*map(ceil, self.shift)))


def first_shown_at(marks: Iterable[Mark], generation: int) -> tuple[Mark, ...]:
    """Return marks that are where they say at that generation."""
    return tuple(mark._replace(since=generation) for mark in marks)


def _arrow(value: Any) -> tuple[int, ...]:
    ends = values.coordinates("x0, y0, x1, y1")(value)
    if ends[:2] == ends[2:]:
        raise ValueError("from one cell to another")
    return ends


def _moves(value: Any) -> tuple[int, ...]:
    moves = values.coordinates("dx, dy, generations")(value)
    if moves[2] < 1:
        raise ValueError("[dx, dy, generations], with generations above 0")
    return moves


_MARK_KEYS = {
    "text": values.short_lines(limits.LABEL_CHARACTERS),
    "box": values.box,
    "arrow": _arrow,
    "at": values.coordinates("x, y"),
    "color": values.color,
    "moves": _moves,
}


def _parse_mark(table: Mapping[Any, Any]) -> Mark:
    mark = Mark(**parsed_table(table, _MARK_KEYS, "a mark"))
    if not (mark.text or mark.box or mark.arrow):
        raise InputError("it has no text, box or arrow, so there is nothing to show")
    if mark.at and not mark.text:
        raise InputError("at places a text, and it has none")
    if mark.moves and not mark.cells:
        raise InputError("moves needs a box, an arrow or at")
    return mark


parse_marks = table_list("mark", _parse_mark, limits.MARKS)
