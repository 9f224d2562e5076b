"""Whether the pairs under a list's comments are the parts of one pattern, or several patterns."""

import re
from collections.abc import Callable
from typing import NamedTuple

from golrec.formats.surroundings import warn_of_second_pattern
from golrec.life.cells import Cells
from golrec.util.errors import warn
from golrec.util.regex import regex

_NAME = regex(r"\s*+name\s*+[:=]", re.IGNORECASE)
# These are matched against a comment in lower case, with 0 for each number.
_IN_A_SERIES = r"\b(?:pattern|gen(?:eration)?|step|frame|tick|iteration|time|t)[ :=#_]*+0"
_SERIES = regex(_IN_A_SERIES)
_OPENING = regex(rf"{_IN_A_SERIES}|pattern(?: \w\b| *+[:=])")
_NUMBERED = regex(r"(?!\W*+(?:row|col|line|part|[xy]\b))[^0]*+0\W*+")
_PART = regex(
    r"\b(?:left|right|top|bottom|upper|lower|middle|cent(?:er|re)|rows?|col(?:umn)?s?|line|part"
    r"|half|side|quadrant|corner|rest|[xy])\b"
)
_FEWEST_CELLS = 3  # of a pattern


class _Start(NamedTuple):
    line: int
    cells_above: int


class Groups:
    """It is shown each comment that has a line to itself."""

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
        is_renamed = cells_above and self._is_named and _NAME.match(comment)
        return bool(is_renamed or (is_repeated and _SERIES.search(form) and pairs_follow()))

    def add(self, comment: str, line: int, cells_above: int, after_blank: bool) -> None:
        form, here = _form(comment), _Start(line, cells_above)
        is_repeated = self._headings.setdefault(form, cells_above) < cells_above
        self._is_named |= bool(_NAME.match(comment))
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
        """Groups are the parts of one pattern, unless they share cells."""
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
