"""Turning and joining patterns, for a scene's pieces and for Python."""

from collections.abc import Sequence
from dataclasses import replace

from golrec.life import bodies, marked_life
from golrec.life.world import State
from golrec.util.errors import warn


def reoriented(state: State, flip: str | None = None, turn: int | None = None) -> State:
    """Flipped and then turned. The live cells' bounds keep their top-left corner."""
    if state.rule.hexagonal and bool(flip) != bool((turn or 0) % 180):
        warn(
            "this is no symmetry of hexagons, so the pattern will behave differently; "
            "turn by 180, or flip and turn by 90"
        )
    cells = bodies.expanded(state.body)
    cells = cells.flipped(flip) if flip else cells
    cells = cells.turned(turn) if turn else cells
    before, after = (each.live_body.bounds() for each in (state, replace(state, body=cells)))
    if before and after:
        cells = cells.moved(before.x - after.x, before.y - after.y)
    return replace(state, body=cells)


def differing_rules(states: Sequence[State]) -> str:
    """In words; or nothing, if the states can be joined."""
    plain = [*map(marked_life.as_life, states)]
    rules = {(state.rule, state.board): state.rule_text for state in plain}
    if len(rules) < 2:
        return ""
    names = [*dict.fromkeys(rules.values())]
    return f"different rules, {' and '.join(names)}" + " from different files" * (len(names) == 1)
