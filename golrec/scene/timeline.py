"""An animation with every choice made: panels, the moments that they show, and for how long."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import ceil, lcm
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.life.envelope import Envelope
from golrec.life.pattern import Pattern
from golrec.life.source import Source
from golrec.scene.camera import NO_TRACK, Camera, Exact, Track, eased
from golrec.scene.lattice import Lattice
from golrec.scene.marks import Mark
from golrec.scene.options import LookOptions
from golrec.util.arrays import Array, cropped
from golrec.util.geometry import Box, Window, ceil_div
from golrec.util.values import Color

SPECIES_COLORS = 20  # for species of object; any further species share one more

_GLIDE_RATE = 30  # frames a second while the camera moves faster than the generations pass
_FLUENT = Fraction(1, 10)  # seconds a generation at which a following camera needs no more frames
_TIMELY = Fraction(1, 20)  # seconds by which a hold may be off
_LONGEST_EVEN_FRAME = 1000  # seconds; MP4 counts a frame's time in 32 bits
_NO_TIME = Fraction(0)


class ColoredCells(NamedTuple):
    """Live cells in a colour of their own: a mark's, a piece's, or a species's by its number."""

    cells: Cells
    color: Color | int | None


class Tint(NamedTuple):
    """A pale colour on the ground: of an envelope, of a mark's box, or of where the two meet."""

    envelope: Envelope | None
    mark: Mark | None = None  # None for the whole envelope, in the theme's colour

    def dots(self, window: Window, generation: int) -> Array:
        """Return whether each dot of a window is tinted, where a generation shows."""
        mark, dots = self.mark, window.dots
        if mark and mark.when is not None:
            generation = mark.when
        box = mark.at_generation(generation).boxed_cells if mark else None
        is_tinted = np.zeros((dots.height, dots.width), bool)
        cropped(is_tinted, window.dots_over(box or window.box))[:] = True
        if self.envelope:
            is_tinted &= self.envelope.dots(window, generation)
        return is_tinted


class LegendEntry(NamedTuple):
    """The number of a species's colour, and how many objects have it, in words."""

    color: int
    words: str


