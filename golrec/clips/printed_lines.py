"""From what a program printed to the lines of each frame. This is no terminal emulator."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, islice
from typing import NamedTuple

from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import columns

NUMBER = re.compile(r"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)|true|false")
BOXED_CELLS = re.compile(r"\s*(?:\[.\] ?){2,}")  # as in [ ][X][ ]

# Clearing the screen, moving the cursor home or up, or a form feed.
_NEW_SCREEN = re.compile(r"\x1b\[(?:[23]J|[01]?;?[01]?[Hf]|\d*[AF]|u)|\x1b[c8]|\f")
# Moving the cursor to the start of a later row, which stands for a line's end.
_TO_A_ROW = re.compile(r"\x1b\[(?:[2-9]|[1-9]\d+);[01]?[Hf]|\x1b\[1?E")
_UNSEEN = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\(?.)|[\r\0\ufe0f\ufeff]"
)
_COLOR_CODE = re.compile(r"\x1b\[([\d;]*)m")
_NO_PAINT = re.compile(r"(?:[01];)?(?:0*|27|[34][09]|90|100)")  # the terminal's own, or black
_BACKGROUND = re.compile(r"(?:\d\d?;)?(?:0?7|4[1-8]|10[1-7])\b")
_SIGNS = "#*%&@$!?^~<>/"
_TABLE_ROW = re.compile(r"\s*(?:[|:│](?: . [|:│]){3,}|[|│](?:[^|│][|│]){3,})\s*")
_TABLE_RULE = re.compile(r"\s*(?:([ +|]-{3,})\1{2,}[+|]?|[┌├└]─+(?:[┬┼┴]─+)+[┐┤┘])\s*")
_LIKELY_GAP = re.compile(r"\S\s*\n\r?\n|\]\]|[a-z]{3}.*\d")  # an empty line, or a heading
_LETTER = r"[^\W\d_]"
_LABELLED_NUMBER = re.compile(
    rf"{_LETTER}{{2}}[\s:=#(]+\d|\d\s+{_LETTER}{{3}}|{_LETTER} ?[=:] ?-?\d|{_LETTER}{{3}}:"
)
_NUMBERED_RULER = re.compile(r"\s*(?:#+ \d+|[-=*]{2,} \d+ [-=*]{2,})\s*")
_RULER = re.compile(r"[-=+|_~*#\[\],;\u2500-\u257f ]+")
_BORDERS, _CORNERS = "|│┃║", "+┌┐└┘╔╗╚╝╭╮╰╯"
_OTHER_BRACKETS = re.compile(r"\s*[({][({ ]*-?\d[\d.]*,[-\d.,(){} ]+")  # of tuples, or of C
_LIST = re.compile(r"(?:array\(|tensor\()?\[[\[ ]*[-+\w.'\"]")
_LABELLED_ARRAY = re.compile(r"([^[]*?[\w:=]) (\[\[.*)")
_R_COLUMNS, _R_ROW = re.compile(r"\[,(\d+)\].*"), re.compile(r"\s*\[\d+,?\] ?")
# To tell how frames are parted, while more may be long to come.
_ENOUGH_LINES, _ENOUGH_GAPS = 400, 3
_ENOUGH_CHARACTERS = 20_000  # to tell what colours are for
_SHORT_RUN = 6  # characters
_MOST_MARKS = 4  # among blanks that are cells; more are the letters of words
_DIGITS = set("0123456789")
_LONGEST_FRAME = 100_000  # lines


class Line(NamedTuple):
    """A line without its control codes."""

    number: int
    text: str


_END_OF_FRAME = Line(0, "")


class Block(NamedTuple):
    """The lines of one frame."""

    rows: list[Line]
    words: list[str]


def blocks_of(pieces: Iterable[str]) -> Iterator[Block]:
    """Yield each frame's rows and the words beside them, from a text that comes in pieces."""
    pieces, head, has_screens = iter(pieces), "", False
    for piece in pieces:
        head += piece
        # One clearing at the very start tells nothing.
        has_screens = bool(_NEW_SCREEN.search(head.lstrip("\r\n").partition("\n")[2]))
        has_gaps = len(_LIKELY_GAP.findall(head)) >= _ENOUGH_GAPS and not _NEW_SCREEN.search(head)
        if has_screens or has_gaps or head.count("\n") > _ENOUGH_LINES:
            break
        if len(_TO_A_ROW.findall(head)) > 1 and len(_NEW_SCREEN.findall(head)) > 1:
            has_screens = True
            break
        limits.check(len(head), limits.FILE_BYTES, "characters without a second frame")
    paints = _Paints(head[:_ENOUGH_CHARACTERS].rpartition("\n")[0] or head[:_ENOUGH_CHARACTERS])
    finder = _RowFinder([line.text for line in islice(_lines([head], copy(paints)), _ENOUGH_LINES)])
    lines = _lines(chain([head], pieces), paints)
    return _screens(lines, finder) if has_screens else _paragraphs(lines, finder)


