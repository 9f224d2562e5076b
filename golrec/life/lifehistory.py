"""History and Super: further states that annotate the cells of a two-state rule, its base.

Only this module knows those states, and when the base can stand in for them. Its functions leave a
pattern in any other rule as it is.
"""

import re
from collections.abc import Sequence
from colorsys import hsv_to_rgb
from contextlib import suppress
from dataclasses import replace
from functools import cache

from golrec.life import bodies
from golrec.life.board import Board
from golrec.life.bodies import Body
from golrec.life.cells import only
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import Folders, find_rule, first_file, spelled_rule
from golrec.life.rules.lifelike import LIFE, LifeLike, UnknownRuleError
from golrec.life.rules.rule import CENTER, Rule
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

# Odd states are alive. 2 was once alive; 3 and 4 are marked; 5 is marked, and has been alive from
# the start; 6 is a boundary. Super adds the marks 7 and 8, and 9 and 11 with the trails 10 and 12.
# From 13 on, live cells leave no trail, and dead ones are labels.
_STATES = {"History": 7, "Super": 26}
_BOUNDARY = 6
_LIVE = frozenset(range(1, 26, 2))
_TRACELESS = frozenset(range(13, 26, 2))
_ERASED_BY_BOUNDARY = frozenset({7, 8, *range(13, 26)})
_VANISHING_LABEL = 14
_DIES_AS = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}  # any other as 0
_BORN_AS = {4: 3, _BOUNDARY: _BOUNDARY, 8: 7}  # any other takes after its parents
# A label, the neighbours that change it, and what it becomes.
_LABELS = {
    16: (_LIVE | {14}, 14),
    18: ({22}, 22),
    20: ({18}, 18),
    22: ({20}, 20),
    24: (_LIVE | {14, 18}, 18),
}
_NOTICED = _LIVE | {_BOUNDARY, 14, 18, 20, 22}  # by a neighbour
_GOLDEN_ANGLE = 0.382  # turns; hues that are so far apart stay distinct for longest
_COLORS = {
    1: (60, 200, 80),
    2: (40, 60, 140),
    3: (170, 230, 190),
    4: (220, 60, 60),
    5: (230, 200, 50),
    6: (120, 120, 120),
}

_Node = tuple[int, bytes, frozenset[int]]


class _Annotated:
    """A base rule with annotations, as a decision diagram.

    A node is the cell's state, the part of the base's table that can still apply, and the states
    that it has noticed around it.
    """

    ground_is_fixed = False

    def __init__(self, base: LifeLike, states: int) -> None:
        self.states = states
        self.inputs = (CENTER, *(1 << bit for bit in range(9) if base.neighbors & (1 << bit)))
        self.root: _Node = 0, base.table_for(self.inputs), frozenset()

    def follow(self, node: _Node, depth: int, state: int) -> _Node | int:
        cell, table, around = node
        half = len(table) // 2
        table = table[half:] if state in _LIVE else table[:half]
        is_super = self.states == _STATES["Super"]
        if not depth:
            cell = state
        elif state == _BOUNDARY or (is_super and cell not in _LIVE and state in _NOTICED):
            around |= {state}  # nothing else matters to a live cell, or in History
        return (cell, table, around) if half > 1 else _next_state(cell, bool(table[0]), around)


def _next_state(cell: int, lives: bool, around: frozenset[int]) -> int:
    """Return what a cell becomes, where the base rule says whether it `lives`."""
    if _BOUNDARY in around and cell in _ERASED_BY_BOUNDARY:
        return 0
    if cell in _LIVE:
        return cell if lives and _BOUNDARY not in around else _DIES_AS.get(cell, 0)
    if lives:
        return _BORN_AS.get(cell) or _child_of(around & _LIVE)
    if cell == _VANISHING_LABEL:
        return 0
    causes, changed = _LABELS.get(cell, ((), cell))
    return cell if around.isdisjoint(causes) else changed


def _child_of(parents: frozenset[int]) -> int:
    # Parents that agree pass their state on, and so they do across the mark that is not for them.
    for mark, passed_on in ((3, _TRACELESS), (7, {9, 11})):
        if len(others := parents - {mark}) == 1 and others <= passed_on:
            return min(others)
    return 13 if parents and parents <= _TRACELESS | {7} else 1


