"""A census of a pattern's objects, as data and in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from golrec.analysis.catalogue import Catalogue, check_countable
from golrec.analysis.events import settling_generation, why_unsettled
from golrec.analysis.findings import Findings, Kind
from golrec.analysis.objects import Census, Object
from golrec.analysis.survey import SHORT_WORK, WORK, survey
from golrec.jobs.convert import load_at_start
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.util import progress
from golrec.util.errors import warn
from golrec.util.tables import Table
from golrec.util.text import counted

_GENERATIONS = 320  # for which active cells are watched, or longer if the pattern's period is
_ENOUGH_GENERATIONS = 40  # to find nearly any object; if the work ends sooner, there is a note
_WORK = 3 * WORK
_WORK_A_CELL = 12  # more, so that a large field of ash is always covered
_INFO_WORK = WORK / 2
_LONGEST_APGCODE = 68  # characters, in `info`; the census has it whole
_MOST_SPECIES_IN_A_LINE = 12
_MOST_SHIPS_WITH_HEADINGS = 4


class Inventory(NamedTuple):
    """A census, and how it came about."""

    census: Census
    generation: int
    watched: int  # generations, for which its active cells were
    occasion: str = ""  # why it is of this generation

    @classmethod
    def of(cls, pattern: Pattern, found: Findings | None, work: float = _WORK) -> Inventory:
        """Take the census of a pattern. Without its findings, it is surveyed if need be."""
        catalogue, work = Catalogue(pattern), work + _WORK_A_CELL * pattern.body.population
        with progress.task("Finding objects", int(work), lambda: catalogue.work):
            census, watched = catalogue.learn_closely(
                pattern, _GENERATIONS, work, lambda: found or survey(pattern, work=SHORT_WORK)
            )
        return cls(census, pattern.generation, watched)

    def facts(self) -> dict[str, Any]:
        census = self.census
        ranks = {species: rank for rank, (species, _) in enumerate(census.counts())}
        in_order = census.objects.sorted_by(lambda orbit: ranks[orbit.species])
        return {
            "generation": self.generation,
            "population": census.cells.population,
            "active": census.active.population,
            "objects": [_facts_of(each) for each in in_order],
        }

    def table(self) -> Table:
        census, rows, below = self.census, [], ""
        velocities = {orbit.species: orbit.velocity for orbit in census.objects.orbits()}
        for species, count in census.counts():
            kind = Findings(species.kind, species.period, velocities[species]).words()
            rows.append((f"{count:,}", species.name or "-", kind, species.apgcode))
        cells = counted(census.cells.population, "cell")
        objects = counted(len(census.objects), "object")
        above = f"Generation {self.generation}{self.occasion}: {cells}, {objects}"
        if active := census.active.population:
            below = (
                f"Active: {counted(active, 'cell')}, in nothing that was seen to repeat "
                f"within {counted(self.watched, 'generation')}"
            )
        return Table(rows, ("Count", "Name", "Kind", "Apgcode"), above, below)

    def words(self) -> str:
        """Return it in one line. A few ships are told apart by where they head."""
        counts, parts = self.census.counts(), []
        ships = Counter({o: count for o, count in self.census.objects.orbits().items() if o.moves})
        for species, count in counts[:_MOST_SPECIES_IN_A_LINE]:
            if species.kind == Kind.SPACESHIP and ships.total() <= _MOST_SHIPS_WITH_HEADINGS:
                own = (ship for ship in ships.elements() if ship.species == species)
                headings = sorted(Counter(_heading(ship.velocity) for ship in own).items())
                parts += [f"{species.counted(number)} heading {way}" for way, number in headings]
            else:
                parts.append(species.counted(count))
        if others := sum(count for _, count in counts[_MOST_SPECIES_IN_A_LINE:]):
            parts.append(counted(others, "other object"))
        if active := self.census.active.population:
            parts.append(counted(active, "active cell"))
        return ", ".join(parts) or "nothing"


def take_census(source: Any, given: Mapping[str, Any]) -> Inventory:
    """Return the objects at `--start`; or else where the pattern settles, if it does."""
    pattern = load_at_start(source, given, keep_history=False)
    pattern.check_has_rule("census")
    check_countable(pattern)
    found, occasion = None, ""
    if given.get("start") is None:
        found = survey(pattern)
        if (generation := settling_generation(pattern, found)) is not None:
            occasion = ", where it settles" if generation > pattern.generation else ""
            pattern = run_to(pattern, generation)
        elif not found.period:
            warn(
                f"the pattern {why_unsettled(found)}, so this is its generation "
                f"{pattern.generation:,}; --start names another"
            )
    inventory = Inventory.of(pattern, found)._replace(occasion=occasion)
    if (active := inventory.census.active.population) and inventory.watched < _ENOUGH_GENERATIONS:
        warn(
            f"gave up on {counted(active, 'cell')} after {counted(inventory.watched, 'generation')}"
            ", at the limit of work; they count as active, though objects may be among them"
        )
    return inventory


def objects_in_words(
    pattern: Pattern, found: Findings
) -> tuple[tuple[tuple[str, str], ...], str | None]:
    """Return `info`'s rows on what a pattern has and leaves, and its name if it is one object."""
    is_open = pattern.board and not found.kind  # a ship may be far from the edge that ends it
    if not pattern.body.population or (settling_generation(pattern, found) is None and not is_open):
        return (), None
    now = Inventory.of(pattern, found, _INFO_WORK)
    objects, active = now.census.objects, now.census.active.population
    if len(objects) == 1 and not active:
        species = objects[0].species
        if species.name:
            return (("Object", f"{species.name} ({species.apgcode})"),), species.name
        return (("Object", species.in_words(_LONGEST_APGCODE)),), None
    rows = [("Objects", now.words())] if objects else []
    if found.onset:
        left = Inventory.of(run_to(pattern, pattern.generation + found.onset), found, _INFO_WORK)
        rows.append(("Leaves", left.words() + _on_survivors(now, left)))
    return tuple(rows), None


def _on_survivors(now: Inventory, left: Inventory) -> str:
    """Return a clause on what stood still at first, which tells a reflector from a wreck."""
    standing = now.census.objects.numbers_where(lambda orbit: not orbit.moves)
    if not (len(standing) and left.census.objects):
        return ""
    age = left.generation - now.generation
    expected = (each.after(age) for each in now.census.objects.picked(standing))
    there = {(each.species, each.bounds) for each in left.census.objects}
    if lost := sum(1 for each in expected if (each.species, each.bounds) not in there):
        return f"; lost {lost:,} of the {counted(len(standing), 'object')} that stood there"
    return "; all that stood there is back in place"


def _facts_of(each: Object) -> dict[str, Any]:
    species = each.species
    return {
        "name": species.name,
        "apgcode": species.apgcode,
        "kind": species.kind.value,
        "period": species.period,
        "velocity": each.orbit.velocity,
        "bbox": tuple(each.bounds),
    }


def _heading(velocity: tuple[int, int]) -> str:
    dx, dy = velocity
    ways = []
    if dy:
        ways.append("up" if dy < 0 else "down")
    if dx:
        ways.append("left" if dx < 0 else "right")
    return " and ".join(ways)
