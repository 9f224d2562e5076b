"""The fields of a line in a coordinate list: a header that names the columns, or pairs in them."""

import re
from decimal import Decimal
from typing import NamedTuple

from golrec.formats.text import BadLine
from golrec.util import limits
from golrec.util.errors import warn

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?)(?:[eE][-+]?[0-9]{1,2})?")
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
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


class Columns(NamedTuple):
    """Which fields of a row hold x and y, as a header row says."""

    x: int = 0
    y: int = 1
    fields: int = 2


def _fields(content: str) -> list[str]:
    content = content.replace('"', "").replace("'", "").strip(" |")
    if re.search(r"[;\t|]", content.strip(";\t")) and not re.search(r",\s*\t|\t\s*,", content):
        # Beside these separators, a comma is a decimal mark.
        return [field.strip().replace(",", ".") for field in re.split(r"[;\t|]", content)]
    if "," in content.rstrip(", "):
        return [field.strip(" \t;") for field in content.split(",")]
    return content.strip(",;\t ").split()


def _column_name(field: str) -> str:
    """Return `row` for Row, row_index or "(row"; otherwise the field's letters and digits."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"coord\w*|pos\w*", " ", field.lower()))
    axes = [word for word in words if word in _ACROSS | _DOWN]
    return axes[0] if len(axes) == 1 and len(words) <= 2 else "".join(words)


def is_header_comment(comment: str) -> bool:
    """Whether a comment is a header, as numpy's `savetxt` writes one."""
    names = [_column_name(field) for field in _fields(comment)]
    return len(names) == 2 and all(len(axis.intersection(names)) == 1 for axis in (_ACROSS, _DOWN))


def names_axes(content: str) -> bool:
    names = {_column_name(field) for field in _fields(content)}
    return bool(names & _ACROSS and names & _DOWN)


def read_header(content: str, number: int) -> Columns | None:
    names = [_column_name(field) for field in _fields(content)]
    across = [place for place, name in enumerate(names) if name in _ACROSS]
    down = [place for place, name in enumerate(names) if name in _DOWN]
    if len(across) != 1 or len(down) != 1:
        return None
    if unknown := {n for n in set(names) - _ACROSS - _DOWN if not _IGNORABLE.fullmatch(n)}:
        if not re.search(r"[,;\t]", content) or any(len(name) > 12 for name in names):
            return None
        raise BadLine(number, content, f"has a column '{min(unknown)}' besides x and y")
    has_index = not names[0] and names[-1]  # a first column without a name, as pandas writes it
    if len(names) - names.count("") == 2 and not has_index:
        return Columns(x=0, y=1) if across < down else Columns(x=1, y=0)
    return Columns(across[0], down[0], len(names))


def is_title(content: str) -> bool:
    """Whether a line is prose, which a mistyped pair must never be taken for."""
    content = _ASSIGNMENT.sub("", content, count=1).strip(" \t\"'")
    return bool(_WORD.search(content)) and not _LIKE_A_PAIR.search(content)


def read_pairs(line: str, number: int, order: Columns) -> str:
    """Return a line's one bare pair, or those in brackets, a line for each; or nothing."""
    bare = _ASSIGNMENT.sub("", line, count=1)
    rows, pairs = _BRACKETED.findall(bare), []
    if _BRACKETED.sub("", bare).strip(" \t,;\"'()[]{}"):
        rows = [] if rows else [bare.strip("()[] ")]
    for row in rows:
        fields = _fields(row)
        if order.fields == 2:
            fields = ",".join(fields).strip(",").split(",")  # a table may stand in any columns
        if len(fields) < order.fields or any(fields[order.fields :]):
            return ""
        left, right = (_whole(fields[column]) for column in sorted((order.x, order.y)))
        if left is None or right is None:
            return ""
        if ".000" in row and re.search(r"(?<![\d.])[1-9]\d{0,2}\.000(?![\deE])", row):
            warn(f"line {number}: '.000' is read as decimals, not as thousands")
        pairs.append(f"{left} {right}")
    return "\n".join(pairs)


def _whole(field: str) -> int | None:
    if not _NUMBER.fullmatch(field) or (value := Decimal(field)) != value.to_integral_value():
        return None
    limits.check_coordinate(int(value))
    return int(value)
