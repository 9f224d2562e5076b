"""An animation with every choice made: Moments, and exactly how long each shows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from golrec.scene.camera import Camera, Track, eased

_GLIDE_RATE = 30  # frames a second while the camera moves faster than the generations pass
_TIMELY = Fraction(1, 20)  # seconds by which a hold may be off


class Moment(NamedTuple):
    """All that one picture depends on."""

    generation: int
    camera: Camera
    step: int = 0  # generations between the earlier frames that show as trails; 0 looks no further
    caption: str = ""


@dataclass(frozen=True)
class Passage:
    """Generations that pass at one pace. A single one is a pause, and falling ones go back."""

    generations: range
    seconds: Fraction  # for each generation
    track: Track
    leaving: Track | None = None  # the camera glides from this track to its own
    smooth: bool = False  # the camera moves between generations too
    caption: str = ""
    hold_first: Fraction = Fraction(0)
    hold_last: Fraction = Fraction(0)

    @property
    def frames_a_generation(self) -> int:
        moves = self.leaving or (self.smooth and self.track.moves and len(self.generations) > 1)
        return max(1, round(self.seconds * _GLIDE_RATE)) if moves else 1

    @property
    def frame_seconds(self) -> Fraction:
        return self.seconds / self.frames_a_generation

    @property
    def frames(self) -> int:
        return len(self.generations) * self.frames_a_generation

    def moment(self, number: int) -> Moment:
        """Past the last frame, it is what would follow."""
        first, step, parts = self.generations.start, self.generations.step, self.frames_a_generation
        generation = first + number // parts * step
        passing = self.smooth and len(self.generations) > 1
        now = first + Fraction(number, parts) * step if passing else generation
        camera = self.track.at(now)
        if self.leaving and number < self.frames - 1:
            camera = self.leaving.at(now).toward(camera, eased(Fraction(number, self.frames - 1)))
        return Moment(generation, camera, abs(step), self.caption)

    def __iter__(self) -> Iterator[tuple[Moment, Fraction]]:
        usual, last = self.frame_seconds, self.frames - 1
        for number in range(last + 1):
            seconds = usual + self.hold_first if number == 0 else usual
            yield self.moment(number), seconds + self.hold_last if number == last else seconds


class Picture(NamedTuple):
    """What a renderer must know before the first frame."""

    width: int  # pixels that the camera's rectangle fills
    height: int
    rests: tuple[Camera, ...]  # where the camera stops; the opening first
    pans: bool = False
    glides: bool = False  # from one of those to another, through every size between
    crowded: bool = False  # where cells share a pixel, many do
    captions: tuple[str, ...] = ()

    def scale(self, camera: Camera) -> Fraction:
        """Pixels a cell."""
        return Fraction(self.width, camera.width)


@dataclass(frozen=True)
class Timeline:
    passages: tuple[Passage, ...]
    picture: Picture

    @property
    def frames(self) -> int:
        return sum(passage.frames for passage in self.passages)

    @property
    def even_rate(self) -> Fraction:
        """Frames a second, for a format that cannot vary them."""
        rates = {1 / passage.frame_seconds for passage in self.passages}
        if len(rates) > 1:
            return max(Fraction(2 * _GLIDE_RATE), *rates)
        (rate,) = rates
        holds = [hold for p in self.passages for hold in (p.hold_first, p.hold_last)]
        if any(abs(round(hold * rate) / rate - hold) > _TIMELY for hold in holds):
            return rate * ceil(1 / (2 * _TIMELY * rate))
        return rate
