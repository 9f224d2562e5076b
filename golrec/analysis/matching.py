"""Finding all the objects of known forms in a generation at once.

A form is one phase of an orbit. A candidate is a form at some origin, and has these tests to pass:

1. The form's largest island has the hash of one of the generation's islands.
2. All its cells are there, and touch no others.
3. They stay as they would alone, for a period.
4. No larger candidate has any of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from golrec.analysis.findings import SLOWEST_ASH
from golrec.analysis.islands import MISSING, Index, Islands, shape_of
from golrec.analysis.objects import Census, Object, Objects
from golrec.life.cells import Cells
from golrec.util.arrays import Array, Ints, spread

_CELLS_AT_ONCE = 100_000  # of candidates; one blinker may be the start of a pulsar in many ways


class Form(NamedTuple):
    """An object at the origin, with what it is recognised by."""

    object: Object
    island_sizes: Ints  # for each cell
    anchor: tuple[int, int, int]  # the corner and the hash of its largest island

    @classmethod
    def of(cls, each: Object, islands: Islands) -> Form:
        """The `islands` are those of the same cells in the same order, however they lie."""
        largest = each.cells.picked(islands.labels == islands.sizes.argmax())
        anchor = int(largest.xs.min()), int(largest.ys.min()), shape_of(largest)
        return cls(each, islands.sizes[islands.labels], anchor)


class FormTable:
    """Forms as arrays. The phases of each orbit are in a row."""

    def __init__(self, forms: Sequence[Form]) -> None:
        self._objects = objects = [form.object for form in forms]
        cells = [each.cells for each in objects]
        self._sizes = np.array([each.population for each in cells])
        # The cells of all forms are in one list.
        self._first_cells = np.cumsum(self._sizes) - self._sizes
        self._places = Cells.joined(cells).places()
        self._island_sizes = np.concatenate([form.island_sizes for form in forms])

        self._periods = np.array([each.species.period for each in objects])
        velocities = np.array([each.orbit.velocity for each in objects])
        self._speeds = velocities / self._periods[:, None]
        # A generation later, the last phase has become the first, a period's way further on.
        numbers, phases = np.arange(len(forms)), np.array([each.phase for each in objects])
        is_last = phases == self._periods - 1
        self._next_forms = np.where(is_last, numbers - phases, numbers + 1)
        self._next_shifts = np.where(is_last, Cells.alive(*velocities.T).places(), 0)

        self._anchor_xs, self._anchor_ys, hashes = np.array([form.anchor for form in forms]).T
        self._by_hash = np.argsort(hashes, kind="stable")
        self._hashes = hashes[self._by_hash]

    def candidates(self, islands: Islands) -> Objects:
        """Return the forms that lie among the cells and touch no others."""
        xs, ys, hashes = islands.shapes
        firsts = self._hashes.searchsorted(hashes)
        counts = self._hashes.searchsorted(hashes, "right") - firsts
        forms = self._by_hash[spread(firsts, counts)]
        xs = xs.repeat(counts) - self._anchor_xs[forms]
        ys = ys.repeat(counts) - self._anchor_ys[forms]
        found = Objects(self._objects, forms, Cells.alive(xs, ys))

        origins = found.origins.places()
        sizes_by_cell = np.append(islands.sizes[islands.labels], 0)  # the last is for MISSING
        is_whole = np.ones(len(forms), bool)
        batches = 1 + self._sizes[forms].sum() // _CELLS_AT_ONCE
        for batch in np.array_split(np.arange(len(forms)), batches):
            owners, rows, places = self._cells_of(forms[batch], origins[batch])
            differs = sizes_by_cell[islands.index.of(places)] != self._island_sizes[rows]
            is_whole[batch[owners[differs]]] = False
        return found.picked(is_whole)

    def lasting(self, found: Objects, future: Iterator[Index], whole: int | None) -> Objects:
        """Return the candidates that have their cells in each generation of their period.

        `whole` is the pattern's population, if it is on the open plane.
        """
        forms, origins = found.form_numbers, found.origins.places()
        # Nothing touches a candidate, so a still life is sure to last; and so is what is alone.
        is_sure = (self._periods[forms] == 1) | (self._sizes[forms] == whole)
        ages = np.where(is_sure, 0, self._periods[forms])
        lasts, age = np.ones(len(forms), bool), 0
        while len(watched := np.flatnonzero(lasts & (ages > age))):
            age += 1
            forms, origins = self._next_forms[forms], origins + self._next_shifts[forms]
            owners, _, places = self._cells_of(forms[watched], origins[watched])
            is_dead = ~next(future).has(places)
            lasts[watched[owners[is_dead]]] = False
        return found.picked(lasts)

    def census(self, found: Objects, cells: Cells, index: Index, originals: Ints) -> Census:
        """Share the cells out among the candidates, the largest first.

        The `index` is of the cells and then their images beyond a board's edges, where an object
        is met on both sides. `originals` has the number of the cell that each of those shows.
        """
        forms, origins = found.form_numbers, found.origins
        claimants, _, places = self._cells_of(forms, origins.places())
        members, sizes = index.of(places), self._sizes[forms]
        off_board = np.bincount(claimants, members >= cells.population, len(forms))
        members = originals[members]
        order = np.lexsort((origins.xs, origins.ys, off_board, -sizes))
        order = order[off_board[order] < sizes[order]]
        winners, owners = _claim(order, claimants, members, cells.population)
        census = Census(cells, owners, found.picked(winners))
        if len(winners) == len(order):
            return census

        holders = owners[members[np.cumsum(sizes) - sizes]]  # of each candidate's first cell
        is_part = (holders != MISSING) & self._are_parts(forms, forms[winners[holders]])
        order = order[is_part[order]]
        if not len(order):
            return census
        stands = ~self._speeds[forms[order]].any(axis=1)
        ships_first = order[np.argsort(stands, kind="stable")]
        parts, part_owners = _claim(ships_first, claimants, members, cells.population)
        return replace(census, parts=Census(cells, part_owners, found.picked(parts)))

    def _are_parts(self, inner: Ints, outer: Ints) -> Array:
        """Return whether each inner form flies through the outer one, or stands in a machine."""
        speeds, periods = self._speeds, self._periods
        flies = (speeds[inner] != speeds[outer]).any(axis=1)
        is_in_machine = periods[outer] > np.maximum(SLOWEST_ASH, periods[inner])
        are_parts: Array = np.where(speeds[inner].any(axis=1), flies, is_in_machine)
        return are_parts

    def _cells_of(self, forms: Ints, origins: Ints) -> tuple[Ints, Ints, Ints]:
        """Return, for each cell of some candidates: which it is of, its row here, and its place."""
        owners = np.arange(len(forms)).repeat(self._sizes[forms])
        rows = spread(self._first_cells[forms], self._sizes[forms])
        return owners, rows, self._places[rows] + origins[owners]


def _claim(order: Ints, claimants: Ints, members: Ints, population: int) -> tuple[Ints, Ints]:
    """Let candidates take their cells in this order, each all or none.

    There is a claim for each cell of each candidate: by `claimants[n]`, to the cell `members[n]`.
    Return the winners, and for each cell the position of its owner among them.
    """
    out = len(order)  # the rank of one that is not in the race
    ranks = np.full(claimants.max(initial=0) + 1, out)
    ranks[order] = np.arange(out)
    ranks = ranks[claimants]
    has_won, holders = np.zeros(out + 1, bool), np.full(population, out)
    # In each round, those win that are the first in line for all their cells.
    while (is_open := ranks < out).any():
        ranks, members = ranks[is_open], members[is_open]
        first_in_line = np.full(population, out)
        np.minimum.at(first_in_line, members, ranks)
        wins = ~_any_of_each(ranks, first_in_line[members] != ranks)
        holders[members[wins]] = ranks[wins]
        has_won[ranks[wins]] = True
        ranks[_any_of_each(ranks, holders[members] < out)] = out
    positions = np.where(has_won, has_won.cumsum() - 1, MISSING)
    return order[has_won[:out]], positions[holders]


def _any_of_each(groups: Ints, flags: Array) -> Array:
    """Return, for each item, whether any item of its group has the flag."""
    is_flagged = np.zeros(groups.max() + 1, bool)
    is_flagged[groups[flags]] = True
    return is_flagged.take(groups)
