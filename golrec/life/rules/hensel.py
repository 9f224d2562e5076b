"""Hensel's letters: the shapes that a count of neighbours can take, up to symmetry."""

import re
from functools import cache

from golrec.life.rules.rule import MOORE, NE, NW, SE, SW, E, N, S, W
from golrec.util.errors import InputError
from golrec.util.text import excerpt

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


def blocks(conditions: str, text: str) -> set[int]:
    """Return the 3x3 neighbourhoods that conditions such as `2-a3` stand for."""
    found: set[int] = set()
    for digit, letters in re.findall(r"(\d)(\D*)", conditions):
        shapes = _shapes(int(digit))
        named = set(letters.removeprefix("-"))
        if unknown := named - set(shapes):
            raise InputError(
                f"in the rule {excerpt(text)}, {digit}{min(unknown)} is no shape of neighbours"
            )
        chosen = named if letters[:1].isalpha() else set(shapes) - named
        found.update(*(shapes[letter] for letter in chosen))
    return found


def spelled(table: bytes, center: int) -> str:
    """Return the conditions in which a table gives life, with or without the `CENTER`."""
    text = ""
    for count in range(9):
        shapes = _shapes(count)
        present = [letter for letter, shape in shapes.items() if table[min(shape) | center]]
        absent = [letter for letter in shapes if letter not in present]
        if present and not absent:
            text += str(count)
        elif present:
            text += str(count) + min("".join(present), "-" + "".join(absent), key=len)
    return text


def _symmetries(example: int) -> frozenset[int]:
    places = [place for place, bit in enumerate(_CLOCKWISE) if example & bit]
    return frozenset(
        sum(_CLOCKWISE[(mirror * place + turn) % 8] for place in places)
        for turn in (0, 2, 4, 6)
        for mirror in (1, -1)
    )


@cache
def _shapes(count: int) -> dict[str, frozenset[int]]:
    """Return, for each letter that may follow `count`, the neighbourhoods that it stands for."""
    flip = MOORE if count > 4 else 0
    examples = _EXAMPLES[min(count, 8 - count)]
    return {letter: _symmetries(example ^ flip) for letter, example in examples.items()}
