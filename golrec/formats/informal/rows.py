"""The lines of a drawing in text: rows of symbols for live and dead cells, comments and prose."""

import re
from typing import NamedTuple

from golrec.formats.informal.prose import SAMPLE, SPREADSHEET_ERROR
from golrec.formats.text import BadLine
from golrec.util.errors import InputError, warn

ALIVE = "O*#Xxo1@+◼■█●⬛▪"
DEAD = ".0_-◌□◻○·⬜▫"
SYMBOLS = re.escape(ALIVE + DEAD)
_ROW = re.compile(rf"[{SYMBOLS} ]*")
_SEPARATED_ROW = re.compile(rf" *+[{SYMBOLS}]?+(?: *+[,;\t] *+[{SYMBOLS}]?+)++ *+")
_SPACED_ROW = re.compile(rf" *+[{SYMBOLS}](?: ++[{SYMBOLS}])*+")
_DECIMALS = re.compile(r"\b([01])(?:\.0*+)?(?:[eE][-+]00)?(?![\d.])")
_WORDS = {"true": "1", "false": "0", "alive": "1", "dead": "0"}
_HAS_WORDS = re.compile(r"(?i)(?=.*[,; \t])(?:.*(?:true|false)|\D*+$)")
_DECORATION = str.maketrans("", "", "[]\"'\ufe0e\ufe0f")

SAMPLE_LINES = 200
RULED = re.compile(r" *+([#*_=~-])\1{2,}+ *+")


def as_row(line: str) -> str | None:
    """Return the line with one comma between its fields if it has any, or None if it is no row."""
    line = line.translate(_DECORATION).rstrip()
    if _ROW.fullmatch(line) and not re.fullmatch(r"(?: *+[01]\.0*+(?: |$)){2,}", line):
        return line
    if "." in line or "00" in line:
        line = _DECIMALS.sub(r"\1", line)
    if _HAS_WORDS.match(line):
        for word, digit in _WORDS.items():
            for spelling in (word, word.upper(), word.title()):
                line = line.replace(spelling, digit)
    if _SEPARATED_ROW.fullmatch(line):
        return re.sub(r"[;\t]", ",", line.replace(" ", ""))
    return line.strip() if _ROW.fullmatch(line.strip()) else None


def bad_row(number: int, line: str) -> InputError:
    stray = re.search(rf"[^{SYMBOLS} ,;\t\"']", line) or re.search("[,;\t]", line)
    return BadLine(number, line, f"has {stray and stray[0]!a}, which is not a cell")


def plain_rows(rows: list[str]) -> list[str]:
    """Return rows as `as_row` gives them, with one character for each cell."""
    drawing = "".join(rows)
    alive, dead = (
        [symbol for symbol in sorted(symbols) if symbol in drawing] for symbols in (ALIVE, DEAD)
    )
    if "0" in dead and not alive and (len(dead) == 2 or _has_uneven_blanks(rows)):
        return plain_rows([row.replace("0", "O") for row in rows])
    if len(alive) > 1 and not dead:
        raise InputError(f"either {alive[0]} or {alive[1]} could be alive; draw dead cells as '.'")
    if len(dead) > 1 and not alive:
        raise InputError(f"both {' and '.join(dead)} mean dead; draw live cells as 'O'")
    if "0" in dead and len(dead) > 1:
        warn(f"0 is read as dead beside the live {alive[0]}; if it is alive, write {alive[0]}")
    if "," in drawing:
        # Where dead cells are written out, an empty row or field is only a gap in the table.
        rows = [row for row in rows if row.strip(",") or not dead]
        return [
            "".join(field or (" " if dead else ".") for field in row.split(",")) for row in rows
        ]
    return _without_spacing(rows) if dead else rows


def _has_uneven_blanks(rows: list[str]) -> bool:
    return any(" " in row for row in rows) and len({row for row in rows if row}) > 1


def _without_spacing(rows: list[str]) -> list[str]:
    if all(_SPACED_ROW.fullmatch(row) for row in rows if row):
        return [row.replace(" ", "") for row in rows]
    if any(" " in row.strip() for row in rows):
        raise InputError("the grid has both blanks and dead cells within its rows")
    return [row.strip() for row in rows]


class Line(NamedTuple):
    """A line of a drawing's file, and the row that it is, if it is one."""

    number: int
    text: str
    row: str | None  # None for a comment, prose or a bad line


def lines_of(text: str) -> list[Line]:
    lines = [
        Line(number, line, None if is_comment(line) else as_row(line))
        for number, line in enumerate(split_lines(text), 1)
    ]
    return _with_ruled_lines_as_comments(lines)


def split_lines(text: str) -> list[str]:
    if text.lstrip().startswith("["):
        text = re.sub(r"(?<=[, ]\S)\] *+,? *+\[", "]\n[", text)
    if "\t" in text[:SAMPLE] and not _tabs_separate_fields(text[:SAMPLE]):
        text = text.expandtabs()
    return text.split("\n")


def _tabs_separate_fields(text: str) -> bool:
    """Whether tabs stand between cells, as in a spreadsheet, and not for runs of spaces."""
    lines = [line for line in text.split("\n")[:SAMPLE_LINES] if not is_comment(line)]
    rows = [(line, row) for line in lines if (row := as_row(line.expandtabs()))]
    rows = [(line, row) for line, row in rows if not re.search(r"\b1[01]", line)]
    if all(" " not in line.strip(" ") and not re.search(r"[^ ,]{2}", row) for line, row in rows):
        return not any(line.startswith("  ") for line, _ in rows)
    return (
        len({line.count("\t") for line, _ in rows}) == 1
        and rows[0][0].count("\t") > 1
        and all("," in (as_row(line) or "") for line, _ in rows)
    )


def is_comment(line: str) -> bool:
    """Whether a line is a comment. One that starts with `#` is a row, unless words follow."""
    line = line.lstrip().lstrip('"')
    if not line.startswith("#"):
        return line.startswith(("!", "//"))
    words = re.match(r"#++(?![.,;])", line) and re.findall(rf"[^\W{SYMBOLS}]", line)[1:]
    return bool(words and not SPREADSHEET_ERROR.search(line))


def is_prose(line: str) -> bool:
    """Whether a line is words, which a mistyped row must never be taken for."""
    letters = len(re.findall(r"[^\W\d_OoXx]", line))
    if letters < 2 or as_row(line) is not None:
        return False
    has_cells = re.search(rf"[,;\t][{SYMBOLS}](?:[,;\t]|$)", line)
    return not has_cells and letters >= len(line.strip(' \t,;"')) / 3


def _with_ruled_lines_as_comments(lines: list[Line]) -> list[Line]:
    """Return the lines, with `#####` or `-----` as comments if the drawing has no such symbol."""
    if not (ruled := [line for line in lines if RULED.fullmatch(line.text)]):
        return lines
    rows = [line.row for line in lines if line.row and not RULED.fullmatch(line.text)]
    used, lines = set("".join(rows)), lines.copy()
    has_text = any(line.row is None for line in lines)
    for line in ruled:
        symbol, above = line.text.strip()[0], lines[max(line.number - 2, 0)].row
        is_row = line.row and (symbol in used or not used & set(ALIVE))
        continues = (
            above is not None and len(above) == len(line.text) and not RULED.fullmatch(above)
        )
        is_row = is_row or (line.row and (continues or (symbol in ALIVE and not has_text)))
        if not is_row:
            lines[line.number - 1] = Line(line.number, "//", None)
    return lines
