"""A scene with its patterns loaded: all that a figure is to show, before anything is chosen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from golrec.life.pattern import Pattern
from golrec.life.rules.rule import StateValue
from golrec.scene.options import LookOptions
from golrec.scene.scene import Inset, Scene
from golrec.util.errors import GolrecError, speaking_of

USUAL_GRID = 900, 640  # pixels, for a grid of up to a dozen panels


def values_of(pattern: Pattern) -> list[StateValue]:
    """Return what each state stands for. In a rule, that is its number."""
    if pattern.clip:
        return pattern.clip.values
    count = pattern.rule.states
    return [StateValue(str(state), str(state), state / (count - 1)) for state in range(count)]


def counted_states(pattern: Pattern, look: LookOptions) -> dict[int, str]:
    """Return the states that a legend and a chart count one by one, with their names."""
    clip, names = pattern.clip, dict(look.state_names)
    if look.objects:  # they have the legend
        return {}
    counts_all = clip and clip.states > 2 and not (clip.is_ramp or clip.keeps_colors)
    has_countable_ground = clip and not clip.has_points
    return {
        state: names.get(value.key, value.name)
        for state, value in enumerate(values_of(pattern))
        if (value.key in names and (state or has_countable_ground))
        or (counts_all and state and value.key)
    }


class PanelContent(NamedTuple):
    """One world of a figure."""

    pattern: Pattern
    scene: Scene  # the figure's, with the panel's own keys in force
    caption: str = ""
    identity: object = None  # the same for the panels of one pattern
    number: int = 0  # from 1, if it is one of several
    label: str = ""  # how a note names it then

    @property
    def chart_lines(self) -> dict[int | None, str]:
        """The names of its lines in a chart, by state. Under None, the whole population."""
        return dict(counted_states(self.pattern, self.scene.look).items()) or {None: ""}

    @contextmanager
    def in_messages(self) -> Iterator[None]:
        """Make the block's notes name this panel, and trace its errors to their keys."""
        try:
            with speaking_of(self.label), self.scene.blamed():
                yield
        except GolrecError as error:
            table = f"panel {self.number}"
            if self.number and error.origin and table not in error.origin.tables:
                error.cause = f"{table}: {error.cause}"  # the key is one that all panels share
            raise


class Content(NamedTuple):
    """A scene and the worlds that it shows. Without [[panel]] tables, there is one."""

    scene: Scene
    panels: tuple[PanelContent, ...]
    has_panel_tables: bool = False

    @classmethod
    def plain(cls, pattern: Pattern, scene: Scene) -> Content:
        return cls(scene, (PanelContent(pattern, scene),))

    @property
    def is_grid(self) -> bool:
        """Whether the picture is framed panels in rows, and not one world that fills it."""
        return self.has_panel_tables or bool(self.scene.figure.strip or self.scene.inset)

    @property
    def panels_per_world(self) -> int:
        """How often the picture shows each world: in a strip, once for each generation."""
        return len(self.scene.figure.strip) or 1

    @property
    def panel_count(self) -> int:
        """The panels of the picture, without their insets."""
        return len(self.panels) * self.panels_per_world

    @property
    def is_one_panel(self) -> bool:
        return len(self.panels) == 1 and not self.scene.figure.strip

    @property
    def insets(self) -> list[tuple[int, Inset]]:
        """Each inset, with the number of its panel. In a figure they are numbered after those."""
        scenes = (each.scene for each in self.panels for _ in range(self.panels_per_world))
        return [(number, inset) for number, scene in enumerate(scenes) for inset in scene.inset]

    def rows(self, across: int) -> list[range]:
        """Return the numbers of the panels in each row. Each strip begins a row."""
        run = len(self.scene.figure.strip) or self.panel_count
        runs = (range(first, first + run) for first in range(0, self.panel_count, run))
        return [each[start : start + across] for each in runs for start in range(0, run, across)]

    @property
    def captions(self) -> tuple[str, ...]:
        """The captions that need room: the scene's, and the longest that a clip's frames have."""
        clip = self.panels[0].pattern.clip
        return (*self.scene.captions, *(clip.captions if clip else ()))

    @property
    def name(self) -> str:
        """What to call it: its pattern's name, or else the names of several."""
        names = (panel.pattern.credits.name for panel in self.panels)
        return ", ".join(dict.fromkeys(filter(None, names)))

    def in_words(self, numbers: Iterable[int]) -> str:
        """Return some of its panels as a note names them. They are counted from 0."""
        *others, last = (self.panels[number].label for number in numbers)
        return f"{', '.join(others)} and {last}" if others else last

    def panel_captions(self) -> list[str]:
        """Return the caption under each panel of a grid. A strip has one for each generation."""
        if not (strip := self.scene.figure.strip):
            return [panel.caption for panel in self.panels] if self.is_grid else []
        captions = []
        for panel, generation in product(self.panels, strip):
            lead = f"{panel.caption}, generation" if panel.caption else "Generation"
            is_left_out = self.scene.has_empty_caption or panel.scene.asks_for_status
            captions.append(panel.caption if is_left_out else f"{lead} {generation:,}")
        return captions
