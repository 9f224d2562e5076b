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
        has_alpha = palette.transparent or self._hides
        flags = struct.pack("<I", (_ANIMATED | _HAS_ALPHA) if has_alpha else _ANIMATED)
        red, green, blue = palette.colors[0]
        background = bytes([blue, green, red, 0 if palette.transparent else 255])
        self.file.write(b"RIFF\0\0\0\0WEBP")
        self.file.write(_chunk(b"VP8X", flags + _uint24s(figure.width - 1, figure.height - 1)))
        self.file.write(_chunk(b"ANIM", background + struct.pack("<H", setup.scene.time.repeat)))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        box = Box.from_edges(*box.snapped(2).corner, box.right, box.bottom)  # it must start even
        pixels = raster.part(box)
        before = self._written if self._hides else None
        if before:
            is_hidden = (pixels == before.part(box)) & ~cropped(self._is_cells, box)
            pixels = np.where(is_hidden, np.uint8(_HIDDEN), pixels)
        image, coded = Image.fromarray(pixels), io.BytesIO()
        image.putpalette(self._table, "RGBA")
        image.convert("RGBA").save(coded, "WEBP", lossless=True, quality=50, method=2)
        place = _uint24s(box.x // 2, box.y // 2, box.width - 1, box.height - 1, delay)
        place += bytes([0 if before else _DO_NOT_BLEND])
        self.file.write(_chunk(b"ANMF", place + coded.getvalue()[_RIFF_HEADER:]))
        self.end_frame()

    def write_ending(self) -> None:
        size = self.file.tell() - _CHUNK_HEADER
        self.file.seek(len(b"RIFF"))
        self.file.write(struct.pack("<I", size))
