"""GIF, as a stream: one global palette, and for each picture a patch over what the screen holds."""

import shutil
import struct
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from golrec import native
from golrec.exporters import lzw
from golrec.exporters.animation import Animation
from golrec.exporters.base import Setup
from golrec.exporters.gif_coding import Coded, code
from golrec.exporters.gif_contest import StrategyPicker
from golrec.exporters.gif_patches import Patch, Screen
from golrec.render.raster import Raster
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_CODERS = 2
_AHEAD = 5  # patches; the same with threads and without, since results decide later trials
_WORTH_A_THREAD = 2_000  # bytes a patch, in C
_INTERLACED = 0x40

_Results = Callable[[], list[Coded]]


class Gif(Animation):
    ticks_per_second = 100

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        transparent = self.canvas.palette.transparent
        self._coders: ThreadPoolExecutor | None = None
        self._screen, self._contest = Screen(transparent), StrategyPicker(setup.frames, transparent)
        self._queue: deque[tuple[Patch, _Results]] = deque()
        self._highest = 0  # of the indices so far
        self._last_size = 0
        self._head_size = self.file.write(self._head(len(self.canvas.palette.colors)))

    def _head(self, highest: int) -> bytes:
        canvas, plays, bits = self.canvas, self.setup.repeat, max(1, highest.bit_length())
        screen = struct.pack("<HHBBB", canvas.width, canvas.height, 0xF0 | bits - 1, 0, 0)
        palette = b"".join(map(bytes, canvas.palette.colors[: 1 << bits])).ljust(3 << bits, b"\0")
        # The field counts the plays after the first.
        loop = b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", max(plays - 1, 0), 0)
        return b"GIF89a" + screen + palette + loop * (plays != 1)

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        patch = self._screen.show(raster, box, delay)
        trials = self._contest.entrants(patch.changes), self._contest.keepings()
        job = partial(code, raster, self._screen.under, patch.box, *trials)
        self._queue.append((patch, self._start(job, patch)))
        if len(self._queue) > _AHEAD:
            self._write_oldest()

    def _start(self, job: _Results, patch: Patch) -> _Results:
        if self._last_size < _WORTH_A_THREAD if native.speedups else patch.box.area < lzw.LARGE:
            results = job()  # while its pixels are in the processor's cache
            return lambda: results
        from concurrent.futures import ThreadPoolExecutor

        self._coders = self._coders or ThreadPoolExecutor(_CODERS)
        return self._coders.submit(job).result

    def _write_oldest(self) -> None:
        patch, job = self._queue.popleft()
        style, see_through, highest, data, _ = self._contest.winner(patch.changes, job())
        self._highest = max(self._highest, highest)
        if self.canvas.palette.transparent:
            see_through = 0
        flags = patch.disposal << 2 | (see_through is not None)
        control = struct.pack("<3sBHBB", b"!\xf9\x04", flags, patch.delay, see_through or 0, 0)
        place = struct.pack("<c4HB", b",", *patch.box, _INTERLACED * style.interlaced)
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
