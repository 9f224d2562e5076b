"""Passages in the order asked for: forward, reversed, or there and back; and with their holds."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from golrec.director.plan import Timing
from golrec.director.timing import DEFAULT_FPS
from golrec.scene.camera import Camera
from golrec.scene.options import TimeOptions
from golrec.scene.timeline import Passage


def one_way(time: TimeOptions) -> TimeOptions:
    """The options for the way there. A bounce is a loop, whatever it shows."""
    if time.direction != "bounce":
        return time
    duration = time.duration and time.duration / 2
    if duration and (time.rate or not time.ticks):
        duration += 1 / (time.rate or DEFAULT_FPS)  # its two ends are shown only once
    return replace(time, duration=duration, loop=False, hold=time.hold or Fraction(0))


def frames_shown(one_way: int, time: TimeOptions) -> int:
    return max(one_way, 2 * one_way - 2) if time.direction == "bounce" else one_way


def rate(timing: Timing, time: TimeOptions) -> Fraction:
    if time.direction == "bounce" and time.duration and not time.rate:
        return frames_shown(timing.frames, time) / time.duration
    return timing.fps


def rests(passages: Sequence[Passage], time: TimeOptions) -> tuple[Camera, ...]:
    """Where the camera stops, the opening first."""
    tracks = (
        track.at(passage.generations.start)
        for passage in passages
        for track in (passage.leaving, passage.track)
        if track
    )
    cameras = list(dict.fromkeys(tracks))
    return tuple(cameras[::-1] if time.direction == "reverse" else cameras)


def edited(
    forward: Sequence[Passage], time: TimeOptions, hold: Fraction, moving: bool
) -> list[Passage]:
    """Unless it is `moving`, only the first frame is left. A bounce holds where it turns."""
    back = [_picking(passage, slice(None, None, -1)) for passage in reversed(forward)]
    there = back if time.direction == "reverse" else list(forward)
    if not moving:
        return [_picking(there[0], slice(1))]
    there[0] = replace(there[0], hold_first=time.hold_first or Fraction(0))
    there[-1] = replace(there[-1], hold_last=hold)
    if time.direction != "bounce":
        return there
    back[0] = _picking(back[0], slice(1, None))
    back[-1] = _picking(back[-1], slice(-1))
    return [*there, *(passage for passage in back if passage.frames)]


def _picking(passage: Passage, frames: slice) -> Passage:
    return replace(passage, picked=passage.numbers[frames])


def earliest_generation(passages: Sequence[Passage], born: int, memory: int) -> int:
    """The first that leaves its mark on a frame, if `memory` earlier frames show in each."""
    ends = [passage.moment(passage.numbers[end]) for passage in passages for end in (0, -1)]
    return min(now - min(memory, (now - born) // step) * step for now, _, step, *_ in ends)
