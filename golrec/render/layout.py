"""Laying panels and their text out as a figure, in pixels or in characters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from golrec.render.band import Band, BandLayer, legend_of
from golrec.render.colormap import TEXT, Colormap, FigureColormap, theme_of
from golrec.render.elements import Centered, Column, Element, Leaf, Overlay, Row, padded, with_gaps
from golrec.render.figure import CellLayer, Figure, FixedShapes, ShapeLayer
from golrec.render.shapes import Arrow, Outline, PixelTypeface, Shape, Text, Typeface
from golrec.scene.content import Content
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import under
from golrec.util.font import Font
from golrec.util.geometry import Box, Size

if TYPE_CHECKING:
    from golrec.render.chart import Chart

_SMALLEST_TEXT, _LINES_ACROSS = 16, 28  # pixels to the em; ems across a square picture
_SMALL_PRINT = 0.8  # of the status line, the legend and a panel's caption, beside the figure's
_SMALLEST_PRINT, _SMALLEST_PANEL_TEXT = 14, 11  # pixels to the em; a caption shrinks, then wraps
_WIDEST_SLOT = 11  # ems: the most that a caption widens a slot to
_LEAST_FOR_CHART = 22  # ems, also for the caption of a grid
_PLOT_ROWS, _TIGHT_PLOT_ROWS = 7, 5  # lines of text
_ROWS_OF_COUNTS = 2
_PHONE_SHAPE = 1.7  # times higher than wide
_PHONE_TOP, _PHONE_BOTTOM = 0.12, 0.18  # of the height, where apps have their controls
_ARROW_INSET_IN_COLUMNS = 1.5
_ROOMY_STATUS = "Gen 9999  Pop 999"

_Cells = TypeVar("_Cells", bound=CellLayer)


def text_size_for(pixels: Size) -> int:
    """Return the pixels to the em of the text in a picture of this size."""
    width, height = pixels
    return max(_SMALLEST_TEXT, round(isqrt(width * height) / _LINES_ACROSS))


class _Slot(NamedTuple):
    """What a leaf holds for a panel's cells, and all that lies on them."""

    number: int


class _Arrow(NamedTuple):
    """What a leaf holds between two panels of a strip."""

    words: str  # the generations that pass


# Any other leaf holds a function like this.
_LayerMaker = Callable[[Box], Iterable[ShapeLayer]]


