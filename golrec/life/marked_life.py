"""LifeHistory, which is Life with marks on its cells, and when plain Life can stand in for it.

Every function here leaves a state in any other rule as it is.
"""

from collections.abc import Sequence
from dataclasses import replace

from golrec.life import bodies
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.rules.rule import LIFE, AnyRule
from golrec.life.world import State
from golrec.util.errors import warn

_BOUNDARY = 6
# The marks need the engine of rule files, which cannot leap as HashLife does, nor reach as wide.
_LONGEST_RUN = 10_000  # generations
_WIDEST = 1 << 32  # cells


def has_marks(state: State) -> bool:
    return state.rule.live_states is not None


def _has_boundary(state: State) -> bool:
    return has_marks(state) and bool((state.body.cells().states == _BOUNDARY).any())


def live_part(body: Body) -> Body:
    """Of a body in LifeHistory, whose odd states are alive."""
    if not isinstance(body, Cells):
        return body
    alive = body.picked(body.states % 2 == 1)
    return Cells.alive(alive.xs, alive.ys)


def unmarked(body: Body) -> Body:
    """The live part, for a run that may then go another way."""
    if isinstance(body, Cells) and (body.states == _BOUNDARY).any():
        warn("this LifeHistory pattern has boundary cells, which Life ignores: it may differ")
    return live_part(body)


def as_life(state: State) -> State:
    """What counts as the pattern's cells, population and rule."""
    return replace(state, body=live_part(state.body), rule=LIFE) if has_marks(state) else state


def run_as_life(state: State) -> State:
    return replace(state, body=unmarked(state.body), rule=LIFE) if has_marks(state) else state


def simplest(state: State) -> State:
    """Plain Life, if its live cells do the same there."""
    return state if _has_boundary(state) else as_life(state)


def fit_to_run(state: State, generations: int) -> State:
    """Without its marks, if they would make a run of that length slow or impossible."""
    if not has_marks(state):
        return state
    box = state.body.bounds()
    is_far = generations > _LONGEST_RUN or (box and box.side > _WIDEST)
    if not is_far or _has_boundary(state):
        return replace(state, engine="auto")  # only one engine can run it
    warn("to go so far quickly, LifeHistory is run as Life, without its marks and history")
    return as_life(state)


def advanced(state: State, generation: int) -> State:
    if generation == state.generation:
        return state
    return fit_to_run(state, generation - state.generation).at(generation)


def joined(states: Sequence[State]) -> tuple[Body, AnyRule, int]:
    """The cells and the rule of states that differ at most in having marks, and the number of live
    cells that fell on another. A live cell covers a dead one's mark."""
    marked = [state for state in states if has_marks(state)]
    body, overlap = bodies.joined([state.live_body for state in states])
    if marked:
        body = bodies.joined([bodies.expanded(body), *(state.body for state in marked)])[0]
    return body, (marked or states)[0].rule, overlap
