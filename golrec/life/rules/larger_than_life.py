"""Larger than Life: births and survivals by the count of live cells in a wide neighbourhood."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from golrec import native
from golrec.life.rules import masks
from golrec.life.rules.rule import Rule
from golrec.util.arrays import Array, Bytes, bounding_box, extent
from golrec.util.errors import InputError, error_context
from golrec.util.text import excerpt

# By the sign after N: whether an offset within the range r is a neighbour, with y downward.
_SHAPES: dict[str, Callable[[Array, Array, int], Array]] = {
    "M": lambda x, y, r: np.maximum(abs(x), abs(y)) <= r,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0)),
}
_MOST_RANGE = 500
_LEAST_TRIMMED_RANGE = 20  # from here tiles are so large that it pays to skip their blank parts
_MOST_RANGE_IN_C = 127  # it has 16 bits for a count
_MOST_COMPARED = 12  # spans of counts; with more, each count is quicker looked up
_ADDITION_WORK = 0.0001  # for each byte, in the units of `World.work`
_NUMBER = "[0-9]{1,9}"
_SPAN = rf"{_NUMBER}(?:(?:\.\.|-){_NUMBER})?"
_SPANS = rf"(?:{_SPAN}(?:,{_SPAN})*+)?"
_NOTATION = (
    rf"R({_NUMBER}),C({_NUMBER}),(?:M([01]),)?S({_SPANS}),B({_SPANS})"
    rf"(?:,N([{''.join(_SHAPES)}]|@[0-9A-F]*+H?))?,?"
)

Spans = tuple[range, ...]  # rising, and none touches the next


@dataclass(frozen=True)
class LargerThanLife(Rule):
    """A rule that counts the live cells in a wide neighbourhood. Its notation is no part of it."""

    reach: int
    states: int
    survivals: Spans  # of the neighbours, without the cell itself
    births: Spans
    shape: str  # what follows N
    middle: int | None = field(default=None, compare=False)  # M, if it came in that notation

    suits_hashlife = False

    @property
    def births_from_nothing(self) -> bool:
        return any(0 in span for span in self.births)

    @property
    def hexagonal(self) -> bool:
        return self.shape in ("A", "3") or self.shape.endswith("H")

    @cached_property
    def spelling(self) -> str:
        """In the notation that it came in, since Golly 3 reads only the one with M."""
        if self.middle is None or not len(self.survivals) == len(self.births) == 1:
            stay, born = (",".join(map(_spelled, spans)) for spans in (self.survivals, self.births))
            return f"R{self.reach},C{self.states},S{stay},B{born},N{self.shape}".removesuffix(",NM")
        (survivals,), (births,), middle = self.survivals, self.births, self.middle
        counts = f"S{survivals[0] + middle}..{survivals[-1] + middle},B{births[0]}..{births[-1]}"
        states = self.states if self.states > 2 else 0
        return f"R{self.reach},C{states},M{middle},{counts},N{self.shape}"

    @property
    def mask(self) -> Array:
        """The neighbourhood as [y, x], with its middle cell."""
        reach, side = self.reach, 2 * self.reach + 1
        if self.shape in _SHAPES:
            ys, xs = np.ogrid[-reach : reach + 1, -reach : reach + 1]
            return np.asarray(_SHAPES[self.shape](xs, ys, reach) | (xs | ys == 0))
        digits = self.shape.strip("@H")
        if len(digits) != (wanted := side**2 // 4):
            raise InputError(f"N@ takes {wanted:,} hexadecimal digits here, not {len(digits):,}")
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8))
        return np.insert(bits, len(bits) // 2, 1).reshape(side, side)

    @cached_property
    def size(self) -> int:
        """The cells in the neighbourhood, with the middle one."""
        return int(np.count_nonzero(self.mask))

    @cached_property
    def _cuts(self) -> list[masks.Cut]:
        return masks.cut_up(self.mask)

    @property
    def work_per_cell(self) -> float:
        """The cost of stepping a cell, in the units of `World.work`."""
        spans = sum(min(len(each), _MOST_COMPARED) for each in (self.survivals, self.births))
        additions = 5 + 3 * spans + sum(cut.cost for cut in self._cuts)
        return _ADDITION_WORK * additions * np.min_scalar_type(self.size).itemsize

    def stepped(self, grid: Bytes) -> Bytes:
        """Return a grid one generation on. Cells within range of its edges come out wrong."""
        if self.reach < _LEAST_TRIMMED_RANGE or self.births_from_nothing:
            return self._next(grid)
        result, whole = np.zeros_like(grid), extent(grid)
        if used := bounding_box(grid != 0):
            part = used.grown(2 * self.reach).intersection(whole)
            sound, later = part.grown(-self.reach), self._next(grid[part.slices_in(whole)])
            result[sound.slices_in(whole)] = later[sound.slices_in(part)]
        return result

    @cached_property
    def _spans_in_c(self) -> Array:
        """A row for each span: the state that it is for, its first total, and its length."""
        spans = [(0, span) for span in self.births] + [(1, span) for span in self.survivals]
        return np.array(
            [(state, span.start + state, len(span)) for state, span in spans], np.uint16
        )

    def _next(self, grid: Bytes) -> Array:
        width = grid.shape[1]
        if native.speedups and self.shape == "M" and self.reach <= _MOST_RANGE_IN_C:
            cells, later = np.ascontiguousarray(grid), np.zeros(grid.shape, np.uint8)
            native.speedups.step_squares(
                cells, width, self.reach, self.states, self._spans_in_c, later
            )
            return later
        alive = grid.view(bool) if self.states == 2 else grid == 1
        totals = self._totals(alive)
        stays, born = self._among(totals, self.survivals, 1), self._among(totals, self.births, 0)
        stays &= alive
        born &= grid == 0
        if self.states == 2:
            born |= stays
            return np.asarray(born).view(np.uint8)
        counts_up = ((grid > 0) ^ stays) | born
        return (grid + counts_up) * (grid < self.states - 1)  # quicker than np.where

    def _among(self, totals: Array, spans: Spans, itself: int) -> Array:
        """Return where the totals lie in the spans, once the cell `itself` is taken off."""
        if not 0 < len(spans) <= _MOST_COMPARED:
            table = np.zeros(self.size + 2, bool)
            for span in spans:
                table[span.start + itself : span.stop + itself] = True
            return table.take(totals) if spans else np.zeros(totals.shape, bool)
        # A count below a span wraps round to one above it.
        found, *others = (totals - (span.start + itself) < len(span) for span in spans)
        for other in others:
            found |= other
        return np.asarray(found)

    def counts(self, alive: Array) -> Array:
        """Return each cell's live neighbours, but for those within range of the edges."""
        return self._totals(alive) if self.middle else self._totals(alive) - alive

    def _totals(self, alive: Array) -> Array:
        width = alive.shape[1]
        cells = alive.ravel().view(np.uint8).astype(np.min_scalar_type(self.size), copy=False)
        totals, margin = np.zeros_like(cells), self.reach * (width + 1)
        if len(inner := totals[margin:-margin]):
            masks.add_counts(self._cuts, cells, width, inner)
        return totals.reshape(alive.shape)


