"""What every kind of rule offers, and the kind that Life is: a table of 3x3 neighbourhoods.

A neighbourhood is nine bits in reading order, north-west highest, as in a MAP rule.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

NW, N, NE, W, CENTER, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
VON_NEUMANN = N | W | E | S
HEXAGONAL = VON_NEUMANN | NW | SE
MOORE = HEXAGONAL | NE | SW

Counts = frozenset[int]
Colors = Mapping[int, tuple[int, int, int]]


class AnyRule(Protocol):
    """Rules of every kind are values: they can be compared, hashed and pickled."""

    def __hash__(self) -> int: ...

    @property
    def states(self) -> int: ...

    @property
    def births_from_nothing(self) -> bool: ...

    @property
    def spelling(self) -> str:
        """As a pattern file names it."""

    @property
    def digest(self) -> str:
        """Changes whenever the rule's content does."""

    @property
    def reach(self) -> int:
        """How many cells away the farthest neighbour is."""

    @property
    def hexagonal(self) -> bool: ...

    @property
    def colors(self) -> Colors:
        """By state. It may leave out any of them, or all."""

    @property
    def live_states(self) -> tuple[int, ...] | None:
        """Those that are population, if some states only annotate dead cells."""

    @property
    def files(self) -> tuple[Path, ...]:
        """Those that it was read from."""


class Rule(NamedTuple):
    table: bytes
    states: int = 2  # above 2, a cell that does not survive counts up through the dying states

    @property
    def births_from_nothing(self) -> bool:
        return bool(self.table[0])

    @property
    def spelling(self) -> str:
        from golrec.life.rules.notation import spell_rule

        return spell_rule(self)

    @property
    def digest(self) -> str:
        return self.spelling

    @property
    def reach(self) -> int:
        return 1

    @property
    def hexagonal(self) -> bool:
        return self.neighbors == HEXAGONAL

    @property
    def colors(self) -> Colors:
        return {}

    @property
    def live_states(self) -> None:
        return None

    @property
    def files(self) -> tuple[Path, ...]:
        return ()

    @property
    def neighbors(self) -> int:
        """Moore's, unless the rule is spelled with V or H or is a MAP that looks at no more."""
        if totalistic_counts(self.table):
            return MOORE
        return next(
            neighbors
            for neighbors in (VON_NEUMANN, HEXAGONAL, MOORE)
            if all(self.table[b] == self.table[b & (neighbors | CENTER)] for b in range(512))
        )


def totalistic_table(births: Counts, survivals: Counts, neighbors: int = MOORE) -> bytes:
    return bytes(
        (block & neighbors).bit_count() in (survivals if block & CENTER else births)
        for block in range(512)
    )


@cache
def totalistic_counts(table: bytes, neighbors: int = MOORE) -> tuple[Counts, Counts] | None:
    """The birth and survival counts, if the table depends on nothing else."""
    births, survivals = (
        frozenset(
            (block & neighbors).bit_count()
            for block in range(512)
            if table[block] and block & CENTER == center
        )
        for center in (0, CENTER)
    )
    return (births, survivals) if totalistic_table(births, survivals, neighbors) == table else None


LIFE = Rule(totalistic_table(frozenset({3}), frozenset({2, 3})))
