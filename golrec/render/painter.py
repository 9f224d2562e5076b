"""Cells to inks, with the memory that trails and ages need."""

from __future__ import annotations

import numpy as np

from golrec.life.world import World
from golrec.render.frame import Window
from golrec.render.look import Look
from golrec.util.arrays import Bytes, looked_up, reframed
from golrec.util.geometry import Box

_LONG_AGO = 254  # frames


def plain_inks(world: World, window: Window, look: Look) -> Bytes:
    box, size = window
    if size > 1 and look.has_own_states:
        return world.highest(box, size, look.by_state)
    if size > 1:
        return look.by_density(world.density(box, size), size)
    states = world.window(box)
    return looked_up(look.by_state, states) if len(look.inks) > 2 else states


class Painter:
    """Remembers one region of the world, so a camera that moves within it smears nothing."""

    def __init__(self, look: Look, region: Window) -> None:
        self._look, self._region = look, region
        self._dots = _in_dots(region)
        self._since_death = np.full((self._dots.height, self._dots.width), _LONG_AGO, np.uint8)
        self._age = self._inks = np.zeros_like(self._since_death)

    def covers(self, window: Window) -> bool:
        (box, size), own = window, self._region.box
        lined_up = (box.x - own.x) % size == (box.y - own.y) % size == 0
        return size == self._region.cells_per_dot and lined_up and own.contains(box)

    def inherit(self, other: Painter) -> None:
        """Take over what it remembers of this region."""
        if other._region.cells_per_dot == self._region.cells_per_dot:
            self._since_death = reframed(other._since_death, other._dots, self._dots, _LONG_AGO)
            self._age = reframed(other._age, other._dots, self._dots)

    def paint(self, world: World, time_passed: bool) -> None:
        look, inks = self._look, plain_inks(world, self._region, self._look)
        occupied = inks >= look.first_solid
        self._since_death = _later(self._since_death, time_passed) * ~occupied
        if look.options.age and self._region.cells_per_dot == 1:
            alive = looked_up(look.is_live, inks)
            self._age = _later(self._age, time_passed)
            self._age = (self._age + (self._age == 0)) * alive
            inks = inks * ~alive + looked_up(look.by_age, self._age) * alive
        self._inks = np.maximum(inks, looked_up(look.by_death, self._since_death))

    def inks(self, window: Window) -> Bytes:
        return reframed(self._inks, self._dots, _in_dots(window))


def _later(frames: Bytes, time_passed: bool) -> Bytes:
    return frames + (frames < _LONG_AGO) if time_passed else frames


def _in_dots(window: Window) -> Box:
    return Box(*(edge // window.cells_per_dot for edge in window.box))
