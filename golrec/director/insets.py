"""Framing the insets of a figure, once its panels have their size."""

from fractions import Fraction

from golrec.director.framing import LARGEST_CELL, Framing, Scale, Subject, crisp_scale, framed_at
from golrec.director.plan import PanelPlan, Plan
from golrec.director.subjects import closing_in
from golrec.director.timing import Timing
from golrec.scene.scene import Inset
from golrec.util import limits
from golrec.util.errors import InputError, under
from golrec.util.geometry import Box, Size

_USUAL_SIDE = Fraction(3, 5)  # of its panel's longer side, where nothing limits an inset
_MARGIN = 3  # cells around what an inset is on
_LEAST_ZOOM = 2  # times its panel's cell size, if there is room


def insets_of(plan: Plan, may_grow: bool) -> tuple[PanelPlan, ...]:
    """Return the plan of each panel's insets. A terminal has none.

    Where the picture `may_grow`, it does so for them to be closer than their panels.
    """
    ask_layout = plan.panels[0].study.constraints.requirements.inset_room
    if not ask_layout:
        return ()
    sizes = [each.study.constraints.pixels_of(each.framing) for each in plan.panels]
    rooms, insets = iter(ask_layout(plan.across, sizes)), []
    for host, panel in enumerate(plan.panels):
        study, lattice = panel.study, panel.framing.lattice
        for index, inset in enumerate(study.constraints.scene.inset):
            with study.in_messages(), under("inset", index):
                subject, room = _subject(inset, panel, plan.timing), next(rooms)
                view = lattice.room_for(subject.box)
                if inset.cell:
                    limits.check_canvas(view.width * inset.cell, view.height * inset.cell)
                    scale = Scale(inset.cell)
                else:
                    scale = _scale(view, room, panel.framing, may_grow)
            framing = framed_at(subject, scale, lattice)
            insets.append(PanelPlan(study, panel.start, subject, framing, host=host))
    return tuple(insets)


def _subject(inset: Inset, panel: PanelPlan, timing: Timing) -> Subject:
    if inset.view:
        return Subject(inset.view)
    constraints, targets = panel.study.constraints, panel.study.targets
    assert inset.on and targets
    generations = timing.generations_from(panel.start)
    since = constraints.first_shown(generations)
    if constraints.shots:
        since, generations = constraints.start, range(panel.start, panel.start + timing.ticks)
    elif constraints.shows_its_start:
        generations = generations[:1]
    others = sorted(constraints.scene.figure.strip, key=lambda other: abs(other - panel.start))
    for span in (generations, *(range(other, other + 1) for other in others)):
        if course := targets.course(inset.on, since, span):
            return closing_in(course, _MARGIN)
    raise InputError(f"{inset.on} is never there, so the inset has nothing to show", "on")


def _scale(view: Box, room: Size, panel: Framing, may_grow: bool) -> Scale:
    """Return the scale of an inset: its usual one, as far as that fits the room."""
    as_large_as_panel = Fraction(max(panel.pixels), view.side)
    of_panel = panel.scale.pixels_per_cell
    least = min(_LEAST_ZOOM * of_panel, max(as_large_as_panel, of_panel))
    usual = max(min(_USUAL_SIDE * as_large_as_panel, Fraction(LARGEST_CELL)), least)
    sides = zip(room, view.size, strict=True)
    most = min([usual, *(Fraction(pixels, cells) for pixels, cells in sides if pixels)])
    if may_grow:
        most = max(most, least)
    if most <= 0:
        raise InputError("the picture has no room for it; give a larger --width or --height")
    return crisp_scale(most)
