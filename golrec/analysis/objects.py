"""Objects, and a census of those in one generation.

An object is a smallest group of cells that repeats when it runs alone, and that does just the same
for one period within the pattern.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from golrec.analysis.islands import MISSING
from golrec.analysis.species import Species
from golrec.life.cells import NO_CELLS, Cells
from golrec.scene.camera import Camera, Exact
from golrec.util.arrays import Array, Ints
from golrec.util.geometry import Box


@dataclass(frozen=True, eq=False)
class Orbit:
    """The phases of a species, turned and flipped in one way."""

    species: Species
    phases: tuple[Cells, ...]
    velocity: tuple[int, int]  # cells a period

    @property
    def moves(self) -> bool:
        return self.velocity != (0, 0)

    def drift(self, generations: Exact) -> tuple[Exact, Exact]:
        """Return how far it would go in so many generations, if it moved evenly."""
        if not self.moves:
            return 0, 0
        laps = Fraction(generations, self.species.period)
        dx, dy = self.velocity
        return dx * laps, dy * laps

    @cached_property
    def bounds(self) -> list[Box]:
        """Those of each phase, of which none is empty."""
        return [box for phase in self.phases if (box := phase.bounds())]

    @cached_property
    def outline(self) -> Camera:
        """A rectangle that holds every phase as it drifts, even a generation early or late."""
        return Camera.around(
            Camera(*box).moved(*self.drift(lag - phase))
            for phase, box in enumerate(self.bounds)
            for lag in (-1, 1)
        )


class Object(NamedTuple):
    """One object at one generation."""

    orbit: Orbit
    phase: int
    x: int = 0  # by which the orbit's cells are moved
    y: int = 0

    @property
    def species(self) -> Species:
        return self.orbit.species

    @property
    def cells(self) -> Cells:
        return self.orbit.phases[self.phase].moved(self.x, self.y)

    @property
    def bounds(self) -> Box:
        return self.orbit.bounds[self.phase].moved(self.x, self.y)

    def outline(self, later: Exact = 0) -> Camera:
        """Return a rectangle that fits all its phases, up to a generation earlier or `later`."""
        dx, dy = self.orbit.drift(self.phase + later)
        return self.orbit.outline.moved(self.x + dx, self.y + dy)

    def after(self, generations: int) -> Object:
        """Return it as it would be alone, so much later or earlier."""
        laps, phase = divmod(self.phase + generations, self.species.period)
        dx, dy = self.orbit.velocity
        return Object(self.orbit, phase, self.x + laps * dx, self.y + laps * dy)


@dataclass(frozen=True, eq=False)
class Objects(Sequence[Object]):
    """A list of objects, held as arrays because there may be half a million.

    Each is a moved copy of one of a few `forms`.
    """

    forms: Sequence[Object]
    form_numbers: Ints
    origins: Cells

    def __len__(self) -> int:
        return len(self.form_numbers)

    def __iter__(self) -> Iterator[Object]:
        xs, ys = self.origins.xs.tolist(), self.origins.ys.tolist()
        for number, x, y in zip(self.form_numbers.tolist(), xs, ys, strict=True):
            form = self.forms[number]
            yield Object(form.orbit, form.phase, x, y)

    def __getitem__(self, number: int) -> Object:  # type: ignore[override]
        form = self.forms[int(self.form_numbers[number])]
        return form._replace(x=int(self.origins.xs[number]), y=int(self.origins.ys[number]))

    def picked(self, which: Array) -> Objects:
        return Objects(self.forms, self.form_numbers[which], self.origins.picked(which))

    def sorted_by(self, rank_of: Callable[[Orbit], int]) -> Objects:
        """Return them by rank, and then by the corners of their bounds in reading order."""
        corners = np.array([form.bounds.corner for form in self.forms], np.int64).reshape(-1, 2)
        xs, ys = corners[self.form_numbers].T
        order = np.lexsort((self.origins.xs + xs, self.origins.ys + ys, self.values(rank_of)))
        return self.picked(order)

    def orbits(self) -> Counter[Orbit]:
        """Return how many there are of each orbit."""
        by_form, counts = np.bincount(self.form_numbers), Counter[Orbit]()
        for form in np.flatnonzero(by_form).tolist():
            counts[self.forms[form].orbit] += int(by_form[form])
        return counts

    def values(self, value_of: Callable[[Orbit], int]) -> Ints:
        """Return a value for each object, which depends on its orbit alone."""
        by_form = np.bincount(self.form_numbers)
        for form in np.flatnonzero(by_form).tolist():
            by_form[form] = value_of(self.forms[form].orbit)
        return by_form.take(self.form_numbers)

    def numbers_where(self, is_wanted: Callable[[Orbit], bool]) -> Ints:
        return np.flatnonzero(self.values(is_wanted))


@dataclass(frozen=True, eq=False)
class Census:
    """The objects of one generation."""

    cells: Cells
    owners: Ints  # for each cell, the number of its object; MISSING if it is active
    objects: Objects
    # What its objects hold: ships in flight, and the still lifes and oscillators of a machine.
    parts: Census | None = None

    @classmethod
    def all_active(cls, cells: Cells) -> Census:
        nothing = Objects((), np.zeros(0, np.int64), NO_CELLS)
        return cls(cells, np.full(cells.population, MISSING), nothing)

    @property
    def active(self) -> Cells:
        return self.cells.picked(self.owners == MISSING)

    def bounds_without_ships(self) -> Box | None:
        ships = self.objects.numbers_where(lambda orbit: orbit.moves)
        return self.cells.picked(~self.are_in(ships)).bounds()

    def counts(self) -> list[tuple[Species, int]]:
        """Return how many there are of each species, from the most down."""
        counts = Counter[Species]()
        for orbit, count in self.objects.orbits().items():
            counts[orbit.species] += count
        in_order = sorted(counts, key=lambda each: (-counts[each], each.rank, each.apgcode))
        return [(species, counts[species]) for species in in_order]

    def are_in(self, numbers: Ints | list[int]) -> Array:
        """Return, for each cell, whether it is in one of the objects with these numbers."""
        is_chosen = np.zeros(len(self.objects) + 1, bool)  # the last stands for MISSING
        is_chosen[numbers] = True
        return is_chosen.take(self.owners)

    def cells_of(self, numbers: Ints | list[int]) -> Cells:
        return self.cells.picked(self.are_in(numbers))

    def with_cells(self, cells: Cells) -> Census:
        """Return it with other cells: with none to be kept in less room, and then with its own."""
        return Census(cells, self.owners, self.objects, self.parts and self.parts.with_cells(cells))

    def with_ships_in_flight(self) -> Census:
        """Return a census in which the ships within objects are objects too, with their cells."""
        if not self.parts:
            return self
        ships = self.parts.objects.numbers_where(lambda orbit: orbit.moves)
        new_owners = len(self.objects) + ships.searchsorted(self.parts.owners)
        owners = np.where(self.parts.are_in(ships), new_owners, self.owners)
        outer, inner = self.objects, self.parts.objects.picked(ships)
        numbers = np.append(outer.form_numbers, inner.form_numbers)
        origins = Cells.joined([outer.origins, inner.origins])
        return Census(self.cells, owners, Objects(outer.forms, numbers, origins))
