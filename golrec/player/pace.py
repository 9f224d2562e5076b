"""What moves the player on: a steady pace under the keys, or the director's Timeline."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from golrec.director.panels import panels_of
from golrec.director.planner import Planner
from golrec.director.timing import DEFAULT_FPS, timing_as_given
from golrec.exporters import Output
from golrec.jobs.outputs import constraints_for
from golrec.jobs.panels import timed_by_clips
from golrec.life.pattern import Pattern
from golrec.scene.content import Content
from golrec.scene.options import TimeOptions
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment, Timeline

SCREEN_RATE = 60  # frames a second
_SLOWEST, _FASTEST = Fraction(1, 4), 10**15  # steps a second


class Pace:
    """How fast generations pass while the keys are in control."""

    def __init__(self, time: TimeOptions) -> None:
        length = timing_as_given(time)
        self.ticks = length.ticks if length else None  # after which the run ends by itself
        self.step = length.step if length else time.step or 1
        self._rate = length.fps if length else time.rate or DEFAULT_FPS  # steps a second
        self._slowest = min(_SLOWEST, time.rate or 1)
        self._owed = Fraction(0)  # the part of a step that earlier frames have not yet taken

    @property
    def fps(self) -> Fraction:
        """The frames a second.

        Past the screen's rate, steps are uneven, so no oscillator freezes.
        """
        if self._rate <= SCREEN_RATE:
            return self._rate
        return Fraction(SCREEN_RATE if self._rate % SCREEN_RATE else SCREEN_RATE - 1)

    @property
    def speed(self) -> Fraction:
        """The generations a second."""
        return self._rate * self.step

    def multiply(self, factor: Fraction) -> None:
        rate = self._rate * factor
        is_in_range = rate <= _FASTEST if factor > 1 else rate >= self._slowest
        if is_in_range:
            self._rate = rate

    def take_frame(self) -> int:
        """Return the generations by which the next frame goes on."""
        steps, self._owed = divmod(self._owed + self._rate / self.fps, 1)
        return steps * self.step


class ScriptedFrame(NamedTuple):
    """A frame of the director's timeline, as the player shows it."""

    number: int
    moment: Moment
    seconds: Fraction
    segment: int  # counted from 1
    is_pause: bool


def timeline_of(pattern: Pattern, scene: Scene) -> Timeline | None:
    """Return the director's timeline, or None for a run that simply goes forward."""
    if not scene.shot and scene.time.direction == "forward":
        return None
    # A run of a set length ends by itself, and the player holds its last frame then.
    hold = None if scene.time.ticks or scene.time.duration else scene.time.hold
    scene = scene._replace(time=scene.time._replace(loop=False, hold=hold or Fraction(0)))
    content = timed_by_clips(Content.plain(pattern, scene))
    planner = Planner(content, constraints_for(content, [Output("ansi", Path())]))
    return panels_of(planner.plan())[0].timeline


def scripted_frames(timeline: Timeline) -> Iterator[ScriptedFrame]:
    """Yield a timeline's frames. Those too fast for a screen give their time to the next."""
    number, owed = 0, Fraction(0)
    for place, segment in enumerate(timeline.segments, 1):
        for count, (moment, seconds) in enumerate(segment, 1):
            number, owed = number + 1, owed + seconds
            if owed * SCREEN_RATE >= 1 or count in (1, segment.frames):
                yield ScriptedFrame(number, moment, owed, place, segment.is_pause)
                owed = Fraction(0)


def ending(timeline: Timeline, scene: Scene) -> Moment:
    """Return the moment at which shots end: their `to`, just after their last frame."""
    segment = timeline.segments[-1]
    last = segment.closing
    if not scene.shot or segment.is_pause:
        return last
    generation = segment.generations.stop
    return last._replace(generation=generation, camera=segment.track.at(generation))
