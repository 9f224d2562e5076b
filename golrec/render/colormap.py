"""How cells appear: a theme and the look's options as a numbered list of colours."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv
from functools import cached_property, partial
from math import dist

import numpy as np

from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import Rule
from golrec.render.themes import Theme, from_hex, load_theme, mix, recolored
from golrec.scene.content import counted_states, values_of
from golrec.scene.marks import Mark
from golrec.scene.options import AGE_STEPS, LookOptions
from golrec.scene.states import StateColors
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

# For a dark theme and for a light one, by preference: the first unlike the cells is taken.
_ABOUT_TO_DIE = ("ff6b6b c77dff", "e5484d f5a623")
_ABOUT_TO_BE_BORN = ("2f6fd0 8a5a12", "8fdcaa a9c9f5")
_MARK = ("ffc53d ff7ac6 7ee8c7", "d9480f 7048e8 0b7285")
_UNLIKE = 110  # the distance between two colours
# Okabe and Ito's hues, which differ for any colour vision; darker where the ground is light.
_LINES = (
    "56b4e9 e69f00 2fd6a0 e68fc0 f0e442 ffffff ff6a3d 9d8cff",
    "0072b2 d55e00 009e73 b8558f 1a1a1a 858500 3aa5d9 6a4fc9",
)
# After the fourth, each is as far as can be from all before, also without red or green vision.
_SPECIES = (
    "e69f00 56a0ff f0e442 f0506e 8822ff 338800 ccbbff bb11bb ff55dd eeffdd ee9999 aa88aa "
    "ffddff 00ff99 339977 9966ff bbcc77 00ccbb 889900 77bb66 bb6644 aa66bb 5566dd 00aacc",
    "d55e00 0072e2 d9a900 c0267a ee88ff 0000cc 663300 66cc88 772288 5500ff 449966 8866aa "
    "ff4466 2299cc cc1122 aa77ff 2244aa 445555 ccaacc dd66cc 007788 bb22cc cc8822 dd11aa",
)
_OTHER_SPECIES = 0.6  # of the way from the background to the text
_ANY_LEGEND = [LegendEntry(number, "999 long boats") for number in range(SPECIES_COLORS + 1)]
_FAINT = 0.28  # of the way from the background to the text, for frames and a chart's grid
_FAINTEST_SHADE, _SHADES_IN_A_LEGEND = 0.3, 8  # of a clip's ramp
_ROOMY_COUNT = 999_999  # of a state, that a legend has room for
# Of the way from the background: to a mark's colour for its tint, and to `trail` for the envelope.
_MARK_TINT, _ENVELOPE_TINT = 0.3, 0.4
_LIGHT = 140  # the luma above which dark text reads better
_BYTES = np.arange(256)


def theme_of(look: LookOptions) -> Theme:
    return recolored(load_theme(look.theme), look.alive_color, look.dead_color)


def _for_theme(choices: tuple[str, str], theme: Theme) -> list[Color]:
    on_dark, on_light = choices
    return [from_hex(digits) for digits in (on_dark if theme.is_dark else on_light).split()]


def _theme_for(look: LookOptions, rule: Rule) -> Theme:
    theme = theme_of(look)
    is_chosen = look.dead_color or look.theme != LookOptions().theme
    return theme if is_chosen else _on_own_background(theme, rule)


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
        self.legend = (_ANY_LEGEND if legend is None else legend) if look.objects else ()
        rule, chosen = pattern.rule, _chosen_colors(pattern, look.palette)
        is_ramp = bool(pattern.clip and pattern.clip.is_ramp)
        alive = look.alive_color or (None if is_ramp else chosen.get(1))
        self.look = look = look._replace(
            dead_color=look.dead_color or chosen.get(0), alive_color=alive
        )
        self.theme = theme = theme or _theme_for(look, rule)
        if theme.alive == theme.dead and rule.states == 2 and not look.transparent:
            key = "alive_color" if look.alive_color else "dead_color"
            raise InputError("live and dead cells have the same colour; nothing would show", key)
        self.has_own_states = rule.has_own_states or any(state > 1 for state in chosen)
        self._states = {1: theme.alive}
        if pattern.clip and is_ramp:
            stops = mix(theme.dead, theme.trail, _FAINTEST_SHADE), theme.trail, theme.alive
            self._states = {
                n: _on_ramp(stops, pattern.clip.values[n].place) for n in rule.live_states
            }
        elif self.has_own_states or rule.colors:
            self._states = _state_colors(rule, theme, alive, self._hues_of(pattern))
        self._states |= {state: chosen[state] for state in chosen if state > (1 if alive else 0)}
        live, mark_colors = rule.live_states, dict.fromkeys(mark.color for mark in marks)
        mark_colors |= {piece.color: None for piece in pattern.pieces if piece.color}
        ranked = pattern.states_by_prominence() if self.has_own_states else []
        annotations = [state for state in ranked if rule.has_annotations and state not in live]

        # This and the other tables are indexed by a byte: a state, a colour, or a number of frames.
        self.by_state, self.cell_colors = np.zeros(256, np.uint8), [theme.dead]
        usual = self._unlike_cells(_MARK)
        pale = theme.envelope or mix(theme.dead, theme.trail, _ENVELOPE_TINT)
        self.envelope = self._add(pale) if look.envelope else 0
        tints = dict.fromkeys(mark.color_among(pattern.pieces) for mark in marks if mark.is_tint)
        self.by_tint = {c: self._add(mix(theme.dead, c or usual, _MARK_TINT)) for c in tints}
        self.grounds = range(len(self.cell_colors))  # the background and the tints
        self.by_state[annotations] = [self._add(self._states[state]) for state in annotations]
        strongest = 0.6 if rule.states == 2 or annotations else 0.35  # not to be taken for a cell
        dead = theme.grid if look.has_tiles else theme.dead
        under_trails = len(self.grounds) if annotations else self.envelope
        ground = self.cell_colors[under_trails] if under_trails else dead
        self.by_death = self._add_trails(ground, strongest)
        self.born = self._add(self._unlike_cells(_ABOUT_TO_BE_BORN)) if look.fates else 0
        self.first_solid = len(self.cell_colors)
        ages = _ramp(theme.ages[::-1], len(AGE_STEPS)) if look.age else []
        still_to_come = len(ages) + int(look.fates) + len(mark_colors) + len(self.legend)
        room = ON_LIGHT - len(self.cell_colors) - still_to_come
        if ranked:
            self._add_states(ranked[len(annotations) :], room)
        else:
            most = _MOST_DYING_SHADES if isinstance(rule, LifeLike) else room - _DENSITY_SHADES - 1
            self._add_dying(rule.states - 2, most)
        self._first_density = len(self.cell_colors)
        if not ranked:
            shades = np.linspace(faintest or 0, 1, _DENSITY_SHADES if faintest else 0)
            self.cell_colors += [
                mix(theme.dead, self._states[1], share) for share in shades.tolist()
            ]
            self.by_state[1] = len(self.cell_colors) if ages else self._add(self._states[1])
        self.alive = int(self.by_state[1])
        self.is_live = np.isin(_BYTES, self.by_state[list(live)]) | (self._first_density <= _BYTES)
        self.ages = [self._add(color) for color in ages][::-1]  # from young to old
        age_steps = np.searchsorted(AGE_STEPS, _BYTES, "right")
        self.by_age = (len(self.cell_colors) - age_steps).astype(np.uint8)
        self.dies = self._add(self._unlike_cells(_ABOUT_TO_DIE)) if look.fates else 0
        colors = self._species_colors() if self.legend else []
        self.by_species = {number: self._add(colors[number]) for number, _ in self.legend}
        self.counted_states = counted_states(pattern, look)
        if self.counted_states:
            area = pattern.clip.view.area if pattern.clip else _ROOMY_COUNT
            widest = re.sub(r"\d", "0", f"{area:,}")
            self.legend = [
                LegendEntry(n, f"{name}: {widest}") for n, name in self.counted_states.items()
            ]
            self.by_species = {state: int(self.by_state[state]) for state in self.counted_states}
        self.scale: tuple[list[int], str] | None = None  # a ramp's shades, and its ends in words
        if pattern.clip and is_ramp:
            values = sorted(pattern.clip.values, key=lambda value: value.place)
            states = np.linspace(1, rule.states - 1, _SHADES_IN_A_LEGEND).round().astype(int)
            self.scale = self.by_state[states].tolist(), f"{values[0].name} to {values[-1].name}"
        self.by_mark = {color: self._add(color or usual) for color in mark_colors}
        self.of_pieces = [self.by_mark[piece.color] for piece in pattern.pieces if piece.color]

    def _hues_of(self, pattern: Pattern) -> Callable[[int], Color]:
        """Return the colours of the states that have none of their own."""
        if not pattern.clip:
            return partial(_from_theme, theme=self.theme)
        hues, keys = (
            [self.theme.alive, *self._species_colors()],
            [v.key for v in pattern.clip.values],
        )
        # A small number has its hue whichever others there are, as in another run of one program.
        are_small = all(key.isdecimal() and 0 < int(key) <= len(hues) for key in keys[1:])
        return lambda state: hues[(int(keys[state]) if are_small else state) - 1]

    def _add_trails(self, ground: Color, strongest: float) -> Bytes:
        """Add the shades of trails, and return their indices by frames since death."""
        frames = self.look.trails
        shades = min(frames, _MOST_TRAIL_SHADES)
        fades = (strongest * ((n + 1) / shades) ** 1.3 for n in range(shades))
        self.cell_colors += [mix(ground, self.theme.trail, share) for share in fades]
        by_death = np.zeros(256, np.uint8)
        by_death[1 : 1 + frames] = self._from_last(shades, frames)
        return by_death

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
        self.cell_colors += _ramp(fading, shades)
        self.by_state[2 : 2 + states] = self._from_last(shades, states)

    def _species_colors(self) -> list[Color]:
        """Return the colours of species. Any that look like a live or a dead cell come last."""
        theme = self.theme
        colors = _for_theme(_SPECIES, theme)
        colors.sort(
            key=lambda c: min(_seen_apart(c, each) for each in (theme.alive, theme.dead)) < _VISIBLE
        )
        return [*colors[:SPECIES_COLORS], mix(theme.dead, theme.text, _OTHER_SPECIES)]

    def _add(self, color: Color) -> int:
        self.cell_colors.append(color)
        return len(self.cell_colors) - 1

    def _unlike_cells(self, choices: tuple[str, str]) -> Color:
        colors = _for_theme(choices, self.theme)
        cells = self.theme.dead, *self._states.values()
        return max(colors, key=lambda color: min(_UNLIKE, *(dist(color, cell) for cell in cells)))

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
        colors = _for_theme(_LINES, theme)
        self.lines = [self._add(color) for color in colors if dist(color, theme.dead) > _UNLIKE]
        self.grid = self._add(theme.grid)

    def line_in(self, color: Color) -> int:
        """Return the index for a line in a state's colour, or in the text's if that is lost."""
        return self._add(color if dist(color, self.theme.dead) > _VISIBLE else self.theme.text)


def colormap_of(panel: Panel) -> Colormap:
    """Return a panel's colormap, with shades of density if its camera ever needs them."""
    faintest = (CROWDED if panel.is_crowded else SPARSE) if min(panel.scales) < 1 else None
    return Colormap(panel.look, panel.pattern, faintest, marks=panel.marks, legend=panel.legend)