class Layout:
    """The tree of a figure's elements. With a `text_size` of 0, it is in characters.

    From the top come the panels, each with its own band if they are a grid; the chart; and the
    figure's band. The director asks it for the `room`, and then it makes the `figure`.
    """

    def __init__(
        self,
        content: Content,
        colormaps: Sequence[Colormap],
        captions: Sequence[str],
        text_size: int,
    ) -> None:
        """There is a colormap for each panel of the picture, and room for any of the `captions`."""
        self._content, self._scene = content, content.scene
        self._colormaps, self._captions = colormaps, captions
        self._panel_captions = content.panel_captions()
        self._text_size, self._font = text_size, cache(Font)
        self._has_set_height = bool(text_size and self._scene.camera.height)
        self.colormap = self._own_colormap if content.is_grid else colormaps[0]
        self.face, self._small = self.faces_of(self.colormap)
        self._em = self._small.size or 2
        self._margin = 0
        if content.is_grid:
            self._margin = self._em * 3 // 4 if text_size else 1
        # Measuring asks for these again and again.
        self._band, self._chart = cache(self._new_band), cache(self._new_chart)
        self._panel_bands, self._caption_width = cache(self._new_panel_bands), cache(self._widest)

    def tree(self, across: int, cells: Size, fills: bool = True) -> Element:
        """Return the elements, for slots of at least this size.

        Unless it `fills` the picture, a grid keeps together in the middle.
        """
        scene = self._scene
        panels: Element = Leaf(_Slot(0), *cells, stretches=True)
        if self._content.is_grid:
            panels = padded(self._grid(across, cells), self._margin)
            if not fills:
                panels = Centered(panels, fills_width=bool(scene.camera.width))
        least = _LEAST_FOR_CHART * self._em
        if self._has_set_height:
            least = max(least, scene.camera.height or 0)
        top, bottom = self._phone_controls()
        upper = [Leaf(height=top), panels]
        if scene.figure.chart:
            upper.append(Leaf("chart", least, lambda width: self._chart(width).height))
        titles = [Leaf(self._title_layers)] if scene.has_titles else []
        band_width = least if self._content.is_grid and any(self._captions) else 0
        band = Leaf(self._band_layers, band_width, lambda width: self._band(width).height)
        return Column(Overlay(Column(*upper), *titles), band, Leaf(height=bottom))

    def room(
        self, across: int, width: int | None, height: int | None, cells_width: int = 0
    ) -> Size:
        """Return the size of a panel's slot, in a picture of this size.

        Without a `width`, the picture is as wide as its text and `cells_width` make it.
        """
        tree = self.tree(across, (max(cells_width, self.least_slot_width), 0))
        width = width or tree.width
        placed = tree.place(Box(0, 0, width, height or tree.height_at(width)))
        return next(box.size for held, box in placed if isinstance(held, _Slot))

    def figure(
        self,
        panels: Sequence[Panel],
        tree: Element,
        size: Size,
        cells_in: Callable[[Box, int], tuple[_Cells, list[ShapeLayer]]],
    ) -> Figure[_Cells]:
        """Return the figure. `cells_in` makes a slot's cells, and what lies on them."""
        layers: list[_Cells | ShapeLayer] = []
        frames_and_arrows: list[Shape] = []
        for held, box in tree.place(Box(0, 0, *size)):
            if isinstance(held, _Slot):
                cells, over_cells = cells_in(box, held.number)
                layers += [cells, *over_cells, *self._mark_layers(box, cells, panels[held.number])]
                if self._content.is_grid:
                    frames_and_arrows.append(Outline(cells.box, self._own_colormap.faint, 1))
            elif isinstance(held, _Arrow):
                frames_and_arrows += self._arrow_shapes(box, held.words)
            elif held == "chart":
                layers += self._chart(box.width).layers(
                    box, self._own_colormap, panels, self._colormaps
                )
            else:
                layers += held(box)
        if frames_and_arrows:
            whole = Box(0, 0, *size)
            layers.insert(0, FixedShapes(whole, self._own_colormap, self._small, frames_and_arrows))
        return Figure(*size, self.colormap, tuple(layers), panels[0].timeline)

    # Colours and typefaces.

    @cached_property
    def _own_colormap(self) -> FigureColormap:
        """The colours of all that is no panel's."""
        first, look = self._colormaps[0], self._scene.look
        are_alike = all(each.theme.dead == first.theme.dead for each in self._colormaps)
        theme = first.theme if are_alike else theme_of(look)
        return FigureColormap(look._replace(transparent=first.look.transparent), theme)

    def faces_of(self, colormap: Colormap) -> tuple[Typeface, Typeface]:
        """Return the typefaces of captions and of small print, in a panel's font."""
        if not self._text_size:
            return Typeface(), Typeface()
        face = PixelTypeface(self._font(colormap.look.font), self._text_size)
        return face, _smaller(face)

    # A grid of panels.

    def _grid(self, across: int, cells: Size) -> Element:
        """Return the panels in rows. Each strip begins a row."""
        strip, count = self._scene.figure.strip, len(self._colormaps)
        arrows = [_Arrow(f"{later - earlier:,}") for earlier, later in pairwise(strip)]
        gutter = self._margin if self._text_size else 3
        if arrows:
            gutter = max(3 * self._em, *(self._small.width(f"    {a.words}") for a in arrows))
        run = len(strip) or count
        gutters = across if strip and across < run else across - 1  # a strip goes on past its row
        blank, rows = Leaf(stretches=True), list[Element]()
        for first in range(0, count, run):
            for start in range(0, run, across):
                slots, bands = list[Element](), list[Element]()
                for column, place in enumerate(range(start, start + across)):
                    number = first + place
                    is_used = place < run
                    slots.append(Leaf(_Slot(number), *cells, stretches=True) if is_used else blank)
                    bands.append(self._panel_band(number) if is_used else blank)
                    if column < gutters:
                        slots.append(Leaf(arrows[place] if place < len(arrows) else None, gutter))
                        bands.append(Leaf(width=gutter))
                rows.append(Column(Row(*slots, stretches=True), Row(*bands)))
        gap = self._margin // 2 if self._has_panel_bands else self._margin
        return Column(*with_gaps(rows, Leaf(height=gap + 1)))

    def _panel_band(self, number: int) -> Element:
        """Return a panel's band, below the line of its frame. All are as high as the highest."""

        def height_at(width: int) -> int:
            highest = self._panel_bands(width)[1]
            return highest + 1 if highest else 0

        return Leaf(partial(self._panel_band_layers, number), 0, height_at, stretches=True)

    def _panel_band_layers(self, number: int, box: Box) -> list[ShapeLayer]:
        band = self._panel_bands(box.width)[0][number]
        below_frame = Box(box.x, box.y + 1, box.width, box.height - 1)
        colormap, caption = self._colormaps[number], self._panel_captions[number]
        return [BandLayer(below_frame, colormap, band, number, caption)] if band.height else []

    def _new_panel_bands(self, width: int) -> tuple[list[Band], int]:
        """Return each panel's band, and the greatest height. Their text shrinks, alike, to fit."""
        size = self._small.size
        while size > _SMALLEST_PANEL_TEXT and self._caption_width(size) > width:
            size -= 1
        # Each has room for the longest, so that their status lines are level.
        longest = max(self._panel_captions, key=lambda text: (text.count("\n"), len(text)))
        bands = []
        for caption, colormap in zip(self._panel_captions, self._colormaps, strict=True):
            face, status = self.faces_of(colormap)[1].resized(size), self._has_status(colormap)
            captions = [caption, longest] if status else [caption]
            bands.append(self._band_of(colormap, (face, face), width, captions, status))
        return bands, max(band.height for band in bands)

    def _widest(self, size: int) -> int:
        """Return the width of the panels' longest line of text, at a size."""
        widths = [0]
        for caption, colormap in zip(self._panel_captions, self._colormaps, strict=False):
            face = self.faces_of(colormap)[1].resized(size)
            lines = [*caption.split("\n"), _ROOMY_STATUS if self._has_status(colormap) else ""]
            widths.append(max(map(face.width, lines)) + 2 * face.padding)
        return max(widths)

    @property
    def least_slot_width(self) -> int:
        """The width that the panels' captions ask for."""
        return min(self._caption_width(self._small.size), _WIDEST_SLOT * self._em)

    @property
    def _has_panel_bands(self) -> bool:
        return any(self._panel_captions) or any(map(self._has_status, self._colormaps))

    def _arrow_shapes(self, gutter: Box, words: str) -> list[Shape]:
        face, y = self._small, gutter.center[1]
        inset = face.padding if self._text_size else _ARROW_INSET_IN_COLUMNS
        tail, tip = (gutter.x + inset, y + 0.5), (gutter.right - inset, y + 0.5)
        x, top = gutter.x + (gutter.width - face.width(words)) // 2, y - face.line_height - face.gap
        return [Arrow(tail, tip, TEXT, face.stroke), Text(x, top, words, TEXT, face.size)]

    # What lies over the cells and below them. Few pictures have these, so they are imported late.

    def _mark_layers(self, slot: Box, cells: CellLayer, panel: Panel) -> list[ShapeLayer]:
        """Return a panel's marks. In a grid they are as they would be in a picture of it alone."""
        if not panel.marks:
            return []
        from golrec.render.marks import MarksLayer

        face = self.faces_of(cells.colormap)[0]
        if self._content.is_grid and self._text_size:
            slot, face = cells.box, face.resized(text_size_for(cells.box.size))
        return [MarksLayer(slot, cells, face, panel.sightings)]

    def _title_layers(self, box: Box) -> list[ShapeLayer]:
        from golrec.render.title import TitleLayer

        return [TitleLayer(box, self._own_colormap, self.face)]

    def _new_chart(self, width: int) -> Chart:
        from golrec.render.chart import Chart

        worlds, names = self._content.panels, []
        for number, world in enumerate(worlds, 1):
            lead = (world.caption.strip() or f"Panel {number}") if len(worlds) > 1 else ""
            names += [", ".join(filter(None, (lead, name))) for name in world.chart_lines.values()]
        with under("chart"):
            limits.check(len(names), limits.CHART_LINES, "lines in a chart")
        if self._has_set_height:  # all that the chart takes is then lost to the cells
            return Chart(_smaller(self._small), width, names, _TIGHT_PLOT_ROWS, self._margin)
        return Chart(self._small, width, names, _PLOT_ROWS, self._margin)

    def _new_band(self, width: int) -> Band:
        """Return the figure's band. In a grid, each panel has its own status."""
        status = not self._content.is_grid and self._has_status(self.colormap)
        return self._band_of(self.colormap, (self.face, self._small), width, self._captions, status)

    def _band_layers(self, box: Box) -> list[ShapeLayer]:
        return [BandLayer(box, self.colormap, self._band(box.width))] if box.height else []

    def _band_of(
        self,
        colormap: Colormap,
        faces: tuple[Typeface, Typeface],
        width: int,
        captions: Sequence[str],
        status: bool,
    ) -> Band:
        # In a set height, the cells are given their room before the objects are known.
        rows = _ROWS_OF_COUNTS if self._has_set_height and colormap.look.objects else 0
        in_color = bool(self._text_size) or self._scene.terminal.colors != "none"
        legend = legend_of(colormap, in_color)
        return Band(faces, width, captions, status, legend, self._content.is_grid, exact_rows=rows)

    def _has_status(self, colormap: Colormap) -> bool:
        look, figure = colormap.look, self._scene.figure
        if look.status is not None:
            return look.status
        needs_legend = bool(look.state_names) and not figure.chart
        return needs_legend or not (self._text_size or figure.strip)

    def _phone_controls(self) -> tuple[int, int]:
        """Return the pixels at the top and the bottom that a tall picture with a title spares."""
        scene, width, height = self._scene, self._scene.camera.width, self._scene.camera.height
        if not (scene.has_titles and self._text_size and width and height):
            return 0, 0
        marks = (mark for panel in self._content.panels for mark in panel.scene.all_marks)
        has_labels = any(mark.text or mark.on for mark in marks)
        has_words = has_labels or any(self._captions) or self._has_panel_bands or scene.figure.chart
        if has_words and height >= _PHONE_SHAPE * width:
            return int(_PHONE_TOP * height), int(_PHONE_BOTTOM * height)
        return 0, 0


def _smaller(face: Typeface) -> Typeface:
    return face.resized(max(_SMALLEST_PRINT, round(face.size * _SMALL_PRINT)))
