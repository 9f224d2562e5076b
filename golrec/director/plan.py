"""What the director decides."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from golrec.analysis.findings import Findings
from golrec.analysis.watch import Recurrence
from golrec.life.pattern import Pattern
from golrec.scene.camera import Camera, Track
from golrec.scene.hexagons import in_reach
from golrec.scene.timeline import Timeline
from golrec.util.geometry import Box, ceil_div

NO_DRIFT = Track.still(Box(0, 0, 0, 0))


class Needs(NamedTuple):
    """What the look and the outputs ask of a plan."""

    memory: int  # earlier frames that show in a frame, as trails or ages
    pixels: bool  # there is an output besides those for terminals
    motion: bool  # there is an output besides stills
    replays: bool  # there is an output that holds every play
    band: Callable[[int], int]  # the pixels that text takes of a set height, at some width
    hexagons: bool = False  # pictures slant their rows, and so need a wider view


class Subject(NamedTuple):
    """The cells that must be seen, relative to a point that may drift."""

    box: Box
    drift: Track = NO_DRIFT
    widens: bool = True  # to a picture of the usual width, or else it keeps its own shape


class Scale(NamedTuple):
    pixels_per_dot: int
    cells_per_dot: int = 1  # along its side


class Framing(NamedTuple):
    view: Box
    scale: Scale
    drift: Track = NO_DRIFT
    room: tuple[int, int] | None = None  # pixels that a set height leaves for the cells
    hexagons: bool = False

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
        """Relative to the drift."""
        pixels, cells = self.scale
        width, height = (Fraction(side * cells, pixels) for side in self.pixels)
        return Camera(self.view.x, self.view.y, width, height)

    @property
    def track(self) -> Track:
        """Of the cells that frames are made from, which must repeat for a loop."""
        camera, size = self.camera, self.scale.cells_per_dot
        return self.drift.holding(in_reach(camera, size) if self.hexagons else camera)


@dataclass(frozen=True)
class Timing:
    ticks: int
    step: int
    fps: Fraction
    hold: Fraction = Fraction(0)

    @property
    def frames(self) -> int:
        return ceil_div(self.ticks, self.step)


class Growth(NamedTuple):
    """How a pattern spreads, for the camera to keep ahead of."""

    reach: tuple[tuple[int, Box], ...]  # by generation, all that it has covered by then
    closeup: tuple[int, int]  # a cell to begin on, if the whole is too large to show its cells


@dataclass(frozen=True)
class Run:
    """The generations from first to last, and the widest framing of them or the opening shot's."""

    start: int
    timing: Timing
    framing: Framing
    loop: Recurrence | None = None  # what it is meant to show whole periods of
    growth: Growth | None = None

    @property
    def generations(self) -> range:
        return range(self.start, self.start + self.timing.ticks, self.timing.step)


@dataclass(frozen=True, eq=False)
class Plan:
    timeline: Timeline
    run: Run  # the choices behind it
    pattern: Pattern  # the pattern at the first generation that leaves its mark on a frame
    plays: int  # in formats that cannot loop by themselves
    findings: Findings  # blank if the director had no need to look
    subject: str  # those in words
