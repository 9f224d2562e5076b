"""Golly's macrocell format: a quadtree, a node a line. With two states it is kept as a tree."""

import re
from collections.abc import Sequence

import numpy as np

from golrec.formats.document import BadLine, Document, read_generation
from golrec.formats.informal.prose import up_to_second
from golrec.life.cells import Cells
from golrec.life.quadtree import LEAF_LEVEL, STRIDE, Forest, Node, square_mask, stitch
from golrec.life.rules.lifelike import LifeLike
from golrec.util import limits
from golrec.util.errors import InputError, warn

_ROWS_LEVEL = 3  # the file's own leaves are 8x8
_DEEPEST = 200
_BRANCH = re.compile(r"([0-9]{1,9})" + r"\s+([0-9]{1,12})" * 4)
_TO_BITS, _FROM_BITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")

Square = Node | int  # below the size of a leaf, a square is only its bits


def recognizes(text: str) -> bool:
    return text.lstrip().startswith("[M2]")


def read(text: str) -> Document:
    forest = Forest()
    squares: list[tuple[int, Square]] = []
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
                quarters = [child and squares[child - 1][1] for child in children]
                squares.append((level, _joined(level, quarters, forest)))
    if nodes:
        return Document("macrocell", _cells_of_nodes(nodes), rule, generation).with_remarks(remarks)
    root = _as_root(*squares[-1], forest) if squares else forest.empty(LEAF_LEVEL + 1)
    return Document("macrocell", root, rule, generation).with_remarks(remarks)


def _read_rows(line: str, number: int) -> int:
    rows = line.rstrip("$").split("$")
    if len(rows) > 8 or any(len(row) > 8 or row.strip(".*") for row in rows):
        raise BadLine(number, line, "is not a leaf of at most 8x8 '.' and '*'")
    return sum(
        int("0" + row.translate(_TO_BITS)[::-1], 2) << y * STRIDE for y, row in enumerate(rows)
    )


def _read_node(
    line: str, number: int, earlier: Sequence[tuple[Square, ...]], lowest: int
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


def _joined(level: int, quarters: list[Square], forest: Forest) -> Square:
    if level > LEAF_LEVEL:
        return forest.join(
            *(q if isinstance(q, Node) else forest.empty(level - 1) for q in quarters)
        )
    nw, ne, sw, se = (quarter for quarter in quarters if isinstance(quarter, int))
    bits = stitch(nw, ne, sw, se, 1 << (level - 1))
    return forest.leaf(bits) if level == LEAF_LEVEL else bits


def _quarters(level: int, square: Square) -> list[Square]:
    if isinstance(square, Node) and square.quarters:
        return list(square.quarters)
    bits, half = square.bits if isinstance(square, Node) else square, 1 << (level - 1)
    return [bits >> (y * STRIDE + x) & square_mask(half) for y in (0, half) for x in (0, half)]


def _as_root(level: int, square: Square, forest: Forest) -> Node:
    """Return a small square, grown around its middle until it has leaves for quarters."""
    while level <= LEAF_LEVEL or not isinstance(square, Node):
        grown = [
            _joined(level, [quarter if place == 3 - corner else 0 for place in range(4)], forest)
            for corner, quarter in enumerate(_quarters(level, square))
        ]
        level, square = level + 1, _joined(level + 1, grown, forest)
    return square


def write(document: Document) -> str:
    body, rule = document.body, document.known_rule
    header = ["[M2] (golrec)", f"#R {document.rule}"]
    header += [f"#G {document.generation}"] if document.generation else []
    header += [f"#C {r}".rstrip() for r in document.remarks(with_rule=False, with_generation=False)]
    if rule and not (isinstance(rule, LifeLike) and rule.states == 2):
        from golrec.life.rules.larger_than_life import LargerThanLife  # Life starts without it

        if isinstance(rule, LargerThanLife):
            warn("Golly cannot read a .mc file in Larger than Life; write .rle")
        return "\n".join([*header, *_nodes_as_lines(body.cells())]) + "\n"
    root = body if isinstance(body, Node) else Forest().plant(document.live_cells(".mc"))
    lines: dict[str, int] = {}
    numbers: dict[tuple[int, Square], int] = {}

    def number(level: int, square: Square) -> int:
        if not (square.population if isinstance(square, Node) else square):
            return 0
        if (level, square) not in numbers:
            if isinstance(square, int) and level == _ROWS_LEVEL:
                line = _write_rows(square)
            else:
                quarters = (number(level - 1, quarter) for quarter in _quarters(level, square))
                line = " ".join(map(str, (level, *quarters)))
            numbers[level, square] = lines.setdefault(line, len(lines) + 1)
        return numbers[level, square]

    number(root.level, root)
    return "\n".join([*header, *lines]) + "\n"


def _write_rows(bits: int) -> str:
    rows = (f"{bits >> y * STRIDE & 0xFF:08b}"[::-1].rstrip("0") for y in range(8))
    return "$".join(rows).translate(_FROM_BITS).rstrip("$") + "$"


# The nodes of a macrocell file with more than two states, to and from a list of cells.
#
# A node is its level and its four quarters. At level 1 these are states; above it they are the
# numbers of earlier nodes, counted from 1, with 0 for an empty one.

_DEEPEST_WITH_STATES = 62  # past this a cell's place would not fit 64 bits
_SHALLOWEST_ROOT = 3


def _cells_of_nodes(nodes: list[tuple[int, ...]]) -> Cells:
    """Return the cells of a tree whose last node is its root."""
    populations = [0]
    for level, *quarters in nodes:
        populations.append(sum(populations[q] if level > 1 else q > 0 for q in quarters))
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


def _nodes_as_lines(cells: Cells) -> list[str]:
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
