"""The director's Timeline, as the player runs it."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from golrec.exporters import Output
from golrec.life.pattern import Pattern
from golrec.player.pace import SCREEN_RATE
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment, Timeline


class ScriptedFrame(NamedTuple):
    number: int
    moment: Moment
    seconds: Fraction
    passage: int  # counted from 1


def timeline_of(pattern: Pattern, scene: Scene) -> Timeline | None:
    """None for a run that simply goes forward."""
    if not scene.shot and scene.time.direction == "forward":
        return None
    from golrec.jobs.export import director_for

    # A run of a set length ends by itself, and the player holds its last frame then.
    hold = None if scene.time.ticks or scene.time.duration else scene.time.hold
    scene = scene._replace(time=scene.time._replace(loop=False, hold=hold or Fraction(0)))
    return director_for(pattern, scene, [Output("ansi", Path())]).plan().timeline


def scripted_frames(timeline: Timeline) -> Iterator[ScriptedFrame]:
    """Frames that come faster than a screen can show them give their time to the next."""
    number, owed = 0, Fraction(0)
    for place, passage in enumerate(timeline.passages, 1):
        for count, (moment, seconds) in enumerate(passage, 1):
            number, owed = number + 1, owed + seconds
            if owed * SCREEN_RATE >= 1 or count in (1, passage.frames):
                yield ScriptedFrame(number, moment, owed, place)
                owed = Fraction(0)


def ending(timeline: Timeline, scene: Scene) -> Moment:
    """Shots end on their `to`, which is just after their last frame."""
    passage = timeline.passages[-1]
    last = passage.moment(passage.numbers[-1])
    if not scene.shot or passage.is_pause:
        return last
    generation = passage.generations.stop
    return last._replace(generation=generation, camera=passage.track.at(generation))
