"""The lines of a grid, of two states or more: rows of marks, comments and prose."""

import re
from collections.abc import Sequence

from golrec.formats.informal.lines import SAMPLE_LINES, SPREADSHEET_ERROR, Line, Role
from golrec.formats.text import SAMPLE, BadLine

ALIVE = "O*#Xxo1@+◼■█●⬛▪"
DEAD = ".0_-◌□◻○·⬜▫"
RULED = re.compile(r" *+([#*_=~-])\1{2,}+ *+")
DECORATION = str.maketrans("", "", "[]\"'\ufe0e\ufe0f")
_MARKS = re.escape(ALIVE + DEAD)
_ROW = re.compile(rf"[{_MARKS} ]*")
_SEPARATED_ROW = re.compile(rf" *+[{_MARKS}]?+(?: *+[,;\t] *+[{_MARKS}]?+)++ *+")
_DECIMALS = re.compile(r"\b([01])(?:\.0*+)?(?:[eE][-+]00)?(?![\d.])")
_SPACED_DECIMALS = re.compile(r"(?: *+[01]\.0*+(?: |$)){2,}+")  # `1. 0.` has only marks, too
_WORDS = {"true": "1", "false": "0", "alive": "1", "dead": "0"}
_HAS_WORDS = re.compile(r"(?i)(?=.*[,; \t])(?:.*(?:true|false)|\D*+$)")


def split_lines(text: str) -> list[str]:
    """Return the lines, with one for each row in brackets, and with tabs that indent as blanks."""
    if text.lstrip().startswith("["):
        text = re.sub(r"(?<=[, ]\S)\] *+,? *+\[", "]\n[", text)
    if "\t" in text[:SAMPLE] and not _tabs_separate_fields(text[:SAMPLE]):
        text = text.expandtabs()
    return text.split("\n")


def first_lines(text: str) -> list[str]:
    """Return enough lines to tell what a text is, though most of them be prose."""
    lines = split_lines(text[:SAMPLE])
    is_cut = len(text) > SAMPLE and len(lines) > 1
    return (lines[:-1] if is_cut else lines)[: 5 * SAMPLE_LINES]


def _tabs_separate_fields(text: str) -> bool:
    """Whether tabs stand between cells, as in a spreadsheet, and not for runs of spaces."""
    lines = [line for line in text.split("\n")[:SAMPLE_LINES] if not _is_comment(line)]
    rows = {line: row for line in lines if (row := as_row(line.expandtabs()))}
    rows = {line: row for line, row in rows.items() if not re.search(r"\b1[01]", line)}  # no sizes
    has_blanks = any(" " in line.strip(" ") for line in rows)
    has_adjacent_marks = any(re.search(r"[^ ,]{2}", row) for row in rows.values())
    if not (has_blanks or has_adjacent_marks):
        return not any(line.startswith("  ") for line in rows)
    tabs = {line.count("\t") for line in rows}
    return len(tabs) == 1 and min(tabs) > 1 and all("," in (as_row(line) or "") for line in rows)


def as_row(line: str) -> str | None:
    """Return a line as live and dead marks, with commas if it has fields; or None."""
    line = line.translate(DECORATION).rstrip()
    if _ROW.fullmatch(line) and not _SPACED_DECIMALS.fullmatch(line):
        return line
    if "." in line or "00" in line:
        line = _DECIMALS.sub(r"\1", line)
    if _HAS_WORDS.match(line):
        for word, digit in _WORDS.items():
            for spelling in (word, word.upper(), word.title()):
                line = line.replace(spelling, digit)
    if _SEPARATED_ROW.fullmatch(line):
        return line.replace(" ", "").replace(";", ",").replace("\t", ",")
    return line.strip() if _ROW.fullmatch(line.strip()) else None


def with_commas(line: str) -> str:
    """Return a line of numbers without brackets or quotes, and with commas between any fields."""
    row = re.sub(r"\], *+$", "", line).translate(DECORATION).rstrip(" ")  # that comma parts rows
    if ";" in row or "\t" in row:  # beside these, a comma is a decimal mark
        return row.replace(",", ".").replace(";", ",").replace("\t", ",")
    return row


