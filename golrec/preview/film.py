"""An export's frames in any order, with what the page is told of them."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, islice
from typing import Any

from golrec.exporters import png
from golrec.jobs.export import check_blank, frame_makers, frames_of, rehearse
from golrec.life.pattern import Pattern
from golrec.render.figure import Frames
from golrec.scene.content import Content
from golrec.scene.timeline import Moment, Segment, Timeline
from golrec.util import progress
from golrec.util.errors import warn

_SEARCHED = 200  # frames in which a live cell is looked for
_RUN_UP = 300  # frames that are made again, at least, for trails that reach into another segment
_NEAR, _NEAR_GOING_BACK = 16, 128  # frames ahead that are quicker to pass through than to jump


class Film:
    """A scene that has been directed, and whose frames are drawn when they are asked for."""

    def __init__(self, content: Content) -> None:
        self.name = os.urandom(8).hex()  # by which the page asks for it
        self.content = content
        self.panels, self.setup, self._summary = rehearse(content)
        self._makers = frame_makers(self.panels, self.setup, jumps=True)
        self._timeline = self.panels[0].timeline
        self._firsts = [0, *accumulate(segment.frames for segment in self._timeline.segments)]
        self.frame_count = self._firsts.pop()
        self._upcoming: Iterator[Frames] | None = None  # the frames after the last that was drawn
        self._next_number = 0  # of the first of those
        # The pointer knows a pattern that it has searched by its identity.
        self.pattern = lru_cache(maxsize=len(self.panels))(self._pattern)
        self._check_life()

    def _check_life(self) -> None:
        blank = set(range(len(self.panels)))
        for frames in islice(self._frames_from(0), _SEARCHED):
            blank = {panel for panel in blank if not frames[panel].shows_life}
            if not blank:
                return
        if self.frame_count <= _SEARCHED:
            check_blank(self.content, self.panels, blank)
        elif len(blank) == len(self.panels):
            warn(f"no live cell comes into the view in the first {_SEARCHED} frames")

    def moment(self, panel: int, number: int) -> Moment:
        place, within = self._place_of(number)
        segment = self.panels[panel].timeline.segments[place]
        return segment.moment(segment.numbers[within])

    def generations(self, number: int) -> list[int]:
        """Return each panel's generation in a frame."""
        return [self.moment(panel, number).generation for panel in range(len(self.panels))]

    def panel_name(self, panel: int) -> str:
        """Return a panel's number and caption; nothing if one world fills the picture."""
        if not self.content.is_grid:
            return ""
        if (inset := panel - self.content.panel_count) >= 0:
            name, caption = f"Inset {inset + 1}", self.content.insets[inset][1].caption
        else:
            name, caption = f"Panel {panel + 1}", self.content.panel_captions()[panel]
        return f"{name}: {caption}" if caption else name

    def _pattern(self, panel: int, generation: int) -> Pattern:
        return self._makers[panel].world_at(generation).pattern()

    def picture(self, number: int) -> bytes:
        """Return a frame as a PNG."""
        canvas = self.setup.canvas
        return png.picture(canvas.draw(self._frames(number)).raster.pixels, canvas)

    def _frames(self, number: int) -> Frames:
        upcoming, self._upcoming = self._upcoming, None  # if interrupted, it cannot go on
        place, _ = self._place_of(number)
        near = _NEAR_GOING_BACK if self._timeline.segments[place].goes_back else _NEAR
        if upcoming is None or not 0 <= number - self._next_number <= near:
            self._next_number = self._start_of_trails(number)
            upcoming = self._frames_from(self._next_number)
        frames = next(islice(upcoming, number - self._next_number, None))
        self._upcoming, self._next_number = upcoming, number + 1
        return frames

    def _start_of_trails(self, number: int) -> int:
        """Return the frame to run from, for this one to have the trails that it has in an export.

        A frame source finds trails at the frame's own step, which an earlier segment may not share.
        """
        trail = max(panel.look.trail_frames for panel in self.panels)
        place, within = self._place_of(number)
        generations_passed = within // self._timeline.segments[place].frames_per_generation
        if not trail or place == 0 or generations_passed > trail:
            return number
        first, generations = number, set[int]()
        while first and (len(generations) <= trail or number - first < _RUN_UP):
            first -= 1
            generations.add(self.moment(0, first).generation)
        return first

    def _frames_from(self, number: int) -> Iterator[Frames]:
        place, within = self._place_of(number)
        rests = (panel.timeline.segments[place:] for panel in self.panels)
        timelines = [
            Timeline((replace(first, frames_shown=first.numbers[within:]), *others))
            for first, *others in rests
        ]
        for maker in self._makers:
            maker.ground.forget()
        for frames, _ in frames_of(timelines, self._makers):
            progress.pulse()
            yield frames

    def _place_of(self, number: int) -> tuple[int, int]:
        """Return which segment has a frame, and which of its frames that is."""
        place = bisect_right(self._firsts, number) - 1
        return place, number - self._firsts[place]

    def facts(self) -> dict[str, Any]:
        """Return what the page needs to play it. Generations are text, as they may pass 2^53."""
        figure, segments = self.setup.figure, self._timeline.segments
        return {
            "name": self.name,
            "title": self.setup.title,
            "summary": self._summary,
            "width": figure.width,
            "height": figure.height,
            "plays": self.content.scene.time.repeat,
            "times": [pair for segment in segments for pair in _times(segment)],
            "shots": list(self._shots()) if self.content.scene.shot else [],
        }

    def _shots(self) -> Iterator[dict[str, Any]]:
        first_number = 0 if self._timeline.has_card else 1  # a title card is no shot
        for place, segment in enumerate(self._timeline.segments):
            number = first_number + place
            start, stop = segment.generations.start, segment.generations.stop
            yield {
                "first": self._firsts[place],
                "name": f"Shot {number}" if number else "Title",
                "generations": f"at {start}" if segment.is_pause else f"{start} → {stop}",
                "seconds": float(segment.total_seconds),
                "words": "\n".join(filter(None, (segment.title, segment.caption))),
            }


def _times(segment: Segment) -> list[tuple[float, int]]:
    """Return how long a segment's frames show: milliseconds, each for some frames in a row."""
    usual, first, last = segment.frame_seconds, segment.hold_first, segment.hold_last
    if segment.frames == 1:
        times = [(first + usual + last, 1)]
    else:
        times = [(first + usual, 1), (usual, segment.frames - 2), (usual + last, 1)]
    return [(float(seconds * 1000), count) for seconds, count in times]
