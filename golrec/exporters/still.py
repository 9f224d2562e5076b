"""The first frame, as a PNG."""

from golrec.exporters import png
from golrec.exporters.base import ShownFrame, StreamExporter


class Still(StreamExporter):
    def add(self, shown: ShownFrame) -> None:
        if not self.file.tell():
            canvas = self.setup.canvas
            data = png.chunk(b"IDAT", png.image_data(shown.drawing.pixels, canvas))
            self.file.write(png.header(canvas) + data + png.END)
