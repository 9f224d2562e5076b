"""The objects of a pattern: a catalogue learns which species there are, and then finds each one.

An object is a smallest group of cells that repeats when it runs alone, and that does just the same
for one period within the pattern. Learning is slow and may give up. Finding is quick and exact.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from golrec.analysis.findings import CYCLIC, Findings
from golrec.analysis.islands import MISSING, Index, islands, neighborhood_of, shape_of, shapes_of
from golrec.analysis.separation import Cycle, Separator
from golrec.analysis.species import Species
from golrec.analysis.watch import neutral
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life, simplest
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LIFE
from golrec.life.world import World
from golrec.scene.camera import Camera, Exact
from golrec.util import limits
from golrec.util.arrays import Array, Ints, spread
from golrec.util.errors import InputError
from golrec.util.geometry import Box

_FIRST_LOOK, _LONGER_LOOK = 5, 8  # generations, which do for nearly all ash; and the factor after
_PERIODS_WATCHED = 6  # sparks may hide a period until the search has kept a later generation
_MOORE_CELLS = 9
_GHOST_DEPTH = 48  # cells beyond a joined edge, for the objects that lie across it
_LEAST_NEAR = 16  # cells around an active one, in which objects may be part of something larger
_PHASE_WORK = 1500  # for the eight ways that it can lie, in the units of `World.work`


def check_countable(pattern: Pattern) -> None:
    """Refuse a pattern whose objects cannot be told apart: for its rule, or for its size."""
    rule = as_life(pattern).rule
    if rule.states > 2:
        raise InputError(
            f"objects are known only in rules of two states, and {rule.spelling} has {rule.states}"
        )
    if rule.births_from_nothing:
        raise InputError(f"{rule.spelling} gives birth in empty space, so it has no objects")
    most = limits.CENSUS_CELLS * _MOORE_CELLS // (2 * rule.reach + 1) ** 2
    limits.check(pattern.live_body.population, most, "cells to search for objects")


@dataclass(frozen=True, eq=False)
class Orbit:
    """A species of object in one of the ways that it can lie."""

    species: Species
    phases: tuple[Cells, ...]
    velocity: tuple[int, int]

    def drift(self, generations: Exact) -> tuple[Exact, Exact]:
        dx, dy = (
            Fraction(way * generations, self.species.period) if way else 0 for way in self.velocity
        )
        return dx, dy

    @cached_property
    def outline(self) -> Camera:
        """A rectangle that holds every phase as it drifts, even a generation early or late."""
        boxes = (
            Camera(*phase.bounds() or Box(0, 0, 1, 1)).moved(*self.drift(off - number))
            for number, phase in enumerate(self.phases)
            for off in (-1, 1)
        )
        return Camera.around(boxes)


class Object(NamedTuple):
    """One object at one generation."""

    orbit: Orbit
    phase: int
    x: int  # by which the orbit's cells are moved
    y: int

    @property
    def cells(self) -> Cells:
        return self.orbit.phases[self.phase].moved(self.x, self.y)

    @property
    def bounds(self) -> Box:
        return (self.orbit.phases[self.phase].bounds() or Box(0, 0, 0, 0)).moved(self.x, self.y)

    def outline(self, later: Exact = 0) -> Camera:
        """Return a rectangle that fits all its phases, up to a generation earlier or `later`."""
        dx, dy = self.orbit.drift(self.phase + later)
        return self.orbit.outline.moved(self.x + dx, self.y + dy)

    def after(self, generations: int) -> Object:
        """Return it as it would be alone, so much later or earlier."""
        laps, phase = divmod(self.phase + generations, self.orbit.species.period)
        dx, dy = self.orbit.velocity
        return Object(self.orbit, phase, self.x + laps * dx, self.y + laps * dy)


@dataclass(frozen=True, eq=False)
class Census:
    """The objects of one generation."""

    cells: Cells
    owners: Ints  # for each cell, the number of its object; MISSING if it is active
    objects: Sequence[Object]

    @property
    def active(self) -> Cells:
        return self.cells.picked(self.owners == MISSING)

    def counts(self) -> list[tuple[Species, int]]:
        """Return how many there are of each species, from the most down."""
        counts = Counter[Species]()
        for orbit, count in Counter(each.orbit for each in self.objects).items():
            counts[orbit.species] += count
        return sorted(counts.items(), key=lambda row: (-row[1], row[0].rank, row[0].apgcode))

    def cells_of(self, numbers: Sequence[int]) -> Cells:
        chosen = np.zeros(len(self.objects) + 1, bool)
        chosen[list(numbers)] = True
        return self.cells.picked(chosen[self.owners])


class _Form(NamedTuple):
    """One phase of an orbit, as it is looked for: by the shape of its largest island."""

    orbit: Orbit
    phase: int
    island_sizes: Ints  # for each cell
    anchor: tuple[int, int, int]  # that island's corner and hash


class Catalogue:
    """The species of object that have been met in one rule, on one board."""

    def __init__(self, pattern: Pattern) -> None:
        check_countable(pattern)
        rule, board = as_life(pattern).rule, pattern.board
        self._neighborhood, self._in_life = neighborhood_of(rule), rule == LIFE
        self._joined_board = board if board and board.kind != "P" else None
        walls = board.box if board and board.kind == "P" else None
        self._separator = Separator(self._neighborhood, walls)
        self._tried: set[int] = set()  # shapes, whatever came of them
        self._species: dict[int, Species] = {}  # by the shape of each form
        self._forms: list[_Form] = []
        self._table: _Table | None = None

    @property
    def work(self) -> int:
        """The effort of learning so far, in the units of `World.work`."""
        return self._separator.work

    def learn(self, pattern: Pattern, generations: int, work: float) -> tuple[Census, int]:
        """Watch the active cells for up to so many generations, or for so much more work.

        Return the census, and for how many generations they were watched.
        """
        census, watched, most = self.census(pattern), 0, self.work + work
        while (active := census.active).population and watched < generations:
            wanted = min(generations, _LONGER_LOOK * watched or _FIRST_LOOK)
            cells = _near(self._unfolded(census.cells), self._unfolded(active), wanted)
            if self.work + self._separator.cost_of(cells.population) * (watched + 1) > most:
                break
            known, reached = len(self._forms), self._watch(cells, wanted, most)
            census = self.census(pattern) if len(self._forms) > known else census
            watched = max(watched, reached)
            if reached < wanted:
                break
        return census, watched

    def learn_closely(
        self, pattern: Pattern, generations: int, work: float, findings: Callable[[], Findings]
    ) -> tuple[Census, int]:
        """Learn as `learn` does, and then go by the pattern's period, if the work allows."""
        most, (census, watched) = self.work + work, self.learn(pattern, generations, work)
        if not census.active.population or watched < generations:
            return census, watched
        found, most = findings(), most + work
        period = (found.period if found.kind in CYCLIC else found.final_period) or 1
        cost = period * self._separator.cost_of(census.cells.population)
        if found.kind in CYCLIC and cost <= work and not self._joined_board:
            for cycle in self._separator.smallest_cycles(census.cells, period):
                self._add(cycle)
        if (longer := _PERIODS_WATCHED * period) > watched and cost <= work:
            census, more = self.learn(pattern, longer, most - self.work)
            return census, max(watched, more)
        return self.census(pattern), watched

    def _watch(self, cells: Cells, generations: int, most: float) -> int:
        """Learn what repeats among the cells, and return the generations that the work covered."""
        found = self._separator.repeating_groups(cells, self._tried)
        for age, groups in enumerate(islice(found, generations)):
            for shape, group, period in groups:
                if self.work > most:
                    return age
                if shape not in self._tried:
                    self._tried.add(shape)
                    for cycle in self._separator.smallest_cycles(group, period):
                        self._add(cycle)
            if self.work > most:
                return age + 1
        return generations

    def species_of(self, cells: Cells, period: int) -> Species | None:
        """Learn one object of a known period, and return its species; None if it is not one."""
        cycles = Separator(self._neighborhood, None).smallest_cycles(cells, period)
        return self._add(cycles[0]) if len(cycles) == 1 else None

    def _add(self, cycle: Cycle) -> Species:
        if species := self._species.get(shape_of(cycle.phases[0])):
            return species
        x, y, *_ = cycle.phases[0].bounds() or (0, 0)
        cycle = cycle._replace(phases=tuple(phase.moved(-x, -y) for phase in cycle.phases))
        orientations = [_transformed(cycle, symmetry) for symmetry in self._symmetries]
        species = Species.of(orientations, self._in_life)
        labels = [islands(each, Index(each), self._neighborhood) for each in cycle.phases]
        sizes = [np.bincount(own)[own] for own in labels]
        for phases, velocity in orientations:
            if shape_of(phases[0]) in self._species:
                continue
            orbit = Orbit(species, phases, velocity)
            for number, (cells, own, size) in enumerate(zip(phases, labels, sizes, strict=True)):
                largest = cells.picked(own == own[size.argmax()])
                anchor = int(largest.xs.min()), int(largest.ys.min()), shape_of(largest)
                self._forms.append(_Form(orbit, number, size, anchor))
                self._species[shape := shape_of(cells)] = species
                self._tried.add(shape)
        self._separator.work += sum(_PHASE_WORK + 4 * each.population for each in cycle.phases)
        self._table = None
        return species

    @cached_property
    def _symmetries(self) -> list[Array]:
        """The turns and flips that leave the rule as it is, as matrices."""
        offsets, lives = self._neighborhood.offsets, self._neighborhood.lives
        # A rule with more neighbours than Life only counts them, so it is enough to see the same.
        size = offsets.population
        cases = np.arange(1 << size if size <= _MOORE_CELLS else 0)[:, None] >> np.arange(size) & 1
        found = []
        for across, down, swap in product((1, -1), repeat=3):
            matrix = np.diag([across, down])[::swap]
            order = Index(offsets).of(_mapped(offsets, matrix).places())
            if MISSING not in order and (lives(cases) == lives(cases[:, order])).all():
                found.append(matrix)
        return found

    def census(self, pattern: Pattern) -> Census:
        """Return the objects of the species that are known."""
        check_countable(pattern)
        cells = _live(pattern)
        cells = cells.picked(cells.places().argsort())  # look-ups in order are far quicker
        if not (self._forms and cells.population):
            return Census(cells, np.full(cells.population, MISSING), ())
        table = self._table = self._table or _Table(self._forms)
        unfolded = self._unfolded(cells)
        index = Index(unfolded)
        labels = islands(unfolded, index, self._neighborhood)
        forms, origins = table.candidates(unfolded, labels, index)
        # Nothing touches a candidate, so a still life is sure to last; and so is what is alone.
        is_alone = (table.sizes[forms] == cells.population) & (pattern.board is None)
        periods = np.where(is_alone | (table.periods[forms] == 1), 0, table.periods[forms])
        lasting = table.lasting(forms, origins.places(), periods, self._future(pattern))
        forms, origins = forms[lasting], origins.picked(lasting)
        owners, _, places = table.cells_of(forms, origins.places())
        members = index.of(places)
        off_board = np.bincount(owners, members >= cells.population, len(forms))
        if board := self._joined_board:  # an object across an edge is met on both sides of it
            members = Index(cells).of(board.folded(unfolded).places())[members]
        order = np.lexsort((origins.xs, origins.ys, off_board, -table.sizes[forms]))
        order = order[off_board[order] < table.sizes[forms[order]]]
        chosen, owners = _claimed(order, owners, members, cells.population)
        objects = [
            Object(self._forms[form].orbit, self._forms[form].phase, x, y)
            for form, x, y in zip(
                *(each[chosen].tolist() for each in (forms, origins.xs, origins.ys)), strict=True
            )
        ]
        return Census(cells, owners, objects)

    def _future(self, pattern: Pattern) -> Iterator[Index]:
        world = World(neutral(simplest(pattern)))
        while True:
            world.advance(1)
            yield Index(self._unfolded(_live(world.pattern())))

    def _unfolded(self, cells: Cells) -> Cells:
        """Return the cells, and after them their images beyond any joined edges."""
        board = self._joined_board
        return Cells.joined([cells, board.ghosts(cells, _GHOST_DEPTH)]) if board else cells


