"""Grids with more than two states: as numbers, or in the marks in which WireWorld is typed."""

import re
from itertools import chain

import numpy as np

from golrec.formats.document import BadLine, Document
from golrec.formats.informal import grid
from golrec.formats.informal.coordinate_lines import is_header_comment, names_axes
from golrec.formats.informal.prose import SAMPLE, SIZE_LINES, sizes_in
from golrec.formats.informal.rows import is_comment, is_prose, split_lines
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn

_MARKS = {"@": "1", "H": "1", "~": "2", "t": "2", "#": "3"}  # a head, a tail and wire
_MARKED_ROW = re.compile(r"[@H~t#._ ,;\t]*+")
_NUMBERED_ROW = re.compile(r"[0-9._ ,;\t]*+")
_ELECTRON = re.compile(r"(?m)^(?=[@H~t#._ ,;\t\"]*+$).*(?:[@H].*[~t]|[~t].*[@H#.])")
_UNSPACED = re.compile(r"\S\S|\S  +\S")
_DECORATION = str.maketrans("", "", "[]\"'")
_NARROWEST = 3  # two numbers on a line are a cell

Lines = list[tuple[int, str]]  # each with its number


def recognizes(text: str) -> bool:
    return bool(_grid(text, is_wired=False))


def read(text: str, rule: str) -> Document | None:
    """Read such a grid, or return None if the text is none. `rule` is the user's, if any."""
    own = re.search(r"(?im)^\W*+rule *+[:=](.*)", text[:SAMPLE])
    rule = rule or (own[1] if own else "")
    is_wired = "wireworld" in re.sub("[ _-]", "", rule).lower()
    # The start tells, which spares a long list of cells a second reading.
    start = text[:SAMPLE].rpartition("\n")[0] if text[SAMPLE:] else ""
    if (start and not _grid(start, is_wired)) or not (found := _grid(text, is_wired)):
        return None
    lines, rows, remarks = found
    width = max(map(len, rows))
    limits.check(width * len(rows), limits.GRID_CELLS, "cells in a grid")
    states = np.zeros((len(rows), width), np.uint8)
    for (number, line), row, cells in zip(lines, rows, states, strict=True):
        if not all(re.fullmatch("[0-9]{1,3}", word) and int(word) < 256 for word in set(row)):
            raise BadLine(number, line, "is not a row of states up to 255, or of @ ~ # and .")
        cells[: len(row)] = [*map(int, row)]
        if not rule and (top := cells.max()) > 1:
            what = (
                f"'{top}' and is not a pair"
                if _NUMBERED_ROW.fullmatch(line)
                else "WireWorld's marks"
            )
            raise BadLine(number, line, f"has {what}; a grid with states above 1 needs a --rule")
    if (
        width == _NARROWEST
        and len(re.findall("[0-9]+", lines[0][1])) == width
        and states[:, 2].all()
    ):
        warn("the three columns are read as a grid; if they are x, y and a state, write RLE")
    return grid.with_cells(Cells.from_grid(states)).with_remarks(remarks)


def _grid(text: str, is_wired: bool) -> tuple[Lines, list[list[str]], list[str]] | None:
    """Return the lines of a grid, the states in each, and the remarks around it."""
    has_marks = is_wired or bool(_ELECTRON.search(text))
    lines: Lines = []
    remarks = []
    for number, whole in enumerate(split_lines(text), 1):
        line = whole.translate(_DECORATION).rstrip(" ")
        if _NUMBERED_ROW.fullmatch(line) or (has_marks and _MARKED_ROW.fullmatch(line)):
            lines += [(number, line)] * bool(lines or line.strip(",;\t"))
        elif names_axes(line) or is_header_comment(line.lstrip("#!/ ")):
            return None
        elif is_comment(line) or is_prose(line):
            remarks.append(line.strip(" \t,;").removeprefix("//").lstrip("#!"))
        elif has_marks and re.search("[~H]|#.*@|@.*#", text):
            lines.append((number, line))  # to be refused, and never read as two states
        elif lines or not sizes_in(line, above_grid=True):
            return None
    while lines and not lines[-1][1].strip(",;\t"):
        lines.pop()
    drawing = "".join(line for _, line in lines)
    if has_marks and set(drawing) & set(_MARKS):
        lines = lines[next(at for at, (_, line) in enumerate(lines) if not sizes_in(line, True)) :]
        # Where nothing else can be the wire, the dots are.
        marks = _MARKS | ({".": "3"} if "#" not in drawing and "H" in drawing else {})
        return lines, _states([line.translate(str.maketrans(marks)) for _, line in lines]), remarks
    lines = [(number, line) for number, line in lines if line.strip(",;\t")]
    # Even rows are sought first, so that a line of sizes does not pass for a short row.
    for is_ragged in (False, True)[: 1 + is_wired]:
        for sizes in range(min(SIZE_LINES + 1, len(lines) - (len(lines) > 1))):
            rest = [line for _, line in lines[sizes:]]
            if _is_matrix(rest, is_wired, is_ragged):
                return lines[sizes:], _states(rest), remarks
            if not sizes_in(rest[0], above_grid=True):
                break
    return None


def _states(lines: list[str]) -> list[list[str]]:
    """Return the digits of each cell, whether separators, blanks or nothing stand between them."""
    drawing = "".join(lines)
    if separator := next((each for each in "\t;," if each in drawing), None):
        rows = [[field.strip() for field in line.split(separator)] for line in lines]
    else:
        # Blanks are the empty cells where nothing else is, unless one parts every two cells.
        blanks_part = re.search("[04-9._]", drawing) or not any(map(_UNSPACED.search, lines))
        is_spaced = blanks_part and any(" " in line.strip() for line in lines)
        rows = [line.split() if is_spaced else list(line) for line in lines]
    return [["0" if word in ("", " ", ".", "_") else word for word in row] for row in rows]


def _is_matrix(lines: list[str], is_wired: bool, is_ragged: bool) -> bool:
    """Whether lines of digits are rows with a state above 1, and neither cells nor sizes."""
    if len(lines) < 2 - is_wired:
        return False
    rows = _states(lines)
    widths = {len(row) for row in rows}
    if max(widths) < _NARROWEST or (len(widths) > 1 and not is_ragged):
        return False
    if not is_wired and all(line.endswith(",") for line in lines):
        return False  # a row of x, y, x, y that is wrapped
    if not all(map(str.isdigit, set(chain(*rows)))):
        return False
    is_high = [any(word.strip("0") not in ("", "1") for word in set(row)) for row in rows]
    is_size = {len(rows) - 1, *widths} <= set(sizes_in(lines[0], above_grid=True))
    return any(is_high[is_size:])
