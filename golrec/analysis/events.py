"""Generations that a scene names by what happens: where parts first meet, and where all settles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from golrec.analysis.findings import CYCLIC, SETTLING, Findings
from golrec.analysis.objects import Catalogue
from golrec.analysis.survey import WORK, survey
from golrec.analysis.watch import neutral, next_checkpoint
from golrec.life import bodies
from golrec.life.bodies import expanded
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life, simplest
from golrec.life.pattern import Pattern
from golrec.life.world import World, run_to
from golrec.util import progress
from golrec.util.errors import InputError
from golrec.util.geometry import ceil_div

_OBJECT_GENERATIONS = 320  # for which a pattern is watched, to take it apart
_MOST_PARTS_APART = 32  # whose distances are measured, to leap while they are far apart
_COMPARED_IN_FULL, _FARTHEST = 512, 1 << 40  # generations
_CONTACT_WORK = 2 * WORK


def settling_generation(pattern: Pattern, found: Findings) -> int | None:
    """Return from when a surveyed pattern is only objects that never meet; None if it never is."""
    return pattern.generation + found.onset if found.kind in (*SETTLING, *CYCLIC) else None


def settled(pattern: Pattern) -> int:
    found = survey(pattern)
    if (generation := settling_generation(pattern, found)) is None:
        raise InputError(f"nothing settles: the pattern {why_unsettled(found)}")
    return generation


def why_unsettled(found: Findings) -> str:
    if found.period:
        return f"is a {found.kind}"
    return f"was not seen to settle within {found.searched:,} generations, the limit of work"


def contact(pattern: Pattern) -> int:
    """Return the last generation at which all pieces, or else all objects, are as if alone."""
    whole, what = neutral(simplest(pattern)), "pieces"
    parts = [expanded(piece.body) for piece in pattern.pieces if piece.body.population]
    if len(parts) < 2:
        parts, what = _objects_of(pattern), "objects"
    if len(parts) < 2:
        raise InputError("nothing meets: it takes two pieces, or objects that move differently")
    plain = as_life(whole)
    patterns = [whole, *(replace(plain, body=part) for part in parts)]
    worlds, age, most = [*map(World, patterns)], 0, _CONTACT_WORK
    with progress.task("Looking for contact", most, lambda: int(_work_of(worlds))):
        # Counting is quick, so later on cells are compared where it shows a change, and at times.
        while _work_of(worlds) < most and age < _FARTHEST:
            earlier, leap = [world.pattern() for world in worlds], _time_apart(worlds[1:], age)
            for _ in range(1 if leap or age < _COMPARED_IN_FULL else next_checkpoint(age) - age):
                for world in worlds:
                    world.advance(leap or 1)
                together, *alone = (world.live_population for world in worlds)
                if together != sum(alone) or _work_of(worlds) > most:
                    break
            age = worlds[0].generation - pattern.generation
            if not _are_as_alone(worlds):
                return _last_as_alone([*map(World, earlier)])
    searched = "ever" if age >= _FARTHEST else f"within {age:,} generations"
    raise InputError(f"nothing meets: none of the {what} disturbs another {searched}")


def _objects_of(pattern: Pattern) -> list[Cells]:
    """Return the active cells, and the objects. Those of one period and velocity never meet."""
    census, _ = Catalogue(pattern).learn(pattern, _OBJECT_GENERATIONS, WORK)
    alike: dict[object, list[int]] = {}
    for number, (orbit, *_) in enumerate(census.objects):
        alike.setdefault((orbit.species.period, orbit.velocity), []).append(number)
    return [c for c in (census.active, *map(census.cells_of, alike.values())) if c.population]


def _work_of(worlds: Sequence[World]) -> float:
    return sum(world.work for world in worlds)


def _time_apart(worlds: Sequence[World], age: int) -> int:
    """Return generations in which no two can meet; 0 unless they are enough for a leap."""
    if worlds[0].board or len(worlds) > _MOST_PARTS_APART:
        return 0
    pairs = combinations(filter(None, (world.bounds() for world in worlds)), 2)
    gaps = (max(a.x - b.right, b.x - a.right, a.y - b.bottom, b.y - a.bottom) for a, b in pairs)
    # No longer than the age, or one leap might cost far more than all the work allowed.
    leap = min(min(gaps, default=_FARTHEST) // (2 * worlds[0].rule.reach) - 1, age)
    return leap if leap >= next_checkpoint(0) else 0


def _are_as_alone(worlds: Sequence[World]) -> bool:
    together, *alone = (as_life(world.pattern()).body.cells() for world in worlds)
    return together.same_as(Cells.joined(alone))


def _last_as_alone(worlds: Sequence[World]) -> int:
    first = worlds[0].generation
    while _are_as_alone(worlds):
        for world in worlds:
            world.advance(1)
    return max(first, worlds[0].generation - 1)


def backed_away(pattern: Pattern, generations: int) -> Pattern:
    """Return what becomes this pattern after so many generations. It must repeat."""
    if not pattern.body.population:
        return pattern
    found = repetition_of(pattern)
    if not (found.period and found.velocity):
        what = f"a {found.kind}" if found.kind else "no still life, oscillator or spaceship"
        what = f"one only from generation {found.onset:,}" if found.kind in CYCLIC else what
        raise InputError(f"when is only for a piece that repeats, and this is {what}")
    laps = ceil_div(generations, found.period)
    later = run_to(pattern, pattern.generation + laps * found.period - generations)
    dx, dy = (-laps * way for way in found.velocity)
    return replace(later, body=bodies.moved(later.body, dx, dy), generation=pattern.generation)


def repetition_of(pattern: Pattern) -> Findings:
    """Return the findings, with a period only if the pattern repeats as a whole from the start."""
    found = survey(pattern, work=WORK / 3)
    is_exact = found.kind in CYCLIC and not found.onset
    return found if is_exact else replace(found, period=None, velocity=None)
