"""Laying panels and their text out as a figure, in pixels or in characters."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from math import isqrt
from typing import TypeVar

from golrec.render.band import Band, BandLayer, legend_of
from golrec.render.chart import Chart
from golrec.render.colormap import TEXT, Colormap, FigureColormap, theme_of
from golrec.render.figure import CellLayer, Figure, FixedShapes, ShapeLayer
from golrec.render.labels import MarksLayer
from golrec.render.pixels.cells import CountsLayer, PixelCells
from golrec.render.pixels.hexagons import HexagonCells
from golrec.render.pixels.squares import SquareCells
from golrec.render.shapes import Arrow, Outline, PixelTypeface, Shape, Text, Typeface
from golrec.render.text.cells import FittedCells, GlyphCells, terminal_window
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.render.title import TitleLayer
from golrec.scene.content import USUAL_GRID, Content, Heights, Spacing
from golrec.scene.lattice import Lattice
from golrec.scene.options import TerminalOptions
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.font import Font
from golrec.util.geometry import Box, Size, Slots, ceil_div, centered_in, largest

_SMALLEST_TEXT, _LINES_ACROSS = 16, 28  # pixels to the em; ems across a square picture
_SMALL_PRINT = 0.8  # of the status line, the legend and a panel's caption, beside the figure's
_SMALLEST_PANEL_TEXT = 11  # pixels to the em, to which a panel's caption shrinks before it wraps
_WIDEST_SLOT, _LEAST_FOR_CHART = 11, 22  # ems: the most that a caption widens a slot to
_PLOT_ROWS, _TIGHT_PLOT_ROWS = 7, 5  # lines of text
_ROWS_OF_COUNTS = 2
_PHONE_SHAPE, _PHONE_CONTROLS = 1.7, (0.12, 0.18)  # of the height, at the top and the bottom
_USUAL_TERMINAL = 200, 60  # the most, for a view that the user did not give
_LEAST_FOR_TEXT = 34  # columns
_LEAST_FOR_MARKS = 64, 12  # columns and rows
_Cells = TypeVar("_Cells", bound=CellLayer)
_CELLS = {Lattice.SQUARE: SquareCells, Lattice.HEXAGONAL: HexagonCells}


class Layout:
    """The places of a figure's panels and text. With a `text_size` of 0, they are in characters.

    From the top come the panels, each with its own band if they are a grid; the chart; and the
    figure's band.
    """

    def __init__(
        self,
        content: Content,
        colormaps: Sequence[Colormap],
        captions: Sequence[str],
        text_size: int,
    ) -> None:
        """There is a colormap for each panel of the picture, and room for any of the `captions`."""
        self._content, self._colormaps, self._captions = content, colormaps, captions
        self._panel_captions, self._arrows = content.panel_captions(), content.arrow_labels()
        self._text_size, self._font = text_size, cache(Font)
        self._in_color = bool(text_size) or content.scene.terminal.colors != "none"
        themes = [colormap.theme for colormap in colormaps]
        are_alike = len({theme.dead for theme in themes}) == 1
        self._own = FigureColormap(
            replace(content.scene.look, transparent=colormaps[0].look.transparent),
            themes[0] if are_alike else theme_of(content.scene.look),
        )
        self.colormap = self._own if content.is_grid else colormaps[0]
        self.face, self._small = self.faces_of(self.colormap)
        self._em = self._small.size or 2
        self.margin, self.gutter = 0, (0, 0)
        if content.is_grid:
            self.margin = self._em * 3 // 4 if text_size else 1
            across = self.margin if text_size else 3
            if self._arrows:
                across = max(3 * self._em, *(self._small.width(f"    {n}") for n in self._arrows))
            self.gutter = across, self.margin // 2 + 1 if self._has_panel_bands else self.margin + 1

    def faces_of(self, colormap: Colormap) -> tuple[Typeface, Typeface]:
        """Return the typefaces of captions and of small print, in a panel's font."""
        if not self._text_size:
            return Typeface(), Typeface()
        face = PixelTypeface(self._font(colormap.look.font), self._text_size)
        return face, face.resized(max(_SMALLEST_TEXT - 2, round(face.size * _SMALL_PRINT)))

    def _has_status(self, colormap: Colormap) -> bool:
        status = colormap.look.status
        is_usual = not (self._text_size or self._content.scene.figure.strip)
        return is_usual if status is None else status

    @property
    def _has_panel_bands(self) -> bool:
        return any(self._panel_captions) or any(map(self._has_status, self._colormaps))

    def band(self, width: int) -> Band:
        """Return the figure's band. In a grid, each panel has its own status."""
        is_grid, faces = self._content.is_grid, (self.face, self._small)
        status = not is_grid and self._has_status(self.colormap)
        return self._band(self.colormap, faces, width, self._captions, status)

    def _band(
        self,
        colormap: Colormap,
        faces: tuple[Typeface, Typeface],
        width: int,
        captions: Sequence[str],
        status: bool,
    ) -> Band:
        # In a set height, the cells are given their room before the objects are known.
        is_set = self._text_size and self._content.scene.camera.height
        rows = _ROWS_OF_COUNTS if is_set and colormap.look.objects else 0
        legend = legend_of(colormap, self._in_color)
        return Band(faces, width, captions, status, legend, self._content.is_grid, exact_rows=rows)

    def panel_bands(self, width: int, shrink: bool = True) -> list[Band]:
        """Return the band of each panel in a grid. Their text may `shrink`, all alike, to fit."""
        size = self._small.size
        while shrink and size > _SMALLEST_PANEL_TEXT and self._widest_caption(size) > width:
            size -= 1
        # Each has room for the longest, so that their status lines are level.
        longest = max(
            self._panel_captions, key=lambda text: (text.count("\n"), len(text)), default=""
        )
        bands = []
        for caption, colormap in zip(self._panel_captions, self._colormaps, strict=False):
            face, status = self.faces_of(colormap)[1].resized(size), self._has_status(colormap)
            captions = [caption, longest] if status else [caption]
            bands.append(self._band(colormap, (face, face), width, captions, status))
        return bands

    def _widest_caption(self, size: int) -> int:
        widths = [0]
        for caption, colormap in zip(self._panel_captions, self._colormaps, strict=False):
            face = self.faces_of(colormap)[1].resized(size)
            lines = [*caption.split("\n"), *["Gen 9999  Pop 999"] * self._has_status(colormap)]
            widths.append(max(map(face.width, lines)) + 2 * face.padding)
        return max(widths)

    def panel_footer(self, width: int, shrink: bool = True) -> int:
        """Return the height of what is below a panel's cells: its frame, and its band."""
        height = max((band.height for band in self.panel_bands(width, shrink)), default=0)
        return height and height + 1

    @property
    def least_slot(self) -> int:
        """The width that the panels' captions ask for."""
        return min(self._widest_caption(self._small.size), _WIDEST_SLOT * self._em)

    @property
    def least_width(self) -> int:
        """The width of a figure whose own is not set."""
        height = self._content.scene.camera.height
        has_text = self._content.is_grid and any(self._captions)
        least = _LEAST_FOR_CHART * self._em * (self._content.scene.figure.chart or has_text)
        return max(least, height) if height and least and self._text_size else least

    def _chart(self, width: int) -> Chart | None:
        if not self._content.scene.figure.chart:
            return None
        panels = enumerate(self._content.panels, 1)
        names = [each.caption.strip() or f"Panel {number}" for number, each in panels]
        # In a set height, all that the chart takes is lost to the cells.
        is_tight = bool(self._text_size and self._content.scene.camera.height)
        size = max(_SMALLEST_TEXT - 2, round(self._small.size * _SMALL_PRINT))
        face = self._small.resized(size) if is_tight else self._small
        return Chart(face, width, names, _TIGHT_PLOT_ROWS if is_tight else _PLOT_ROWS, self.margin)

    def _phone_controls(self) -> tuple[int, int]:
        """Return the pixels at the top and the bottom that a tall picture with a title spares."""
        scene = self._content.scene
        width, height = scene.camera.width, scene.camera.height
        is_tall = self._text_size and width and height and height >= _PHONE_SHAPE * width
        has_words = any(self._captions) or self._has_panel_bands or scene.figure.chart
        has_words = has_words or any(
            mark.text or mark.on for p in self._content.panels for mark in p.scene.all_marks
        )
        top, bottom = _PHONE_CONTROLS if is_tall and scene.has_titles and has_words else (0, 0)
        return int(top * (height or 0)), int(bottom * (height or 0))

    def footer(self, width: int) -> int:
        """Return the height of all that is not the panels'."""
        chart = self._chart(width)
        below = self.band(width).height + (chart.height if chart else 0)
        return below + sum(self._phone_controls())

    def slots(self, panels: Sequence[Panel]) -> Slots:
        columns, rows = (1 + max(axis) for axis in zip(*(p.slot for p in panels), strict=True))
        return Slots(columns, rows, self.gutter)

    def margins(self, slots: Slots) -> Size:
        """Return the width and the height around the slots. A strip that wraps has a last arrow."""
        wraps = slots.columns <= len(self._arrows)
        return 2 * self.margin + self.gutter[0] * wraps, 2 * self.margin

    def room_for(self, slots: Slots, slot: Size) -> Size:
        """Return the size of all the slots with their margins, if their cells have this size."""
        width, height = slots.total((slot[0], slot[1] + self.panel_footer(slot[0])))
        across, down = self.margins(slots)
        return width + across, height + down

    def slot_in(self, slots: Slots, room: Size) -> Size:
        """Return the size of a slot's cells, if all the slots with their margins have this size."""
        across, down = self.margins(slots)
        width, height = slots.each((room[0] - across, room[1] - down))
        return width, height - self.panel_footer(width)

    def figure(
        self,
        panels: Sequence[Panel],
        size: Size,
        slot: Size,
        cells_in: Callable[[Box, int], tuple[_Cells, list[ShapeLayer]]],
    ) -> Figure[_Cells]:
        """Return the figure. `cells_in` makes a slot's cells, and what lies on them."""
        (width, height), slots = size, self.slots(panels)
        room = Box(0, self._phone_controls()[0], width, height - self.footer(width))
        bands, footer = self.panel_bands(slot[0]), self.panel_footer(slot[0])
        x, y, *_ = centered_in(self.room_for(slots, slot), room)
        grid = Box(x + self.margin, y + self.margin, *slots.total((slot[0], slot[1] + footer)))
        layers: list[_Cells | ShapeLayer] = []
        decoration: list[Shape] = []
        for number, panel in enumerate(panels):
            box = slots.box(panel.slot, grid)._replace(height=slot[1])
            cells, overlays = cells_in(box, number)
            layers += [cells, *overlays, *([self._marks(box, cells, panel)] if panel.marks else [])]
            if self._content.is_grid:
                decoration += [Outline(cells.box, self._own.faint, 1), *self._arrow(number, box)]
            if bands and bands[number].height:
                below = Box(box.x, box.bottom + 1, box.width, footer - 1)
                caption = self._panel_captions[number]
                layers.append(BandLayer(below, cells.colormap, bands[number], number, caption))
        if decoration:
            layers.insert(0, FixedShapes(Box(0, 0, *size), self._own, self._small, decoration))
        top = room.bottom
        if chart := self._chart(width):
            layers += chart.layers(Box(0, top, width, chart.height), self._own, panels)
            top += chart.height
        if self._content.scene.has_titles:
            above_band = Box(0, 0, width, top)
            layers.append(TitleLayer(above_band, self._own, self.face))
        if (band := self.band(width)).height:
            layers.append(BandLayer(Box(0, top, width, band.height), self.colormap, band))
        return Figure(width, height, self.colormap, tuple(layers), panels[0].timeline)

    def _marks(self, slot: Box, cells: CellLayer, panel: Panel) -> MarksLayer:
        """Return a panel's marks. In a grid they are as they would be in a picture of it alone."""
        face = self.faces_of(cells.colormap)[0]
        if self._content.is_grid and self._text_size:
            slot, face = cells.box, face.resized(_text_size_for(cells.box[2:]))
        return MarksLayer(slot, cells, face, panel.sightings)

    def _arrow(self, number: int, slot: Box) -> list[Shape]:
        """Return the arrow from a strip's panel to the next, under the generations that pass."""
        if (place := number % (len(self._arrows) + 1)) == len(self._arrows):
            return []
        face, words, gutter = self._small, self._arrows[place], self.gutter[0]
        inset, y = face.padding or 1.5, slot.y + slot.height // 2
        tail, tip = (slot.right + inset, y + 0.5), (slot.right + gutter - inset, y + 0.5)
        x, top = slot.right + (gutter - face.width(words)) // 2, y - face.line_height - face.gap
        return [Arrow(tail, tip, TEXT, face.stroke), Text(x, top, words, TEXT, face.size)]