def _color(state: int) -> tuple[int, int, int]:
    """Return a state's colour. Past History's, a live state and the next share a hue."""
    hue = (state + 1) // 2 * _GOLDEN_ANGLE % 1
    levels = hsv_to_rgb(hue, 0.55, 1) if state % 2 else hsv_to_rgb(hue, 0.7, 0.45)
    red, green, blue = (round(255 * level) for level in levels)
    return _COLORS.get(state, (red, green, blue))


@cache
def rule(base: LifeLike = LIFE, suffix: str = "History") -> Rule:
    """Return a rule with all its annotations."""
    from golrec.life.rules.lookup import LookupRule  # Life starts without it

    name = ("Life" if base == LIFE else base.spelling) + suffix
    states = range(1, _STATES[suffix])
    colors = {state: _color(state) for state in states}
    live, transitions = tuple(states[::2]), _Annotated(base, states.stop)
    return LookupRule(name, name, transitions, colors, live, base)


def split(name: str, folders: Folders) -> tuple[Rule, str] | None:
    """Return the base and the suffix of a name like B36/S23History, unless it names a file."""
    if not (parts := re.fullmatch(r"(?i)\s*+(.+?)[ _-]?(history|super)\s*+", name)):
        return None
    suffix = parts[2].title()
    if (parts[1].lower(), suffix) != ("life", "History") and first_file(name.strip(), folders):
        return None
    with suppress(UnknownRuleError):
        # A base is no file: FooHistory.rule need have nothing to do with Foo.rule.
        if (base := spelled_rule(parts[1])).states != 2:
            raise InputError(f"in the rule {excerpt(name)}, {suffix} must follow a two-state rule")
        return base, suffix
    return None


def find(name: str, folders: Folders) -> Rule:
    """Return the rule that a name stands for, with annotations if it can have any."""
    if not (parts := split(name, folders)):
        return find_rule(name, folders)
    base, suffix = parts
    if not isinstance(base, LifeLike):
        warn(f"{suffix} is kept only for rules of the 3x3 cells; this is run as {base.spelling}")
        return base
    return rule(base, suffix)


def _has_boundary(body: Body) -> bool:
    return bool(body.state_counts()[_BOUNDARY])


def live_part(body: Body) -> Body:
    """Return the live cells of an annotated body, in state 1."""
    return body.restated(only(_LIVE))


def live_part_to_run(body: Body) -> Body:
    """Return the live cells, with a note if they will run differently without the rest."""
    if _has_boundary(body):
        warn("this pattern has boundary cells, which only History and Super heed: it may differ")
    return live_part(body)


def within_board(body: Body, board: Board | None) -> Body:
    """Return the cells without the annotations that lie off the board. Only live cells must fit."""
    kept = body.cells().within(board.box) if board else body
    if lost := body.population - kept.population:
        warn(f"{lost:,} cells of marks or history lie outside the board, and are left out")
    return kept


def as_life(pattern: Pattern) -> Pattern:
    """Return what counts as the pattern's cells, population and rule."""
    base = pattern.rule.base
    return replace(pattern, body=live_part(pattern.body), rule=base) if base else pattern


def run_as_life(pattern: Pattern) -> Pattern:
    """Return the pattern in its base rule, with a note if it will run differently there."""
    base = pattern.rule.base
    return replace(pattern, body=live_part_to_run(pattern.body), rule=base) if base else pattern


def saved_as_life(pattern: Pattern, extension: str) -> Pattern:
    """Return the pattern in its base rule, for a two-state format, with a note on what is lost."""
    if pattern.rule.has_annotations and pattern.body.state_counts()[2:].any():
        warn(
            f"{extension} cannot hold {pattern.rule.spelling}'s marks and history; .rle keeps them"
        )
    return run_as_life(pattern)


def simplest(pattern: Pattern) -> Pattern:
    """Return the pattern in its base rule, if its live cells do the same there."""
    is_bounded = pattern.rule.has_annotations and _has_boundary(pattern.body)
    return pattern if is_bounded else as_life(pattern)


def joined(patterns: Sequence[Pattern]) -> tuple[Body, Rule, int]:
    """Return the cells and the rule of all the patterns, and how many live cells fell on another.

    Their rules may differ only in having annotations. A live cell covers an annotation.
    """
    annotated = [pattern for pattern in patterns if pattern.rule.has_annotations]
    body, overlap = bodies.joined([pattern.live_body for pattern in patterns])
    if annotated:
        body = bodies.joined([bodies.expanded(body), *(each.body for each in annotated)])[0]
    return body, max((each.rule for each in patterns), key=lambda rule: rule.states), overlap
