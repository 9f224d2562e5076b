"""How cells appear: a theme and the look's options as a numbered list of colours."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from math import dist

import numpy as np

from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import ClipRule, Rule
from golrec.render.colors import (
    ABOUT_TO_BE_BORN,
    ABOUT_TO_DIE,
    MARK,
    VISIBLE,
    chosen_colors,
    line_colors,
    ramp,
    species_colors,
    state_colors,
    theme_for,
    unlike,
)
from golrec.render.themes import Theme, mix
from golrec.scene.content import counted_states
from golrec.scene.marks import Mark
from golrec.scene.options import AGE_STEPS, LookOptions
from golrec.scene.timeline import SPECIES_COLORS, LegendEntry, Panel
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import InputError
from golrec.util.values import Color

_MOST_TRAIL_SHADES, _MOST_DYING_SHADES, _DENSITY_SHADES = 12, 32, 6
# The faintest shade when zoomed out, as a share of the way to a live cell's colour. Among few
# cells a lone glider must stand out; among many, the range is needed to show how many.
SPARSE, CROWDED = 0.65, 0.3

# Colours that are not cells, numbered after any cell colour there could be.
ON_LIGHT, ON_DARK, OFF_BOARD, CURSOR, CURSOR_ON_LIFE, DOT, TEXT, HINT = range(248, 256)

_ANY_LEGEND = [LegendEntry(number, "999 long boats") for number in range(SPECIES_COLORS + 1)]
_FAINT = 0.28  # of the way from the background to the text, for frames and a chart's grid
_SHADES_IN_A_LEGEND = 8  # of a clip's ramp
_ROOMY_COUNT = 999_999  # of a state, that a legend has room for
# Of the way from the background: to a mark's colour for its tint, and to `trail` for the envelope.
_MARK_TINT, _ENVELOPE_TINT = 0.3, 0.4
_LIGHT = 140  # the luma above which dark text reads better
_BYTES = np.arange(256)


class Colormap:
    """The colours of a panel, each with an index.

    Indices rise in importance: dead, tints, annotations, trails, births, dying states or a table's
    own states, densities, live cells, species of object, marks and pieces. So where several cells
    share a character or a dot, the highest is the one to show.
    """

    def __init__(
        self,
        look: LookOptions,
        pattern: Pattern,
        faintest: float | None = None,
        theme: Theme | None = None,
        marks: Sequence[Mark] = (),
        legend: Sequence[LegendEntry] | None = None,
    ) -> None:
        """Only with a `faintest` shade can it show several cells a dot.

        Without a `legend`, it has colours and room for any species of object.
        """
        rule, chosen = pattern.rule, chosen_colors(pattern, look.palette)
        is_ramp = bool(pattern.clip and pattern.clip.is_ramp)
        alive = look.alive_color or (None if is_ramp else chosen.get(1))
        self.look = look = look._replace(
            dead_color=look.dead_color or chosen.get(0), alive_color=alive
        )
        self.theme = theme = theme or theme_for(look, rule)
        if theme.alive == theme.dead and rule.states == 2 and not look.transparent:
            key = "alive_color" if look.alive_color else "dead_color"
            raise InputError("live and dead cells have the same colour; nothing would show", key)
        self.has_own_states = rule.has_own_states or any(state > 1 for state in chosen)
        self._states = state_colors(pattern, theme, alive, chosen)
        self.legend = (_ANY_LEGEND if legend is None else legend) if look.objects else ()
        mark_colors = dict.fromkeys(mark.color for mark in marks)
        mark_colors |= {piece.color: None for piece in pattern.pieces if piece.color}
        ranked = pattern.states_by_prominence() if self.has_own_states else []
        annotations = [n for n in ranked if rule.has_annotations and n not in rule.live_states]

        # This and the other tables are indexed by a byte: a state, a colour, or a number of frames.
        self.by_state, self.cell_colors = np.zeros(256, np.uint8), [theme.dead]
        self._add_ground(pattern, marks, annotations)
        self.born = self._add(self._unlike_cells(ABOUT_TO_BE_BORN)) if look.fates else 0
        self.first_solid = len(self.cell_colors)
        above_cells = int(look.fates) + len(mark_colors) + len(self.legend)
        self._add_cells(rule, ranked[len(annotations) :], faintest, above_cells)
        self.dies = self._add(self._unlike_cells(ABOUT_TO_DIE)) if look.fates else 0
        self._add_legend(pattern)
        usual = self._unlike_cells(MARK)
        self.by_mark = {color: self._add(color or usual) for color in mark_colors}
        self.of_pieces = [self.by_mark[piece.color] for piece in pattern.pieces if piece.color]

    def _add_ground(self, pattern: Pattern, marks: Sequence[Mark], annotations: list[int]) -> None:
        """Add the colours of tints, annotations and trails."""
        theme, usual = self.theme, self._unlike_cells(MARK)
        pale = theme.envelope or mix(theme.dead, theme.trail, _ENVELOPE_TINT)
        self.envelope = self._add(pale) if self.look.envelope else 0
        tints = dict.fromkeys(mark.color_among(pattern.pieces) for mark in marks if mark.is_tint)
        self.by_tint = {c: self._add(mix(theme.dead, c or usual, _MARK_TINT)) for c in tints}
        self.grounds = range(len(self.cell_colors))  # the background and the tints
        self.by_state[annotations] = [self._add(self._states[state]) for state in annotations]
        self.history = int(self.by_state[2]) if annotations else 0  # "once alive"
        ground = theme.grid if self.look.has_tiles else theme.dead
        if under_trails := len(self.grounds) if annotations else self.envelope:
            ground = self.cell_colors[under_trails]
        # Among dying states, a trail must not be taken for a cell.
        strongest = 0.6 if pattern.rule.states == 2 or annotations else 0.35
        shades = min(self.look.trails, _MOST_TRAIL_SHADES)
        fades = (strongest * ((n + 1) / shades) ** 1.3 for n in range(shades))
        self.cell_colors += [mix(ground, theme.trail, share) for share in fades]
        self.by_death = np.zeros(256, np.uint8)
        self.by_death[1 : 1 + self.look.trails] = self._from_last(shades, self.look.trails)

    def _add_cells(self, rule: Rule, own: list[int], faintest: float | None, spare: int) -> None:
        """Add the `own` states of a table, or else dying states, densities and live cells.

        Ages come last, and so many indices are left to `spare`.
        """
        theme = self.theme
        ages = ramp(theme.ages[::-1], len(AGE_STEPS)) if self.look.age else []
        room = ON_LIGHT - len(self.cell_colors) - len(ages) - spare
        if self.has_own_states:
            self._add_states(own, room)
            self._first_density = len(self.cell_colors)
        else:
            most = _MOST_DYING_SHADES if isinstance(rule, LifeLike) else room - _DENSITY_SHADES - 1
            self._add_dying(rule.states - 2, most)
            self._first_density = len(self.cell_colors)
            shares = np.linspace(faintest, 1, _DENSITY_SHADES).tolist() if faintest else []
            self.cell_colors += [mix(theme.dead, self._states[1], share) for share in shares]
            self.by_state[1] = len(self.cell_colors) if ages else self._add(self._states[1])
        self.alive = int(self.by_state[1])
        live = self.by_state[list(rule.live_states)]
        self.is_live = np.isin(_BYTES, live) | (self._first_density <= _BYTES)
        # A clip's other values keep their colours, as a table's other states do.
        ages_all = not (isinstance(rule, ClipRule) and self.has_own_states and not rule.is_ramp)
        self.has_age = self.is_live if ages_all else np.equal(_BYTES, self.alive)
        self.ages = [self._add(color) for color in ages][::-1]  # from young to old
        age_steps = np.searchsorted(AGE_STEPS, _BYTES, "right")
        self.by_age = (len(self.cell_colors) - age_steps).astype(np.uint8)

    def _add_legend(self, pattern: Pattern) -> None:
        """Add the colours of species, or else find the states that the legend explains."""
        clip, species = pattern.clip, species_colors(self.theme) if self.legend else []
        self.by_species = {number: self._add(species[number]) for number, _ in self.legend}
        self.counted_states = names = counted_states(pattern, self.look)
        if names:
            widest = re.sub(r"\d", "0", f"{clip.view.area if clip else _ROOMY_COUNT:,}")
            self.legend = [LegendEntry(state, f"{name}: {widest}") for state, name in names.items()]
            self.by_species = {state: int(self.by_state[state]) for state in names}
        self.scale: tuple[list[int], str] | None = None  # a ramp's shades, and its ends in words
        if clip and clip.is_ramp:
            values = sorted(clip.values, key=lambda value: value.place)
            states = np.linspace(1, clip.states - 1, _SHADES_IN_A_LEGEND).round().astype(int)
            self.scale = self.by_state[states].tolist(), f"{values[0].name} to {values[-1].name}"

    def _from_last(self, shades: int, stages: int) -> Array:
        """Return the last so many `shades`, backwards, shared out among the `stages` of fading."""
        shared: Array = len(self.cell_colors) - 1 - np.arange(stages) * shades // max(stages, 1)
        return shared

    def _add_states(self, states: list[int], room: int) -> None:
        """Add a colour for each state. If more than fit, some share the most alike."""
        colors = [self._states[state] for state in states]
        kept, first = _thinned(colors, max(room, 1)), len(self.cell_colors)
        self.cell_colors += kept
        for place, (state, color) in enumerate(zip(states, colors, strict=True)):
            nearest = min(range(len(kept)), key=lambda at: (dist(kept[at], color), at != place))
            self.by_state[state] = first + nearest

    def _add_dying(self, states: int, most: int) -> None:
        theme, shades = self.theme, min(states, max(most, 1))
        fading = (
            mix(theme.dead, theme.trail, 0.4),
            theme.trail,
            mix(theme.trail, theme.alive, 0.35),
        )
        self.cell_colors += ramp(fading, shades)
        self.by_state[2 : 2 + states] = self._from_last(shades, states)

    def _add(self, color: Color) -> int:
        self.cell_colors.append(color)
        return len(self.cell_colors) - 1

    def _unlike_cells(self, choices: tuple[str, str]) -> Color:
        return unlike([self.theme.dead, *self._states.values()], choices, self.theme)

    @cached_property
    def colors(self) -> dict[int, Color]:
        """The colours of cells, and of all else that is drawn, by index."""
        theme = self.theme
        return {
            **dict(enumerate(self.cell_colors)),
            ON_LIGHT: (16, 18, 24),
            ON_DARK: (255, 255, 255),
            OFF_BOARD: mix(theme.dead, theme.dot, 0.2),
            CURSOR: (200, 60, 60),
            CURSOR_ON_LIFE: (255, 170, 0),
            DOT: theme.dot,
            TEXT: theme.text,
            HINT: theme.dot,
        }

    def readable_on(self, color_index: int) -> int:
        if not color_index:
            return TEXT
        red, green, blue = self.cell_colors[color_index]
        return ON_LIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > _LIGHT else ON_DARK

    def by_density(self, counts: Array, zoom: int) -> Bytes:
        """Return the index for each dot's count of cells.

        A square root spreads out the low densities that Life has; a third full is full.
        """
        if zoom < 256:  # narrow numbers are quicker to compare
            counts = counts.astype(np.min_scalar_type(zoom**2))
        color_indices = (counts > 0).view(np.uint8) * np.uint8(self._first_density)
        for shade in range(1, _DENSITY_SHADES):
            threshold = max(1, int(zoom**2 / 3 * (shade / _DENSITY_SHADES) ** 2))
            color_indices += (counts > threshold).view(np.uint8)
        return color_indices


class FigureColormap(Colormap):
    """The colours of all that is no panel's: the background, frames, titles and a chart."""

    def __init__(self, look: LookOptions, theme: Theme) -> None:
        plain = LookOptions(transparent=look.transparent, font=look.font)
        super().__init__(plain, Pattern(NO_CELLS), theme=theme)
        self.faint = self._add(mix(theme.dead, theme.text, _FAINT))
        self.lines = [self._add(color) for color in line_colors(theme)]
        self.grid = self._add(theme.grid)

    def line_in(self, color: Color) -> int:
        """Return the index for a line in a state's colour, or in the text's if that is lost."""
        return self._add(color if dist(color, self.theme.dead) > VISIBLE else self.theme.text)


def colormap_of(panel: Panel) -> Colormap:
    """Return a panel's colormap, with shades of density if its camera ever needs them."""
    faintest = (CROWDED if panel.is_crowded else SPARSE) if min(panel.scales) < 1 else None
    return Colormap(panel.look, panel.pattern, faintest, marks=panel.marks, legend=panel.legend)


def _thinned(colors: Sequence[Color], most: int) -> list[Color]:
    """Return at `most` so many colours, without those that are most like an earlier one."""
    if len(colors) <= most:
        return list(colors)
    unlike = [
        min(dist(color, other) for other in colors[:at]) for at, color in enumerate(colors) if at
    ]
    kept = sorted(range(1, len(colors)), key=lambda at: -unlike[at - 1])[: most - 1]
    return [colors[at] for at in (0, *sorted(kept))]
