"""Life 1.05: tagged comments, and blocks of rows, each at a position."""

import re

import numpy as np

from golrec.formats.document import Document, read_coordinate, warn_if_golly_wraps
from golrec.formats.plaintext import cells_drawn_in, drawn_rows
from golrec.formats.text import BadLine, up_to_second
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import run_starts
from golrec.util.errors import InputError

_POSITION = re.compile(r"#P(?:\s+([-+]?[0-9]+)\s+([-+]?[0-9]+))?")
_ALIVE = "*Oo"
_BLOCK_SIDE = 64  # the format allows 80 characters a line


def read(text: str) -> Document:
    text = first_pattern(text)
    return with_tags(Document("life 1.05", _read_blocks(text)), text)


def first_pattern(text: str) -> str:
    return up_to_second(r"#Life 1\.0[56]", text)


def with_tags(document: Document, text: str) -> Document:
    """Return a document with the rule, name and comments that a file's `#` lines give."""
    remarks, rule = [], ""
    for tag, words in re.findall(r"^[ \t]*+#([DCNR]?) (.*)$", text, re.MULTILINE):
        if tag == "R":
            rule = words.strip()
        else:
            remarks.append(f"Name: {words}" if tag == "N" and words.strip() else words)
    return document._replace(rule=rule).with_remarks(remarks)


def _read_blocks(text: str) -> Cells:
    rows, lefts, tops = [], [], []
    left = top = 0
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if position := _POSITION.fullmatch(line):
            left, top = map(read_coordinate, position.groups("0"))
        elif line.startswith("#P"):
            raise BadLine(number, line, "is not a position like '#P -3 5'")
        elif line and not line.startswith("#"):
            if line.strip("." + _ALIVE):
                raise BadLine(number, line, "is not a row of '.' and '*'")
            rows.append(line)
            lefts.append(left)
            tops.append(top)
            top += 1
    if not rows:
        raise InputError("the file holds no pattern")
    drawn = cells_drawn_in(rows, _ALIVE)
    xs, ys = drawn.xs + np.array(lefts)[drawn.ys], np.array(tops)[drawn.ys]
    return Cells.alive(xs, ys).in_reading_order()


def write(document: Document) -> str:
    cells = document.live_cells(".lif")
    warn_if_golly_wraps(cells, ".lif")
    lines = ["#Life 1.05", *(f"#D {r}".rstrip() for r in document.remarks(with_rule=False))]
    lines.append("#N" if document.rule == "B3/S23" else f"#R {document.rule}")
    cells = cells.picked(np.lexsort((cells.xs // _BLOCK_SIDE, cells.ys // _BLOCK_SIDE)))
    columns, rows = cells.xs // _BLOCK_SIDE, cells.ys // _BLOCK_SIDE
    starts = sorted({*run_starts(columns).tolist(), *run_starts(rows).tolist()})
    limits.check(len(starts), limits.FILE_BYTES // 100, "blocks in a .lif file", "write .rle")
    for block in np.split(np.arange(cells.population), starts[1:]):
        part = cells.picked(block)
        box = part.bounds()
        lines.append(f"#P {box.x} {box.y}" if box else "#P 0 0")
        drawn = drawn_rows(part, box, "*") if box else [""]
        lines += [row.rstrip(".") or "." for row in drawn]
    return "\n".join(lines) + "\n"
