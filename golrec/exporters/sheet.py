"""A contact sheet: a figure of a few frames, each with its generation and population."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil, sqrt
from pathlib import Path

from PIL import Image

from golrec.exporters.base import Exporter, Setup, ShownFrame
from golrec.render.band import status_texts
from golrec.render.colormap import TEXT, Colormap
from golrec.render.elements import Column, Leaf, Row, padded, with_gaps
from golrec.render.figure import Compositor, Figure, FixedShapes, Frames, Layer, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.shapes import PixelTypeface, Shape, Text
from golrec.render.themes import mix
from golrec.scene.timeline import Timeline
from golrec.util.font import Font
from golrec.util.geometry import Box, ceil_div

_PICTURES = 12
_WIDEST = 420  # pixels; a larger frame is reduced by a whole factor
_WIDEST_SHEET = 6000  # pixels, for a scene of very many shots
_LABEL_WIDTH, _LABEL_HEIGHT = 200, 26
_GAP = 12
_TEXT_SIZE = 14


def _frames_to_show(timeline: Timeline) -> set[int]:
    """Return evenly spaced frames; or else the end of each shot, and more where most happens."""
    total, segments = timeline.frames, timeline.segments
    if not (timeline.has_card or any(segment.smooth for segment in segments)):
        return {round(n * (total - 1) / (_PICTURES - 1)) for n in range(_PICTURES if total else 0)}
    ends = list(accumulate(segment.frames for segment in segments))
    wanted = {0, *(end - 1 for end in ends)} if segments[-1].smooth else {0, 1, total - 1}
    while len(wanted) < min(_PICTURES, total):
        before, after = max(pairwise(sorted(wanted)), key=lambda pair: pair[1] - pair[0])
        wanted.add((before + after) // 2)
    return wanted


class _Thumbnail(Layer):
    """A frame that has been drawn already, and reduced."""

    def __init__(self, box: Box, colormap: Colormap, picture: Image.Image) -> None:
        super().__init__(box, colormap)
        self.picture = picture


class _TrueColorCanvas(Compositor[_Thumbnail, Image.Image]):
    """A canvas for thumbnails and labels: reduced frames have too many colours for a palette."""

    def _begin(self, frames: Frames) -> None:
        theme, mode = self.figure.colormap.theme, self.figure.cell_layers[0].picture.mode
        self._image = Image.new(mode, self.figure.box.size, mix(theme.dead, theme.text, 0.16))

    def _add_cells(self, layer: _Thumbnail, frame: Frame) -> None:
        self._image.paste(layer.picture, layer.box.corner)

    def _add_shapes(self, layer: ShapeLayer, shapes: list[Shape]) -> None:
        for x, y, words, index, size in (shape for shape in shapes if isinstance(shape, Text)):
            coverage = layer.typeface.font.coverage(words, size)[:, : size + layer.box.right - x]
            self._image.paste(
                layer.colormap.colors[index], (x - size, y), Image.fromarray(coverage)
            )

    def _finish(self) -> Image.Image:
        return self._image


class Sheet(Exporter):
    """The exporter of contact sheets. It keeps a few frames, and lays them out at the end."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._kept: list[tuple[Image.Image, Frame]] = []
        self._seen, self._stride = 0, 1
        self._wanted = _frames_to_show(setup.figure.timeline)

    def add(self, shown: ShownFrame) -> None:
        number, self._seen = self._seen, self._seen + 1
        is_wanted = number in self._wanted if self._wanted else number % self._stride == 0
        if not is_wanted:
            return
        widest = min(_WIDEST, _WIDEST_SHEET // ceil(sqrt(len(self._wanted) or 1)))
        picture = Image.fromarray(self.setup.canvas.palette.rgb(shown.drawing.pixels))
        self._kept.append((picture.reduce(ceil_div(max(picture.size), widest)), shown.frame))
        is_recording = not self._wanted  # so nobody knows its length yet
        if is_recording and len(self._kept) > _PICTURES:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def finish(self) -> None:
        frames = [frame for _, frame in self._kept]
        _TrueColorCanvas(self._figure()).draw(frames).save(self.path, "PNG")

    def _figure(self) -> Figure[_Thumbnail]:
        colormap, (width, height) = self.setup.figure.colormap, self._kept[0][0].size
        face, width = PixelTypeface(Font(colormap.look.font), _TEXT_SIZE), max(width, _LABEL_WIDTH)
        labels, across = self._labels(face, width), ceil(sqrt(len(self._kept)))
        places = [
            Column(Leaf(picture, width, height), Leaf(words, width, _LABEL_HEIGHT))
            for (picture, _), words in zip(self._kept, labels, strict=True)
        ]
        places += [Column(Leaf(width=width))] * (-len(places) % across)  # to fill the last row
        rows = [
            Row(*with_gaps(places[first : first + across], Leaf(width=_GAP)))
            for first in range(0, len(places), across)
        ]
        tree = padded(Column(*with_gaps(rows, Leaf(height=_GAP))), _GAP)
        size, layers = (tree.width, tree.height_at(tree.width)), list[_Thumbnail | ShapeLayer]()
        for held, box in tree.place(Box(0, 0, *size)):
            if isinstance(held, str):
                label = Text(box.x, box.y + _GAP // 3, held, TEXT, face.size)
                layers.append(FixedShapes(box, colormap, face, [label]))
            else:
                layers.append(_Thumbnail(box, colormap, held))
        return Figure(*size, colormap, tuple(layers))

    def _labels(self, face: PixelTypeface, width: int) -> Sequence[str]:
        """Return the label of each frame, all in the longest wording that fits."""
        frames = [frame for _, frame in self._kept]
        if len(self.setup.figure.cell_layers) > 1:  # they have no one population
            return [f"Generation {frame.moment.generation}" for frame in frames]
        texts = (status_texts(frame.moment.generation, frame.population) for frame in frames)
        wordings = list(zip(*texts, strict=True))
        return next(
            (each for each in wordings if max(map(face.width, each)) <= width), wordings[-1]
        )
