"""Cells in groups: which of them touch, and a number for the shape of each group.

A grouping is an array of labels, one for each cell. Equal labels are one group.
"""

from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import CENTER, Rule
from golrec.util.arrays import Array, Ints

MISSING = -1  # in place of an index or a label

_BITS = (1 << np.arange(9)[::-1]).reshape(3, 3)  # of a block, as a rule's table counts them
_FAR = np.iinfo(np.int64).max


class Neighborhood(NamedTuple):
    """A two-state rule as the cells that it looks at, and what it makes of their weighted sum."""

    offsets: Cells  # the cell itself is the first
    weights: Ints
    outcomes: Array  # by that sum, whether the cell lives

    def lives(self, alive: Array) -> Array:
        """Return the outcome for each row, which says of each offset whether it is alive."""
        lives: Array = self.outcomes[alive @ self.weights]
        return lives


@cache
def neighborhood_of(rule: Rule) -> Neighborhood:
    reach = rule.reach
    if isinstance(rule, LifeLike):
        weights, outcomes = _BITS & (rule.neighbors | CENTER), np.frombuffer(rule.table, bool)
    else:
        weights, outcomes = _weights_and_outcomes(rule)
    ys, xs = np.nonzero(weights)
    order = np.argsort((xs != reach) | (ys != reach), kind="stable")
    ys, xs = ys[order], xs[order]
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
    blocks = (np.arange(512)[:, None, None] & _BITS != 0).reshape(-1, 3).astype(np.uint8)
    return _BITS & (rule.neighbors | CENTER), rule.stepped(blocks)[1::3, 1] == 1


class Index:
    """The places of some cells, for looking many others up at once."""

    def __init__(self, cells: Cells) -> None:
        places = cells.places()
        self._order = np.append(np.argsort(places), MISSING)
        self._sorted = np.append(places[self._order[:-1]], _FAR)

    def of(self, places: Ints) -> Ints:
        """Return the number of the cell at each place, or MISSING."""
        at = self._sorted.searchsorted(places)
        return np.where(self._sorted[at] == places, self._order[at], MISSING)


def joined(labels: Ints, first: Ints, second: Ints) -> Ints:
    """Return a table from each label to its new one, once these pairs of labels are one group.

    `labels` is such a table too, in which a group has the lowest of its labels.
    """
    labels = labels.copy()
    while (differ := (first := labels[first]) != (second := labels[second])).any():
        first, second = first[differ], second[differ]
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while ((shorter := labels[labels]) != labels).any():
            labels = shorter
    return labels


def islands(cells: Cells, index: Index, neighborhood: Neighborhood) -> Ints:
    """Return labels that group the cells which touch."""
    # Two cells touch if either sees the other, so one of two opposite offsets is enough.
    offsets = np.array(sorted(set(np.abs(neighborhood.offsets.places()[1:]).tolist())), np.int64)
    beside = index.of(np.add.outer(offsets, cells.places()))
    touching = np.nonzero(beside != MISSING)
    return joined(np.arange(cells.population), touching[1], beside[touching])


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
    mixed = Cells(cells.xs - xs[labels] + 1, cells.ys - ys[labels], cells.states).places()
    for factor in (0x3C79AC492BA7B653, 0x1C69B3F74AC4AE35):
        mixed = (mixed ^ mixed >> 31) * factor
    np.add.at(hashes, labels, mixed ^ mixed >> 29)
    return Shapes(xs, ys, hashes)


def shape_of(cells: Cells) -> int:
    """Return a hash that is the same wherever the cells lie."""
    return int(shapes_of(cells, np.zeros(cells.population, np.int64), 1).hashes[0])


def island_shapes(cells: Cells, rule: Rule) -> int:
    """Return a hash that is the same wherever each island of the cells lies."""
    labels = islands(cells, Index(cells), neighborhood_of(rule))
    return int(shapes_of(cells, labels, cells.population).hashes.sum())
