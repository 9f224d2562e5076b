"""What a pattern turned out to be, as data and in words."""

from dataclasses import dataclass
from enum import StrEnum
from math import gcd

from golrec.util.geometry import Box
from golrec.util.text import counted

BLINKER_PERIOD = 2
SLOWEST_ASH = 15  # the pentadecathlon's period; what is slower is a machine
ASH_PERIOD = 6  # blinkers and pulsars together
GLIDER_PACE = 4  # generations a cell


class Kind(StrEnum):
    """A kind of pattern. docs/patterns.md gives the evidence for each."""

    EMPTY = "empty"
    STILL_LIFE = "still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    GUN = "gun"
    PUFFER = "puffer"
    RAKE = "rake"
    METHUSELAH = "methuselah"
    TRANSIENT = "transient"
    CONSTELLATION = "constellation"
    GROWTH = "growth"

    @staticmethod
    def of_cycle(period: int, velocity: tuple[int, int]) -> "Kind":
        if any(velocity):
            return Kind.SPACESHIP
        return Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE


CYCLIC = (Kind.EMPTY, Kind.STILL_LIFE, Kind.OSCILLATOR, Kind.SPACESHIP)
SETTLING = (Kind.METHUSELAH, Kind.TRANSIENT, Kind.CONSTELLATION)
MOVING = (Kind.SPACESHIP, Kind.PUFFER, Kind.RAKE)


@dataclass(frozen=True)
class Findings:
    """What a survey found out about a pattern."""

    kind: Kind | None = None
    period: int | None = None
    velocity: tuple[int, int] | None = None  # cells a period
    searched: int = 0  # generations
    onset: int = 0  # generations until it repeats or settles
    final_period: int = 1  # of what a settling pattern leaves
    dies: bool = False
    escapes: bool = True  # whether anything may fly off for good
    debris: Box | None = None  # what stays of a settling pattern, a stopped gun or slow growth
    spread: float = 0  # cells a generation by which the longer side grew

    @property
    def grows(self) -> bool:
        return self.kind in (Kind.PUFFER, Kind.RAKE, Kind.GROWTH)

    @property
    def moves(self) -> bool:
        return any(self.velocity or ())

    def words(self, generation: int = 0) -> str:
        """Return the findings in words. `generation` is that of the surveyed pattern."""
        when = f"generation {generation + self.onset}"
        if self.kind is None:
            searched = counted(self.searched, "generation")
            return f"no period within {searched}" if self.searched else ""
        if self.kind in (Kind.METHUSELAH, Kind.TRANSIENT):
            lively = self.final_period > ASH_PERIOD and not self.escapes
            into = f" into period {self.final_period}" if lively else ""
            return f"{self.kind}, {'dies' if self.dies else 'settles'} at {when}{into}"
        words = self.kind.value
        if self.kind in MOVING and self.velocity and self.period:
            words += f", {speed_words(self.velocity, self.period)}"
        if self.period and self.period > 1 and self.kind != Kind.SPACESHIP:
            words += f", period {self.period}"
        if self.kind in CYCLIC and self.onset:
            words += f" from {when}"
        return words


def speed_words(velocity: tuple[int, int], period: int) -> str:
    """Return such words as "c/4 diagonal"."""
    slow, fast = sorted(map(abs, velocity))
    common = gcd(fast, slow, period)
    slow, fast, period = slow // common, fast // common, period // common
    per = f"c/{period}" if period > 1 else "c"
    if slow not in (0, fast):
        return f"({fast},{slow}){per} oblique"
    cells = str(fast) if fast > 1 else ""
    return f"{cells}{per} {'diagonal' if slow else 'orthogonal'}"
