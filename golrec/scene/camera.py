"""The camera is a rectangle of cells, and a move interpolates two of them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from decimal import Context
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from golrec.util.geometry import Box

Exact = Fraction | int

# Unlike the C library's powers, decimal's are the same on every machine.
_DECIMAL = Context(prec=12)


class Camera(NamedTuple):
    """The rectangle of the world that a picture shows. Its edges may lie within cells."""

    x: Exact
    y: Exact
    width: Exact
    height: Exact

    @classmethod
    def around(cls, rectangles: Iterable[Camera]) -> Camera:
        """Return the smallest rectangle that holds these."""
        edges = ((x, y, x + width, y + height) for x, y, width, height in rectangles)
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        left, top = min(lefts), min(tops)
        return cls(left, top, max(rights) - left, max(bottoms) - top)

    @property
    def corner(self) -> tuple[Exact, Exact]:
        return self.x, self.y

    @property
    def size(self) -> tuple[Exact, Exact]:
        return self.width, self.height

    @property
    def touched(self) -> Box:
        """The cells that it holds or crosses."""
        x, y, width, height = self
        return Box.from_edges(floor(x), floor(y), ceil(x + width), ceil(y + height))

    @property
    def box(self) -> Box:
        """The same rectangle in whole cells."""
        return Box(*map(floor, self))

    def grown(self, cells: int) -> Camera:
        return Camera(
            self.x - cells, self.y - cells, self.width + 2 * cells, self.height + 2 * cells
        )

    def moved(self, dx: Exact, dy: Exact) -> Camera:
        return self._replace(x=self.x + dx, y=self.y + dy)

    def toward(self, goal: Camera, share: Fraction) -> Camera:
        """Return the camera a share of the way to a goal.

        Equal shares zoom by equal factors, about the one point that stands still.
        """
        if self.width != goal.width and 0 < share < 1:
            ratio = Fraction(goal.width, self.width)
            zoom = _DECIMAL.power(
                _DECIMAL.divide(*ratio.as_integer_ratio()),
                _DECIMAL.divide(*share.as_integer_ratio()),
            )
            share = (Fraction(zoom) - 1) / (ratio - 1)
        return Camera(*(a + (b - a) * share for a, b in zip(self, goal, strict=True)))


def eased(share: Fraction) -> Fraction:
    """Return a share that goes slowly out of 0 and slowly into 1."""
    return share * share * (3 - 2 * share)


class Waypoint(NamedTuple):
    """Where the camera is at one generation."""

    generation: int
    camera: Camera


class Track(NamedTuple):
    """Where the camera is at each generation. It goes straight on past the ends."""

    waypoints: tuple[Waypoint, ...]

    @classmethod
    def still(cls, view: Box | Camera) -> Track:
        return cls((Waypoint(0, Camera(*view)),))

    @classmethod
    def drifting(
        cls, view: Box | Camera, generation: int, velocity: tuple[int, int], period: int
    ) -> Track:
        first = Camera(*view)
        later = Waypoint(generation + period, first.moved(*velocity))
        return cls((Waypoint(generation, first), later))

    @property
    def moves(self) -> bool:
        return len(self.waypoints) > 1

    def at(self, generation: Exact) -> Camera:
        stops = self.waypoints
        if not self.moves:
            return stops[0].camera
        leg = bisect_right(stops, generation, 1, len(stops) - 1, key=lambda stop: stop.generation)
        start, goal = stops[leg - 1 : leg + 1]
        share = Fraction(generation - start.generation, goal.generation - start.generation)
        return start.camera.toward(goal.camera, share)

    def grown(self, cells: int) -> Track:
        return Track(tuple(Waypoint(when, camera.grown(cells)) for when, camera in self.waypoints))

    def holding(self, view: Box | Camera) -> Track:
        """Return the same way with `view` placed relative to it. This must be a track of points."""
        around = Camera(*view)
        return Track(tuple(Waypoint(when, around.moved(*at.corner)) for when, at in self.waypoints))


NO_TRACK = Track.still(Box(0, 0, 0, 0))  # a point that stays at the origin
