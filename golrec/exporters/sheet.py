"""A contact sheet: evenly spaced frames, each with its generation and population."""

from math import ceil, sqrt
from pathlib import Path

from PIL import Image

from golrec.exporters.base import Exporter, Setup, ShownFrame
from golrec.render.band import status_texts
from golrec.render.colors import mix
from golrec.util.geometry import ceil_div

_PICTURES = 12
_WIDEST = 420  # pixels; a larger frame is reduced by a whole factor
_LABEL_WIDTH, _LABEL_HEIGHT = 200, 20
_GAP = 12
_TEXT_SIZE = 14


class Sheet(Exporter):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._font = setup.canvas.font
        self._kept: list[tuple[Image.Image, tuple[str, ...]]] = []
        self._seen, self._stride = 0, 1
        total = setup.frames
        self._wanted = total and {
            round(n * (total - 1) / (_PICTURES - 1)) for n in range(_PICTURES)
        }

    def add(self, shown: ShownFrame) -> None:
        number, self._seen = self._seen, self._seen + 1
        is_wanted = number in self._wanted if self._wanted else number % self._stride == 0
        if not is_wanted:
            return
        picture = Image.fromarray(self.setup.canvas.palette.rgb(shown.drawing.pixels))
        picture = picture.reduce(ceil_div(max(picture.size), _WIDEST))
        self._kept.append(
            (picture, status_texts(shown.frame.moment.generation, shown.frame.population))
        )
        if len(self._kept) > _PICTURES:  # a recording, whose length nobody knows yet
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def finish(self) -> None:
        theme, first = self.setup.look.theme, self._kept[0][0]
        across = ceil(sqrt(len(self._kept)))
        slot = max(first.width, _LABEL_WIDTH)
        pitch = slot + _GAP, first.height + _LABEL_HEIGHT + _GAP + _GAP // 2
        size = across * pitch[0] + _GAP, ceil_div(len(self._kept), across) * pitch[1] + _GAP
        sheet = Image.new(first.mode, size, mix(theme.dead, theme.text, 0.16))
        # One wording for all, so that the labels match.
        wording = next(
            (
                n
                for n in range(3)
                if all(self._font.width(t[n], _TEXT_SIZE) <= slot for _, t in self._kept)
            ),
            3,
        )
        for number, (picture, texts) in enumerate(self._kept):
            left, top = _GAP + number % across * pitch[0], _GAP + number // across * pitch[1]
            sheet.paste(picture, (left, top))
            label = Image.fromarray(
                self._font.coverage(texts[wording], _TEXT_SIZE)[:, : _TEXT_SIZE + slot]
            )
            sheet.paste(theme.text, (left - _TEXT_SIZE, top + picture.height + _GAP // 3), label)
        sheet.save(self.path, "PNG")
