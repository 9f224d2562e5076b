"""GIF, as a stream: one global palette, and of each frame only the rectangle that changed."""

import struct
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from golrec.exporters import lzw
from golrec.exporters.animation import Animation
from golrec.exporters.base import Setup
from golrec.util.arrays import Array, Bytes, bounding_box, extent, run_lengths, run_starts
from golrec.util.geometry import Box

_KEEP, _CLEAR = 1, 2  # disposal methods
_TRIAL_EVERY = 24  # frames between trials of whether masking pays
_WORTH_MASKING = 0.98  # of the size without
_CODERS = 2


class Gif(Animation):
    ticks_per_second = 100

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._colors = len(
            self.canvas.palette.colors
        )  # also the spare index that stands for "unchanged"
        self._count = 0
        self._masking = False
        self._coders = ThreadPoolExecutor(_CODERS)
        self._lzw = lzw.Coder()
        self._queue: deque[Future[bytes]] = deque()
        bits = (self._colors - self.canvas.palette.transparent).bit_length()
        palette = b"".join(map(bytes, self.canvas.palette.colors)).ljust(3 << bits, b"\0")
        screen = struct.pack("<HHBBB", self.canvas.width, self.canvas.height, 0xF0 | bits - 1, 0, 0)
        self.file.write(b"GIF89a" + screen + palette)
        plays = setup.repeat
        if plays != 1:  # the field counts the plays after the first
            self.file.write(
                b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", max(plays - 1, 0), 0)
            )

    def write(self, pixels: Bytes, box: Box, delay: int) -> None:
        before, trial = self.written, self._count % _TRIAL_EVERY == 1
        self._count += 1
        if self.canvas.palette.transparent:
            # Nothing can be painted see-through, so each frame is cleared and the next is whole.
            box = extent(pixels) if before is None else bounding_box(pixels) or Box(0, 0, 1, 1)
        if before is None or self.canvas.palette.transparent:
            block = self._coders.submit(self._opaque, pixels, box, delay)
        elif trial:
            masked = self._coders.submit(self._masked, pixels, before, box, delay)
            block = self._coders.submit(self._opaque, pixels, box, delay)
            self._masking = len(masked.result()) < _WORTH_MASKING * len(block.result())
            block = masked if self._masking else block
        elif self._masking:
            block = self._coders.submit(self._masked, pixels, before, box, delay)
        else:
            block = self._coders.submit(self._opaque, pixels, box, delay)
        self._queue.append(block)
        if len(self._queue) > 2 * _CODERS:
            self.file.write(self._queue.popleft().result())

    def _opaque(self, pixels: Bytes, box: Box, delay: int) -> bytes:
        part = pixels[box.slices_in(extent(pixels))]
        if self.canvas.palette.transparent:
            return self._block(part, box, delay, _CLEAR, 0)
        return self._block(part, box, delay, _KEEP, None)

    def _masked(self, pixels: Bytes, before: Bytes, box: Box, delay: int) -> bytes:
        where = box.slices_in(extent(pixels))
        part = _with_busy_runs_hidden(pixels[where], before[where], self._colors)
        return self._block(part, box, delay, _KEEP, self._colors)

    def _block(
        self, pixels: Bytes, box: Box, delay: int, disposal: int, see_through: int | None
    ) -> bytes:
        flags = disposal << 2 | (see_through is not None)
        control = struct.pack("<3sBHBB", b"!\xf9\x04", flags, delay, see_through or 0, 0)
        bits = lzw.code_size(max(self._colors, (see_through or 0) + 1))
        return control + struct.pack("<c4HB", b",", *box, 0) + self._lzw.encode(pixels, bits)

    def finish(self) -> None:
        super().finish()
        self.file.writelines(block.result() for block in self._queue)
        self.file.write(b";")

    def close(self) -> None:
        self._coders.shutdown(cancel_futures=True)
        self._lzw.close()
        super().close()


def _with_busy_runs_hidden(pixels: Bytes, before: Bytes, unchanged: int) -> Bytes:
    """Mark a run of unchanged pixels as such only if it spans two or more changes of colour.

    Marking a plainer run would add more changes than it removes.
    """
    # Scaled-up cells make many equal rows, and each needs the work only once.
    fresh: Array = np.ones(len(pixels), bool)
    fresh[1:] = (pixels[1:] != pixels[:-1]).any(axis=1) | (before[1:] != before[:-1]).any(axis=1)
    rows = pixels[fresh].ravel()
    changed = rows != before[fresh].ravel()
    edges = run_starts(
        rows << 1 | changed if unchanged < 128 else rows.astype(np.uint16) << 1 | changed
    )
    colors, edge_changed = rows[edges], changed[edges]
    runs = run_starts(edge_changed)
    pieces = run_lengths(runs, len(edges))
    colors[((pieces > 2) & ~edge_changed[runs]).repeat(pieces)] = unchanged
    marked: Bytes = colors.repeat(run_lengths(edges, len(rows))).reshape(-1, pixels.shape[1])
    return marked.repeat(run_lengths(np.flatnonzero(fresh), len(fresh)), axis=0)
