"""Lossless animated WebP. Pillow codes each rectangle; its own animation writer keeps them all."""

import io
import struct
from pathlib import Path

from PIL import Image, features

from golrec.exporters.base import AnimatedImage, Setup
from golrec.render.pixels.raster import Raster
from golrec.util.errors import JobError
from golrec.util.geometry import Box

_ANIMATED, _HAS_ALPHA, _DO_NOT_BLEND = 0x02, 0x10, 0x02
_RIFF_HEADER = 12


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _triples(*numbers: int) -> bytes:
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
        canvas = self.canvas
        flags = struct.pack("<I", _ANIMATED | _HAS_ALPHA * canvas.palette.transparent)
        background = bytes(
            [*canvas.palette.colors[0][::-1], 0 if canvas.palette.transparent else 255]
        )
        self.file.write(b"RIFF\0\0\0\0WEBP")
        self.file.write(
            _chunk(b"VP8X", flags + _triples(canvas.figure.width - 1, canvas.figure.height - 1))
        )
        self.file.write(_chunk(b"ANIM", background + struct.pack("<H", setup.scene.time.repeat)))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        box = Box.from_edges(box.x & ~1, box.y & ~1, box.right, box.bottom)  # corners must be even
        image = Image.fromarray(self.canvas.palette.rgb(raster.part(box)))
        coded = io.BytesIO()
        image.save(coded, "WEBP", lossless=True, quality=50, method=2)
        place = _triples(box.x // 2, box.y // 2, box.width - 1, box.height - 1, delay)
        self.file.write(
            _chunk(b"ANMF", place + bytes([_DO_NOT_BLEND]) + coded.getvalue()[_RIFF_HEADER:])
        )

    def finish(self) -> None:
        super().finish()
        size = self.file.tell() - 8
        self.file.seek(4)
        self.file.write(struct.pack("<I", size))
