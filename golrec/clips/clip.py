"""A clip as it is collected: its frames, and what is known of them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from golrec.clips.frames import Kind, RawFrame, raw_frame
from golrec.clips.spool import Spool
from golrec.life.cells import Cells
from golrec.util import limits, values
from golrec.util.errors import InputError, error_context
from golrec.util.geometry import Box, union
from golrec.util.text import counted

MOST_VALUES = 256  # that are told apart
_CAPTIONS_KEPT = 8  # the longest stand for all, when room is made for them


class GivenFrame(NamedTuple):
    """A frame in any form, with what its reader knows of it."""

    frame: Any
    caption: str = ""
    may_grow: bool = False  # its rows have lost their trailing blanks, so its size may vary
    line: int = 0  # at which it begins


class Tally:
    """What a clip's frames have between them."""

    def __init__(self) -> None:
        self.kind: Kind | None = None
        self.has_points = False
        self.box: Box | None = None  # that holds every frame
        self.counts: Counter[Any] | None = Counter()  # by value; None once there are too many
        self.least, self.greatest = inf, -inf
        self.has_zero = self.has_gaps = False  # a gap is a cell that is NaN or masked
        self.longest_captions: list[str] = []
        self.caption_characters: set[str] = set()

    @property
    def has_ground(self) -> bool:
        """Whether it needs no number but 0 to serve as the ground."""
        return self.has_zero or self.has_gaps or self.has_points

    @property
    def span(self) -> float:
        """From its least number to its greatest."""
        return self.greatest - self.least if self.kind is Kind.NUMBERS else 0

    def check(self, frame: RawFrame, may_grow: bool) -> None:
        """Refuse a frame that does not go with those before it."""
        has_points = frame.points is not None
        if self.kind and (
            has_points != self.has_points or (frame.kind != self.kind and all(frame.shape))
        ):
            own, usual = _in_words(frame.kind, has_points), _in_words(self.kind, self.has_points)
            raise InputError(f"it is {own}, and those before it are {usual}")
        if self.box and not (has_points or may_grow) and frame.shape[::-1] != self.box.size:
            (height, width), usual = frame.shape, "{}x{}".format(*self.box.size)
            raise InputError(f"it has {width}x{height} cells, and those before it {usual}")
        if frame.kind is Kind.TEXT:
            texts = {*(self.counts or ()), *frame.values.tolist()}
            limits.check(len(texts), limits.CLIP_TEXTS, "different characters or words")

    def add(self, frame: RawFrame, caption: str) -> None:
        self.has_points = frame.points is not None
        if caption:
            self.caption_characters.update(caption)
            captions = sorted({caption, *self.longest_captions}, key=_length_of, reverse=True)
            self.longest_captions = captions[:_CAPTIONS_KEPT]
        if not all(frame.shape):  # without a point, it does not tell the kind of the others
            return
        self.kind = frame.kind
        if frame.points is None:
            self.box = Box(0, 0, *frame.shape[::-1]).union(self.box)
        else:
            self.box = union(self.box, Cells.alive(*frame.points).bounds())
        seen = frame.values
        if frame.kind is not Kind.TEXT:
            seen = seen[~np.isnan(seen)]
            self.has_gaps = self.has_gaps or seen.size < frame.values.size
        if frame.kind is not Kind.TEXT and seen.size:
            self.least = min(self.least, seen.min().item())
            self.greatest = max(self.greatest, seen.max().item())
            self.has_zero = self.has_zero or not seen.all()
        if self.counts is not None:
            if frame.indices is None:
                seen, counts = np.unique(seen, return_counts=True)
            else:
                counts = np.bincount(frame.indices.ravel())
            self.counts.update(dict(zip(seen.tolist(), counts.tolist(), strict=True)))
            self.counts = self.counts if len(self.counts) <= MOST_VALUES else None


def _in_words(kind: Kind, has_points: bool) -> str:
    return f"{'points with' if has_points else 'a grid of'} {kind.value}"


def _length_of(caption: str) -> tuple[int, int, str]:
    return caption.count("\n"), len(caption), caption


class Clip:
    """A sequence of frames that another program made. `golrec.Clip` is its public face."""

    def __init__(self, frames: Iterable[Any] = ()) -> None:
        self._spool, self._tally = Spool(), Tally()
        for frame in frames:
            self.add(frame)

    def add(self, frame: Any, caption: object = None) -> None:
        """Add a copy of a frame, so that you may go on changing your grid."""
        self._add(GivenFrame(frame, "" if caption is None else str(caption)))

    def _add(self, given: GivenFrame) -> None:
        frame, caption, may_grow, line = given
        place = f"frame {len(self):,}" + (f", from line {line}" if line else "")
        with error_context(place):
            raw = raw_frame(frame)
            self._tally.check(raw, may_grow)
            limits.check(len(caption), limits.CAPTION_CHARACTERS, "characters in a caption")
        caption = values.lines(caption)
        self._spool.add(raw, caption)
        self._tally.add(raw, caption)

    def __len__(self) -> int:
        return len(self._spool)

    def __repr__(self) -> str:
        box = self._tally.box
        size = f" of {box.width}x{box.height}" if box else ""
        return f"<Clip: {counted(len(self), 'frame')}{size}>"