def _text_size(content: Content, cells: Size) -> int:
    """Return the pixels to the em of a picture's text, which grows with it."""
    asked = content.scene.camera
    # A side that follows from one that is set would follow from the text's size too.
    if asked.height:
        cells = asked.width or asked.height * 4 // 3, asked.height
    elif asked.width:
        is_measured = content.is_grid or content.scene.figure.chart
        cells = asked.width, asked.width * 3 // 5 if is_measured else cells[1]
    return _text_size_for(cells)


def _text_size_for(pixels: Size) -> int:
    return max(_SMALLEST_TEXT, round(isqrt(pixels[0] * pixels[1]) / _LINES_ACROSS))


def pixel_figure(
    content: Content,
    panels: Sequence[Panel],
    colormaps: Sequence[Colormap],
    captions: Sequence[str],
) -> Figure[PixelCells]:
    """Return the figure of a picture, with each panel's cells centred in its slot."""
    asked, cells = content.scene.camera, largest((panel.width, panel.height) for panel in panels)
    columns, rows = largest((column + 1, row + 1) for column, row in (p.slot for p in panels))
    text_size = _text_size(content, (columns * cells[0], rows * cells[1]))
    layout = Layout(content, colormaps, captions, text_size)
    slots, slot = layout.slots(panels), (max(cells[0], layout.least_slot), cells[1])
    width = asked.width or max(layout.room_for(slots, slot)[0], layout.least_width)
    if asked.width or not content.is_grid:
        slot = layout.slot_in(slots, (width, 0))[0], slot[1]
    height = asked.height or layout.room_for(slots, slot)[1] + layout.footer(width)
    limits.check_canvas(width, height)
    if not content.is_grid:  # its labels may use the whole picture
        slot = width, height - layout.footer(width)
    elif slot[0] < cells[0] or layout.room_for(slots, slot)[1] + layout.footer(width) > height:
        raise InputError("the panels do not fit the picture; give a larger --width or --height")

    def cells_in(box: Box, number: int) -> tuple[PixelCells, list[ShapeLayer]]:
        panel, colormap = panels[number], colormaps[number]
        place = centered_in((panel.width, panel.height), box)
        layer = _CELLS[panel.lattice](place, colormap, number, panel)
        face = layout.faces_of(colormap)[0]
        return layer, [CountsLayer(layer, face)] if panel.look.counts else []

    return layout.figure(panels, (width, height), slot, cells_in)


