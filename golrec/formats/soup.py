"""Random patterns that are the same for a seed on every machine and version of numpy."""

from collections.abc import Iterator

import numpy as np

from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.geometry import Box

_PIECE = 1 << 18  # numbers drawn at once; all of a large soup's would take a gigabyte
_BUCKET_BITS = 12


def soup(box: Box, density: float, seed: int) -> Cells:
    """Exactly that share of the cells in `box`, rounded."""
    limits.check(box.area, limits.GRID_CELLS, f"cells in a {box.width:,}x{box.height:,} soup")
    count = round(box.area * density)
    limits.check(count, limits.LIVE_CELLS, "live cells")
    grid = _lowest_draws(box.area, count, seed).reshape(box.height, box.width)
    cells = Cells.from_grid(grid)
    cells.xs[:] += box.x  # in place, for a copy would double the memory
    cells.ys[:] += box.y
    return cells


def _lowest_draws(total: int, count: int, seed: int) -> Array:
    """Which of `total` random numbers are the `count` lowest.

    The numbers are counted into buckets by size. Then they are drawn again: the low buckets are
    taken whole, and only the bucket in which `count` is reached is kept and sorted.
    """
    sizes = np.zeros(1 << _BUCKET_BITS, np.int64)
    for _, _, buckets in _pieces(total, seed):
        sizes += np.bincount(buckets, minlength=len(sizes))
    last = int(np.searchsorted(np.cumsum(sizes), count))
    chosen = np.zeros(total, bool)
    undecided: list[tuple[int, int]] = []
    for start, draws, buckets in _pieces(total, seed):
        chosen[start : start + _PIECE] = buckets < last
        places = np.flatnonzero(buckets == last)
        undecided += zip(draws[places].tolist(), (start + places).tolist(), strict=True)
    chosen[[place for _, place in sorted(undecided)[: count - sizes[:last].sum()]]] = True
    return chosen


def _pieces(total: int, seed: int) -> Iterator[tuple[int, Array, Array]]:
    # numpy promises a stable stream from a bit generator, but not from Generator's methods.
    generator = np.random.PCG64(seed)
    for start in range(0, total, _PIECE):
        draws = generator.random_raw(min(_PIECE, total - start))
        yield start, draws, (draws >> (64 - _BUCKET_BITS)).view(np.int64)
