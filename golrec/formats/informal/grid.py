"""Patterns drawn in text, such as .cells files and 0/1 matrices."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile
from math import prod

from golrec.formats.document import Document
from golrec.formats.informal.prose import (
    SAMPLE,
    SIZE_LINES,
    ends_pattern,
    separates_patterns,
    sizes_in,
    warn_of_second_pattern,
)
from golrec.formats.informal.rows import (
    ALIVE,
    DEAD,
    RULED,
    SAMPLE_LINES,
    Line,
    as_row,
    bad_row,
    is_comment,
    is_prose,
    lines_of,
    plain_rows,
    split_lines,
)
from golrec.formats.plaintext import cells_drawn_in
from golrec.formats.text import BadLine
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box

_SMALLEST_BOARD = 3  # rows; lower blocks with blank lines between them are parts of one drawing
_HAS_CELL = re.compile(f"[{re.escape(ALIVE)}0]")


def recognizes(text: str) -> bool:
    """Whether most of the first lines, prose aside, are rows of a drawing and not pairs."""
    lines = [line.strip() for line in split_lines(text[:SAMPLE])]
    lines = [line for line in lines if line.strip(",;\t") and not is_comment(line)]
    prose = {line for line in lines[: 10 * SAMPLE_LINES] if is_prose(line)}
    lines = [line for line in lines if line not in prose][:SAMPLE_LINES]
    # Sizes may stand above either kind, so they say nothing, unless they are all there is.
    lines = lines[len(list(takewhile(_is_clearly_sizes, lines[:SIZE_LINES]))) :] or lines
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
    sizes = _size_lines(lines)
    for line in reversed(sizes):
        del lines[line.number - 1]
    rows, remarks = _first_drawing(lines, bool(sizes))
    stated = [size for line in sizes for size in _grid_sizes_in(line.text)]
    if not any(line.text.startswith("!") for line in lines[:SAMPLE_LINES]):
        rows = _first_board(rows, stated)
    _check_matrix([line for line in rows if (line.row or "").strip(",")], stated)
    return document_of([line.row or "" for line in rows]).with_remarks(remarks)


def _check_matrix(rows: list[Line], sizes: list[int]) -> None:
    """Check that separated digits fill their stated width. A lone row might be pairs."""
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


def document_of(rows: list[str]) -> Document:
    rows = plain_rows(rows)
    height = len("\n".join(rows).rstrip().split("\n"))
    left = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=0)
    whole = Box.from_edges(left, 0, max((len(row.rstrip()) for row in rows), default=0), height)
    return Document.of_grid(cells_drawn_in(rows, ALIVE), whole)


def _could_be_a_pair(row: str) -> bool:
    return bool(re.fullmatch(r"-?[01][01.]*(?: +|,)-?[01][01.]*,*", row.strip()))


def _first_drawing(lines: list[Line], has_sizes: bool) -> tuple[list[Line], list[str]]:
    """Return the rows of the first drawing, and the remarks around it."""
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
            raise bad_row(line.number, line.text)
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
    remarks = [_remark(line.text) for line in lines[:end] if line.row is None and line.text != "//"]
    return rows, remarks


def _remark(line: str) -> str:
    return line.lstrip(' \t"').removeprefix("/")[1:] if is_comment(line) else line.strip(' \t,;"')


def _check_closing(lines: list[Line], last_row: Line) -> None:
    """Refuse anything but prose or a count after the last row."""
    for place, line in enumerate(lines):
        if line.row is None and not is_comment(line.text):
            apart = place > 0 and not lines[place - 1].row
            if is_prose(line.text) and ends_pattern(line.text, apart):
                return
            if not (_grid_sizes_in(line.text) and not re.search("[01]", last_row.text)):
                raise bad_row(line.number, line.text)


def _opens_second_pattern(gap: list[Line], last_row: Line, titled: bool, rows_so_far: int) -> bool:
    texts = [line for line in gap if line.row is None]
    between = [line.text for line in gap if not line.row]
    apart = "//" in between or separates_patterns(between, titled, rows_so_far)
    for line in texts:
        is_count = _grid_sizes_in(line.text) and _form_of(line) != _form_of(last_row)
        if not is_comment(line.text):
            if not (apart and (is_prose(line.text) or is_count)):
                raise bad_row(line.number, line.text)
            break
    if apart:
        warn_of_second_pattern(texts[0].number)
    else:
        warn(f"the rows after line {texts[0].number} are read as more of the same pattern")
    return apart


def _first_board(rows: list[Line], sizes: list[int]) -> list[Line]:
    """Return the first of several equal boards, which may be the generations of a run."""
    boards = [list(run) for filled, run in groupby(rows, lambda line: bool(line.row)) if filled]
    shapes = {(len(board), len(line.row or "")) for board in boards for line in board}
    if len(boards) < 2 or len(shapes) > 1 or len(boards[0]) < _SMALLEST_BOARD:
        return rows
    # A drawing that writes out its dead rows does not mean one by a blank line.
    has_dead_row = any(not set(line.row or "") & set(ALIVE) for line in boards[0])
    if has_dead_row or (len(boards[0]) in sizes[:2] and len(boards) * len(boards[0]) not in sizes):
        warn_of_second_pattern(boards[1][0].number)
        return boards[0]
    warn(
        f"the rows from line {boards[1][0].number} are read as more of the same pattern; "
        "if they are a second one, put a line like '!Name: Second' above them"
    )
    return rows


# Telling the sizes and counts above a drawing from its rows.


def _grid_sizes_in(line: str) -> list[int]:
    return sizes_in(line, above_grid=True)


def _is_clearly_sizes(line: str) -> bool:
    return bool(_grid_sizes_in(line) and (as_row(line) is None or re.search(r"\d\d\D+\d", line)))


def _size_lines(lines: list[Line]) -> list[Line]:
    """Return the lines above the drawing that give its size or a count, even in 0s and 1s."""
    content = [
        line for line in lines if line.row or (line.row is None and _grid_sizes_in(line.text))
    ]
    sample = content[: 3 * SIZE_LINES]
    forms = [_form_of(line) for line in sample]
    # Among rows of digits, only its form tells a size from a row.
    has_symbols = any(
        re.search(r"[^\d\s,;]", line.row or "") and not _grid_sizes_in(line.text) for line in sample
    )
    usual = Counter(reversed(forms)).most_common(1)[0][0] if forms and not has_symbols else ""
    head: list[Line] = []
    for line, form in zip(content[:-1], forms[:SIZE_LINES], strict=False):
        numbers = _grid_sizes_in(line.text)
        is_exact = sorted(numbers[:2]) == sorted((len(content) - len(head) - 1, form.count("0")))
        if not numbers or (form == usual and not is_exact):
            break
        head.append(line)
    if not head:
        return []
    body = [line.row or "" for line in takewhile(lambda line: line.row, content[len(head) :])]
    used, widths = set("".join(body)), set(map(_width, body))
    while not _cannot_be_row(head[-1], used) and {_width(head[-1].row or "")} == widths:
        body.append(head.pop().row or "")
        if not head:
            return []
    is_even = len(widths) == 1 and len(body) > 1
    fits = any(
        n > 1 and n in (len(body), *widths) for line in head for n in _grid_sizes_in(line.text)
    )
    clear = [line for line in head if _cannot_be_row(line, used)]
    if not (is_even and (clear or fits)):
        # Rows may be ragged, but only by leaving out their last dead cells.
        first = head[0].row or ""
        is_odd = (is_even and "0" in used) or (first.endswith("0") and {len(first)} != widths)
        if is_odd and not clear and max(_grid_sizes_in(head[0].text)) > 1:
            warn(f"line {head[0].number} is read as cells; if it is a size, put ! before it")
        head = head[: head.index(clear[-1]) + 1] if clear else []
    stated = [size for line in head for size in _grid_sizes_in(line.text)]
    if len(body) == 1 and len(stated) > 1 and min(stated[:2]) > 1 and {prod(stated[:2])} == widths:
        raise InputError(f"the {stated[0]}x{stated[1]} board is on one line; give each row a line")
    if head and not fits and "1" in used:
        warn(f"line {head[0].number} is taken for a size or count, and not for a row of cells")
    return head


def _width(row: str) -> int:
    return len(row) - row.count(" ") - row.count(",")


def _form_of(line: Line) -> str:
    return re.sub(r"\d", "0", " ".join(line.text.split()))


def _cannot_be_row(line: Line, used: set[str]) -> bool:
    """Whether a line must be sizes, in a drawing that has the `used` characters."""
    if line.row is None:
        return True
    is_large = max(_grid_sizes_in(line.text)) > 1
    if "1" not in used and used & set(ALIVE):
        return is_large or line.row == "1"
    is_spaced = bool(used & set(" ,")) or not line.row.strip().isdigit()
    return is_large and is_spaced and bool(used & set(DEAD))
