"""How long a pattern must run for a change to show, when many cells share a dot."""

from contextlib import suppress

import numpy as np

from golrec.analysis.neutral import neutral
from golrec.analysis.survey import WORK
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.util import progress
from golrec.util.arrays import Array
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

_BUDGET = 2 * WORK
_LONGEST = 1 << 40  # generations
_CHANGED_SHARE = 0.05  # of the occupied dots, that must have filled or emptied
_MANY_DOTS = 100
_LONG_WAY = 256  # generations in which a few dots, being ships, have moved far enough instead


def first_visible_change(pattern: Pattern, view: Box, cells_per_dot: int, least: int) -> int | None:
    """Generations, a power of two from about `least` up; or None if the work ran out."""
    generations = 1 << max(least, 2).bit_length() - 1
    world, reached = World(neutral(pattern), _LONGEST), 0
    ranks = pattern.state_ranks()

    def dots() -> Array:
        if ranks is None:
            return world.density(view, cells_per_dot) > 0
        return world.highest(view, cells_per_dot, ranks)

    first = dots()
    # Signals catch the eye by their colour, however few they are among the wires.
    enough = _CHANGED_SHARE * np.count_nonzero(first) if ranks is None else 0
    with (
        progress.task("Looking for motion", _BUDGET, lambda: int(world.work)),
        suppress(WorldTooLargeError),
    ):
        # The next doubling may cost as much again as all before it.
        while 2 * world.work < _BUDGET and generations <= _LONGEST:
            world.advance(generations - reached)
            reached, generations = generations, 2 * generations
            changed = np.count_nonzero(first != dots())
            striking = changed >= _MANY_DOTS or reached >= _LONG_WAY * cells_per_dot
            if striking and changed > enough:
                return reached
    return None