def _seen_apart(first: Color, second: Color) -> float:
    """Return the distance between two colours, for an eye that cannot tell red from green."""
    red, green, blue = (a - b for a, b in zip(first, second, strict=True))
    return dist((0, 0), (0.45 * red + green, blue))


def _ramp(stops: tuple[Color, ...], count: int) -> list[Color]:
    """Return `count` colours through `stops`. A single one is from the middle."""
    places = np.linspace(0, len(stops) - 1, count).tolist() if count != 1 else [len(stops) // 2]
    return [_between(stops, place) for place in places]


def _on_ramp(stops: Sequence[Color], share: float) -> Color:
    return _between(stops, share * (len(stops) - 1))


def _between(stops: Sequence[Color], place: float) -> Color:
    leg = min(int(place), len(stops) - 2)
    return mix(stops[leg], stops[leg + 1], place - leg)


# A colour for each state of a rule table: the rule's own, or else one that suits the theme.

_VISIBLE = 50  # the distance from the background below which a colour is lost on it
_APART = 70  # the distance from the other states that a changed colour tries for
_CHANGES, _CHANGES_TRIED = 10, 7  # steps on the way to white or black
_TINT = 0.55  # of an annotation on a light theme, where at full strength it would pass for a cell
_LIVE_TINT = 0.6  # of an annotated live cell there, which would be fainter than the annotations
_GOLDEN_TURN = 0.381966  # of the circle of hues: each next one is far from all before it
# Saturation and value, each for a few hues in a row.
_TONES_ON_LIGHT = (0.85, 0.8), (0.9, 0.5), (0.45, 0.85)
_TONES_ON_DARK = (0.65, 0.95), (0.7, 0.6), (0.3, 1.0)
_HUES_A_TONE = 5


def _chosen_colors(pattern: Pattern, palette: StateColors | None) -> dict[int, Color]:
    """Return the colours that must be kept exactly, by state: the user's, or a picture's."""
    clip = pattern.clip
    own = dict(clip.colors) if clip and clip.keeps_colors else {}
    if not palette:
        return own
    values = dict(enumerate(values_of(pattern)))
    if palette.by_value:
        colors = dict(palette.by_value)
        return own | {n: colors[value.key] for n, value in values.items() if value.key in colors}
    if palette.is_ramp or (clip and clip.is_ramp):
        return {state: _on_ramp(palette.in_order, value.place) for state, value in values.items()}
    rising = sorted(values, key=lambda state: values[state].place)
    return own | dict(zip(rising, palette.in_order, strict=False))


def _on_own_background(theme: Theme, rule: Rule) -> Theme:
    """Return the theme on the rule's background, if its own hides a state and that hides none."""
    own = [color for state, color in rule.colors.items() if state]
    ground = rule.colors.get(0, theme.dead)
    hidden = [any(dist(color, each) < _VISIBLE for color in own) for each in (theme.dead, ground)]
    return recolored(theme, None, ground) if hidden == [True, False] else theme


def _state_colors(
    rule: Rule, theme: Theme, alive: Color | None, hue_of: Callable[[int], Color]
) -> dict[int, Color]:
    """Return a colour for each state but 0. `alive` is the user's for state 1, and stays."""
    states = range(1, rule.states)
    colors = {state: rule.colors.get(state) or hue_of(state) for state in states}
    if rule.has_annotations:
        alive = alive or theme.alive
    if rule.has_annotations and not theme.is_dark:
        for state in states:
            is_live = state in rule.live_states
            base, share = (theme.alive, _LIVE_TINT) if is_live else (theme.dead, _TINT)
            colors[state] = mix(base, colors[state], share)
    if alive:
        colors[1] = alive
    for state in states[1:] if alive else states:
        color = colors[state]
        if dist(color, theme.dead) < _VISIBLE or (alive and dist(color, alive) < _VISIBLE):
            colors[state] = _changed(color, theme, [colors[s] for s in states if s != state])
    return colors


def _from_theme(state: int, theme: Theme) -> Color:
    if state == 1:
        return theme.alive
    tones = _TONES_ON_DARK if theme.is_dark else _TONES_ON_LIGHT
    hue = (rgb_to_hsv(*theme.alive)[0] + (state - 1) * _GOLDEN_TURN) % 1
    levels = hsv_to_rgb(hue, *tones[(state - 1) // _HUES_A_TONE % len(tones)])
    red, green, blue = (round(255 * level) for level in levels)
    return red, green, blue


def _changed(color: Color, theme: Theme, others: Collection[Color]) -> Color:
    """Return a colour lighter or darker, by the least that sets it apart from the others."""
    white, black = (255, 255, 255), (0, 0, 0)
    goals = (white, black) if theme.is_dark else (black, white)
    steps = range(1, _CHANGES_TRIED + 1)
    tried = (mix(color, goal, step / _CHANGES) for step in steps for goal in goals)

    def distinctness(each: Color) -> tuple[float, float]:
        from_others = min((dist(each, other) for other in others), default=_APART)
        return min(dist(each, theme.dead), _APART), min(from_others, _APART)

    return max(tried, key=distinctness)


def _thinned(colors: Sequence[Color], most: int) -> list[Color]:
    """Return at `most` so many colours, without those that are most like an earlier one."""
    if len(colors) <= most:
        return list(colors)
    unlike = [
        min(dist(color, other) for other in colors[:at]) for at, color in enumerate(colors) if at
    ]
    kept = sorted(range(1, len(colors)), key=lambda at: -unlike[at - 1])[: most - 1]
    return [colors[at] for at in (0, *sorted(kept))]
