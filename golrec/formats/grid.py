"""Patterns drawn in text, such as .cells files and 0/1 matrices: finding their rows."""

import re
from collections import Counter
from itertools import groupby, pairwise, takewhile
from math import prod
from typing import NamedTuple

from golrec.formats import marks, surroundings
from golrec.formats.document import SPREADSHEET_ERROR, BadLine, Document
from golrec.formats.marks import ALIVE, DEAD, MARKS, as_row
from golrec.formats.surroundings import SAMPLE, SIZE_LINES, sizes_in
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box
from golrec.util.regex import regex

_SAMPLE_LINES = 200
_SMALLEST_BOARD = 3  # rows; lower blocks with blank lines between them are parts of one drawing
_RULED = regex(r" *+([#*_=~-])\1{2,}+ *+")
_HAS_CELL = regex(f"[{re.escape(ALIVE)}0]")


class _Line(NamedTuple):
    number: int
    text: str
    row: str | None  # None for a comment, prose or a bad line


def recognizes(text: str) -> bool:
    """Whether most of the first lines, prose aside, are rows of a drawing and not pairs."""
    lines = [line.strip() for line in _split(text[:SAMPLE])]
    lines = [line for line in lines if line.strip(",;\t") and not _is_comment(line)]
    prose = {line for line in lines[: 10 * _SAMPLE_LINES] if _is_prose(line)}
    lines = [line for line in lines if line not in prose][:_SAMPLE_LINES]
    # Sizes may stand above either kind, so they say nothing, unless they are all there is.
    lines = lines[len(list(takewhile(_is_clearly_sizes, lines[:SIZE_LINES]))) :] or lines
    rows = [row for row in map(as_row, lines) if row is not None]
    drawn = [row for row in rows if not _could_be_a_pair(row)]
    if not drawn:
        return False
    if all(map(_RULED.fullmatch, drawn)) and (len(drawn) < len(lines) or len(prose) > SIZE_LINES):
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
    lines = [
        _Line(number, line, None if _is_comment(line) else as_row(line))
        for number, line in enumerate(_split(text), 1)
    ]
    lines = _with_rules_as_comments(lines)
    sizes = _size_lines(lines)
    for line in reversed(sizes):
        del lines[line.number - 1]
    rows, remarks = _first_drawing(lines, bool(sizes))
    stated = [size for line in sizes for size in sizes_in(line.text)]
    if not any(line.text.startswith("!") for line in lines[:_SAMPLE_LINES]):
        rows = _first_board(rows, stated)
    _check_matrix([line for line in rows if (line.row or "").strip(",")], stated)
    return document_of(marks.read_rows([line.row or "" for line in rows])).with_remarks(remarks)


def _check_matrix(rows: list[_Line], sizes: list[int]) -> None:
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


def _split(text: str) -> list[str]:
    if text.lstrip().startswith("["):
        text = re.sub(r"(?<=[, ]\S)\] *+,? *+\[", "]\n[", text)
    if "\t" in text[:SAMPLE] and not _tabs_part_fields(text[:SAMPLE]):
        text = text.expandtabs()
    return text.split("\n")


def _tabs_part_fields(text: str) -> bool:
    """Whether tabs stand between cells, as in a spreadsheet, and not for runs of spaces."""
    lines = [line for line in text.split("\n")[:_SAMPLE_LINES] if not _is_comment(line)]
    rows = [(line, row) for line in lines if (row := as_row(line.expandtabs()))]
    rows = [(line, row) for line, row in rows if not re.search(r"\b1[01]", line)]
    if all(" " not in line.strip(" ") and not re.search(r"[^ ,]{2}", row) for line, row in rows):
        return not any(line.startswith("  ") for line, _ in rows)
    return (
        len({line.count("\t") for line, _ in rows}) == 1
        and rows[0][0].count("\t") > 1
        and all("," in (as_row(line) or "") for line, _ in rows)
    )


def _could_be_a_pair(row: str) -> bool:
    return bool(re.fullmatch(r"-?[01][01.]*(?: +|,)-?[01][01.]*,*", row.strip()))


def _is_clearly_sizes(line: str) -> bool:
    return bool(sizes_in(line)) and (as_row(line) is None or bool(re.search(r"\d\d\D+\d", line)))


def _is_comment(line: str) -> bool:
    """A line that starts with `#` is a row, unless words follow."""
    line = line.lstrip().lstrip('"')
    if not line.startswith("#"):
        return line.startswith(("!", "//"))
    words = re.match(r"#++(?![.,;])", line) and re.findall(rf"[^\W{MARKS}]", line)[1:]
    return bool(words and not SPREADSHEET_ERROR.search(line))


def _is_prose(line: str) -> bool:
    """Words, which a mistyped row must never be taken for."""
    letters = len(re.findall(r"[^\W\d_OoXx]", line))
    if letters < 2 or as_row(line) is not None:
        return False
    has_cells = re.search(rf"[,;\t][{MARKS}](?:[,;\t]|$)", line)
    return not has_cells and letters >= len(line.strip(' \t,;"')) / 3


