"""What the director decides."""

from typing import NamedTuple

from golrec.analysis.watch import Recurrence
from golrec.director.framing import Framing, Scale, Subject
from golrec.director.growth import Growth
from golrec.director.study import Study
from golrec.director.timing import Timing


class PanelPlan(NamedTuple):
    """The choices for one panel: its first generation, and its widest or its opening framing."""

    study: Study  # of its world, which a strip shows in several panels
    start: int
    subject: Subject
    framing: Framing
    loop: Recurrence | None = None  # what it is meant to show whole periods of
    growth: Growth | None = None
    shot_subjects: tuple[Subject | None, ...] = ()  # for each shot that moves the camera
    host: int | None = None  # of an inset, the number of the panel that it enlarges


class Plan(NamedTuple):
    """The director's choices for a picture. Its panels share one clock."""

    timing: Timing
    panels: tuple[PanelPlan, ...]
    across: int = 1  # panels in a row
    plays: int = 0  # where an earlier plan has settled that
    insets: tuple[PanelPlan, ...] = ()

    @property
    def scale(self) -> Scale:
        return self.panels[0].framing.scale

    @property
    def loop(self) -> Recurrence | None:
        """What all its panels repeat with together."""
        return self.panels[0].loop
