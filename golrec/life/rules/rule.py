"""What every kind of rule offers.

A 3x3 neighbourhood is nine bits in reading order, north-west highest, as in a MAP rule.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from golrec.life.engines import Engine
from golrec.util.errors import GolrecError
from golrec.util.geometry import Box

NW, N, NE, W, CENTER, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
VON_NEUMANN = N | W | E | S
HEXAGONAL = VON_NEUMANN | NW | SE
MOORE = HEXAGONAL | NE | SW

Colors = Mapping[int, tuple[int, int, int]]


class Rule(Protocol):
    """A rule of any kind. Rules are values: they can be compared, hashed and pickled."""

    def __hash__(self) -> int: ...

    @property
    def states(self) -> int: ...

    @property
    def births_from_nothing(self) -> bool: ...

    @property
    def suits_hashlife(self) -> bool: ...

    @property
    def spelling(self) -> str:
        """Its name or notation, as a pattern file gives it."""

    @property
    def digest(self) -> str:
        """Text that changes whenever the rule's content does."""

    @property
    def reach(self) -> int:
        """How many cells away the farthest neighbour is."""

    @property
    def hexagonal(self) -> bool: ...

    @property
    def colors(self) -> Colors:
        """The colours that it gives its states. It may leave out any of them, or all."""

    @property
    def live_states(self) -> tuple[int, ...]:
        """The states that count as a live neighbour."""

    @property
    def has_own_states(self) -> bool:
        """Whether each state means something else, as in WireWorld, and not a stage of dying."""

    @property
    def has_annotations(self) -> bool:
        """Whether the states that are not live only annotate dead cells, and are no population."""

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that it was read from."""


class StateValue(NamedTuple):
    """What a state stands for: in a clip, one of the user's values."""

    key: str  # by which a palette names it
    name: str
    place: float  # from 0 for the least value to 1 for the greatest
    color: tuple[int, int, int] | None = None  # if it comes with one


class ClipRule(Rule, Protocol):
    """What stands in the place of a rule for a clip: generation n is frame n."""

    values: list[StateValue]  # by state
    is_ramp: bool  # its states are shades
    keeps_colors: bool  # they are a picture's
    view: Box  # that holds every frame
    has_points: bool  # and no grid
    captions: Sequence[str]  # the longest of its frames' own
    caption_characters: str
    has_ended: bool  # no more frames will come
    failure: GolrecError | None

    @property
    def frames(self) -> int: ...

    @property
    def period(self) -> int | None: ...

    def without_captions(self) -> Self: ...

    def engine(self, generation: int) -> Engine: ...
