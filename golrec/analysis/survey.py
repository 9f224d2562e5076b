"""Running a pattern ahead to learn what it is.

A period is only ever claimed after comparing cells. Populations and fingerprints just say when
a comparison is worth making, and when a chaotic pattern has calmed down. The search is bounded
by counted work, so it ends the same way on every machine.
"""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from golrec.analysis.classify import check_cycle, check_gun, check_puffer, check_settled
from golrec.analysis.findings import Findings, Kind
from golrec.analysis.watch import (
    COMPARABLE_CELLS,
    Concluded,
    OutOfBudgetError,
    Steps,
    Watch,
    for_searching,
    next_checkpoint,
)
from golrec.life.lifehistory import simplest
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.util import progress
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

WORK = 1_200_000  # of a survey, in the units of `World.work`; other searches get shares of it
SHORT_WORK = WORK / 3  # of one that is made on the side

# A pattern that outlasts the watch, and is cheap to run, is then counted only now and then.
_CHEAP_GENERATION = 150  # units of work
_SKIM_WORK = 5.5  # times the work of watching, in all; enough for soups that last 55,000
_SKIM_INTERVAL = 840  # generations between counts: a multiple of every common period
_SKIM_STRIDE = 24  # generations; too few to tempt HashLife
_CALM_COUNTS = 3  # equal ones in a row
_ASH_SWING = 100  # cells; counts that more than double and pass this are equal only by chance

# It is growth if each part of the series stays well above the one before.
_TREND_PARTS, _TREND_RISE = 4, 1.1
_LEAST_TREND_AGE, _LEAST_TREND_COUNTS = 32, 9  # a shorter series shows nothing
_PEAK_PARTS, _PEAK_RISE = (16, 4, 1), 1.5  # or its first 16th, first quarter and whole peak apart

# A slow engine's growth is measured without the ships that it has thrown off.
_ASH_STAYS = 24  # generations after which ash is in place again, and no common ship is
_SHIPS_AHEAD = 2  # times the side of the rest
_SHARE_IN_BULK = 0.75


def survey(pattern: Pattern, generations: float = math.inf, work: float = WORK) -> Findings:
    """Return what a pattern is, as far as so many generations and so much work can tell."""
    search = Survey(pattern, generations, work)
    with progress.task("Looking ahead", 100, search.percent):
        for _ in search.steps():
            pass
    return search.findings or Findings()


