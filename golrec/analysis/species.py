"""The species of object: their apgcodes, their names in Life, and counts of them in words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from golrec.analysis.findings import Kind
from golrec.analysis.separation import Cycle
from golrec.formats.apgcode import digits_of
from golrec.formats.library import built_ins

KINDS = {Kind.STILL_LIFE: "xs", Kind.OSCILLATOR: "xp", Kind.SPACESHIP: "xq"}  # and their prefixes

_LONGEST_CODE = 40  # characters of an apgcode that stands for a name

# Names that take no plain plural, such as "block on table" and "eater 1".
_NO_PLURAL = re.compile(r" (on|at|and|with|siamese|tie) |[^a-rt-z]$|x$|off$|y$")


class Species(NamedTuple):
    """What objects have in common that differ only in place, phase and direction."""

    apgcode: str
    kind: Kind
    period: int
    name: str | None
    rank: int  # its place among the commonest objects of Life; any other comes after them all

    @classmethod
    def of(cls, orientations: Sequence[Cycle], in_life: bool) -> Species:
        """Return the species of one object, given in every way that it can lie."""
        phases, velocity = orientations[0]
        kind = Kind.of_cycle(len(phases), velocity)
        number = phases[0].population if kind == Kind.STILL_LIFE else len(phases)
        spellings = (digits_of(phase) for cycle in orientations for phase in cycle.phases)
        digits = min(spellings, key=lambda each: (len(each), each))
        code = f"{KINDS[kind]}{number}_{digits}"
        if in_life and code in names():
            return cls(code, kind, len(phases), names()[code][0], list(names()).index(code))
        return cls(code, kind, len(phases), None, len(names()))

    def in_words(self, longest: int = _LONGEST_CODE) -> str:
        """Return its name, or else its apgcode, cut short if that is long."""
        code = self.apgcode
        return self.name or (code if len(code) <= longest else f"{code[: longest - 3]}...")

    def counted(self, count: int, longest: int = _LONGEST_CODE) -> str:
        """Return such words as "8 blocks"."""
        words = self.in_words(longest)
        if count == 1:
            return f"1 {words}"
        if not self.name or _NO_PLURAL.search(words):
            return f"{count:,} x {words}"
        return f"{count:,} {re.sub('oaf$', 'oave', words)}s"


def period_of(apgcode: str) -> int:
    prefix, _ = apgcode.split("_")
    return 1 if prefix.startswith(KINDS[Kind.STILL_LIFE]) else int(prefix.lstrip("xpq"))


@cache
def names() -> dict[str, list[str]]:
    """Return the names of each apgcode in Life, the usual one first; from the commonest down."""
    return {pattern.apgcode: pattern.names for pattern in built_ins() if pattern.apgcode}
