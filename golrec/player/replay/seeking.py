"""Reaching any moment of a recording from a checkpoint before it."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from golrec.player.replay.recordings import START, Bookmark, Cue, Recording
from golrec.player.replay.screen_model import ScreenModel, Unmodelled, WholeFrames

_MOST_CHECKPOINTS = 1000  # which bounds their memory
_LEAST_SPACING = 50_000  # bytes of the file; so few are read again in no time
_DRAWS_NOTHING = re.compile(r"(?:\x1b\[(?:[0-9;]*[Hm]|\?25[hl]))*")


class _Checkpoint(NamedTuple):
    bookmark: Bookmark
    drawing: bytes  # compressed


class Index:
    """Made a little at a time, so that playing need not wait for it."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._bookmarks = [START]
        self._checkpoints = [_Checkpoint(START, zlib.compress(b""))]
        self.reached = -1.0  # seconds into the recording; infinite once it is complete
        self._steps = self._build()

    def extend(self) -> None:
        self.reached = next(self._steps, float("inf"))

    def _build(self) -> Iterator[float]:
        spacing = max(self._recording.file_bytes // _MOST_CHECKPOINTS, _LEAST_SPACING)
        model: ScreenModel | WholeFrames | None = self._new_model()
        for cue in self._recording.cues():
            try:
                if model:
                    model.feed(cue.text)
            except Unmodelled:
                model = None
            if cue.after.offset - self._bookmarks[-1].offset >= spacing:
                self._bookmarks.append(cue.after)
                if model:
                    drawing = zlib.compress(model.drawing().encode(errors="replace"), 1)
                    self._checkpoints.append(_Checkpoint(cue.after, drawing))
            yield cue.seconds

    def _new_model(self) -> ScreenModel | WholeFrames:
        recording = self._recording
        return WholeFrames() if recording.has_whole_frames else ScreenModel(*recording.size)

    def shortcut(self, seconds: float) -> Cue:
        """One cue that stands for those up to `seconds`, or for as many of them as it can."""
        place = bisect_right(self._checkpoints, seconds, key=lambda each: each.bookmark.seconds)
        bookmark, packed = self._checkpoints[place - 1]
        text = zlib.decompress(packed).decode()
        with suppress(Unmodelled):
            model, last = self._new_model(), bookmark
            model.feed(text)
            for cue in takewhile(lambda cue: cue.seconds <= seconds, self._recording.cues(last)):
                model.feed(cue.text)
                last = cue.after
            text, bookmark = model.drawing(), last
        return Cue(bookmark.seconds, text, bookmark)

    def next_frame(self, seconds: float) -> float:
        """The time of the frame after the one that shows at `seconds`, if there is one."""
        times = self._frame_times(self._bookmarks_until(seconds)[-1])
        return next((time for time in times if time > seconds), seconds)

    def previous_frame(self, seconds: float) -> float:
        for bookmark in reversed(self._bookmarks_until(seconds)):
            times = sorted(set(takewhile(lambda t: t <= seconds, self._frame_times(bookmark))))
            if len(times) > 1:
                return times[-2]
        return 0

    def _bookmarks_until(self, seconds: float) -> list[Bookmark]:
        return [bookmark for bookmark in self._bookmarks if bookmark.seconds <= seconds]

    def _frame_times(self, start: Bookmark) -> Iterator[float]:
        cues = self._recording.cues(start)
        return (cue.seconds for cue in cues if not _DRAWS_NOTHING.fullmatch(cue.text))
