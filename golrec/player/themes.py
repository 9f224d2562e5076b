"""The looks that the player goes round: the scene's own, and then each other theme."""

from collections import deque
from functools import partial

from golrec.life.pattern import Pattern
from golrec.render.look import SPARSE, Look
from golrec.render.themes import THEMES
from golrec.scene.scene import Scene


def looks_of(scene: Scene, pattern: Pattern) -> deque[tuple[str, Look]]:
    """Each with its theme's name."""
    # A recording has the terminal's view, whose corners slanted rows would lose.
    options = scene.look._replace(shape=scene.look.shape or "square")
    look = partial(Look, options, pattern, SPARSE, marks=scene.script.all_marks)
    own = look()
    others = [(name, look(theme=theme)) for name, theme in THEMES.items() if theme != own.theme]
    return deque([(scene.look.theme, own), *others])
