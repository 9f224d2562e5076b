"""Everything that the director decides, for the renderer and the exporters to follow."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from math import floor

from golrec.life.world import State
from golrec.util.geometry import Box, ceil_div

Shift = tuple[Fraction, Fraction]
Waypoint = tuple[int, Fraction, Fraction]  # a generation, and the camera's shift by then


@dataclass(frozen=True)
class Camera:
    box: Box
    path: tuple[Waypoint, ...] = ()  # straight between waypoints, and straight on past the ends

    @classmethod
    def gliding(cls, box: Box, generation: int, velocity: tuple[int, int], period: int) -> Camera:
        dx, dy = map(Fraction, velocity)
        return cls(box, ((generation, 0 * dx, 0 * dy), (generation + period, dx, dy)))

    def shift(self, generation: int) -> Shift:
        if len(self.path) < 2:
            return Fraction(0), Fraction(0)
        leg = bisect_right(self.path, generation, 1, len(self.path) - 1, key=lambda stop: stop[0])
        (left, x0, y0), (arrives, x1, y1) = self.path[leg - 1 : leg + 1]
        share = Fraction(generation - left, arrives - left)
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def box_at(self, generation: int) -> Box:
        return self.box.moved(*map(floor, self.shift(generation))) if self.path else self.box


@dataclass(frozen=True)
class Scale:
    cell: int  # pixels a dot
    zoom: int = 1  # cells along the side of a dot


@dataclass(frozen=True)
class Timing:
    ticks: int
    step: int
    fps: Fraction
    hold: Fraction = Fraction(0)

    @property
    def frames(self) -> int:
        return ceil_div(self.ticks, self.step)


@dataclass(frozen=True, eq=False)
class Plan:
    state: State  # at `start`, or some whole steps earlier where trails or ages need a past
    start: int
    timing: Timing
    camera: Camera
    scale: Scale
    meant_to_loop: bool
    plays: int  # in formats that cannot loop by themselves
    subject: str  # what the pattern is, in words
    debris_period: int = 1  # no step may share a factor with it
