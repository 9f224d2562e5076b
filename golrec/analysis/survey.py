"""Running a pattern ahead to learn what it is.

A period is only ever claimed after comparing cells. Populations and fingerprints just say when
a comparison is worth making, and when a chaotic pattern has calmed down. The search is bounded
by counted work, so it ends the same way on every machine.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.neutral import neutral
from golrec.analysis.recurrence import Recurrence, next_checkpoint, periodic_tail
from golrec.life.cells import Cells
from golrec.life.world import State, World
from golrec.util import progress
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box, ceil_div

WORK = 1_200_000  # in the units of `World.work`; a few seconds
COMPARABLE_CELLS = 2_000_000  # larger patterns are not taken out of their engine
_METHUSELAH = 100  # generations that a pattern must last to earn the name
_STRAY_CELLS = 15  # a gun's file may hold a few ships that are not part of its stream
_SKIM = 840  # generations between counts: a multiple of every common period
_SKIM_WORK = 3.5  # times the work of watching, in all
_CHEAP_GENERATION = 150  # units of work
_SLOWEST_ASH = 15  # the pentadecathlon's period

Steps = Generator[None, None, None]


class _Mark(NamedTuple):
    age: int
    bounds: Box
    cells: Cells


class _Concluded(Exception):
    def __init__(self, findings: Findings) -> None:
        self.findings = findings


class _SpentError(Exception):
    pass


def survey(state: State, generations: float = math.inf, work: float = WORK) -> Findings:
    search = Survey(state, generations, work)
    with progress.task("Looking ahead", 100, search.percent):
        for _ in search.steps():
            pass
    return search.findings or Findings()


class Survey:
    def __init__(self, state: State, generations: float = math.inf, work: float = WORK) -> None:
        self.findings: Findings | None = None
        self.population = state.body.population
        self._state, self._most_generations, self._most_work = neutral(state), generations, work
        self._populations: list[int] = []
        self._at_home: list[int] = []  # fingerprints of the place where the pattern began
        self._marks: list[_Mark] = []  # the first generation, and a recent one
        self._likely_gun: Findings | None = None
        self._spent = 0.0

    @property
    def _age(self) -> int:
        return len(self._populations) - 1

    def percent(self) -> int:
        return int(100 * max(self._spent / self._most_work, self._age / self._most_generations))

    def steps(self) -> Iterator[None]:
        """Yields often, and ends with `findings` set."""
        self._first = self._state.body.bounds() or Box(0, 0, 0, 0)
        self._home = self._first.grown(8)
        try:
            self._world = World(self._state)
            self._observe()
            yield from self._watch()
            trend = _trend(self._populations) if self._age >= 32 else None
            if not self._likely_gun and self._is_cheap_to_run():
                samples = yield from self._skim()
                trend = _trend(samples) if len(samples) > 8 else trend
            found = self._likely_gun or Findings(trend if self._may_guess else None)
        except _Concluded as conclusion:
            found = conclusion.findings
        except WorldTooLargeError:
            found = Findings()
        if found.period and found.velocity is None:
            found = replace(found, velocity=(0, 0))
        if self._age > 0 and (bounds := self._world.bounds()):
            age = self._world.generation - self._state.generation
            found = replace(found, searched=age, spread=(bounds.side - self._first.side) / age)
        self.findings = found

    @property
    def _on_finite_board(self) -> bool:
        return bool(self._state.board and self._state.board.finite)

    @property
    def _may_guess(self) -> bool:
        """A trend means nothing on a board, or over the few generations that a user allowed."""
        return self._most_generations == math.inf and not self._on_finite_board

    def _watch(self) -> Steps:
        """Look at every generation until the work is spent, unless a conclusion comes first."""
        with suppress(_SpentError):
            while True:
                yield from self._run(next_checkpoint(self._age) - self._age)
                if not self._on_finite_board:
                    yield from self._check_gun()
                    yield from self._check_settled()
                    yield from self._check_puffer()

    def _run(self, generations: int) -> Steps:
        for _ in range(generations):
            self._spent = self._world.work
            if self._age >= self._most_generations or self._spent > self._most_work:
                raise _SpentError
            self._world.advance(1)
            self._observe()
            yield

    def _is_cheap_to_run(self) -> bool:
        return self._may_guess and self._spent < _CHEAP_GENERATION * self._age

    def _skim(self) -> Generator[None, None, list[int]]:
        """Run on far faster by counting only now and then. If it calms down, go back and watch."""
        world, samples = self._world, self._populations[self._age % _SKIM :: _SKIM]
        recent = deque([world.state()], maxlen=4)
        while world.work < _SKIM_WORK * self._most_work and world.population < COMPARABLE_CELLS:
            self._spent = world.work / _SKIM_WORK
            for _ in range(_SKIM // 24):  # in strides too short to tempt HashLife
                world.advance(24)
                yield
            samples.append(world.population)
            recent.append(world.state())
            if len(set(samples[-3:])) == 1:
                skipped = recent[0].generation - self._state.generation - self._age
                unseen = range(-skipped, 0)
                self._populations += unseen  # numbers that repeat nothing
                self._at_home += unseen
                self._world = World(recent[0])
                yield from self._watch()
                return []
        return samples

    def _cells(self) -> Cells:
        if self._world.population > COMPARABLE_CELLS:
            raise _SpentError
        return self._world.state().body.cells()

    def _observe(self) -> None:
        population = self.population = self._world.population
        self._populations.append(population)
        if not population and not self._state.rule.births_from_nothing:
            raise _Concluded(
                replace(_settled(self._age, 1, None, False), dies=True)
                if self._age
                else Findings(Kind.EMPTY)
            )
        self._at_home.append(self._world.fingerprint(self._home))
        for mark in self._marks:
            if mark.cells.population == population and (shift := self._shift_from(mark)):
                raise _Concluded(self._cycle(mark, shift))
        if self._age & (self._age - 1) == 0:  # doubling, as in Brent's search for a cycle
            self._mark()

    def _mark(self) -> None:
        if self._world.population <= COMPARABLE_CELLS:
            bounds = self._world.bounds() or self._first
            if bounds.side < 1 << 60:
                self._marks[1:] = [_Mark(self._age, bounds, self._cells())]

    def _shift_from(self, mark: _Mark) -> tuple[int, int] | None:
        """How far the marked generation has moved, if the present one is a copy of it."""
        bounds, board = self._world.bounds() or self._first, self._state.board
        dx, dy = bounds.x - mark.bounds.x, bounds.y - mark.bounds.y
        if bounds[2:] != mark.bounds[2:] or (board and (dx * board.width or dy * board.height)):
            return None
        return (dx, dy) if mark.cells.moved(dx, dy).same_as(self._cells()) else None

    def _cycle(self, mark: _Mark, shift: tuple[int, int]) -> Findings:
        period, moves = self._age - mark.age, shift != (0, 0)
        kind = Kind.SPACESHIP if moves else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE
        if not mark.age:
            return Findings(kind, period, shift)
        onset = self._onset(mark.age, period, shift)
        first = self._state.body
        if period > 1 and onset <= max(period, 8) and first.population <= COMPARABLE_CELLS:
            # A file drawn with a spark too many or too few is still that oscillator or ship.
            laps = ceil_div(onset, period)
            later = self._state.at(self._state.generation + laps * period).body.cells()
            kept = first.cells().moved(laps * shift[0], laps * shift[1]).among(later).sum()
            if kept >= 0.9 * max(first.population, later.population):
                return Findings(kind, period, shift, onset=onset)
        return _settled(onset, period, None if moves else self._world.bounds(), moves)

    def _onset(self, latest: int, period: int, shift: tuple[int, int]) -> int:
        """The first generation that returns: no sooner than its population does."""
        earliest, counts = latest, self._populations
        while earliest and counts[earliest - 1] == counts[earliest - 1 + period]:
            earliest -= 1
        state, probe = self._state, earliest
        while earliest < latest:
            now = state.at(self._state.generation + probe)
            if now.body.cells().moved(*shift).same_as(now.at(now.generation + period).body.cells()):
                latest = probe
            else:
                state, earliest = now, probe + 1
            probe = (earliest + latest) // 2
        return latest

    def _check_settled(self) -> Steps:
        """Has it become debris, and ships that fly away from it?"""
        calm = periodic_tail(self._populations, 4, 64 + 4 * self._first.side)
        if calm is None:
            return
        # A wholly periodic pattern is told apart here: it meets the fresh mark again.
        self._mark()
        staying = self._cells()
        for wait in (60, 120, 180):  # ships leave their cells; oscillators come back to them
            yield from self._run(_multiple_near(calm.period, wait))
            staying = staying.picked(staying.among(self._cells()))
        debris = staying.bounds()
        # A slow ship may still be crossing the debris towards something.
        yield from self._run(calm.onset + 4 * (debris.side if debris else 0) - self._age)
        if self._still_holds(calm):
            raise _Concluded(_settled(calm.onset, calm.period, debris, True))

    def _still_holds(self, calm: Recurrence) -> bool:
        tail = self._populations[calm.onset :]
        return tail[calm.period :] == tail[: -calm.period]

    def _check_gun(self) -> Steps:
        """A period later, all of a gun and its stream is in place again, and there is more."""
        home = periodic_tail(self._at_home, 3, min(64 + 2 * self._first.side, 1500))
        if home is None or home.period < 3 or not self._grows_each(home.period):
            self._likely_gun = None
            return
        before = self._cells()
        yield from self._run(home.period)
        lost = before.without(self._cells())
        gun = Findings(Kind.GUN, home.period, onset=home.onset)
        if not lost.population:
            raise _Concluded(gun)
        few = lost.population <= _STRAY_CELLS + self._populations[0] // 20
        if few and not lost.within(self._home).population:
            if self._likely_gun and self._age > 2000 + 8 * home.period:
                raise _Concluded(gun)
            self._likely_gun = gun

    def _grows_each(self, period: int) -> bool:
        counts = self._populations[::-period][:3]
        return len(counts) == 3 and counts[0] > counts[1] > counts[2]

    def _check_puffer(self) -> Steps:
        """A period later, whatever of a puffer is not in place again has moved as one."""
        changes = [after - before for before, after in pairwise(self._populations)]
        steady = periodic_tail(changes, 3, 256)
        if steady is None or not self._grows_each(steady.period):
            return
        home = periodic_tail(self._at_home, 3, 64)
        if home and home.period > _SLOWEST_ASH and home.period != steady.period:
            return  # a machine has stayed behind
        before, old_bounds, began = self._cells(), self._world.bounds(), self._age
        # The population's period is longer than the engine's if the ash has one of its own,
        # and shorter if the engine passes through its mirror image.
        longest = steady.period * (24 if steady.period <= 4 else 2)
        periods = [part for part in range(1, longest + 1) if longest % part == 0]
        for period in periods:
            yield from self._run(began + period - self._age)
            after, new_bounds = self._cells(), self._world.bounds()
            lost = before.without(after)
            if not (old_bounds and new_bounds) or 3 * lost.population < self._populations[0]:
                continue
            for shift in _edge_shifts(old_bounds, new_bounds):
                if lost.moved(*shift).among(after).sum() >= 0.85 * lost.population:
                    moving = yield from self._moving_cells(math.lcm(period, steady.period, 2))
                    if 3 * moving[0] < self._populations[0]:
                        return  # it was only a gun's stream, which a whole period puts back
                    # A rake's ships add to what moves; a puffer's ash does not.
                    kind = Kind.RAKE if moving[1] > moving[0] else Kind.PUFFER
                    raise _Concluded(Findings(kind, period, shift))

    def _moving_cells(self, period: int) -> Generator[None, None, list[int]]:
        """For two periods running, how many cells are not in place again after it."""
        moving = []
        for _ in range(2):
            before = self._cells()
            yield from self._run(period)
            moving.append(before.without(self._cells()).population)
        return moving


def _settled(onset: int, period: int, debris: Box | None, escapes: bool) -> Findings:
    kind = (
        Kind.METHUSELAH if onset >= _METHUSELAH else Kind.TRANSIENT if onset else Kind.CONSTELLATION
    )
    return Findings(kind, onset=onset, final_period=period, escapes=escapes, debris=debris)


def _trend(populations: list[int]) -> Kind | None:
    """It is growth if each quarter of the series stays well above the one before."""
    quarter = len(populations) // 4
    if quarter < 2:
        return None
    floors = [min(populations[part * quarter : (part + 1) * quarter]) for part in range(4)]
    return Kind.GROWTH if all(after > 1.1 * before for before, after in pairwise(floors)) else None


def _multiple_near(period: int, target: int) -> int:
    return period * max(1, target // period)


def _edge_shifts(old: Box, new: Box) -> list[tuple[int, int]]:
    """The moves that the edges of a growing pattern suggest for its front."""
    across = sorted({0, new.x - old.x, new.right - old.right})
    down = sorted({0, new.y - old.y, new.bottom - old.bottom})
    return [(dx, dy) for dx, dy in product(across, down) if dx or dy]
