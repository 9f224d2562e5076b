"""A source of generations: all that drawing a panel knows of where its cells come from."""

from typing import Protocol

from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box


class Generation(Protocol):
    """The cells of one generation. One that has a rule is a `World`, and can tell what follows."""

    @property
    def live_population(self) -> int:
        """The population without the cells that only annotate it."""

    @property
    def caption(self) -> str:
        """The words that come with it, as in a clip."""
        return ""

    def counts_by_state(self) -> Array: ...

    def bounds(self) -> Box | None:
        """Return the smallest box that holds every cell, or None if there is none."""

    def window(self, box: Box) -> Bytes:
        """Return the state of each cell in `box`, as [row, column]."""

    def density(self, box: Box, zoom: int) -> Array:
        """Return the population of each `zoom` x `zoom` square of `box`, which they must fill."""

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        """Return the highest rank among the cells of each square. `ranks` is indexed by state."""


class Source(Protocol):
    """Generations in any order. A running pattern's `History` is one, and so is a clip's."""

    @property
    def first_generation(self) -> int: ...

    def at(self, generation: int) -> Generation:
        """Return a generation, which holds until the next is asked for."""
