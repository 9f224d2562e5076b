"""Python's arrays and lists as patterns."""

from typing import Any

import numpy as np

from golrec.formats.document import Document
from golrec.life.cells import NO_CELLS, Cells
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.errors import InputError, warn


def read(data: object) -> Document:
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if isinstance(data, list | tuple | set | frozenset):
        return _from_lists(list(data))
    kinds = "text, a path, a list of cells or a 2-D array"
    raise InputError(f"a pattern is {kinds}, not {type(data).__name__}")


def _from_array(array: Array) -> Document:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"an array must be 2-D and numeric, not {array.ndim}-D of {array.dtype}")
    if not ((array >= 0) & (array <= 255) & (array == np.floor(array))).all():
        raise InputError("an array must hold whole states from 0 to 255; try `array != 0`")
    return Document("array", Cells.from_grid(array))


def _from_lists(rows: list[Any]) -> Document:
    """Pairs in tuples are cells, and lists are the rows of a grid, unless they cannot be."""
    if not rows:
        return Document("cells", NO_CELLS)
    try:
        array = np.array(rows)
    except (ValueError, TypeError):
        raise InputError("the cells must all be pairs, or the rows all of one length") from None
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind == "b":
        return _from_array(array)
    if array.dtype.kind not in "iuf" or not (np.isfinite(array) & (array == np.floor(array))).all():
        raise InputError("a cell is two whole numbers within ±10^18")
    if not all(isinstance(row, tuple) for row in rows) and np.isin(array, (0, 1)).all():
        if len(np.unique(array, axis=0)) == len(array):
            warn("these lists are read as the rows of a grid; for cells, give (x, y) tuples")
        return _from_array(array)
    limits.check_coordinate(max(-int(array.min()), int(array.max())))
    return Document("cells", Cells.alive(*array.T).in_reading_order())
