"""Segments from a scene's shots, and in the order asked for: forward, reversed, or bouncing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil

from golrec.director.timing import DEFAULT_FPS, FASTEST, Timing, coprime_step
from golrec.life.pattern import Pattern
from golrec.scene.camera import Camera, Track
from golrec.scene.marks import first_shown_at
from golrec.scene.options import TimeOptions
from golrec.scene.scene import Scene, Shot
from golrec.scene.timeline import Segment, Timeline
from golrec.util import limits
from golrec.util.errors import error_context, under
from golrec.util.geometry import ceil_div

_PAUSE, _CARD = Fraction(1), Fraction(2)  # seconds
_FASTEST_ALLOWED = 1000  # frames a second, as with --fps


def segments_of_shots(scene: Scene, pattern: Pattern, start: int, period: int) -> Iterator[Segment]:
    """Yield a segment for each shot. A step that is chosen shares no factor with the `period`."""
    throughout, time = first_shown_at(scene.mark, start), scene.time
    now, step, frames = start, time.step or 1, 0
    for index, shot in enumerate(scene.shot):
        marks = (*throughout, *first_shown_at(shot.mark, now))
        caption = scene.look.caption if shot.caption is None else shot.caption
        segment = partial(Segment, smooth=True, caption=caption, marks=marks, title=shot.title)
        with under("shot", index):
            if shot.to is None or shot.to == now:
                # Its step is the last one's, so that trails stay as they were.
                yield segment(range(now, now + 1, step), shot.seconds or _PAUSE, is_pause=True)
                continue
            with under("to"), error_context("to"):
                pattern.check_reachable(shot.to)
                pattern.check_is_shown(max(shot.to - 1, pattern.generation))
            way = abs(shot.to - now)
            safe = coprime_step(ceil(way / (shot.seconds * FASTEST)), period) if shot.seconds else 1
            step = shot.step or time.step or min(safe, way)
            count = ceil_div(way, step)
            frames += count
            limits.check(frames, limits.FRAMES, "frames", "raise its step")
            seconds = shot.seconds / count if shot.seconds else 1 / (time.rate or DEFAULT_FPS)
            limits.check(ceil(1 / seconds), _FASTEST_ALLOWED, "frames a second", "raise its step")
            yield segment(range(now, shot.to, step if shot.to > now else -step), seconds)
            now = shot.to


def one_way(time: TimeOptions) -> TimeOptions:
    """Return the options for the way there. A bounce is a loop, whatever it shows."""
    if time.direction != "bounce":
        return time
    duration = time.duration and time.duration / 2
    if duration and (time.rate or not time.ticks):
        duration += 1 / (time.rate or DEFAULT_FPS)  # its two ends are shown only once
    return time._replace(duration=duration, loop=False, hold=time.hold or Fraction(0))


def frames_both_ways(one_way: int, time: TimeOptions) -> int:
    return max(one_way, 2 * one_way - 2) if time.direction == "bounce" else one_way


def frame_rate(timing: Timing, time: TimeOptions) -> Fraction:
    if time.direction == "bounce" and time.duration and not time.rate:
        return frames_both_ways(timing.frames, time) / time.duration
    return timing.fps


def camera_stops(segments: Sequence[Segment], time: TimeOptions) -> tuple[Camera, ...]:
    """Return where the camera stops, the opening first."""
    tracks = (
        track.at(segment.generations.start)
        for segment in segments
        for track in (segment.previous_camera, segment.track)
        if track
    )
    cameras = list(dict.fromkeys(tracks))
    return tuple(cameras[::-1] if time.direction == "reverse" else cameras)


def in_order(forward: Sequence[Segment], time: TimeOptions, hold: Fraction) -> list[Segment]:
    """Return the segments in the direction asked for, with their holds.

    A bounce holds at its turn.
    """
    back = [_picking(segment, slice(None, None, -1)) for segment in reversed(forward)]
    there = back if time.direction == "reverse" else list(forward)
    there[0] = replace(there[0], hold_first=time.hold_first or Fraction(0))
    there[-1] = replace(there[-1], hold_last=hold)
    if time.direction != "bounce":
        return there
    back[0] = _picking(back[0], slice(1, None))
    back[-1] = _picking(back[-1], slice(-1))
    return [*there, *(segment for segment in back if segment.frames)]


def title_card(first: Segment, title: str) -> Segment:
    """Return a pause on the first frame of a segment, under a title."""
    moment = first.opening
    generations = range(moment.generation, moment.generation + 1, moment.step)
    track = Track.still(moment.camera)
    return Segment(generations, _CARD, track, caption=first.caption, is_pause=True, title=title)


def only_frame(timeline: Timeline, number: int) -> Timeline:
    """Return the timeline of a still."""
    for segment in timeline.segments:
        if number < segment.frames:
            break
        number -= segment.frames
    unheld = replace(segment, hold_first=Fraction(0), hold_last=Fraction(0))
    return Timeline((_picking(unheld, slice(number, number + 1)),))


def _picking(segment: Segment, frames: slice) -> Segment:
    return replace(segment, frames_shown=segment.numbers[frames])


def with_generations(shots: Sequence[Shot], pattern: Pattern) -> tuple[Shot, ...]:
    """Return the shots, with a generation for each `to` that is in words."""
    generations: dict[str, int] = {}
    for index, event in enumerate(shot.event for shot in shots):
        if event and event not in generations:
            from golrec.analysis import events

            find = events.contact if event == "contact" else events.settled
            with under("shot", index, "to"), error_context("to"):
                generations[event] = find(pattern)
    return tuple(shot._replace(to=generations.get(shot.event, shot.to)) for shot in shots)
