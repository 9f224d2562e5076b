"""The colours and the names that a user gives to a clip's values or a rule's states."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from golrec.util import limits, values
from golrec.util.errors import did_you_mean
from golrec.util.values import Color

_RAMPS = {
    "viridis": "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725",
    "magma": "000004 1c1044 4f127b 812581 b5367a e55064 fb8761 fec287 fcfdbf",
    **dict.fromkeys(("grey", "gray"), "000000 ffffff"),
}
_ITEM = r"(?:\(.*?\)|[^,]|^,(?==)|(?<=,),(?==))+"  # a comma may be in rgb(...), or be a key itself


class StateColors(NamedTuple):
    """What `--palette` says: colours by value, or else in the order of the values."""

    by_value: tuple[tuple[str, Color], ...] = ()
    in_order: tuple[Color, ...] = ()
    is_ramp: bool = False  # they run from the least value to the greatest, however many there are


def key_of(value: Any) -> str:
    """Return a value in the one spelling by which it is looked up: 1 for 1.0, "1" and True."""
    word = str(getattr(value, "value", value))
    with suppress(ValueError):
        number = float({"true": "1", "false": "0"}.get(word.lower(), word)) + 0
        return f"{number:.7g}" if number % 1 else f"{number:.15g}"  # float32 has seven digits
    return word.replace("\ufe0f", "").strip() or " "


def _pairs(value: Any) -> list[tuple[str, Any]]:
    """Return the items of a dictionary, or of a text such as `1=tree,2=fire`; else none."""
    if isinstance(value, Mapping):
        return [(key_of(key), each) for key, each in value.items()]
    texts = re.findall(_ITEM, value) if isinstance(value, str) else []
    items = [text.rpartition("=") for text in texts]
    if all(key for key, _, _ in items):
        return [(key_of(key), each.strip()) for key, _, each in items]
    return []


@values.takes(values.words_schema([*_RAMPS]), {"type": ["string", "array", "object"]})
def parse_palette(value: Any) -> StateColors:
    if isinstance(value, str) and value.lower() in _RAMPS:
        return StateColors((), tuple(map(values.color, _RAMPS[value.lower()].split())), True)
    if pairs := _pairs(value):
        return StateColors(tuple((key, _color(color)) for key, color in pairs))
    colors = (
        [item.strip() for item in re.findall(_ITEM, value)] if isinstance(value, str) else value
    )
    if isinstance(colors, list | tuple) and len(colors) > 1:
        return StateColors((), tuple(map(_color, colors)))
    raise ValueError(
        "colours by value, as in 0=black,1=green; two colours or more; or viridis, magma or grey"
        + (did_you_mean(value, _RAMPS) if isinstance(value, str) else "")
    )


def _color(value: Any) -> Color:
    try:
        return values.color(value)
    except ValueError as wanted:
        raise ValueError(f"made of colours, and {values.quoted(value)} is not {wanted}") from None


@values.takes({"type": ["string", "object"]})
def parse_state_names(value: Any) -> tuple[tuple[str, str], ...]:
    pairs, parse_name = _pairs(value), values.short_lines(limits.STATE_NAME_CHARACTERS)
    are_names = all(isinstance(name, str) and name for _, name in pairs)
    if not (are_names and 0 < len(pairs) <= limits.CHART_LINES):
        raise ValueError(f"names for up to {limits.CHART_LINES} values, as in 1=tree,2=fire")
    return tuple((key, parse_name(values.text(name))) for key, name in pairs)
