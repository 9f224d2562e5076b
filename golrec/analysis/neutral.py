"""Keeping what does not matter out of what is found about a pattern."""

from dataclasses import replace

from golrec.life.cells import Cells
from golrec.life.rules.rule import LIFE
from golrec.life.world import State
from golrec.util import limits

_BOUNDARY = 6  # the one annotation of LifeHistory that acts on live cells


def neutral(state: State) -> State:
    """The same pattern, to be run the same way whatever was asked of the recording.

    Searches are bounded by counted work, which differs by engine, and end at the world's limit.
    """
    return replace(state, engine="auto", max_world=max(state.max_world, limits.WORLD_CELLS))


def unannotated(state: State) -> State:
    """LifeHistory as plain Life, if that runs the same. A glider with its history is no puffer."""
    if not state.rule.live_states or (state.body.cells().states == _BOUNDARY).any():
        return state
    live = state.live_body.cells()
    return replace(state, body=Cells.alive(live.xs, live.ys), rule=LIFE)
