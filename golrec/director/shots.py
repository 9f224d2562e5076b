"""A scene's shots as passages."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from golrec.director.framing import camera_on
from golrec.director.plan import Subject, Timing
from golrec.director.timing import DEFAULT_FPS, FASTEST, coprime_step
from golrec.life.pattern import Pattern
from golrec.scene.camera import Track
from golrec.scene.marks import Mark, first_shown_at
from golrec.scene.options import TimeOptions
from golrec.scene.scene import Script, Shot
from golrec.scene.timeline import Passage
from golrec.util import limits
from golrec.util.errors import error_context
from golrec.util.geometry import Box, ceil_div

_PAUSE = Fraction(1)  # seconds
_FASTEST_ALLOWED = 1000  # frames a second, as with --fps


class Span(NamedTuple):
    """The generations of a shot, or of several."""

    generations: range
    seconds: Fraction  # for each
    marks: tuple[Mark, ...]
    is_pause: bool = False

    @property
    def first_and_last(self) -> tuple[int, int]:
        ends = self.generations[0], self.generations[-1]
        return min(ends), max(ends)

    @property
    def timing(self) -> Timing:
        first, last = self.first_and_last
        return Timing(last - first + 1, abs(self.generations.step), 1 / self.seconds)


def spans_of(
    script: Script, pattern: Pattern, start: int, time: TimeOptions, period: int
) -> Iterator[Span]:
    """A step that is chosen here shares no factor with the `period`."""
    throughout = first_shown_at(script.marks, start)
    now, step, frames = start, time.step or 1, 0
    for number, shot in enumerate(script.shots, 1):
        marks = (*throughout, *first_shown_at(shot.mark, now))
        with error_context(f"shot {number}"):
            if shot.to is None or shot.to == now:
                # Its step is the last one's, so that trails stay as they were.
                yield Span(range(now, now + 1, step), shot.seconds or _PAUSE, marks, is_pause=True)
                continue
            with error_context("to"):
                pattern.check_reachable(shot.to)
            way = abs(shot.to - now)
            safe = coprime_step(ceil(way / (shot.seconds * FASTEST)), period) if shot.seconds else 1
            step = shot.step or time.step or min(safe, way)
            count = ceil_div(way, step)
            limits.check(frames := frames + count, limits.FRAMES, "frames", "raise its step")
            seconds = shot.seconds / count if shot.seconds else 1 / (time.rate or DEFAULT_FPS)
            limits.check(ceil(1 / seconds), _FASTEST_ALLOWED, "frames a second", "raise its step")
            yield Span(range(now, shot.to, step if shot.to > now else -step), seconds, marks)
            now = shot.to


def overall(spans: Sequence[Span]) -> Span:
    """From the earliest generation of any shot to the latest, in no more frames than they have."""
    first = min(span.first_and_last[0] for span in spans)
    last = max(span.first_and_last[1] for span in spans)
    frames = sum(len(span.generations) for span in spans)
    marks = tuple(dict.fromkeys(mark for span in spans for mark in span.marks))
    step = max(1, ceil_div(last - first, frames))
    return Span(range(first, last + step, step), spans[0].seconds, marks)


def in_view_from(shots: Sequence[Shot], spans: Sequence[Span], first: int) -> Span:
    """What a shot's view must suit, since it stays until another shot has one."""
    later = (number for number in range(first + 1, len(shots)) if shots[number].view is not None)
    return overall(spans[first : next(later, None)])


def without_first_view(script: Script) -> Script:
    return script._replace(shots=(script.shots[0]._replace(view=None), *script.shots[1:]))


def passages_of(
    script: Script,
    spans: Sequence[Span],
    opening: Track,
    pixels: tuple[int, int],
    subject_of: Callable[[str | Box, Span], Subject],
) -> Iterator[Passage]:
    track = opening
    for number, (shot, span) in enumerate(zip(script.shots, spans, strict=True)):
        leaving = None
        if shot.view is not None:
            subject = subject_of(shot.view, in_view_from(script.shots, spans, number))
            goal = subject.drift.holding(camera_on(subject.box, pixels))
            leaving, track = None if shot.cut or goal == track else track, goal
        yield Passage(
            span.generations,
            span.seconds,
            track,
            leaving,
            smooth=True,
            caption=script.caption if shot.caption is None else shot.caption,
            marks=span.marks,
            is_pause=span.is_pause,
        )
