"""Golly's macrocell format: a quadtree, a node a line. With two states it is kept as a tree."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from golrec.formats.document import Document, read_generation
from golrec.formats.text import BadLine, up_to_second
from golrec.life.bodies import Body
from golrec.life.cells import Cells, only
from golrec.life.quadtree import (
    LEAF,
    LEAF_LEVEL,
    STRIDE,
    Tree,
    as_integers,
    as_leaves,
    square_mask,
    stitch,
)
from golrec.life.rules.lifelike import is_two_state
from golrec.util import limits
from golrec.util.errors import InputError, warn

_ROWS_LEVEL = 3  # the file's own leaves are 8x8
_DEEPEST = 200
_BRANCH = re.compile(r"([0-9]{1,9})" + r"\s+([0-9]{1,12})" * 4)
_TO_BITS, _FROM_BITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")

# A level and a square of that level: up to a leaf, its bits; above, its place in that level.
Square = tuple[int, int]


def read(text: str) -> Document:
    squares: list[Square] = []
    levels: defaultdict[int, list[list[int]]] = defaultdict(lambda: [[0, 0, 0, 0]])
    nodes: list[tuple[int, ...]] = []  # instead, in a file with more than two states
    rule, generation, remarks = "", 0, []
    for number, line in enumerate(up_to_second(r"\[M2\]", text).split("\n"), 1):
        line = line.strip()
        if line.startswith("#R"):
            rule = line[2:].strip()
        elif line.startswith("#G"):
            generation = read_generation(line[2:])
        elif line.startswith("#FRAME"):
            raise InputError("this macrocell file is a timeline of frames; save one from Golly")
        elif line.startswith("#"):
            remarks.append(re.sub(r"^#[CD]?(?: |$)|^#", "", line))
        elif line.startswith((".", "*", "$")) and not nodes:
            squares.append((_ROWS_LEVEL, _read_rows(line, number)))
        elif line and not line.startswith("[M2]"):
            if nodes or (line.split()[0] == "1" and not squares):
                nodes.append(_read_node(line, number, nodes, 1))
            else:
                level, *children = _read_node(line, number, squares, _ROWS_LEVEL + 1)
                quarters = [squares[child - 1][1] if child else 0 for child in children]
                if level > LEAF_LEVEL:
                    squares.append((level, len(levels[level])))
                    levels[level].append(quarters)
                else:
                    squares.append((level, stitch(quarters, 1 << level - 1)))
    if nodes:
        return Document("macrocell", _cells_of_nodes(nodes), rule, generation).with_remarks(remarks)
    top, square = squares[-1] if squares else (LEAF_LEVEL, 0)
    if top > LEAF_LEVEL:
        tree = _tree_of([levels[level] for level in range(LEAF_LEVEL + 1, top + 1)])
    else:  # a tree's root has leaves for quarters
        middle = square << (LEAF - (1 << top - 1)) * (STRIDE + 1)
        tree = _tree_of([[_quarters_of_bits(LEAF_LEVEL + 1, middle)]])
    return Document("macrocell", tree, rule, generation).with_remarks(remarks)


def _read_rows(line: str, number: int) -> int:
    rows = line.rstrip("$").split("$")
    if len(rows) > 8 or any(len(row) > 8 or row.strip(".*") for row in rows):
        raise BadLine(number, line, "is not a leaf of at most 8x8 '.' and '*'")
    return sum(
        int("0" + row.translate(_TO_BITS)[::-1], 2) << y * STRIDE for y, row in enumerate(rows)
    )


def _read_node(
    line: str, number: int, earlier: Sequence[tuple[int, ...]], lowest: int
) -> tuple[int, ...]:
    """Return a node's level and its quarters. Each of the `earlier` nodes begins so too."""
    parts = _BRANCH.fullmatch(line)
    if not parts:
        raise BadLine(number, line, "is not a node of five whole numbers")
    level, *children = map(int, parts.groups())
    if not lowest <= level <= _DEEPEST:
        raise BadLine(number, line, f"has a level outside {lowest} to {_DEEPEST}")
    if level == 1:
        if max(children) > 255:
            raise BadLine(number, line, "has a state above 255")
    elif max(children) > len(earlier):
        raise BadLine(number, line, "names a node that does not exist")
    elif any(child and earlier[child - 1][0] != level - 1 for child in children):
        raise BadLine(number, line, "names a node of the wrong size")
    return level, *children


