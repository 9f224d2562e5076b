"""The text below the cells: the caption, the status line and the legend."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from golrec.render.colormap import TEXT, Colormap
from golrec.render.figure import Frames, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.shapes import Rectangle, Shape, Text, Typeface
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_ROOMY_STATUS = 99_999, 9_999  # a generation and a population that the legend leaves room for
_BRIEFLY = {
    "young to old": "age",
    "stays alive": "stays",
    "about to die": "dies",
    "about to be born": "born",
}

Faces = tuple[Typeface, Typeface]  # of captions, and of small print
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
        faces: Faces,
        width: int,
        captions: Sequence[str],
        status: bool,
        legend: Legend = Legend(),  # noqa: B008
        is_centered: bool = False,
        most_rows: int = 4,
        exact_rows: int = 0,
    ) -> None:
        """The legend's counts take no more than `most_rows`, or else the `exact_rows`."""
        self._most_rows = exact_rows or most_rows
        self.typeface, self._small = face, small = faces
        self.has_status, self._room = status, max(1, width - 2 * face.padding)
        self._is_centered = is_centered and not status  # which would move with every digit
        wrap = partial(wrapped, width=self._room, measure=face.width)
        self._lines_of = lru_cache(len(captions) + 1)(wrap)
        self._caption_rows = max((len(self._lines_of(caption)) for caption in captions), default=0)
        self._status_top = self._caption_rows * face.line_height
        self._status_room = self._room
        self._legend, self._fixed = legend, list(legend.fixed)
        self._widths: list[int] = []  # of each entry of the legend, with the space after it
        self._is_legend_beside = False
        places = []
        if any(legend):  # to measure anything would load the font
            self._measure_legend()
            places = self._places(self._widths)
        rows = (places[-1].y - self._status_top) // small.line_height + 1 if places else 0
        rows = max(rows, 1 + exact_rows) if status else rows
        height = self._status_top + rows * small.line_height
        self.height = height + 2 * face.padding if height else 0

    def _measure_legend(self) -> None:
        """Find the width of each entry, and whether they all fit beside the status line."""
        small = self._small
        space, across = small.width(" "), small.swatch[0]
        if any(len(c) * across + small.width(f" {words}") > self._room for c, words in self._fixed):
            self._fixed = [
                ([c[0], *c[1:][-1:]], _BRIEFLY.get(words, words)) for c, words in self._fixed
            ]
        entries = [*self._fixed, *(([0], words) for words in self._legend.counts)]
        self._widths = [
            len(colors) * across + small.width(words) + 4 * space for colors, words in entries
        ]
        left = self._room - sum(self._widths) + 3 * space
        if entries and self.has_status and left > small.width(status_texts(*_ROOMY_STATUS)[0]):
            self._is_legend_beside, self._status_room = True, left - space

    def _places(self, widths: Sequence[int]) -> list[Box]:
        """Return the places of as many entries as fit, each with the room for its words."""
        small, places = self._small, list[Box]()
        space, row = small.width(" "), 0
        spare = self._room - sum(widths) + 3 * space
        if self._is_legend_beside:
            x = spare
        elif self.has_status:
            x = self._room  # so that it begins a row
        else:
            x = max(spare // 2, 0) if self._is_centered else 0
        for width in widths:
            if x and x + width - 3 * space > self._room:
                if row >= self._most_rows and len(places) > len(self._fixed):
                    break
                x, row = 0, row + 1
            y = self._status_top + row * small.line_height
            places.append(Box(x, y, min(width, self._room - x + space) - space, 1))
            x += width
        return places

    def shapes(self, caption: str, frame: Frame | None, left: int, top: int) -> list[Shape]:
        """Return a caption, and the status of a frame."""
        face, small = self.typeface, self._small
        x, y, shapes = left + face.padding, top + face.padding, list[Shape]()
        for row, words in enumerate(self._lines_of(caption)[: self._caption_rows]):
            indent = (self._room - face.width(words)) // 2 if self._is_centered else 0
            corner = x + indent, y + row * face.line_height
            shapes.append(Text(*corner, words, TEXT, face.size, self._is_centered))
        if self.has_status and frame:
            wordings = status_texts(frame.moment.generation, frame.population)
            fitting = (words for words in wordings if small.width(words) <= self._status_room)
            words = next(fitting, wordings[-1])
            shapes.append(Text(x, y + self._status_top, words, TEXT, small.size))
        return shapes + self.legend_shapes(frame, left, top)

    def legend_shapes(self, frame: Frame | None, left: int, top: int) -> list[Shape]:
        if not self._widths:
            return []
        small, padding, shapes = self._small, self.typeface.padding, list[Shape]()
        space, (across, down) = small.width(" "), small.swatch
        for number, ((colors, words), place) in enumerate(self._entries(frame)):
            place = place.moved(left + padding, top + padding)
            swatch = Box(place.x, place.y + (small.line_height - down) // 2, across, down)
            shapes += [Rectangle(swatch.moved(n * across, 0), c) for n, c in enumerate(colors)]
            indent = len(colors) * across + space
            is_count = number >= len(self._fixed)
            while is_count and words and small.width(words) > place.width - indent:
                words = words[:-4] + "..." if len(words) > 4 else ""
            if words:
                shapes.append(Text(place.x + indent, place.y, words, TEXT, small.size))
        return shapes

    def _entries(self, frame: Frame | None) -> Iterable[tuple[_Entry, Box]]:
        """Return the legend's entries in their places. A count of none leaves no hole."""
        entries, widths = [*self._fixed], self._widths[: len(self._fixed)]
        counts = frame.moment.legend if frame else ()
        for (color, words), width in zip(counts, self._widths[len(widths) :], strict=False):
            if words:
                entries.append(([self._legend.by_species[color]], words))
                widths.append(width)
        places = self._places(widths)
        if len(self._fixed) < len(places) < len(entries):
            entries[len(places) - 1] = [], f"and {len(entries) - len(places) + 1} more"
        return zip(entries, places, strict=False)


class BandLayer(ShapeLayer):
    """A band in its place, with a panel's own `caption` or else that of each moment."""

    is_opaque = True
    soft_colors = (TEXT,)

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
