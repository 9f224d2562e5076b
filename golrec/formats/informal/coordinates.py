"""The coordinate list, one `(x, y)` a line, and the other ways in which people write one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np

from golrec.formats.document import Document
from golrec.formats.informal import columns, extent
from golrec.formats.informal.columns import Columns
from golrec.formats.informal.lines import SAMPLE_LINES, SPREADSHEET_ERROR, Line, Role, sizes_in
from golrec.formats.text import SAMPLE, BadLine, line_number
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_ASCII_PUNCTUATION = str.maketrans("−–—“”‘’，（）", "---\"\"'',()")
_NO_PUNCTUATION = str.maketrans("()[],;", "      ")
_COMMENT = re.compile(r"(?:#|//|^[ \t]*+[!%])(.*)", re.MULTILINE)
_PAIR_LINE = re.compile(r"^[ \t\"]*+[(\[]?-?\d++[,; \t\"]++-?\d++[^a-z\n]*+$", re.MULTILINE)
_PLAIN_PAIR = r" *+-?[0-9]{1,18}+(?: *+[,;\t]| ) *+-?[0-9]{1,18}+ *+"
_PLAIN_LINES = rf"(?m)(?:\n*+(?: *+[(\[]{_PLAIN_PAIR}[)\]],?|{_PLAIN_PAIR})$)++"
_LABELLED_PAIR = re.compile(
    r'^[ \t"]*+([-*](?= )|[^\W\d][^\d\s(\[#",;:=-]{0,30}+)[ \t",;:=]*?'
    r'(?="?[(\[]? *+-?\d[\d.eE+]*+[,; \t"]++-?\d[\d.eE+]*+[^\w\n]*+$)',
    re.MULTILINE,
)
_NUMBER = r'-?\d[\d.eE+]*+[ \t,;"]++'  # and what parts it from the next
_TWO_NUMBERS = rf'(?m)^[ \t"(\[]*+{_NUMBER}-?\d.*'  # or more
_FOUR_NUMBERS = rf'(?m)^[ \t"(\[]*+(?:{_NUMBER}){{3}}-?\d'
_FLAT_ITEM = r"[-+]?(?!0\d)[0-9]{1,18}(?:\.[0-9]*+)?(?:[eE]\+[0-9]{1,2})?"
_FLAT_NUMBERS = 4  # on a line of a flat row, at least; fewer may be a pair, or x, y and a state


def recognizes(text: str) -> bool:
    return bool(_PAIR_LINE.search(text, 0, SAMPLE) or _label(text))


def read(text: str) -> Document:
    if not text.isascii():
        text = re.sub(r"(?m)^.*[^\0-\x7f].*", _respelled, text)
    order = _column_order(text)
    all_lines = _lines(_with_flat_row_as_pairs(text), order)
    top = extent.with_sizes(list(islice(all_lines, SAMPLE_LINES)), _is_like_pairs)
    lines = extent.first_pattern(chain(top, all_lines), _bad_pair, is_list=True)
    start = next((place for place, line in enumerate(lines) if line.role is Role.ROW), None)
    if start is None:
        has_words = any(line.role in (Role.PROSE, Role.SIZE) for line in lines)
        raise InputError(f"the file holds no pattern{' that golrec can read' if has_words else ''}")
    titles = [line.content for line in lines[:start] if line.role is Role.PROSE]
    for title in titles:
        if re.fullmatch(r"""\w+"?[,;\t]"?\w+""", title):
            warn(f"the header {excerpt(title)} is not one that golrec knows; reading x, then y")
    lines, cells = extent.first_group(lines, _cells(lines, order))
    cells = _checked(cells, lines[:start], lines[start])
    comments = [line for line in lines[:start] if line.role is Role.COMMENT]
    document = Document("coordinates", cells.in_reading_order())
    return document.with_titles(titles, extent.remarks_in(comments + lines[start:]))


def _cells(lines: list[Line], order: Columns) -> Cells:
    pairs = "\n".join(line.content for line in lines if line.is_row)
    left, right = np.fromstring(pairs, np.int64, sep=" ").reshape(-1, 2).T
    limits.check(len(left), limits.LIVE_CELLS, "live cells")
    return Cells.alive(left, right) if order.x < order.y else Cells.alive(right, left)


def _respelled(line: re.Match[str]) -> str:
    """Return a line with ASCII punctuation, unless it is a remark, which is kept as written."""
    plain = line[0].translate(_ASCII_PUNCTUATION)
    return line[0] if plain.startswith("#") and not columns.is_header_comment(plain[1:]) else plain


def _bad_pair(line: Line) -> BadLine:
    return BadLine(line.number, line.text, "is not a pair of whole numbers")


def _label(text: str) -> str:
    """Return the word that stands before most pairs, as in `cell 1 0`."""
    sample = "\n".join(text[:SAMPLE].split("\n")[:SAMPLE_LINES])
    labels = Counter(_LABELLED_PAIR.findall(sample))
    label, times = labels.most_common(1)[0] if labels else ("", 0)
    is_usual = times > max(1, len(_PAIR_LINE.findall(sample)))
    return label if is_usual and not re.match(r"(?i)(dead|off|false|kill|nan)", label) else ""


def _column_order(text: str) -> Columns:
    """Return what a header row says of the columns, or else a comment that is one."""
    commented, pairs = None, 0
    for number, line in enumerate(text[:SAMPLE].split("\n")[:SAMPLE_LINES], 1):
        if header := columns.read_header(_COMMENT.sub("", line), number):
            return header
        comment = _COMMENT.match(line.lstrip(' \t"'))
        if comment and columns.is_header_comment(comment[1]):
            commented = columns.read_header(comment[1], number)
        if re.match(_TWO_NUMBERS, line):
            pairs += 1
        if pairs > 1:  # the first may be a size
            break
    return commented or Columns()


def _lines(text: str, order: Columns) -> Iterator[Line]:
    """Yield the lines. A row's content has a line of two numbers for each cell."""
    label, position, number = _label(text), 0, 1
    text += "\n"
    while position < len(text):
        end = text.index("\n", position)
        # Plain pairs, which most of a long file is, are taken all at once.
        may_be_plain = number > SAMPLE_LINES and order.fields == 2 and end > position
        if may_be_plain and (plain := re.compile(_PLAIN_LINES).match(text, position)):
            pairs = plain[0].translate(_NO_PUNCTUATION)
            pairs = re.sub("\n+", "\n", pairs) if "\n\n" in pairs else pairs
            yield Line(number, text[position:end], Role.ROW, pairs)
            end = plain.end()
        else:
            yield _line(number, text[position:end], order, label)
        position, number = end + 1, number + text.count("\n", position, end + 1)


