"""A contact sheet: a few frames, each with its generation and population."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil, sqrt
from pathlib import Path

from PIL import Image

from golrec.exporters.base import Exporter, Setup, ShownFrame
from golrec.render.band import status_texts
from golrec.render.colormap import TEXT
from golrec.render.elements import Column, Element, Leaf, Row, padded, with_gaps
from golrec.render.frames import Frame
from golrec.render.themes import mix
from golrec.scene.timeline import Timeline
from golrec.util.font import Font
from golrec.util.geometry import Box, ceil_div

_PICTURES = 12
_WIDEST = 420  # pixels; a larger frame is reduced by a whole factor
_WIDEST_SHEET = 6000  # pixels, for a scene of very many shots
_LABEL_WIDTH, _LABEL_HEIGHT = 200, 26
_GAP, _ABOVE_LABEL = 12, 4
_TEXT_IN_BACKGROUND = 0.16  # the share of its colour, which sets the pictures off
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


class Sheet(Exporter):
    """The exporter of contact sheets. It keeps a few frames, and lays them out at the end."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._kept: list[tuple[Image.Image, Frame]] = []
        self._stride = 1
        self._wanted = _frames_to_show(setup.figure.timeline)

    def add(self, shown: ShownFrame) -> None:
        is_recording = not self._wanted  # so nobody knows its length yet
        is_due = shown.number % self._stride == 0 if is_recording else shown.number in self._wanted
        if not is_due:
            return
        widest = min(_WIDEST, _WIDEST_SHEET // ceil(sqrt(len(self._wanted) or 1)))
        picture = Image.fromarray(self.setup.canvas.palette.rgb(shown.drawing.raster.pixels))
        self._kept.append((picture.reduce(ceil_div(max(picture.size), widest)), shown.frame))
        if is_recording and len(self._kept) > _PICTURES:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def finish(self) -> None:
        """Draw the sheet in true colour: reduced frames have too many colours for a palette."""
        colormap, (first, _) = self.setup.figure.colormap, self._kept[0]
        theme, font = colormap.theme, Font(colormap.look.font)
        tree = self._grid(font, max(first.width, _LABEL_WIDTH), first.height)
        size = tree.width, tree.height_at(tree.width)
        sheet = Image.new(first.mode, size, mix(theme.dead, theme.text, _TEXT_IN_BACKGROUND))
        for held, box in tree.place(Box(0, 0, *size)):
            if isinstance(held, str):  # whose coverage begins with a margin of the text's size
                coverage = font.coverage(held, _TEXT_SIZE)[:, : _TEXT_SIZE + box.width]
                corner = box.x - _TEXT_SIZE, box.y + _ABOVE_LABEL
                sheet.paste(colormap.colors[TEXT], corner, Image.fromarray(coverage))
            else:
                sheet.paste(held, box.corner)
        sheet.save(self.path, "PNG")

    def _grid(self, font: Font, width: int, height: int) -> Element:
        """Return the pictures over their labels, in a grid that is about square."""
        labels, across = self._labels(font, width), ceil(sqrt(len(self._kept)))
        places = [
            Column(Leaf(picture, width, height), Leaf(words, width, _LABEL_HEIGHT))
            for (picture, _), words in zip(self._kept, labels, strict=True)
        ]
        places += [Column(Leaf(width=width))] * (-len(places) % across)  # to fill the last row
        rows = [
            Row(*with_gaps(places[first : first + across], Leaf(width=_GAP)))
            for first in range(0, len(places), across)
        ]
        return padded(Column(*with_gaps(rows, Leaf(height=_GAP))), _GAP)

    def _labels(self, font: Font, width: int) -> Sequence[str]:
        """Return the label of each frame, all in the longest wording that fits."""
        frames = [frame for _, frame in self._kept]
        if len(self.setup.figure.cell_layers) > 1:  # they have no one population
            return [f"Generation {frame.moment.generation}" for frame in frames]
        texts = (status_texts(frame.moment.generation, frame.population) for frame in frames)
        for labels in zip(*texts, strict=True):
            if all(font.width(label, _TEXT_SIZE) <= width for label in labels):
                break
        return labels
