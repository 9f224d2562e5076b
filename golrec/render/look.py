"""How cells appear: the theme and Look options resolved into a numbered list of inks."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import dist

import numpy as np

from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import Rule
from golrec.render.colors import from_hex, mix
from golrec.render.state_colors import on_own_background, state_colors, thinned
from golrec.render.theme_files import load_theme
from golrec.render.themes import Theme, recolored
from golrec.scene.marks import Mark
from golrec.scene.options import OLDEST_AGE, LookOptions
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import InputError
from golrec.util.values import Color

_MOST_TRAIL_INKS, _MOST_DYING_INKS, _DENSITY_INKS = 12, 32, 6
_AGE_STEPS = (1, 2, 3, 4, 6, 9, 14, OLDEST_AGE)  # frames alive at which each ink begins
# The faintest shade when zoomed out, as a share of the way to a live cell's colour. Among few
# cells a lone glider must stand out; among many, the range is needed to show how many.
SPARSE, CROWDED = 0.65, 0.3

# Colours that are not cells, numbered after any ink there could be.
ON_LIGHT, ON_DARK, OFF_BOARD, CURSOR, CURSOR_ON_LIFE, DOT, TEXT, HINT = range(248, 256)

# For a dark theme and for a light one, by preference: the first unlike the cells is taken.
_ABOUT_TO_DIE = ("ff6b6b c77dff", "e5484d f5a623")
_ABOUT_TO_BE_BORN = ("2f6fd0 8a5a12", "8fdcaa a9c9f5")
_MARK = ("ffc53d ff7ac6 7ee8c7", "d9480f 7048e8 0b7285")
_UNLIKE = 110  # the distance between two colours
_LIGHT = 140  # the luma above which dark text reads better
_BYTES = np.arange(256)


def theme_of(options: LookOptions) -> Theme:
    return recolored(load_theme(options.theme), options.alive_color, options.dead_color)


def _theme_for(options: LookOptions, rule: Rule) -> Theme:
    theme = theme_of(options)
    is_chosen = options.dead_color or options.theme != LookOptions.theme
    return theme if is_chosen else on_own_background(theme, rule)


def _shape_for(options: LookOptions, rule: Rule) -> str:
    if options.shape == "hexagon" and not rule.hexagonal:
        raise InputError(
            f"--shape hexagon needs a hexagonal rule, such as B2/S34H, and not {rule.spelling}"
        )
    return options.shape or ("hexagon" if rule.hexagonal else "square")


class Look:
    """Inks rise in importance: dead, annotations, trails, births, dying states or a table's own
    states, densities, live cells, marks.

    So where several cells share a character or a dot, the highest ink is the one to show.
    """

    def __init__(
        self,
        options: LookOptions,
        pattern: Pattern,
        faintest: float | None = None,
        theme: Theme | None = None,
        marks: Iterable[Mark] = (),
    ) -> None:
        """Only with a `faintest` shade can it show several cells a dot."""
        self.options, rule = options, pattern.rule
        self.theme = theme = theme or _theme_for(options, rule)
        if theme.alive == theme.dead and not options.transparent:
            raise InputError("live and dead cells have the same colour; nothing would show")
        self.shape, self.has_own_states = _shape_for(options, rule), rule.has_own_states
        self.hexagons = self.shape == "hexagon"
        self._states = {1: theme.alive}
        if self.has_own_states or rule.colors:
            self._states = state_colors(rule, theme, options.alive_color)
        live, mark_colors = rule.live_states, dict.fromkeys(mark.color for mark in marks)
        ranked = pattern.states_by_prominence() if self.has_own_states else []
        annotations = [state for state in ranked if rule.has_annotations and state not in live]

        # This and the other tables are indexed by a byte: a state, an ink, or a number of frames.
        self.by_state, self.inks = np.zeros(256, np.uint8), [theme.dead]
        self.by_state[annotations] = [self._add(self._states[state]) for state in annotations]
        strongest = 0.6 if rule.states == 2 or annotations else 0.35  # not to be taken for a cell
        self.by_death = self._add_trails(self.inks[1 if annotations else 0], strongest)
        self.born = self._add(self._unlike_cells(_ABOUT_TO_BE_BORN)) if options.fates else 0
        self.first_solid = len(self.inks)
        ages = _ramp(theme.ages[::-1], len(_AGE_STEPS)) if options.age else []
        room = ON_LIGHT - len(self.inks) - len(ages) - options.fates - len(mark_colors)
        if ranked:
            self._add_states(ranked[len(annotations) :], room)
        else:
            most = _MOST_DYING_INKS if isinstance(rule, LifeLike) else room - _DENSITY_INKS - 1
            self._add_dying(rule.states - 2, most)
        self._first_density = len(self.inks)
        if not ranked:
            shades = np.linspace(faintest or 0, 1, _DENSITY_INKS if faintest else 0)
            self.inks += [mix(theme.dead, self._states[1], share) for share in shades.tolist()]
            self.by_state[1] = len(self.inks) if ages else self._add(self._states[1])
        self.alive = int(self.by_state[1])
        self.is_live = np.isin(_BYTES, self.by_state[list(live)]) | (self._first_density <= _BYTES)
        self.ages = [self._add(color) for color in ages][::-1]  # from young to old
        self.by_age = (len(self.inks) - np.searchsorted(_AGE_STEPS, _BYTES, "right")).astype(
            np.uint8
        )
        self.dies = self._add(self._unlike_cells(_ABOUT_TO_DIE)) if options.fates else 0
        usual = self._unlike_cells(_MARK)
        self.of_marks = {color: self._add(color or usual) for color in mark_colors}

    def _add_trails(self, ground: Color, strongest: float) -> Bytes:
        """Returns the inks by frames since death."""
        frames = self.options.trails
        inks = min(frames, _MOST_TRAIL_INKS)
        fades = (strongest * ((n + 1) / inks) ** 1.3 for n in range(inks))
        self.inks += [mix(ground, self.theme.trail, share) for share in fades]
        by_death = np.zeros(256, np.uint8)
        by_death[1 : 1 + frames] = self._from_last(inks, frames)
        return by_death

    def _from_last(self, inks: int, stages: int) -> Array:
        """The last so many `inks`, backwards, shared out among the `stages` of fading."""
        shared: Array = len(self.inks) - 1 - np.arange(stages) * inks // max(stages, 1)
        return shared

    def _add_states(self, states: list[int], room: int) -> None:
        """If there are more than fit, some share the ink that is most like them."""
        colors = [self._states[state] for state in states]
        kept, first = thinned(colors, max(room, 1)), len(self.inks)
        self.inks += kept
        for place, (state, color) in enumerate(zip(states, colors, strict=True)):
            nearest = min(range(len(kept)), key=lambda at: (dist(kept[at], color), at != place))
            self.by_state[state] = first + nearest

    def _add_dying(self, states: int, most: int) -> None:
        theme, inks = self.theme, min(states, max(most, 1))
        fading = (
            mix(theme.dead, theme.trail, 0.4),
            theme.trail,
            mix(theme.trail, theme.alive, 0.35),
        )
        self.inks += _ramp(fading, inks)
        self.by_state[2 : 2 + states] = self._from_last(inks, states)

    def _add(self, color: Color) -> int:
        self.inks.append(color)
        return len(self.inks) - 1

    def _unlike_cells(self, choices: tuple[str, str]) -> Color:
        colors = [from_hex(digits) for digits in choices[not self.theme.is_dark].split()]
        cells = self.theme.dead, *self._states.values()
        return max(colors, key=lambda color: min(_UNLIKE, *(dist(color, cell) for cell in cells)))

    @cached_property
    def colors(self) -> dict[int, Color]:
        """Of the inks, and of all else that is drawn."""
        theme = self.theme
        return {
            **dict(enumerate(self.inks)),
            ON_LIGHT: (16, 18, 24),
            ON_DARK: (255, 255, 255),
            OFF_BOARD: mix(theme.dead, theme.dot, 0.2),
            CURSOR: (200, 60, 60),
            CURSOR_ON_LIFE: (255, 170, 0),
            DOT: theme.dot,
            TEXT: theme.text,
            HINT: theme.dot,
        }

    def readable_on(self, ink: int) -> int:
        if not ink:
            return TEXT
        red, green, blue = self.inks[ink]
        return ON_LIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT else ON_DARK

    def by_density(self, counts: Array, zoom: int) -> Bytes:
        """A square root spreads out the low densities that Life has; a third full is full."""
        thresholds = [zoom**2 / 3 * (n / _DENSITY_INKS) ** 2 for n in range(1, _DENSITY_INKS)]
        occupied, inks = np.flatnonzero(counts != 0), np.zeros(counts.shape, np.uint8)
        shades = np.searchsorted(np.maximum(thresholds, 1), counts.ravel()[occupied])
        inks.ravel()[occupied] = self._first_density + shades
        return inks


def _ramp(stops: tuple[Color, ...], count: int) -> list[Color]:
    """`count` colours through `stops`; a single one is from the middle."""
    places = np.linspace(0, len(stops) - 1, count).tolist() if count != 1 else [len(stops) // 2]
    legs = [min(int(place), len(stops) - 2) for place in places]
    return [mix(stops[leg], stops[leg + 1], p - leg) for leg, p in zip(legs, places, strict=True)]
