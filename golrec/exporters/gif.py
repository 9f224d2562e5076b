"""GIF, as a stream: one global palette, and for each picture a patch over the one before."""

from __future__ import annotations

import shutil
import struct
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from golrec.exporters.base import NO_CHANGE, AnimatedImage, Setup
from golrec.exporters.gif_compression import Compressed, StrategyPicker, compress
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import bounding_box
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from golrec.util.threads import Threads

_THREADS = 2
_QUEUE_LENGTH = 5  # patches; the same with threads and without, since results decide later trials
_WORTH_A_THREAD = 2_000  # bytes a patch
_WORTH_IMPORTING_THREADS = 150_000  # bytes so far
_SAMPLE = 20_000  # pixels that are compared to estimate how many have changed

# Flags of the file format.
_GLOBAL_PALETTE = 0xF0  # with 8 bits a channel
_KEEP_AFTERWARDS, _CLEAR_AFTERWARDS = 0x04, 0x08
_HAS_TRANSPARENT_INDEX = 0x01
_INTERLACED = 0x40

_Trials = Callable[[], list[Compressed]]


class _Patch(NamedTuple):
    """The rectangle of a picture that is stored."""

    box: Box
    delay: int
    changes: int  # pixels, roughly
    trials: _Trials  # waits for what each strategy made of it


class Gif(AnimatedImage):
    """The exporter of GIFs."""

    ticks_per_second = 100

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._is_transparent = self.canvas.palette.transparent
        self._picker = StrategyPicker(setup.figure.timeline.frames or None, self._is_transparent)
        self._threads: Threads | None = None
        self._queue: deque[_Patch] = deque()
        self._highest_index = 0  # that the palette must hold
        self._last_patch_size = 0
        self._header_size = self.file.write(self._header(len(self.canvas.palette.colors)))

    def _header(self, highest_index: int) -> bytes:
        bits = max(1, highest_index.bit_length())
        entries = 1 << bits
        screen = struct.pack("<HHBxx", *self.canvas.figure.box.size, _GLOBAL_PALETTE | (bits - 1))
        palette = b"".join(bytes(color) for color in self.canvas.palette.colors[:entries])
        header = b"GIF89a" + screen + palette.ljust(3 * entries, b"\0")
        plays = self.setup.scene.time.repeat
        if plays == 1:
            return header
        # The field counts the plays after the first, and 0 is for ever.
        return header + b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(plays - 1, 0))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        under = self._written
        if self._is_transparent and under:
            # Nothing can be painted see-through, so each picture is cleared and the next is whole.
            under, box = None, bounding_box(raster.pixels) or NO_CHANGE
        changes = _estimate_changes(raster, under, box) if under else 0
        trials = partial(compress, raster, under, box, self._picker.strategies_to_try(changes))
        self._queue.append(_Patch(box, delay, changes, self._start(trials)))
        if len(self._queue) > _QUEUE_LENGTH:
            self._write_patch(self._queue.popleft())

    def _start(self, trials: _Trials) -> _Trials:
        if self._last_patch_size < _WORTH_A_THREAD or self.file.tell() < _WORTH_IMPORTING_THREADS:
            results = trials()  # while its pixels are in the processor's cache
            return lambda: results
        from golrec.util.threads import Threads

        self._threads = self._threads or Threads(_THREADS)
        return self._threads.start(trials)

    def _write_patch(self, patch: _Patch) -> None:
        best = self._picker.winner(patch.changes, patch.trials())
        flags = _CLEAR_AFTERWARDS if self._is_transparent else _KEEP_AFTERWARDS
        transparent_index = 0 if self._is_transparent else best.transparent_index
        if transparent_index is not None:
            flags |= _HAS_TRANSPARENT_INDEX
        # The entry after the colours is the transparent one. In a patch that has none, Discord's
        # resizer takes the palette's last entry for it.
        self._highest_index = max(self._highest_index, best.highest_color + 1)
        layout = _INTERLACED if best.strategy.interlaces(patch.box) else 0
        control = b"!\xf9\x04" + struct.pack("<BHBx", flags, patch.delay, transparent_index or 0)
        descriptor = b"," + struct.pack("<4HB", *patch.box, layout)
        self._last_patch_size = self.file.write(control + descriptor + best.data)
        self.end_frame()

    def write_ending(self) -> None:
        self.file.write(b";")

    def finish(self) -> None:
        """Complete the file, and cut from its palette the colours that no patch has used."""
        self.write_held()
        while self._queue:
            self._write_patch(self._queue.popleft())
        self.write_ending()
        header = self._header(self._highest_index)
        if len(header) < self._header_size:
            self.file.seek(0)
            del self.frame_ends[:]  # they are about to move
            self.file.write(header)
            with self.path.open("rb") as patches:
                patches.seek(self._header_size)
                shutil.copyfileobj(patches, self.file)
            self.file.truncate()

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        super().close()


def _estimate_changes(raster: Raster, under: Raster, box: Box) -> int:
    """Return about how many pixels of the box differ, from a sample of its rows."""
    step = 1 + box.area // _SAMPLE
    rows = slice(None, None, step)
    return step * int(np.count_nonzero(raster.part(box, rows) != under.part(box, rows)))
