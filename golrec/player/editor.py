"""Changing cells by hand: the cursor, strokes of the mouse, stamps and sprinkles."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from golrec.formats.generated import soup
from golrec.formats.library import built_in, nearest_name
from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.life.cells import Cells
from golrec.life.history import Edit, History
from golrec.life.lifehistory import run_as_life
from golrec.life.pattern import Pattern
from golrec.player.view import Viewport
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box, Point
from golrec.util.text import excerpt

_MOST_CELLS = 1_000_000  # more could not be drawn anew at each move of the mouse

_SPRINKLE = 0.1  # of the cells in view


@dataclass(frozen=True, eq=False)
class Stamp:
    """A pattern that is held over the world, to be put down in it."""

    name: str
    cells: Cells  # with the top-left corner at (0, 0)
    center: Point = (0, 0)

    @property
    def box(self) -> Box:
        """Where it will land."""
        bounds = self.cells.bounds() or Box(0, 0, 0, 0)
        return Box.centered(*bounds.size).moved(*self.center)


def stamp_from_text(text: str, world: Pattern) -> Stamp:
    if not text.strip():
        raise InputError("The paste is empty")
    try:
        # With the end of a line, it is a pattern's own text and never the name of a file.
        pattern = load_pattern(request_for(text.removesuffix("\n") + "\n", {}))
    except InputError as error:
        raise InputError(f"Cannot paste {error}") from None
    return _stamp(pattern, world)


def stamp_from_name(name: str, world: Pattern) -> Stamp:
    if not (pattern := built_in(name)):
        near = nearest_name(name)
        hint = f"; did you mean {near}?" if near else ""
        raise InputError(f"There is no built-in pattern {excerpt(name)}{hint}")
    return _stamp(load_pattern(request_for(pattern.document(), {})), world)


def _stamp(pattern: Pattern, world: Pattern) -> Stamp:
    pattern = run_as_life(pattern)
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
    if board and (box.side > board.box.side or min(box.size) > min(board.box.size)):
        raise InputError(
            f"The {box.width}x{box.height} stamp does not fit "
            f"the {board.width}x{board.height} board"
        )
    if rule != world.rule:
        warn(f"This is a {rule.spelling} pattern, but here it will run in {here}")
    return Stamp(pattern.credits.name or "Stamp", cells.placed_at(0, 0))


class Editor:
    """The cursor and the stamp, and the edits that they make."""

    def __init__(
        self, history: History, viewport: Viewport, edit: Callable[[Edit, bool], None]
    ) -> None:
        """`edit` makes a change, and is told whether it continues the last."""
        self._history, self._viewport, self._edit = history, viewport, edit
        self._board = history.origin.board
        self.cursor: Point | None = None  # set in edit mode
        self.stamp: Stamp | None = None
        self.last_stamp: Stamp | None = None
        self.stroke: int | None = None  # the state that a drag gives to cells

    @property
    def position(self) -> Point | None:
        """What the arrows and the mouse move: the stamp, or else the cursor."""
        return self.stamp.center if self.stamp else self.cursor

    def begin(self) -> None:
        viewport = self._viewport
        while viewport.zoom > 1:
            viewport.zoom_by(-1)
        self.cursor, viewport.following = viewport.center, False
        self.keep_in_view()

    def move(self, across: int, down: int) -> None:
        """Move the stamp or the cursor by dots. The view goes along at its edge."""
        x, y = self.position or self._viewport.center
        dx, dy = across * self._viewport.zoom, down * self._viewport.zoom
        self._go((x + dx, y + dy))
        if not self._viewport.sees((x + dx, y + dy)):
            self._viewport.move(dx, dy)

    def point_at(self, column: int, row: int) -> None:
        """Move to a character. Where that holds several cells, the keys' choice is kept."""
        viewport = self._viewport
        x, y = self.position or viewport.center
        left, top = viewport.cell_at(*viewport.character_at(x, y))
        to_x, to_y = viewport.cell_at(column, row)
        if self.stroke is not None or (to_x, to_y) == (left, top):
            to_x, to_y = to_x + x - left, to_y + y - top
        self._go((to_x, to_y))

    def _go(self, cell: Point) -> None:
        if self.stamp:
            self.stamp = replace(self.stamp, center=cell)
        else:
            self.cursor = cell

    def keep_in_view(self) -> None:
        """Keep the position in view after a zoom. The cursor needs a dot for each cell."""
        if self._viewport.zoom > 1:
            self.cursor = self.stroke = None
        if self.position and not self._viewport.sees(self.position):
            self._viewport.center = self.position

    def toggle(self) -> int:
        """Return the new state of the cursor's cell."""
        cell = Box(*(self.cursor or self._viewport.center), 1, 1)
        self._check_room(cell, "That cell is off the board")
        state = 0 if self._history.world.window(cell).any() else 1
        self._edit(Edit(partial(_line, cell.corner, cell.corner, state)), False)
        return state

    def continue_stroke(self, column: int, row: int) -> None:
        """Draw a line to a character: the mouse reports only some places that it passes."""
        start = self.cursor
        self.point_at(column, row)
        if start and self.cursor and self.cursor != start and self.stroke is not None:
            limits.check_coordinate(max(map(abs, self.cursor)))
            line = _line(start, self.cursor, self.stroke).within(self._on_board_in_view())
            self._edit(Edit(lambda: line), True)

    def sprinkle(self, seed: int) -> None:
        seen = self._on_board_in_view()
        if not 0 < seen.area <= limits.LIVE_CELLS:
            raise InputError("Zoom in to sprinkle" if seen.area else "The board is out of view")
        limits.check_coordinate(max(map(abs, seen)))
        self._edit(Edit(partial(soup, seen, _SPRINKLE, seed)), False)

    def pick_up(self, stamp: Stamp) -> None:
        viewport = self._viewport
        self.stamp = replace(stamp, center=self.position or viewport.center)
        self.stroke, viewport.following = None, False
        if not viewport.box().contains(self.stamp.box):
            viewport.center = self.stamp.center
            viewport.zoom_out_to(self.stamp.box)
            self.keep_in_view()

    def put_down(self) -> None:
        if stamp := self.stamp:
            self._check_room(stamp.box, "The stamp must lie wholly on the board")
            self._edit(Edit(partial(stamp.cells.moved, *stamp.box.corner)), False)
            self.drop()

    def drop(self) -> None:
        self.last_stamp, self.stamp = self.stamp, None
        if self.cursor and not self._viewport.sees(self.cursor):
            self.cursor = self._viewport.center

    def _on_board_in_view(self) -> Box:
        seen = self._viewport.box()
        return seen.intersection(self._board.box) if self._board else seen

    def _check_room(self, box: Box, off_the_board: str) -> None:
        if self._board and not self._board.box.contains(box):
            raise InputError(off_the_board)
        limits.check_coordinate(box.reach)


def _line(start: Point, end: Point, state: int) -> Cells:
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = np.linspace(0, 1, max(abs(dx), abs(dy)) + 1)
    xs, ys = (np.rint(along * length).astype(np.int64) for length in (dx, dy))
    return Cells(xs, ys, np.full(len(along), state, np.uint8)).moved(*start)
