"""A colour for each state of a rule table: the rule's own, or else one that suits the theme."""

from collections.abc import Collection, Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv
from math import dist

from golrec.life.rules.rule import Rule
from golrec.render.colors import mix
from golrec.render.themes import Theme, recolored
from golrec.util.values import Color

_VISIBLE = 50  # the distance from the background below which a colour is lost on it
_APART = 70  # the distance from the other states that a changed colour tries for
_CHANGES, _CHANGES_TRIED = 10, 7  # steps on the way to white or black
_TINT = 0.35  # of an annotation on a light theme, where at full strength it would pass for a cell
_MARKED_TINT = 0.6  # of a marked live cell there, which would be fainter than the annotations
_GOLDEN_TURN = 0.381966  # of the circle of hues: each next one is far from all before it
# Saturation and value on a light theme and on a dark one, each for a few hues in a row.
_TONES = ((0.85, 0.8), (0.9, 0.5), (0.45, 0.85)), ((0.65, 0.95), (0.7, 0.6), (0.3, 1.0))
_HUES_A_TONE = 5


def on_own_background(theme: Theme, rule: Rule) -> Theme:
    """With the colour of the rule's state 0, if the theme's hides a state and that hides none."""
    own = [color for state, color in rule.colors.items() if state]
    ground = rule.colors.get(0, theme.dead)
    hidden = [any(dist(color, each) < _VISIBLE for color in own) for each in (theme.dead, ground)]
    return recolored(theme, None, ground) if hidden == [True, False] else theme


def state_colors(rule: Rule, theme: Theme, alive: Color | None) -> dict[int, Color]:
    """For all states but 0. `alive` is the user's colour for state 1, which stays as it is."""
    states = range(1, rule.states)
    colors = {state: rule.colors.get(state) or _from_theme(state, theme) for state in states}
    if rule.has_annotations:
        alive, live = alive or theme.alive, rule.live_states
        for state in () if theme.is_dark else states:
            base, share = (theme.alive, _MARKED_TINT) if state in live else (theme.dead, _TINT)
            colors[state] = mix(base, colors[state], share)
    if alive:
        colors[1] = alive
    for state in states[bool(alive) :]:
        color = colors[state]
        if dist(color, theme.dead) < _VISIBLE or (alive and dist(color, alive) < _VISIBLE):
            colors[state] = _changed(color, theme, [colors[s] for s in states if s != state])
    return colors


def _from_theme(state: int, theme: Theme) -> Color:
    if state == 1:
        return theme.alive
    tones = _TONES[theme.is_dark]
    hue = (rgb_to_hsv(*theme.alive)[0] + (state - 1) * _GOLDEN_TURN) % 1
    levels = hsv_to_rgb(hue, *tones[(state - 1) // _HUES_A_TONE % len(tones)])
    red, green, blue = (round(255 * level) for level in levels)
    return red, green, blue


def _changed(color: Color, theme: Theme, others: Collection[Color]) -> Color:
    """Lighter or darker, by the least that sets it apart from the background and the others."""
    goals = ((255, 255, 255), (0, 0, 0))[:: 1 if theme.is_dark else -1]
    steps = range(1, _CHANGES_TRIED + 1)
    tried = (mix(color, goal, step / _CHANGES) for step in steps for goal in goals)
    return max(
        tried,
        key=lambda each: (
            min(dist(each, theme.dead), _APART),
            min([_APART, *(dist(each, other) for other in others)]),
        ),
    )


def thinned(colors: Sequence[Color], most: int) -> list[Color]:
    """In their order, without those that are most like an earlier one."""
    if len(colors) <= most:
        return list(colors)
    unlike = [
        min(dist(color, other) for other in colors[:at]) for at, color in enumerate(colors) if at
    ]
    kept = sorted(range(1, len(colors)), key=lambda at: -unlike[at - 1])[: most - 1]
    return [colors[at] for at in (0, *sorted(kept))]
