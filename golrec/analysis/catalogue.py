"""A catalogue learns which species there are in a rule, and then finds each object of them.

Finding is quick and exact. What is common needs no search: each census tries the islands that stay
in place, and Life's commonest objects. The rest is learnt by watching, which may give up.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, product
from math import lcm

import numpy as np

from golrec.analysis.findings import BLINKER_PERIOD, CYCLIC, SLOWEST_ASH, Findings
from golrec.analysis.islands import MISSING, Index, Islands, neighborhood_of, shape_of
from golrec.analysis.matching import Form, FormTable
from golrec.analysis.objects import Census, Object, Orbit
from golrec.analysis.separation import Cycle, Separator
from golrec.analysis.species import Species, names, period_of
from golrec.analysis.watch import for_searching
from golrec.formats import apgcode
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life, simplest
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LIFE
from golrec.life.world import World, run_to
from golrec.util import limits
from golrec.util.errors import InputError

_FIRST_WATCH = 5  # generations, which do for nearly all ash
_WATCH_GROWTH = 8  # times as many, for each further one
_PERIODS_WATCHED = 6  # sparks may hide a period until the search has kept a later generation
_SLOWEST_SHIP = 40  # the longest period that is looked for within a machine
_LONGEST_COMMON_PERIOD = 12  # for which objects are checked to make nothing more
_COMMONEST = 40  # of the named objects, those that are tried unseen
_ISLAND_TRIALS = 4000  # islands times cells; some rules have no end of still lifes
_PHASE_WORK, _PHASE_WORK_A_CELL = 1500, 4  # to learn one, in the units of `World.work`

# In cells:
_LIFE_NEIGHBORHOOD = 9
_LARGEST_ISLAND_TRIED = 100
_GHOST_DEPTH = 48  # beyond a joined edge, for the objects that lie across it
_LEAST_NEAR = 16  # around an active cell, in which objects may be part of something larger
_MOST_WATCHED = 16_000  # at a time, since each takes some 2,000 bytes
_PATCH_OVERLAP = 20  # to each side of a cut, for the objects that lie across it


def check_countable(pattern: Pattern) -> None:
    """Refuse a pattern whose objects cannot be told apart: for its rule, or for its size."""
    rule = as_life(pattern).rule
    if rule.states > 2:
        raise InputError(
            f"objects are known only in rules of two states, and {rule.spelling} has {rule.states}"
        )
    if rule.births_from_nothing:
        raise InputError(f"{rule.spelling} gives birth in empty space, so it has no objects")
    most = limits.CENSUS_CELLS * _LIFE_NEIGHBORHOOD // (2 * rule.reach + 1) ** 2
    limits.check(pattern.live_body.population, most, "cells to search for objects")


class Catalogue:
    """The species of object that have been met in one rule, on one board."""

    def __init__(self, pattern: Pattern) -> None:
        check_countable(pattern)
        self._rule, board = as_life(pattern).rule, pattern.board
        self._neighborhood = neighborhood_of(self._rule)
        self._joined_board = board if board and board.kind != "P" else None
        walls = board.box if board and board.kind == "P" else None
        self._separator = Separator(self._neighborhood, walls)
        self._open_plane = Separator(self._neighborhood, None)
        self._forms: list[Form] = []
        self._table: FormTable | None = None
        self._has_tried_commonest = False
        # By the hash of a shape:
        self._species: dict[int, Species] = {}
        self._tried_groups: set[int] = set()
        self._tried_islands: set[int] = set()

    @property
    def work(self) -> int:
        """The effort of learning so far, in the units of `World.work`."""
        return self._separator.work

    def census(self, pattern: Pattern) -> Census:
        """Return the objects of the species that are common, or have been learnt."""
        check_countable(pattern)
        cells = ordered_cells(pattern)
        census = self._find(pattern, cells) if cells.population else Census.all_active(cells)
        if not self._has_tried_commonest and MISSING in census.owners:
            self._try_commonest()
            return self._find(pattern, cells)
        return census

    def _find(self, pattern: Pattern, cells: Cells) -> Census:
        islands = Islands(self._unfolded(cells), self._neighborhood)
        future = self._future(pattern)
        soon = [*islice(future, BLINKER_PERIOD)]
        self._try_islands(islands, soon)
        if not self._forms:
            return Census.all_active(cells)
        table = self._table = self._table or FormTable(self._forms)
        whole = None if pattern.board else cells.population
        found = table.lasting(table.candidates(islands), chain(soon, future), whole)
        del future, soon
        originals = np.arange(cells.population)
        if self._joined_board:
            originals = Index(cells).of(self._joined_board.folded(islands.cells).places())
        return table.census(found, cells, islands.index, originals)

    def _future(self, pattern: Pattern) -> Iterator[Index]:
        """Yield the cells of each later generation."""
        world = World(for_searching(simplest(pattern)))
        while True:
            world.advance(1)
            yield Index(self._unfolded(as_life(world.pattern()).body.cells()))

    def _unfolded(self, cells: Cells) -> Cells:
        """Return the cells, and after them their images beyond any joined edges."""
        board = self._joined_board
        if not board:
            return cells
        rim = cells.picked(~cells.are_within(board.box.grown(-_GHOST_DEPTH)))
        return Cells.joined([cells, board.ghosts(rim, _GHOST_DEPTH)])

    def _try_islands(self, islands: Islands, soon: Sequence[Index]) -> None:
        """Learn the small islands that are in place in a generation `soon`, if they repeat."""
        places, stays = islands.cells.places(), np.zeros(len(islands.sizes), bool)
        for later in soon:
            kept = np.bincount(islands.labels, later.has(places))
            stays |= kept == islands.sizes
        labels = np.flatnonzero(stays & (islands.sizes <= _LARGEST_ISLAND_TRIED))
        shapes, firsts = np.unique(islands.shapes.hashes[labels], return_index=True)
        labels = labels[firsts]
        distinct = zip(
            islands.sizes[labels].tolist(), shapes.tolist(), labels.tolist(), strict=True
        )
        for size, shape, label in sorted(distinct):
            # The more have been tried, the smaller one must be.
            if size * len(self._tried_islands) > _ISLAND_TRIALS:
                break
            if shape not in self._species and shape not in self._tried_islands:
                self._tried_islands.add(shape)
                self.species_of(islands.cells.picked(islands.labels == label), BLINKER_PERIOD)

    def _try_commonest(self) -> None:
        """Learn those of Life's commonest objects that work in this rule, and that need it."""
        self._has_tried_commonest = True
        if self._rule.reach > 1:
            return
        for code in islice(names(), _COMMONEST):
            cells, period = apgcode.read(code).body.cells(), period_of(code)
            if period > 1 or len(Islands(cells, self._neighborhood).sizes) > 1:
                self.species_of(cells, period)

    def species_of(self, cells: Cells, period: int) -> Species | None:
        """Learn one object of a known period, and return its species; None if it is not one."""
        cycles = self._open_plane.smallest_cycles(cells, period)
        return self._add(cycles[0]) if len(cycles) == 1 else None

    def learn(self, pattern: Pattern, generations: int, work: float) -> tuple[Census, int]:
        """Watch the active cells for up to so many generations, or for so much more work.

        Return the census, and for how many generations they were watched.
        """
        census, watched = self.census(pattern), 0
        limit = self.work + work
        while MISSING in census.owners and watched < generations:
            wanted = min(generations, max(_FIRST_WATCH, _WATCH_GROWTH * watched))
            cells = _near(self._unfolded(census.cells), self._unfolded(census.active), wanted)
            if self.work + self._separator.cost_of(cells.population) * (watched + 1) > limit:
                break
            known = len(self._forms)
            reached = self._watch(cells, wanted, limit)
            if len(self._forms) > known:
                census = self.census(pattern)
            watched = max(watched, reached)
            if reached < wanted:
                break
        return census, watched

    def learn_closely(
        self, pattern: Pattern, generations: int, work: float, findings: Callable[[], Findings]
    ) -> tuple[Census, int]:
        """Learn as `learn` does, and then go by the pattern's period, for as much work again."""
        limit = self.work + 2 * work
        census, watched = self.learn(pattern, generations, work)
        gave_up = MISSING in census.owners and watched < generations
        may_be_cut = census.cells.population > _MOST_WATCHED  # an object larger than a patch
        if _explains_all(census, pattern) or (gave_up and not may_be_cut):
            return census, watched
        found = findings()
        period = (found.period or 1) if found.kind in CYCLIC else found.final_period
        if period * self._separator.cost_of(census.cells.population) > work:
            return census, watched
        if found.kind in CYCLIC and not self._joined_board:
            self._learn_group(census.cells, period)
            census = self.census(pattern)
        if generations <= watched < _PERIODS_WATCHED * period:
            census, longer = self.learn(pattern, _PERIODS_WATCHED * period, limit - self.work)
            watched = max(watched, longer)
        return census, watched

    def learn_parts(self, census: Census, generations: int, work: float) -> None:
        """Watch the machines of a census, for the ships that fly within them."""
        machines = census.objects.numbers_where(lambda orbit: orbit.species.period > SLOWEST_ASH)
        cells = self._unfolded(census.cells_of(machines))
        self._watch(cells, min(generations, _SLOWEST_SHIP), self.work + work)

    def _watch(self, cells: Cells, generations: int, limit: float) -> int:
        """Learn what repeats among the cells, and return the generations that the work covered."""
        patches, reached = _patches(cells), generations
        for number, patch in enumerate(patches):
            share = (limit - self.work) / (len(patches) - number)
            reached = min(reached, self._watch_patch(patch, generations, self.work + share))
        return reached

    def _watch_patch(self, cells: Cells, generations: int, limit: float) -> int:
        by_generation = self._separator.repeating_groups(cells, self._tried_groups)
        for age, groups in enumerate(islice(by_generation, generations)):
            for shape, group, period in groups:
                if self.work > limit:
                    return age
                if shape not in self._tried_groups:
                    self._tried_groups.add(shape)
                    self._learn_group(group, period)
            if self.work > limit:
                return age + 1
        return generations

    def _learn_group(self, cells: Cells, period: int) -> None:
        for cycle in self._separator.smallest_cycles(cells, period):
            self._add(cycle)

    def _add(self, cycle: Cycle) -> Species:
        """Take in an object's species, with a form for each phase and each way that it can lie."""
        if species := self._species.get(shape_of(cycle.phases[0])):
            return species
        cycle, orientations, shapes = cycle.at_origin(), [], set[int]()
        for matrix in self._neighborhood.symmetries:
            turned = cycle.transformed(matrix)
            if shape_of(turned.phases[0]) not in shapes:
                orientations.append(turned)
                shapes.update(map(shape_of, turned.phases))
        species = Species.of(orientations, in_life=self._rule == LIFE)
        self._species.update(dict.fromkeys(shapes, species))
        self._tried_groups |= shapes
        # Turning keeps the order of the cells, and so their islands.
        islands = [Islands(phase, self._neighborhood) for phase in cycle.phases]
        for phases, velocity in orientations:
            orbit = Orbit(species, phases, velocity)
            self._forms += [Form.of(Object(orbit, n), each) for n, each in enumerate(islands)]
        self._table = None
        cells = sum(phase.population for phase in cycle.phases)
        self._separator.work += _PHASE_WORK * species.period + _PHASE_WORK_A_CELL * cells
        return species