def classified(number: int, text: str, row: str | None) -> Line:
    """Return a line with its role. `row` is what its reader made of it."""
    if row is not None:
        return Line(number, text, Role.ROW if row else Role.BLANK, row)
    if RULED.fullmatch(text):
        return Line(number, text, Role.RULED)
    if _is_comment(text):
        return Line(number, text, Role.COMMENT, re.sub(r'^[ \t"]*+(?://|[#!])', "", text))
    return Line(number, text, Role.PROSE if is_prose(text) else Role.BAD, text.strip(' \t,;"'))


def _is_comment(line: str) -> bool:
    """Whether a line is a comment. One that starts with `#` is a row, unless words follow."""
    line = line.lstrip().lstrip('"')
    if not re.match(r"#++(?![.,;])", line):
        return line.startswith(("!", "//"))
    letters = re.findall(rf"[^\W{_MARKS}]", line)
    return len(letters) > 1 and not SPREADSHEET_ERROR.search(line)


def is_prose(line: str) -> bool:
    """Whether a line is words, which a mistyped row must never be taken for."""
    if as_row(line) is not None or (letters := len(re.findall(r"[^\W\d_OoXx]", line))) < 2:
        return False
    has_cells = re.search(rf"[,;\t][{_MARKS}](?:[,;\t]|$)", line)
    return not has_cells and letters >= len(line.strip(' \t,;"')) / 3


def bad_row(line: Line) -> BadLine:
    stray = re.search(rf"[^{_MARKS} ,;\t\"'\[\]]", line.text) or re.search("[,;\t]", line.text)
    cause = f"has {stray[0]!a}, which is not a cell" if stray else "is not a row like the others"
    return BadLine(line.number, line.text, cause)


def cells_in(drawing: list[str]) -> list[Sequence[str]]:
    """Return the cells of each row, whether commas, blanks or nothing stand between them."""
    whole = "\n".join(drawing)
    if "," in whole:
        return [row.replace(" ", "").split(",") for row in drawing]
    # Blanks are the dead cells if nothing else is, unless one parts every two marks.
    blanks_are_cells = not re.search("[04-9._-]", whole) and re.search(r"\S\S|\S  +\S", whole)
    is_spaced = not blanks_are_cells and re.search(r"\S +\S", whole)
    return [row.split() if is_spaced else row for row in drawing]


def is_like_rows(top: list[Line], below: list[Line]) -> bool:
    """Whether the last of the lines of numbers at the top is a row of the grid, and no size."""
    line, drawing = top[-1], [row.content for row in below[:SAMPLE_LINES]]
    if not below:
        return line.is_row
    whole, widths = "\n".join(drawing), set(map(len, cells_in(drawing)))
    names_both_sides = sorted(line.sizes[:2]) == sorted((len(below), max(widths)))
    if _form(line) == _form(below[0]):  # then it is a row, if perhaps a mistyped one
        return not names_both_sides or bool(re.search("[2-9]", whole))
    if _cannot_be_row(line, whole) or (names_both_sides and len(below) > 2):
        return False
    if len(below) < 2 or len(widths) > 1 or {len(cells_in([line.content, *drawing])[0])} == widths:
        return True
    sides = {len(below), *widths} - {1}
    return not any(_cannot_be_row(each, whole) or sides.intersection(each.sizes) for each in top)


def _form(line: Line) -> list[str]:
    return re.sub(r"\d", "0", line.text).split()


def _cannot_be_row(line: Line, drawing: str) -> bool:
    """Whether a line of numbers is spelled as no row of this drawing is."""
    if not line.is_row or re.search(r"\dx\d", line.text):
        return True
    if not re.search("[1-9]", drawing) and drawing.strip(DEAD + " ,\n"):  # its marks are no digits
        return max(line.sizes) > 0
    writes_dead_cells = "0" in drawing or "." in drawing  # and so its blanks are no cells
    if "," in drawing or (writes_dead_cells and re.search(r"\S +\S", drawing)):
        return max(line.sizes) >= 10 and not re.search(r"\d\d", drawing)  # a field is one digit
    return writes_dead_cells and len(line.sizes) > 1
