"""The lines of a coordinate list: pairs, headers, titles, and comments that group the pairs."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from golrec.formats.informal.prose import warn_of_second_pattern
from golrec.formats.text import BadLine
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import warn

NOT_A_PAIR = "is not a pair of whole numbers"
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
    if sum(map(bool, names)) == 2 and (names[0] or not names[-1]):
        return Columns(int(across > down), int(down > across))
    return Columns(across[0], down[0], len(names))


def is_title(content: str) -> bool:
    """Whether a line is prose, which a mistyped pair must never be taken for."""
    content = _ASSIGNMENT.sub("", content, count=1).strip(" \t\"'")
    return bool(_WORD.search(content)) and not _LIKE_A_PAIR.search(content)


def read_line(content: str, number: int, columns: Columns) -> Iterator[tuple[int, int]]:
    bare = _ASSIGNMENT.sub("", content, count=1)
    rows = _GROUP.findall(bare)
    if _GROUP.sub("", bare).strip(" \t,;\"'()[]{}"):
        rows = [bare.strip("()[] ")] if not rows else [""]
    for row in rows:
        fields = _fields(row)
        if columns.fields == 2:
            fields = ",".join(fields).strip(",").split(",")  # a table may stand in any columns
        if len(fields) < columns.fields or any(fields[columns.fields :]):
            raise BadLine(number, content, NOT_A_PAIR)
        x, y = _whole(fields[columns.x]), _whole(fields[columns.y])
        if x is None or y is None:
            raise BadLine(number, content, NOT_A_PAIR)
        if any(re.fullmatch(r"-?[1-9]\d{0,2}\.000", field) for field in fields):
            warn(f"line {number}: '.000' is read as decimals, not as thousands")
        yield x, y


def _whole(field: str) -> int | None:
    if not _NUMBER.fullmatch(field) or (value := Decimal(field)) != value.to_integral_value():
        return None
    limits.check_coordinate(int(value))
    return int(value)


# Whether the pairs under a list's comments are the parts of one pattern, or several patterns.

_NAME_COMMENT = re.compile(r"\s*+name\s*+[:=]", re.IGNORECASE)
# These are matched against a comment in lower case, with 0 for each number.
_IN_A_SERIES = r"\b(?:pattern|gen(?:eration)?|step|frame|tick|iteration|time|t)[ :=#_]*+0"
_SERIES = re.compile(_IN_A_SERIES)
_OPENING = re.compile(rf"{_IN_A_SERIES}|pattern(?: \w\b| *+[:=])")
_NUMBERED = re.compile(r"(?!\W*+(?:row|col|line|part|[xy]\b))[^0]*+0\W*+")
_PART = re.compile(
    r"\b(?:left|right|top|bottom|upper|lower|middle|cent(?:er|re)|rows?|col(?:umn)?s?|line|part"
    r"|half|side|quadrant|corner|rest|[xy])\b"
)
_FEWEST_CELLS = 3  # of a pattern


class _Start(NamedTuple):
    """Where a group of pairs begins."""

    line: int
    cells_above: int


class CommentedGroups:
    """The groups into which a list is divided by the comments that have a line of their own."""

    def __init__(self) -> None:
        self._headings: dict[str, int] = {}  # each comment's form, and the cells above its first
        self._is_named = False
        # Of each kind, the first that has cells above it:
        self._numbered: _Start | None = None  # like `# glider 2`
        self._paragraph: _Start | None = None  # under a blank line
        self._group: _Start | None = None  # in a list whose first cells have a comment too
        self._whole: _Start | None = None  # which does not say that it is a part

    def ends_pattern(
        self, comment: str, cells_above: int, pairs_follow: Callable[[], bool]
    ) -> bool:
        form = _form(comment)
        is_repeated = self._headings.get(form, cells_above) < cells_above
        is_renamed = cells_above and self._is_named and _NAME_COMMENT.match(comment)
        return bool(is_renamed or (is_repeated and _SERIES.search(form) and pairs_follow()))

    def add(self, comment: str, line: int, cells_above: int, after_blank: bool) -> None:
        form, here = _form(comment), _Start(line, cells_above)
        is_repeated = self._headings.setdefault(form, cells_above) < cells_above
        self._is_named |= bool(_NAME_COMMENT.match(comment))
        if not cells_above:
            return
        if (is_repeated and _NUMBERED.fullmatch(form)) or _OPENING.match(form):
            self._numbered = self._numbered or here
        if after_blank:
            self._paragraph = self._paragraph or here
        if next(iter(self._headings.values())) == 0:
            self._group = self._group or here
        if cells_above >= _FEWEST_CELLS and re.search(r"\w", form) and not _PART.search(form):
            self._whole = self._whole or here

    def first_pattern(self, cells: Cells) -> Cells:
        """Return the first pattern. Groups are its parts, unless they share cells."""
        for line, start in filter(None, (self._numbered, self._paragraph, self._group)):
            first = cells.picked(slice(start))
            if cells.picked(slice(start, None)).among(first).any():
                warn_of_second_pattern(line)
                return first
        for doubt, fewest in ((self._numbered, 1), (self._whole, _FEWEST_CELLS)):
            if doubt and cells.population - doubt.cells_above >= fewest:
                warn(
                    f"the cells after line {doubt.line} are read as more of the same pattern; "
                    "if they are a second one, save it in a file of its own"
                )
                break
        return cells


def _form(comment: str) -> str:
    return re.sub(r"\d+", "0", comment.strip().lower())
