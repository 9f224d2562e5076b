"""Laying panels and their text out as a figure, in pixels or in characters."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from math import isqrt
from typing import NamedTuple

from golrec.render.band import Band, BandLayer, legend_of
from golrec.render.colormap import Colormap
from golrec.render.figure import Figure, ShapeLayer
from golrec.render.labels import MarksLayer
from golrec.render.pixels.cells import CountsLayer, PixelCells
from golrec.render.pixels.hexagons import HexagonCells
from golrec.render.pixels.squares import SquareCells
from golrec.render.shapes import PixelTypeface, Typeface
from golrec.render.text.cells import FittedCells, GlyphCells, terminal_window
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.scene.lattice import Lattice
from golrec.scene.options import CameraOptions, TerminalOptions
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.font import Font
from golrec.util.geometry import Box, ceil_div

_SMALLEST_TEXT, _LINES_ACROSS = 16, 28  # pixels to the em; ems across a square picture
_SMALL_PRINT = 0.8  # of the status line and the legend, beside a caption
_GUTTER, _TEXT_GUTTER = (12, 12), (2, 1)  # between panels, in pixels and in characters
_USUAL_TERMINAL = 200, 60  # the most, for a view that the user did not give
_LEAST_FOR_TEXT = 34  # columns
_LEAST_FOR_MARKS = 64, 12  # columns and rows
_CELLS = {Lattice.SQUARE: SquareCells, Lattice.HEXAGONAL: HexagonCells}

Size = tuple[int, int]


class Slots(NamedTuple):
    """Equal boxes in columns and rows, with gutters between them."""

    columns: int
    rows: int
    gutter: Size

    @classmethod
    def of(cls, panels: Sequence[Panel], gutter: Size) -> Slots:
        columns, rows = (1 + max(axis) for axis in zip(*(p.slot for p in panels), strict=True))
        return cls(columns, rows, gutter)

    def total(self, each: Size) -> Size:
        """Return the size of them all, if each has that size."""
        (width, height), (dx, dy) = each, self.gutter
        return self.columns * (width + dx) - dx, self.rows * (height + dy) - dy

    def each(self, total: Size) -> Size:
        """Return the size of one, if all have that size together."""
        (width, height), (dx, dy) = total, self.gutter
        return (width + dx) // self.columns - dx, (height + dy) // self.rows - dy

    def box(self, slot: Size, room: Box) -> Box:
        """Return the box in a column and row, if all are centred in the room."""
        width, height = each = self.each(room[2:])
        x, y, *_ = _centered(self.total(each), room)
        dx, dy = self.gutter
        return Box(x + slot[0] * (width + dx), y + slot[1] * (height + dy), width, height)


def _centered(size: Size, room: Box) -> Box:
    return Box(room.x + (room.width - size[0]) // 2, room.y + (room.height - size[1]) // 2, *size)


def _largest(sizes: Iterable[Size]) -> Size:
    widths, heights = zip(*sizes, strict=True)
    return max(widths), max(heights)


def _band_layers(band: Band, colormap: Colormap, width: int, height: int) -> list[ShapeLayer]:
    box = Box(0, height - band.height, width, band.height)
    return [BandLayer(box, colormap, band)] if band.height else []


def pixel_figure(
    panels: Sequence[Panel],
    colormaps: Sequence[Colormap],
    captions: Sequence[str],
    asked: CameraOptions,
) -> Figure[PixelCells]:
    """Return the figure of a picture: each panel centred in its slot, and the band below."""
    slots, colormap = Slots.of(panels, _GUTTER), colormaps[0]
    needed = slots.total(_largest((panel.width, panel.height) for panel in panels))
    band = _picture_band(colormap, Font(colormap.look.font), captions, asked, needed)
    width, height = asked.width or needed[0], asked.height or needed[1] + band.height
    limits.check_canvas(width, height)
    layers: list[PixelCells | ShapeLayer] = []
    for number, panel in enumerate(panels):
        slot = slots.box(panel.slot, Box(0, 0, width, height - band.height))
        box = _centered((panel.width, panel.height), slot)
        layers.append(cells := _CELLS[panel.lattice](box, colormaps[number], number, panel))
        layers += [CountsLayer(cells, band.typeface)] if panel.look.counts else []
        layers += [MarksLayer(slot, cells, band.typeface)] if panel.marks else []
    layers += _band_layers(band, colormap, width, height)
    return Figure(width, height, colormap, tuple(layers), panels[0].timeline)


def _picture_band(
    colormap: Colormap, font: Font, captions: Sequence[str], asked: CameraOptions, cells: Size
) -> Band:
    """Return the band of a picture, whose text grows with it."""
    width, height = asked.width or cells[0], asked.height or cells[1]
    # A width that follows from the height would follow from the text's size too.
    area = height * (width if asked.width or not asked.height else height * 4 // 3)
    face = PixelTypeface(font, max(_SMALLEST_TEXT, round(isqrt(area) / _LINES_ACROSS)))
    small = PixelTypeface(font, max(_SMALLEST_TEXT - 2, round(face.size * _SMALL_PRINT)))
    return Band((face, small), width, captions, bool(colormap.look.status), legend_of(colormap))


def band_heights(
    colormap: Colormap, captions: Sequence[str], asked: CameraOptions
) -> tuple[tuple[int, int], ...]:
    """Return what the band takes of a set height: each width from which that changes, and how much.

    Text never takes more rows in more room, unless the legend changes its words. So the steps are
    found by bisection, from the widest picture down to one that has no room left for cells.
    """
    font, steps = Font(colormap.look.font), []

    def form_at(width: int) -> tuple[int, bool]:
        band = _picture_band(colormap, font, captions, asked, (width, 0))
        return band.height, band.is_brief

    width = asked.width or limits.CANVAS_SIDE
    while width > 0:
        form = form_at(width)
        if asked.width or form[0] >= (asked.height or 0) or form == form_at(1):
            width = 0
        else:
            width = bisect_left(range(width), True, 1, key=lambda at: form_at(at) == form)
        steps.append((width, form[0]))
        width -= 1
    return tuple(reversed(steps))


def text_band(colormap: Colormap, width: int, captions: Sequence[str], in_color: bool) -> Band:
    status, legend = colormap.look.status is not False, legend_of(colormap, in_color)
    return Band((Typeface(), Typeface()), width, captions, status, legend)


def text_figure(
    panels: Sequence[Panel],
    colormaps: Sequence[Colormap],
    captions: Sequence[str],
    terminal: TerminalOptions,
    cells_type: Callable[..., GlyphCells] = FittedCells,
) -> Figure[GlyphCells]:
    """Return the figure of a terminal: each panel filling its slot, and the band below."""
    slots, colormap = Slots.of(panels, _TEXT_GUTTER), colormaps[0]
    width, height = terminal.term or _terminal_size(panels, colormap, captions, terminal)
    band = text_band(colormap, width, captions, terminal.colors != "none")
    room = Box(0, 0, width, height - band.height)
    if min(slots.each(room[2:])) < 1:
        raise InputError("--term leaves no row for the cells; add rows, or give --no-status")
    layers: list[GlyphCells | ShapeLayer] = []
    for number, panel in enumerate(panels):
        slot = slots.box(panel.slot, room)
        layers.append(cells := cells_type(slot, colormaps[number], number, panel, terminal))
        layers += [MarksLayer(slot, cells, band.typeface)] if panel.marks else []
    layers += _band_layers(band, colormap, width, height)
    return Figure(width, height, colormap, tuple(layers), panels[0].timeline)


def _terminal_size(
    panels: Sequence[Panel], colormap: Colormap, captions: Sequence[str], terminal: TerminalOptions
) -> Size:
    """Return just enough columns and rows for each panel's widest view."""
    slots, glyph_set = Slots.of(panels, _TEXT_GUTTER), GLYPH_SETS[terminal.glyphs]
    windows = (terminal_window(p, max(p.camera_stops, key=lambda stop: stop.width)) for p in panels)
    dots = _largest((box.width // dot, box.height // dot) for box, dot in windows)
    are_set = all(panel.is_view_set and len(panel.camera_stops) == 1 for panel in panels)
    most = (limits.TERMINAL_SIDE,) * 2 if are_set else _USUAL_TERMINAL
    has_text = colormap.look.status is not False or any(captions)
    least = _LEAST_FOR_TEXT if has_text else 1, 1
    least = _LEAST_FOR_MARKS if any(panel.marks for panel in panels) else least
    columns, in_color = most[0], terminal.colors != "none"
    for _ in range(2):  # the text's rows depend on the columns, which depend on the rows left
        text_rows = text_band(colormap, columns, captions, in_color).height
        room = glyph_set.dots_in(*_largest([slots.each((most[0], most[1] - text_rows)), (1, 1)]))
        pooling = max(map(ceil_div, dots, room))
        needed = glyph_set.size_for(*(ceil_div(side, pooling) for side in dots))
        columns, rows = _largest([slots.total(needed), least])
    rows += text_band(colormap, columns, captions, in_color).height
    limits.check(rows, limits.TERMINAL_SIDE, "rows in the terminal", "shorten the caption")
    return columns, rows
