"""The frames that a program printed: from their rows to their cells."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

import numpy as np

from golrec.clips.clip import GivenFrame
from golrec.clips.printed_lines import BOXED_CELLS, NUMBER, Line, blocks_of
from golrec.util.arrays import Array
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_HALF_BLOCKS = {" ": "  ", "▀": "█ ", "▄": " █", "█": "██"}  # the upper cell and the lower
_TRUTHS = {"true": "1", "false": "0"}
_MOSTLY = 0.8  # of the rows
_EMPTY_AND_SPACED, _FURTHER_FRAMES = re.compile(r"\s*([^\s\d])(?: \1)+\s*"), 8


def printed_frames(pieces: Iterable[str], sample_size: int) -> Iterator[GivenFrame]:
    """Yield the frames of a text that comes in pieces. The first few tell how cells are written."""
    blocks = blocks_of(pieces)
    if not (sample := list(islice(blocks, sample_size))):
        return
    if all(_EMPTY_AND_SPACED.fullmatch(row.text) for block in sample for row in block.rows):
        sample += islice(blocks, _FURTHER_FRAMES)  # its blanks might as well be the cells
    style = _CellStyle([row.text for block in sample for row in block.rows])
    first = style.cells_of(sample[0].rows)
    width, _ = Counter(len(cells) for _, cells in first).most_common(1)[0]
    if any(map(_is_counting, (first[0][1], [cells[0] for _, cells in first if cells]))):
        warn("numbers that count the rows or the columns are taken for cells; leave them out")
    blocks = chain(sample, blocks)
    for number, block in enumerate(blocks):
        rows = style.cells_of(block.rows)
        odd = [] if style.is_trimmed else [row for row in rows if len(row[1]) != width]
        is_unfinished = not style.is_trimmed and (len(rows) < len(first) or odd)
        is_whole_so_far = not odd or (odd == rows[-1:] and len(odd[0][1]) < width)
        # Whatever follows it, this frame is then an error.
        if number and is_unfinished and is_whole_so_far and next(blocks, None) is None:
            warn(f"the last frame, from line {rows[0][0].number}, is cut short, and is left out")
            return
        for line, cells in odd:
            raise _bad_row(number, line, f"has {len(cells)} cells, and other rows {width}")
        grid = style.grid_of(rows, number)
        yield GivenFrame(grid, "\n".join(block.words), style.is_trimmed, rows[0][0].number)


def _is_counting(cells: Sequence[str]) -> bool:
    counts = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 3 and [*cells] in counts


def _bad_row(frame: int, line: Line, fault: str) -> InputError:
    cause = f"frame {frame:,}: line {line.number} {fault}: {excerpt(line.text)}"
    return InputError(cause, line=line.number)


class _CellStyle:
    """How a program writes its cells: as numbers, as words, or as one or two characters each."""

    def __init__(self, rows: Sequence[str]) -> None:
        filled = [row for row in rows if row.strip()]
        tokens, characters = [*map(_tokens, filled)], set("".join(filled))
        words = Counter(chain(*tokens))
        length, count = Counter(map(len, tokens)).most_common(1)[0] if filled else (0, 0)
        numbers = sum(times for word, times in words.items() if NUMBER.fullmatch(word))
        are_in_columns = len({re.sub(r"\S", "x", row.rstrip()) for row in filled}) == 1
        has_gaps = any("  " in row.strip() for row in filled) and not are_in_columns
        are_even = count >= _MOSTLY * len(filled) and not has_gaps
        self._are_numbers = (
            length > 1 and 2 * numbers > words.total() and (len(words) > 1 or are_even)
        )
        self._are_tokens = self._are_numbers or (length > 1 and len(words) > 1 and are_even)
        has_inner_blanks = any(" " in row.strip() for row in filled)
        self._has_blanks = not self._are_tokens and (
            has_inner_blanks or len(characters - {" "}) < 2
        )
        # Its rows have lost their trailing blanks.
        self.is_trimmed = (
            self._has_blanks and " " in characters and len({*map(len, rows)} - {0}) > 1
        )
        self._has_half_blocks = bool(characters & {"▀", "▄"}) and characters <= _HALF_BLOCKS.keys()
        if any(map(_is_wide, characters)):
            self._has_two_columns = self._has_blanks and " " in characters
        else:
            self._has_two_columns = _are_doubled([*map(self._bare, rows)])

    def _bare(self, row: str) -> str:
        return row if self._has_blanks else row.strip()

    def cells_of(self, lines: Sequence[Line]) -> list[tuple[Line, Sequence[str]]]:
        """Return the cells of each row, with its line."""
        rows = [(line, self._bare(line.text)) for line in lines if line.text or self.is_trimmed]
        if self._are_tokens:
            return [(line, _tokens(text)) for line, text in rows]
        if self._has_half_blocks:
            return [
                (line, [_HALF_BLOCKS.get(character, "██")[half] for character in text])
                for line, text in rows
                for half in (0, 1)
            ]
        if self._has_two_columns:
            return [
                (line, [pair.strip()[:1] or " " for pair in _pairs(text)]) for line, text in rows
            ]
        return [*rows]

    def grid_of(self, rows: Sequence[tuple[Line, Sequence[str]]], frame: int) -> Array:
        if not self._are_numbers:
            width = max(len(cells) for _, cells in rows)
            return np.array([[*cells, *" " * (width - len(cells))] for _, cells in rows])
        try:
            return np.array(
                [[_TRUTHS.get(c.lower(), c) for c in cells] for _, cells in rows], float
            )
        except ValueError:
            line = next(line for line, cells in rows if not all(map(NUMBER.fullmatch, cells)))
            raise _bad_row(frame, line, "is not a row of numbers") from None


def _tokens(row: str) -> list[str]:
    if BOXED_CELLS.fullmatch(row):
        return [cell.strip() or "." for cell in re.findall(r"\[(.)\]", row)]
    if re.search(r"\d[;\t]-?\d", row):  # beside these, a comma is a decimal mark
        row = re.sub(r"(?<=\d),(?=\d)", ".", row)
    return re.sub(r"[,;|]", " ", row).split()


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def _pairs(row: str) -> list[str]:
    """Return what each two columns of a terminal show."""
    if not row.isascii():
        row = "".join(character + " " if _is_wide(character) else character for character in row)
    return [row[first : first + 2].ljust(2) for first in range(0, len(row), 2)]


def _are_doubled(rows: list[str]) -> bool:
    """Whether each cell is two columns wide, so as to look square."""
    pairs = {pair for row in rows for pair in _pairs(row)}
    if len(pairs) < 2:
        return False
    if all(pair[1] == " " for pair in pairs) or all(pair[0] == " " for pair in pairs):
        return True
    # Still lifes of 2x2 cells are doubled too, but both ways.
    runs = [len([*run]) for row, run in groupby(rows) if len(set(row)) > 1]
    are_blocks = all(length % 2 == 0 for length in runs)
    return not are_blocks and all(pair[0] == pair[1] or pair in ("[]", "()") for pair in pairs)