def _tree_of(levels: list[list[list[int]]]) -> Tree:
    """Return the tree of these nodes. The quarters of the lowest are bits, and the rest places."""
    leaves: dict[int, int] = {}
    lowest = [[leaves.setdefault(bits, len(leaves)) for bits in node] for node in levels[0]]
    return Tree.of_rows([as_leaves(leaves), *map(np.array, [lowest, *levels[1:]])])


def _quarters_of_bits(level: int, bits: int) -> list[int]:
    half = 1 << level - 1
    return [bits >> (y * STRIDE + x) & square_mask(half) for y in (0, half) for x in (0, half)]


def write(document: Document) -> str:
    body, rule = document.body, document.known_rule
    header = ["[M2] (golrec)", f"#R {document.rule}"]
    if document.generation:
        header.append(f"#G {document.generation}")
    header += [f"#C {r}".rstrip() for r in document.remarks(with_rule=False, with_generation=False)]
    has_states = not is_two_state(rule) if rule else isinstance(body, Tree) and body.has_states
    if has_states:
        from golrec.life.rules.larger_than_life import LargerThanLife  # Life starts without it

        if isinstance(rule, LargerThanLife):
            warn("Golly cannot read a .mc file in Larger than Life; write .rle")
        if body.population > limits.LIVE_CELLS:
            warn(f"past {limits.LIVE_CELLS:,} cells with states, only Golly can read the file")
        return "\n".join([*header, *_nodes_as_lines(body)]) + "\n"
    tree = body if isinstance(body, Tree) else Tree.of_cells(document.live_cells(".mc"))
    tree = tree.restated(only([1]))
    leaves = as_integers(tree.levels[0])
    lines: dict[str, int] = {}
    numbers: dict[Square, int] = {}

    def quarters(level: int, square: int) -> list[int]:
        if level <= LEAF_LEVEL:
            return _quarters_of_bits(level, square)
        places: list[int] = tree.levels[level - LEAF_LEVEL][square].tolist()
        return places if level > LEAF_LEVEL + 1 else [leaves[place] for place in places]

    def number(level: int, square: int) -> int:
        if square and (level, square) not in numbers:
            if level == _ROWS_LEVEL:
                line = _write_rows(square)
            else:
                parts = (number(level - 1, quarter) for quarter in quarters(level, square))
                line = " ".join(map(str, (level, *parts)))
            numbers[level, square] = lines.setdefault(line, len(lines) + 1)
        return numbers[level, square] if square else 0

    number(tree.level, tree.root)
    return "\n".join([*header, *lines]) + "\n"


def _write_rows(bits: int) -> str:
    rows = (f"{bits >> y * STRIDE & 0xFF:08b}"[::-1].rstrip("0") for y in range(8))
    return "$".join(rows).translate(_FROM_BITS).rstrip("$") + "$"


# The nodes of a macrocell file with more than two states, which are read as a list of cells.
#
# A node is its level and its four quarters. At level 1 these are states; above it they are the
# numbers of earlier nodes, counted from 1, with 0 for an empty one.

_DEEPEST_WITH_STATES = 62  # past this a cell's place would not fit 64 bits


def _cells_of_nodes(nodes: list[tuple[int, ...]]) -> Cells:
    """Return the cells of a tree whose last node is its root."""
    populations = [0]
    for level, *quarters in nodes:
        parts = [populations[quarter] if level > 1 else min(quarter, 1) for quarter in quarters]
        populations.append(sum(parts))
    limits.check(populations[-1], limits.LIVE_CELLS, "cells in a multi-state macrocell file")
    top = nodes[-1][0]
    limits.check(top, _DEEPEST_WITH_STATES, "levels in a multi-state macrocell file")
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


def _nodes_as_lines(body: Body) -> list[str]:
    grids, levels = (body if isinstance(body, Tree) else Tree.of_cells(body)).pieces(level=1)
    lines: list[str] = []
    lines_before = 0  # those of the level below
    for level, table in enumerate(Tree.of_rows([grids.reshape(-1, 4), *levels]).levels, 1):
        nodes, lines_before = np.where(table, table + lines_before, 0)[1:], len(lines)
        lines += [" ".join(map(str, (level, *quarters))) for quarters in nodes.tolist()]
    return lines
