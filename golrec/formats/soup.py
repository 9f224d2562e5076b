"""Random patterns that are the same for a seed on every machine and version of numpy."""

import numpy as np

from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.geometry import Box


def soup(box: Box, density: float, seed: int) -> Cells:
    """Exactly that share of the cells in `box`, rounded."""
    limits.check(box.area, limits.GRID_CELLS, f"cells in a {box.width:,}x{box.height:,} soup")
    count = round(box.area * density)
    limits.check(count, limits.LIVE_CELLS, "live cells")
    # numpy promises a stable stream from a bit generator, but not from Generator's methods.
    draws = np.random.PCG64(seed).random_raw(box.area).reshape(box.height, box.width)
    chosen = draws <= np.partition(draws.ravel(), count - 1)[count - 1]
    return Cells.from_grid(chosen & (count > 0)).moved(box.x, box.y)
