"""Frames in a temporary file, so that memory does not grow with their number."""

from __future__ import annotations

import marshal
import os
import sys
import tempfile
import threading
import weakref
import zlib
from array import array
from hashlib import sha256
from typing import Any

import numpy as np

from golrec.clips.frames import Kind, RawFrame
from golrec.util.arrays import Array
from golrec.util.errors import JobError
from golrec.util.files import reason


class Spool:
    """Compressed frames, each with its caption. The file has no name, so no signal leaves it."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (it lives as long as this)
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])
        self._lock = threading.Lock()  # the player reads while a pipe is still being written

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, frame: RawFrame, caption: str) -> None:
        planes = None
        if frame.indices is not None:  # a bit a cell at a time, which leaves zlib little to do
            bits = range(max(1, (len(frame.values) - 1).bit_length()))
            planes = np.stack([np.packbits(frame.indices & (1 << bit), None) for bit in bits])
        arrays = map(_as_plain, (frame.values, planes, frame.points))
        # Version 2 writes equal data as equal bytes.
        self._append(
            zlib.compress(marshal.dumps((frame.kind.name, frame.shape, caption, *arrays), 2), 1)
        )

    def _append(self, data: bytes) -> None:
        with self._lock:
            try:
                self._file.seek(self._ends[-1])
                written = 0
                while written < len(data):
                    written += self._file.write(data[written:])
            except OSError as error:
                raise JobError(
                    f"frame {len(self):,} cannot be kept in {tempfile.gettempdir()}: "
                    f"{reason(error)}; set TMPDIR to a folder with more room"
                ) from None
            self._ends.append(self._ends[-1] + len(data))

    def _compressed(self, number: int) -> bytes:
        start, end = self._ends[number : number + 2]
        if sys.platform != "win32":  # forked processes share the file's position, and not the lock
            return os.pread(self._file.fileno(), end - start, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start)

    def digest(self, count: int) -> str:
        """Return a hash of the first so many frames, which is the same on every machine."""
        digest = sha256()
        for number in range(count):
            digest.update(zlib.decompress(self._compressed(number)))
        return digest.hexdigest()

    def __getitem__(self, number: int) -> tuple[RawFrame, str]:
        kind, shape, caption, *arrays = marshal.loads(zlib.decompress(self._compressed(number)))
        values, planes, points = (
            each and np.frombuffer(each[0], each[1]).reshape(each[2]) for each in arrays
        )
        indices = None
        if planes is not None:
            bits = np.unpackbits(planes, axis=1, count=int(np.prod(shape)))
            shifted = [plane << bit for bit, plane in enumerate(bits)]
            indices = np.add.reduce(shifted, dtype=np.uint8).reshape(shape)
        return RawFrame(Kind[kind], values, indices, points), caption

    def __getstate__(self) -> list[bytes]:
        return [*map(self._compressed, range(len(self)))]

    def __setstate__(self, frames: list[bytes]) -> None:
        Spool.__init__(self)
        for data in frames:
            self._append(data)


def _as_plain(values: Array | None) -> Any:
    return None if values is None else (values.tobytes(), values.dtype.str, values.shape)
