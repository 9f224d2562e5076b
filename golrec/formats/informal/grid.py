"""Grids of live and dead cells drawn in text, such as .cells files and matrices of 0 and 1."""

import re
from collections import Counter
from itertools import groupby

from golrec.formats.document import Document
from golrec.formats.informal import extent, rows
from golrec.formats.informal.lines import SAMPLE_LINES, Line, Role
from golrec.formats.informal.rows import ALIVE, DEAD, RULED
from golrec.formats.plaintext import cells_drawn_in
from golrec.formats.text import BadLine, warn_of_second_pattern
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box

_MOST_TITLES = 4  # with more lines of prose, a row like `*****` only rules them off
_PAIR = re.compile(r" *+-?[01][01.]*(?: +|,)-?[01][01.]*,*")
_SEPARATED_DIGITS = re.compile(r" *+[01](?:(?:,| ++)[01])*+,*+")


def recognizes(text: str) -> bool:
    """Whether most of the first lines, prose and sizes aside, are rows of marks and not pairs."""
    lines = _lines(rows.first_lines(text))
    titles = sum(line.role is Role.PROSE for line in lines)
    lines = [line for line in lines if line.role in (Role.ROW, Role.BAD)]
    lines = [line for line in lines if line.content.strip(",")][:SAMPLE_LINES]
    good = [line.content for line in lines if line.is_row]
    drawn = [row for row in good if not _PAIR.fullmatch(row)]
    if all(map(RULED.fullmatch, drawn)) and (len(drawn) < len(lines) or titles > _MOST_TITLES):
        return False
    could_be_counts = 0 < len(drawn) <= 2 and all(re.fullmatch(" *1[01]*", row) for row in drawn)
    if could_be_counts and len(re.findall("[0-9]+", lines[-1].text)) == 2:
        return False
    numbers = [line for line in lines if not line.is_row and re.search(r"[2-9()]", line.text)]
    return len(drawn) > max(len(numbers), len(good) / 2) and len(drawn) >= len(lines) / 3


def read(text: str) -> Document:
    lines = extent.first_pattern(_lines(rows.split_lines(text)), rows.bad_row)
    is_cells_file = any(line.text.startswith("!") for line in lines[:SAMPLE_LINES])
    drawing = _drawing(lines)
    if not is_cells_file:
        drawing = _first_board(drawing, extent.stated_sizes(lines))
    _check_sizes(lines, [line for line in drawing if line.content.strip(",")])
    marks = _one_mark_a_cell("\n".join(line.content for line in drawing).rstrip("\n").split("\n"))
    left = min((len(row) - len(row.lstrip()) for row in marks if row.strip()), default=0)
    right = max((len(row.rstrip()) for row in marks), default=0)
    box = Box.from_edges(left, 0, right, "\n".join(marks).rstrip().count("\n") + 1)
    document = Document.of_grid(cells_drawn_in(marks, ALIVE), box)
    if re.fullmatch("[01]++", "".join(map(str.strip, marks))) or _is_sheet_of_ones(drawing):
        document = document._replace(matrix=box)
    return document.with_remarks(extent.remarks_in(lines))


def _is_sheet_of_ones(drawing: list[Line]) -> bool:
    return bool(re.fullmatch("1*+,[1,]*+", "".join(line.content for line in drawing)))


def _lines(texts: list[str]) -> list[Line]:
    """Return the lines. `#####` or `-----` is no row, if the drawing has no other such mark."""
    lines = [rows.classified(n, text, rows.as_row(text)) for n, text in enumerate(texts, 1)]
    if ruled := [line for line in lines if line.is_row and RULED.fullmatch(line.text)]:
        others = (line.content for line in lines if line.is_row and not RULED.fullmatch(line.text))
        marks = set("".join(others))
        has_text = any(line.role not in (Role.ROW, Role.BLANK) for line in lines)
        for line in ruled:
            mark, above = line.text.strip()[0], lines[max(line.number - 2, 0)]
            is_needed = mark in marks or marks.isdisjoint(ALIVE) or (mark in ALIVE and not has_text)
            continues = above.is_row and len(above.content) == len(line.text)
            if not is_needed and (not continues or RULED.fullmatch(above.content)):
                lines[line.number - 1] = Line(line.number, line.text, Role.RULED)
    return extent.with_sizes(lines, rows.is_like_rows)


def _drawing(lines: list[Line]) -> list[Line]:
    """Return the rows. Blank lines are dead ones, from the first row or a `!` comment on."""
    start = next((place for place, line in enumerate(lines) if line.is_row), 0)
    for place in reversed(range(start)):
        if lines[place].role is Role.PROSE:
            break
        if lines[place].text.startswith("!"):
            start = place
    return [line for line in lines[start:] if line.role in (Role.ROW, Role.BLANK)]


