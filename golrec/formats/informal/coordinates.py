"""The coordinate list, one `(x, y)` a line, and the other ways in which people write one."""

import re
from array import array
from collections import Counter
from itertools import chain

import numpy as np

from golrec.formats.document import Document
from golrec.formats.informal.coordinate_lines import (
    NOT_A_PAIR,
    Columns,
    CommentedGroups,
    is_header_comment,
    is_title,
    names_axes,
    read_header,
    read_line,
)
from golrec.formats.informal.prose import (
    SAMPLE,
    SIZE_LINES,
    SPREADSHEET_ERROR,
    ends_pattern,
    separates_patterns,
    sizes_in,
    warn_of_second_pattern,
)
from golrec.formats.text import BadLine
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_RESPELLED = str.maketrans("−–—“”‘’，（）", "---\"\"'',()")
_COMMENT = re.compile(r"(?:#|//|^\s*+[!%])(.*)")
_WHOLE = r" *+-?[0-9]{1,18}+"
_PAIR = rf"{_WHOLE}(?: *+[,;\t]| ){_WHOLE} *+"
_PLAIN_LINES = re.compile(rf"(?:(?: *+\({_PAIR}\),?|{_PAIR})\n++)++")
_PUNCTUATION = str.maketrans("(),;", "    ")
_PAIR_LINE = re.compile(r"^[ \t\"]*+[(\[]?-?\d++[,; \t\"]++-?\d++[^a-z\n]*+$", re.MULTILINE)
_LABELLED_PAIR = re.compile(
    r'^[ \t"]*+([-*](?= )|[^\W\d][^\d\s(\[#",;:=-]{0,30}+)[ \t",;:=]*?'
    r'(?="?[(\[]? *+-?\d[\d.eE+]*+[,; \t"]++-?\d[\d.eE+]*+[^\w\n]*+$)',
    re.MULTILINE,
)
_SAMPLE_LINES = 50
_WRAPPED_NUMBERS = 4  # on a line of a wrapped row, at least; fewer may be a pair or x, y, state


def recognizes(text: str) -> bool:
    return bool(_PAIR_LINE.search(text, 0, SAMPLE) or _label(text))


def read(text: str) -> Document:
    if not text.isascii():
        text = re.sub(r"(?m)^.*[^\0-\x7f].*", _respelled, text)
    return _List(text + "\n").read()


def _respelled(line: re.Match[str]) -> str:
    """Return a line with ASCII punctuation, unless it is a remark, which is kept as written."""
    plain = line[0].translate(_RESPELLED)
    return line[0] if plain.startswith("#") and not is_header_comment(plain[1:]) else plain


def read_table(rows: dict[int, str], header: str, could_be_matrix: bool = False) -> Document:
    """Read rows, given by their numbers, that must each be a cell."""
    table = _List("")
    table.columns = read_header(header, 1) or table.columns
    lines = "\n".join(rows.values()) + "\n"
    if table.columns.fields == 2 and _PLAIN_LINES.fullmatch(lines) and all(rows.values()):
        table.take_plain_lines(lines)
    else:
        for number, row in rows.items():
            table.take_pairs(f"({row})", number)
    cells = table.cells()
    if could_be_matrix and not header:
        _check_not_a_matrix(cells)
    return Document("coordinates", cells.in_reading_order())


def _label(text: str) -> str:
    """Return the word that stands before most pairs, as in `cell 1 0`."""
    sample = "\n".join(text[:SAMPLE].split("\n")[:_SAMPLE_LINES])
    labels = Counter(_LABELLED_PAIR.findall(sample))
    label, times = labels.most_common(1)[0] if labels else ("", 0)
    is_usual = times > max(1, len(_PAIR_LINE.findall(sample)))
    return label if is_usual and not re.match(r"(?i)(dead|off|false|kill|nan)", label) else ""


