"""Finding the groups of cells that repeat by themselves, and splitting them as finely as can be.

No distance tells objects apart, so this goes by what cells do. Each begins as a group of its own.
The pattern is run, and groups are joined wherever they would not do the same apart: around a cell
that lives, and around one that some of them alone would give birth to.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from golrec.analysis.islands import MISSING, Index, Neighborhood, joined, shapes_of, transformed
from golrec.life.cells import Cells
from golrec.util import progress
from golrec.util.arrays import Array, Ints
from golrec.util.geometry import Box

_GENERATION_WORK = 400  # in the units of `World.work`
_NEIGHBORS_A_UNIT = 9  # that are looked at for one more
_MOST_TRIALS = 200  # ways to split one group


class Cycle(NamedTuple):
    """Cells that repeat: each generation of one period, and how far they have then moved."""

    phases: tuple[Cells, ...]
    velocity: tuple[int, int]

    def at_origin(self) -> Cycle:
        """Return it moved, so that the corner of its first phase is (0, 0)."""
        x, y = int(self.phases[0].xs.min()), int(self.phases[0].ys.min())
        return Cycle(tuple(phase.moved(-x, -y) for phase in self.phases), self.velocity)

    def transformed(self, matrix: Array) -> Cycle:
        dx, dy = (matrix @ self.velocity).tolist()
        return Cycle(tuple(transformed(phase, matrix) for phase in self.phases), (dx, dy))


class _Step(NamedTuple):
    """One generation: a row for each place that sees a live cell, and a column for each offset."""

    seen: Ints  # the number of the live cell there, or MISSING
    lives: Array  # by row, whether the place is alive in the next generation
    next_cells: Cells

    @property
    def binds(self) -> Array:
        """By row, whether the place is alive now or next, so that all it sees are one group."""
        binds: Array = self.lives | (self.seen[:, 0] != MISSING)
        return binds


class Separator:
    """The search for repeating groups in one rule, with the work that it has cost."""

    def __init__(self, neighborhood: Neighborhood, walls: Box | None) -> None:
        """Nothing is born outside the `walls`."""
        self._neighborhood, self._walls = neighborhood, walls
        self.work = 0

    def cost_of(self, cells: int) -> int:
        """Return the work of one generation."""
        return _GENERATION_WORK + cells * len(self._neighborhood.weights) // _NEIGHBORS_A_UNIT

    def repeating_groups(
        self, cells: Cells, known: set[int]
    ) -> Iterator[list[tuple[int, Cells, int]]]:
        """Yield, for each generation, the groups that have a shape again: hash, cells and period.

        Shapes that are `known` are left out. As in Brent's search, few generations are kept.
        """
        count = cells.population
        labels = np.arange(count)  # of each present cell, a group that it is in
        table = np.arange(count)  # of each group, the one that it has been joined to
        kept, age = [(0, cells, labels)], 0
        while cells.population:
            step = self._step(cells)
            groups = _labels_of(step.seen, labels)
            table = _joined_rows(table, groups[step.binds])
            while len(rows := self._not_apart(_labels_of(groups[~step.binds], table))):
                table = _joined_rows(table, rows)
            cells, labels = step.next_cells, table[groups[step.lives].max(axis=1)]
            age += 1
            hashes, found = shapes_of(cells, labels, count).hashes, {}
            for then, earlier_cells, earlier_labels in kept:
                earlier = shapes_of(earlier_cells, table[earlier_labels], count).hashes
                for label in np.flatnonzero((earlier == hashes) & (hashes != 0)).tolist():
                    if (shape := int(hashes[label])) not in known:
                        found[shape] = label, age - then
            self.work += len(found) * cells.population // _GENERATION_WORK
            yield [
                (shape, cells.picked(labels == label), period)
                for shape, (label, period) in found.items()
            ]
            if age.bit_count() == 1:  # a power of two
                kept[2:] = [(age, cells, labels)]

    def smallest_cycles(self, cells: Cells, period: int) -> list[Cycle]:
        """Return the smallest parts of a group that repeat alone; none if it does not itself."""
        # The cells of all phases are numbered in a row, and the last phase is the first again.
        phases, steps, numbers, count = [cells], [], [], 0
        for _ in range(period):
            if not (population := phases[-1].population):
                return []
            step = self._step(phases[-1])
            numbers.append(np.arange(count, count + population))
            steps.append(step._replace(seen=_labels_of(step.seen, numbers[-1])))
            phases.append(step.next_cells)
            count += population
        if not (velocity := _shift_between(cells, phases[-1])):
            return []
        numbers.append(Index(cells.moved(*velocity)).of(phases[-1].places()))

        bound = np.concatenate([step.seen[step.binds] for step in steps])
        parents = np.concatenate([step.seen[step.lives].max(axis=1) for step in steps])
        between = np.concatenate([step.seen[~step.binds] for step in steps])
        table = _joined_rows(np.arange(count), bound)
        table = joined(table, parents, np.concatenate(numbers[1:]))
        table = self._finest(table, between)

        cycles, labels = [], [table[own] for own in numbers]
        for part in sorted(set(table.tolist())):
            pairs = zip(phases, labels, strict=True)
            cycles.append(_shortest([phase.picked(own == part) for phase, own in pairs]))
        return cycles

    def _finest(self, islands: Ints, between: Ints) -> Ints:
        """Return the most groups of islands of which none alone gives birth `between` them.

        Some split only three or four ways, so each way to mend a birth is tried in turn.
        """
        best, most = np.zeros_like(islands), 1  # all in one group
        waiting = [islands]
        for _ in range(_MOST_TRIALS):
            if not waiting:
                break
            table = waiting.pop()
            count = int(np.count_nonzero(table == np.arange(len(table))))
            if count <= most:
                continue
            self.work += self.cost_of(len(table))
            rows = self._not_apart(_labels_of(between, table))
            groups = [sorted(set(row) - {MISSING}) for row in rows.tolist()]
            if not groups:
                best, most = table, count
            elif pairs := [each for each in groups if len(each) == 2]:
                waiting.append(joined(table, *np.array(pairs).T))
            else:
                row = rows[0]
                culprit = next(n for n in groups[0] if self._neighborhood.lives(row == n))
                others = (n for n in groups[0] if n != culprit)
                waiting += [joined(table, np.array([culprit]), np.array([n])) for n in others]
        return best

    def _not_apart(self, groups: Ints) -> Ints:
        """Return the rows of dead places where one group alone would give birth."""
        highest = groups.max(axis=1, keepdims=True)
        groups = groups[((groups != highest) & (groups != MISSING)).any(axis=1)]
        left, born = groups.copy(), np.zeros(len(groups), bool)
        while (highest := left.max(axis=1, keepdims=True)).max(initial=MISSING) != MISSING:
            alone = (left == highest) & (left != MISSING)
            born |= self._neighborhood.lives(alone)
            left[alone] = MISSING
        rows: Ints = groups[born]
        return rows

    def _step(self, cells: Cells) -> _Step:
        self.work += self.cost_of(cells.population)
        progress.pulse()
        offsets, count = self._neighborhood.offsets, cells.population
        # Each live cell is seen from one place for each offset.
        places = (cells.places() - offsets.places()[:, None]).ravel()
        _, firsts, rows = np.unique(places, return_index=True, return_inverse=True)
        seen = np.full((len(firsts), offsets.population), MISSING)
        seen[rows.reshape(-1, count).T, np.arange(offsets.population)] = np.arange(count)[:, None]
        offset, cell = divmod(firsts, count)
        xs, ys = cells.xs[cell] - offsets.xs[offset], cells.ys[cell] - offsets.ys[offset]
        sites = Cells.alive(xs, ys)
        if self._walls:
            inside = sites.are_within(self._walls)
            seen, sites = seen[inside], sites.picked(inside)
        lives = self._neighborhood.lives(seen != MISSING)
        return _Step(seen, lives, sites.picked(lives))


def _labels_of(numbers: Ints, labels: Ints) -> Ints:
    """Return the label of each number. MISSING stays."""
    return np.append(labels, MISSING)[numbers]


def _joined_rows(table: Ints, rows: Ints) -> Ints:
    """Return the table once all the labels in each row are one group."""
    where = np.nonzero(rows != MISSING)
    return joined(table, rows[where], rows.max(axis=1)[where[0]])


def _shift_between(earlier: Cells, later: Cells) -> tuple[int, int] | None:
    """Return how far cells have moved, if the later ones are a copy."""
    old, new = earlier.bounds(), later.bounds()
    if not (old and new and old.size == new.size):
        return None
    shift = new.x - old.x, new.y - old.y
    return shift if earlier.moved(*shift).same_as(later) else None


def _shortest(phases: list[Cells]) -> Cycle:
    """Return the cycle of phases whose last is a copy of the first."""
    period = 1
    while not (shift := _shift_between(phases[0], phases[period])):
        period += 1
    return Cycle(tuple(phases[:period]), shift)
