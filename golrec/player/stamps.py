"""A pattern that is held over the world, to be put down in it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from golrec.formats.generated import built_in
from golrec.jobs import loading
from golrec.jobs.request import request_for
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.util import limits
from golrec.util.errors import InputError, did_you_mean, warn
from golrec.util.geometry import Box
from golrec.util.text import excerpt

_MOST_CELLS = 1_000_000  # more could not be drawn anew at each move of the mouse


@dataclass(frozen=True, eq=False)
class Stamp:
    name: str
    cells: Cells  # with the top-left corner at (0, 0)
    center: tuple[int, int] = (0, 0)

    @property
    def box(self) -> Box:
        """Where it will land."""
        _, _, width, height = self.cells.bounds() or Box(0, 0, 0, 0)
        return Box.centered(width, height).moved(*self.center)

    def turned(self, degrees: int) -> Stamp:
        return replace(self, cells=self.cells.turned(degrees))

    def flipped(self, axis: str) -> Stamp:
        return replace(self, cells=self.cells.flipped(axis))


def from_text(text: str, world: Pattern) -> Stamp:
    if not text.strip():
        raise InputError("The paste is empty")
    try:
        # With the end of a line, it is a pattern's own text and never the name of a file.
        pattern = loading.load(request_for(text.removesuffix("\n") + "\n", {}))
    except InputError as error:
        raise InputError(f"Cannot paste {error}") from None
    return _stamp(pattern, world)


def from_name(name: str, world: Pattern) -> Stamp:
    library = built_in()
    if name not in library:
        hint = did_you_mean(name, library)
        raise InputError(f"There is no built-in pattern {excerpt(name)}{hint}")
    return _stamp(loading.load(request_for(library[name], {})), world)


def _stamp(pattern: Pattern, world: Pattern) -> Stamp:
    body, rule, here = pattern.body, pattern.rule, world.rule.spelling
    limits.check(body.population, _MOST_CELLS, "cells in a stamp", "open it with golrec play")
    cells = body.cells()
    if not (box := cells.bounds()):
        raise InputError("The stamp has no cells")
    if (top := int(cells.states.max())) >= world.rule.states:
        raise InputError(
            f"The stamp has cells in state {top}, but {here} has {world.rule.states} states"
        )
    board = world.board
    if board and (box.side > board.box.side or min(box[2:]) > min(board.box[2:])):
        raise InputError(
            f"The {box.width}x{box.height} stamp does not fit "
            f"the {board.width}x{board.height} board"
        )
    if rule != world.rule:
        warn(f"This is a {rule.spelling} pattern, but here it will run in {here}")
    return Stamp(pattern.credits.name or "Stamp", cells.placed_at(0, 0))
