"""How long a pattern must run for a change to show, when many cells share a dot."""

from contextlib import suppress

import numpy as np

from golrec.analysis.neutral import neutral
from golrec.analysis.survey import WORK
from golrec.life.world import State, World
from golrec.util import progress
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

_BUDGET = 4 * WORK
_LONGEST = 1 << 40  # generations
_CHANGED_SHARE = 0.05  # of the occupied dots, that must have filled or emptied


def first_visible_change(
    state: State, view: Box, cells_per_dot: int, least: int
) -> tuple[int, bool]:
    """Generations, a power of two, and whether a change shows by then or the work ran out."""
    generations = 1 << max(least, 2).bit_length() - 1
    world, reached = World(neutral(state), _LONGEST), 0
    first = world.density(view, cells_per_dot) > 0
    with (
        progress.task("Looking for motion", _BUDGET, lambda: int(world.work)),
        suppress(WorldTooLargeError),
    ):
        # The next doubling may cost as much again as all before it.
        while 2 * world.work < _BUDGET and generations <= _LONGEST:
            world.advance(generations - reached)
            reached, generations = generations, 2 * generations
            changed = np.count_nonzero(first != (world.density(view, cells_per_dot) > 0))
            if changed > _CHANGED_SHARE * np.count_nonzero(first):
                return reached, True
    return reached, False
