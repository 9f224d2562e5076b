"""GIF, as a stream: one global palette, and for each picture a patch over what the screen holds."""

import shutil
import struct
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from golrec import native
from golrec.exporters.animation import DOT, Animation
from golrec.exporters.base import Setup
from golrec.exporters.gif_coding import Coded, Contest, code
from golrec.render.difference import difference
from golrec.util.arrays import Bytes, bounding_box, cropped
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_KEEP, _CLEAR, _UNDO = 1, 2, 3  # what happens to a patch when its time is up
_WORTH_UNDOING = 0.95  # of the pixels that would otherwise change
_CODERS = 2
_WORTH_A_THREAD = 2_000  # bytes a patch
_CAREFUL_BYTES = 300_000  # at a file's start; without the C module, care takes a second a megabyte
_INTERLACED = 0x40


@dataclass
class _Patch:
    pixels: Bytes  # the whole picture
    under: Bytes | None  # the screen before it, unless that is blank
    box: Box
    delay: int
    disposal: int = _KEEP


class Gif(Animation):
    ticks_per_second = 100

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._coders: ThreadPoolExecutor | None = None
        self._contest = Contest()
        self._queue: deque[tuple[_Patch, Callable[[], list[Coded]]]] = deque()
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

    def write(self, pixels: Bytes, box: Box, delay: int) -> None:
        patch = _Patch(pixels, self.written, box, delay)
        if self.canvas.palette.transparent:
            # Nothing can be painted see-through, so each picture is cleared and the next is whole.
            box = (bounding_box(pixels) or DOT) if self._queue else box
            patch = _Patch(pixels, None, box, delay, _CLEAR)
        elif self._queue:
            _undo_if_nearer(self._queue[-1][0], patch)
        under = None if patch.under is None else cropped(patch.under, patch.box)
        how = self._contest.next_entrants(), self.file.tell() < _CAREFUL_BYTES
        job = partial(code, cropped(pixels, patch.box), under, *how)
        self._queue.append((patch, self._started(job) if self._is_slow() else job))
        if len(self._queue) > 2 * _CODERS:
            self._write_oldest()

    def _is_slow(self) -> bool:
        """Whether to code a patch takes longer than to hand it to a thread."""
        return not native.speedups or self._last_size > _WORTH_A_THREAD

    def _started(self, job: Callable[[], list[Coded]]) -> Callable[[], list[Coded]]:
        from concurrent.futures import ThreadPoolExecutor

        self._coders = self._coders or ThreadPoolExecutor(_CODERS)
        return self._coders.submit(job).result

    def _write_oldest(self) -> None:
        patch, job = self._queue.popleft()
        style, see_through, highest, data = self._contest.winner(job())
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


def _undo_if_nearer(last: _Patch, patch: _Patch) -> None:
    """Where blinkers abound, a picture is more like the one that lay under the last patch."""
    if last.under is None:
        return
    to_under = difference(patch.pixels, last.under, patch.box.union(last.box))
    to_last = difference(patch.pixels, last.pixels, patch.box)
    if to_last and (not to_under or to_under.pixels < _WORTH_UNDOING * to_last.pixels):
        last.disposal, patch.under = _UNDO, last.under
        patch.box = to_under.box if to_under else DOT