class _Table:
    """Forms as arrays, so that all the objects of a pattern are looked for at once."""

    def __init__(self, forms: Sequence[_Form]) -> None:
        cells = [form.orbit.phases[form.phase] for form in forms]
        self.sizes = np.array([each.population for each in cells])
        self._starts = np.cumsum(self.sizes) - self.sizes
        self._places = Cells.joined(cells).places()
        self._island_sizes = np.concatenate([form.island_sizes for form in forms])
        self.periods = np.array([form.orbit.species.period for form in forms])
        is_last = np.array([form.phase + 1 for form in forms]) == self.periods
        self._next = np.arange(len(forms)) + 1 - self.periods * is_last
        velocities = np.array([form.orbit.velocity for form in forms])
        self._shifts = Cells.alive(*velocities.T).places() * is_last
        self._xs, self._ys, hashes = np.array([form.anchor for form in forms]).T
        self._by_hash = np.argsort(hashes, kind="stable")
        self._hashes = hashes[self._by_hash]

    def candidates(self, cells: Cells, labels: Ints, index: Index) -> tuple[Ints, Cells]:
        """Return the forms that lie among the cells and touch no others, and the origin of each."""
        roots = np.flatnonzero(labels == np.arange(len(labels)))
        xs, ys, hashes = (each[roots] for each in shapes_of(cells, labels, len(labels)))
        firsts = self._hashes.searchsorted(hashes)
        counts = self._hashes.searchsorted(hashes, "right") - firsts
        forms = self._by_hash[spread(firsts, counts)]
        origins = Cells.alive(
            xs.repeat(counts) - self._xs[forms], ys.repeat(counts) - self._ys[forms]
        )
        owners, rows, places = self.cells_of(forms, origins.places())
        sizes = np.append(np.bincount(labels)[labels], 0)[index.of(places)]
        whole = np.ones(len(forms), bool)
        whole[owners[sizes != self._island_sizes[rows]]] = False
        return forms[whole], origins.picked(whole)

    def lasting(self, forms: Ints, origins: Ints, ages: Ints, future: Iterator[Index]) -> Array:
        """Return which of them have their cells in each generation up to their `ages`."""
        lasts, age = np.ones(len(forms), bool), 0
        while len(watched := np.flatnonzero(lasts & (ages > age))):
            forms, origins, age = self._next[forms], origins + self._shifts[forms], age + 1
            owners, _, places = self.cells_of(forms[watched], origins[watched])
            lasts[watched[owners[next(future).of(places) == MISSING]]] = False
        return lasts

    def cells_of(self, forms: Ints, origins: Ints) -> tuple[Ints, Ints, Ints]:
        """Return, for each cell of these forms: which it is of, its row here, and its place."""
        owners = np.arange(len(forms)).repeat(self.sizes[forms])
        rows = spread(self._starts[forms], self.sizes[forms])
        return owners, rows, self._places[rows] + origins[owners]


