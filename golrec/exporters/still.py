"""The first frame, as a PNG."""

from golrec.exporters import png
from golrec.exporters.base import Shot, StreamExporter


class Still(StreamExporter):
    def add(self, shot: Shot) -> None:
        if not self.file.tell():
            canvas = self.production.canvas
            data = png.chunk(b"IDAT", png.image_data(shot.pixels, canvas))
            self.file.write(png.header(canvas) + data + png.END)
