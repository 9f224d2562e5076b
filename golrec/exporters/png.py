"""PNG and animated PNG, with a palette and at the lowest bit depth that holds it."""

import struct
import zlib
from itertools import count
from pathlib import Path

import numpy as np

from golrec.exporters.base import AnimatedImage, Setup, ShownFrame, StreamExporter
from golrec.render.pixels.canvas import PixelCanvas
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import Bytes, extent, reframed
from golrec.util.geometry import Box, ceil_div

_NO_FILTER, _UP_FILTER = 0, 2
_WITH_PALETTE = 3  # the colour type
_COMPRESSION_LEVEL = 7


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


END = chunk(b"IEND", b"")


def depth_of(canvas: PixelCanvas) -> int:
    return next(depth for depth in (1, 2, 4, 8) if len(canvas.palette.colors) <= 1 << depth)


def header(canvas: PixelCanvas, adds_clear: bool = False) -> bytes:
    """Return all before the first picture. It `adds_clear` as the palette's last colour."""
    colors = canvas.palette.colors
    size = struct.pack(">IIBBxxx", *canvas.figure.box.size, depth_of(canvas), _WITH_PALETTE)
    palette = chunk(b"PLTE", b"".join(map(bytes, colors)) + (b"\0\0\0" if adds_clear else b""))
    alphas = b"\xff" * len(colors) + b"\0" if adds_clear else b"\0"
    see_through = chunk(b"tRNS", alphas) if adds_clear or canvas.palette.transparent else b""
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", size) + palette + see_through


def packed_rows(pixels: Bytes, canvas: PixelCanvas) -> Bytes:
    """Return the rows with as many pixels in each byte as the palette allows."""
    depth = depth_of(canvas)
    if depth == 1:
        return np.packbits(pixels, axis=1)
    per_byte, whole = 8 // depth, extent(pixels)
    padded = whole._replace(width=ceil_div(whole.width, per_byte) * per_byte)
    pixels = reframed(pixels, whole, padded)
    packed = pixels[:, per_byte - 1 :: per_byte].copy()
    for place in range(per_byte - 1):
        packed |= pixels[:, place::per_byte] << (8 - depth * (place + 1))
    return packed


def image_data(pixels: Bytes, canvas: PixelCanvas) -> bytes:
    packed = packed_rows(pixels, canvas)
    # A row that repeats the one above becomes zeros; filtering any other only adds noise.
    # The HTML player reads these rows itself, and knows no other filter.
    lines = np.full((len(packed), packed.shape[1] + 1), _NO_FILTER, np.uint8)
    lines[:, 1:] = packed
    repeats = np.flatnonzero((packed[1:] == packed[:-1]).all(axis=1)) + 1
    lines[repeats] = 0
    lines[repeats, 0] = _UP_FILTER
    return zlib.compress(lines.tobytes(), _COMPRESSION_LEVEL)


def picture(pixels: Bytes, canvas: PixelCanvas) -> bytes:
    """Return a whole PNG file."""
    return header(canvas) + chunk(b"IDAT", image_data(pixels, canvas)) + END


class Still(StreamExporter):
    """The exporter of one frame as a PNG."""

    def add(self, shown: ShownFrame) -> None:
        if shown.number == self.setup.figure.timeline.still_frame:
            self.file.write(picture(shown.drawing.raster.pixels, self.setup.canvas))


class Apng(AnimatedImage):
    """The exporter of animated PNG, as a stream of changed rectangles."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._sequence, palette = count(), self.canvas.palette
        self._spare = len(palette.colors)  # an index, if the bit depth has room for it
        self._has_spare = not palette.transparent and self._spare < 1 << depth_of(self.canvas)
        self._write_head()

    def _write_head(self) -> None:
        control = struct.pack(">II", len(self.frame_ends), self.setup.scene.time.repeat)
        self.file.write(header(self.canvas, self._has_spare) + chunk(b"acTL", control))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        place = struct.pack(">5I", next(self._sequence), *box.size, *box.corner)
        pixels = raster.part(box)
        data, is_thinned = image_data(pixels, self.canvas), False
        if self._has_spare and (thinned := self.thinned(pixels, box, self._spare)) is not None:
            # A grid's lines cost little while they are whole, so hiding them may not pay.
            thinned_data = image_data(thinned, self.canvas)
            if len(thinned_data) < len(data):
                data, is_thinned = thinned_data, True
        # Any other rectangle replaces what was there, so see-through pixels need no disposal.
        timing = struct.pack(">HHx?", delay, self.ticks_per_second, is_thinned)
        self.file.write(chunk(b"fcTL", place + timing))
        if self.frame_ends:
            self.file.write(chunk(b"fdAT", struct.pack(">I", next(self._sequence)) + data))
        else:
            self.file.write(chunk(b"IDAT", data))
        self.end_frame()

    def write_ending(self) -> None:
        self.file.write(END)
        self.file.seek(0)
        self._write_head()  # now that the frames are counted
