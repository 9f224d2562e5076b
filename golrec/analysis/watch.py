"""Watching a pattern run, within a budget of work, and finding where what is seen repeats."""

from collections.abc import Generator, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from golrec.analysis.findings import Findings
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.util import limits
from golrec.util.geometry import Box

COMPARABLE_CELLS = 2_000_000  # larger patterns are not taken out of their engine
PHASE_MARGIN = 8  # cells by which a machine's other phases may pass the bounds of one

_WIDEST_COMPARABLE = 1 << 60  # cells; coordinates must fit 64 bits
_MOST_KEPT_CELLS = 20_000  # in a checkpoint

Result = TypeVar("Result")
Steps = Generator[None, None, Result]  # yields often, so that its caller can do other things

# Looking at a series at growing intervals keeps the total cost linear.
_SHORTEST_INTERVAL = 16
_LENGTH_PER_INTERVAL = 6


class OutOfBudgetError(Exception):
    """A search has used up its generations or its work."""


class Concluded(Exception):
    """A test is sure of its findings, and ends the search from however deep within it."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings


class Watch:
    """A run of a pattern that is measured at every generation, within a budget."""

    def __init__(self, pattern: Pattern, generations: float, work: float) -> None:
        self.pattern = pattern
        self.first_bounds = pattern.body.bounds() or Box(0, 0, 0, 0)
        self.home = self.first_bounds.grown(PHASE_MARGIN)  # where a machine would stay
        self.populations: list[int] = []  # by age
        self.home_fingerprints: list[int] = []  # by age, a hash of the cells at home
        self.spent = 0.0  # of the work
        self.snapshots: list[tuple[int, Cells]] = []  # the first and a recent one, with their ages
        self._checkpoints = [pattern]
        self._most_generations, self._most_work = generations, work

    @cached_property
    def world(self) -> World:
        """The run. The first step makes it, as a large one takes time."""
        return World(self.pattern)

    @property
    def age(self) -> int:
        """The generations from the first to the last one measured."""
        return len(self.populations) - 1

    def measure(self) -> None:
        self.populations.append(self.world.population)
        self.home_fingerprints.append(self.world.fingerprint(self.home))

    def take_snapshot(self) -> None:
        """Make the present generation the recent one."""
        if self.world.population <= COMPARABLE_CELLS:
            bounds = self.world.bounds() or self.first_bounds
            if bounds.side < _WIDEST_COMPARABLE:
                self.snapshots[1:] = [(self.age, self.cells())]

    def run(self, generations: int) -> Steps[None]:
        for _ in range(generations):
            self.spent = self.world.work
            if self.age >= self._most_generations or self.spent > self._most_work:
                raise OutOfBudgetError
            self.world.advance(1)
            self.measure()
            yield

    def skip_to(self, later: Pattern, work: float) -> None:
        """Go on from a later generation, with a fresh budget of work."""
        skipped = later.generation - self.pattern.generation - self.age
        unseen = range(-skipped, 0)  # numbers that repeat nothing
        self.populations += unseen
        self.home_fingerprints += unseen
        self.world, self._most_work = World(later), work
        self._checkpoints.append(later)

    def keep_checkpoint(self) -> None:
        if self.world.population <= _MOST_KEPT_CELLS:
            self._checkpoints.append(self.world.pattern())

    def world_at(self, age: int) -> World:
        """Return a second world, at any age."""
        generation = self.pattern.generation + age
        earlier = (each for each in self._checkpoints if each.generation <= generation)
        world = World(max(earlier, key=lambda each: each.generation))
        world.advance(generation - world.generation)
        return world

    def cells(self) -> Cells:
        if self.world.population > COMPARABLE_CELLS:
            raise OutOfBudgetError
        return self.world.pattern().body.cells()

    def grew_in_last_two(self, period: int) -> bool:
        """Whether the population rose over each of the last two periods."""
        if self.age < 2 * period:
            return False
        now, before, earlier = (self.populations[self.age - laps * period] for laps in (0, 1, 2))
        return now > before > earlier


class Recurrence(NamedTuple):
    """From when a series repeats, and with what period."""

    onset: int
    period: int


def periodic_tail(series: Sequence[Hashable], repeats: int, least: int) -> Recurrence | None:
    """Return the longest ending that is `repeats` periods long and has recurred for `least` items.

    This is Knuth, Morris and Pratt's table of borders, over the series read backwards.
    """
    backwards = series[::-1]
    borders = [0] * len(backwards)
    found, border = None, 0
    for last in range(1, len(backwards)):
        while border and backwards[last] != backwards[border]:
            border = borders[border - 1]
        if backwards[last] == backwards[border]:
            border += 1
        borders[last] = border
        period = last + 1 - border
        if border >= least and last + 1 >= repeats * period:
            found = Recurrence(len(backwards) - last - 1, period)
    return found


def next_checkpoint(length: int) -> int:
    """Return the length at which a growing series is next worth looking at."""
    return length + max(_SHORTEST_INTERVAL, length // _LENGTH_PER_INTERVAL)


def for_searching(pattern: Pattern) -> Pattern:
    """Return the same pattern, to be run the same way whatever was asked of the recording.

    Searches are bounded by counted work, which differs by engine, and end at the world's limit.
    """
    return replace(pattern, engine="auto", max_world=max(pattern.max_world, limits.WORLD_CELLS))
