"""Grids of any numbers, in which the user's threshold parts the live cells from the dead."""

import re

import numpy as np

from golrec.formats.document import Document
from golrec.formats.informal import extent, rows
from golrec.formats.informal.lines import Line
from golrec.formats.text import BadLine
from golrec.util import limits
from golrec.util.errors import InputError, warn

_ROW = re.compile(r"(?:[ ,]|[-+]?\.?\d[-+.\deE]*+|nan|NaN|NA)*+")
_MISSING = ("", "NA")


def read(text: str, threshold: float) -> Document:
    lines = extent.first_pattern(_lines(re.sub(r"\] *+,? *+\[", "]\n[", text)), _bad_row)
    filled = [n for n, line in enumerate(lines) if line.is_row and line.content.strip(" ,")]
    if not filled:
        raise InputError("--threshold is for a grid of numbers, and this has no row of numbers")
    drawing = [line for line in lines if line.is_row]
    fields = _fields([line.content for line in drawing])
    if all(all(row) for row in fields if any(row)):  # so a row of empty fields is only a gap
        drawing, fields = [lines[n] for n in filled], [row for row in fields if any(row)]
    elif _is_numbered_by_pandas(fields):
        drawing, fields = drawing[1:], [row[1:] for row in fields[1:]]
    if len(fields[0]) > 3 and fields[0] == _counting(len(fields[0])):
        warn(f"line {drawing[0].number} is taken for cells; if it is a header, leave it out")
    limits.check(sum(map(len, fields)), limits.GRID_CELLS, "cells in a grid")
    alive = np.zeros((len(fields), len(fields[0])), bool)
    for line, row, cells in zip(drawing, fields, alive, strict=True):
        if len(row) != len(cells):
            raise BadLine(line.number, line.text, f"is not {len(cells)} wide, as the first row is")
        try:
            cells[:] = [word not in _MISSING and float(word) >= threshold for word in row]
        except ValueError:
            raise _bad_row(line) from None
    return Document.of_matrix(alive).with_remarks(extent.remarks_in(lines))


def _is_numbered_by_pandas(fields: list[list[str]]) -> bool:
    edges = fields[0], [row[0] for row in fields]
    return len(fields) > 1 and all(edge == ["", *_counting(len(edge) - 1)] for edge in edges)


def _counting(count: int) -> list[str]:
    return [*map(str, range(count))]


def _bad_row(line: Line) -> BadLine:
    return BadLine(line.number, line.text, "is not a row of numbers, as --threshold needs")


def _lines(text: str) -> list[Line]:
    lines = []
    for number, line in enumerate(rows.split_lines(text), 1):
        row = rows.with_commas(line)
        lines.append(rows.classified(number, line, row if _ROW.fullmatch(row) else None))
    return extent.with_sizes(lines, rows.is_like_rows)


def _fields(drawing: list[str]) -> list[list[str]]:
    """Return each row's numbers: between commas, or else between blanks, or else single digits."""
    if any("," in row for row in drawing):
        has_empty_fields = any(re.search(r"(?:^|,) *,", row) for row in drawing if row.strip(" ,"))
        ending = "," if all(row.endswith(",") for row in drawing) and not has_empty_fields else ""
        return [[word.strip() for word in row.removesuffix(ending).split(",")] for row in drawing]
    if all(row.strip().isdigit() for row in drawing):
        return [list(row.strip()) for row in drawing]
    return [row.split() for row in drawing]