def terminal_spacing_of(content: Content, colormaps: Sequence[Colormap]) -> Spacing:
    """Return the dots that a terminal has, if that is set, and about how many its text takes."""
    if not (term := content.scene.terminal.term):
        return Spacing()
    layout = Layout(content, colormaps, content.scene.captions, 0)
    in_dots = GLYPH_SETS[content.scene.terminal.glyphs].dots_in
    footer, panel_footer = (
        Heights(((0, in_dots(1, rows)[1]),))
        for rows in (layout.footer(term[0]), layout.panel_footer(layout.least_slot))
    )
    return Spacing(footer, panel_footer, in_dots(1, 1)[0], in_dots(*layout.gutter), in_dots(*term))


def spacing_of(content: Content, colormaps: Sequence[Colormap]) -> Spacing:
    """Return the pixels that a picture's text and gutters take, for the director to leave free."""
    asked = content.scene.camera
    layout = Layout(content, colormaps, content.scene.captions, _text_size(content, USUAL_GRID))
    spacing = Spacing(margin=layout.margin, gutter=layout.gutter, size=(asked.width, asked.height))
    if not asked.height:  # the picture is then as high as it must be
        return spacing

    def footer(width: int) -> tuple[int, object]:
        width = width if asked.width else max(width, layout.least_width)
        return layout.footer(width), layout.band(width).is_brief

    def panel_footer(width: int) -> tuple[int, object]:
        width = width if asked.width else layout.least_slot
        forms = [(band.height, band.is_brief) for band in layout.panel_bands(width, shrink=False)]
        return layout.panel_footer(width, shrink=False), forms

    is_known = asked.width or content.is_grid
    return spacing._replace(
        footer=Heights(((0, footer(asked.width or 0)[0]),))
        if is_known
        else _heights(footer, asked.height),
        panel_footer=_heights(panel_footer, asked.height),
    )


