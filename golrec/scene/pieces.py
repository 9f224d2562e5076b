"""The patterns that a scene puts together."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from golrec.scene.options import SPECS
from golrec.util import limits, values
from golrec.util.errors import InputError
from golrec.util.values import parsed_table, table_list


class Piece(NamedTuple):
    pattern: Any
    columns: int | None = None
    invert: bool = False
    phase: int = 0
    flip: str | None = None
    turn: int = 0
    at: tuple[int, int] | None = None
    folder: Path = Path()  # where a relative `pattern` starts from


def parse_turn(value: Any) -> int:
    with suppress(ValueError):
        if (degrees := values.whole(-360, 360)(value)) % 90 == 0:
            return degrees % 360
    raise ValueError("90, 180 or 270 degrees")


parse_flip = values.choice(("x", "y"))

_KEYS = {
    "pattern": lambda source: source,  # loading knows all that it may be
    **{name: SPECS[name].parse for name in ("columns", "invert")},
    "phase": values.whole(0),
    "flip": parse_flip,
    "turn": parse_turn,
    "at": values.coordinates("x, y"),
}


def _parse_piece(table: Mapping[Any, Any]) -> Piece:
    given = parsed_table(table, _KEYS, "a piece")
    if "pattern" not in given:
        raise InputError("it has no pattern")
    return Piece(**{**given, "pattern": table["pattern"]})


parse_pieces = table_list("place", _parse_piece, limits.PIECES)
