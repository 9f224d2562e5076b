"""The nodes of a macrocell file with more than two states, to and from a list of cells.

A node is its level and its four quarters. At level 1 these are states; above it they are the
numbers of earlier nodes, counted from 1, with 0 for an empty one.
"""

import numpy as np

from golrec.life.cells import Cells
from golrec.util import limits

_DEEPEST = 62  # past this a cell's place would not fit 64 bits
_SHALLOWEST_ROOT = 3


def cells_of(nodes: list[tuple[int, ...]]) -> Cells:
    """The last node is the root."""
    populations = [0]
    for level, *quarters in nodes:
        populations.append(sum(populations[q] if level > 1 else q > 0 for q in quarters))
    limits.check(populations[-1], limits.LIVE_CELLS, "cells in a multi-state macrocell file")
    limits.check(top := nodes[-1][0], _DEEPEST, "levels in a multi-state macrocell file")
    table = np.array([(0,) * 5, *nodes], np.int32)[:, 1:]
    occupied = np.array([population > 0 for population in populations])
    # As in every macrocell file, the root's middle is at (0, 1).
    squares, xs = np.array([len(nodes)]), np.array([-(1 << top - 1)], np.int64)
    ys = xs + 1
    for level in range(top, 0, -1):
        quartered = table[squares]
        parents, corners = np.nonzero(occupied[quartered] if level > 1 else quartered)
        squares = quartered[parents, corners]
        xs = xs[parents] + ((corners & 1) << level - 1)
        ys = ys[parents] + ((corners >> 1) << level - 1)
    return Cells(xs, ys, squares.astype(np.uint8))


def lines_of(cells: Cells) -> list[str]:
    if not (box := cells.bounds()):
        return []
    farthest = max(-box.x, 1 - box.y, box.right, box.bottom - 1)
    top = max(_SHALLOWEST_ROOT, farthest.bit_length() + 1)
    places = np.stack([cells.xs, cells.ys - 1], axis=1) + (1 << top - 1)
    squares = cells.states.astype(np.int64)
    lines: list[str] = []
    for level in range(1, top + 1):
        corners = (places & 1) @ (1, 2)
        places, parents = np.unique(places >> 1, axis=0, return_inverse=True)
        quartered = np.zeros((len(places), 4), np.int64)
        quartered[parents.ravel(), corners] = squares
        distinct, which = np.unique(quartered, axis=0, return_inverse=True)
        squares = which.ravel() + len(lines) + 1
        lines += [" ".join(map(str, (level, *quarters))) for quarters in distinct.tolist()]
    return lines
