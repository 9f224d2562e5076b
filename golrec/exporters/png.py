"""The parts of a palette PNG, at the lowest bit depth that holds the palette."""

import struct
import zlib

import numpy as np

from golrec.render.canvas import Canvas
from golrec.util.arrays import Bytes, extent, reframed
from golrec.util.geometry import ceil_div

_NO_FILTER, _UP_FILTER = 0, 2


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


END = chunk(b"IEND", b"")


def depth_of(canvas: Canvas) -> int:
    return next(depth for depth in (1, 2, 4, 8) if len(canvas.palette.colors) <= 1 << depth)


def header(canvas: Canvas) -> bytes:
    size = struct.pack(">IIBBBBB", canvas.width, canvas.height, depth_of(canvas), 3, 0, 0, 0)
    palette = chunk(b"PLTE", b"".join(map(bytes, canvas.palette.colors)))
    see_through = chunk(b"tRNS", b"\0") if canvas.palette.transparent else b""
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", size) + palette + see_through


def packed_rows(pixels: Bytes, canvas: Canvas) -> Bytes:
    depth = depth_of(canvas)
    if depth == 1:
        packed = np.packbits(pixels, axis=1)
    else:
        per_byte, whole = 8 // depth, extent(pixels)
        pixels = reframed(
            pixels, whole, whole._replace(width=ceil_div(whole.width, per_byte) * per_byte)
        )
        packed = pixels[:, per_byte - 1 :: per_byte].copy()
        for place in range(per_byte - 1):
            packed |= pixels[:, place::per_byte] << (8 - depth * (place + 1))
    return packed


def image_data(pixels: Bytes, canvas: Canvas) -> bytes:
    packed = packed_rows(pixels, canvas)
    # A row that repeats the one above becomes zeros; filtering any other only adds noise.
    # The HTML player reads these rows itself, and knows no other filter.
    lines = np.full((len(packed), packed.shape[1] + 1), _NO_FILTER, np.uint8)
    lines[:, 1:] = packed
    repeats = np.flatnonzero((packed[1:] == packed[:-1]).all(axis=1)) + 1
    lines[repeats] = 0
    lines[repeats, 0] = _UP_FILTER
    return zlib.compress(lines.tobytes(), 7)
