"""Hensel's letters: the shapes that a count of neighbours can take, up to symmetry."""

from functools import cache

from golrec.life.rules.rule import MOORE, NE, NW, SE, SW, E, N, S, W

_CLOCKWISE = (N, NE, E, SE, S, SW, W, NW)

# One example of each shape. Five to seven neighbours are the complements of three to one.
_EXAMPLES: dict[int, dict[str, int]] = {
    0: {"": 0},
    1: {"c": NW, "e": N},
    2: {"a": NW | N, "c": NW | NE, "e": N | W, "i": W | E, "k": NW | E, "n": NE | SW},
    3: {
        "a": NW | N | W,
        "c": NW | NE | SW,
        "e": N | W | E,
        "i": NW | N | NE,
        "j": N | NE | W,
        "k": N | E | SW,
        "n": NW | NE | W,
        "q": N | NE | SW,
        "r": NW | W | E,
        "y": NW | E | SW,
    },
    4: {
        "a": NW | N | NE | W,
        "c": NW | NE | SW | SE,
        "e": N | W | E | S,
        "i": NW | NE | W | E,
        "j": N | W | E | SW,
        "k": NW | N | E | SW,
        "n": NW | N | NE | SW,
        "q": N | NE | E | SW,
        "r": NW | N | W | E,
        "t": NW | W | E | SW,
        "w": N | NE | W | SW,
        "y": NW | NE | E | SW,
        "z": NE | W | E | SW,
    },
}


def _symmetries(example: int) -> frozenset[int]:
    places = [place for place, bit in enumerate(_CLOCKWISE) if example & bit]
    return frozenset(
        sum(_CLOCKWISE[(mirror * place + turn) % 8] for place in places)
        for turn in (0, 2, 4, 6)
        for mirror in (1, -1)
    )


@cache
def shapes(count: int) -> dict[str, frozenset[int]]:
    """For each letter that may follow `count`, the neighbourhoods that it stands for."""
    flip = MOORE if count > 4 else 0
    examples = _EXAMPLES[min(count, 8 - count)]
    return {letter: _symmetries(example ^ flip) for letter, example in examples.items()}
