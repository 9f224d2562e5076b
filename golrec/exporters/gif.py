"""GIF, as a stream: one global palette, and for each picture a patch over what the screen holds."""

from __future__ import annotations

import shutil
import struct
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from golrec import native
from golrec.exporters.base import NO_CHANGE, AnimatedImage, Setup
from golrec.exporters.gif_compression import LARGE, Coded, StrategyPicker, code_patch
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import bounding_box
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from golrec.util.threads import Threads


_CODERS = 2
_AHEAD = 5  # patches; the same with threads and without, since results decide later trials
_WORTH_A_THREAD = 2_000  # bytes a patch, in C
_INTERLACED = 0x40

_Results = Callable[[], list[Coded]]


class Gif(AnimatedImage):
    """The exporter of GIFs."""

    ticks_per_second = 100

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        transparent = self.canvas.palette.transparent
        self._coders: Threads | None = None
        self._screen, self._picker = (
            _DecoderScreen(transparent),
            StrategyPicker(setup.figure.timeline.frames or None, transparent),
        )
        self._queue: deque[tuple[_Patch, _Results]] = deque()
        self._highest = 0  # of the indices so far, and one past every colour
        self._last_size = 0
        self._head_size = self.file.write(self._head(len(self.canvas.palette.colors)))

    def _head(self, highest: int) -> bytes:
        canvas, plays, bits = (
            self.canvas,
            self.setup.scene.time.repeat,
            max(1, highest.bit_length()),
        )
        screen = struct.pack(
            "<HHBBB", canvas.figure.width, canvas.figure.height, 0xF0 | bits - 1, 0, 0
        )
        palette = b"".join(map(bytes, canvas.palette.colors[: 1 << bits])).ljust(3 << bits, b"\0")
        # The field counts the plays after the first.
        loop = b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", max(plays - 1, 0), 0)
        return b"GIF89a" + screen + palette + loop * (plays != 1)

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        patch = self._screen.show(raster, box, delay)
        trials = self._picker.strategies_to_try(patch.changes), self._picker.table_tries()
        job = partial(code_patch, raster, self._screen.under, patch.box, *trials)
        self._queue.append((patch, self._start(job, patch)))
        if len(self._queue) > _AHEAD:
            self._write_oldest()

    def _start(self, job: _Results, patch: _Patch) -> _Results:
        if self._last_size < _WORTH_A_THREAD if native.speedups else patch.box.area < LARGE:
            results = job()  # while its pixels are in the processor's cache
            return lambda: results
        from golrec.util.threads import Threads

        self._coders = self._coders or Threads(_CODERS)
        return self._coders.start(job)

    def _write_oldest(self) -> None:
        patch, job = self._queue.popleft()
        strategy, see_through, highest, data, _ = self._picker.winner(patch.changes, job())
        # Discord's resizer takes the palette's last entry for see-through in a patch that has none.
        self._highest = max(self._highest, highest + (see_through is None))
        if self.canvas.palette.transparent:
            see_through = 0
        flags = patch.disposal << 2 | (see_through is not None)
        control = struct.pack("<3sBHBB", b"!\xf9\x04", flags, patch.delay, see_through or 0, 0)
        place = struct.pack("<c4HB", b",", *patch.box, _INTERLACED * strategy.interlaces(patch.box))
        self._last_size = self.file.write(control + place + data)

    def finish(self) -> None:
        super().finish()
        while self._queue:
            self._write_oldest()
        self.file.write(b";")
        self._trim_palette()

    def _trim_palette(self) -> None:
        head = self._head(self._highest)
        if len(head) < self._head_size:
            self.file.seek(0)
            self.file.write(head)
            with self.path.open("rb") as patches:
                patches.seek(self._head_size)
                shutil.copyfileobj(patches, self.file)
            self.file.truncate()

    def close(self) -> None:
        if self._coders:
            self._coders.shutdown(cancel_futures=True)
        super().close()


# A GIF's patches: which rectangle of a picture to store, and what lies under it on the screen.

_WORTH_UNDOING = 0.95  # of the pixels that would otherwise change
_SAMPLE = 20_000  # pixels that are compared to tell


class _Disposal(IntEnum):
    """What happens to a patch when its time is up."""

    KEEP, CLEAR, UNDO = 1, 2, 3


@dataclass
class _Patch:
    """The rectangle of a picture that is stored."""

    box: Box
    delay: int
    changes: int = 0  # pixels, roughly
    disposal: _Disposal = _Disposal.KEEP  # the next patch may still change it


class _DecoderScreen:
    """A model of what a decoder shows."""

    def __init__(self, transparent: bool) -> None:
        self.under: Raster | None = None  # the picture beneath the last patch, unless it is blank
        self._transparent = transparent
        self._last: tuple[Raster, _Patch] | None = None

    def show(self, raster: Raster, changed: Box, delay: int) -> _Patch:
        patch = _Patch(changed, delay)
        if self._transparent:
            # Nothing can be painted see-through, so each picture is cleared and the next is whole.
            patch.box = (bounding_box(raster.pixels) or NO_CHANGE) if self._last else changed
            patch.disposal = _Disposal.CLEAR
        elif self._last:
            self._choose_under(raster, patch, *self._last)
        self._last = raster, patch
        return patch

    def _choose_under(self, raster: Raster, patch: _Patch, before: Raster, last: _Patch) -> None:
        """Undo the last patch, if the picture is more like the one under it, as among blinkers."""
        both = patch.box.union(last.box)
        step = 1 + both.area // _SAMPLE
        sample = raster.part(both, rows := slice(None, None, step))

        def changes_over(under: Raster) -> int:
            return step * int(np.count_nonzero(sample != under.part(both, rows)))

        under, patch.changes = self.under, changes_over(before)
        if under is not None and (fewer := changes_over(under)) < _WORTH_UNDOING * patch.changes:
            last.disposal = _Disposal.UNDO
            patch.box, patch.changes = raster.difference(under, both) or NO_CHANGE, fewer
        else:
            self.under = before
