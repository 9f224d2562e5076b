"""Array types, and the few array operations that several layers share."""

from typing import Any

import numpy as np

from golrec.util.geometry import Box

Array = np.ndarray[Any, np.dtype[Any]]
Bytes = np.ndarray[Any, np.dtype[np.uint8]]
Ints = np.ndarray[Any, np.dtype[np.int64]]
Words = np.ndarray[Any, np.dtype[np.uint64]]


def run_starts(values: Array) -> Ints:
    """Return the index at which each run of equal values begins."""
    begins = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def run_lengths(starts: Ints, total: int) -> Ints:
    lengths: Ints = np.append(starts[1:], total) - starts
    return lengths


def spread(starts: Ints, lengths: Ints) -> Ints:
    """Return the concatenation of range(start, start + length) for each run."""
    ends = np.cumsum(lengths)
    values: Ints = np.repeat(starts - (ends - lengths), lengths)
    values += np.arange(len(values))
    return values


def bounding_box(mask: Array) -> Box | None:
    """Return the smallest box that holds every true element of a 2-D array."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return Box.from_edges(int(columns[0]), top, int(columns[-1]) + 1, bottom)


def cropped(array: Array, box: Box) -> Array:
    """Return a view of the part of an array that the box names."""
    x, y, width, height = box
    return array[y : y + height, x : x + width]


def looked_up(table: Array, indices: Bytes) -> Array:
    """Return `table.take(indices)` for a table of single bytes, but quicker."""
    found = bytearray(np.ascontiguousarray(indices).data).translate(table.tobytes().ljust(256))
    return np.frombuffer(found, table.dtype).reshape(indices.shape)


def reframed(array: Array, source: Box, target: Box, fill: int = 0) -> Array:
    """Return an array that covers `source`, cropped and padded to cover `target`."""
    if source == target:
        return array
    result = np.full((target.height, target.width), fill, array.dtype)
    shared = source.intersection(target)
    if shared.area:
        result[shared.slices_in(target)] = array[shared.slices_in(source)]
    return result


def extent(array: Array) -> Box:
    return Box(0, 0, array.shape[1], array.shape[0])