def _line(number: int, text: str, order: Columns, label: str) -> Line:
    """Return a line with its role. A header is a row without content."""
    if not SPREADSHEET_ERROR.search(text) and (comment := _COMMENT.search(text)):
        if not text[: comment.start()].strip(" \t\"'"):
            return Line(number, text, Role.COMMENT, comment[1])
        text = text[: comment.start()]
    if not text.strip(" \t,;\"'|[]{}()") or re.fullmatch(r"sep=.|[-=|: ]{3,}", text):
        return Line(number, text, Role.BLANK)
    labelled = _LABELLED_PAIR.match(text) if label and order.fields == 2 else None
    bare = text[labelled.end() :] if labelled and labelled[1] == label else text
    is_size = "=" in text and re.search("(?i)size|dim", text)  # as in `size = (20, 30)`
    if not is_size and (pairs := columns.read_pairs(bare, number, order)):
        return Line(number, text, Role.ROW, pairs)
    if columns.read_header(text, number) == order:
        return Line(number, text, Role.ROW)
    role = Role.PROSE if not labelled and columns.is_title(text) else Role.BAD
    return Line(number, text, role, text.strip(" \t,;\"'"))


def _with_flat_row_as_pairs(text: str) -> str:
    """Return a text that ends in one row of x, y, x, y with those in brackets, or else as it is."""
    if not (found := re.search(_FOUR_NUMBERS, text[:SAMPLE])):
        return text
    above, flat = text[: found.start()], _COMMENT.sub("", text[found.start() :])
    rows = [row for line in flat.split("\n") if (row := re.findall(r'[^\s,;"()\[\]]+', line))]
    numbers, lengths = [*chain(*rows)], [*map(len, rows)]
    # Lines of one length are a table, unless a comma carries the row on. 1,024 is one number.
    is_table = len(set(lengths)) == 1 and not re.match(r".*[^,], *+\n", flat)
    if len(rows) > 1 and (is_table or min(lengths[:-1]) < _FLAT_NUMBERS):
        return text
    if len(numbers) % 2 or not all(re.fullmatch(_FLAT_ITEM, number) for number in numbers):
        return text
    if pairs := list(re.finditer(_TWO_NUMBERS, above)):  # only the board's size may stand above it
        reach = max(abs(float(number)) for number in numbers)
        side = max(sizes_in(pairs[0][0]), default=0)
        if len(pairs) > 1 or len(numbers) <= _FLAT_NUMBERS or side < max(reach, 1):
            return text
        above, line = re.sub(_TWO_NUMBERS, "", above), line_number(text, pairs[0].start())
        warn(f"line {line} is taken for a size or count, and not for a cell")
    if len(rows) > 1:
        first = line_number(text, found.start())
        warn(f"the numbers from line {first} are read as one row of x, y, x, y, not a table")
    return above + " ".join(f"({x} {y})" for x, y in zip(numbers[::2], numbers[1::2], strict=True))


