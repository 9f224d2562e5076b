"""Which ways to code a GIF's patch are worth trying.

A short animation tries them all. Otherwise a style that loses sits out some patches: the more, the
worse it lost and the larger the file is. A long animation seldom tries a loser, since there time
counts for more than the last hundredth of the size.
"""

from collections import Counter
from collections.abc import Sequence

from golrec.exporters.gif_coding import Coded, Style

_SHORT, _LONG = 12, 600  # frames
_ALL = [Style(hides, interlaced) for hides in (None, 1, 2, 3) for interlaced in (False, True)]
# These win most often: where all moves, twice where a grid stands still, and among ash.
_USUAL = [Style(None, True), Style(1, True), Style(1, False), Style(3, False)]
_LEAST_LOSS = 0.005  # even a tie is not worth trying forever
_BYTES_A_REST = 2_000  # a style sits out a patch for each so many that it would have lost so far
_LONGEST_REST = 12  # patches, for each megabyte begun
_KEEPING_BUDGET = 300_000  # bytes coded with a kept table; without C, they take half a second


class StrategyPicker:
    def __init__(self, frames: int | None, transparent: bool) -> None:
        self._styles = [style for style in _ALL if not style.hides] if transparent else _USUAL
        self._is_short = frames is not None and frames <= _SHORT
        self._is_long = frames is None or frames > _LONG
        self._patches = 0
        self._written = self._kept = 0  # bytes
        self._rest: Counter[tuple[int, Style]] = Counter()
        self._tried: Counter[tuple[int, Style]] = Counter()  # at which patch, last

    def entrants(self, changes: int) -> list[Style]:
        """For a patch in which about so many pixels change."""
        if self._is_short:
            return _ALL
        self._patches += 1
        entries = [(_league(changes), style) for style in self._styles]
        due = [each for each in entries if self._patches - self._tried[each] > self._rest[each]]
        for each in due:
            self._tried[each] = self._patches
        return [style for _, style in due]

    def keepings(self) -> int:
        """How many ways to keep a full table are worth trying."""
        return 0 if self._kept > _KEEPING_BUDGET else 3 if self._is_short else 1

    def winner(self, changes: int, results: Sequence[Coded]) -> Coded:
        best = min(results, key=lambda coded: len(coded.data))
        self._written += len(best.data)
        self._kept += sum(coded.kept for coded in results)
        longest = _LONGEST_REST * (1 + self._written // 1_000_000)
        for coded in results if len(results) > 1 else ():
            loss = len(coded.data) / len(best.data) - 1 + _LEAST_LOSS
            rest = (
                2 * longest if self._is_long else min(longest, loss * self._written / _BYTES_A_REST)
            )
            self._rest[_league(changes), coded.style] = 0 if coded is best else int(rest)
        return best


def _league(changes: int) -> int:
    """What suits a patch in which the camera moves says nothing of the patches between."""
    return changes.bit_length()
