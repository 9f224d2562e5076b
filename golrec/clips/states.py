"""From a clip's values to states: which is the ground, and what each of the others stands for."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from golrec.clips.clip import Tally
from golrec.clips.frames import TRANSPARENT, Kind
from golrec.life.rules.rule import StateValue
from golrec.scene.states import key_of
from golrec.util import limits
from golrec.util.arrays import Array, Bytes
from golrec.util.values import Color

_DEAD = {*" .-_0·∙•░◌○◯□◻▫⬛⬜⚫⚪", "", "dead", "empty"}
_BLANK = {" ", "", "."}  # the ground, even where another of those is commoner
_SQUARES = {
    "🟥": "dd2e44",
    "🟧": "f4900c",
    "🟨": "fdcb58",
    "🟩": "78b159",
    "🟦": "55acee",
    "🟪": "aa8ed6",
    "🟫": "c1694f",
    "⬛": "31373d",
    "⬜": "e6e7e8",
}
_SHADES = 128  # of a ramp
_MOST_TOLD_APART = 200  # values; more are shades, and only numbers can be so many


class States:
    """The states of a clip. State 0 is the ground."""

    values: list[StateValue]  # by state
    is_ramp = False
    keeps_colors = False  # they are a picture's

    def of(self, values: Array) -> Bytes:
        """Return the state of each value."""
        raise NotImplementedError


def states_of(tally: Tally, sample: Iterable[Array], expected: Sequence[str] | None) -> States:
    """Return the states for a clip's values. `sample` gives the values of a few frames.

    If more frames are to come, they may have the `expected` values, and a few others.
    """
    if tally.kind is Kind.COLORS:
        return _Colors(tally, sample)
    if tally.counts is not None and len(tally.counts) <= _MOST_TOLD_APART:
        return _Listed(tally, expected)
    return _Shades(tally)


class _Listed(States):
    """A state for each of a few numbers or characters."""

    def __init__(self, tally: Tally, expected: Sequence[str] | None) -> None:
        counts, is_text = tally.counts or Counter(), tally.kind is Kind.TEXT
        ground: Any = "" if is_text else 0.0  # what lies between points
        if is_text:
            dead = counts.keys() & _BLANK or counts.keys() & _DEAD
            if dead or not tally.has_points:
                ground = max(sorted(dead or counts), key=counts.__getitem__)
        elif counts and not tally.has_ground:
            ground = min(counts)
        others = sorted(counts.keys() - {ground}) or [None]
        has_fractions = not is_text and any(value % 1 for value in counts)
        self.is_ramp = len(others) > (1 if has_fractions else limits.CLIP_HUES)
        order = sorted({ground, *counts} if is_text or not tally.has_gaps else counts or [ground])
        self.values = [_state_value(value, order, len(others) > 1) for value in (ground, *others)]
        if expected is not None and not self.is_ramp:
            texts = dict.fromkeys([*(each.key for each in self.values if each.key), *expected])
            self.values += [StateValue(text, text, 1) for text in list(texts)[len(self.values) :]]
            self.values += [StateValue("", "", 1)] * (limits.CLIP_HUES + 1 - len(self.values))
        self._states = {each.key: state for state, each in enumerate(self.values) if each.key}
        self._states[key_of(ground)] = 0
        self._numbers = np.array([] if is_text else order)

    def of(self, values: Array) -> Bytes:
        found, which = np.unique(values, return_inverse=True)
        states = np.array([*map(self._state_of, found.tolist())], np.uint8)
        return states[which].reshape(values.shape)

    def _state_of(self, value: Any) -> int:
        if value != value:  # NaN
            return 0
        if (text := key_of(value)) not in self._states:  # it has come through a pipe since
            spare = max(self._states.values()) + 1
            if self.is_ramp and self._numbers.size:
                return self._state_of(self._numbers[np.abs(self._numbers - value).argmin()].item())
            self._states[text] = min(spare, len(self.values) - 1)
        return self._states[text]


def _state_value(value: Any, order: Sequence[Any], is_one_of_several: bool) -> StateValue:
    if value is None:  # nothing ever lives, but there is always a state for it
        return StateValue("", "", 1)
    if not isinstance(value, str):
        place = (value - order[0]) / (order[-1] - order[0] or 1)
        return StateValue(key_of(value), f"{value:.6g}", min(max(place, 0), 1))
    name, color = value, None
    if len(value) == 1 and not value.isascii() and not value.isalnum():  # a font may lack it
        in_unicode = unicodedata.name(value, "other").lower()
        name = in_unicode.removeprefix("large ").removesuffix(" square")
    if value in _SQUARES and (is_one_of_several or value not in _DEAD):
        color = _color(int(_SQUARES[value], 16))
    return StateValue(key_of(value), name, order.index(value) / max(len(order) - 1, 1), color)


class _Shades(States):
    """Equal steps from the least number to the greatest."""

    is_ramp = True

    def __init__(self, tally: Tally) -> None:
        self._least, self._span = tally.least, tally.span
        self._ground = 0 if tally.has_ground else tally.least
        places = [(self._ground - self._least) / self._span, *np.linspace(0, 1, _SHADES).tolist()]
        self.values = [
            StateValue("", f"{self._least + place * self._span:.3g}", min(max(place, 0), 1))
            for place in places
        ]

    def of(self, values: Array) -> Bytes:
        shades = np.rint((values.astype(float) - self._least) * ((_SHADES - 1) / self._span))
        is_ground = np.isnan(values) | (values == self._ground)
        return np.where(is_ground, 0, 1 + shades.clip(0, _SHADES - 1)).astype(np.uint8)


class _Colors(States):
    """A picture's own colours; or, if they are too many, the nearest of a choice among them."""

    keeps_colors = True

    def __init__(self, tally: Tally, sample: Iterable[Array]) -> None:
        counts = tally.counts or _quantized(np.concatenate([each.ravel() for each in sample]))
        ground = TRANSPARENT if tally.least == TRANSPARENT else max(counts, key=counts.__getitem__)
        numbers = [ground, *(sorted(counts.keys() - {ground}) or [ground])]
        self._colors = [
            None if number == TRANSPARENT else _color(int(number)) for number in numbers
        ]
        self.values = [
            StateValue("#" + bytes(color).hex() if color else "", "", state / len(numbers), color)
            for state, color in enumerate(self._colors)
        ]

    def of(self, values: Array) -> Bytes:
        found, which = np.unique(values, return_inverse=True)
        channels = found.astype(np.int64)[:, None] >> np.array([16, 8, 0]) & 255
        nearest, least = np.zeros(len(found), np.uint8), np.full(len(found), np.inf)
        for state, color in enumerate(self._colors):
            if color:
                distance = ((channels - color) ** 2).sum(axis=1)
                nearest[distance < least] = state
                least = np.minimum(least, distance)
        nearest[found == TRANSPARENT] = 0
        return nearest[which].reshape(values.shape)


def _color(number: int) -> Color:
    red, green, blue = number.to_bytes(3)
    return red, green, blue


def _quantized(colors: Array) -> dict[int, int]:
    """Return a choice of colours that stands for these, with how many each stands for."""
    from PIL import Image

    pixels = colors[colors != TRANSPARENT].astype(">u4").view(np.uint8).reshape(1, -1, 4)[..., 1:]
    chosen = Image.fromarray(pixels).quantize(_MOST_TOLD_APART).convert("RGB").getcolors()
    return {int.from_bytes(bytes(color)): count for count, color in chosen or ()}  # type: ignore[arg-type]
