"""Animated PNG, as a stream of changed rectangles."""

import struct
from itertools import count
from pathlib import Path

from golrec.exporters import png
from golrec.exporters.animation import Animation
from golrec.exporters.base import Setup
from golrec.render.raster import Raster
from golrec.util.geometry import Box


class Apng(Animation):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._frames = 0
        self._sequence = count()
        self._write_head()

    def _write_head(self) -> None:
        control = struct.pack(">II", self._frames, self.setup.repeat)
        self.file.write(png.header(self.canvas) + png.chunk(b"acTL", control))

    def write(self, raster: Raster, box: Box, delay: int) -> None:
        place = box.width, box.height, box.x, box.y
        # The rectangle replaces what was there, so see-through pixels need no disposal.
        control = struct.pack(
            ">5IHHBB", next(self._sequence), *place, delay, self.ticks_per_second, 0, 0
        )
        self.file.write(png.chunk(b"fcTL", control))
        data = png.image_data(raster.part(box), self.canvas)
        if self._frames:
            self.file.write(png.chunk(b"fdAT", struct.pack(">I", next(self._sequence)) + data))
        else:
            self.file.write(png.chunk(b"IDAT", data))
        self._frames += 1

    def finish(self) -> None:
        super().finish()
        self.file.write(png.END)
        self.file.seek(0)
        self._write_head()  # now that the frames are counted
