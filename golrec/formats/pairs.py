"""The coordinate list, one `(x, y)` a line, and the other ways in which people write one."""

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from golrec.formats.document import SPREADSHEET_ERROR, Document, bad_line
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_NOT_A_PAIR = "is not a pair of whole numbers"
_RESPELLED = str.maketrans("−–—“”‘’，（）", "---\"\"'',()")
_COMMENT = re.compile(r"(?:#|//|^\s*+[!%])(.*)")
_WHOLE = r" *+-?[0-9]{1,18}+"
_PAIR = rf"{_WHOLE}(?: *+[,;\t]| ){_WHOLE} *+"
_PLAIN_LINES = re.compile(rf"(?:(?: *+\({_PAIR}\),?|{_PAIR})\n++)++")
_PUNCTUATION = str.maketrans("(),;", "    ")
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?)(?:[eE][-+]?[0-9]{1,2})?")
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
_ASSIGNMENT = re.compile(r"^\s*+[A-Za-z_]\w*+\s*+=\s*+(?=[(\[{])")
_WORD = re.compile(r"[^\W\d]{3}|[^\0-\u024f]")  # or any character of a script without spaces
_LIKE_A_PAIR = re.compile(
    r"""^[(\[{]                                          # opens a bracket
    | ^[-+]?[\d.]++\s*+(?:[,;\t]|\s[-+]?\d|\S++\s*+$)   # a number, then one more field
    | [(\[]\s*+-?\d++\s*+,\s*+-?\d++\s*+[)\]]            # holds a pair in brackets
    | (?i:^(?:nan|inf|null|none)\b)                       # a missing value
    | [,;\t]\s*+"?-?\d{1,3}$                             # ends in a number that is no year
    """,
    re.VERBOSE,
)
_ACROSS = {"x", "xs", "col", "cols", "column", "columns", "c", "j"}
_DOWN = {"y", "ys", "row", "rows", "line", "r", "i"}
# Any other column might say which cells are alive, so it is not passed over.
_IGNORABLE = re.compile(r"|id|index|idx|n|no|nr|cell|name|label|(?:remark|comment|note)s?")


@dataclass
class _Columns:
    """Which fields of a row hold x and y, as a header row says."""

    x: int = 0
    y: int = 1
    count: int = 2


def read(text: str) -> Document:
    text = text if text.isascii() else text.translate(_RESPELLED)
    if (cells := _read_json(text)) is not None:
        return Document("coordinates", cells.in_reading_order())
    table, position, number = _Table(), 0, 1
    text += "\n"
    while position < len(text):
        # Plain pairs, which most of a long file is, are taken all at once.
        plain = _PLAIN_LINES.match(text, position) if table.columns.count == 2 else None
        end = plain.end() if plain else text.index("\n", position) + 1
        if plain:
            table.take_plain_lines(plain[0])
        else:
            table.take_line(text[position : end - 1], number)
        position, number = end, number + text.count("\n", position, end)
    return table.document(bracketed=bool(_GROUP.search(text)))


class _Table:
    def __init__(self) -> None:
        self.columns = _Columns()
        self._headed = False
        self._titles: list[str] = []
        self._remarks: list[str] = []
        self._xs, self._ys = array("q"), array("q")

    def take_plain_lines(self, lines: str) -> None:
        numbers = np.fromstring(lines.translate(_PUNCTUATION), np.int64, sep=" ")
        self._xs.frombytes(numbers[self.columns.x :: 2].tobytes())
        self._ys.frombytes(numbers[self.columns.y :: 2].tobytes())

    def take_line(self, line: str, number: int) -> None:
        at_top = not (self._xs or self._headed)
        if not SPREADSHEET_ERROR.search(line) and (comment := _COMMENT.search(line)):
            line = line[: comment.start()]
            if not line.strip(" \t\"'"):
                self._remarks.append(comment[1])
                if at_top and _is_order(comment[1]):
                    self.columns = _read_header(comment[1], number) or self.columns
        if not line.strip(" \t,;\"'|[]{}()") or re.fullmatch(r"sep=.|[-=|: ]{3,}", line):
            return
        if re.search("[A-Za-z]", line) and (header := _read_header(line, number)):
            self.columns, self._headed = header, True
        elif at_top and _is_title(line):
            self._titles.append(line.strip(" \t,;\"'"))
            if re.fullmatch(r"""\w+"?[,;\t]"?\w+""", self._titles[-1]):
                warn(f"the header {excerpt(line)} is not one that golrec knows; reading x, then y")
        else:
            for x, y in _read_line(line, number, self.columns):
                self._xs.append(x)
                self._ys.append(y)

    def document(self, bracketed: bool) -> Document:
        if not self._xs and (self._titles or not self._headed):
            raise InputError(
                "the file holds no pattern" + " that golrec can read" * bool(self._titles)
            )
        limits.check(len(self._xs), limits.LIVE_CELLS, "live cells")
        cells = Cells.alive(self._xs, self._ys).in_reading_order()
        if not (self._headed or bracketed):
            _check_not_a_matrix(self._xs, self._ys, cells.population)
        remarks = [*self._titles, *self._remarks]
        document = Document("coordinates", cells).with_remarks(remarks)
        if self._titles and not document.credits.name and ":" not in remarks[0]:
            return Document("coordinates", cells).with_remarks(
                [f"Name: {remarks[0]}", *remarks[1:]]
            )
        return document


