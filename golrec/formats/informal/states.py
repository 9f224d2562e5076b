"""Grids with more than two states: as numbers, or in the marks in which WireWorld is typed."""

import re
from itertools import chain, dropwhile
from typing import NamedTuple

import numpy as np

from golrec.formats.document import Document
from golrec.formats.informal.coordinate_lines import is_header_comment, names_axes
from golrec.formats.informal.prose import SAMPLE, SIZE_LINES, sizes_in, warn_of_second_pattern
from golrec.formats.informal.rows import SAMPLE_LINES, is_comment, is_prose, split_lines
from golrec.formats.text import BadLine
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn

_MARKS = {"@": "1", "H": "1", "~": "2", "t": "2", "#": "3"}  # a head, a tail and wire
_MARKED_ROW = re.compile(r"[@H~t#._ ,;\t]*+")
_NUMBERED_ROW = re.compile(r"[0-9._ ,;\t]*+")
_ELECTRON = re.compile(r"(?m)^(?=[@H~t#._ ,;\t\"]*+$).*(?:[@H].*[~t]|[~t].*[@H#.])")
_UNSPACED = re.compile(r"\S\S|\S  +\S")
_DECIMALS = re.compile(r"(?<=\d)(?:\.0++(?:[eE]\+00)?|[eE]\+00)(?![\d.])")
_DECORATION = str.maketrans("", "", "[]\"'")
_NARROWEST = 3  # two numbers on a line are a cell

Lines = list[tuple[int, str]]  # each with its number


class _Grid(NamedTuple):
    """The lines of a grid, the states in each, and what stands around it."""

    lines: Lines
    rows: list[list[str]]
    remarks: list[str]
    second: int  # the line at which another begins, or 0


def recognizes(text: str) -> bool:
    return bool(_grid(text, is_wired=False))


def read(text: str, rule: str) -> Document | None:
    """Read such a grid, or return None if the text is none. `rule` is the user's, if any."""
    own = re.search(r"(?im)^[ \t#!/\"]*+rule *+[:=](.*)", text[:SAMPLE])
    rule = rule or (own[1] if own else "")
    is_wired = "wireworld" in re.sub("[ _-]", "", rule).lower()
    # The start tells, which spares a long list of cells a second reading.
    start = text[:SAMPLE].rpartition("\n")[0] if text[SAMPLE:] else ""
    if (start and not _grid(start, is_wired)) or not (found := _grid(text, is_wired)):
        return None
    lines, rows, remarks, second = found
    width = max(map(len, rows))
    limits.check(width * len(rows), limits.GRID_CELLS, "cells in a grid")
    states = np.zeros((len(rows), width), np.uint8)
    for (number, line), row, cells in zip(lines, rows, states, strict=True):
        if not all(re.fullmatch("[0-9]{1,3}", word) and int(word) < 256 for word in set(row)):
            raise BadLine(number, line, "is not a row of states up to 255, or of @ ~ # and .")
        cells[: len(row)] = [*map(int, row)]
        if not rule and (top := cells.max()) > 1:
            what = f"'{top}' and is not a pair" if re.search("[0-9]", line) else "WireWorld's marks"
            raise BadLine(number, line, f"has {what}; a grid with states above 1 needs a --rule")
    if second:
        warn_of_second_pattern(second)
    if width == len(re.findall("[0-9]+", lines[0][1])) == _NARROWEST and states[:, 2].all():
        warn("the three columns are read as a grid; if they are x, y and a state, write RLE")
    return Document.of_grid(Cells.from_grid(states)).with_remarks(remarks)


