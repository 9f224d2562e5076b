"""Lossless animated WebP. Pillow codes each rectangle; its own animation writer keeps them all."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image, features

from golrec.exporters.base import AnimatedImage, Setup
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import cropped
from golrec.util.errors import JobError
from golrec.util.geometry import Box

_ANIMATED, _HAS_ALPHA, _DO_NOT_BLEND = 0x02, 0x10, 0x02
_CHUNK_HEADER, _RIFF_HEADER = 8, 12  # bytes
_HIDDEN = 255  # an index that no palette has


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _uint24s(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class Webp(AnimatedImage):
    """The exporter of lossless WebP."""

    @classmethod
    def check_machine(cls) -> None:
        if not features.check("webp"):
            raise JobError(
                "this Pillow was built without WebP; run: pip install --force-reinstall pillow"
            )

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        figure, palette = self.canvas.figure, self.canvas.palette
        # Text between panels, or a chart, would bring its many shades into every rectangle. That
        # triples the coder's time, so what has not changed there is left see-through.
        self._hides = not palette.transparent and (
            len(figure.cell_layers) > 1 or setup.scene.figure.chart
        )
        self._is_cells = np.zeros((figure.height, figure.width) if self._hides else (0, 0), bool)
        for layer in figure.cell_layers:
            cropped(self._is_cells, layer.box)[:] = True
        self._table = palette.rgba_table().tobytes()
        self._has_alpha = palette.transparent
        red, green, blue = palette.colors[0]
        background = bytes([blue, green, red, 0 if palette.transparent else 255])
        self._write_head(size=0)
        self.file.write(_chunk(b"ANIM", background + struct.pack("<H", setup.scene.time.repeat)))

    def _write_head(self, size: int) -> None:
        width, height = self.canvas.figure.box.size
        flags = struct.pack("<I", (_ANIMATED | _HAS_ALPHA) if self._has_alpha else _ANIMATED)
        self.file.write(b"RIFF" + struct.pack("<I", size) + b"WEBP")
        self.file.write(_chunk(b"VP8X", flags + _uint24s(width - 1, height - 1)))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        box = Box.from_edges(*box.snapped(2).corner, box.right, box.bottom)  # it must start even
        pixels = raster.part(box)
        thinned = self.thinned(pixels, box, _HIDDEN)
        if thinned is None and self._hides and self._written:
            is_hidden = (pixels == self._written.part(box)) & ~cropped(self._is_cells, box)
            thinned = np.where(is_hidden, np.uint8(_HIDDEN), pixels)
        self._has_alpha = self._has_alpha or thinned is not None
        image, coded = Image.fromarray(pixels if thinned is None else thinned), io.BytesIO()
        image.putpalette(self._table, "RGBA")
        image.convert("RGBA").save(coded, "WEBP", lossless=True, quality=50, method=2)
        place = _uint24s(box.x // 2, box.y // 2, box.width - 1, box.height - 1, delay)
        place += bytes([_DO_NOT_BLEND if thinned is None else 0])
        self.file.write(_chunk(b"ANMF", place + coded.getvalue()[_RIFF_HEADER:]))
        self.end_frame()

    def write_ending(self) -> None:
        size = self.file.tell() - _CHUNK_HEADER
        self.file.seek(0)
        self._write_head(size)
