"""Inks to pixels: palette indices, with the grid, the cells' shape and the band of text."""

from __future__ import annotations

from math import floor

import numpy as np

from golrec.render.lettering import Lettering, status_texts
from golrec.render.look import Look
from golrec.render.painter import Frame
from golrec.render.themes import mix
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, bounding_box, extent, reframed
from golrec.util.geometry import Box
from golrec.util.text import wrapped
from golrec.util.values import Color

_SMALLEST_FOR_GRID = 6  # pixels a cell, below which a theme's own grid would drown the cells
_SMALLEST_FOR_SHAPES = 4
_EDGE_SHADES = 3
_PADDING = 6
CORNER_SHARE = {"square": 0, "rounded": 0.28, "circle": 0.5}  # radius, as a share of the side


class Canvas:
    """Index 0 is the background. With --transparent, no other pixel shares that index."""

    def __init__(self, look: Look, width: int, height: int, cells: tuple[int, ...]) -> None:
        """`width` and `height` are of the cells' area; `cells` are the sizes frames may have."""
        options, theme = look.options, look.theme
        self.look = look
        self.transparent = options.transparent
        self.palette: list[Color] = [theme.dead]
        self.area = Box((options.width - width) // 2 if options.width else 0, 0, width, height)
        self.width = options.width or width
        limits.check_canvas(self.width, height)
        self._sprites = {cell: self._sprite_rows(cell) for cell in cells}
        self._lettering = Lettering(options.font) if options.status or options.caption else None
        self._text_width = max(1, self.width - 2 * _PADDING)
        self.redrawn: Box | None = None
        self._last: tuple[Frame, Bytes] | None = None
        self._caption: list[Array] = []
        self.height = height
        if lettering := self._lettering:
            lettering.check(options.caption)
            lines = wrapped(options.caption, self._text_width, lettering.width)
            self._caption = [lettering.fitted_line((line,), self._text_width) for line in lines]
            self._band_colors = np.array(
                [self._index(theme.dead), self._index(theme.text)], np.uint8
            )
            self.height += (
                len(lines) + bool(options.status)
            ) * lettering.line_height + 2 * _PADDING
            limits.check_canvas(self.width, self.height)

    def _index(self, color: Color) -> int:
        first = int(self.transparent)
        if color not in self.palette[first:]:
            self.palette.append(color)
        return self.palette.index(color, first)

    def has_grid(self, cell: int) -> bool:
        options = self.look.options
        if options.grid is not None:
            return options.grid and cell > 1
        usual = options.shape == "square" and not self.transparent
        return self.look.theme.show_grid and usual and cell >= _SMALLEST_FOR_GRID

    def corner_share(self, cell: int) -> float:
        return CORNER_SHARE[self.look.options.shape] if cell >= _SMALLEST_FOR_SHAPES else 0

    def body_side(self, cell: int) -> int:
        """What is left of a cell beside its grid line, or the gap that shapes need."""
        gap = self.has_grid(cell) or (self.corner_share(cell) and cell >= _SMALLEST_FOR_GRID)
        return cell - bool(gap)

    def _sprite_rows(self, cell: int) -> list[tuple[Bytes, list[int]]]:
        """Each distinct row of a cell's picture as [ink, column], and the rows where it stands."""
        theme, side = self.look.theme, self.body_side(cell)
        # A soft edge needs a known background.
        shades = _EDGE_SHADES if not self.transparent else 1
        coverage = np.rint(_coverage(side, self.corner_share(cell)) * shades).astype(np.uint8)
        used = set(coverage.ravel().tolist()) - {0}
        tones = np.zeros((len(self.look.inks), shades + 1), np.uint8)
        for number, ink in enumerate(self.look.inks[1:], 1):
            for shade in sorted(used, reverse=True):
                tones[number, shade] = self._index(mix(theme.dead, ink, shade / shades))
        line = self._index(theme.grid) if self.has_grid(cell) else 0
        sprites = np.full((len(tones), cell, cell), line, np.uint8)
        sprites[:, :side, :side] = tones[:, coverage]
        rows: dict[bytes, tuple[Bytes, list[int]]] = {}
        for row in range(cell):
            rows.setdefault(sprites[:, row].tobytes(), (sprites[:, row].copy(), []))[1].append(row)
        return list(rows.values())

    def pixel_offset(self, frame: Frame) -> tuple[int, int]:
        dx, dy = frame.offset or (0, 0)
        return floor(dx * frame.cell), floor(dy * frame.cell)

    def draw(self, frame: Frame) -> Bytes:
        """Draws only what differs from the last frame, and leaves its extent in `redrawn`."""
        whole, last = Box(0, 0, self.width, self.height), self._last
        dots: Box | None = extent(frame.inks)
        if last and _geometry(last[0]) == _geometry(frame):
            dots = bounding_box(frame.inks != last[0].inks)
            pixels, self.redrawn = last[1].copy(), None
        else:
            pixels, self.redrawn = np.zeros((self.height, self.width), np.uint8), whole
        if dots:
            dx, dy = self.pixel_offset(frame)
            place = Box(*(edge * frame.cell for edge in dots)).moved(self.area.x - dx, -dy)
            seen = place.intersection(self.area)
            scaled = self._scaled(frame.inks[dots.slices_in(extent(frame.inks))], frame.cell)
            pixels[seen.slices_in(whole)] = scaled[seen.slices_in(place)]
            self.redrawn = seen.union(self.redrawn) if seen.area else self.redrawn
        if (self.redrawn == whole or self.look.options.status) and (
            band := self.band(frame)
        ) is not None:
            pixels[self.area.height :] = self._band_colors.take(band)
            self.redrawn = Box.from_edges(0, self.area.height, *whole[2:]).union(self.redrawn)
        self._last = frame, pixels
        return pixels

    def _scaled(self, inks: Bytes, cell: int) -> Bytes:
        rows, columns = inks.shape
        scaled = np.empty((rows, cell, columns * cell), np.uint8)
        for sprite_row, places in self._sprites[cell]:
            scaled[:, places] = _widened(inks, sprite_row)[:, None]
        return scaled.reshape(rows * cell, -1)

    def band(self, frame: Frame) -> Bytes | None:
        """The strip below the cells, 1 where there is text."""
        if self._lettering is None:
            return None
        lines = list(self._caption)
        if self.look.options.status:
            texts = status_texts(frame.generation, frame.population)
            lines.append(self._lettering.fitted_line(texts, self._text_width))
        text = np.vstack(lines or [np.zeros((0, 1))]).astype(np.uint8)
        whole = Box(-_PADDING, -_PADDING, self.width, self.height - self.area.height)
        return reframed(text, extent(text), whole)

    def colors(self, pixels: Bytes) -> Bytes:
        """RGB, or RGBA with --transparent."""
        table = np.array([(*color, 255) for color in self.palette], np.uint8)
        table[0, 3] = 0
        return table[:, : 4 if self.transparent else 3].take(pixels, axis=0)


def _widened(inks: Bytes, sprite_row: Bytes) -> Bytes:
    """Each ink as its row of pixels."""
    cell = sprite_row.shape[1]
    if cell > 3 or (sprite_row != sprite_row[:, :1]).any():
        return sprite_row.take(inks, axis=0).reshape(len(inks), -1)
    # numpy is slow to copy a few bytes at a time, and quick to fill every third column.
    colors = np.frombuffer(
        inks.tobytes().translate(sprite_row[:, 0].tobytes().ljust(256)), np.uint8
    )
    return np.stack([colors.reshape(inks.shape)] * cell, axis=2).reshape(len(inks), -1)


def _geometry(frame: Frame) -> object:
    return frame.inks.shape, frame.cell, frame.offset


def _coverage(side: int, corner_share: float) -> Array:
    """How much of each pixel a square with rounded corners covers."""
    if not corner_share:
        return np.ones((side, side))
    radius = side * corner_share
    beyond = np.maximum(np.abs(np.arange(side) + 0.5 - side / 2) - (side / 2 - radius), 0)
    inside: Array = np.clip(radius + 0.5 - np.sqrt(np.add.outer(beyond**2, beyond**2)), 0, 1)
    return inside
