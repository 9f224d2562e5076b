"""Turning and joining patterns, for a scene's pieces and for Python."""

from collections.abc import Sequence
from dataclasses import replace

from golrec.life import bodies, lifehistory
from golrec.life.pattern import Pattern
from golrec.util.errors import warn


def reoriented(pattern: Pattern, flip: str | None = None, turn: int | None = None) -> Pattern:
    """Flipped and then turned. The live cells' bounds keep their top-left corner."""
    if pattern.rule.hexagonal and bool(flip) != bool((turn or 0) % 180):
        warn(
            "this is no symmetry of hexagons, so the pattern will behave differently; "
            "turn by 180, or flip and turn by 90"
        )
    cells = bodies.expanded(pattern.body)
    cells = cells.flipped(flip) if flip else cells
    cells = cells.turned(turn) if turn else cells
    before, after = (each.live_body.bounds() for each in (pattern, replace(pattern, body=cells)))
    if before and after:
        cells = cells.moved(before.x - after.x, before.y - after.y)
    return replace(pattern, body=cells)


def differing_rules(patterns: Sequence[Pattern]) -> str:
    """In words; or nothing, if the states can be joined."""
    plain = [*map(lifehistory.as_life, patterns)]
    rules = {(pattern.rule, pattern.board): pattern.rule_text for pattern in plain}
    if len(rules) < 2:
        return ""
    names = [*dict.fromkeys(rules.values())]
    return f"different rules, {' and '.join(names)}" + " from different files" * (len(names) == 1)
