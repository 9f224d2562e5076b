"""What the director decides."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from golrec.analysis.findings import Findings
from golrec.analysis.recurrence import Recurrence
from golrec.life.world import State
from golrec.scene.camera import Track
from golrec.scene.timeline import Timeline
from golrec.util.geometry import Box, ceil_div

NO_DRIFT = Track.still(Box(0, 0, 0, 0))


class Needs(NamedTuple):
    """What the look and the outputs ask of a plan."""

    memory: int = 0  # earlier frames that show in a frame, as trails or ages
    pixels: bool = True  # there is an output besides those for terminals
    motion: bool = True  # there is an output besides stills
    replays: bool = False  # there is an output that holds every play


class Subject(NamedTuple):
    """The cells that must be seen, relative to a point that may drift."""

    box: Box
    drift: Track = NO_DRIFT


class Scale(NamedTuple):
    pixels_per_dot: int
    cells_per_dot: int = 1  # along its side


class Framing(NamedTuple):
    view: Box
    scale: Scale
    drift: Track = NO_DRIFT

    @property
    def track(self) -> Track:
        return self.drift.holding(self.view)

    @property
    def pixels(self) -> tuple[int, int]:
        pixels, cells = self.scale
        return self.view.width // cells * pixels, self.view.height // cells * pixels


@dataclass(frozen=True)
class Timing:
    ticks: int
    step: int
    fps: Fraction
    hold: Fraction = Fraction(0)

    @property
    def frames(self) -> int:
        return ceil_div(self.ticks, self.step)


@dataclass(frozen=True)
class Run:
    """One shot, forward in time."""

    start: int
    timing: Timing
    framing: Framing
    loop: Recurrence | None = None  # what it is meant to show whole periods of

    @property
    def generations(self) -> range:
        return range(self.start, self.start + self.timing.ticks, self.timing.step)


@dataclass(frozen=True, eq=False)
class Plan:
    timeline: Timeline
    run: Run  # the choices behind it
    state: State  # the pattern at `earliest`, or before if nothing has had to run it so far
    earliest: int  # the first generation that leaves its mark on a frame
    plays: int  # in formats that cannot loop by themselves
    findings: Findings  # blank if the director had no need to look
    subject: str  # those in words
