"""Which state stands for a square of cells, in a rule whose states each mean something else."""

import numpy as np

from golrec.life.rules.rule import AnyRule, Rule
from golrec.life.world import State
from golrec.util.arrays import Bytes


def has_own_states(rule: AnyRule) -> bool:
    """In other rules, the states above 1 are only the stages of dying."""
    if isinstance(rule, Rule) or rule.states == 2:
        return False
    from golrec.life.rules.lookup import LookupRule

    return isinstance(rule, LookupRule)


def by_prominence(pattern: State) -> list[int]:
    """All states but 0, the most prominent last: rare ones, as a signal is rarer than its wire.

    States that only annotate dead cells come first.
    """
    rule = pattern.rule
    states = range(1, rule.states)
    if live := rule.live_states:
        return sorted(states, key=lambda state: (state in live, state))
    counts = np.bincount(pattern.body.cells().states, minlength=rule.states).tolist()
    return sorted(states, key=lambda state: (counts[state], state), reverse=True)


def ranks_of(pattern: State) -> Bytes | None:
    """Each state's place in that order, for `World.highest`, if the rule has states of its own."""
    if not has_own_states(pattern.rule):
        return None
    return np.argsort([0, *by_prominence(pattern)]).astype(np.uint8)
