"""Keeping what does not matter out of what is found about a pattern."""

from dataclasses import replace

from golrec.life.pattern import Pattern
from golrec.util import limits


def neutral(pattern: Pattern) -> Pattern:
    """The same pattern, to be run the same way whatever was asked of the recording.

    Searches are bounded by counted work, which differs by engine, and end at the world's limit.
    """
    return replace(pattern, engine="auto", max_world=max(pattern.max_world, limits.WORLD_CELLS))