class _List:
    """The first list in a text, read from the top."""

    def __init__(self, text: str) -> None:
        self.columns = Columns()
        self._text, self._label = text, _label(text)
        self._headed = self._ended = False
        self._titles: list[str] = []
        self._remarks: list[str] = []
        self._size_lines = self._find_size_lines()
        self._sizes = [size for line in self._size_lines.values() for size in sizes_in(line)]
        self._first: tuple[int, str] = (0, "")  # the number and text of the first pair's line
        self._groups = CommentedGroups()
        self._xs, self._ys = array("q"), array("q")

    def read(self) -> Document:
        text, position, number = self._text, 0, 1
        while position < len(text) and not self._ended:
            # Plain pairs, which most of a long file is, are taken all at once.
            is_plain = self.columns.fields == 2 and bool(self._xs)
            plain = _PLAIN_LINES.match(text, position) if is_plain else None
            end = plain.end() if plain else text.index("\n", position) + 1
            if plain:
                self.take_plain_lines(plain[0])
            elif number not in self._size_lines:
                self._take_line(position, end, number)
            position, number = end, number + text.count("\n", position, end)
        return self._document()

    def take_plain_lines(self, lines: str) -> None:
        numbers = np.fromstring(lines.translate(_PUNCTUATION), np.int64, sep=" ")
        self._xs.frombytes(numbers[self.columns.x :: 2].tobytes())
        self._ys.frombytes(numbers[self.columns.y :: 2].tobytes())

    def take_pairs(self, line: str, number: int) -> None:
        for x, y in read_line(line, number, self.columns):
            self._xs.append(x)
            self._ys.append(y)

    def cells(self) -> Cells:
        limits.check(len(self._xs), limits.LIVE_CELLS, "live cells")
        return Cells.alive(self._xs, self._ys)

    def _find_size_lines(self) -> dict[int, str]:
        """Return the numbers at the top, down to the last line of them that cannot be a pair."""
        head: dict[int, str] = {}
        sizes: dict[int, str] = {}
        lines = self._text[:SAMPLE].split("\n")[: 10 * _SAMPLE_LINES]
        for number, line in enumerate(lines, 1):
            line = _COMMENT.sub("", line).lstrip(' \t"').rstrip(" \t,;")
            is_pair = bool(_PAIR_LINE.match(line)) and len(sizes_in(line)) in (0, 2)
            if names_axes(line) or (is_pair and (len(head) > len(sizes) or not sizes_in(line))):
                return sizes
            is_labelled = self._label and line.startswith(self._label)
            if sizes_in(line) and len(head) < SIZE_LINES and not is_labelled:
                head[number] = line
                sizes = sizes if is_pair else head.copy()
            elif line and (is_labelled or not is_title(line)):
                return {} if sizes_in(line) and not self._label else sizes
        return sizes if len(head) > len(sizes) else {}

    def _take_line(self, start: int, end: int, number: int) -> None:
        line, at_top = self._text[start : end - 1], not (self._xs or self._headed)
        after_blank = self._text.endswith("\n\n", 0, start)
        if not SPREADSHEET_ERROR.search(line) and (comment := _COMMENT.search(line)):
            line = line[: comment.start()]
            if not line.strip(" \t\"'"):
                self._take_comment(comment[1], end, number, after_blank)
        if not line.strip(" \t,;\"'|[]{}()") or re.fullmatch(r"sep=.|[-=|: ]{3,}", line):
            return
        labelled = _LABELLED_PAIR.match(line) if self._label and self.columns.fields == 2 else None
        if labelled and labelled[1] == self._label:
            line = line[labelled.end() :]
        if re.search("[A-Za-z]", line) and (header := read_header(line, number)):
            self.columns, self._headed = header, True
        elif at_top and not labelled and is_title(line):
            self._titles.append(line.strip(" \t,;\"'"))
            if re.fullmatch(r"""\w+"?[,;\t]"?\w+""", self._titles[-1]):
                warn(f"the header {excerpt(line)} is not one that golrec knows; reading x, then y")
        else:
            self._first = self._first if self._xs else (number, line)
            try:
                self.take_pairs(line, number)
            except BadLine:
                if labelled or not self._take_last_line(line, end, number, after_blank):
                    raise
                self._ended = True

    def _take_comment(self, comment: str, end: int, number: int, after_blank: bool) -> None:
        if self._groups.ends_pattern(comment, len(self._xs), lambda: recognizes(self._after(end))):
            warn_of_second_pattern(number)
            self._ended = True
            return
        self._remarks.append(comment)
        self._groups.add(comment, number, len(self._xs), after_blank)
        if not (self._xs or self._headed) and is_header_comment(comment):
            self.columns = read_header(comment, number) or self.columns

    def _after(self, end: int) -> str:
        return self._text[end : end + SAMPLE]

    def _take_last_line(self, line: str, end: int, number: int, after_blank: bool) -> bool:
        """Whether a line that is no pair may end the list: as its flat row, or a sequel."""
        rest = self._after(end)
        if len(self._xs) <= 1 and self._take_flat_row(line + "\n" + self._text[end:], number):
            return True
        if not self._xs:
            return False
        is_counted = bool(sizes_in(line)) and self._sizes[-1:] == [len(self._xs)]
        if not (is_counted or is_title(line)):
            return False
        if not (_PAIR_LINE.search(rest) or _LABELLED_PAIR.search(rest)):
            self._remarks += [
                _COMMENT.sub(r"\1", text) for text in (line, *rest.split("\n")) if text
            ]
            return is_counted or ends_pattern(line, after_blank)
        between = [""] * after_blank + [line]
        if is_counted or separates_patterns(between, bool(self._titles), len(self._xs)):
            warn_of_second_pattern(number)
            return True
        return False

    def _take_flat_row(self, text: str, number: int) -> bool:
        """Try to read the rest as x, y, x, y. A pair above it must be the board's size."""
        lines = (_COMMENT.sub("", line) for line in text.split("\n"))
        rows = [row for line in lines if (row := re.findall(r'[^\s,;"()\[\]]+', line))]
        numbers, lengths = [*chain(*rows)], [*map(len, rows)]
        size = sizes_in(self._first[1]) if self._xs else []
        if self._xs and (len(size) != 2 or len(numbers) <= _WRAPPED_NUMBERS):
            return False
        if len(rows) > 1 or size:
            if not all(re.fullmatch(_WHOLE, digits) for digits in numbers):
                return False
            if size and max(abs(int(digits)) for digits in numbers) > max(size):
                return False
        # Lines of one length are a table, unless a comma carries the row on.
        is_table = len(set(lengths)) == 1 and not re.match(r".*[^,], *+\n", text)
        if len(rows) > 1 and (is_table or min(lengths[:-1]) < _WRAPPED_NUMBERS):
            return False
        has_thousands = any(re.match(r"0\d", digits) for digits in numbers)
        if len(numbers) <= 2 or len(numbers) % 2 or has_thousands or self.columns.fields > 2:
            return False
        if size:
            warn(f"line {self._first[0]} is taken for a size or count, and not for a cell")
            del self._xs[:], self._ys[:]
        if len(rows) > 1:
            warn(f"the numbers from line {number} are read as one row of x, y, x, y, not a table")
        for x, y in zip(numbers[::2], numbers[1::2], strict=True):
            self.take_pairs(f"{x} {y}", number)
        self._first = (0, "")
        return True

    def _document(self) -> Document:
        if not self._xs and (self._titles or not self._headed):
            raise InputError(
                "the file holds no pattern" + " that golrec can read" * bool(self._titles)
            )
        cells = self._without_size(self._groups.first_pattern(self.cells()))
        if not (self._headed or self._sizes or self._label or re.search(r"[(\[{]", self._first[1])):
            _check_not_a_matrix(cells)
            if (
                cells.population > 2
                and self._xs[-1] == self._ys[-1] == -1
                and min(cells.xs[:-1].min(), cells.ys[:-1].min()) >= 0
            ):
                warn(
                    "the last pair, -1 -1, is read as a cell; if it marks the end, put # before it"
                )
        bare = Document("coordinates", cells.in_reading_order())
        remarks = [*self._titles, *self._remarks]
        document = bare.with_remarks(remarks)
        if self._titles and not document.credits.name and ":" not in remarks[0]:
            return bare.with_remarks([f"Name: {remarks[0]}", *remarks[1:]])
        return document

    def _without_size(self, cells: Cells) -> Cells:
        """Check the lines that were taken for sizes, and whether the first pair is one too."""
        for number, line in self._size_lines.items():
            size = sizes_in(line)
            if _PAIR_LINE.match(line) and len(size) == 2 and not _holds(size, cells):
                following = min(later for later in self._size_lines if later > number)
                raise BadLine(following, self._size_lines[following], NOT_A_PAIR)
        (number, line), rest = self._first, cells.picked(slice(1, None))
        size = sizes_in(line)
        if len(size) == 2 and rest.population > 1 and not self._headed and _holds(size, rest):
            if rest.population in self._sizes:
                return rest
            if not self._sizes and not self._label:
                warn(f"line {number} is read as a cell, but may be a size; # before it skips it")
        is_sure = cells.population in self._sizes or all(
            re.search(r"[^\d\s,;]", line) for line in self._size_lines.values()
        )
        if not is_sure and not (
            len(self._sizes) == len(self._size_lines) > 1 and _holds(self._sizes[:2], cells)
        ):
            warn(f"line {min(self._size_lines)} is taken for a size or count, and not for a cell")
        return cells


def _holds(size: list[int], cells: Cells) -> bool:
    """Whether a board of this width and height, or height and width, could hold the cells."""
    reach = sorted(int(np.abs(axis).max(initial=0)) for axis in (cells.xs, cells.ys))
    sides = sorted(size)
    return sides != reach and sides[0] >= reach[0] and sides[1] >= reach[1]


def _check_not_a_matrix(cells: Cells) -> None:
    if cells.population < 2 or ((cells.xs | cells.ys) & ~1).any():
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
    lines += (
        ["x, y"] if not cells.population or any(map(is_header_comment, document.remarks())) else []
    )
    lines += [f"({x}, {y})" for x, y in zip(cells.xs.tolist(), cells.ys.tolist(), strict=True)]
    return "\n".join(lines) + "\n"