def _claimed(order: Ints, owners: Ints, members: Ints, cells: int) -> tuple[Ints, Ints]:
    """Return the candidates that get all their `members`, which go to the first in `order`.

    With them comes, for each cell, the place among those of the one that has it.
    """
    ranks = np.full(owners.max(initial=0) + 1, last := len(order))
    ranks[order] = np.arange(last)
    ranks, won, holders = ranks[owners], np.zeros(last + 1, bool), np.full(cells, last)
    while (is_open := ranks < last).any():
        ranks, members, firsts = ranks[is_open], members[is_open], np.full(cells, last)
        np.minimum.at(firsts, members, ranks)
        wins = np.bincount(ranks, firsts[members] != ranks)[ranks] == 0
        holders[members[wins]], won[ranks[wins]] = ranks[wins], True
        ranks = np.where(np.bincount(ranks, holders[members] < last)[ranks] > 0, last, ranks)
    return order[won[:last]], np.where(won, won.cumsum() - 1, MISSING)[holders]


def _live(pattern: Pattern) -> Cells:
    return as_life(pattern).body.cells()


def _near(cells: Cells, active: Cells, generations: int) -> Cells:
    """Return the cells that a glider from the active ones might reach, and some more."""
    side = max(_LEAST_NEAR, generations // 2)
    squares, own = (
        Cells(each.xs // side, each.ys // side, each.states) for each in (cells, active)
    )
    own = own.in_reading_order()
    around = Cells.joined([own.moved(*way) for way in product((-1, 0, 1), repeat=2)])
    return cells.picked(squares.among(around))


def _mapped(cells: Cells, matrix: Array) -> Cells:
    return Cells.alive(*matrix @ np.array([cells.xs, cells.ys]))


def _transformed(cycle: Cycle, matrix: Array) -> Cycle:
    dx, dy = (matrix @ cycle.velocity).tolist()
    return Cycle(tuple(_mapped(phase, matrix) for phase in cycle.phases), (dx, dy))