def _with_rules_as_comments(lines: list[_Line]) -> list[_Line]:
    """Lines like `#####` or `-----` in a mark that the drawing does not use are no rows."""
    ruled = [line for line in lines if _RULED.fullmatch(line.text)]
    rows = (
        [line.row for line in lines if line.row and not _RULED.fullmatch(line.text)]
        if ruled
        else []
    )
    used, lines = set("".join(rows)), lines.copy()
    has_text = any(line.row is None for line in lines)
    for line in ruled:
        mark, above = line.text.strip()[0], lines[max(line.number - 2, 0)].row
        is_row = line.row and (mark in used or not used & set(ALIVE))
        continues = (
            above is not None and len(above) == len(line.text) and not _RULED.fullmatch(above)
        )
        is_row = is_row or (line.row and (continues or (mark in ALIVE and not has_text)))
        if not is_row:
            lines[line.number - 1] = _Line(line.number, "//", None)
    return lines


def _size_lines(lines: list[_Line]) -> list[_Line]:
    """The lines above the drawing that give its size or a count, even if only in 0s and 1s."""
    content = [line for line in lines if line.row or (line.row is None and sizes_in(line.text))]
    sample = content[: 3 * SIZE_LINES]
    forms = [_form(line) for line in sample]
    # Among rows of digits, only its form tells a size from a row.
    has_marks = any(
        re.search(r"[^\d\s,;]", line.row or "") and not sizes_in(line.text) for line in sample
    )
    usual = Counter(reversed(forms)).most_common(1)[0][0] if forms and not has_marks else ""
    head: list[_Line] = []
    for line, form in zip(content[:-1], forms[:SIZE_LINES], strict=False):
        numbers = sizes_in(line.text)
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
    fits = any(n > 1 and n in (len(body), *widths) for line in head for n in sizes_in(line.text))
    clear = [line for line in head if _cannot_be_row(line, used)]
    if not (is_even and (clear or fits)):
        if is_even and not clear and "0" in used and max(sizes_in(head[0].text)) > 1:
            warn(f"line {head[0].number} is read as cells; if it is a size, put ! before it")
        head = head[: head.index(clear[-1]) + 1] if clear else []
    stated = [size for line in head for size in sizes_in(line.text)]
    if len(body) == 1 and len(stated) > 1 and min(stated[:2]) > 1 and {prod(stated[:2])} == widths:
        raise InputError(f"the {stated[0]}x{stated[1]} board is on one line; give each row a line")
    if head and not fits and "1" in used:
        warn(f"line {head[0].number} is taken for a size or count, and not for a row of cells")
    return head


def _width(row: str) -> int:
    return len(row) - row.count(" ") - row.count(",")


def _form(line: _Line) -> str:
    return re.sub(r"\d", "0", " ".join(line.text.split()))


def _cannot_be_row(line: _Line, used: set[str]) -> bool:
    """`used` holds the characters of the drawing."""
    if line.row is None:
        return True
    is_large = max(sizes_in(line.text)) > 1
    if "1" not in used and used & set(ALIVE):
        return is_large or line.row == "1"
    is_spaced = bool(used & set(" ,")) or not line.row.strip().isdigit()
    return is_large and is_spaced and bool(used & set(DEAD))


def _first_drawing(lines: list[_Line], has_sizes: bool) -> tuple[list[_Line], list[str]]:
    """Its rows, and the remarks around it."""
    drawn = [place for place, line in enumerate(lines) if line.row and _HAS_CELL.search(line.row)]
    start = drawn[0] if drawn else len(lines)
    rows: list[_Line] = []
    begun = False  # blank lines count as dead rows after a `!` comment or a row
    for line in lines[:start]:
        if line.row is not None:
            begun = begun or bool(line.row)
            rows += [line] if begun else []
        elif _is_comment(line.text):
            begun = begun or line.text.startswith("!")
        elif _is_prose(line.text):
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
    return line.lstrip(' \t"').removeprefix("/")[1:] if _is_comment(line) else line.strip(' \t,;"')


def _check_closing(lines: list[_Line], last_row: _Line) -> None:
    """Only prose or a count may follow the last row."""
    for place, line in enumerate(lines):
        if line.row is None and not _is_comment(line.text):
            apart = place > 0 and not lines[place - 1].row
            if _is_prose(line.text) and surroundings.ends_pattern(line.text, apart):
                return
            if not (sizes_in(line.text) and not re.search("[01]", last_row.text)):
                raise marks.bad_row(line.number, line.text)


def _opens_second_pattern(
    gap: list[_Line], last_row: _Line, titled: bool, rows_so_far: int
) -> bool:
    texts = [line for line in gap if line.row is None]
    between = [line.text for line in gap if not line.row]
    apart = "//" in between or surroundings.parts_patterns(between, titled, rows_so_far)
    for line in texts:
        is_count = sizes_in(line.text) and _form(line) != _form(last_row)
        if not _is_comment(line.text):
            if not (apart and (_is_prose(line.text) or is_count)):
                raise marks.bad_row(line.number, line.text)
            break
    if apart:
        surroundings.warn_of_second_pattern(texts[0].number)
    else:
        warn(f"the rows after line {texts[0].number} are read as more of the same pattern")
    return apart


def _first_board(rows: list[_Line], sizes: list[int]) -> list[_Line]:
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
