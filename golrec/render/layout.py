"""Laying panels and their text out as a figure, in pixels or in characters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from math import isqrt
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from golrec.render.band import Band, BandLayer, Faces, Legend, legend_of
from golrec.render.colormap import TEXT, Colormap, FigureColormap
from golrec.render.colors import theme_of
from golrec.render.elements import Centered, Column, Element, Leaf, Overlay, Row, padded
from golrec.render.figure import CellLayer, Figure, FixedShapes, ShapeLayer, Slot
from golrec.render.shapes import Arrow, GridLine, Outline, PixelTypeface, Shape, Text, Typeface
from golrec.scene.content import Content
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import under
from golrec.util.font import Font
from golrec.util.geometry import Box, Size, largest

if TYPE_CHECKING:
    from golrec.render.chart import Chart
    from golrec.render.insets import Insets

_SMALLEST_TEXT, _LINES_ACROSS = 16, 28  # pixels to the em; ems across a square picture
_SMALL_PRINT = 0.8  # of the status line, the legend and a panel's caption, beside the figure's
_SMALLEST_PRINT, _SMALLEST_PANEL_TEXT = 14, 11  # pixels to the em; a caption shrinks, then wraps
_WIDEST_SLOT = 11  # ems: the most that a caption widens a slot to
_LEAST_FOR_CHART = 22  # ems, also for the caption of a grid
_PLOT_ROWS, _TIGHT_PLOT_ROWS = 7, 5  # lines of text
_ROWS_OF_COUNTS, _ROWS_OF_AN_ARROW = 2, 3
_PHONE_SHAPE = 1.7  # times higher than wide
_PHONE_TOP, _PHONE_BOTTOM = 0.12, 0.18  # of the height, where apps have their controls
_ARROW_INSET_IN_COLUMNS = 1.5
_ROOMY_STATUS = "Gen 9999  Pop 999"

_Cells = TypeVar("_Cells", bound=CellLayer)


def text_size_for(pixels: Size) -> int:
    """Return the pixels to the em of the text in a picture of this size."""
    width, height = pixels
    return max(_SMALLEST_TEXT, round(isqrt(width * height) / _LINES_ACROSS))


class _Arrow(NamedTuple):
    """What a leaf holds between two panels of a strip."""

    words: str  # the generations that pass
    points_down: bool = False


class Layout:
    """The tree of a figure's elements. With a `text_size` of 0, it is in characters.

    From the top come the panels, each with its insets and its own band if they are a grid; the
    chart; and the figure's band. The director asks it for the `room`; then it makes the `figure`.
    A leaf holds a `Slot`, an `_Arrow`, "chart", or else a function from its box to its layers.
    """

    def __init__(self, content: Content, colormaps: Sequence[Colormap], text_size: int) -> None:
        """There is a colormap for each panel of the picture."""
        self._content, self._scene = content, content.scene
        self._colormaps, self._captions = colormaps[: content.panel_count], content.captions
        self._is_tight = bool(text_size) and self._scene.figure.fit == "tight"
        self._panel_captions = content.panel_captions()
        self._text_size, self._font = text_size, cache(Font)
        self._has_set_height = bool(text_size and self._scene.camera.height)
        self.colormap = self._own_colormap if content.is_grid else colormaps[0]
        self.face, self._small = self.faces_of(self.colormap)
        self._em = self._small.size or 2
        self._margin = 0
        if content.is_grid:
            self._margin = self._em * 3 // 4 if text_size else 1
        self._insets: Insets | None = None
        if text_size and content.insets:
            from golrec.render import insets

            faces = [self.faces_of(colormap)[1] for colormap in self._colormaps]
            self._insets = insets.Insets(content, self._colormaps, faces, self._margin)
        # Measuring asks for these again and again.
        self._band, self._chart = cache(self._new_band), cache(self._new_chart)
        self._panel_bands, self._caption_width = cache(self._new_panel_bands), cache(self._widest)

    def tree(
        self, across: int, cells: Size, fills: bool = True, own_sizes: Sequence[Size] = ()
    ) -> Element:
        """Return the elements, for slots of at least this size.

        Unless it `fills` the picture, a grid keeps together in the middle. The panels' `own_sizes`
        come with those of their insets, as far as they are known.
        """
        scene = self._scene
        panels: Element = Leaf(Slot(0), *cells, stretches=True)
        if self._content.is_grid:
            panels = padded(self._grid(across, cells, own_sizes), self._margin)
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
        return next(box.size for held, box in placed if isinstance(held, Slot))

    def slot_for(self, panels: Sequence[Size]) -> Size:
        """Return the size of a slot that holds any of these panels, over its caption."""
        width, height = largest(panels[: self._content.panel_count])
        return max(width, self.least_slot_width), height

    def inset_room(self, across: int, panels: Sequence[Size]) -> list[Size]:
        """Return the size of each inset's slot, by panels of these sizes; 0 where it is free."""
        tree, asked = self.tree(across, self.slot_for(panels), own_sizes=panels), self._scene.camera
        width = asked.width or tree.width
        placed = tree.place(Box(0, 0, width, asked.height or tree.height_at(width)))
        slots = {held.number: box.size for held, box in placed if isinstance(held, Slot)}
        rooms = [slots[number] for number in range(len(panels), len(slots))]
        if self._insets and self._insets.are_beside(self.slot_for(panels)) and not asked.width:
            return [(0, height) for _, height in rooms]
        return rooms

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
        whole, count = Box(0, 0, *size), self._content.panel_count
        for held, box in tree.place(whole):
            if isinstance(held, Slot):
                cells, over_cells = cells_in(box, held.number)
                layers += [cells, *over_cells, *self._mark_layers(box, cells, panels[held.number])]
                if held.number < count:  # an inset has a frame of its own
                    closing = self._closing_layers(cells, panels[held.number])
                    layers += closing
                    if self._content.is_grid:
                        closed = closing[0].box if closing else cells.box
                        frames_and_arrows.append(Outline(closed, self._own_colormap.faint, 1))
            elif isinstance(held, _Arrow):
                frames_and_arrows += self._arrow_shapes(box, held)
            elif held == "chart":
                chart = self._chart(box.width)
                layers += chart.layers(box, self._own_colormap, panels[:count], self._colormaps[0])
            else:
                layers += held(box)
        if self._insets:
            layers.append(self._insets.links(whole, self._own_colormap, layers))
        if frames_and_arrows:
            layers.insert(0, FixedShapes(whole, self._own_colormap, self._small, frames_and_arrows))
        return Figure(*size, self.colormap, tuple(layers), panels[0].timeline)

    def _closing_layers(self, cells: CellLayer, panel: Panel) -> list[ShapeLayer]:
        """Return the lines that close a grid at its top and left, outside it if there is room."""
        if not (cells.has_open_grid and (self._content.is_grid or panel.closes_grid)):
            return []
        box = cells.box
        closed = Box.from_edges(max(box.x - 1, 0), max(box.y - 1, 0), box.right, box.bottom)
        colormap = FigureColormap(cells.colormap.look, cells.colormap.theme)
        sides = closed._replace(height=1), closed._replace(width=1)
        lines = (GridLine(side, colormap.grid) for side in sides)
        layer = FixedShapes(closed, colormap, self._small, lines)
        layer.is_fixed = closed.x < box.x and closed.y < box.y
        return [layer]

    # Colours and typefaces.

    @cached_property
    def _own_colormap(self) -> FigureColormap:
        """The colours of all that is no panel's."""
        first, look = self._colormaps[0], self._scene.look
        are_alike = all(each.theme.dead == first.theme.dead for each in self._colormaps)
        theme = first.theme if are_alike else theme_of(look)
        return FigureColormap(look._replace(transparent=first.look.transparent), theme)

    def faces_of(self, colormap: Colormap) -> Faces:
        """Return the typefaces of captions and of small print, in a panel's font."""
        if not self._text_size:
            return Typeface(), Typeface()
        face = PixelTypeface(self._font(colormap.look.font), self._text_size)
        return face, _smaller(face)

    # A grid of panels.

    def _grid(self, across: int, cells: Size, own_sizes: Sequence[Size]) -> Element:
        """Return the panels in rows, with the arrows of a strip between them."""
        rows: list[Element] = []
        gap = self._margin // 2 if self._has_panel_bands else self._margin
        for numbers in self._content.rows(across):
            rows.append(self._row(numbers, across, cells, own_sizes))
            if across == 1 and (arrow := self._arrow_after(numbers[0])):
                height = _ROWS_OF_AN_ARROW * self._small.line_height
                rows.append(Leaf(arrow._replace(points_down=True), height=height))
            else:
                rows.append(Leaf(height=gap + 1))
        return Column(*rows[:-1])

    def _row(self, numbers: range, across: int, cells: Size, own_sizes: Sequence[Size]) -> Element:
        """Return a row of panels, over one of their insets and one of their bands."""
        is_tight = self._is_tight and bool(own_sizes)
        goes_on = 1 < across < len(self._scene.figure.strip)  # a strip, past the end of its rows
        places = len(numbers) if is_tight else across
        space, blank = Leaf(width=self._gutter), Leaf(stretches=True)
        columns: list[Sequence[Element]] = []
        for number in range(numbers.start, numbers.start + places):
            if number not in numbers:
                columns += (blank, blank, blank), (space, space, space)
                continue
            size = self._tight_slot(number, own_sizes[number]) if is_tight else cells
            parts = *self._with_insets(number, across, size, own_sizes), self._panel_band(number)
            widest = Leaf(width=max(part.width for part in parts))
            columns.append([Row(Column(widest, part), stretches=not is_tight) for part in parts])
            columns.append((Leaf(self._arrow_after(number), self._gutter), space, space))
        slots, insets, bands = zip(*(columns if goes_on else columns[:-1]), strict=True)
        return Column(Row(*slots, stretches=True), Row(*insets), Row(*bands))

    def _with_insets(
        self, number: int, across: int, cells: Size, own_sizes: Sequence[Size]
    ) -> tuple[Element, Element]:
        """Return a panel's slot with any insets that stand beside it, and those below it."""
        slot, nothing = Leaf(Slot(number), *cells, stretches=True), Leaf(stretches=True)
        if not (self._insets and self._insets.of(number)):
            return slot, nothing
        if self._insets.are_beside(cells):
            return Row(slot, self._insets.column(number, own_sizes), stretches=True), nothing
        return slot, self._insets.row(number, across, own_sizes)

    def _tight_slot(self, number: int, cells: Size) -> Size:
        """Return the size of a slot for one panel alone, over its caption."""
        for_caption = min(self._text_width(number, self._small.size), self.least_slot_width)
        return max(cells[0], for_caption), cells[1]

    def _arrow_after(self, number: int) -> _Arrow | None:
        """Return the arrow from a panel of a strip to the next, if there is one."""
        strip = self._scene.figure.strip
        place = number % self._content.panels_per_world
        return _Arrow(f"{strip[place + 1] - strip[place]:,}") if place + 1 < len(strip) else None

    @cached_property
    def _gutter(self) -> int:
        """The width between two panels."""
        if arrows := [*filter(None, map(self._arrow_after, range(self._content.panels_per_world)))]:
            return max(3 * self._em, *(self._small.width(f"    {a.words}") for a in arrows))
        return self._margin if self._text_size else 3

    def _panel_band(self, number: int) -> Element:
        """Return a panel's band, below the line of its frame. All are as high as the highest."""

        def height_at(width: int) -> int:
            bands, highest = self._panel_bands(width)
            height = bands[number].height if self._is_tight else highest
            return height + 1 if height else 0

        return Leaf(partial(self._panel_band_layers, number), 0, height_at, stretches=True)

    def _panel_band_layers(self, number: int, box: Box) -> list[ShapeLayer]:
        band = self._panel_bands(box.width)[0][number]
        below_frame = Box(box.x, box.y + 1, box.width, box.height - 1)
        colormap, caption = self._colormaps[number], self._panel_captions[number]
        return [BandLayer(below_frame, colormap, band, number, caption)] if band.height else []

    def _new_panel_bands(self, width: int) -> tuple[list[Band], int]:
        """Return each panel's band, and the greatest height. Their text shrinks, alike, to fit."""
        size = self._small.size
        smallest = size if self._is_tight else _SMALLEST_PANEL_TEXT  # tight ones differ in width
        while size > smallest and self._caption_width(size) > width:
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
        numbers = range(len(self._panel_captions))
        return max((self._text_width(number, size) for number in numbers), default=0)

    def _text_width(self, number: int, size: int) -> int:
        colormap = self._colormaps[number]
        face, status = self.faces_of(colormap)[1].resized(size), self._has_status(colormap)
        lines = [*self._panel_captions[number].split("\n"), _ROOMY_STATUS if status else ""]
        return max(map(face.width, lines)) + 2 * face.padding

    @property
    def least_slot_width(self) -> int:
        """The width that the panels' captions ask for."""
        return min(self._caption_width(self._small.size), _WIDEST_SLOT * self._em)

    @property
    def _has_panel_bands(self) -> bool:
        return any(self._panel_captions) or any(map(self._has_status, self._colormaps))

    def _arrow_shapes(self, gutter: Box, arrow: _Arrow) -> list[Shape]:
        face, words, (x, y) = self._small, arrow.words, gutter.center
        if arrow.points_down:
            ends = (x + 0.5, gutter.y + face.padding), (x + 0.5, gutter.bottom - face.padding)
            beside = Text(x + self._em, y - face.line_height // 2, words, TEXT, face.size)
            return [Arrow(*ends, TEXT, face.stroke), beside]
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
        faces = self.face, self._small
        if self._has_shared_legend:
            legend = Legend(self._legend_of(self._colormaps[0]).fixed)
            return Band(faces, width, self._captions, False, legend, is_centered=True)
        return self._band_of(self.colormap, faces, width, self._captions, status)

    def _band_layers(self, box: Box) -> list[ShapeLayer]:
        colormap = self._colormaps[0] if self._has_shared_legend else self.colormap
        return [BandLayer(box, colormap, self._band(box.width))] if box.height else []

    @cached_property
    def _has_shared_legend(self) -> bool:
        """Whether it is a strip whose colours are explained once, below all its panels."""
        first = self._colormaps[0]
        is_one_look = all(each.look == first.look for each in self._colormaps)
        has_legend = self._has_status(first) and self._legend_of(first).fixed
        return bool(self._scene.figure.strip and is_one_look and has_legend)

    def _legend_of(self, colormap: Colormap) -> Legend:
        return legend_of(colormap, bool(self._text_size) or self._scene.terminal.colors != "none")

    def _band_of(
        self, colormap: Colormap, faces: Faces, width: int, captions: Sequence[str], status: bool
    ) -> Band:
        # In a set height, the cells are given their room before the objects are known.
        rows = _ROWS_OF_COUNTS if self._has_set_height and colormap.look.objects else 0
        legend = self._legend_of(colormap) if status else Legend()
        if self._has_shared_legend:
            legend = legend._replace(fixed=())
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