def _spelled(span: range) -> str:
    return f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])


def parse_larger_than_life(text: str) -> LargerThanLife:
    with error_context(f"the Larger than Life rule {excerpt(text)}"):
        return _parse("".join(text.split()).upper())


def _parse(text: str) -> LargerThanLife:
    if short := re.fullmatch(",".join([f"({_NUMBER})"] * 5), text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*short.groups())
    if not (parts := re.fullmatch(_NOTATION, text)):
        raise InputError(
            "a part is missing or not supported: write it as R2,C2,S4,6-11,B6-8,NN, as "
            f"R5,C0,M1,S34..58,B34..45,NM or as 5,34,45,34,58; N takes {' '.join(_SHAPES)} or @"
        )
    reach, states = int(parts[1]), max(int(parts[2]), 2)
    middle, shape = int(parts[3]) if parts[3] else None, parts[6] or "M"
    if not 1 <= reach <= _MOST_RANGE:
        raise InputError(f"the range must be 1 to {_MOST_RANGE}")
    if states > 256:
        raise InputError("the number of states must be at most 256")
    shape = shape if shape in _SHAPES else shape.lower().replace("h", "H")
    size, itself = LargerThanLife(reach, states, (), (), shape).size, middle or 0
    survivals, births = _spans(parts[4], size), _spans(parts[5], size)
    # Golly refuses a count that cannot occur, so none is kept.
    survivals = [
        range(max(span.start - itself, 0), min(span.stop - itself, size)) for span in survivals
    ]
    births = [range(span.start, min(span.stop, size)) for span in births]
    return LargerThanLife(reach, states, _merged(survivals), _merged(births), shape, middle)


def _spans(text: str, size: int) -> list[range]:
    ends = [[*map(int, re.findall("[0-9]+", span))] for span in text.split(",") if span]
    if any(span[0] > span[-1] for span in ends):
        raise InputError("the lesser count must come first")
    if any(span[-1] > size for span in ends):
        raise InputError(f"a count is past the {size:,} cells of the neighbourhood")
    return [range(span[0], span[-1] + 1) for span in ends]


def _merged(spans: Iterable[range]) -> Spans:
    merged: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if merged and span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return tuple(merged)
