"""The kind of rule that Life is, and every way to spell one."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import TypeGuard

from golrec.life.rules import hensel
from golrec.life.rules.rule import CENTER, HEXAGONAL, MOORE, VON_NEUMANN, Rule
from golrec.util.errors import InputError
from golrec.util.text import excerpt

# The rules that are known by name, each under its `name_key`.
NAMED = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwayslife": "B3/S23",
    "gameoflife": "B3/S23",
    "lifehistory": "B3/S23",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "amoeba": "B357/S1358",
    "anneal": "B4678/S35678",
    "antilife": "B0123478/S01234678",
    "assimilation": "B345/S4567",
    "coagulations": "B378/S235678",
    "coral": "B3/S45678",
    "dayandnight": "B3678/S34678",
    "daynight": "B3678/S34678",
    "diamoeba": "B35678/S5678",
    "dotlife": "B3/S023",
    "drylife": "B37/S23",
    "eightlife": "B3/S238",
    "flock": "B3/S12",
    "fredkin": "B1357/S02468",
    "gnarl": "B1/S1",
    "highlife": "B36/S23",
    "honeylife": "B38/S238",
    "justfriends": "B2-a/S12",
    "lifewithoutdeath": "B3/S012345678",
    "livefreeordie": "B2/S0",
    "longlife": "B345/S5",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "morley": "B368/S245",
    "move": "B368/S245",
    "pedestrianlife": "B38/S23",
    "replicator": "B1357/S1357",
    "seeds": "B2/S",
    "serviettes": "B234/S",
    "stains": "B3678/S235678",
    "tlife": "B3/S2-i34q",
    "vote": "B5678/S45678",
    "walledcities": "B45678/S2345",
    "banners": "2367/3457/5",
    "bloomerang": "234/34678/24",
    "briansbrain": "/2/3",
    "caterpillars": "124567/378/4",
    "fireworks": "2/13/21",
    "frogs": "12/34/3",
    "lava": "12345/45678/8",
    "starwars": "345/2/4",
    "sticks": "3456/2/6",
    "transers": "345/26/5",
}

_SUFFIXES = {"": MOORE, "v": VON_NEUMANN, "h": HEXAGONAL}
_MAP_NEIGHBORS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}  # by count of base64 digits
_CONDITIONS = r"(?:\d[-aceijknqrtwyz]*)*"
_STATES = r"(?:/[cg]?(?P<states>\d{1,9}))?"
_SPELLINGS = (
    rf"b(?P<b>{_CONDITIONS})(?:/?s|/|$)(?P<s>{_CONDITIONS}){_STATES}",
    rf"s(?P<s>{_CONDITIONS})(?:/?b|/|$)(?P<b>{_CONDITIONS}){_STATES}",
    rf"(?P<s>{_CONDITIONS})/b?(?P<b>{_CONDITIONS}){_STATES}",
    rf"g(?P<states>\d{{1,9}})/?b(?P<b>{_CONDITIONS})/?s(?P<s>{_CONDITIONS})",
)

Counts = frozenset[int]


@dataclass(frozen=True, repr=False)
class LifeLike(Rule):
    """A rule that is a table of 3x3 neighbourhoods: Life-like, isotropic, MAP or Generations."""

    table: bytes
    states: int = 2  # above 2, a cell that does not survive counts up through the dying states
    neighbors: int = MOORE  # as its notation says, even where the table depends on fewer

    reach = 1

    @property
    def births_from_nothing(self) -> bool:
        return bool(self.table[0])

    @property
    def hexagonal(self) -> bool:
        return self.neighbors == HEXAGONAL

    @cached_property
    def spelling(self) -> str:
        """As Golly writes it, however it was spelled."""
        states = f"/{self.states}" if self.states > 2 else ""
        if not (conditions := _spell_conditions(self)):
            bits = "".join(str(self.table[block]) for block in _map_order(self.neighbors))
            digits = base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode().rstrip("=")
            return f"MAP{digits}{states}"
        born, stay = conditions
        suffix = next(key.upper() for key, each in _SUFFIXES.items() if each == self.neighbors)
        return f"{stay}/{born}{states}{suffix}" if states else f"B{born}/S{stay}{suffix}"

    def table_for(self, inputs: Sequence[int]) -> bytes:
        """Return its table for these cells of the 3x3 alone, the first as the highest bit."""
        return bytes(self.table[sum(bits)] for bits in product(*((0, bit) for bit in inputs)))


def is_two_state(rule: Rule) -> TypeGuard[LifeLike]:
    """Whether a rule is of Life's own kind, with one bit for each cell."""
    return isinstance(rule, LifeLike) and rule.states == 2


