"""The body of an RLE: runs of cells, each a count and a letter, in rows that end with `$`."""

from typing import NamedTuple

import numpy as np

from golrec.formats.document import BadLine
from golrec.life.cells import NO_CELLS, Cells
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, Ints, run_lengths
from golrec.util.regex import regex

_STRAY = regex(r"[^0-9bo.$A-Xp-z\s]|[p-w](?!\s*+[A-X])|[^\0-\x7f]")
_SYMBOLS = b"0123456789bo.$ABCDEFGHIJKLMNOPQRSTUVWXxyz"
_LETTERS = 24
_PIECE = 120_000  # characters read at once, few enough for their arrays to stay in the cache


class _Rows(NamedTuple):
    xs: Array  # kept narrow until they are joined: fresh memory is what costs most here
    states: Bytes
    populations: Ints  # of each row
    drops: Ints  # from each row to the next


def read(body: str, first_line: int, left: int = 0, top: int = 0) -> Cells:
    pieces, begin, population = [], 0, 0
    while begin < len(body):
        end = body.find("$", begin + _PIECE) + 1 or len(body)
        packed = body[begin:end].encode("ascii", "replace").replace(b"\n", b"")
        if packed.translate(None, _SYMBOLS):
            _refuse_stray(body, begin, end, first_line)
            packed = packed.translate(None, b" \t\v\f")
        packed = packed.rstrip(b"0123456789") + b"$"  # a count before the end counts nothing
        pieces.append(_read_rows(np.frombuffer(packed, np.uint8), population))
        begin, population = end, population + len(pieces[-1].xs)
    if not pieces:
        return NO_CELLS
    narrow_xs, *others = zip(*pieces, strict=True)
    states, populations, drops = map(np.concatenate, others)
    xs = np.concatenate(narrow_xs, dtype=np.int64)
    xs += left
    limits.check_coordinate(drops.sum(dtype=float) / 2)
    ys = np.cumsum(drops) - drops + top
    return Cells(xs, ys.repeat(populations.astype(np.intp)), states)


def _refuse_stray(body: str, begin: int, end: int, first_line: int) -> None:
    if stray := _STRAY.search(body, begin, end):
        above = body.count("\n", 0, stray.start())
        cause = f"has {stray[0]!a}, which means nothing in RLE"
        raise BadLine(first_line + above, body.split("\n")[above], cause)


def _read_rows(text: Bytes, cells_so_far: int) -> _Rows:
    """Whole rows, and a last `$` that only closes them."""
    text, states = _states(text)
    counts = _counts(text)
    live, row_ends = np.flatnonzero(states != 0), np.flatnonzero(text == ord("$"))
    drops, lengths = counts[row_ends].astype(np.int64), counts.take(live)
    drops[-1] = counts[row_ends] = 0
    limits.check(cells_so_far + lengths.sum(dtype=float), limits.LIVE_CELLS, "live cells")
    if int(counts.max()) * len(counts) > limits.COORDINATE:
        widths = np.add.reduceat(counts, np.append(0, row_ends[:-1]), dtype=float)
        limits.check_coordinate(widths.max() / 2)

    # These sums may wrap around; their differences within a row do not.
    passed = np.cumsum(counts, dtype=np.int64)
    row_starts, runs_above = np.append(0, passed[row_ends]), np.searchsorted(live, row_ends)
    narrow = np.min_scalar_type(-np.diff(row_starts).max() - 1)
    cells_before = np.zeros(len(live) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=cells_before[1:])
    # Each cell lies one step from the one before it, except for the first of a run.
    rights = passed.take(live).astype(narrow)
    rights -= row_starts[:-1].astype(narrow).repeat(np.diff(runs_above, prepend=0))
    steps = np.ones(cells_before[-1], narrow)
    steps[cells_before[:-1]] = np.diff(rights, prepend=narrow.type(0)) - lengths.astype(narrow) + 1
    steps[:1] -= 1
    return _Rows(
        np.cumsum(steps, dtype=narrow),
        states[live].repeat(lengths) if states.max() > 1 else np.ones(len(steps), np.uint8),
        np.diff(cells_before[runs_above], prepend=0),
        drops,
    )


def _states(text: Bytes) -> tuple[Bytes, Bytes]:
    """The text without the first of a high state's two letters, and each character's state."""
    is_alive, is_capital = text >= ord("o"), text - np.uint8(ord("A")) < _LETTERS
    if not is_capital.any():
        return text, is_alive.view(np.uint8)
    states = is_capital * (text - np.int16(ord("A") - 1)) + is_alive
    prefixes = np.flatnonzero((text[:-1] > ord("o")) & is_capital[1:])
    states[prefixes + 1] += (text[prefixes] - np.int16(ord("o"))) * _LETTERS
    limits.check(states.max(), 255, "as a cell's state")
    return np.delete(text, prefixes), np.delete(states, prefixes).astype(np.uint8)


def _counts(text: Bytes) -> Array:
    """For each character, the number that stands before it; but 0 for a digit."""
    digits = np.append(np.uint8(10), text - np.uint8(ord("0")))  # each one place to the right
    is_digit = digits < 10
    is_counted = is_digit[:-1] & ~is_digit[1:]
    counts: Array = digits[:-1] * is_counted
    longer = np.flatnonzero(is_counted[1:] & is_digit[:-2]) + 1
    for place in range(1, 20):
        if not len(longer):
            break
        digit = digits[longer - place].astype(np.int64)
        if place >= 18:
            limits.check_coordinate(max(int(digit.max()), 1) * 10**place / 2)
        counts = counts.astype(np.int64 if place > 1 else np.uint8, copy=False)
        counts[longer] = counts[longer] + digit * 10**place
        longer = longer[is_digit[longer - place - 1]]
    return np.maximum(counts, ~is_digit[1:], out=counts)  # as in Golly, a count of 0 is no count


def write(cells: Cells) -> str:
    if not cells.population:
        return "!"
    xs, ys, states = cells.xs, cells.ys, cells.states
    begins = np.append(True, (np.diff(xs) != 1) | (np.diff(ys) != 0) | (np.diff(states) != 0))
    starts = np.flatnonzero(begins)
    lengths = run_lengths(starts, cells.population)
    xs, states, drops = xs[starts], states[starts], np.diff(ys[starts], prepend=0)
    gaps = xs - np.where(drops > 0, 0, np.append(0, (xs + lengths)[:-1]))
    top = int(states.max())
    letters = ["b", "o"] if top == 1 else [".", *map(_state_letters, range(1, top + 1))]
    runs = zip(drops.tolist(), gaps.tolist(), lengths.tolist(), states.tolist(), strict=True)
    dead = letters[0]
    return "".join(_run(d, "$") + _run(g, dead) + _run(n, letters[s]) for d, g, n, s in runs) + "!"


def _run(count: int, symbol: str) -> str:
    return f"{count}{symbol}" if count > 1 else symbol * count


def _state_letters(state: int) -> str:
    prefix, letter = divmod(state - 1, _LETTERS)
    return (chr(ord("o") + prefix) if prefix else "") + chr(ord("A") + letter)
