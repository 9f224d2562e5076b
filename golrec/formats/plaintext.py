"""Cells drawn as rows of characters, and the .cells files that are written so."""

import numpy as np

from golrec.formats.document import Document
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn
from golrec.util.geometry import Box


def cells_drawn_in(rows: list[str], live_marks: str) -> Cells:
    codes = np.frombuffer("\n".join(rows).encode("utf-32-le"), "<u4")
    alive = np.zeros(len(codes), bool)
    for mark in live_marks:
        alive |= codes == ord(mark)
    limits.check(int(np.count_nonzero(alive)), limits.LIVE_CELLS, "live cells")
    places = np.flatnonzero(alive)
    row_starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
    ys = np.searchsorted(row_starts, places, side="right") - 1
    return Cells.alive(places - row_starts[ys], ys)


def drawn_rows(cells: Cells, box: Box, live_mark: str) -> list[str]:
    marks = np.frombuffer(f".{live_mark}".encode(), np.uint8)[cells.to_grid(box)]
    return [row.tobytes().decode() for row in marks]


def write(document: Document) -> str:
    cells = document.live_cells(".cells")
    box = cells.bounds() or Box(0, 0, 1, 1)
    limits.check(box.area, limits.FILE_BYTES // 2, "characters in a .cells file", "write .rle")
    if box.corner != (0, 0):
        warn(f".cells cannot hold a position: the corner at ({box.x}, {box.y}) becomes (0, 0)")
    if document.rule != "B3/S23":
        warn(f".cells holds the rule {document.rule} only as a comment, which Golly ignores")
    lines = [f"!{remark}" for remark in document.remarks()]
    return "\n".join(lines + drawn_rows(cells, box, "O")) + "\n"
