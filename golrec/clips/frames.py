"""A frame in any of the forms that programs hold their state in, as one compact form."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from golrec.life.pattern import Pattern
from golrec.util import limits
from golrec.util.arrays import Array, Ints, looked_up
from golrec.util.errors import InputError

TRANSPARENT = -1  # among a picture's colours, which are numbers as in 0xrrggbb
_SPACED = re.compile(r"[^ ,](?:(?:, ?| )[^ ,]){2,} ?")  # a row with something between its cells
_FORMS = (
    "a 2-D array, nested lists, rows of characters, a set of (x, y), "
    "a dictionary from (x, y), a PIL image or a Pattern"
)


class Kind(Enum):
    """What a frame's values are. Its value says so in a message."""

    NUMBERS = "numbers"
    TEXT = "characters"
    COLORS = "colours"


class RawFrame(NamedTuple):
    """A frame as it was given: values, and for each cell which of them it has."""

    kind: Kind
    values: Array  # NaN for a cell that has none
    indices: Array | None  # without them, `values` has one for each cell
    points: Ints | None = None  # the xs and the ys, unless it is a grid

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple((self.values if self.indices is None else self.indices).shape)


def raw_frame(frame: Any) -> RawFrame:
    """Return a copy of a frame."""
    if hasattr(frame, "getbands"):  # a PIL image, whose module may not be loaded otherwise
        if frame.mode[0] in "IF":  # levels of more than 8 bits
            return _of_values(np.asarray(frame))
        return _of_picture(np.asarray(frame.convert("RGBA")))
    if isinstance(pattern := getattr(frame, "_pattern", frame), Pattern):
        cells = pattern.live_body.cells()
        return _of_values(cells.states)._replace(points=np.stack([cells.xs, cells.ys]))
    if isinstance(frame, Mapping):
        return _of_values(_as_array(list(frame.values())))._replace(points=_points(list(frame)))
    is_list = isinstance(frame, list | tuple)
    if isinstance(frame, Set) or (is_list and all(map(_is_point, frame))):
        return _of_values(np.ones(len(frame), np.uint8))._replace(points=_points(list(frame)))
    if isinstance(frame, str):
        frame, is_list = frame.strip("\r\n").splitlines(), True
    if is_list:
        frame = _as_array(_even_rows(frame))
    elif not hasattr(frame, "__array__"):
        raise InputError(f"it is {type(frame).__name__}, but must be {_FORMS}")
    grid = np.asanyarray(frame)
    if grid.ndim != 2 or not grid.size:
        as_picture = "; for colours, give PIL.Image.fromarray(frame)" if grid.ndim == 3 else ""
        raise InputError(f"its shape is {grid.shape}, and not rows and columns{as_picture}")
    limits.check(grid.size, limits.GRID_CELLS, "cells")
    return _of_values(grid)


def _is_point(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2


def _even_rows(rows: Any) -> list[Any]:
    if all(isinstance(row, str) and _SPACED.fullmatch(row) for row in rows):
        rows = [re.sub("[ ,]", "", row) for row in rows]
    for number, row in enumerate(rows):
        if not hasattr(row, "__len__"):
            raise InputError(f"it is one row, but must be {_FORMS}")
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} has {len(row)} cells, and the first {len(rows[0])}")
    return [[*row] if isinstance(row, str) else row for row in rows]


def _as_array(items: list[Any]) -> Array:
    try:
        return np.array(items)
    except ValueError:
        raise InputError("a cell's value must be one number or one text") from None


def _points(pairs: list[Any]) -> Ints:
    array = np.array(pairs if all(map(_is_point, pairs)) else None)
    if array.dtype.kind not in "iuf" or (array % 1 != 0).any():
        raise InputError("a point is two whole numbers, (x, y)")
    limits.check(len(pairs), limits.LIVE_CELLS, "points")
    limits.check_coordinate(np.abs(array).max(initial=0))
    return array.reshape(-1, 2).T.astype(np.int64)


def _of_picture(rgba: Array) -> RawFrame:
    limits.check(rgba.size // 4, limits.CANVAS_PIXELS, "pixels")
    red, green, blue, alpha = np.moveaxis(rgba.astype(np.int32), 2, 0)
    colors = np.where(alpha > 127, red << 16 | green << 8 | blue, TRANSPARENT)
    return _of_values(colors)._replace(kind=Kind.COLORS)


def _of_values(array: Array) -> RawFrame:
    if array.dtype.kind == "O":
        plain = [each.value if isinstance(each, Enum) else each for each in array.ravel().tolist()]
        array = _as_array([np.nan if each is None else each for each in plain]).reshape(array.shape)
    if array.dtype.kind in "US":
        values, indices = np.unique(np.ma.filled(array.astype(str), " "), return_inverse=True)
        limits.check(len(values), limits.CLIP_TEXTS, "different characters or words")
        return RawFrame(Kind.TEXT, values, indices.reshape(array.shape).astype(np.uint8))
    if array.dtype.kind not in "biuf":
        raise InputError(f"its values are {array.dtype}, and neither real numbers nor text")
    if np.ma.is_masked(array):
        array = np.ma.filled(array.astype(float), np.nan)
    array = np.asarray(array, np.uint8 if array.dtype == bool else None)
    least, greatest = (array.min().item(), array.max().item()) if array.size else (0, 0)
    # Most frames are a few small whole numbers, which can be told apart without sorting.
    if greatest - least < 256 and (array.dtype.kind != "f" or not (array % 1).any()):
        offsets = (array - array.dtype.type(least)).astype(np.uint8)
        is_used = np.bincount(offsets.ravel(), minlength=1) > 0
        indices = looked_up((is_used.cumsum() - 1).astype(np.uint8), offsets)
        return RawFrame(Kind.NUMBERS, np.flatnonzero(is_used) + float(least), indices)
    return RawFrame(Kind.NUMBERS, np.where(np.isfinite(array), array, np.nan), None)
