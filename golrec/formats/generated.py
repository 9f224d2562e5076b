"""Patterns that come from no file: soups, words and Python's data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from golrec.formats.document import Document
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.pattern import Credits
from golrec.util import limits, values
from golrec.util.arrays import Array, Bytes, bounding_box, extent, reframed
from golrec.util.errors import InputError, warn
from golrec.util.font import Font, line_height
from golrec.util.geometry import Box

_BATCH = 1 << 13  # numbers drawn at once, few enough to stay in the processor's cache
_BUCKET_BITS = 12  # a soup's random numbers are counted by this many top bits

_CELLS_TO_THE_EM = 48  # of text: strokes are then some five cells thick, and dissolve into chaos
_OVERSAMPLING, _LARGEST_SIZE = 4, 512


def soup(box: Box, density: float, seed: int) -> Cells:
    """Return random cells: exactly that share of those in `box`, rounded."""
    limits.check(box.area, limits.GRID_CELLS, f"cells in a {box.width:,}x{box.height:,} soup")
    count = round(box.area * density)
    limits.check(count, limits.LIVE_CELLS, "live cells")
    grid = _lowest_draws(box.area, count, seed).reshape(box.height, box.width)
    cells = Cells.from_grid(grid)
    cells.xs[:] += box.x  # in place, for a copy would double the memory
    cells.ys[:] += box.y
    return cells


def _lowest_draws(total: int, count: int, seed: int) -> Array:
    """Return which of `total` random numbers are the `count` lowest.

    The numbers are counted into buckets by size. Then they are drawn again: the low buckets are
    taken whole, and only the bucket in which `count` is reached is kept and sorted.
    """
    sizes = np.zeros(1 << _BUCKET_BITS, np.int64)
    for _, _, buckets in _batches_of_draws(total, seed):
        sizes += np.bincount(buckets, minlength=len(sizes))
    last = int(np.searchsorted(np.cumsum(sizes), count))
    chosen = np.zeros(total, bool)
    undecided: list[tuple[int, int]] = []
    for start, draws, buckets in _batches_of_draws(total, seed):
        chosen[start : start + _BATCH] = buckets < last
        places = np.flatnonzero(buckets == last)
        undecided += zip(draws[places].tolist(), (start + places).tolist(), strict=True)
    chosen[[place for _, place in sorted(undecided)[: count - sizes[:last].sum()]]] = True
    return chosen


def _batches_of_draws(total: int, seed: int) -> Iterator[tuple[int, Array, Array]]:
    # numpy promises a stable stream from a bit generator, but not from Generator's methods.
    generator = np.random.PCG64(seed)
    for start in range(0, total, _BATCH):
        draws = generator.random_raw(min(_BATCH, total - start))
        yield start, draws, (draws >> (64 - _BUCKET_BITS)).view(np.int64)


def read_words(words: str, font_file: str | None, columns: int | None, invert: bool) -> Document:
    from golrec.formats.picture import cells_from_coverage  # which imports Pillow

    lines = [line.strip() for line in values.lines(words).split("\n")]
    limits.check(len(words), limits.TEXT_CHARACTERS, "characters of text")
    font = Font(font_file)
    font.check("\n".join(lines))
    ems = max(font.width(line, _LARGEST_SIZE) for line in lines) / _LARGEST_SIZE
    wanted = columns / max(ems, 1) if columns else _CELLS_TO_THE_EM
    size = round(min(max(wanted, _CELLS_TO_THE_EM) * _OVERSAMPLING, _LARGEST_SIZE))
    width, height = max(font.width(line, size) for line in lines) + 2 * size + 2, line_height(size)
    limits.check(
        width * height * len(lines), limits.GRID_CELLS, "pixels of text", "use fewer words"
    )
    margin = size // 4 if invert else 0  # dead letters need live cells around them
    inked = _inked(font, lines, size, width, margin)
    columns = columns or max(1, round(inked.shape[1] / _OVERSAMPLING))
    cells = cells_from_coverage(inked, columns, invert)
    return Document("text", cells, credits=Credits(" ".join(filter(None, lines))))


def _inked(font: Font, lines: list[str], size: int, width: int, margin: int) -> Bytes:
    """Return the coverage of centred lines, cut down to their ink and a margin."""
    page = np.zeros((len(lines), line_height(size), width), np.uint8)
    for row, line in zip(page, lines, strict=True):
        left = (width - font.width(line, size)) // 2 - size - 1
        row[:, left : left + font.width(line, size) + 2 * size + 2] = font.coverage(line, size)
    sheet = page.reshape(-1, width)
    if (box := bounding_box(sheet > 127)) is None:
        raise InputError("there are no words after text:")
    return reframed(sheet, extent(sheet), box.grown(margin))


def read_python_data(data: object, threshold: float | None = None) -> Document:
    if isinstance(data, np.ndarray):
        return _from_array(data, threshold)
    if isinstance(data, list | tuple | set | frozenset):
        return _from_lists(list(data), threshold)
    kinds = "text, a path, a list of cells or a 2-D array"
    raise InputError(f"a pattern is {kinds}, not {type(data).__name__}")


def _from_array(masked: Array, threshold: float | None) -> Document:
    array = np.asarray(np.ma.filled(masked, 0))  # masked cells are dead, and a matrix is an array
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"an array must be 2-D and numeric, not {array.ndim}-D of {array.dtype}")
    if threshold is not None:
        array = (array >= threshold) & ~np.ma.getmaskarray(masked)
    elif not ((array >= 0) & (array <= 255) & (array == np.floor(array))).all():
        raise InputError(
            "an array must hold whole states from 0 to 255; "
            "with threshold=N, the cells of N or more are alive"
        )
    return Document.of_matrix(array)._replace(format="array", declared_size=None)


def _from_lists(rows: list[Any], threshold: float | None) -> Document:
    """Read pairs in tuples as cells, and lists as the rows of a grid, unless they cannot be."""
    if not rows:
        return Document("cells", NO_CELLS)
    if all(isinstance(row, str) for row in rows):
        raise InputError(
            'a list of texts is no pattern; for several, give panel=[{"pattern": ...}, ...], '
            "and for the rows of a grid, join them with newlines"
        )
    if any(isinstance(row, np.ma.MaskedArray) for row in rows):
        filled = _stacked([np.ma.filled(row, 0) for row in rows])
        return _from_array(np.ma.array(filled, mask=[*map(np.ma.getmaskarray, rows)]), threshold)
    array = _stacked(rows)
    are_tuples = all(isinstance(row, tuple) for row in rows)
    is_grid = array.dtype.kind == "b" or (threshold is not None and not are_tuples)
    if array.ndim != 2 or array.shape[1] != 2 or is_grid:
        return _from_array(array, threshold)
    if array.dtype.kind not in "iuf" or not (np.isfinite(array) & (array == np.floor(array))).all():
        raise InputError("a cell is two whole numbers within ±10^18")
    if not are_tuples and np.isin(array, (0, 1)).all():
        if len(np.unique(array, axis=0)) == len(array):
            warn("these lists are read as the rows of a grid; for cells, give (x, y) tuples")
        return _from_array(array, threshold)
    limits.check_coordinate(max(-int(array.min()), int(array.max())))
    return Document("cells", Cells.alive(*array.T).in_reading_order())


def _stacked(rows: list[Any]) -> Array:
    try:
        return np.array(rows)
    except (ValueError, TypeError):
        raise InputError("the cells must all be pairs, or the rows all of one length") from None
