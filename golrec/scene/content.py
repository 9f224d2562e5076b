"""A scene with its patterns loaded: all that a figure is to show, before anything is chosen."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from golrec.life.pattern import Pattern
from golrec.scene.scene import Scene
from golrec.util.geometry import Size

USUAL_GRID = 900, 640  # pixels, for a grid of up to a dozen panels


class Heights(NamedTuple):
    """The pixels that some text takes: each width from which that changes, and how many."""

    steps: tuple[tuple[int, int], ...] = ((0, 0),)

    def at(self, width: int) -> int:
        return next(height for least, height in reversed(self.steps) if least <= max(width, 0))


class Spacing(NamedTuple):
    """The pixels that a picture needs besides its cells; or the dots, in a terminal."""

    footer: Heights = Heights()  # for the caption and the chart, by the picture's width
    panel_footer: Heights = Heights()  # for a panel's caption, by the width of its slot
    margin: int = 0  # around a grid of panels
    gutter: Size = (0, 0)
    size: tuple[int | None, int | None] = (None, None)  # of the whole, where that is set


class PanelContent(NamedTuple):
    """One world of a figure."""

    pattern: Pattern
    scene: Scene  # the figure's, with the panel's own keys in force
    caption: str = ""
    source: object = None  # the same for the panels of one pattern


class Content(NamedTuple):
    """A scene and the worlds that it shows. Without [[panel]] tables, there is one."""

    scene: Scene
    panels: tuple[PanelContent, ...]

    @classmethod
    def plain(cls, pattern: Pattern, scene: Scene) -> Content:
        return cls(scene, (PanelContent(pattern, scene),))

    @property
    def is_grid(self) -> bool:
        """Whether the picture is panels in rows, and not one world that fills it."""
        return bool(self.scene.panel or self.scene.figure.strip)

    @property
    def name(self) -> str:
        """What to call it: its pattern's name, or else the names of several."""
        return ", ".join(dict.fromkeys(filter(None, (p.pattern.credits.name for p in self.panels))))

    def label_of(self, number: int) -> str:
        """Return how a message names a panel, counted from 0; nothing if the scene has none."""
        return f"panel {number + 1}" if self.scene.panel else ""

    def panel_captions(self) -> list[str]:
        """Return the caption under each panel. A strip has a panel for each generation."""
        if not (strip := self.scene.figure.strip):
            return [panel.caption for panel in self.panels] if self.is_grid else []
        leads = (f"{p.caption}, generation" if p.caption else "Generation" for p in self.panels)
        return [f"{lead} {generation:,}" for lead in leads for generation in strip]

    def arrow_labels(self) -> list[str]:
        """Return the generations that pass between the panels of a strip."""
        steps = (later - earlier for earlier, later in pairwise(self.scene.figure.strip))
        return [f"{step:,}" for step in steps]
