"""The ways to run a rule, and what they all offer. `World` chooses among them."""

from typing import Protocol

from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.source import Generation
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box


class OutOfWorkError(Exception):
    """HashLife reached the limit of its work. It is as before, but for what it learned."""


class Engine(Generation, Protocol):
    """A running pattern. For one rule, all engines give the same cells, and differ only in cost."""

    generation: int
    work: float  # spent so far, in the units of `World.work`

    def advance(self, generations: int) -> None:
        """Run on. It calls `progress.pulse` often, each time at a whole generation."""

    @property
    def population(self) -> int:
        """The cells in any state but dead, as Golly counts."""

    @property
    def live_population(self) -> int:
        return self.population

    def counts_by_state(self) -> Array:
        return self.snapshot().cells().state_counts()

    def snapshot(self) -> Body:
        """Return all the cells, in a form that stays as it is when the engine runs on."""

    def cells_in(self, box: Box) -> Cells:
        """Return the cells that lie in `box`."""
        return self.snapshot().cells().within(box)

    def density(self, box: Box, zoom: int) -> Array:
        return self.cells_in(box).density(box, zoom)

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        return self.cells_in(box).highest(box, zoom, ranks)

    def fingerprint(self, box: Box) -> int:
        """Return a number that is equal whenever this engine has equal cells in `box`."""
