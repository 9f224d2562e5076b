"""Patterns drawn in text, such as .cells files and 0/1 matrices: finding their rows."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile

from golrec.formats import marks, surroundings
from golrec.formats.document import BadLine, Document
from golrec.formats.grid_lines import (
    RULED,
    SAMPLE_LINES,
    Line,
    is_comment,
    is_prose,
    lines_of,
    split,
)
from golrec.formats.grid_sizes import form_of, is_clearly_sizes, size_lines, sizes_in
from golrec.formats.marks import ALIVE, as_row
from golrec.formats.surroundings import SAMPLE, SIZE_LINES
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn
from golrec.util.geometry import Box
from golrec.util.regex import regex

_SMALLEST_BOARD = 3  # rows; lower blocks with blank lines between them are parts of one drawing
_HAS_CELL = regex(f"[{re.escape(ALIVE)}0]")


def recognizes(text: str) -> bool:
    """Whether most of the first lines, prose aside, are rows of a drawing and not pairs."""
    lines = [line.strip() for line in split(text[:SAMPLE])]
    lines = [line for line in lines if line.strip(",;\t") and not is_comment(line)]
    prose = {line for line in lines[: 10 * SAMPLE_LINES] if is_prose(line)}
    lines = [line for line in lines if line not in prose][:SAMPLE_LINES]
    # Sizes may stand above either kind, so they say nothing, unless they are all there is.
    lines = lines[len(list(takewhile(is_clearly_sizes, lines[:SIZE_LINES]))) :] or lines
    rows = [row for row in map(as_row, lines) if row is not None]
    drawn = [row for row in rows if not _could_be_a_pair(row)]
    if not drawn:
        return False
    if all(map(RULED.fullmatch, drawn)) and (len(drawn) < len(lines) or len(prose) > SIZE_LINES):
        return False
    if (
        len(drawn) <= 2
        and all(re.fullmatch("1[01]*", row) for row in drawn)
        and len(re.findall("[0-9]+", lines[-1])) == 2
    ):
        return False  # a count above a short list
    numbers = sum(bool(re.search(r"[2-9()]", line)) for line in lines if as_row(line) is None)
    return len(drawn) > numbers and 2 * len(drawn) > len(rows) and 3 * len(drawn) >= len(lines)


def read(text: str) -> Document:
    lines = lines_of(text)
    sizes = size_lines(lines)
    for line in reversed(sizes):
        del lines[line.number - 1]
    rows, remarks = _first_drawing(lines, bool(sizes))
    stated = [size for line in sizes for size in sizes_in(line.text)]
    if not any(line.text.startswith("!") for line in lines[:SAMPLE_LINES]):
        rows = _first_board(rows, stated)
    _check_matrix([line for line in rows if (line.row or "").strip(",")], stated)
    return document_of(marks.read_rows([line.row or "" for line in rows])).with_remarks(remarks)


def _check_matrix(rows: list[Line], sizes: list[int]) -> None:
    """Separated digits fill their stated width, and a lone row of them might be pairs."""
    if not (sizes or len(rows) == 1):
        return
    if not all(re.fullmatch(r" *+[01](?:(?:,| ++)[01])*+,*+", line.row or "") for line in rows):
        return
    digits = [re.sub("[ ,]", "", line.row or "") for line in rows]
    if len(rows) == 1 and 2 < len(digits[0]) == 2 * len(set(re.findall("..", digits[0]))):
        warn("the one row is read as a grid; if it is x, y, x, y, write each pair as (x, y)")
    widths = Counter(len(row) for row in digits if len(row) in sizes)
    if widths and any("0" in row for row in digits):
        width = max(widths, key=lambda width: (widths[width], width))
        for line, row in zip(rows, digits, strict=True):
            if len(row) != width:
                raise BadLine(line.number, line.text, f"is not the stated {width} cells wide")


def document_of(cells: Cells) -> Document:
    return Document("grid", cells, declared_size=(cells.bounds() or Box(0, 0, 0, 0))[2:])


def _could_be_a_pair(row: str) -> bool:
    return bool(re.fullmatch(r"-?[01][01.]*(?: +|,)-?[01][01.]*,*", row.strip()))


def _first_drawing(lines: list[Line], has_sizes: bool) -> tuple[list[Line], list[str]]:
    """Its rows, and the remarks around it."""
    drawn = [place for place, line in enumerate(lines) if line.row and _HAS_CELL.search(line.row)]
    start = drawn[0] if drawn else len(lines)
    rows: list[Line] = []
    begun = False  # blank lines count as dead rows after a `!` comment or a row
    for line in lines[:start]:
        if line.row is not None:
            begun = begun or bool(line.row)
            rows += [line] if begun else []
        elif is_comment(line.text):
            begun = begun or line.text.startswith("!")
        elif is_prose(line.text):
            rows, begun = [], False
        else:
            raise marks.bad_row(line.number, line.text)
    titled = has_sizes or any(line.row is None for line in lines[:start])
    end = len(lines)
    for previous, following in pairwise([*drawn, end]):
        gap = lines[previous + 1 : following]
        if not gap or all(line.row is not None for line in gap):
            continue
        if following == len(lines):
            _check_closing(gap, lines[previous])
        elif _opens_second_pattern(gap, lines[previous], titled, previous + 1 - start):
            end = previous + 1
            break
    rows += [line for line in lines[start:end] if line.row is not None]
    return rows, [
        _remark(line.text) for line in lines[:end] if line.row is None and line.text != "//"
    ]


def _remark(line: str) -> str:
    return line.lstrip(' \t"').removeprefix("/")[1:] if is_comment(line) else line.strip(' \t,;"')


def _check_closing(lines: list[Line], last_row: Line) -> None:
    """Only prose or a count may follow the last row."""
    for place, line in enumerate(lines):
        if line.row is None and not is_comment(line.text):
            apart = place > 0 and not lines[place - 1].row
            if is_prose(line.text) and surroundings.ends_pattern(line.text, apart):
                return
            if not (sizes_in(line.text) and not re.search("[01]", last_row.text)):
                raise marks.bad_row(line.number, line.text)


def _opens_second_pattern(gap: list[Line], last_row: Line, titled: bool, rows_so_far: int) -> bool:
    texts = [line for line in gap if line.row is None]
    between = [line.text for line in gap if not line.row]
    apart = "//" in between or surroundings.parts_patterns(between, titled, rows_so_far)
    for line in texts:
        is_count = sizes_in(line.text) and form_of(line) != form_of(last_row)
        if not is_comment(line.text):
            if not (apart and (is_prose(line.text) or is_count)):
                raise marks.bad_row(line.number, line.text)
            break
    if apart:
        surroundings.warn_of_second_pattern(texts[0].number)
    else:
        warn(f"the rows after line {texts[0].number} are read as more of the same pattern")
    return apart


def _first_board(rows: list[Line], sizes: list[int]) -> list[Line]:
    """Equal boards with blank lines between them may be the generations of a run."""
    boards = [list(run) for filled, run in groupby(rows, lambda line: bool(line.row)) if filled]
    shapes = {(len(board), len(line.row or "")) for board in boards for line in board}
    if len(boards) < 2 or len(shapes) > 1 or len(boards[0]) < _SMALLEST_BOARD:
        return rows
    # A drawing that writes out its dead rows does not mean one by a blank line.
    has_dead_row = any(not set(line.row or "") & set(ALIVE) for line in boards[0])
    if has_dead_row or (len(boards[0]) in sizes[:2] and len(boards) * len(boards[0]) not in sizes):
        surroundings.warn_of_second_pattern(boards[1][0].number)
        return boards[0]
    warn(
        f"the rows from line {boards[1][0].number} are read as more of the same pattern; "
        "if they are a second one, put a line like '!Name: Second' above them"
    )
    return rows


def write(document: Document) -> str:
    cells = document.live_cells(".cells")
    box = cells.bounds() or Box(0, 0, 1, 1)
    limits.check(box.area, limits.FILE_BYTES // 2, "characters in a .cells file", "write .rle")
    if box[:2] != (0, 0):
        warn(f".cells cannot hold a position: the corner at ({box.x}, {box.y}) becomes (0, 0)")
    if document.rule != "B3/S23":
        warn(f".cells holds the rule {document.rule} only as a comment, which Golly ignores")
    lines = [f"!{remark}" for remark in document.remarks()]
    return "\n".join(lines + marks.drawn_rows(cells, box, "O")) + "\n"
