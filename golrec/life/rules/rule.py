"""What every kind of rule offers.

A 3x3 neighbourhood is nine bits in reading order, north-west highest, as in a MAP rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from golrec.life.engines import Engine
from golrec.util.errors import GolrecError
from golrec.util.geometry import Box

NW, N, NE, W, CENTER, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
VON_NEUMANN = N | W | E | S
HEXAGONAL = VON_NEUMANN | NW | SE
MOORE = HEXAGONAL | NE | SW

Colors = Mapping[int, tuple[int, int, int]]


class Rule:
    """A rule of any kind. Rules are values: they can be compared, hashed and pickled."""

    states: int
    reach: int  # how many cells away the farthest neighbour is
    suits_hashlife = True
    live_states: tuple[int, ...] = (1,)  # those that count as a live neighbour
    has_own_states = False  # each means something else, as in WireWorld, and not a stage of dying
    base: "Rule | None" = None  # the rule that its live cells follow, if the others annotate them
    colors: Mapping[int, tuple[int, int, int]] = {}  # by state; it may leave out any
    files: tuple[Path, ...] = ()  # that it was read from

    @property
    def hexagonal(self) -> bool:
        return False

    @property
    def births_from_nothing(self) -> bool:
        return False

    @property
    def has_annotations(self) -> bool:
        """Whether the states that are not live only annotate dead cells, and are no population."""
        return self.base is not None

    @cached_property
    def spelling(self) -> str:
        """Its name or notation, as a pattern file gives it."""
        raise NotImplementedError

    @cached_property
    def digest(self) -> str:
        """Text that changes whenever the rule's content does."""
        return self.spelling


class StateValue(NamedTuple):
    """What a state stands for: in a clip, one of the user's values."""

    key: str  # by which a palette names it
    name: str
    place: float  # from 0 for the least value to 1 for the greatest
    color: tuple[int, int, int] | None = None  # if it comes with one


class ClipRule(Rule, ABC):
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
    @abstractmethod
    def frames(self) -> int: ...

    @property
    @abstractmethod
    def period(self) -> int | None: ...

    @abstractmethod
    def without_captions(self) -> Self: ...

    @abstractmethod
    def engine(self, generation: int) -> Engine: ...
