"""The lines of a drawing's file, each a row, a comment, prose or a bad line."""

import re
from typing import NamedTuple

from golrec.formats.document import SPREADSHEET_ERROR
from golrec.formats.marks import ALIVE, MARKS, as_row
from golrec.formats.surroundings import SAMPLE
from golrec.util.regex import regex

SAMPLE_LINES = 200
RULED = regex(r" *+([#*_=~-])\1{2,}+ *+")


class Line(NamedTuple):
    number: int
    text: str
    row: str | None  # None for a comment, prose or a bad line


def lines_of(text: str) -> list[Line]:
    lines = [
        Line(number, line, None if is_comment(line) else as_row(line))
        for number, line in enumerate(split(text), 1)
    ]
    return _with_rules_as_comments(lines)


def split(text: str) -> list[str]:
    if text.lstrip().startswith("["):
        text = re.sub(r"(?<=[, ]\S)\] *+,? *+\[", "]\n[", text)
    if "\t" in text[:SAMPLE] and not _tabs_part_fields(text[:SAMPLE]):
        text = text.expandtabs()
    return text.split("\n")


def _tabs_part_fields(text: str) -> bool:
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
    """A line that starts with `#` is a row, unless words follow."""
    line = line.lstrip().lstrip('"')
    if not line.startswith("#"):
        return line.startswith(("!", "//"))
    words = re.match(r"#++(?![.,;])", line) and re.findall(rf"[^\W{MARKS}]", line)[1:]
    return bool(words and not SPREADSHEET_ERROR.search(line))


def is_prose(line: str) -> bool:
    """Words, which a mistyped row must never be taken for."""
    letters = len(re.findall(r"[^\W\d_OoXx]", line))
    if letters < 2 or as_row(line) is not None:
        return False
    has_cells = re.search(rf"[,;\t][{MARKS}](?:[,;\t]|$)", line)
    return not has_cells and letters >= len(line.strip(' \t,;"')) / 3


def _with_rules_as_comments(lines: list[Line]) -> list[Line]:
    """Lines like `#####` or `-----` in a mark that the drawing does not use are no rows."""
    ruled = [line for line in lines if RULED.fullmatch(line.text)]
    rows = (
        [line.row for line in lines if line.row and not RULED.fullmatch(line.text)] if ruled else []
    )
    used, lines = set("".join(rows)), lines.copy()
    has_text = any(line.row is None for line in lines)
    for line in ruled:
        mark, above = line.text.strip()[0], lines[max(line.number - 2, 0)].row
        is_row = line.row and (mark in used or not used & set(ALIVE))
        continues = (
            above is not None and len(above) == len(line.text) and not RULED.fullmatch(above)
        )
        is_row = is_row or (line.row and (continues or (mark in ALIVE and not has_text)))
        if not is_row:
            lines[line.number - 1] = Line(line.number, "//", None)
    return lines
