"""Which live cells are a piece's: those that would be dead had it been left out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import count

import numpy as np

from golrec.analysis.catalogue import Catalogue
from golrec.analysis.events import repetition_of
from golrec.analysis.findings import GLIDER_PACE, Kind
from golrec.analysis.survey import SHORT_WORK, WORK, survey
from golrec.life import lifehistory
from golrec.life.bodies import expanded
from golrec.life.cells import Cells
from golrec.life.history import History
from golrec.life.pattern import Pattern, PlacedPiece
from golrec.life.world import World, run_to
from golrec.util.arrays import Array
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box, ceil_div, union
from golrec.util.text import excerpt

_GUN_PHASES = 60  # the most that are measured
_SHIP_GENERATIONS = 40  # for which a gun is watched, to learn its ships
_SHARE_OF_A_RUNNING_GUN = 0.75  # of its cells that are as they would be alone; an eater takes some


class PieceFinder:
    """The finder of some pieces' cells. It runs the pattern again without each."""

    def __init__(self, pattern: Pattern, watched: Sequence[PlacedPiece]) -> None:
        self.watched, self.is_known = watched, True
        self._pattern = lifehistory.simplest(pattern)
        self._without = [History(self._left_out(piece)) for piece in watched]
        self._shared_out = lru_cache(maxsize=1)(self._share_out)
        self._guns = cache(lambda piece: _as_gun(self._alone(piece)))

    def _left_out(self, piece: PlacedPiece) -> Pattern:
        cells = expanded(piece.body)
        others = Cells.joined([expanded(p.body) for p in self._pattern.pieces if p is not piece])
        own = cells.without(others)
        if cells.population and not own.population:
            name = f"the piece {excerpt(piece.name)}" if piece.name else "a coloured piece"
            dx = next(2**n for n in count() if cells.moved(2**n, 0).without(others).population)
            warn(
                f"{name} lies wholly on other live cells, so it changes nothing and never shows; "
                f"add {dx:,} to its x"
            )
        return replace(self._pattern, body=expanded(self._pattern.body).without(own))

    def _alone(self, piece: PlacedPiece) -> Pattern:
        """Return a piece by itself, if possible on the plane: on a torus even a ship comes back."""
        board = self._pattern.board if self._pattern.rule.births_from_nothing else None
        return replace(self._pattern, body=piece.body, board=board)

    @cached_property
    def _stands(self) -> Array:
        """By piece, whether it is a still life or an oscillator."""
        velocities = (repetition_of(self._alone(piece)).velocity for piece in self.watched)
        return np.array([velocity == (0, 0) for velocity in velocities])

    def at(self, pattern: Pattern) -> list[tuple[PlacedPiece, Cells]]:
        """Return each piece with its cells, in a later generation of the pattern."""
        return self._shared_out(pattern) if self.watched and self.is_known else []

    def _share_out(self, pattern: Pattern) -> list[tuple[PlacedPiece, Cells]]:
        cells = live_cells(pattern)
        # A row for each piece, and a column for each cell.
        claims = np.array([~cells.among(_cells_at(run, pattern)) for run in self._without])
        if (claims.sum(axis=0) > 1).any():
            claims[self._stands] &= ~claims[~self._stands].any(axis=0)
            claims &= claims.sum(axis=0) == 1
        return [*zip(self.watched, map(cells.picked, claims), strict=True)]

    def gun_of(self, piece: PlacedPiece, pattern: Pattern) -> Box | None:
        """Return the box that a piece works in, if it is a gun and still runs in the pattern."""
        if not (gun := self._guns(piece)):
            return None
        alone, box = gun
        in_place = _cells_at(alone, pattern).within(box).among(live_cells(pattern))
        return box if in_place.sum() > _SHARE_OF_A_RUNNING_GUN * len(in_place) else None


def _as_gun(pattern: Pattern) -> tuple[History, Box] | None:
    """Return a gun's run, and the box that holds all its phases and no more of its stream."""
    found, whole, box = survey(pattern, work=SHORT_WORK), pattern.body.bounds(), None
    if not (found.kind == Kind.GUN and found.period and whole):
        return None
    # By then its ships have reached whatever turns them into others.
    running = run_to(pattern, pattern.generation + found.onset + GLIDER_PACE * whole.side)
    with suppress(InputError):  # where no ships can be told, it is the box of its file
        catalogue, world = Catalogue(running), World(running)
        catalogue.learn(running, _SHIP_GENERATIONS, WORK / 4)
        stride = ceil_div(found.period, _GUN_PHASES)
        for _ in range(0, found.period, stride):
            box = union(box, catalogue.census(world.pattern()).bounds_without_ships())
            world.advance(stride)
    return History(pattern), box or whole


def _cells_at(run: History, pattern: Pattern) -> Cells:
    """Return the live cells of another run, at the pattern's generation."""
    return live_cells(run.at(pattern.generation).pattern())


def live_cells(pattern: Pattern) -> Cells:
    """Return the cells that count as neighbours; in a rule with states of its own, all of them."""
    cells, rule = expanded(pattern.live_body), pattern.rule
    return cells if rule.states == 2 or rule.has_own_states else cells.picked(cells.states == 1)
