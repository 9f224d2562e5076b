"""What the director decides."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from golrec.analysis.watch import Recurrence
from golrec.scene.camera import NO_TRACK, Camera, Track
from golrec.scene.content import Spacing
from golrec.scene.lattice import Lattice
from golrec.scene.timeline import Segment
from golrec.util.geometry import Box, ceil_div


class Needs(NamedTuple):
    """What the outputs ask of a plan."""

    pixels: bool  # there is an output besides those for terminals
    motion: bool  # there is an output besides stills
    replays: bool  # there is an output that holds every play
    lattice: Lattice = Lattice.SQUARE  # of its pictures
    spacing: Spacing = Spacing()


class Subject(NamedTuple):
    """The cells that must be seen, relative to a point that may drift."""

    box: Box
    drift: Track = NO_TRACK
    widens: bool = True  # to a picture of the usual width, or else it keeps its own shape


class Scale(NamedTuple):
    """How large cells are in a picture. One of the two numbers is 1."""

    pixels_per_dot: int
    cells_per_dot: int = 1  # along its side


class Framing(NamedTuple):
    """The cells that a picture shows, their scale, and how the view drifts."""

    view: Box
    scale: Scale
    drift: Track = NO_TRACK
    room: tuple[int, int] | None = None  # pixels that a set height leaves for the cells
    lattice: Lattice = Lattice.SQUARE

    @property
    def pixels(self) -> tuple[int, int]:
        """The view's last cells are cut where they pass the room."""
        pixels, cells = self.scale
        width, height = (side // cells * pixels for side in self.view[2:])
        return (
            (min(width, self.room[0]), min(height, self.room[1])) if self.room else (width, height)
        )

    @property
    def camera(self) -> Camera:
        """The camera, relative to the drift."""
        pixels, cells = self.scale
        width, height = (Fraction(side * cells, pixels) for side in self.pixels)
        return Camera(self.view.x, self.view.y, width, height)

    @property
    def track(self) -> Track:
        """The way of the cells that frames are made from, which must repeat for a loop."""
        return self.drift.holding(self.lattice.cells_drawn(self.camera, self.scale.cells_per_dot))


@dataclass(frozen=True)
class Timing:
    """How many generations are shown, how far apart and how fast."""

    ticks: int
    step: int
    fps: Fraction
    hold: Fraction = Fraction(0)

    @classmethod
    def of(cls, segment: Segment) -> Timing:
        first, last = segment.first_and_last
        return cls(last - first + 1, abs(segment.generations.step), 1 / segment.seconds)

    @property
    def frames(self) -> int:
        return ceil_div(self.ticks, self.step)


class Growth(NamedTuple):
    """How a pattern spreads, for the camera to keep ahead of."""

    reach: tuple[tuple[int, Box], ...]  # by generation, all that it has covered by then
    closeup: tuple[int, int]  # a cell to begin on, if the whole is too large to show its cells


@dataclass(frozen=True)
class Plan:
    """The director's choices for a pattern: the generations, and the widest or opening framing."""

    start: int
    timing: Timing
    framing: Framing
    loop: Recurrence | None = None  # what it is meant to show whole periods of
    growth: Growth | None = None
    shot_subjects: tuple[Subject | None, ...] = ()  # for each shot that moves the camera
    slot: tuple[int, int] = (0, 0)  # its column and row in a figure
    plays: int = 0  # where an earlier plan has settled that

    @property
    def generations(self) -> range:
        return range(self.start, self.start + self.timing.ticks, self.timing.step)