def totalistic_table(births: Counts, survivals: Counts, neighbors: int = MOORE) -> bytes:
    return bytes(
        (block & neighbors).bit_count() in (survivals if block & CENTER else births)
        for block in range(512)
    )


@cache
def totalistic_counts(table: bytes, neighbors: int = MOORE) -> tuple[Counts, Counts] | None:
    """Return the birth and survival counts, if the table depends on nothing else."""
    births, survivals = (
        frozenset(
            (block & neighbors).bit_count()
            for block in range(512)
            if table[block] and block & CENTER == center
        )
        for center in (0, CENTER)
    )
    return (births, survivals) if totalistic_table(births, survivals, neighbors) == table else None


LIFE = LifeLike(totalistic_table(frozenset({3}), frozenset({2, 3})))


class UnknownRuleError(InputError):
    """The text is no spelling of a `LifeLike`, not even a faulty one."""


def name_key(text: str) -> str:
    return re.sub(r"[\s'’&_-]", "", text.lower())


@cache
def parse_rule(text: str) -> LifeLike:
    """Return the rule that a notation or a name in `NAMED` spells. It takes no board suffix."""
    compact = "".join(NAMED.get(name_key(text), text).split())
    if compact[:3].upper() == "MAP":
        return _parse_map(compact)
    spelled = compact.lower().replace("_", "/")
    suffix = ""
    if suffixed := re.fullmatch(r"(.*)([vh])(/[cg]?\d+)?", spelled):
        spelled, suffix = suffixed[1] + (suffixed[3] or ""), suffixed[2]
    for spelling in _SPELLINGS:
        if parts := re.fullmatch(spelling, spelled, re.ASCII):
            table = _table(parts["b"], parts["s"], _SUFFIXES[suffix], text)
            return LifeLike(table, _state_count(parts["states"], text), _SUFFIXES[suffix])
    raise UnknownRuleError(f"{excerpt(text)} is no notation of a rule, such as B3/S23")


def _state_count(digits: str | None, text: str) -> int:
    states = int(digits or 2)
    if not 2 <= states <= 256:
        raise InputError(f"in the rule {excerpt(text)}, the number of states must be 2 to 256")
    return states


def _table(births: str, survivals: str, neighbors: int, text: str) -> bytes:
    for digit in re.findall(r"\d", births + survivals):
        if int(digit) > neighbors.bit_count():
            raise InputError(
                f"in the rule {excerpt(text)}, {digit} is no neighbour count: "
                f"a cell has 0 to {neighbors.bit_count()} neighbours"
            )
    if not (births + survivals).strip("012345678"):
        return totalistic_table(
            frozenset(map(int, births)), frozenset(map(int, survivals)), neighbors
        )
    if neighbors != MOORE:
        raise InputError(
            f"the rule {excerpt(text)} is not supported: it is an isotropic non-totalistic "
            f"{'hexagonal' if neighbors == HEXAGONAL else 'von Neumann'} rule"
        )
    alive = hensel.blocks(births, text) | {each | CENTER for each in hensel.blocks(survivals, text)}
    return bytes(block in alive for block in range(512))


def _parse_map(text: str) -> LifeLike:
    # "/" is a base64 digit too, so the length decides where the state count begins.
    for length, neighbors in _MAP_NEIGHBORS.items():
        spelling = rf"...([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/([0-9]{{1,3}}))?"
        if parts := re.fullmatch(spelling, text):
            bits = "".join(f"{byte:08b}" for byte in base64.b64decode(parts[1] + "=="))
            outcomes = dict(zip(_map_order(neighbors), bits, strict=True))
            table = bytes(outcomes[block & (neighbors | CENTER)] == "1" for block in range(512))
            return LifeLike(table, _state_count(parts[2], text), neighbors)
    raise InputError(f"the MAP rule {excerpt(text)} needs 86, 22 or 6 base64 digits")


def _map_order(neighbors: int) -> list[int]:
    """Return the 3x3 neighbourhoods that a MAP rule has a bit for, in its order."""
    return [block for block in range(512) if block & (neighbors | CENTER) == block]


def _spell_conditions(rule: LifeLike) -> tuple[str, str] | None:
    """Return what follows B and S, unless only a MAP can spell the rule."""
    if counts := totalistic_counts(rule.table, rule.neighbors):
        births, survivals = ("".join(map(str, sorted(each))) for each in counts)
        return births, survivals
    if rule.neighbors != MOORE:
        return None
    births, survivals = hensel.spelled(rule.table, 0), hensel.spelled(rule.table, CENTER)
    is_isotropic = _table(births, survivals, MOORE, "") == rule.table
    return (births, survivals) if is_isotropic else None
