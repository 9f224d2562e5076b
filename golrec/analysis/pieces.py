"""Which live cells are a piece's: those that would be dead had it been left out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np

from golrec.analysis.events import repetition_of
from golrec.life import lifehistory
from golrec.life.bodies import expanded
from golrec.life.cells import Cells
from golrec.life.history import History
from golrec.life.pattern import Pattern, PlacedPiece
from golrec.util.arrays import Array
from golrec.util.errors import warn
from golrec.util.text import excerpt


class PieceFinder:
    """The finder of some pieces' cells. It runs the pattern again without each."""

    def __init__(self, pattern: Pattern, watched: Sequence[PlacedPiece]) -> None:
        self.watched, self.is_known = watched, True
        self._pattern = lifehistory.simplest(pattern)
        self._without = [History(self._left_out(piece)) for piece in watched]
        self._last: tuple[Pattern, list[tuple[PlacedPiece, Cells]]] | None = None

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

    @cached_property
    def _yielding(self) -> Array:
        """By piece, whether it is a still life or an oscillator."""
        # On a torus a ship is an oscillator too.
        board = self._pattern.board if self._pattern.rule.births_from_nothing else None
        alone = (replace(self._pattern, body=piece.body, board=board) for piece in self.watched)
        return np.array([repetition_of(each).velocity == (0, 0) for each in alone])

    def at(self, pattern: Pattern) -> list[tuple[PlacedPiece, Cells]]:
        """Return each piece with its cells, in a later generation of the pattern."""
        if not (self.watched and self.is_known):
            return []
        if self._last and self._last[0] is pattern:
            return self._last[1]
        cells = live_cells(pattern)
        for history in self._without:
            history.seek(pattern.generation)
        claims = np.array([~cells.among(live_cells(h.world.pattern())) for h in self._without])
        if (claims.sum(axis=0) > 1).any():
            claims[self._yielding] &= ~claims[~self._yielding].any(axis=0)
            claims &= claims.sum(axis=0) == 1
        self._last = pattern, [*zip(self.watched, map(cells.picked, claims), strict=True)]
        return self._last[1]


def live_cells(pattern: Pattern) -> Cells:
    """Return the cells that count as neighbours; in a rule with states of its own, all of them."""
    cells, rule = expanded(pattern.live_body), pattern.rule
    return cells if rule.states == 2 or rule.has_own_states else cells.picked(cells.states == 1)