def _heights(form_at: Callable[[int], tuple[int, object]], most: int) -> Heights:
    """Return the heights that come first in `form_at`, for any width.

    Text never takes more rows in more room, unless it changes its form. So the steps are found by
    bisection, from the widest picture down to one in which the text is higher than the `most`.
    """
    steps, width = [], limits.CANVAS_SIDE
    while width > 0:
        form = form_at(width)
        if form[0] >= most or form == form_at(1):
            width = 0
        else:
            width = bisect_left(range(width), True, 1, key=lambda at: form_at(at) == form)
        steps.append((width, form[0]))
        width -= 1
    return Heights(tuple(reversed(steps)))


def text_figure(
    content: Content,
    panels: Sequence[Panel],
    colormaps: Sequence[Colormap],
    captions: Sequence[str],
    cells_type: type[FittedCells] = FittedCells,
) -> Figure[GlyphCells]:
    """Return the figure of a terminal, with each panel's cells filling its slot."""
    layout, terminal = Layout(content, colormaps, captions, 0), content.scene.terminal
    width, height = size = terminal.term or _terminal_size(layout, panels, captions, terminal)
    slot = layout.slot_in(layout.slots(panels), (width, height - layout.footer(width)))
    if min(slot) < 1:
        side = "column" if slot[0] < 1 else "row"
        advice = "another --across" if content.is_grid else "--no-status"
        raise InputError(f"--term leaves no {side} for the cells; add {side}s, or give {advice}")

    def cells_in(box: Box, number: int) -> tuple[GlyphCells, list[ShapeLayer]]:
        return cells_type(box, colormaps[number], number, panels[number], terminal), []

    return layout.figure(panels, size, slot, cells_in)