def _fields(content: str) -> list[str]:
    content = content.replace('"', "").replace("'", "").strip(" |")
    if re.search(r"[;\t|]", content.strip(";\t")) and not re.search(r",\s*\t|\t\s*,", content):
        # Beside these separators, a comma is a decimal mark.
        return [field.strip().replace(",", ".") for field in re.split(r"[;\t|]", content)]
    if "," in content.rstrip(", "):
        return [field.strip(" \t;") for field in content.split(",")]
    return content.strip(",;\t ").split()


def _column_name(field: str) -> str:
    """`row` for Row, row_index or "(row"; otherwise the field's letters and digits."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"coord\w*|pos\w*", " ", field.lower()))
    axes = [word for word in words if word in _ACROSS | _DOWN]
    return axes[0] if len(axes) == 1 and len(words) <= 2 else "".join(words)


def _is_order(comment: str) -> bool:
    """Whether a comment is a header, as numpy's `savetxt` writes one."""
    names = [_column_name(field) for field in _fields(comment)]
    return len(names) == 2 and all(len(axis.intersection(names)) == 1 for axis in (_ACROSS, _DOWN))


def _read_header(content: str, number: int) -> _Columns | None:
    names = [_column_name(field) for field in _fields(content)]
    across = [place for place, name in enumerate(names) if name in _ACROSS]
    down = [place for place, name in enumerate(names) if name in _DOWN]
    if len(across) != 1 or len(down) != 1:
        return None
    if unknown := {n for n in set(names) - _ACROSS - _DOWN if not _IGNORABLE.fullmatch(n)}:
        if not re.search(r"[,;\t]", content) or any(len(name) > 12 for name in names):
            return None
        raise bad_line(number, content, f"has a column '{min(unknown)}' besides x and y")
    if sum(map(bool, names)) == 2 and (names[0] or not names[-1]):
        return _Columns(int(across > down), int(down > across))
    return _Columns(across[0], down[0], len(names))


def _is_title(content: str) -> bool:
    """Prose, which a mistyped pair must never be taken for."""
    content = _ASSIGNMENT.sub("", content, count=1).strip(" \t\"'")
    return bool(_WORD.search(content)) and not _LIKE_A_PAIR.search(content)


def _read_line(content: str, number: int, columns: _Columns) -> Iterator[tuple[int, int]]:
    bare = _ASSIGNMENT.sub("", content, count=1)
    rows = _GROUP.findall(bare)
    if _GROUP.sub("", bare).strip(" \t,;\"'()[]{}"):
        rows = [bare.strip("()[] ")] if not rows else [""]
    for row in rows:
        fields = _fields(row)
        if columns.count == 2:
            fields = ",".join(fields).strip(",").split(",")  # a table may stand in any columns
        if len(fields) < columns.count or any(fields[columns.count :]):
            raise bad_line(number, content, _NOT_A_PAIR)
        x, y = _whole(fields[columns.x]), _whole(fields[columns.y])
        if x is None or y is None:
            raise bad_line(number, content, _NOT_A_PAIR)
        if any(re.fullmatch(r"-?[1-9]\d{0,2}\.000", field) for field in fields):
            warn(f"line {number}: '.000' is read as decimals, not as thousands")
        yield x, y


def _whole(field: str) -> int | None:
    if not _NUMBER.fullmatch(field) or (value := Decimal(field)) != value.to_integral_value():
        return None
    limits.check_coordinate(int(value))
    return int(value)


def _check_not_a_matrix(xs: Sequence[int], ys: Sequence[int], distinct: int) -> None:
    if len(xs) < 2 or distinct > 4 or not {*xs, *ys} <= {0, 1}:
        return
    if distinct < len(xs):
        raise InputError(
            "two columns of 0 and 1 could be coordinates or a grid; "
            "add the header row 'x,y' for coordinates, or a third column of zeros for a grid"
        )
    warn("two columns of 0 and 1 are read as coordinates; for a grid, add a column of zeros")


def _read_json(text: str) -> Cells | None:
    if text.lstrip()[:1] not in ("[", "{"):
        return None
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(items, dict) and len(items) == 1:
        (items,) = items.values()
    if not isinstance(items, list) or not items:
        raise InputError("the JSON holds no list of [x, y] pairs")
    if not isinstance(items[0], list | dict):
        items = [items]
    pairs = [_json_pair(item, place) for place, item in enumerate(items, 1)]
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    if isinstance(items[0], list):
        _check_not_a_matrix(xs, ys, len(set(pairs)))
    return Cells.alive(xs, ys)


def _json_pair(item: Any, place: int) -> tuple[int, int]:
    values = item
    if isinstance(item, dict) and len(item) == 2:
        values = [v for names in (_ACROSS, _DOWN) for k, v in item.items() if k.lower() in names]
    if isinstance(values, list) and len(values) == 2:
        x, y = (_whole(str(value)) for value in values)
        if x is not None and y is not None:
            return x, y
    raise InputError(f"item {place} of the JSON list {_NOT_A_PAIR}")


def write(document: Document) -> str:
    cells = document.live_cells("a coordinate list")
    lines = [f"# {remark}".rstrip() for remark in document.remarks()]
    # The header tells an empty pattern from an empty file, and overrules a comment like "y, x".
    lines += ["x, y"] if not cells.population or any(map(_is_order, document.remarks())) else []
    lines += [f"({x}, {y})" for x, y in zip(cells.xs.tolist(), cells.ys.tolist(), strict=True)]
    return "\n".join(lines) + "\n"
