"""Counting each cell's neighbours under a mask of any shape.

A mask is cut into parallelograms. The sums over one are sums along a line of sums along a line,
and each of those takes a few additions of whole arrays, however long the line is.
Rows lie end to end, so a line in any direction is a constant step through an array.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from golrec.util.arrays import Array, Ints

Direction = tuple[int, int]  # x, y

# The directions of a parallelogram's sides: upright, on a corner, and on a chessboard's one colour.
_SIDES = ((1, 0), (0, 1)), ((1, 1), (-1, 1)), ((2, 0), (0, 2))
_RUNNING_SUM_COST = 20  # in additions of whole arrays
_GAP = 2  # blank columns after a mask's rows, so that no step leads from one row's end to the next


class Cut(NamedTuple):
    """Parallelograms that lean the same way."""

    along: Direction
    across: Direction
    corners: dict[int, dict[int, list[tuple[int, int]]]]  # by the length along, and then across

    @property
    def cost(self) -> int:
        """The additions of whole arrays that its sums take."""
        return _cost(self.corners) + sum(
            _cost(lengths) + sum(map(len, lengths.values())) for lengths in self.corners.values()
        )


def cut_up(mask: Array) -> list[Cut]:
    """Return parallelograms that cover each cell of a mask once."""
    cuts, width = [], mask.shape[1] + _GAP
    places = np.flatnonzero(np.pad(mask, ((0, 0), (0, _GAP))))
    while len(places):
        cut = min((_cut(places, width, *sides) for sides in _SIDES), key=lambda cut: cut.cost)
        cuts.append(cut)
        # Cells that are left alone may be a line in another direction, as in a star.
        alone = cut.corners.get(1, {}).get(1, [])
        if len(alone) == len(places):
            break
        places = np.array([y * width + x for x, y in alone], np.int64)
        alone.clear()
    return cuts


def _cut(places: Ints, width: int, along: Direction, across: Direction) -> Cut:
    firsts, lengths = _runs(places, _step(along, width))
    apart = 2 * width**2  # keeps runs of different lengths from joining
    keys, counts = _runs(lengths * apart + firsts, _step(across, width))
    cut = Cut(along, across, {})
    for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
        y, x = divmod(key % apart, width)
        cut.corners.setdefault(key // apart, {}).setdefault(count, []).append((x, y))
    return cut


def _runs(places: Ints, step: int) -> tuple[Ints, Ints]:
    """Return the first place and the length of each run of places that are `step` apart."""
    ends = (places[~np.isin(places + way, places)] for way in (-step, step))
    firsts, lasts = (each[np.lexsort((each, each % step))] for each in ends)
    return firsts, (lasts - firsts) // step + 1


def _step(direction: Direction, width: int) -> int:
    return direction[1] * width + direction[0]


def add_counts(cuts: Iterable[Cut], cells: Array, width: int, counts: Array) -> None:
    """Add the sum of the cells under a mask, for its top-left corner at each place in turn."""
    for along, across, corners in cuts:
        for length, lines in _line_sums(cells, _step(along, width), corners):
            for count, sums in _line_sums(lines, _step(across, width), corners[length]):
                for x, y in corners[length][count]:
                    counts += sums[y * width + x :][: len(counts)]


def _cost(lengths: Iterable[int]) -> int:
    return min(_costs(lengths))


def _costs(lengths: Iterable[int]) -> tuple[int, int]:
    """Return the additions for lines of these lengths: by halves, and from running sums."""
    by_halves = [length.bit_length() + length.bit_count() - 2 for length in lengths]
    return sum(by_halves), _RUNNING_SUM_COST + len(by_halves)


def _line_sums(cells: Array, step: int, lengths: Iterable[int]) -> Iterator[tuple[int, Array]]:
    """Yield each length, with the sum of so many cells `step` apart from each place on."""
    by_halves, by_running_sums = _costs(lengths)
    if by_halves <= by_running_sums:
        return ((length, _sums_by_halves(cells, step, length)) for length in lengths)
    before = _sums_before(cells, step)
    return ((length, before[length * step :] - before[: -length * step]) for length in lengths)


def _sums_by_halves(cells: Array, step: int, length: int) -> Array:
    if length == 1:
        return cells
    half = _sums_by_halves(cells, step, length // 2)
    sums: Array = half[: -(length // 2) * step] + half[length // 2 * step :]
    if length % 2:
        sums = sums[:-step]
        sums += cells[(length - 1) * step :]
    return sums


def _sums_before(cells: Array, step: int) -> Array:
    """Return running sums of cells `step` apart. They may wrap, but their differences are right."""
    before = np.zeros(len(cells) + step, cells.dtype)
    if step <= _GAP:
        for start in range(step):
            np.cumsum(cells[start::step], out=before[start + step :: step])
        return before
    for start in range(0, len(cells), step):
        row = cells[start : start + step]
        np.add(before[start : start + len(row)], row, out=before[start + step :][: len(row)])
    return before
