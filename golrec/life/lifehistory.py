"""LifeHistory: Life whose further states annotate cells, and when plain Life can stand in for it.

Only this module knows its states. Its functions leave a pattern in any other rule as it is.
"""

from collections.abc import Sequence
from dataclasses import replace

from golrec.life import bodies
from golrec.life.board import Board
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import built_in_table, neighbor_variables
from golrec.life.rules.lifelike import LIFE, name_key
from golrec.life.rules.rule import Rule
from golrec.life.world import run_to
from golrec.util.errors import warn

_BOUNDARY = 6
# Annotations need the engine of rule files, which cannot leap as HashLife does, nor reach as wide.
_LONGEST_RUN = 10_000  # generations
_WIDEST = 1 << 32  # cells

# Odd states are alive. 2 was once alive; 3 and 4 are marked; 5 is marked, and has been alive from
# the start; 6 is a boundary.
_TABLE = f"""
@TABLE
n_states:7
neighborhood:Moore
symmetries:permute
{neighbor_variables("x", "0,1,2,3,4,5,6")}
{neighbor_variables("a", "1,3,5")}
{neighbor_variables("d", "0,2,4,6")}
var alive={{1,3,5}}
var marked={{3,5}}
var unmarked={{0,2}}
1,         6,x2,x3,x4,x5,x6,x7,x8, 2      # a boundary kills what touches it
marked,    6,x2,x3,x4,x5,x6,x7,x8, 4
alive,    a1,a2,x3,d4,d5,d6,d7,d8, alive  # two or three neighbours
1,        x1,x2,x3,x4,x5,x6,x7,x8, 2
marked,   x1,x2,x3,x4,x5,x6,x7,x8, 4
unmarked, a1,a2,a3,d4,d5,d6,d7,d8, 1      # births, also beside a boundary
4,        a1,a2,a3,d4,d5,d6,d7,d8, 3
@COLORS
1  60 200  80
2  40  60 140
3 170 230 190
4 220  60  60
5 230 200  50
6 120 120 120
"""


def is_named(rule_name: str) -> bool:
    return name_key(rule_name) == "lifehistory"


def rule() -> Rule:
    """Return LifeHistory with all its states. `find_rule` takes that name for plain Life."""
    table = built_in_table("LifeHistory", _TABLE)
    return replace(table, live_states=(1, 3, 5), has_annotations=True)


def _has_boundary(pattern: Pattern) -> bool:
    return pattern.rule.has_annotations and bool((pattern.body.cells().states == _BOUNDARY).any())


def live_part(body: Body) -> Body:
    """Return the live cells of a body in LifeHistory, in state 1."""
    if not isinstance(body, Cells):
        return body
    alive = body.picked(body.states % 2 == 1)
    return Cells.alive(alive.xs, alive.ys)


def live_part_to_run(body: Body) -> Body:
    """Return the live cells, with a note if they will run differently without the rest."""
    if isinstance(body, Cells) and (body.states == _BOUNDARY).any():
        warn("this LifeHistory pattern has boundary cells, which Life ignores: it may differ")
    return live_part(body)


def within_board(cells: Cells, board: Board | None) -> Cells:
    """Return the cells without the annotations that lie off the board. Only live cells must fit."""
    kept = cells.within(board.box) if board else cells
    if lost := cells.population - kept.population:
        warn(f"{lost:,} of LifeHistory's dead cells lie outside the board, and are left out")
    return kept


def as_life(pattern: Pattern) -> Pattern:
    """Return what counts as the pattern's cells, population and rule."""
    if not pattern.rule.has_annotations:
        return pattern
    return replace(pattern, body=live_part(pattern.body), rule=LIFE)


def run_as_life(pattern: Pattern) -> Pattern:
    """Return the pattern in plain Life, with a note if it will run differently there."""
    if not pattern.rule.has_annotations:
        return pattern
    return replace(pattern, body=live_part_to_run(pattern.body), rule=LIFE)


def saved_as_life(pattern: Pattern, extension: str) -> Pattern:
    """Return the pattern in plain Life, for a format of two states, with a note on what is lost."""
    if pattern.rule.has_annotations and (pattern.body.cells().states > 1).any():
        warn(f"{extension} cannot hold LifeHistory's marks and history; .rle keeps them")
    return run_as_life(pattern)


def simplest(pattern: Pattern) -> Pattern:
    """Return the pattern in plain Life, if its live cells do the same there."""
    return pattern if _has_boundary(pattern) else as_life(pattern)


def fit_to_run(pattern: Pattern, generations: int) -> Pattern:
    """Return the pattern, in plain Life if annotations would make such a run slow or impossible."""
    if not pattern.rule.has_annotations:
        return pattern
    box = pattern.body.bounds()
    is_far = generations > _LONGEST_RUN or (box and box.side > _WIDEST)
    if not is_far or _has_boundary(pattern):
        return replace(pattern, engine="auto")  # only one engine can run it
    warn("to go so far quickly, LifeHistory is run as Life, without its marks and history")
    return as_life(pattern)


def advanced(pattern: Pattern, generation: int) -> Pattern:
    """Return the pattern at a generation, with its annotations if those can be afforded."""
    if generation == pattern.generation:
        return pattern
    return run_to(fit_to_run(pattern, generation - pattern.generation), generation)


def joined(patterns: Sequence[Pattern]) -> tuple[Body, Rule, int]:
    """Return the cells and the rule of all the patterns, and how many live cells fell on another.

    Their rules may differ only in having annotations. A live cell covers an annotation.
    """
    annotated = [pattern for pattern in patterns if pattern.rule.has_annotations]
    body, overlap = bodies.joined([pattern.live_body for pattern in patterns])
    if annotated:
        body = bodies.joined([bodies.expanded(body), *(each.body for each in annotated)])[0]
    return body, (annotated or patterns)[0].rule, overlap
