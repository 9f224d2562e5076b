"""Which colour each thing gets: the user's, a rule's own, or else one that suits the theme."""

from collections.abc import Callable, Collection, Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv
from functools import partial
from math import dist

import numpy as np

from golrec.life.pattern import Pattern
from golrec.life.rules.rule import Rule
from golrec.render.themes import Theme, from_hex, load_theme, mix, recolored
from golrec.scene.content import values_of
from golrec.scene.options import LookOptions
from golrec.scene.states import StateColors
from golrec.scene.timeline import SPECIES_COLORS
from golrec.util.values import Color

# For a dark theme and for a light one, by preference: the first unlike the cells is taken.
ABOUT_TO_DIE = ("ff6b6b c77dff", "e5484d f5a623")
ABOUT_TO_BE_BORN = ("2f6fd0 8a5a12", "8fdcaa a9c9f5")
MARK = ("ffc53d ff7ac6 7ee8c7", "d9480f 7048e8 0b7285")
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
_FAINTEST_SHADE = 0.3  # of a clip's ramp
VISIBLE = 50  # the distance from the background below which a colour is lost on it
_APART = 70  # the distance from the other states that a changed colour tries for
_CHANGES, _CHANGES_TRIED = 10, 7  # steps on the way to white or black
_TINT = 0.55  # of an annotation on a light theme, where at full strength it would pass for a cell
_LIVE_TINT = 0.6  # of an annotated live cell there, which would be fainter than the annotations
_GOLDEN_TURN = 0.381966  # of the circle of hues: each next one is far from all before it
# Saturation and value, each for a few hues in a row.
_TONES_ON_LIGHT = (0.85, 0.8), (0.9, 0.5), (0.45, 0.85)
_TONES_ON_DARK = (0.65, 0.95), (0.7, 0.6), (0.3, 1.0)
_HUES_A_TONE = 5


def theme_of(look: LookOptions) -> Theme:
    return recolored(load_theme(look.theme), look.alive_color, look.dead_color)


def theme_for(look: LookOptions, rule: Rule) -> Theme:
    """Return a panel's theme. The default takes the rule's background, if only that shows all."""
    theme = theme_of(look)
    if look.dead_color or look.theme != LookOptions().theme:
        return theme
    own = [color for state, color in rule.colors.items() if state]
    ground = rule.colors.get(0, theme.dead)
    hidden = [any(dist(color, each) < VISIBLE for color in own) for each in (theme.dead, ground)]
    return recolored(theme, None, ground) if hidden == [True, False] else theme


def _for_theme(choices: tuple[str, str], theme: Theme) -> list[Color]:
    on_dark, on_light = choices
    return [from_hex(digits) for digits in (on_dark if theme.is_dark else on_light).split()]


def unlike(others: Collection[Color], choices: tuple[str, str], theme: Theme) -> Color:
    """Return the first of the choices that is unlike all the others, or else the least alike."""
    colors = _for_theme(choices, theme)
    return max(colors, key=lambda color: min(_UNLIKE, *(dist(color, other) for other in others)))


def line_colors(theme: Theme) -> list[Color]:
    return [color for color in _for_theme(_LINES, theme) if dist(color, theme.dead) > _UNLIKE]


def species_colors(theme: Theme) -> list[Color]:
    """Return the colours of species. Any that look like a live or a dead cell come last."""

    def is_lost(color: Color) -> bool:
        return min(_seen_apart(color, theme.alive), _seen_apart(color, theme.dead)) < VISIBLE

    colors = sorted(_for_theme(_SPECIES, theme), key=is_lost)
    return [*colors[:SPECIES_COLORS], mix(theme.dead, theme.text, _OTHER_SPECIES)]


def _seen_apart(first: Color, second: Color) -> float:
    """Return the distance between two colours, for an eye that cannot tell red from green."""
    red, green, blue = (a - b for a, b in zip(first, second, strict=True))
    return dist((0, 0), (0.45 * red + green, blue))


def ramp(stops: Sequence[Color], count: int) -> list[Color]:
    """Return `count` colours through `stops`. A single one is from the middle."""
    places = np.linspace(0, len(stops) - 1, count).tolist() if count != 1 else [len(stops) // 2]
    return [_between(stops, place) for place in places]


def _on_ramp(stops: Sequence[Color], share: float) -> Color:
    return _between(stops, share * (len(stops) - 1))


def _between(stops: Sequence[Color], place: float) -> Color:
    leg = min(int(place), len(stops) - 2)
    return mix(stops[leg], stops[leg + 1], place - leg)


def chosen_colors(pattern: Pattern, palette: StateColors | None) -> dict[int, Color]:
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


def state_colors(
    pattern: Pattern, theme: Theme, alive: Color | None, chosen: dict[int, Color]
) -> dict[int, Color]:
    """Return the colour of state 1, and of any others that do not just fade."""
    rule, clip, colors = pattern.rule, pattern.clip, {1: theme.alive}
    if clip and clip.is_ramp:
        stops = mix(theme.dead, theme.trail, _FAINTEST_SHADE), theme.trail, theme.alive
        colors = {state: _on_ramp(stops, clip.values[state].place) for state in rule.live_states}
    elif rule.has_own_states or rule.colors or any(state > 1 for state in chosen):
        colors = _distinct_colors(rule, theme, alive, _hues_of(pattern, theme))
    return colors | {state: chosen[state] for state in chosen if state > (1 if alive else 0)}


def _hues_of(pattern: Pattern, theme: Theme) -> Callable[[int], Color]:
    """Return the colours of the states that have none of their own."""
    if not pattern.clip:
        return partial(_from_theme, theme=theme)
    hues, keys = [theme.alive, *species_colors(theme)], [v.key for v in pattern.clip.values]
    # A small number has its hue whichever others there are, as in another run of one program.
    are_small = all(key.isdecimal() and 0 < int(key) <= len(hues) for key in keys[1:])
    return lambda state: hues[(int(keys[state]) if are_small else state) - 1]


def _distinct_colors(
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
        if dist(color, theme.dead) < VISIBLE or (alive and dist(color, alive) < VISIBLE):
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
