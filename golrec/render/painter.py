"""Cells to inks, with the memory that trails and ages need."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from golrec.life.world import World
from golrec.render.look import Look, memory_of
from golrec.util.arrays import Bytes, reframed
from golrec.util.geometry import Box

_LONG_AGO = 254


@dataclass(frozen=True, eq=False)
class Frame:
    inks: Bytes  # one for each dot: a cell, or a square of cells when zoomed out
    generation: int
    population: int
    duration: Fraction  # seconds
    cell: int  # pixels a dot, in pictures
    glyphs: str  # in terminals
    # A gliding camera stands between dots. `inks` then has one more row and column, and this
    # is the share of the first ones that is out of view.
    offset: tuple[Fraction, Fraction] | None = None


class Painter:
    """Remembers by place in the world, so a moving camera does not smear anything."""

    def __init__(self, look: Look, fringe: int = 0) -> None:
        """`fringe` dots around the view are remembered too, for when the camera gets there."""
        self.look = look
        self._remembers = memory_of(look.options) > 0
        self._fringe = fringe if self._remembers else 0
        self._zoom = 1
        self._place = Box(0, 0, 0, 0)
        self._since_death = self._age = np.zeros((0, 0), np.uint8)

    def forget(self) -> None:
        self._place = Box(0, 0, 0, 0)

    def paint(self, world: World, view: Box, zoom: int, time_passed: bool = True) -> Bytes:
        seen = view.grown(self._fringe * zoom)
        if zoom > 1:
            inks = self.look.by_density(world.density(seen, zoom), zoom)
        else:
            inks = world.window(seen)
            if len(self.look.inks) > 2:
                inks = self.look.by_state.take(inks)
        if not self._remembers:
            return inks
        if zoom != self._zoom:
            self._zoom = zoom
            self.forget()
        place = Box(*(edge // zoom for edge in seen))
        inks = self._with_memory(inks, place, time_passed)
        return reframed(inks, place, place.grown(-self._fringe))

    def _with_memory(self, inks: Bytes, place: Box, time_passed: bool) -> Bytes:
        look, occupied, alive = self.look, inks != 0, inks == self.look.first_alive
        since_death = reframed(self._since_death, self._place, place, _LONG_AGO)
        age = reframed(self._age, self._place, place)
        self._since_death = np.minimum(since_death + time_passed, _LONG_AGO) * ~occupied
        self._age = np.clip(age + time_passed, 1, _LONG_AGO) * alive
        self._place = place
        if look.options.age:
            inks = np.where(alive, look.by_age.take(self._age), inks)
        return np.where(occupied, inks, look.by_death.take(self._since_death))