class Survey(Watch):
    """A search for what a pattern is, which can be run a little at a time."""

    def __init__(self, pattern: Pattern, generations: float = math.inf, work: float = WORK) -> None:
        pattern = for_searching(simplest(pattern))
        super().__init__(pattern, generations, work)
        self.findings: Findings | None = None
        self._likely_gun: Findings | None = None
        # On a finite board, nothing can escape or grow for good.
        self._on_finite_board = bool(pattern.board and pattern.board.finite)
        # The tests for guns, puffers and ash go by where cells are, and not by their states.
        self._has_own_states = pattern.rule.has_own_states
        # A trend means nothing on a board, or over the few generations that a user allowed.
        self._may_guess = generations == math.inf and not self._on_finite_board

    @property
    def population(self) -> int:
        """The population of the generation that the search has reached."""
        return self.populations[-1] if self.populations else self.pattern.body.population

    def measure(self) -> None:
        super().measure()
        check_cycle(self)

    def percent(self) -> int:
        return int(100 * max(self.spent / self._most_work, self.age / self._most_generations))

    def steps(self) -> Iterator[None]:
        """Yield often, and end with `findings` set."""
        try:
            found = yield from self._search()
        except Concluded as conclusion:
            found = conclusion.findings
        except WorldTooLargeError:
            found = Findings()
        if found.period and found.velocity is None:
            found = replace(found, velocity=(0, 0))
        self.findings = _with_age_and_spread(found, self)

    def _search(self) -> Steps[Findings]:
        """Return the best guess, unless a test concludes first."""
        self.measure()
        yield from self._test_each_generation()
        trend = _trend(self.populations) if self.age >= _LEAST_TREND_AGE else None
        is_cheap = self.spent < _CHEAP_GENERATION * self.age
        is_circuit = self._has_own_states and len(set(self.populations)) == 1
        if self._may_guess and is_cheap and not (self._likely_gun or is_circuit):
            counts = yield from self._skim()
            trend = _trend(counts) if len(counts) >= _LEAST_TREND_COUNTS else trend
        return self._likely_gun or Findings(trend if self._may_guess else None)

    def _test_each_generation(self) -> Steps[None]:
        with suppress(OutOfBudgetError):
            while True:
                yield from self.run(next_checkpoint(self.age) - self.age)
                if self._on_finite_board or self._has_own_states:
                    continue  # only a cycle counts
                self.keep_checkpoint()
                self._likely_gun = yield from check_gun(self, self._likely_gun)
                yield from check_settled(self)
                yield from check_puffer(self)

    def _skim(self) -> Steps[list[int]]:
        """Run on far faster by counting only now and then. If it calms down, go back and watch."""
        world = self.world
        counts = self.populations[self.age % _SKIM_INTERVAL :: _SKIM_INTERVAL]
        recent = deque([world.pattern()], maxlen=_CALM_COUNTS + 1)
        while world.work < _SKIM_WORK * self._most_work and world.population < COMPARABLE_CELLS:
            self.spent = world.work / _SKIM_WORK
            between = []
            for _ in range(_SKIM_INTERVAL // _SKIM_STRIDE):
                world.advance(_SKIM_STRIDE)
                between.append(world.population)
                yield
            counts.append(world.population)
            recent.append(world.pattern())
            swings = max(between) > 2 * min(between) + _ASH_SWING
            if len(set(counts[-_CALM_COUNTS:])) == 1 and not swings:
                self.skip_to(recent[0], _SKIM_WORK * self._most_work)
                yield from self._test_each_generation()
                return []
        return counts


def _with_age_and_spread(found: Findings, watch: Watch) -> Findings:
    """Return the findings with how far the search went, and how fast the pattern spread."""
    if watch.age <= 0 or not (bounds := watch.world.bounds()):
        return found
    age = watch.world.generation - watch.pattern.generation
    if found.kind == Kind.GROWTH and (bulk := _slow_bulk(watch.world, bounds)):
        found, bounds = replace(found, debris=bulk), bulk
    return replace(found, searched=age, spread=(bounds.side - watch.first_bounds.side) / age)


def _slow_bulk(world: World, bounds: Box) -> Box | None:
    """Return where nearly all the cells lie, if a few ships have got far beyond that."""
    if world.population > COMPARABLE_CELLS:
        return None
    cells = world.pattern().body.cells()
    try:
        world.advance(_ASH_STAYS)
    except WorldTooLargeError:
        return None
    bulk = cells.picked(cells.among(world.pattern().body.cells())).bounds()
    if not bulk or _SHIPS_AHEAD * bulk.side > bounds.side:
        return None
    return bulk if cells.within(bulk).population >= _SHARE_IN_BULK * cells.population else None


def _trend(populations: list[int]) -> Kind | None:
    """Return growth if the populations keep rising, and otherwise nothing."""
    length = len(populations) // _TREND_PARTS
    starts = range(0, _TREND_PARTS * length, length)
    floors = [min(populations[start : start + length]) for start in starts]
    rises = all(after > _TREND_RISE * before for before, after in pairwise(floors))
    # A replicator falls back to a few cells again and again, but from ever higher peaks.
    peaks = [max(populations[: len(populations) // part or 1]) for part in _PEAK_PARTS]
    peaks_rise = all(after > _PEAK_RISE * before for before, after in pairwise(peaks))
    return Kind.GROWTH if rises or peaks_rise else None