def _grid(text: str, is_wired: bool) -> _Grid | None:
    if not (found := _lines(text, is_wired or bool(_ELECTRON.search(text)))):
        return None
    lines, remarks, second = found
    drawing = "".join(line for _, line in lines)
    if set(drawing) & set(_MARKS):
        lines = list(dropwhile(lambda line: sizes_in(line[1], above_grid=True), lines))
        # Where nothing else can be the wire, the dots are.
        marks = str.maketrans(
            _MARKS | ({".": "3"} if "#" not in drawing and "H" in drawing else {})
        )
        return _Grid(
            lines, _states([line.translate(marks) for _, line in lines], True), remarks, second
        )
    if re.search("[,;\t]", drawing):  # in a table, an empty row is only a gap
        lines = [(number, line) for number, line in lines if line]
    # Even rows are sought first, so that a line of sizes does not pass for a short row.
    for is_ragged in (False, True)[: 1 + is_wired]:
        for sizes in range(min(SIZE_LINES + 1, len(lines) - (len(lines) > 1))):
            rest = [line for _, line in lines[sizes:]]
            if rest[0] and _is_matrix([*filter(None, rest)], is_wired, is_ragged):
                return _Grid(lines[sizes:], _states(rest, is_wired), remarks, second)
            if rest[0] and not sizes_in(rest[0], above_grid=True):
                break
    return None


def _lines(text: str, has_marks: bool) -> tuple[Lines, list[str], int] | None:
    """Return the first lines that may be rows, the remarks, and where text parts them from more."""
    is_circuit = has_marks and bool(re.search("[~H]", text) or {"#", "@"} <= set(text))
    lines: Lines = []
    remarks, parted_at, second = [], 0, 0
    for number, whole in enumerate(split_lines(text), 1):
        line = whole.translate(_DECORATION).rstrip(" ")
        line = _DECIMALS.sub("", line) if re.search(r"\d[,;\t ]", line) else line
        if _NUMBERED_ROW.fullmatch(line) or (has_marks and _MARKED_ROW.fullmatch(line)):
            if second := parted_at * bool(line.strip(",;\t")):
                break
            lines += [(number, line)] * bool(lines or line.strip(",;\t"))
        elif names_axes(line) or is_header_comment(line.lstrip("#!/ ")):
            return None
        elif is_comment(line) or is_prose(line):
            remarks.append(line.strip(" \t,;").removeprefix("//").lstrip("#!"))
            has_rows = any(row and not sizes_in(row, above_grid=True) for _, row in lines)
            parted_at = parted_at or number * has_rows
        elif is_circuit:
            lines.append((number, line))  # to be refused, and never read as two states
        elif lines or not sizes_in(line, above_grid=True):
            return None
    while lines and not lines[-1][1].strip(",;\t"):
        lines.pop()
    return lines, remarks, second


def _states(lines: list[str], is_wired: bool) -> list[list[str]]:
    """Return the digits of each cell, whether separators, blanks or nothing stand between them."""
    drawing = "".join(lines)
    if separator := next((each for each in "\t;," if each in drawing), None):
        rows = [[field.strip() for field in line.split(separator)] for line in lines]
    else:
        # In a circuit, blanks are the empty cells if nothing else is, unless one parts every two.
        has_gaps = is_wired and any(map(_UNSPACED.search, lines))
        are_cells = has_gaps and not re.search("[04-9._]", drawing)
        is_spaced = not are_cells and any(" " in line.strip() for line in lines)
        rows = [line.split() if is_spaced else list(line) for line in lines]
    return [["0" if word in ("", " ", ".", "_") else word for word in row] for row in rows]


def _is_matrix(lines: list[str], is_wired: bool, is_ragged: bool) -> bool:
    """Whether lines of digits are rows with a state above 1, and neither cells nor sizes."""
    if len(lines) < 2 - is_wired:
        return False
    rows = _states(lines, is_wired)
    widths = {len(row) for row in rows}
    if max(widths) < _NARROWEST or (len(widths) > 1 and not is_ragged):
        return False
    if not is_wired and all(line.endswith(",") for line in lines):
        return False  # a row of x, y, x, y that is wrapped
    if all(re.fullmatch(r"\W*+\d++[,;\t ]++\d++\W*+", line) for line in lines[:SAMPLE_LINES]):
        return False  # pairs beside empty columns
    if not all(map(str.isdigit, set(chain(*rows)))):
        return False
    is_high = [any(word.strip("0") not in ("", "1") for word in set(row)) for row in rows]
    is_size = {len(rows) - 1, *widths} <= set(sizes_in(lines[0], above_grid=True))
    return any(is_high[is_size:])
