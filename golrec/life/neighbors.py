"""What the rule sees around each cell of a box, and what it will make of it."""

import numpy as np

from golrec.life.cells import Cells
from golrec.life.rules.larger_than_life import LargerThanLife
from golrec.life.rules.lookup import as_lookup
from golrec.life.world import World
from golrec.util.arrays import Array, Bytes, reframed
from golrec.util.geometry import Box


def next_states(world: World, box: Box) -> Bytes:
    """Return the states in `box` one generation from now. The world stays as it is."""
    rule, outer = world.rule, box.grown(world.rule.reach)
    stepper = rule if isinstance(rule, LargerThanLife) else as_lookup(rule)
    later = stepper.stepped(_with_surroundings(world, box))
    return _on_board(world, box, later[box.slices_in(outer)])


def live_neighbors(world: World, box: Box) -> Array:
    """Return how many live neighbours each cell in `box` has, as the rule counts them.

    In Larger than Life with M1, that includes the cell itself.
    """
    rule, outer = world.rule, box.grown(world.rule.reach)
    alive = np.isin(_with_surroundings(world, box), rule.live_states)
    if isinstance(rule, LargerThanLife):
        return _on_board(world, box, rule.counts(alive)[box.slices_in(outer)].astype(np.int64))
    places = set(as_lookup(rule).diagram.places) - {(1, 1)}
    counts = np.sum([alive[y : y + box.height, x : x + box.width] for y, x in places], axis=0)
    return _on_board(world, box, counts)


def _on_board(world: World, box: Box, grid: Array) -> Array:
    inside = box.intersection(world.board.box) if world.board else box
    return grid if inside == box else reframed(reframed(grid, box, inside), inside, box)


def _with_surroundings(world: World, box: Box) -> Bytes:
    """Return the states in `box` and within the rule's reach of it, across any joined edge."""
    depth, board = world.rule.reach, world.board
    outer = box.grown(depth)
    grid = world.window(outer)
    if not board or board.kind == "P" or board.box.contains(outer):
        return grid
    x, y, width, height = board.box
    rims = [Box(x, top, width, depth) for top in (y, y + height - depth)]
    rims += [Box(left, y, depth, height) for left in (x, x + width - depth)]
    return grid | board.ghosts(Cells.joined([*map(world.cells_in, rims)]), depth).to_grid(outer)
