"""The colours of a picture, and mixing many of them at once.

A packed colour has its three channels 21 bits apart in one integer, so that one multiplication
weighs them all. Shares are whole 64ths, which makes every machine's pixels the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from math import ceil, dist

import numpy as np

from golrec import native
from golrec.render.themes import mix
from golrec.util.arrays import Array, Bytes, Ints, looked_up
from golrec.util.values import Color

SHARE_BITS = 6
WHOLE = 1 << SHARE_BITS

_LANES = 1 << 42 | 1 << 21 | 1
_MOST_COLORS = 255  # GIF needs one more, for "unchanged"
_RAMP_STEP = 36  # the distance between two shades of a soft edge
_FEWEST_STEPS = 4
_NEAR_ENOUGH = 4  # the distance between two colours that pass for one
_UNKNOWN = 255


def packed(color: Color) -> int:
    red, green, blue = color
    return red << 42 | green << 21 | blue


def unweighted(sums: Array, bits: int = SHARE_BITS) -> Ints:
    """Return packed colours again, from their sums with weights that total 2^bits."""
    colors: Ints = (sums + (_LANES << (bits - 1))) >> bits & (255 * _LANES)
    return colors


def mixed(under: Array | int, over: Array | int, share: Array) -> Ints:
    return unweighted(under * (WHOLE - share) + over * share)


def shares(coverage: Array | float) -> Ints:
    """Return shares from 0 to 1 in whole 64ths."""
    whole: Ints = np.rint(np.clip(coverage, 0, 1) * WHOLE).astype(np.int64)
    return whole


class Palette:
    """The colours of a whole picture. Index 0 is the background, alone if that is `transparent`.

    All colours are added before the first is looked up, since a file's palette comes first.
    """

    def __init__(self, background: Color, transparent: bool) -> None:
        self.colors, self.transparent = [background], transparent
        self._own: list[int] = []  # the indices that soft edges may take; by default, all
        self._nearest: Bytes | None = None
        self._tables: dict[tuple[int, ...], Bytes] = {}  # large, so equal parts share one

    def part(self, background: Color) -> Palette:
        """Return a panel's palette. It has the same indices, but blends as if it were alone."""
        part = copy(self)
        part._own = [self.ground(background)]
        return part

    @property
    def _usable(self) -> Sequence[int]:
        return self._own or range(len(self.colors))

    def index(self, color: Color) -> int:
        """Return a colour's index. It is added if there is room, or else the nearest serves."""
        first = 1 if self.transparent else 0
        if color not in self.colors[first:] and len(self.colors) < _MOST_COLORS:
            self.colors.append(color)
        if color in self.colors[first:]:
            index = self.colors.index(color, first)
        else:
            index = min(range(first, len(self.colors)), key=lambda at: dist(self.colors[at], color))
        if index not in self._usable:
            self._own.append(index)
        return index

    def ground(self, color: Color) -> int:
        """Return the index for a panel's background."""
        return 0 if self.transparent else self.index(color)

    def add_ramp(self, start: Color, end: Color, steps: int | None = None) -> None:
        """Add shades for the soft edges between two colours, unless there are such already."""
        steps = steps or max(_FEWEST_STEPS, ceil(dist(start, end) / _RAMP_STEP))
        near = dist(start, end) / steps / 2
        for step in range(1, steps):
            shade = mix(start, end, step / steps)
            if all(dist(shade, self.colors[at]) > near for at in self._usable):
                self.index(shade)

    def add_veiled(self, veil: Color, opacity: float) -> None:
        """Add what the colours so far become under a veil, unless there are such already."""
        self.index(veil)
        for color in [mix(each, veil, opacity) for each in self.colors]:
            if all(dist(color, known) > _NEAR_ENOUGH for known in self.colors):
                self.index(color)

    def veil(self, pixels: Bytes, color: Color, opacity: float) -> None:
        """Lay a colour evenly over pixels, in place. Nothing stays see-through."""
        table = np.arange(len(self.colors), dtype=np.uint8)
        table[0] = self.index(self.colors[0])
        self.blend(table, color, shares(np.full(len(table), opacity)))
        pixels[:] = looked_up(table, pixels)

    def blend(self, pixels: Bytes, color: Color, coverage: Ints) -> None:
        """Lay a colour over pixels, in place, by its share of each."""
        pixels[coverage == WHOLE] = self.index(color)
        soft = (coverage > 0) & (coverage < WHOLE)
        under = pixels[soft]
        known = np.array([*map(packed, self.colors)])
        blended = self.nearest(mixed(known.take(under), packed(color), coverage[soft]))
        if self.transparent:  # a blend that is as dark as the background must not become a hole
            blended[(blended == 0) & (under != 0)] = self.index(self.colors[0])
        pixels[soft] = blended

    def nearest(self, colors: Ints) -> Bytes:
        """Return the indices for packed colours, which are told apart by seven bits a channel."""
        if self._nearest is None:
            blank = np.full(1 << 21, _UNKNOWN, np.uint8)
            self._nearest = self._tables.setdefault(tuple(self._usable), blank)
        pixels = np.empty(colors.shape, np.uint8)
        if _look_up(colors, self._nearest, pixels):
            unknown = np.flatnonzero(pixels == _UNKNOWN)
            new, which = np.unique(_keys(colors.take(unknown)), return_inverse=True)
            channels = np.stack([new >> 14, new >> 7 & 127, new & 127], axis=1)
            usable = np.array(self._usable)
            apart = (channels[:, None] - np.array(self.colors)[usable] // 2) ** 2
            self._nearest[new] = found = usable[apart.sum(axis=2).argmin(axis=1)]
            pixels.put(unknown, found[which])
        return pixels

    def rgba_table(self) -> Bytes:
        """Return the red, green, blue and alpha of all 256 indices. Unused ones are clear."""
        table = np.zeros((256, 4), np.uint8)
        table[: len(self.colors)] = [(*color, 255) for color in self.colors]
        if self.transparent:
            table[0, 3] = 0
        return table

    def rgb(self, pixels: Bytes) -> Bytes:
        """Return pixels as RGB, or as RGBA if the background is transparent."""
        return self.rgba_table()[:, : 4 if self.transparent else 3].take(pixels, axis=0)


def _look_up(colors: Ints, table: Bytes, pixels: Bytes) -> int:
    """Write each colour's entry in the table, and return how many are unknown."""
    if native.speedups:
        return int(native.speedups.look_up_colors(np.ascontiguousarray(colors), table, pixels))
    return int(np.count_nonzero(table.take(_keys(colors), out=pixels, mode="clip") == _UNKNOWN))


def _keys(colors: Ints) -> Ints:
    halves = colors >> 1 & 127 * _LANES
    keys: Ints = (halves >> 28 | halves >> 14 | halves) & (1 << 21) - 1
    return keys
