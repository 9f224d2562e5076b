"""Larger than Life: births and survivals by the count of live cells in a wide neighbourhood."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from golrec.life.rules.rule import Colors
from golrec.util.arrays import Array, Bytes, bounding_box, extent
from golrec.util.errors import InputError
from golrec.util.text import excerpt

_MOST_RANGE = 500
_LEAST_TRIMMED_RANGE = 20  # from here tiles are so large that it pays to skip their blank parts
_MOST_DOUBLED = 100  # a line up to this long is summed quicker by halves than by running sums
_NUMBER = "([0-9]{1,9})"
_SPAN = rf"{_NUMBER}(?:\.\.|-){_NUMBER}"


@dataclass(frozen=True)
class LargerThanLife:
    """A rule that counts the live cells in a wide neighbourhood."""

    reach: int
    states: int
    counts_itself: bool
    survivals: range
    births: range
    shape: str  # M is a square, N a diamond and C a disc

    live_states = (1,)
    hexagonal = has_own_states = has_annotations = False
    files = ()

    @property
    def births_from_nothing(self) -> bool:
        return 0 in self.births

    @property
    def spelling(self) -> str:
        s, b = (f"{span.start}..{span.stop - 1}" for span in (self.survivals, self.births))
        states = self.states if self.states > 2 else 0
        return f"R{self.reach},C{states},M{self.counts_itself:d},S{s},B{b},N{self.shape}"

    @property
    def digest(self) -> str:
        return self.spelling

    @property
    def colors(self) -> Colors:
        return {}

    @property
    def half_widths(self) -> list[int]:
        """How far each row of the neighbourhood goes to either side."""
        r, ys = self.reach, range(-self.reach, self.reach + 1)
        if self.shape == "M":
            return [r for _ in ys]
        if self.shape == "N":
            return [r - abs(y) for y in ys]
        return [isqrt(r * r + r - y * y) for y in ys]

    @cached_property
    def size(self) -> int:
        return sum(2 * half + 1 for half in self.half_widths)

    @property
    def work_per_cell(self) -> float:
        """The cost of stepping a cell, in the units of `World.work`."""
        additions = 4 * self.reach if self.shape == "C" else 4 * self.reach.bit_length()
        return 0.0001 * (10 + additions) * np.min_scalar_type(self.size).itemsize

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

    def _next(self, grid: Bytes) -> Array:
        alive = grid.view(bool) if self.states == 2 else grid == 1
        counts = self.counts(alive)
        # A count below the span wraps round to one above it.
        stays, born = (counts - span.start < len(span) for span in (self.survivals, self.births))
        stays &= alive
        born &= grid == 0
        if self.states == 2:
            born |= stays
            return np.asarray(born).view(np.uint8)
        older: Array = (grid + ((grid > 0) ^ stays | born)) * (grid < self.states - 1)
        return older

    def counts(self, alive: Array) -> Array:
        """Return each cell's live neighbours, but for those within range of the edges."""
        r, width = self.reach, alive.shape[1]
        # Rows lie end to end, so a line in any direction is a constant step through the array.
        cells = alive.ravel().view(np.uint8).astype(np.min_scalar_type(self.size), copy=False)
        counts, margin = np.zeros_like(cells), r * width + r
        inner = counts[margin:-margin]
        if not len(inner):
            return counts.reshape(alive.shape)
        if self.shape == "M":
            inner += _line_sums(_line_sums(cells, 1, 2 * r + 1), width, 2 * r + 1)
        elif self.shape == "N":
            # The cells of each chessboard colour in a diamond are a square that stands on a corner.
            for side, top in ((r + 1, r), (r, r + width)):
                square = _line_sums(_line_sums(cells, width + 1, side), width - 1, side)
                inner += square[top : top + len(inner)]
        else:
            before = _sums_before(cells, 1)
            for row, half in enumerate(self.half_widths):
                inner += before[row * width + r + half + 1 :][: len(inner)]
                inner -= before[row * width + r - half :][: len(inner)]
        if not self.counts_itself:
            inner -= cells[margin:-margin]
        return counts.reshape(alive.shape)


def _line_sums(cells: Array, step: int, length: int) -> Array:
    """Return, from each place on, the sum of `length` cells `step` apart."""
    if length == 1:
        return cells
    if length > _MOST_DOUBLED:
        before = _sums_before(cells, step)
        differences: Array = before[length * step :] - before[: -length * step]
        return differences
    half = _line_sums(cells, step, length // 2)
    sums: Array = half[: -(length // 2) * step] + half[length // 2 * step :]
    if length % 2:
        sums = sums[:-step]
        sums += cells[(length - 1) * step :]
    return sums


def _sums_before(cells: Array, step: int) -> Array:
    """Return running sums of cells `step` apart. They may wrap, but their differences are right."""
    before = np.zeros(len(cells) + step, cells.dtype)
    if step == 1:
        np.cumsum(cells, out=before[1:])
        return before
    for start in range(0, len(cells), step):
        row = cells[start : start + step]
        np.add(before[start : start + len(row)], row, out=before[start + step :][: len(row)])
    return before


def parse_larger_than_life(text: str) -> LargerThanLife:
    def refuse(reason: str) -> InputError:
        return InputError(f"in the Larger than Life rule {excerpt(text)}, {reason}")

    compact = "".join(text.split()).upper()
    if short := re.fullmatch(",".join([_NUMBER] * 5), compact):
        compact = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*short.groups())
    parts = re.fullmatch(rf"R{_NUMBER},C{_NUMBER},M([01]),S{_SPAN},B{_SPAN},N([MNC])", compact)
    if not parts:
        raise refuse(
            "a part is missing or not supported: write it as R5,C0,M1,S34..58,B34..45,NM "
            "(or NN, NC), or as 5,34,45,34,58"
        )
    reach, states, middle, s_min, s_max, b_min, b_max = map(int, parts.groups()[:-1])
    if not 1 <= reach <= _MOST_RANGE:
        raise refuse(f"the range must be 1 to {_MOST_RANGE}")
    if states > 256:
        raise refuse("the number of states must be at most 256")
    spans = range(s_min, s_max + 1), range(b_min, b_max + 1)
    rule = LargerThanLife(reach, max(states, 2), bool(middle), *spans, parts[8])
    if not all(spans):
        raise refuse("the lesser count must come first")
    if max(s_max, b_max) > rule.size:
        raise refuse(f"a count is past the {rule.size:,} cells of the neighbourhood")
    return rule
