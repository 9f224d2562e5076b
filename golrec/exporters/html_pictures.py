"""The pictures of the HTML player, in sections that its script can unpack one at a time.

A section is a whole picture, as a PNG's image data, and then one zlib stream with a patch for each
further picture. A patch is a rectangle of the PNG's packed rows: x, y, width and height as 32-bit
numbers, with x and width in bytes; a byte for each row's kind; and then the rows that are new.
"""

import struct
import zlib

import numpy as np

from golrec.exporters import png
from golrec.render.canvas import Canvas
from golrec.util.arrays import Bytes, extent
from golrec.util.geometry import Box, ceil_div

_UNCHANGED, _AS_ABOVE, _NEW = range(3)

# Scrubbing unpacks one section, so short ones are quick; but each costs a whole picture.
_SHORT = 1 << 18  # unpacked bytes, which take a few milliseconds
_LONGEST = 1 << 23  # the same; this bounds the player's memory
_PATCHES_PER_WHOLE = 25  # by size; so that with base64 a page stays within 1.4 times the APNG
_APNG_FRAME = 54  # bytes of chunks, which a patch does without


class Section:
    def __init__(self, first: int, pixels: Bytes, canvas: Canvas) -> None:
        self.first, self._canvas = first, canvas  # the number of its first picture
        self.whole = png.image_data(pixels, canvas)
        self._compressor, self._patches = zlib.compressobj(7), bytearray()
        self._count = self._unpacked = 0
        self._next_whole = len(self.whole)  # its size, when last tried

    def add(self, before: Bytes, pixels: Bytes, changed: Box) -> None:
        patch = _patch(before, pixels, changed, self._canvas)
        self._patches += self._compressor.compress(patch)
        self._count += 1
        self._unpacked += len(patch)

    def successor(self, pixels: Bytes) -> "Section | None":
        """A section that begins with these pixels, if it is time for one."""
        if not self._is_full():
            return None
        section = Section(self.first + self._count + 1, pixels, self._canvas)
        self._next_whole = len(section.whole)
        return section if self._is_full() else None

    def _is_full(self) -> bool:
        size = len(self._patches) + self._count * _APNG_FRAME
        can_afford_whole = size >= _PATCHES_PER_WHOLE * self._next_whole
        return self._unpacked >= (_SHORT if can_afford_whole else _LONGEST)

    def finish(self) -> bytes:
        """Returns the stream of patches."""
        return bytes(self._patches) + self._compressor.flush()


def _patch(before: Bytes, pixels: Bytes, changed: Box, canvas: Canvas) -> bytes:
    per_byte = 8 // png.depth_of(canvas)
    left, right = changed.x // per_byte, ceil_div(changed.x + changed.width, per_byte)
    where = changed.slices_in(extent(pixels))[0], slice(left * per_byte, right * per_byte)
    rows = pixels[where]
    kinds = np.full(changed.height, _NEW, np.uint8)
    kinds[1:][(rows[1:] == rows[:-1]).all(axis=1)] = _AS_ABOVE
    kinds[(rows == before[where]).all(axis=1)] = _UNCHANGED
    place = struct.pack(">4I", left, changed.y, right - left, changed.height)
    return place + kinds.tobytes() + png.packed_rows(rows[kinds == _NEW], canvas).tobytes()
