"""A pattern: cells in a rule, at one generation. It is plain data; a `World` runs it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from golrec.life.board import Board
from golrec.life.bodies import Body
from golrec.life.cells import only
from golrec.life.rules.lifelike import LIFE
from golrec.life.rules.rule import ClipRule, Rule
from golrec.util import limits
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError
from golrec.util.geometry import Box
from golrec.util.text import plain
from golrec.util.values import Color


@dataclass(frozen=True)
class Credits:
    """Text about a pattern, which holds no control characters."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", plain(self.name).strip())
        object.__setattr__(self, "author", plain(self.author).strip())
        object.__setattr__(self, "comments", tuple(plain(c).strip() for c in self.comments))


class PlacedPiece(NamedTuple):
    """The live cells that one of a scene's pieces gave to its pattern."""

    body: Body
    name: str = ""
    color: Color | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Pattern:
    """Cells in a rule at one generation, with how they are to be run and where they came from."""

    body: Body
    rule: Rule = LIFE
    board: Board | None = None
    generation: int = 0
    engine: str = "auto"
    max_world: int = limits.WORLD_CELLS
    format: str = ""
    credits: Credits = field(default_factory=Credits)
    files: tuple[Path, ...] = ()  # all that were read for it; the one that was named is first
    is_drawing: bool = False  # it is words or a scaled picture, whose shape is what matters
    options_used: frozenset[str] = frozenset()  # of those that only some patterns have a use for
    pieces: tuple[PlacedPiece, ...] = ()  # as they lay when it was loaded

    def __post_init__(self) -> None:
        board, reach = self.board, self.rule.reach
        if board and reach > 1 and min(board.box.size) < 2 * reach:
            raise InputError(
                f"the board :{board} is too small for a rule of range {reach}: "
                f"a side must be at least {2 * reach} cells"
            )

    @property
    def live_body(self) -> Body:
        """The body without the cells that only annotate it."""
        if not self.rule.has_annotations:
            return self.body
        return self.body.restated(np.arange(256, dtype=np.uint8) * only(self.rule.live_states))

    @property
    def clip(self) -> ClipRule | None:
        """Its rule, if it is frames that another program made."""
        return cast(ClipRule, self.rule) if self.format == "clip" else None

    @property
    def has_named_pieces(self) -> bool:
        """Whether any piece has a name or a colour."""
        return any(piece.name or piece.color for piece in self.pieces)

    @property
    def rule_text(self) -> str:
        return self.rule.spelling + (f":{self.board}" if self.board else "")

    @property
    def whole(self) -> Box | None:
        """The cells of a finite board, or of all the frames of a clip."""
        if self.clip:
            return self.clip.view
        return self.board.box if self.board and self.board.finite else None

    def check_has_rule(self, what: str) -> None:
        if self.clip:
            raise InputError(f"{what} needs a pattern with a rule, and a clip is only frames")

    def check_is_shown(self, generation: int) -> None:
        """Refuse a generation that is to be seen, if it is past the end of a clip."""
        self.check_reachable(generation)
        if self.clip and self.clip.has_ended and generation >= self.clip.frames:
            last = self.clip.frames - 1
            raise InputError(f"the clip has the frames 0 to {last:,}, and no frame {generation:,}")

    def check_reachable(self, generation: int | None) -> None:
        limits.check(generation or 0, limits.GENERATION, "generations")
        if generation is not None and generation < self.generation:
            raise InputError(
                f"the pattern is at generation {self.generation:,}, "
                f"and cannot run backwards to {generation:,}"
            )

    @property
    def title(self) -> str:
        return self.credits.name or self.rule_text

    @property
    def is_soup(self) -> bool:
        return self.format == "random"

    def states_by_prominence(self) -> list[int]:
        """Return all states but 0, the most prominent last, for where cells share a dot.

        Rare states are prominent, as a signal is rarer than its wire. Annotations are the least.
        """
        rule, states = self.rule, range(1, self.rule.states)
        if rule.has_annotations:
            return sorted(states, key=lambda state: (state in rule.live_states, state))
        if self.clip and self.clip.is_ramp:
            return list(states)
        counts = self.body.state_counts().tolist()
        return sorted(states, key=lambda state: (counts[state], state), reverse=True)

    def state_ranks(self) -> Bytes | None:
        """Return each state's place in `states_by_prominence`, if the rule has its own states."""
        if not self.rule.has_own_states:
            return None
        return np.argsort([0, *self.states_by_prominence()]).astype(np.uint8)
