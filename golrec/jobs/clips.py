"""From any form of a clip to a pattern that replays it, and what a clip means for a scene."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import lcm
from pathlib import Path
from typing import Any

from golrec.analysis.loops import NoLoopError
from golrec.analysis.survey import survey
from golrec.clips.clip import Clip, GivenFrame
from golrec.clips.replay import Replay
from golrec.director.timing import timing_as_given
from golrec.jobs.naming import files_of_frames
from golrec.jobs.sources import FRAMES, stem_of
from golrec.life.pattern import Pattern
from golrec.scene.content import Content, PanelContent
from golrec.scene.options import TimeOptions, Where, flag_of, names_for
from golrec.scene.scene import Scene
from golrec.util import limits, progress
from golrec.util.errors import GolrecError, InputError, blaming, error_context, under, warn
from golrec.util.files import check_readable, is_confined, reason
from golrec.util.geometry import ceil_div
from golrec.util.origins import Origin
from golrec.util.text import counted

_FOR_A_BOARD = ("edges", "size", "no_center")
_NEED_A_RULE = ("rule", *_FOR_A_BOARD, *names_for(Where.PIECE), "fates", "counts", "objects")
_HOLD = Fraction(1)  # seconds, on the last frame of a clip that does not loop
_LOOK, _LONGEST_LOOP = 512, 1500  # generations, for patterns beside clips that loop
_SAMPLE = 8  # printed frames that tell how cells are written
_READ_AHEAD = 50  # frames, by which a pipe may be ahead of the player
_PATIENCE = 0.02  # seconds
# Standard input can be read only once, so its frames so far are kept, with those still to come.
_PIPED: dict[object, tuple[Clip, Iterator[GivenFrame]]] = {}


def check_needs_no_rule(scene: Scene) -> None:
    """Refuse, by its name, all that only a pattern with a rule can do."""

    def refuse(what: str, *keys: str | int) -> None:
        raise InputError(f"{what} needs a pattern with a rule, and a clip is only frames", *keys)

    changed = scene.changed_options()
    for name in _NEED_A_RULE:
        if name in changed:
            refuse(flag_of(name), name)
    for keys in scene.targets.values():
        refuse("on", *keys, "on")
    for index, shot in enumerate(scene.shot):
        if shot.event:
            refuse(f'to = "{shot.event}"', "shot", index, "to")
    if scene.place:
        refuse("place", "place")


def load_clip(source: Any, folder: Path, scene: Scene, is_live: bool = False) -> Pattern:
    """Return a clip as a pattern. A pipe that `is_live` goes on being read while it is shown."""
    has_captions, files = "caption" not in scene.origins, list[Path]()
    if isinstance(source, str | os.PathLike):
        text = os.fspath(source).removeprefix(FRAMES)
        if text == "-" and is_live:
            with error_context("standard input"):
                return _live_pipe(scene, has_captions)
        files = [] if text == "-" else files_of_frames(text, folder)
        clip = _read(files, _frames_wanted(scene))
        if not os.fspath(source).startswith(FRAMES):
            from golrec.clips.files import mapped

            _check_is_no_picture(mapped(files[0]).shape, f"write {FRAMES}{text}")
    elif isinstance(source, Clip):
        clip = source
    else:
        _check_is_no_picture(getattr(source, "shape", ()), "give golrec.Clip(array)")
        clip = Clip()
        _collect(clip, map(GivenFrame, source), _frames_wanted(scene), isinstance(source, Iterator))
    name = stem_of(files[0]) if len(files) == 1 else ""
    replay = Replay(clip, files, has_captions, expected=None)
    if replay.view.width == 2 < min(replay.view.height, replay.states) and not replay.has_points:
        warn("the frames are taken for grids two cells wide; points must be sets of (x, y)")
    return replay.pattern(name)


def _check_is_no_picture(shape: Sequence[int], how: str) -> None:
    if len(shape) == 3 and shape[-1] in (3, 4):
        raise InputError(
            f"an array of shape {tuple(shape)} could be one picture or {shape[0]} narrow frames; "
            f"for frames, {how}, and for a picture, save it as a PNG and name that"
        )


def _frames_wanted(scene: Scene) -> int | None:
    """Return how many frames the scene shows or passes over, if it says."""
    time, first = scene.time, scene.time.start or 0
    if scene.figure.strip:
        return max(scene.figure.strip) + 1
    if scene.shot:
        return max(first, *(shot.to or 0 for shot in scene.shot)) + 1
    ticks = time.ticks or _ticks_in_duration(time)
    return first + ticks if ticks else None


def _ticks_in_duration(time: TimeOptions) -> int | None:
    """Return the length, where a duration and a pace set it and `ticks` does not."""
    timing = timing_as_given(time) if time.duration and time.rate else None
    return timing.ticks if timing else None


def _frames_of(path: Path | None, sample_size: int) -> Iterator[GivenFrame]:
    """Yield the frames of a file, or else of standard input."""
    from golrec.clips.files import frames_in

    if path:
        check_readable(path)
    elif is_confined() or sys.stdin is None:
        raise InputError("it cannot be read here")
    elif sys.stdin.isatty():
        raise InputError("it is the terminal; pipe a program's output into golrec")
    try:
        # A reader of its own, since Python cannot end while a thread waits on that of sys.stdin.
        with open(path or sys.stdin.fileno(), "rb", closefd=bool(path)) as stream:
            yield from frames_in(stream, path, sample_size)
    except (OSError, EOFError) as error:
        raise InputError(f"cannot be read: {reason(error)}") from None


def _read(files: Sequence[Path], wanted: int | None) -> Clip:
    sample_size = min(wanted or _SAMPLE, _SAMPLE)
    paths: Sequence[Path | None] = files or (None,)
    clip, piped = Clip(), None
    if not files:
        clip, piped = _PIPED.setdefault(sys.stdin, (clip, _frames_of(None, sample_size)))
    for path in paths:
        is_pipe, before = not (path and path.is_file()), len(clip) if path else 0
        try:
            with blaming(Origin(str(path))) if path else error_context("standard input"):
                _collect(clip, piped or _frames_of(path, sample_size), wanted, is_pipe)
                if len(clip) == before and len(clip) != wanted:
                    raise InputError("it has no frame: no rows of characters or numbers")
        except KeyboardInterrupt:
            if is_pipe and not wanted:
                warn(f"nothing is written; --ticks {max(len(clip), 1)} would have ended the input")
            raise
    return clip


def _collect(
    clip: Clip, frames: Iterable[GivenFrame], wanted: int | None, may_be_endless: bool
) -> None:
    """Add the frames. What has an end is read to it, so that colours do not depend on `ticks`."""
    most = wanted if wanted and may_be_endless else max(wanted or 0, limits.FRAMES + 1)
    with progress.task("Reading frames", wanted or 0, clip.__len__):
        for frame in islice(frames, max(most - len(clip), 0)):
            clip._add(frame)
            progress.pulse()
    if not wanted:
        limits.check(len(clip), limits.FRAMES, "frames", "--ticks N ends the input after N")


def _live_pipe(scene: Scene, has_captions: bool) -> Pattern:
    clip, frames = Clip(), _frames_of(None, sample_size=1)
    _collect(clip, frames, (scene.time.start or 0) + 1, may_be_endless=True)
    colors = scene.look.palette.by_value if scene.look.palette else ()
    expected = [key for key, _ in (*scene.look.state_names, *colors)]
    wants_ramp = scene.look.palette and scene.look.palette.is_ramp
    if clip._tally.span > (0 if wants_ramp else limits.CLIP_HUES) and not expected:
        clip._tally.counts = None  # any number between may yet come
    replay = Replay(clip, (), has_captions, expected)

    def read_on() -> None:
        pause = threading.Event()
        try:
            for frame in frames:
                clip._add(frame)
                while len(clip) > replay.farthest_seen + _READ_AHEAD:  # which holds the program up
                    pause.wait(_PATIENCE)
        except GolrecError as error:
            replay.failure = error
        finally:
            replay.has_ended = True

    threading.Thread(target=read_on, daemon=True).start()
    return replay.pattern("")


def _without_captions(panel: PanelContent) -> PanelContent:
    if not (clip := panel.pattern.clip):
        return panel
    return panel._replace(pattern=replace(panel.pattern, rule=clip.without_captions()))


def _common_period(content: Content) -> int | None:
    """Return the frames after which all panels repeat, if that is soon."""
    patterns = (panel.pattern for panel in content.panels)
    periods = [each.clip.period if each.clip else survey(each, _LOOK).period for each in patterns]
    common = lcm(*filter(None, periods))
    return common if common <= _LONGEST_LOOP else None


def with_length_of_clips(content: Content) -> Content:
    """Return the content, timed to show each frame of its clips once unless it says otherwise."""
    if not content.is_one_panel:  # one frame's caption would seem to speak for all the panels
        content = content._replace(panels=tuple(map(_without_captions, content.panels)))
    time, starts = content.scene.time, []
    for panel in content.panels:
        if panel.pattern.clip:
            with panel.in_messages(), under("start"):
                panel.pattern.check_is_shown(start := panel.scene.time.start or 0)
            starts.append((panel.pattern.clip, start))
    if content.scene.shot or content.scene.figure.strip:
        return content
    loops = all(clip.period and not start for clip, start in starts)
    there_are = max(clip.frames - start for clip, start in starts)
    most = max(clip.period or 0 for clip, _ in starts) if loops else there_are
    ticks, changes = time.ticks or most, dict[str, Any]()
    if not time.ticks and (in_duration := _ticks_in_duration(time)):
        ticks, changes["duration"] = min(there_are, in_duration), None
    elif loops and not time.ticks:
        ticks = _common_period(content) or most
    elif ticks > there_are and not (loops and ticks % most == 0):
        ticks = there_are
        warn(f"the clip ends after {counted(ticks, 'frame')}")
    if not time.ticks and all(clip.frames == 1 for clip, _ in starts):
        warn("the clip has one frame only; in printed text, an empty line parts two")
    if time.loop and not (loops and all(ticks % (clip.period or 1) == 0 for clip, _ in starts)):
        raise NoLoopError(
            "the clip's last frame does not lead into its first; --direction bounce does"
        )
    if len(starts) == len(content.panels):
        changes["loop"] = False  # that is settled
    is_free = time.hold is None and not (time.ticks or time.duration) and time.direction != "bounce"
    if is_free and not loops and ticks > 1:
        changes["hold"] = _HOLD

    def timed(panel: PanelContent) -> PanelContent:
        own, clip = panel.scene.time._replace(ticks=ticks, **changes), panel.pattern.clip
        trail = panel.scene.look.trail_frames * (time.step or 1)
        if clip and clip.period and loops and trail and own.start is None:  # once round, for trails
            own = own._replace(start=ceil_div(trail, clip.period) * clip.period)
        return panel._replace(scene=panel.scene._replace(time=own))

    scene = content.scene._replace(time=time._replace(ticks=ticks, **changes))
    return content._replace(scene=scene, panels=tuple(map(timed, content.panels)))
