"""Patterns drawn in text: .cells files, `.` and `#`, digits, squares, and 0/1 matrices."""

import re

import numpy as np

from golrec.formats.document import SPREADSHEET_ERROR, Document, bad_line
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box

_ALIVE = "O*#Xxo1@+◼■█●⬛▪"
_DEAD = ".0_-◌□◻○·⬜▫"
_SYMBOLS = re.escape(_ALIVE + _DEAD)
_ROW = re.compile(rf"[{_SYMBOLS} ]*")
_SEPARATED_ROW = re.compile(rf" *+[{_SYMBOLS}]?+(?: *+[,;\t] *+[{_SYMBOLS}]?+)++ *+")
_SPACED_ROW = re.compile(rf" *+[{_SYMBOLS}](?: ++[{_SYMBOLS}])*+")
_DECIMALS = re.compile(r"\b([01])(?:\.0*+)?(?:[eE][-+]00)?(?![\d.])")
_ALIVE_CODES = np.array([ord(symbol) for symbol in _ALIVE], np.uint32)
_DECORATION = str.maketrans("", "", "[]\"'\ufe0e\ufe0f")


def recognizes(text: str) -> bool:
    """Whether most of the first lines are rows of a drawing, and not pairs of numbers."""
    lines = [line.strip() for line in _lines(text[:200_000])]
    lines = [line for line in lines if line.strip(",;\t") and not _is_comment(line)][:200]
    rows = [row for row in map(_as_row, lines) if row is not None]
    drawn = [row for row in rows if not _could_be_a_pair(row)]
    if all(set(row) == {"#"} for row in drawn) and len(drawn) < len(lines):
        return False  # ruled lines among comments
    numbers = sum(bool(re.search(r"[2-9()]", line)) for line in lines if _as_row(line) is None)
    return len(drawn) > numbers and 2 * len(drawn) > len(rows) and 3 * len(drawn) >= len(lines)


def _lines(text: str) -> list[str]:
    if listed := re.match(r"\s*+(?:(?:np\.)?array\()?(?=\[)", text):
        # A matrix or a list of rows, as JSON, Python or numpy prints it.
        text = re.sub(r",\s*+", ",", text[listed.end() :])
        text = re.sub(r"""\]\s*+,?\s*+\[|(?<=[^"',\[]{2})["'],["']""", "\n", text)
        return [
            line.strip()
            for line in re.sub(r"\](?:,dtype=\w+)?\)\s*$", "", text).strip("[], \n").split("\n")
        ]
    return text.split("\n")


def _could_be_a_pair(row: str) -> bool:
    return bool(re.fullmatch(r"[-01.]+(?: +|,)[-01.]+,*", row.strip()))


def _is_comment(line: str) -> bool:
    """A line that starts with `#` is a row, unless words follow."""
    line = line.lstrip().lstrip('"')
    words = re.match(r"#++(?![.,;])", line) and re.findall(rf"[^\W{_SYMBOLS}]", line)[1:]
    return line.startswith(("!", "//")) or bool(words and not SPREADSHEET_ERROR.search(line))


def _as_row(line: str) -> str | None:
    """The line with one comma between its fields if it has any, or None if it is no row."""
    line = line.translate(_DECORATION).rstrip()
    if _ROW.fullmatch(line) and not re.fullmatch(r"(?: *+[01]\.0*+(?: |$)){2,}", line):
        return line
    line = _DECIMALS.sub(r"\1", line).replace("TRUE", "1").replace("FALSE", "0")
    if _SEPARATED_ROW.fullmatch(line):
        return re.sub(r"[;\t]", ",", line.replace(" ", ""))
    return line.strip() if _ROW.fullmatch(line.strip()) else None


