"""The text below the cells: the caption, the status line and the legend."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from golrec.render.colormap import TEXT, Colormap
from golrec.render.figure import Frames, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.shapes import Rectangle, Shape, Text, Typeface
from golrec.scene.timeline import LegendEntry
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_ROOMY_STATUS = 99_999, 9_999  # a generation and a population that the legend leaves room for
_BRIEFLY = {
    "young to old": "age",
    "stays alive": "stays",
    "about to die": "dies",
    "about to be born": "born",
}

_Entry = tuple[Sequence[int], str]  # colour indices, and what they mean


def status_texts(generation: int, population: int) -> tuple[str, ...]:
    """Return the wordings of the status line, from the longest to the shortest."""
    return (
        f"Generation {generation}  Population {population}",
        f"Gen {generation}  Pop {population}",
        f"{generation} {population}",
        f"{generation}",
    )


class Legend(NamedTuple):
    """What a panel's colours mean."""

    fixed: Sequence[_Entry] = ()
    counts: Sequence[str] = ()  # the longest words for each count of objects
    by_species: Mapping[int, int] = {}


def legend_of(colormap: Colormap, in_color: bool = True) -> Legend:
    entries: list[_Entry] = []
    if colormap.look.age and in_color:
        entries.append((colormap.ages, "young to old"))
    elif colormap.look.fates:
        entries.append((colormap.ages[:1] or [colormap.alive], "stays alive"))
    if colormap.scale and in_color:
        entries.append(colormap.scale)
    if colormap.look.fates:
        entries += [([colormap.dies], "about to die"), ([colormap.born], "about to be born")]
    return Legend(entries, [words for _, words in colormap.legend], colormap.by_species)