class _Paints:
    """The signs for cells that are all one character, and that only their colours tell apart."""

    def __init__(self, head: str) -> None:
        self._paint, self._signs = "", {"": "."}
        cells = {cell for line in head.split("\n") for cell in self._painted(line)}
        characters = {character for character, _ in cells}
        self._paint, self._are_needed = "", len(characters) == 1 and len(cells) > 1
        if len(cells) > len(characters) > 1:
            warn("colours are dropped, so cells that differ in nothing else will look alike")

    def _painted(self, line: str) -> Iterator[tuple[str, str]]:
        """Yield each character of a row, with the colour that shows in it."""
        is_row = not _is_words(_UNSEEN.sub("", line))
        for part, run in enumerate(_COLOR_CODE.split(line)):
            if part % 2:
                self._paint = "" if _NO_PAINT.fullmatch(run) else run
            elif is_row:
                behind = self._paint if _BACKGROUND.match(self._paint) else ""
                yield from ((c, behind if c == " " else self._paint) for c in _UNSEEN.sub("", run))

    def plain(self, line: str) -> str:
        """Return a line without its codes."""
        signs = ""
        for _, paint in self._painted(line) if self._are_needed else ():
            if paint not in self._signs:
                limits.check(len(self._signs), len(_SIGNS), "colours of printed cells")
                self._signs[paint] = _SIGNS[len(self._signs) - 1]
            signs += self._signs[paint]
        return signs or _UNSEEN.sub("", line)


def _lines(pieces: Iterable[str], paints: _Paints) -> Iterator[Line]:
    return _without_brackets(_without_table(_without_codes(pieces, paints)))


def _without_codes(pieces: Iterable[str], paints: _Paints) -> Iterator[Line]:
    rest, number = "", 0
    for piece in chain(pieces, [None]):
        ending = "\n" if piece is None and rest else ""
        *whole_lines, rest = (rest + (piece or ending)).replace("\u3000", "  ").split("\n")
        limits.check(len(rest), limits.FILE_BYTES, "characters in a line")
        for line in whole_lines:
            number += 1
            *earlier, last = _NEW_SCREEN.split(line)
            for screen in earlier:
                yield from (row for row in _rows_in(screen, number, paints) if row.text)
                yield _END_OF_FRAME
            yield from _rows_in(last, number, paints)


def _rows_in(text: str, number: int, paints: _Paints) -> list[Line]:
    return [Line(number, paints.plain(row)) for row in _TO_A_ROW.split(text)]


