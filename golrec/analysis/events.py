"""Generations that a scene names by what happens: where parts first meet, and where all settles."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from golrec.analysis.catalogue import Catalogue
from golrec.analysis.findings import CYCLIC, SETTLING, Findings
from golrec.analysis.survey import SHORT_WORK, WORK, survey
from golrec.analysis.watch import for_searching, next_checkpoint
from golrec.life import bodies
from golrec.life.bodies import expanded
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life, simplest
from golrec.life.pattern import Pattern
from golrec.life.world import World, run_to
from golrec.util import progress
from golrec.util.errors import InputError
from golrec.util.geometry import Box, ceil_div

_OBJECT_GENERATIONS = 320  # for which a pattern is watched, to take it apart
_MOST_PARTS_APART = 32  # whose distances are measured, to leap while they are far apart
_CONTACT_WORK = 2 * WORK
_LEAST_STEP_WORK = 25  # what a generation of Life costs, however few its cells

# In generations:
_COMPARED_IN_FULL = 512
_SHORTEST_LEAP = 16
_FARTHEST = 1 << 40


def settling_generation(pattern: Pattern, found: Findings) -> int | None:
    """Return from when a surveyed pattern is only objects that never meet; None if it never is."""
    return pattern.generation + found.onset if found.kind in (*SETTLING, *CYCLIC) else None


def settled(pattern: Pattern) -> int:
    """Return the generation from which a pattern is only objects that never meet."""
    found = survey(pattern)
    if (generation := settling_generation(pattern, found)) is None:
        raise InputError(f"nothing settles: the pattern {why_unsettled(found)}")
    return generation


def why_unsettled(found: Findings) -> str:
    """Return the rest of a sentence that begins "the pattern"."""
    if found.period:
        return f"is a {found.kind}"
    return f"was not seen to settle within {found.searched:,} generations, the limit of work"


def contact(pattern: Pattern) -> int:
    """Return the last generation at which all pieces, or else all objects, are as if alone."""
    what = "pieces"
    parts = [expanded(piece.body) for piece in pattern.pieces if piece.body.population]
    if len(parts) < 2:
        what, parts = "objects", _objects_of(pattern)
    if len(parts) < 2:
        raise InputError("nothing meets: it takes two pieces, or objects that move differently")
    whole = for_searching(simplest(pattern))
    worlds = _Comparison([whole, *(replace(as_life(whole), body=part) for part in parts)])
    if not worlds.agree():  # they overlap
        return pattern.generation
    with progress.task("Looking for contact", _CONTACT_WORK, lambda: int(worlds.work)):
        while worlds.work < _CONTACT_WORK and worlds.age < _FARTHEST:
            earlier = worlds.patterns()
            worlds.run_to_next_comparison()
            if not worlds.agree():
                return _Comparison(earlier).last_agreement()
            if worlds.are_back_at_start():
                raise InputError(f"nothing meets: the {what} repeat, and none disturbs another")
    searched = "ever" if worlds.age >= _FARTHEST else f"within {worlds.age:,} generations"
    raise InputError(f"nothing meets: none of the {what} disturbs another {searched}")


def _objects_of(pattern: Pattern) -> list[Cells]:
    """Return the active cells, and the objects. Those of one period and velocity never meet."""
    census, _ = Catalogue(pattern).learn(pattern, _OBJECT_GENERATIONS, WORK)
    alike = defaultdict(list)
    for number, each in enumerate(census.objects):
        alike[each.orbit.species.period, each.orbit.velocity].append(number)
    groups = [census.active, *map(census.cells_of, alike.values())]
    return [cells for cells in groups if cells.population]


class _Comparison:
    """A whole pattern, run in step with each of its parts alone."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        """The first is the whole."""
        self._worlds = [World(pattern) for pattern in patterns]
        self._whole, *self._parts = self._worlds
        self._first_cells = [pattern.body.cells() for pattern in patterns]
        self._steps = 0
        self.age = 0

    @property
    def work(self) -> float:
        """The effort so far. A step counts even where an engine has nothing to do."""
        return sum(max(world.work, self._steps * _LEAST_STEP_WORK) for world in self._worlds)

    def patterns(self) -> list[Pattern]:
        return [world.pattern() for world in self._worlds]

    def agree(self) -> bool:
        """Whether the whole has just the cells of its parts, and no two of them share one."""
        whole, *parts = (as_life(pattern).body.cells() for pattern in self.patterns())
        distinct = Cells.joined(parts).in_reading_order()
        return self._populations_agree() and whole.same_as(distinct)

    def are_back_at_start(self) -> bool:
        pairs = zip(self._worlds, self._first_cells, strict=True)
        return all(world.pattern().body.cells().same_as(first) for world, first in pairs)

    def run_to_next_comparison(self) -> None:
        """Run on for as long as the cells need not be compared."""
        if leap := self._time_apart():
            self._advance(leap)
        elif self.age < _COMPARED_IN_FULL:
            self._advance(1)
        else:  # counting is far quicker, and shows nearly every contact
            checkpoint = next_checkpoint(self.age)
            while self.age < checkpoint and self._populations_agree() and self.work < _CONTACT_WORK:
                self._advance(1)

    def last_agreement(self) -> int:
        """Return the generation before the first at which they do not agree."""
        while self.agree():
            self._advance(1)
        return self._whole.generation - 1

    def _advance(self, generations: int) -> None:
        for world in self._worlds:
            world.advance(generations)
        self.age += generations
        self._steps += 1

    def _populations_agree(self) -> bool:
        return self._whole.live_population == sum(part.live_population for part in self._parts)

    def _time_apart(self) -> int:
        """Return generations in which no two parts can meet; 0 unless that is worth a leap."""
        if self._whole.board or len(self._parts) > _MOST_PARTS_APART:
            return 0
        boxes = [box for part in self._parts if (box := part.bounds())]
        gap = min((_gap_between(*pair) for pair in combinations(boxes, 2)), default=_FARTHEST)
        # No longer than the age, or one leap might cost far more than all the work allowed.
        leap = min(gap // (2 * self._whole.rule.reach) - 1, self.age)
        return leap if leap >= _SHORTEST_LEAP else 0


def _gap_between(one: Box, other: Box) -> int:
    return max(one.x - other.right, other.x - one.right, one.y - other.bottom, other.y - one.bottom)


def backed_away(pattern: Pattern, generations: int) -> Pattern:
    """Return what becomes this pattern after so many generations. It must repeat."""
    if not pattern.body.population:
        return pattern
    found = repetition_of(pattern)
    if not (found.period and found.velocity):
        if found.kind in CYCLIC:
            what = f"one only from generation {found.onset:,}"
        elif found.kind:
            what = f"a {found.kind}"
        else:
            what = "no still life, oscillator or spaceship"
        raise InputError(f"when is only for a piece that repeats, and this is {what}")
    laps = ceil_div(generations, found.period)
    later = run_to(pattern, pattern.generation + laps * found.period - generations)
    dx, dy = (-laps * way for way in found.velocity)
    return replace(later, body=bodies.moved(later.body, dx, dy), generation=pattern.generation)


def repetition_of(pattern: Pattern) -> Findings:
    """Return the findings, with a period only if the pattern repeats as a whole from the start."""
    found = survey(pattern, work=SHORT_WORK)
    is_exact = found.kind in CYCLIC and not found.onset
    return found if is_exact else replace(found, period=None, velocity=None)
