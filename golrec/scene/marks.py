"""What points at cells: a text, a box, an arrow, a colour or a tint."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor
from typing import TYPE_CHECKING, Any, NamedTuple

from golrec.scene.camera import Camera, Exact
from golrec.util import limits, values
from golrec.util.errors import InputError
from golrec.util.geometry import Box
from golrec.util.text import excerpt
from golrec.util.values import Color, Parser, parsed_table, table_list, takes

if TYPE_CHECKING:  # the help is shown without numpy
    from golrec.life.pattern import PlacedPiece

_Point = tuple[Exact, Exact]


class On(NamedTuple):
    """A target that a mark or a camera follows: by its name, a cell near it, or a box over it."""

    name: str = ""
    cell: tuple[int, int] | None = None
    box: Box | None = None

    def __str__(self) -> str:
        place = self.cell or self.box
        return str(list(place)) if place else excerpt(self.name)


parse_name = values.text.then(lambda text: " ".join(text.split())).only(
    lambda name: 0 < len(name) <= limits.LABEL_CHARACTERS,
    f"text of 1 to {limits.LABEL_CHARACTERS} characters",
)
parse_cell = values.coordinates("x, y")


@takes({**parse_cell.schema, "pattern": "."}, values.box.schema)
def parse_on(value: Any) -> On:
    if isinstance(value, str):
        with suppress(ValueError):
            return On(parse_name(value))
    else:
        with suppress(ValueError):
            return On(box=values.box(value))
        with suppress(ValueError):
            x, y = parse_cell(value)
            return On(cell=(x, y))
    raise ValueError(
        "a piece's name; an object's name, apgcode or kind; \"active\"; "
        "a cell as [x, y]; or a box as [x, y, w, h]"
    )


class Mark(NamedTuple):
    """What an author draws over the cells: a label, a box, an arrow, or several of them."""

    text: str = ""
    box: Box | None = None
    arrow: tuple[int, int, int, int] | None = None
    at: tuple[int, int] | None = None
    color: Color | None = None
    moves: tuple[int, int, int] | None = None
    on: On | None = None
    style: str = "outline"
    when: int | None = None  # the generation whose cells it shows, if not each frame's own
    has_label: bool = True  # false where an empty text puts aside the name of what it is on
    since: int = 0  # the generation at which it is where it says
    shift: _Point = (0, 0)  # how far it has moved from there
    found: tuple[Camera, ...] = ()  # in one frame, what it is on; its label goes with the first
    identity: tuple[Mark, str] | None = None  # from frame to frame: the mark, and any apgcode

    @property
    def is_tint(self) -> bool:
        """Whether it colours the ground, and not the live cells."""
        return self.style in ("area", "envelope")

    def color_among(self, pieces: Iterable[PlacedPiece]) -> Color | None:
        """Return its colour, or else that of the piece which it is on."""
        name = self.on.name if self.on else ""
        own = (piece.color for piece in pieces if name and piece.name == name and piece.color)
        return self.color or next(own, None)

    def at_generation(self, generation: Exact) -> Mark:
        if not self.moves:
            return self
        generation = generation if self.when is None else self.when
        dx, dy, period = self.moves
        laps = Fraction(generation - self.since, period)
        return self._replace(shift=(dx * laps, dy * laps))

    def middle_of(self, x: int, y: int) -> _Point:
        return x + self.shift[0] + Fraction(1, 2), y + self.shift[1] + Fraction(1, 2)

    @property
    def ends(self) -> list[tuple[int, int]]:
        """The cells at its arrow's tail and tip, if it has one."""
        if not self.arrow:
            return []
        x0, y0, x1, y1 = self.arrow
        return [(x0, y0), (x1, y1)]

    @property
    def outlines(self) -> tuple[Camera, ...]:
        return (Camera(*self.box).moved(*self.shift),) if self.box else self.found

    @property
    def as_written(self) -> Mark:
        return (self.identity[0] if self.identity else self)._replace(since=0, shift=(0, 0))

    @property
    def boxed_cells(self) -> Box | None:
        """The cells that its outline holds or crosses."""
        return self._touched(self.box) if self.box else None

    @property
    def cells(self) -> Box | None:
        """The cells that it points at or from."""
        whole = self.box
        for point in filter(None, [self.at, *self.ends]):
            whole = Box(*point, 1, 1).union(whole)
        return self._touched(whole) if whole else None

    def _touched(self, box: Box) -> Box:
        return box.moved(*map(floor, self.shift)).union(box.moved(*map(ceil, self.shift)))


def first_shown_at(marks: Iterable[Mark], generation: int) -> tuple[Mark, ...]:
    """Return marks that are where they say at that generation."""
    return tuple(mark._replace(since=generation) for mark in marks)


_arrow = values.coordinates("x0, y0, x1, y1").only(
    lambda ends: ends[:2] != ends[2:], "from one cell to another"
)
_moves = values.coordinates("dx, dy, generations").only(
    lambda moves: moves[-1] > 0, "[dx, dy, generations], with generations above 0"
)

_MARK_KEYS: dict[str, Parser[Any]] = {
    "text": values.short_lines(limits.LABEL_CHARACTERS).about("A label."),
    "box": values.box.about("[x, y, w, h]: outlines these cells, and colours the live ones."),
    "arrow": _arrow.about("[x0, y0, x1, y1]: from cell to cell. The label stands at its tail."),
    "at": parse_cell.about("[x, y]: the cell on which the label is centred."),
    "color": values.color.about("#rrggbb or a CSS name. Default: one that stands out."),
    "moves": _moves.about("[dx, dy, generations]: travels with a ship."),
    "on": parse_on.about(
        "What to outline and follow: a piece's name; an object's name, apgcode or kind; "
        '"active"; [x, y], for the object nearest that cell; or [x, y, w, h], for all in that box.'
    ),
    "style": values.choice(("outline", "cells", "area", "envelope")).about(
        "cells only colours the live cells. area and envelope tint the ground. Default: outline."
    ),
    "when": values.whole(0).about("Draws its cells as they are at this generation, throughout."),
}


def _parse_mark(table: Mapping[Any, Any]) -> Mark:
    mark = Mark(**parsed_table(table, _MARK_KEYS, "a mark"))
    if mark.on:
        if rival := next((key for key in ("box", "arrow", "moves") if getattr(mark, key)), None):
            raise InputError(f"give on or {rival}, not both", rival)
        is_named = mark.style == "outline" and table.get("text") is None
        return mark._replace(has_label=bool(mark.text) or is_named)
    if not mark.box and mark.style != "outline":
        raise InputError(f'style = "{mark.style}" needs a box or on', "style")
    if not mark.box and mark.when is not None:
        raise InputError("when needs a box or on", "when")
    if not (mark.text or mark.box or mark.arrow):
        raise InputError("it has no text, box, arrow or on, so there is nothing to show")
    if mark.at and not mark.text:
        raise InputError("at places a text, and it has none", "at")
    if mark.moves and not mark.cells:
        raise InputError("moves needs a box, an arrow or at", "moves")
    return mark


parse_marks = table_list("mark", _parse_mark, limits.MARKS, _MARK_KEYS)