class Moment(NamedTuple):
    """All that one frame of a panel depends on."""

    generation: int
    camera: Camera
    step: int = 0  # generations between the earlier frames that show as trails; 0 looks no further
    caption: str = ""
    marks: tuple[Mark, ...] = ()
    title: str = ""
    between: Exact = 0  # generations by which the camera is ahead of the cells
    tints: tuple[Tint, ...] = ()  # later ones cover earlier ones
    # A `Tracker` adds these:
    colored: tuple[ColoredCells, ...] = ()  # later ones cover earlier ones
    legend: tuple[LegendEntry, ...] = ()  # in the panel's order; a count of none has no words

    def past(self, frames: int, first: int) -> range:
        """Return the generations of so many frames before it, but none before the `first`."""
        known = min(frames, (self.generation - first) // self.step)
        return range(self.generation - known * self.step, self.generation, self.step)


# What finds targets among a moment's cells. It gives marks their places, and cells their colours.
Tracker = Callable[[Pattern, Moment], Moment]


class Populations(NamedTuple):
    """The cells in one state, or else all that live, at some generations."""

    state: int | None
    points: tuple[tuple[int, int], ...]  # a generation and a count


class Sighting(NamedTuple):
    """A moment with its targets found, and some of its live cells, to plan labels by."""

    moment: Moment
    cells: Cells


@dataclass(frozen=True)
class Segment:
    """A stretch of an animation in which generations pass at one pace.

    In a pause there is only one, and where time goes back they fall.
    """

    generations: range
    seconds: Fraction  # for each generation
    track: Track = NO_TRACK
    previous_camera: Track | None = None  # the camera glides from this track to its own
    smooth: bool = False  # the camera moves between generations too
    caption: str = ""
    marks: tuple[Mark, ...] = ()
    frames_shown: range | None = None  # which of its frames show, in what order; by default all
    hold_first: Fraction = _NO_TIME
    hold_last: Fraction = _NO_TIME
    is_pause: bool = False
    title: str = ""
    keeps_pace: bool = False  # with another panel, whose camera moves between generations
    longest_glide: Fraction | None = None  # seconds; by default it takes the whole segment
    tints: tuple[Tint, ...] = ()

    @cached_property
    def frames_per_generation(self) -> int:
        lags = self.track.moves and not self.is_pause and self.seconds > _FLUENT
        moves = self.previous_camera or lags or self.keeps_pace
        return max(1, round(self.seconds * _GLIDE_RATE)) if self.smooth and moves else 1

    @cached_property
    def _all_frames(self) -> int:
        span = self.generations
        return ceil_div(span.stop - span.start, span.step) * self.frames_per_generation

    @property
    def frame_seconds(self) -> Fraction:
        return self.seconds / self.frames_per_generation

    @property
    def frames(self) -> int:
        return self._all_frames if self.frames_shown is None else len(self.frames_shown)

    @property
    def total_seconds(self) -> Fraction:
        return self.frames * self.frame_seconds + self.hold_first + self.hold_last

    @property
    def numbers(self) -> range:
        return range(self._all_frames) if self.frames_shown is None else self.frames_shown

    @property
    def goes_back(self) -> bool:
        return self.generations.step * self.numbers.step < 0

    @property
    def first_and_last(self) -> tuple[int, int]:
        """Its earliest and its latest generation."""
        ends = self.generations[0], self.generations[-1]
        return min(ends), max(ends)

    def moment(self, number: int) -> Moment:
        """Return the moment that frame `number` shows; past the end, the one that would follow."""
        first, parts = self.generations.start, self.frames_per_generation
        last = self._all_frames - 1
        if self.longest_glide:
            last = min(last, ceil(self.longest_glide / self.frame_seconds))
        step = 0 if self.is_pause else self.generations.step
        generation = first + number // parts * step
        now = first + Fraction(number, parts) * step if parts > 1 else generation
        camera = self.track.at(now)
        if self.previous_camera and number < last:
            camera = self.previous_camera.at(now).toward(camera, eased(Fraction(number, last)))
        marks = tuple(mark.at_generation(now) for mark in self.marks)
        trail_step, between = abs(self.generations.step), now - generation
        return Moment(
            generation, camera, trail_step, self.caption, marks, self.title, between, self.tints
        )

    @property
    def opening(self) -> Moment:
        return self.moment(self.numbers[0])

    @property
    def closing(self) -> Moment:
        return self.moment(self.numbers[-1])

    def __iter__(self) -> Iterator[tuple[Moment, Fraction]]:
        usual, numbers = self.frame_seconds, self.numbers
        for number in numbers:
            seconds = usual + self.hold_first if number == numbers[0] else usual
            if number == numbers[-1]:
                seconds += self.hold_last
            yield self.moment(number), seconds


class Timeline(NamedTuple):
    """The segments of an animation, in the order in which they show."""

    segments: tuple[Segment, ...] = ()
    plays: int = 1  # in formats that cannot loop by themselves
    has_card: bool = False  # its first segment is a title card
    still_frame: int = 0  # the number of the frame that a still shows

    @property
    def replay(self) -> Timeline:
        """What each play after the first shows."""
        return Timeline(self.segments[1:] if self.has_card else self.segments)

    def frame_at(self, seconds: Fraction) -> int | None:
        """Return the number of the frame that shows at a time; None if that is past the end."""
        number = 0
        for segment in self.segments:
            within = max(_NO_TIME, seconds - segment.hold_first) // segment.frame_seconds
            seconds -= segment.total_seconds
            if seconds < 0:
                return number + min(within, segment.frames - 1)
            number += segment.frames
        return None if seconds else number - 1

    @property
    def frames(self) -> int:
        return sum(segment.frames for segment in self.segments)

    @property
    def seconds(self) -> Fraction:
        return sum((segment.total_seconds for segment in self.segments), _NO_TIME)

    @property
    def holds(self) -> list[Fraction]:
        return [hold for s in self.segments for hold in (s.hold_first, s.hold_last) if hold]

    @property
    def goes_back(self) -> bool:
        return any(segment.goes_back for segment in self.segments)

    @property
    def opening(self) -> Moment:
        return self.segments[0].opening

    @property
    def even_rate(self) -> Fraction:
        """The frames a second for a format that cannot vary them."""
        rates = {1 / segment.frame_seconds for segment in self.segments}
        if len(rates) > 1:
            common = lcm(*(rate.numerator for rate in rates))
            if common > 2 * _GLIDE_RATE:
                return max(Fraction(2 * _GLIDE_RATE), *rates)
            rates = {Fraction(common)}
        (rate,) = rates
        rate *= ceil(1 / (rate * _LONGEST_EVEN_FRAME))
        if any(abs(round(hold * rate) / rate - hold) > _TIMELY for hold in self.holds):
            return rate * ceil(1 / (2 * _TIMELY * rate))
        return rate


@dataclass(frozen=True, eq=False)
class Panel:
    """One world in a picture: its pattern, how it looks, and where its camera is at each time."""

    pattern: Pattern  # as it was loaded
    # From the first generation that shows in a frame or its trails. It is told if it must go back.
    open_source: Callable[[bool], Source]
    look: LookOptions
    width: int  # pixels that the camera's rectangle fills
    height: int
    camera_stops: tuple[Camera, ...]  # the opening first
    timeline: Timeline = field(default_factory=Timeline)  # empty while the player records
    marks: tuple[Mark, ...] = ()  # all that ever show
    lattice: Lattice = Lattice.SQUARE
    glides: bool = False  # the camera goes from one stop to another through every size between
    is_crowded: bool = False  # where cells share a pixel, many do
    is_view_set: bool = False  # by the user, so a terminal has its first cell in the corner
    closes_grid: bool = False  # with a line at its top and left, though it is no panel of a grid
    terminal_view: Box | None = None  # in place of a camera that was widened for the lattice
    populations: tuple[Populations, ...] = ()  # the lines of a chart
    tracker: Tracker | None = None
    legend: tuple[LegendEntry, ...] | None = None  # at its longest; None if it cannot be foreseen
    sightings: tuple[Sighting, ...] = ()

    def scale(self, camera: Camera) -> Fraction:
        """Return the pixels a cell, as seen by this camera."""
        return Fraction(self.width, camera.width)

    @cached_property
    def scales(self) -> list[Fraction]:
        """The pixels a cell at each of the camera's stops."""
        return [*map(self.scale, self.camera_stops)]

    @property
    def camera_moves(self) -> bool:
        return len(self.camera_stops) > 1 or any(s.track.moves for s in self.timeline.segments)
