"""What the director decides."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from golrec.analysis.watch import Recurrence
from golrec.scene.camera import NO_TRACK, Camera, Track
from golrec.scene.lattice import Lattice
from golrec.scene.timeline import Segment
from golrec.util.geometry import Box, Point, Size, ceil_div


class Subject(NamedTuple):
    """The cells that must be seen, relative to a point that may drift."""

    box: Box
    drift: Track = NO_TRACK
    widens: bool = True  # to a picture of the usual width, or else it keeps its own shape


class Scale(NamedTuple):
    """How large cells are in a picture. One of the two numbers is 1."""

    pixels_per_dot: int
    cells_per_dot: int = 1  # along its side

    @property
    def pixels_per_cell(self) -> Fraction:
        return Fraction(self.pixels_per_dot, self.cells_per_dot)

    def pixels_of(self, cells: int) -> int:
        return ceil_div(cells, self.cells_per_dot) * self.pixels_per_dot

    def cells_within(self, pixels: int) -> int:
        return pixels // self.pixels_per_dot * self.cells_per_dot


class Framing(NamedTuple):
    """The cells that a picture shows, their scale, and how the view drifts."""

    view: Box
    scale: Scale
    drift: Track = NO_TRACK
    room: Size | None = None  # pixels that a set height leaves for the cells
    lattice: Lattice = Lattice.SQUARE
    is_centered: bool = False  # what passes the room is cut from both sides alike

    @property
    def pixels(self) -> Size:
        """The view's last cells are cut where they pass the room."""
        width, height = map(self.scale.pixels_of, self.view.size)
        if self.room:
            return min(width, self.room[0]), min(height, self.room[1])
        return width, height

    @property
    def camera(self) -> Camera:
        """The camera, relative to the drift."""
        width, height = (side / self.scale.pixels_per_cell for side in self.pixels)
        camera = Camera(self.view.x, self.view.y, width, height)
        if self.is_centered and self.scale.cells_per_dot == 1:
            return camera.moved((self.view.width - width) / 2, (self.view.height - height) / 2)
        return camera

    @property
    def track(self) -> Track:
        """The way of the cells that frames are made from, which must repeat for a loop."""
        return self.drift.holding(self.lattice.cells_drawn(self.camera, self.scale.cells_per_dot))


class Timing(NamedTuple):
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

    @property
    def lap(self) -> int:
        """The generations from the first frame to the one that would follow the last."""
        return self.frames * self.step

    def generations_from(self, start: int) -> range:
        return range(start, start + self.ticks, self.step)


class Growth(NamedTuple):
    """How a pattern spreads, for the camera to keep ahead of."""

    reach: tuple[tuple[int, Box], ...]  # by generation, all that it has covered by then
    closeup: Point  # a cell to begin on, if the whole is too large to show its cells


class PanelPlan(NamedTuple):
    """The choices for one panel: its first generation, and its widest or its opening framing."""

    world: int  # the number of its pattern; a strip shows each in several panels
    start: int
    framing: Framing
    loop: Recurrence | None = None  # what it is meant to show whole periods of
    growth: Growth | None = None
    shot_subjects: tuple[Subject | None, ...] = ()  # for each shot that moves the camera
    host: int | None = None  # of an inset, the number of the panel that it enlarges


class Plan(NamedTuple):
    """The director's choices for a picture. Its panels share one clock."""

    timing: Timing
    panels: tuple[PanelPlan, ...]
    across: int = 1  # panels in a row
    plays: int = 0  # where an earlier plan has settled that
    insets: tuple[PanelPlan, ...] = ()

    @property
    def scale(self) -> Scale:
        return self.panels[0].framing.scale

    @property
    def loop(self) -> Recurrence | None:
        """What all its panels repeat with together."""
        return self.panels[0].loop