class Band:
    """The layout of the text below the cells. It has room for any caption, so its size is fixed."""

    def __init__(
        self,
        faces: tuple[Typeface, Typeface],
        width: int,
        captions: Sequence[str],
        status: bool,
        legend: Legend = Legend(),  # noqa: B008
        is_centered: bool = False,
        most_rows: int = 4,
        exact_rows: int = 0,
    ) -> None:
        """The first of the `faces` is for captions. The legend shows only with the `status`.

        Its counts of objects take no more than `most_rows`, or else the `exact_rows`.
        """
        self._most_rows = exact_rows or most_rows
        self.typeface, self._small = face, small = faces
        self.has_status, self._room = status, max(1, width - 2 * face.padding)
        self._is_centered = is_centered and not status  # which would move with every digit
        self._lines_of = lru_cache(len(captions) + 1)(
            partial(wrapped, width=self._room, measure=face.width)
        )
        self._caption_rows = max((len(self._lines_of(caption)) for caption in captions), default=0)
        self._status_top = self._caption_rows * face.line_height
        self._status_room = self._room
        self._legend, self._fixed = legend, list(legend.fixed)
        self._places: list[Box] = []  # of each entry, with the room for its words
        rows = max(self._place_legend(), 1 + exact_rows) if status else 0
        height = self._status_top + rows * small.line_height
        self.height = height + 2 * face.padding if height else 0

    def _place_legend(self) -> int:
        """Put the legend beside the status line or below it, and return the rows of both."""
        small = self._small
        space, across = small.width(" "), small.swatch[0]
        if any(len(c) * across + small.width(f" {words}") > self._room for c, words in self._fixed):
            self._fixed = [
                ([c[0], *c[1:][-1:]], _BRIEFLY.get(words, words)) for c, words in self._fixed
            ]
        entries = [*self._fixed, *(([0], words) for words in self._legend.counts)]
        widths = [
            len(colors) * across + small.width(words) + 4 * space for colors, words in entries
        ]
        x, row = self._room - sum(widths) + 3 * space, 0
        if entries and x > small.width(status_texts(*_ROOMY_STATUS)[0]):
            self._status_room = x - space
        else:
            x = self._room
        for width in widths:
            if x and x + width - 3 * space > self._room:
                if row >= self._most_rows and len(self._places) > len(self._fixed):
                    break
                x, row = 0, row + 1
            y = self._status_top + row * small.line_height
            self._places.append(Box(x, y, min(width, self._room - x + space) - space, 1))
            x += width
        return row + 1

    def shapes(self, caption: str, frame: Frame | None, left: int, top: int) -> list[Shape]:
        """Return a caption, and the status of a frame."""
        face, small = self.typeface, self._small
        shapes: list[Shape] = [
            self._text(words, row * face.line_height)
            for row, words in enumerate(self._lines_of(caption)[: self._caption_rows])
        ]
        if self.has_status and frame:
            wordings = status_texts(frame.moment.generation, frame.population)
            fitting = (words for words in wordings if small.width(words) <= self._status_room)
            shapes.append(Text(0, self._status_top, next(fitting, wordings[-1]), TEXT, small.size))
        return self._placed(shapes, left, top) + self.legend_shapes(frame, left, top)

    def _text(self, words: str, y: int) -> Text:
        x = (self._room - self.typeface.width(words)) // 2 if self._is_centered else 0
        return Text(x, y, words, TEXT, self.typeface.size)

    def legend_shapes(self, frame: Frame | None, left: int, top: int) -> list[Shape]:
        small, shapes = self._small, list[Shape]()
        space, (across, down) = small.width(" "), small.swatch
        entries = [*self._fixed, *(self._counts(frame.moment.legend) if frame else ())]
        for number, ((colors, words), place) in enumerate(zip(entries, self._places, strict=False)):
            swatch = Box(place.x, place.y + (small.line_height - down) // 2, across, down)
            if words:
                shapes += [Rectangle(swatch.moved(n * across, 0), c) for n, c in enumerate(colors)]
            indent = len(colors) * across + space
            is_count = number >= len(self._fixed)
            while is_count and words and small.width(words) > place.width - indent:
                words = words[:-4] + "..." if len(words) > 4 else ""
            if words:
                shapes.append(Text(place.x + indent, place.y, words, TEXT, small.size))
        return self._placed(shapes, left, top)

    def _counts(self, legend: Sequence[LegendEntry]) -> list[_Entry]:
        """Return the counts of objects. They keep their places, if there is room for them all."""
        room = len(self._places) - len(self._fixed)
        if room < 1:
            return []
        entries: list[_Entry] = [
            ([self._legend.by_species[color]], words) for color, words in legend
        ]
        if any(words for _, words in entries[room:]):
            entries = [entry for entry in entries if entry[1]]
        if any(words for _, words in entries[room:]):
            entries[room - 1 :] = [([], f"and {len(entries) - room + 1} more")]
        return entries

    def _placed(self, shapes: list[Shape], left: int, top: int) -> list[Shape]:
        padding = self.typeface.padding
        return [_moved(shape, left + padding, top + padding) for shape in shapes]


def _moved(shape: Shape, dx: int, dy: int) -> Shape:
    if isinstance(shape, Text):
        return shape._replace(x=shape.x + dx, y=shape.y + dy)
    assert isinstance(shape, Rectangle)
    return shape._replace(box=shape.box.moved(dx, dy))


class BandLayer(ShapeLayer):
    """A band in its place, with a panel's own `caption` or else that of each moment."""

    is_opaque = True

    def __init__(
        self, box: Box, colormap: Colormap, band: Band, number: int = 0, caption: str | None = None
    ) -> None:
        super().__init__(box, colormap, band.typeface, number)
        self._band, self._caption = band, caption
        self.is_fixed = caption is not None and not band.has_status

    def shapes(self, frames: Frames) -> list[Shape]:
        frame = None if self.is_fixed else frames[self.number]
        caption = frame.moment.caption if frame and self._caption is None else self._caption
        return self._band.shapes(caption or "", frame, self.box.x, self.box.y)