def ordered_cells(pattern: Pattern) -> Cells:
    """Return a pattern's cells as its census lists them: in the order that is quick to look up."""
    cells = as_life(pattern).body.cells()
    return cells.picked(cells.places().argsort())


def _explains_all(census: Census, pattern: Pattern) -> bool:
    """Whether all cells are in objects, and these give birth to nothing more between them."""
    if MISSING in census.owners:
        return False
    if len(census.objects) < 2:
        return True
    period = lcm(*(species.period for species, _ in census.counts()))
    if period > _LONGEST_COMMON_PERIOD:
        return True
    later = run_to(for_searching(simplest(pattern)), pattern.generation + period)
    return later.live_body.population == census.cells.population


def _near(cells: Cells, active: Cells, generations: int) -> Cells:
    """Return the cells that a glider from the active ones might reach, and some more."""
    side = max(_LEAST_NEAR, generations // 2)

    def squares_of(some: Cells) -> Cells:
        return Cells(some.xs // side, some.ys // side, some.states)

    busy = squares_of(active).in_reading_order()
    around = Cells.joined([busy.moved(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2)])
    return cells.picked(squares_of(cells).among(around))


def _patches(cells: Cells) -> list[Cells]:
    """Return the cells in overlapping patches, each few enough to be watched."""
    box = cells.bounds()
    if not box or cells.population <= _MOST_WATCHED:
        return [cells]
    along = cells.xs - box.x if box.width > box.height else cells.ys - box.y
    before = cells.picked(along < box.side // 2 + _PATCH_OVERLAP)
    after = cells.picked(along >= box.side // 2 - _PATCH_OVERLAP)
    return _patches(before) + _patches(after)