def _is_like_pairs(top: list[Line], _below: list[Line]) -> bool:
    """Whether the last of the lines of numbers at the top is one of the list's, and no size."""
    pairs = [line for line in top if line.is_row]
    return len(pairs) > 1 or top[-1] in pairs or not all(map(_as_size, pairs))


def _as_size(line: Line) -> list[int]:
    """Return the width and height that a pair might be. With brackets or a word, it is a cell."""
    return [] if re.search(r'[^\d\s,;"]', line.text) else line.sizes


def _checked(cells: Cells, above: list[Line], first: Line) -> Cells:
    """Hold the cells against the sizes above them. The `first` row may prove to be a size too."""
    size_lines = [line for line in above if line.role is Role.SIZE]
    stated = extent.stated_sizes(size_lines)
    for line, following in pairwise(size_lines):
        if len(_as_size(line)) == 2 and not _holds(_as_size(line), cells):
            raise _bad_pair(following)
    size, rest = _as_size(first), cells.picked(slice(1, None))
    if len(size) == 2 and rest.population > 1 and _holds(size, rest):
        if rest.population in stated:
            return rest
        if not stated:
            warn(f"line {first.number} is read as a cell, but may be a size; # before it skips it")
    are_sides = len(stated) == len(size_lines) > 1 and _holds(stated[:2], cells)
    if any(map(_as_size, size_lines)) and not are_sides and cells.population not in stated:
        extent.warn_of_doubtful_size(above, "a cell")
    is_bare = first.is_row and not re.search(r"[({]|\b[^\W\d]", first.text)
    if is_bare and not stated and cells.population > 1:
        _check_bare_numbers(cells)
    return cells


def _holds(size: list[int], cells: Cells) -> bool:
    """Whether a board of this width and height, or height and width, could hold the cells."""
    reach = sorted(int(np.abs(axis).max(initial=0)) for axis in (cells.xs, cells.ys))
    sides = sorted(size)
    return sides != reach and sides[0] >= reach[0] and sides[1] >= reach[1]


def _check_bare_numbers(cells: Cells) -> None:
    """Note what else two columns could be, where no header, word or size says they are cells."""
    negative = np.count_nonzero((cells.xs < 0) | (cells.ys < 0))
    if cells.population > 2 and negative == 1 and cells.xs[-1] == cells.ys[-1] == -1:
        warn("the last pair, -1 -1, is read as a cell; if it marks the end, put # before it")
    if negative or max(cells.xs.max(), cells.ys.max()) > 1:
        return
    if cells.in_reading_order().population < cells.population:
        raise InputError(
            "two columns of 0 and 1 could be coordinates or a grid; "
            "add the header row 'x,y' for coordinates, or a third column of zeros for a grid"
        )
    warn("two columns of 0 and 1 are read as coordinates; for a grid, add a column of zeros")


def write(document: Document) -> str:
    cells = document.live_cells("a coordinate list")
    lines = [f"# {remark}".rstrip() for remark in document.remarks()]
    # The header tells an empty pattern from an empty file, and overrules a comment like "y, x".
    if not cells.population or any(map(columns.is_header_comment, document.remarks())):
        lines.append("x, y")
    lines += [f"({x}, {y})" for x, y in zip(cells.xs.tolist(), cells.ys.tolist(), strict=True)]
    return "\n".join(lines) + "\n"
