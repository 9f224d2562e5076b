"""Grids with more than two states: as numbers, or in the marks in which WireWorld is typed."""

import re
from itertools import chain

import numpy as np

from golrec.formats.document import Document
from golrec.formats.informal import columns, extent, rows
from golrec.formats.informal.lines import SAMPLE_LINES, Line, Role
from golrec.formats.text import SAMPLE, BadLine
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn
from golrec.util.geometry import Box

_MARKS = {"@": "1", "H": "1", "~": "2", "t": "2", "#": "3"}  # a head, a tail and wire
_STATES = {f"{state:0{digits}}": state for state in range(256) for digits in (1, 2, 3)}
_STATES |= dict.fromkeys(("", " ", ".", "_"), 0)
_MARKED_ROW = re.compile(r"[@H~t#._ ,]*+")
_NUMBERED_ROW = re.compile(r"[0-9._ ,]*+")
_ELECTRON = re.compile(r"(?=[@H~t#._ ,;\t\"]*+$)(?:[^@H\n]*+[@H].*[~t]|[^~t\n]*+[~t].*[@H#.])")
_DECIMALS = re.compile(r"(?<=\d)(?:\.0++(?:[eE]\+00)?|[eE]\+00)(?![\d.])")
_NARROWEST = 3  # two numbers on a line are a cell


def recognizes(text: str, rule: str = "") -> bool:
    """Whether the first lines are such a grid. `rule` is the user's, if any."""
    is_wireworld = _is_wireworld(_rule(text, rule))
    lines = _lines(rows.first_lines(text), is_wireworld)
    drawing = [line.content for line in extent.first_rows(lines) if line.content.strip(",")]
    if _has_marks("".join(drawing)):
        # A bad line in a circuit is refused by `read`, and never taken for two states.
        if "~" in text or "H" in text or ("#" in text and "@" in text):
            return True
    elif not _is_matrix(drawing, is_wireworld):
        return False
    has_header = any(map(columns.names_axes, extent.remarks_in(lines)))
    return not has_header and all(line.role is not Role.BAD for line in lines)


def read(text: str, rule: str) -> Document:
    rule = _rule(text, rule)
    lines = extent.first_pattern(_lines(rows.split_lines(text), _is_wireworld(rule)), _bad_row)
    filled = [place for place, line in enumerate(lines) if line.is_row and line.content.strip(",")]
    whole = "".join(lines[place].content for place in filled)
    roles = [Role.ROW] if "," in whole else [Role.ROW, Role.BLANK]  # a table may have gaps
    drawing = [line for line in lines[filled[0] : filled[-1] + 1] if line.role in roles]
    # Where nothing else can be the wire, the dots are.
    marks = str.maketrans(_MARKS | {".": "3"} if "H" in whole and "#" not in whole else _MARKS)
    is_circuit = _is_wireworld(rule) or _has_marks(whole)
    fields = rows.cells_in([line.content.translate(marks) for line in drawing])
    width = max(map(len, fields))
    limits.check(width * len(fields), limits.GRID_CELLS, "cells in a grid")
    states = np.zeros((len(fields), width), np.uint8)
    for line, row, cells in zip(drawing, fields, states, strict=True):
        is_whole = is_circuit or len(row) in (0, len(fields[0]))
        if not is_whole or not all(word in _STATES for word in set(row)):
            raise _bad_row(line)
        cells[: len(row)] = [_STATES[word] for word in row]
        if not rule and (top := cells.max()) > 1:
            what = "WireWorld's marks" if _has_marks(whole) else f"'{top}' and is not a pair"
            cause = f"has {what}; a grid with states above 1 needs a --rule"
            cause += "" if is_circuit else ", or --threshold 1 for all but 0 to be alive"
            raise BadLine(line.number, line.text, cause)
    if width == len(re.findall("[0-9]+", drawing[0].content)) == _NARROWEST and states[:, 2].all():
        warn("the three columns are read as a grid; if they are x, y and a state, write RLE")
    matrix = None if _has_marks(whole) else Box(0, 0, width, len(fields))
    document = Document.of_grid(Cells.from_grid(states))._replace(matrix=matrix)
    return document.with_remarks(extent.remarks_in(lines))


def _bad_row(line: Line) -> BadLine:
    cause = "is not a whole row of states up to 255, or of @ ~ # and ."
    return BadLine(line.number, line.text, cause)


def _rule(text: str, given: str) -> str:
    own = re.search(r"(?im)^[ \t#!/\"]*+rule *+[:=](.*)", text[:SAMPLE])
    return given or (own[1] if own else "")


def _is_wireworld(rule: str) -> bool:
    return "wireworld" in re.sub("[ _-]", "", rule).lower()


def _has_marks(drawing: str) -> bool:
    return any(mark in drawing for mark in _MARKS)


def _lines(texts: list[str], is_wireworld: bool) -> list[Line]:
    may_be_marked = is_wireworld or any(map(_ELECTRON.match, texts))
    lines = []
    for number, line in enumerate(texts, 1):
        row = rows.with_commas(line)
        if re.search(r"\d[, ]", row):
            row = _DECIMALS.sub("", row)
        is_row = _NUMBERED_ROW.fullmatch(row) or (may_be_marked and _MARKED_ROW.fullmatch(row))
        lines.append(rows.classified(number, line, row if is_row else None))
    return extent.with_sizes(lines, rows.is_like_rows)


def _is_matrix(drawing: list[str], is_wireworld: bool) -> bool:
    """Whether rows of numbers are a grid with a state above 1, and not a list of cells."""
    if all(re.fullmatch(r"\W*+\d++[, ]++\d++\W*+", row) for row in drawing[:SAMPLE_LINES]):
        return False  # pairs, perhaps beside empty columns
    fields = rows.cells_in(drawing)
    widths, words = set(map(len, fields)), set(chain(*fields))
    is_wrapped_list = all(row.endswith(",") for row in drawing)  # of x, y, x, y
    if not is_wireworld and (len(drawing) < 2 or len(widths) > 1 or is_wrapped_list):
        return False
    has_fractions = any("." in word[1:] for word in words)
    has_high_state = any(word not in _STATES or _STATES[word] > 1 for word in words)
    return max(widths) >= _NARROWEST and has_high_state and not has_fractions
