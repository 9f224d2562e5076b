"""An animation with every choice made: Moments, and exactly how long each shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, lcm
from typing import NamedTuple

from golrec.scene.camera import Camera, Track, eased
from golrec.scene.marks import Mark
from golrec.util.geometry import ceil_div

_GLIDE_RATE = 30  # frames a second while the camera moves faster than the generations pass
_FLUENT = Fraction(1, 10)  # seconds a generation at which a following camera needs no more frames
_TIMELY = Fraction(1, 20)  # seconds by which a hold may be off
_LONGEST_EVEN_FRAME = 1000  # seconds; MP4 counts a frame's time in 32 bits
_NO_TIME = Fraction(0)


class Moment(NamedTuple):
    """All that one picture depends on."""

    generation: int
    camera: Camera
    step: int = 0  # generations between the earlier frames that show as trails; 0 looks no further
    caption: str = ""
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Passage:
    """Generations that pass at one pace. A single one is a pause, and falling ones go back."""

    generations: range
    seconds: Fraction  # for each generation
    track: Track
    leaving: Track | None = None  # the camera glides from this track to its own
    smooth: bool = False  # the camera moves between generations too
    caption: str = ""
    marks: tuple[Mark, ...] = ()
    picked: range | None = None  # which of its frames show, in what order; by default all
    hold_first: Fraction = _NO_TIME
    hold_last: Fraction = _NO_TIME
    is_pause: bool = False

    @cached_property
    def _frames_a_generation(self) -> int:
        lags = self.track.moves and not self.is_pause and self.seconds > _FLUENT
        moves = self.leaving or lags
        return max(1, round(self.seconds * _GLIDE_RATE)) if self.smooth and moves else 1

    @cached_property
    def _all_frames(self) -> int:
        span = self.generations
        return ceil_div(span.stop - span.start, span.step) * self._frames_a_generation

    @property
    def frame_seconds(self) -> Fraction:
        return self.seconds / self._frames_a_generation

    @property
    def frames(self) -> int:
        return self._all_frames if self.picked is None else len(self.picked)

    @property
    def numbers(self) -> range:
        return range(self._all_frames) if self.picked is None else self.picked

    @property
    def goes_back(self) -> bool:
        return self.generations.step * self.numbers.step < 0

    def moment(self, number: int) -> Moment:
        """Past the last frame, it is what would follow."""
        first, parts, last = self.generations.start, self._frames_a_generation, self._all_frames - 1
        step = 0 if self.is_pause else self.generations.step
        generation = first + number // parts * step
        now = first + Fraction(number, parts) * step if parts > 1 else generation
        camera = self.track.at(now)
        if self.leaving and number < last:
            camera = self.leaving.at(now).toward(camera, eased(Fraction(number, last)))
        marks = tuple(mark.at_generation(now) for mark in self.marks)
        return Moment(generation, camera, abs(self.generations.step), self.caption, marks)

    def __iter__(self) -> Iterator[tuple[Moment, Fraction]]:
        usual, numbers = self.frame_seconds, self.numbers
        for number in numbers:
            seconds = usual + self.hold_first if number == numbers[0] else usual
            yield (
                self.moment(number),
                seconds + self.hold_last if number == numbers[-1] else seconds,
            )


class Picture(NamedTuple):
    """What a renderer must know before the first frame."""

    width: int  # pixels that the camera's rectangle fills
    height: int
    rests: tuple[Camera, ...]  # where the camera stops; the opening first
    glides: bool = False  # from one of those to another, through every size between
    crowded: bool = False  # where cells share a pixel, many do
    captions: tuple[str, ...] = ()

    def scale(self, camera: Camera) -> Fraction:
        """Pixels a cell."""
        return Fraction(self.width, camera.width)


class Timeline(NamedTuple):
    passages: tuple[Passage, ...]
    picture: Picture

    @property
    def frames(self) -> int:
        return sum(passage.frames for passage in self.passages)

    @property
    def seconds(self) -> Fraction:
        times = (p.frames * p.frame_seconds + p.hold_first + p.hold_last for p in self.passages)
        return sum(times, _NO_TIME)

    @property
    def holds(self) -> list[Fraction]:
        return [hold for p in self.passages for hold in (p.hold_first, p.hold_last) if hold]

    @property
    def camera_moves(self) -> bool:
        return len(self.picture.rests) > 1 or any(p.track.moves for p in self.passages)

    @property
    def goes_back(self) -> bool:
        return any(passage.goes_back for passage in self.passages)

    @property
    def opening(self) -> Moment:
        return self.passages[0].moment(self.passages[0].numbers[0])

    @property
    def even_rate(self) -> Fraction:
        """Frames a second, for a format that cannot vary them."""
        rates = {1 / passage.frame_seconds for passage in self.passages}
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
