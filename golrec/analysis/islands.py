"""Cells in groups: which of them touch, and a number for the shape of each group.

A grouping is an array of labels, one for each cell. Equal labels are one group.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import CENTER, Rule
from golrec.util.arrays import Array, Ints

MISSING = -1  # in place of an index or a label

_BITS = (1 << np.arange(9)[::-1]).reshape(3, 3)  # of a block, as a rule's table counts them
_FAR = np.iinfo(np.int64).max
_MIXERS = 0x3C79AC492BA7B653, 0x1C69B3F74AC4AE35  # odd factors, which scatter a hash's bits


@dataclass(frozen=True)
class Neighborhood:
    """A two-state rule as the cells that it looks at, and what it makes of their weighted sum."""

    offsets: Cells  # the cell itself is the first
    weights: Ints
    outcomes: Array  # by that sum, whether the cell lives

    def lives(self, alive: Array) -> Array:
        """Return the outcome for each row, which says of each offset whether it is alive."""
        return self.outcomes[alive @ self.weights]

    @cached_property
    def symmetries(self) -> list[Array]:
        """The turns and flips that leave the rule as it is, as matrices."""
        size = self.offsets.population
        # A rule with more neighbours than Life only counts them, so it is enough to see the same.
        numbers = np.arange(1 << size if size <= _BITS.size else 1)
        cases = numbers[:, None] >> np.arange(size) & 1  # a row for each way to be dead or alive
        found = []
        for across, down in product((1, -1), repeat=2):
            for matrix in (np.array([[across, 0], [0, down]]), np.array([[0, down], [across, 0]])):
                order = Index(self.offsets).of(transformed(self.offsets, matrix).places())
                if MISSING in order:
                    continue
                if np.array_equal(self.lives(cases), self.lives(cases[:, order])):
                    found.append(matrix)
        return found


def transformed(cells: Cells, matrix: Array) -> Cells:
    return Cells.alive(*matrix @ np.array([cells.xs, cells.ys]))


@cache
def neighborhood_of(rule: Rule) -> Neighborhood:
    """Return any rule of two states in this one form."""
    reach = rule.reach
    if isinstance(rule, LifeLike):
        weights, outcomes = _BITS & (rule.neighbors | CENTER), np.frombuffer(rule.table, bool)
    else:
        weights, outcomes = _weights_and_outcomes(rule)
    ys, xs = np.nonzero(weights)
    middle_first = np.argsort((xs != reach) | (ys != reach), kind="stable")
    ys, xs = ys[middle_first], xs[middle_first]
    return Neighborhood(Cells.alive(xs - reach, ys - reach), weights[ys, xs], outcomes)


def _weights_and_outcomes(rule: Rule) -> tuple[Ints, Array]:
    # Life starts without these.
    from golrec.life.rules.larger_than_life import LargerThanLife
    from golrec.life.rules.lookup import LookupRule

    if isinstance(rule, LargerThanLife):
        weights, outcomes = rule.mask.astype(np.int64), np.zeros((2, rule.size), bool)
        weights[rule.reach, rule.reach] = rule.size
        for row, spans in zip(outcomes, (rule.births, rule.survivals), strict=True):
            row[[*chain(*spans)]] = True
        return weights, outcomes.ravel()
    assert isinstance(rule, LookupRule)
    # Every 3x3 block, one below the other, is run for a generation.
    numbers = np.arange(1 << _BITS.size)[:, None, None]
    blocks = (numbers & _BITS != 0).reshape(-1, 3).astype(np.uint8)
    middles = rule.stepped(blocks)[1::3, 1]
    return _BITS & (rule.neighbors | CENTER), middles == 1


class Index:
    """The places of some cells, for looking many others up at once."""

    def __init__(self, cells: Cells) -> None:
        self._places = np.concatenate([cells.places(), [_FAR]])  # every search ends at one
        self._sorted = np.sort(self._places)

    @cached_property
    def _order(self) -> Ints:
        return self._places.argsort()

    def has(self, places: Ints) -> Array:
        """Return whether there is a cell at each place."""
        found: Array = self._sorted[self._sorted.searchsorted(places)] == places
        return found

    def of(self, places: Ints) -> Ints:
        """Return the number of the cell at each place, or MISSING."""
        at = self._sorted.searchsorted(places)
        return np.where(self._sorted[at] == places, self._order[at], MISSING)


def joined(labels: Ints, first: Ints, second: Ints) -> Ints:
    """Return a table from each label to its new one, once these pairs of labels are one group.

    `labels` is such a table too, in which a group has the lowest of its labels.
    """
    labels = labels.copy()
    while True:
        first, second = labels[first], labels[second]
        differ = first != second
        if not differ.any():
            return labels
        first, second = first[differ], second[differ]
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while ((shorter := labels[labels]) != labels).any():  # follow each chain to its end
            labels = shorter


class Shapes(NamedTuple):
    """By label, the corner of each group's bounds, and a hash of its shape; 0 if it is empty."""

    xs: Ints
    ys: Ints
    hashes: Ints


def shapes_of(cells: Cells, labels: Ints, count: int) -> Shapes:
    """Return the shapes of groups whose labels are below `count`."""
    xs, ys, hashes = np.full(count, _FAR), np.full(count, _FAR), np.zeros(count, np.int64)
    np.minimum.at(xs, labels, cells.xs)
    np.minimum.at(ys, labels, cells.ys)
    np.add.at(hashes, labels, _hashed(cells.xs - xs[labels], cells.ys - ys[labels]))
    return Shapes(xs, ys, hashes)


def shape_of(cells: Cells) -> int:
    """Return a hash that is the same wherever the cells lie."""
    return int(_hashed(cells.xs - cells.xs.min(), cells.ys - cells.ys.min()).sum())


def _hashed(xs: Ints, ys: Ints) -> Ints:
    """Return a hash of each place. A shape's is the sum of these."""
    mixed = Cells.alive(xs + 1, ys).places()  # or that of (0, 0) would be 0
    for factor in _MIXERS:
        mixed = (mixed ^ mixed >> 31) * factor
    return mixed ^ mixed >> 29


class Islands:
    """Cells, grouped by which of them touch. The labels count up from 0."""

    def __init__(self, cells: Cells, neighborhood: Neighborhood) -> None:
        self.cells, self.index = cells, Index(cells)
        places, none = cells.places(), np.zeros(0, np.int64)
        firsts, seconds = [none], [none]
        # Two cells touch if either sees the other, so one of two opposite offsets is enough.
        for offset in set(np.abs(neighborhood.offsets.places()[1:]).tolist()):
            beside = self.index.of(places + offset)
            firsts.append(np.flatnonzero(beside != MISSING))
            seconds.append(beside[firsts[-1]])
        table = joined(np.arange(cells.population), np.concatenate(firsts), np.concatenate(seconds))
        is_first = table == np.arange(cells.population)
        self.labels: Ints = (is_first.cumsum() - 1)[table]
        self.sizes: Ints = np.bincount(self.labels)

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.cells, self.labels, len(self.sizes))


def island_shapes(pattern: Pattern) -> int:
    """Return a hash that is the same wherever each island of a pattern lies."""
    return int(Islands(pattern.body.cells(), neighborhood_of(pattern.rule)).shapes.hashes.sum())
