"""The species of object: their apgcodes, their names in Life, and counts of them in words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from golrec.analysis.findings import Kind
from golrec.analysis.separation import Cycle
from golrec.formats.apgcode import digits_of

KINDS = {Kind.STILL_LIFE: "xs", Kind.OSCILLATOR: "xp", Kind.SPACESHIP: "xq"}  # and their prefixes

# Names that take no plain plural, such as "block on table" and "eater 1".
_NO_PLURAL = re.compile(r" (on|at|and|with|siamese|tie) |[^a-rt-z]$|x$|off$|y$")


class Species(NamedTuple):
    """What objects have in common that differ only in place, phase and direction."""

    apgcode: str
    kind: Kind
    period: int
    name: str | None = None

    @classmethod
    def of(cls, orientations: Iterable[Cycle], in_life: bool) -> Species:
        """Return the species of one object, given in every way that it can lie."""
        cycles = list(orientations)
        phases, velocity = cycles[0]
        stands = Kind.OSCILLATOR if phases[1:] else Kind.STILL_LIFE
        kind = Kind.SPACESHIP if any(velocity) else stands
        spellings = (digits_of(phase) for cycle in cycles for phase in cycle.phases)
        digits = min(spellings, key=lambda each: (len(each), each))
        number = phases[0].population if kind == Kind.STILL_LIFE else len(phases)
        code = f"{KINDS[kind]}{number}_{digits}"
        return cls(code, kind, len(phases), names().get(code, [None])[0] if in_life else None)

    @property
    def rank(self) -> int:
        """Its place among the commonest objects of Life. Any other comes after them all."""
        return _ranks()[self.apgcode] if self.name else len(names())

    def in_words(self, longest: int = 40) -> str:
        """Return its name, or else its apgcode, cut short if that is long."""
        code = self.apgcode
        return self.name or (code if len(code) <= longest else f"{code[: longest - 3]}...")

    def counted(self, count: int, longest: int = 40) -> str:
        """Return such words as "8 blocks"."""
        words = self.in_words(longest)
        if not self.name or _NO_PLURAL.search(words):
            return f"{count:,} {'x ' * (count != 1)}{words}"
        return f"{count:,} {words if count == 1 else re.sub('oaf$', 'oave', words) + 's'}"


@cache
def names() -> dict[str, list[str]]:
    """Return the names of each apgcode in Life, the usual one first; from the commonest down."""
    lines = Path(__file__).with_name("names.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(", ") for line in lines if not line.startswith("#"))
    return {code: known for code, *known in rows}


@cache
def _ranks() -> dict[str, int]:
    return {code: rank for rank, code in enumerate(names())}