def _without_table(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines, without those that a table draws between its rows and columns."""
    for line in lines:
        if _TABLE_ROW.fullmatch(line.text):
            cells = re.split("[|:│]", line.text)[1:-1]
            yield line._replace(text="".join(f"[{cell.strip() or ' '}]" for cell in cells))
        elif not _TABLE_RULE.fullmatch(line.text):
            yield line


def _without_brackets(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines, with those that numpy, R and lists print as plain rows."""
    wrapped: Line | None = None  # the start of a row that numpy goes on with
    for line in lines:
        if wrapped:
            line, wrapped = wrapped._replace(text=f"{wrapped.text} {line.text}"), None
        elif labelled := _LABELLED_ARRAY.fullmatch(line.text):
            yield line._replace(text=labelled[1])
            line = line._replace(text=labelled[2])
        number, text = line.number, line.text.strip()
        if _OTHER_BRACKETS.fullmatch(text):
            text = text.translate(str.maketrans("({})", "[[]]"))
        elif re.fullmatch(r"\[[-\d. ]+(?:;[-\d. ]+)+\]", text):  # Julia's
            text = f"[{text.replace(';', '][')}]"
        if header := _R_COLUMNS.fullmatch(text):
            if header[1] != "1":
                cause = "R has wrapped the matrix; set options(width = 10000)"
                raise InputError(f"line {number}: {cause}", line=number)
            yield _END_OF_FRAME
        elif (label := _R_ROW.match(line.text)) and not BOXED_CELLS.fullmatch(text):
            yield Line(number, line.text[label.end() :].replace('"', ""))
        elif re.search(r"\.\.\. \d+ more item", text):
            cause = "Node has left out a part of the array; print JSON.stringify(grid)"
            raise InputError(f"line {number}: {cause}", line=number)
        elif text and not text.strip("[ "):  # a list with a line for each bracket
            wrapped = line
        elif not _LIST.match(text) or BOXED_CELLS.fullmatch(text) or _is_words(text):
            yield line
        elif "]" not in text:
            limits.check(len(text), limits.FILE_BYTES, "characters in a row")
            wrapped = line
        elif re.search(r"[ ,]\.\.\.[ ,]", text):
            raise InputError(
                f"line {number}: numpy has left out the middle of the array; print it all with "
                "np.set_printoptions(threshold=sys.maxsize), or add it to a golrec.Clip",
                line=number,
            )
        else:
            for items, closes_frame in re.findall(r"\[([^][]*)\](\s*\])?", text):
                quoted = re.findall(r"""['"](.*?)['"]""", items)
                if any(len(item) > 2 and re.search(r"\W", item) for item in quoted):  # whole rows
                    yield from (*(Line(number, row) for row in quoted), _END_OF_FRAME)
                    continue
                if quoted:
                    items = ("" if max(map(len, quoted)) == 1 else " ").join(quoted)
                yield Line(number, items)
                if closes_frame:
                    yield _END_OF_FRAME


def _is_words(text: str) -> bool:
    """Whether a line reads as a heading or a count, and not as cells that are letters."""
    tokens = re.sub(r"[][,]|array\(|tensor\(|dtype=.*", " ", text).split()
    if all(map(NUMBER.fullmatch, tokens)):
        return False
    has_a_word = any(len(set(word)) > 3 for word in re.findall(r"\b[A-Za-z][a-z]{3,}\b", text))
    is_varied = len(tokens) <= 2 * len(set(tokens))
    is_in_capitals = text.isupper() and len(tokens) > 1 and len(set(text)) > 2 * _MOST_MARKS
    is_numbered = _LABELLED_NUMBER.search(text) or _NUMBERED_RULER.fullmatch(text)
    return bool(is_numbered) or ((has_a_word or is_in_capitals) and is_varied)


class _RowFinder:
    """The teller of rows from headings, counts, rulers and gaps, by the first lines."""

    def __init__(self, head: Sequence[str]) -> None:
        drawn = [text for text in head if text.strip() and not _is_words(text)]
        mixed = [text for text in drawn if len(set(text.strip(_CORNERS + " [],"))) > 1]
        rows = mixed or drawn
        self._width = Counter(map(len, rows)).most_common(1)[0][0] if rows else None
        usual = [text for text in rows if len(text) == self._width]
        self._alphabet = set("".join(usual))
        self._is_spaced = all(re.fullmatch(r"\s*\S(?: \S){3,}\s*", text) for text in usual)
        self._has_borders = bool(usual) and all(map(_is_bordered, usual))
        self._widths = {self._width, *map(columns, usual[:1])}  # an emoji takes two
        marks = set("".join(rows)) - {" "}
        self._is_trimmed = (
            " " in "".join(rows)
            and len(marks) <= _MOST_MARKS
            and marks.isdisjoint(_DIGITS | set(".-_,"))
            and len({*map(columns, drawn)}) > 1
        )
        roles = "".join("w" if self.is_caption(text) else "r" for text in head if text.strip())
        self._is_parted_by_words = bool(re.search("rw+r", roles))

    def with_empty_rows(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Yield the lines. Where words part the frames, an empty line above a row is one too."""
        if not (self._is_trimmed and self._is_parted_by_words):
            yield from lines
            return
        empty: list[Line] = []
        for line in lines:
            if not line.text.strip():
                empty.append(line)
                continue
            row, _ = self.row_and_words(line.text)
            blanks = "" if row is None else " " * (self._width or 0)
            yield from (*(Line(each.number, blanks) for each in empty), line)
            empty.clear()

    def row_and_words(self, text: str) -> tuple[str | None, str]:
        """Return a line's row of cells, if it has one, and the words that it is or has beside."""
        has_words = self.is_caption(text)
        row = self._row(text, has_words)
        return row, text.removeprefix(row or "").strip() if has_words else ""

    def _row(self, text: str, has_words: bool) -> str | None:
        """Return a line as a row of cells, without any border; None if it is none."""
        bare = text.strip()
        if self._has_borders:
            return bare[1:-1] if _is_bordered(bare) else None
        if not bare:
            return text if len(text) in self._widths else None
        if has_words:
            row, rest = text[: self._width], text[self._width :]
            has_words_beside = rest.startswith("  ") and len(row.strip()) > 2
            return row if has_words_beside and self._alphabet >= set(row) else None
        is_ruler = len(set(bare.strip(_CORNERS + ",;"))) <= 1 and _RULER.fullmatch(bare)
        # A row that has lost its trailing blanks may be a run of any length.
        may_be_a_row = len(text) == self._width or " " in self._alphabet
        may_be_a_row = may_be_a_row and not (self._is_spaced and len(bare) > _SHORT_RUN)
        return None if is_ruler and not (may_be_a_row and self._alphabet >= set(text)) else text

    def is_caption(self, text: str) -> bool:
        has_digits = not self._alphabet.isdisjoint(_DIGITS)
        if counts := re.fullmatch(r"\s*((?:0|[1-9][\d,]*)(?: [1-9]\d*){,2})\s*", text):
            return not has_digits or 2 * len(counts[1]) < (self._width or 0)
        if not (foreign := set(text) - self._alphabet):
            return False
        if _is_words(text):
            return True
        # What is left is a short label, such as "G3", or a row with a new kind of cell.
        if len(text) == self._width or "," in text or all(map(NUMBER.fullmatch, text.split())):
            return False
        if " " in self._alphabet and not (self._is_spaced or has_digits):
            return bool(foreign & _DIGITS)
        return len(text.split()) <= 3 and any(map(str.isalnum, text))


def _is_bordered(text: str) -> bool:
    bare = text.strip()
    return len(bare) > 2 and bare[0] in _BORDERS and bare[-1] in _BORDERS


def _screens(lines: Iterable[Line], finder: _RowFinder) -> Iterator[Block]:
    """Yield the frames of a text in which control codes part them."""
    block = Block([], [])
    for line in chain(lines, [_END_OF_FRAME]):
        if line is _END_OF_FRAME:
            if any(row.text for row in block.rows):
                yield block
            block = Block([], [])
            continue
        row, words = finder.row_and_words(line.text)
        if row is not None or not line.text.strip():
            block.rows.append(Line(line.number, row or ""))
            limits.check(len(block.rows), _LONGEST_FRAME, "lines in a frame")
        if words:
            block.words.append(words)


def _paragraphs(lines: Iterable[Line], finder: _RowFinder) -> Iterator[Block]:
    """Yield the frames of a text in which any line that is no row parts them."""
    block = Block([], [])
    gap: list[str] = []  # the lines since the last row: their words, if they have any
    above = 0  # how many lines of words stand above the first frame
    for line in finder.with_empty_rows(lines):
        row, beside = finder.row_and_words(line.text)
        if row is None:
            gap.append(beside)
        else:
            words = [*filter(None, gap)]
            if not block.rows:
                block, above = Block([], words), len(words)
            elif gap:
                below = _words_below(gap, above)
                yield Block(block.rows, block.words + below)
                block = Block([], words[len(below) :])
            block.rows.append(Line(line.number, row))
            block.words.extend([beside] if beside else [])
            gap = []
        limits.check(len(block.rows) + len(gap), _LONGEST_FRAME, "lines in a frame")
    if block.rows:
        yield Block(block.rows, block.words + _words_below(gap, above))


def _words_below(gap: Sequence[str], above: int) -> list[str]:
    """Return those of the words between two frames that belong to the first."""
    words = [*filter(None, gap)]
    if above and "" in gap:
        return list(gap[: gap.index("")])[: max(len(words) - 1, 1)]
    return words[: max(len(words) - above, 0)]