def _first_board(drawing: list[Line], stated: list[int]) -> list[Line]:
    """Return the first of several equal boards, which may be the generations of a run."""
    boards = [list(run) for is_row, run in groupby(drawing, lambda line: line.is_row) if is_row]
    if len(boards) < 2 or len(set(map(len, boards))) > 1:
        return drawing
    first, second = boards[:2]
    heights = len(boards) * len(first), len(boards) * (len(first) + 1) - 1  # if they are one
    is_stated = len(first) > 1 and len(first) in stated[:2] and set(heights).isdisjoint(stated)
    widths = {len(line.content) for board in boards for line in board}
    if not is_stated and (len(widths) > 1 or len(first) < extent.FEWEST_ROWS):
        return drawing
    # A drawing that writes out its dead rows does not mean one by a blank line.
    if is_stated or any(set(ALIVE).isdisjoint(line.content) for line in first):
        warn_of_second_pattern(second[0].number)
        return first
    warn(
        f"the rows from line {second[0].number} are read as more of the same pattern; "
        "if they are a second one, put a line like '!Name: Second' above them"
    )
    return drawing


def _check_sizes(lines: list[Line], drawing: list[Line]) -> None:
    """Hold the rows against the stated sizes, and note where either could be the other."""
    stated = extent.stated_sizes(lines)
    widths = [*map(len, rows.cells_in([line.content for line in drawing[:SAMPLE_LINES]]))]
    if len(drawing) == 1 and len(stated) > 1 and 1 < stated[0] < stated[0] * stated[1] == widths[0]:
        raise InputError(f"the {stated[0]}x{stated[1]} board is on one line; give each row a line")
    if stated:
        fits = not {len(drawing), *widths}.isdisjoint(stated)
        if not fits and any("1" in line.content for line in drawing):
            extent.warn_of_doubtful_size(lines, "a row of cells")
    elif len(drawing) > 1 and max(drawing[0].sizes, default=0) > 1:
        # Rows may be ragged, but only by leaving out their last dead cells.
        is_odd = widths.count(widths[0]) <= max(1, len(widths) / 4)
        if is_odd and any(line.content.endswith("0") for line in drawing):
            warn(f"line {drawing[0].number} is read as cells; if it is a size, put ! before it")
    if stated or len(drawing) == 1:
        _check_matrix(drawing, stated)


def _check_matrix(matrix: list[Line], stated: list[int]) -> None:
    """Check that separated digits fill their stated width. A lone row might be pairs."""
    if not all(_SEPARATED_DIGITS.fullmatch(line.content) for line in matrix):
        return
    digits = [line.content.replace(" ", "").replace(",", "") for line in matrix]
    if len(matrix) == 1 and 1 < len(set(re.findall("..", digits[0]))) == len(digits[0]) / 2:
        warn("the one row is read as a grid; if it is x, y, x, y, write each pair as (x, y)")
    widths = Counter(len(row) for row in digits if len(row) in stated)
    if widths and any("0" in row for row in digits):
        usual = max(widths, key=lambda width: (widths[width], width))
        for line, row in zip(matrix, digits, strict=True):
            if len(row) != usual:
                raise BadLine(line.number, line.text, f"is not the stated {usual} cells wide")


def _one_mark_a_cell(drawing: list[str]) -> list[str]:
    """Return the rows without what parts their cells, and with a 0 that is alive as O."""
    whole = "".join(drawing)
    alive = [mark for mark in sorted(ALIVE) if mark in whole]
    dead = [mark for mark in sorted(DEAD) if mark in whole]
    if "0" in dead and not alive:
        has_uneven_blanks = " " in whole and len(set(drawing) - {""}) > 1
        if len(dead) == 2 or has_uneven_blanks:
            return _one_mark_a_cell([row.replace("0", "O") for row in drawing])
    if len(alive) > 1 and not dead:
        raise InputError(f"either {alive[0]} or {alive[1]} could be alive; draw dead cells as '.'")
    if len(dead) > 1 and not alive:
        raise InputError(f"both {' and '.join(dead)} mean dead; draw live cells as 'O'")
    if "0" in dead and len(dead) > 1:
        warn(f"0 is read as dead beside the live {alive[0]}; if it is alive, write {alive[0]}")
    if "," in whole:
        # Where dead cells are written out, an empty row or field is only a gap in the table.
        empty = " " if dead else "."
        drawing = [row for row in drawing if row.strip(",") or not dead]
        return [re.sub(",(?=,)", empty, f",{row},").replace(",", "") for row in drawing]
    if not dead:
        return drawing
    if not re.search(r"\S\S", "\n".join(drawing)):
        return [row.replace(" ", "") for row in drawing]
    if any(" " in row.strip() for row in drawing):
        raise InputError("the grid has both blanks and dead cells within its rows")
    return [row.strip() for row in drawing]
