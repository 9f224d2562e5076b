"""The colours that a figure gives to species of object, and the counts in its legend."""

from collections.abc import Container, Iterable, Mapping

import numpy as np

from golrec.analysis.objects import Census
from golrec.analysis.species import Species
from golrec.scene.timeline import SPECIES_COLORS, ColoredCells
from golrec.util.text import counted

LONGEST_CODE = 24  # characters of an apgcode, in a label or a legend

_OTHERS = SPECIES_COLORS  # the number of the colour that all further species share
_NO_COLOR = -1


class SpeciesColors:
    """The numbers of the colours that a figure gives to species."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}  # by apgcode

    def of(self, species: Species) -> int:
        """Return the number of a species. Life's commonest have the same in every figure."""
        if species.apgcode not in self._numbers:
            free = set(range(SPECIES_COLORS)).difference(self._numbers.values())
            number = species.rank if species.rank in free else min(free, default=_OTHERS)
            self._numbers[species.apgcode] = number
        return self._numbers[species.apgcode]

    def reserve(self, wanted: Iterable[Species]) -> None:
        """Give out numbers in this order, but first to those that have one of their own."""
        for species in sorted(wanted, key=lambda species: species.rank >= SPECIES_COLORS):
            self.of(species)

    def words(self, counts: Mapping[Species, int]) -> dict[int, str]:
        """Return, by colour, how many objects have it."""
        words, others = {}, 0
        for species, count in counts.items():
            if self.of(species) == _OTHERS:
                others += count
            else:
                words[self.of(species)] = species.counted(count, LONGEST_CODE)
        if others:
            words[_OTHERS] = counted(others, "other")
        return words

    def colored_cells(self, census: Census, colored: Container[Species]) -> list[ColoredCells]:
        """Return the cells of each colour."""
        numbers = census.objects.values(
            lambda orbit: self.of(orbit.species) if orbit.species in colored else _NO_COLOR
        )
        used = sorted(set(numbers.tolist()) - {_NO_COLOR})
        by_cell = np.append(numbers, _NO_COLOR)[census.owners]  # the last is for active cells
        return [ColoredCells(census.cells.picked(np.flatnonzero(by_cell == n)), n) for n in used]
