"""Where a pattern begins, under any lines of sizes, and where it ends, above words or another."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby, islice, takewhile

from golrec.formats.informal.lines import MOST_SIZES, Line, Role
from golrec.formats.text import BadLine, warn_of_second_pattern
from golrec.life.cells import Cells
from golrec.util.errors import warn

FEWEST_ROWS = 3  # of a pattern; text after fewer is more likely a bad row than the next heading
_HEADING = r"(?i)\W*+(?:(?:name|pattern|gen(?:eration)?|step) *+[:=#\d]|(?<=^:)\w.*:)|.*:$"
_CLOSING = r"(?i) [^\W\d]{2,}+[.!?]$|^\W*+(?:end|eof)\b|^\w+: "
_SENTENCE_WORDS = 5  # with fewer words and no full stop, a line might be a mistyped row
# These are matched against a comment in lower case, with 0 for each number.
_SERIES = r"\b(?:pattern|gen(?:eration)?|step|frame|tick|iteration|time|t)[ :=#_]*+0"
_OPENING = rf"{_SERIES}|pattern(?: \w\b| *+[:=])"
_NUMBERED = r"(?!\W*+(?:row|col|line|part|[xy]\b))[^0]*+0\W*+"
_PART = (
    r"\b(?:left|right|top|bottom|upper|lower|middle|cent(?:er|re)|rows?|col(?:umn)?s?|line|part"
    r"|half|side|quadrant|corner|rest|[xy])\b"
)


def with_sizes(lines: list[Line], is_row: Callable[[list[Line], list[Line]], bool]) -> list[Line]:
    """Return the lines, with the sizes at the top. They reach down to the last that is no row.

    `10 10` may be a size or a row, so the reader is asked: `is_row(top, below)` says whether the
    last line of `top` is like the rows below it.
    """
    content = (line for line in lines if line.role in (Role.ROW, Role.BAD) or line.sizes)
    candidates = list(islice(content, MOST_SIZES + 1))[:-1]  # one line at least is a row
    top = list(takewhile(lambda line: line.sizes, candidates))
    while top and is_row(top, first_rows(lines[lines.index(top[-1]) + 1 :])):
        top.pop()
    numbers = {line.number for line in top}
    return [line._replace(role=Role.SIZE) if line.number in numbers else line for line in lines]


def first_rows(lines: list[Line]) -> list[Line]:
    """Return the first rows, down to any text."""
    filled = (line for line in lines if line.role is not Role.BLANK)
    runs = groupby(filled, lambda line: line.is_row)
    return next((list(run) for is_row, run in runs if is_row), [])


def stated_sizes(lines: list[Line]) -> list[int]:
    return [size for line in lines if line.role is Role.SIZE for size in line.sizes]


def warn_of_doubtful_size(lines: list[Line], otherwise: str) -> None:
    number = next(line.number for line in lines if line.role is Role.SIZE)
    warn(f"line {number} is taken for a size or count, and not for {otherwise}")


def first_pattern(
    lines: Iterable[Line], refusal: Callable[[Line], BadLine], is_list: bool = False
) -> list[Line]:
    """Return the lines from the top down to any second pattern. Comments never part a list."""
    kept: list[Line] = []  # down to the last row
    gap: list[Line] = []  # since then
    words = None  # the first line of that gap that is no comment
    for line in lines:
        if line.role is Role.ROW:
            if kept and gap and (words or not is_list) and _opens_second(kept, gap, words, is_list):
                return kept
            if words:
                raise refusal(words)
            kept += [*gap, line]
            gap.clear()
            continue
        if line.role is Role.BAD and not words:
            if not (kept and line.sizes):
                raise refusal(line)
            words = line
        elif line.role is Role.PROSE and kept:
            words = words or line
        gap.append(line)
    if words and not (_is_count(words, kept) or _is_closing(words, gap)):
        raise refusal(words)
    return kept + gap


def _height(lines: list[Line]) -> int:
    return sum(line.height for line in lines)


def _is_count(line: Line, kept: list[Line]) -> bool:
    """Whether a line is a size or count that the pattern above it could not take for a row."""
    is_complete = _height(kept) in stated_sizes(kept)
    is_drawn_in_marks = kept[-1].is_row and not re.search(r"\d", kept[-1].text)
    return bool(line.sizes) and (is_complete or is_drawn_in_marks)


def _opens_second(kept: list[Line], gap: list[Line], words: Line | None, is_list: bool) -> bool:
    """Whether the lines between two rows part two patterns. A note says what was decided."""
    first = next((line for line in gap if line.role is not Role.BLANK), None)
    if not first:
        return False
    is_count = words and _is_count(words, kept)
    if words and words.role is Role.BAD and not is_count and (is_list or words == gap[0]):
        return False  # a row with a number too many or too few
    top = next(line for line in kept if line.role is not Role.BLANK)
    is_titled = top.role is Role.PROSE if is_list else not top.is_row
    is_heading = is_count or first.role is Role.RULED or re.match(_HEADING, first.text.strip())
    if len(gap) > 1 or is_heading or (is_titled and _height(kept) >= FEWEST_ROWS):
        warn_of_second_pattern(first.number)
        return True
    if not words:
        warn(f"the rows after line {first.number} are read as more of the same pattern")
    return False


def _is_closing(words: Line, gap: list[Line]) -> bool:
    """Whether words under the last row are clearly not a bad row."""
    is_sentence = len(re.findall(r"[^\W\d_]+", words.text)) >= _SENTENCE_WORDS
    is_clear = words != gap[0] or is_sentence or re.search(_CLOSING, words.text.strip())
    return words.role is Role.PROSE and bool(is_clear)


def remarks_in(lines: list[Line]) -> list[str]:
    return [line.content for line in lines if line.role in (Role.COMMENT, Role.PROSE, Role.BAD)]


def first_group(lines: list[Line], cells: Cells) -> tuple[list[Line], Cells]:
    """Return a list down to a comment that surely opens a second pattern, and no mere part."""
    cells_above: dict[int, int] = {}  # for each comment among the pairs, by its place in `lines`
    numbered, unnamed = [], []  # the places of those like `glider 2`, and that name no part
    first_seen: dict[str, int] = {}
    count, second = 0, None
    for place, line in enumerate(lines):
        count += line.height
        if line.role is not Role.COMMENT:
            continue
        words = line.content.strip().lower()
        form = "name:" if re.match(r"name\s*+[:=]", words) else re.sub(r"\d+", "0", words)
        is_repeated = first_seen.setdefault(form, count) < count
        if not 0 < count < cells.population:
            continue
        cells_above[place] = count
        if is_repeated and (form == "name:" or re.search(_SERIES, form)):
            second = place
            break
        if (is_repeated and re.fullmatch(_NUMBERED, form)) or re.match(_OPENING, form):
            numbered.append(place)
        is_large = FEWEST_ROWS <= count <= cells.population - FEWEST_ROWS
        if is_large and re.search(r"\w", form) and not re.search(_PART, form):
            unnamed.append(place)
    paragraphs = [place for place in cells_above if lines[place - 1].role is Role.BLANK]
    under_top_comment = list(cells_above) if 0 in first_seen.values() else []
    for place in numbered[:1] + paragraphs[:1] + under_top_comment[:1]:
        upper, lower = slice(cells_above[place]), slice(cells_above[place], None)
        if not second and cells.picked(lower).among(cells.picked(upper)).any():
            second = place  # the parts of one pattern share no cells
    if second:
        warn_of_second_pattern(lines[second].number)
        return lines[:second], cells.picked(slice(cells_above[second]))
    if doubts := numbered or unnamed:
        warn(
            f"the cells after line {lines[doubts[0]].number} are read as more of the same pattern; "
            "if they are a second one, save it in a file of its own"
        )
    return lines, cells
