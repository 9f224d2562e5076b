"""Rows of marks for live and dead cells, read strictly."""

import re

import numpy as np

from golrec.formats.document import BadLine
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box
from golrec.util.regex import regex

ALIVE = "O*#Xxo1@+◼■█●⬛▪"
DEAD = ".0_-◌□◻○·⬜▫"
MARKS = re.escape(ALIVE + DEAD)
_ROW = regex(rf"[{MARKS} ]*")
_SEPARATED_ROW = regex(rf" *+[{MARKS}]?+(?: *+[,;\t] *+[{MARKS}]?+)++ *+")
_SPACED_ROW = regex(rf" *+[{MARKS}](?: ++[{MARKS}])*+")
_DECIMALS = regex(r"\b([01])(?:\.0*+)?(?:[eE][-+]00)?(?![\d.])")
_WORDS = {"true": "1", "false": "0", "alive": "1", "dead": "0"}
_HAS_WORDS = regex(r"(?i)(?=.*[,; \t])(?:.*(?:true|false)|\D*+$)")
_ALIVE_CODES = np.array([ord(mark) for mark in ALIVE], np.uint32)
_DECORATION = str.maketrans("", "", "[]\"'\ufe0e\ufe0f")


def as_row(line: str) -> str | None:
    """The line with one comma between its fields if it has any, or None if it is no row."""
    line = line.translate(_DECORATION).rstrip()
    if _ROW.fullmatch(line) and not re.fullmatch(r"(?: *+[01]\.0*+(?: |$)){2,}", line):
        return line
    if "." in line or "00" in line:
        line = _DECIMALS.sub(r"\1", line)
    if _HAS_WORDS.match(line):
        for word, digit in _WORDS.items():
            line = (
                line.replace(word, digit).replace(word.upper(), digit).replace(word.title(), digit)
            )
    if _SEPARATED_ROW.fullmatch(line):
        return re.sub(r"[;\t]", ",", line.replace(" ", ""))
    return line.strip() if _ROW.fullmatch(line.strip()) else None


def bad_row(number: int, line: str) -> InputError:
    stray = re.search(rf"[^{MARKS} ,;\t\"']", line) or re.search("[,;\t]", line)
    return BadLine(number, line, f"has {stray and stray[0]!a}, which is not a cell")


def read_rows(rows: list[str]) -> Cells:
    """The cells of rows as `as_row` gives them."""
    drawing = "".join(rows)
    alive, dead = ([mark for mark in sorted(marks) if mark in drawing] for marks in (ALIVE, DEAD))
    if "0" in dead and not alive and (len(dead) == 2 or _has_uneven_blanks(rows)):
        return read_rows([row.replace("0", "O") for row in rows])
    if len(alive) > 1 and not dead:
        raise InputError(f"either {alive[0]} or {alive[1]} could be alive; draw dead cells as '.'")
    if len(dead) > 1 and not alive:
        raise InputError(f"both {' and '.join(dead)} mean dead; draw live cells as 'O'")
    if "0" in dead and len(dead) > 1:
        warn(f"0 is read as dead beside the live {alive[0]}; if it is alive, write {alive[0]}")
    if "," in drawing:
        # Where dead cells are written out, an empty row is only a gap in the table.
        rows = [row for row in rows if row.strip(",") or not dead]
        return cells_drawn_in(["".join(field or "." for field in row.split(",")) for row in rows])
    return cells_drawn_in(_without_spacing(rows) if dead else rows)


def _has_uneven_blanks(rows: list[str]) -> bool:
    return any(" " in row for row in rows) and len({row for row in rows if row}) > 1


def _without_spacing(rows: list[str]) -> list[str]:
    if all(_SPACED_ROW.fullmatch(row) for row in rows if row):
        return [row.replace(" ", "") for row in rows]
    if any(" " in row.strip() for row in rows):
        raise InputError("the grid has both blanks and dead cells within its rows")
    return [row.strip() for row in rows]


def cells_drawn_in(rows: list[str]) -> Cells:
    codes = np.frombuffer("\n".join(rows).encode("utf-32-le"), "<u4")
    alive = np.zeros(len(codes), bool)
    for code in _ALIVE_CODES:
        alive |= codes == code
    limits.check(int(np.count_nonzero(alive)), limits.LIVE_CELLS, "live cells")
    places = np.flatnonzero(alive)
    row_starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
    ys = np.searchsorted(row_starts, places, side="right") - 1
    return Cells.alive(places - row_starts[ys], ys)


def drawn_rows(cells: Cells, box: Box, alive: str) -> list[str]:
    symbols = np.frombuffer(f".{alive}".encode(), np.uint8)[cells.to_grid(box)]
    return [row.tobytes().decode() for row in symbols]