def read(text: str) -> Document:
    rows: list[str] = []
    remarks = []
    begun = False  # blank lines count as dead rows once a comment or a row has been seen
    for number, line in enumerate(_lines(text), 1):
        if _is_comment(line):
            remarks.append(line.lstrip(' \t"').removeprefix("/")[1:])
            begun = line.startswith("!") or begun
        elif (row := _as_row(line)) is not None:
            begun = begun or bool(row)
            rows += [row] if begun else []
        elif not any(rows) and _is_title(line):
            remarks.append(line.strip(' \t,;"'))
            rows, begun = [], False
        else:
            stray = re.search(rf"[^{_SYMBOLS} ,;\t]", line) or re.search("[,;\t]", line)
            raise bad_line(number, line, f"has {stray and stray[0]!a}, which is not a cell")
    cells = cells_drawn_in(_compacted(_without_banners(rows) if remarks else rows))
    return Document(
        "grid", cells, declared_size=(cells.bounds() or Box(0, 0, 0, 0))[2:]
    ).with_remarks(remarks)


def _is_title(line: str) -> bool:
    letters = sum(character.isalpha() and character not in _ALIVE for character in line)
    has_cells = re.search(rf"[,;\t][{_SYMBOLS}](?:[,;\t]|$)", line)
    return not has_cells and letters >= 2 and letters >= len(line.strip(' \t,;"')) / 3


def _without_banners(rows: list[str]) -> list[str]:
    """Lines like `#####` around a heading, in a symbol that the drawing does not use."""
    drawing = set("".join(row for row in rows if len(set(row)) > 1))
    banners = {
        row for row in rows if re.fullmatch(r"([#*_-])\1{2,}", row) and row[0] not in drawing
    }
    return [row for row in rows if row not in banners] if drawing & set(_ALIVE) else rows


def _compacted(rows: list[str]) -> list[str]:
    """One character a cell, without separators or indentation."""
    used = set("".join(rows))
    alive, dead = sorted(used & set(_ALIVE)), used & set(_DEAD)
    if len(alive) > 1 and not dead:
        raise InputError(f"either {alive[0]} or {alive[1]} could be alive; draw dead cells as '.'")
    if len(dead) > 1 and not alive:
        raise InputError(f"both {' and '.join(sorted(dead))} mean dead; draw live cells as 'O'")
    if "," in used:
        # Where dead cells are written out, an empty row is only a gap in the table.
        rows = [row for row in rows if row.strip(",") or not dead]
        return ["".join(field or "." for field in row.split(",")) for row in rows]
    if not dead:
        return rows  # blanks are the dead cells
    if all(_SPACED_ROW.fullmatch(row) for row in rows if row):
        return [row.replace(" ", "") for row in rows]
    if any(" " in row.strip() for row in rows):
        raise InputError("the grid has both blanks and dead cells within its rows")
    return [row.strip() for row in rows]


def cells_drawn_in(rows: list[str]) -> Cells:
    codes = np.frombuffer("\n".join(rows).encode("utf-32-le"), "<u4")
    alive = np.zeros(len(codes), bool)
    for code in _ALIVE_CODES:
        alive |= codes == code
    limits.check(int(np.count_nonzero(alive)), limits.LIVE_CELLS, "live cells")
    places = np.flatnonzero(alive)
    row_starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
    ys = np.searchsorted(row_starts, places, side="right") - 1
    return Cells.alive(places - row_starts[ys], ys)


def drawn_rows(cells: Cells, box: Box, alive: str) -> list[str]:
    symbols = np.frombuffer(f".{alive}".encode(), np.uint8)[cells.to_grid(box)]
    return [row.tobytes().decode() for row in symbols]


def write(document: Document) -> str:
    cells = document.live_cells(".cells")
    box = cells.bounds() or Box(0, 0, 1, 1)
    limits.check(box.area, limits.FILE_BYTES // 2, "characters in a .cells file", "write .rle")
    if box[:2] != (0, 0):
        warn(f".cells cannot hold a position: the corner at ({box.x}, {box.y}) becomes (0, 0)")
    if document.rule != "B3/S23":
        warn(f".cells holds the rule {document.rule} only as a comment, which Golly ignores")
    lines = [f"!{remark}" for remark in document.remarks()]
    return "\n".join(lines + drawn_rows(cells, box, "O")) + "\n"
