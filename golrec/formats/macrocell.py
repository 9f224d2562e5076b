"""Golly's macrocell format: a quadtree, a node a line. With two states it is kept as a tree."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from golrec.formats.document import Document, read_generation
from golrec.formats.text import BadLine, up_to_second
from golrec.life.cells import Cells, only
from golrec.life.quadtree import LEAF, LEAF_LEVEL, Tree, as_words
from golrec.life.rules.lifelike import is_two_state
from golrec.util import limits
from golrec.util.errors import InputError, warn

_ROWS_LEVEL = 3  # the file's own leaves are 8x8
_DEEPEST, _DEEPEST_WITH_STATES = 200, 62  # past the second, a cell's place would not fit 64 bits
_BRANCH = re.compile(r"([0-9]{1,9})" + r"\s+([0-9]{1,12})" * 4)
_TO_BITS, _FROM_BITS = str.maketrans(".*", "01"), str.maketrans("01", ".*")

# A level, and then four quarters: the numbers of earlier nodes, counted from 1, or 0 if empty. With
# two states, a node of level 3 has eight rows of bits instead. With more, level 1 has four states.
Node = tuple[int, ...]


def read(text: str) -> Document:
    nodes: list[Node] = []
    has_states = False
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
        elif line.startswith((".", "*", "$")) and not has_states:
            nodes.append(_read_rows(line, number))
        elif line and not line.startswith("[M2]"):
            has_states = has_states or (not nodes and line.split()[0] == "1")
            nodes.append(_read_node(line, number, nodes, 1 if has_states else _ROWS_LEVEL + 1))
    body = _cells_of(nodes) if has_states else _tree_of(nodes)
    return Document("macrocell", body, rule, generation).with_remarks(remarks)


def _read_rows(line: str, number: int) -> Node:
    rows = line.rstrip("$").split("$")
    if len(rows) > 8 or any(len(row) > 8 or row.strip(".*") for row in rows):
        raise BadLine(number, line, "is not a leaf of at most 8x8 '.' and '*'")
    bits = [int("0" + row.translate(_TO_BITS)[::-1], 2) for row in rows]
    return _ROWS_LEVEL, *bits, *[0] * (8 - len(rows))


def _read_node(line: str, number: int, earlier: list[Node], lowest: int) -> Node:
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


def _tree_of(nodes: list[Node]) -> Tree:
    """Return the tree of two states whose root is the last node."""
    tables = defaultdict(lambda: [[0] * 4], {_ROWS_LEVEL: [[0] * 8]})  # by level
    places, top = [0], _ROWS_LEVEL
    for top, *parts in nodes:
        places.append(len(tables[top]))
        tables[top].append(parts if top == _ROWS_LEVEL else [places[part] for part in parts])
    # A tree's root has leaves for quarters. A smaller root is put in its corner, and then moved.
    for level in range(top, LEAF_LEVEL + 1):
        tables[level + 1].append([len(tables[level]) - 1, 0, 0, 0])
    rows, *levels = (tables[level] for level in range(_ROWS_LEVEL, max(top, LEAF_LEVEL + 1) + 1))
    pieces = np.array(rows, np.uint8)[:, :, None]
    tree = Tree.of_rows(Tree.of_pieces(pieces, [*map(np.array, levels)]).levels)
    if top > LEAF_LEVEL:
        return tree
    to_middle = LEAF - 2**top // 2
    return Tree.of_cells(tree.cells().moved(to_middle, to_middle))


def _cells_of(nodes: list[Node]) -> Cells:
    """Return the cells of a tree with more states, whose root is the last node."""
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


def write(document: Document) -> str:
    body, rule = document.body, document.known_rule
    header = ["[M2] (golrec)", f"#R {document.rule}"]
    if document.generation:
        header.append(f"#G {document.generation}")
    header += [f"#C {r}".rstrip() for r in document.remarks(with_rule=False, with_generation=False)]
    has_states = not is_two_state(rule) if rule else isinstance(body, Tree) and body.has_states
    if has_states:
        if rule and not rule.suits_hashlife:
            warn("Golly cannot read a .mc file in Larger than Life; write .rle")
        if body.population > limits.LIVE_CELLS:
            warn(f"past {limits.LIVE_CELLS:,} cells with states, only Golly can read the file")
    if not isinstance(body, Tree):
        body = Tree.of_cells(body if has_states else document.live_cells(".mc"))
    lines = _lines_with_states(body) if has_states else _lines_of_bits(body.restated(only([1])))
    return "\n".join([*header, *lines]) + "\n"


def _lines_of_bits(tree: Tree) -> list[str]:
    """Return a line for each node, right after those of its quarters."""
    grids, levels = tree.pieces(_ROWS_LEVEL)
    tree = Tree.of_rows([as_words(np.packbits(grids, axis=2, bitorder="little")), *levels])
    lines = []

    @cache
    def number(level: int, place: int) -> int:
        if not place:
            return 0
        node = tree.levels[level - _ROWS_LEVEL][place]
        if level == _ROWS_LEVEL:
            rows = (f"{bits:08b}"[::-1].rstrip("0") for bits in node.astype("<u4").tobytes())
            lines.append("$".join(rows).translate(_FROM_BITS).rstrip("$") + "$")
        else:
            quarters = [number(level - 1, quarter) for quarter in node.tolist()]
            lines.append(" ".join(map(str, (level, *quarters))))
        return len(lines)

    number(_ROWS_LEVEL + len(levels), tree.root)
    return lines


def _lines_with_states(tree: Tree) -> list[str]:
    """Return a line for each node, level by level."""
    grids, levels = tree.pieces(level=1)
    lines: list[str] = []
    lines_before = 0  # those of the level below
    for level, table in enumerate(Tree.of_rows([grids.reshape(-1, 4), *levels]).levels, 1):
        nodes, lines_before = np.where(table, table + lines_before, 0)[1:], len(lines)
        lines += [" ".join(map(str, (level, *quarters))) for quarters in nodes.tolist()]
    return lines