def _terminal_size(
    layout: Layout, panels: Sequence[Panel], captions: Sequence[str], terminal: TerminalOptions
) -> Size:
    """Return just enough columns and rows for each panel's widest view."""
    slots, glyph_set = layout.slots(panels), GLYPH_SETS[terminal.glyphs]
    windows = (terminal_window(p, max(p.camera_stops, key=lambda stop: stop.width)) for p in panels)
    dots = largest((box.width // dot, box.height // dot) for box, dot in windows)
    are_set = all(panel.is_view_set and len(panel.camera_stops) == 1 for panel in panels)
    most = (limits.TERMINAL_SIDE,) * 2 if are_set else _USUAL_TERMINAL
    has_text = layout.colormap.look.status is not False or any(captions)
    has_titles = any(segment.title for segment in panels[0].timeline.segments)
    least = max(_LEAST_FOR_TEXT if has_text or has_titles else 1, layout.least_width), 1
    least = largest([least, _LEAST_FOR_MARKS]) if any(panel.marks for panel in panels) else least
    columns = most[0]
    for _ in range(2):  # the text's rows depend on the columns, which depend on the rows left
        free = largest([layout.slot_in(slots, (most[0], most[1] - layout.footer(columns))), (1, 1)])
        pooling = max(map(ceil_div, dots, glyph_set.dots_in(*free)))
        across, down = glyph_set.size_for(*(ceil_div(side, pooling) for side in dots))
        slot = max(across, min(layout.least_slot, free[0])), down
        columns, rows = largest([layout.room_for(slots, slot), least])
    rows += layout.footer(columns)
    limits.check(rows, limits.TERMINAL_SIDE, "rows in the terminal", "shorten the caption")
    return columns, rows
