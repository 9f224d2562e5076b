"""An export from end to end: the director's plan, its panels, their figure, frames, and files."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

from golrec.analysis.findings import Findings
from golrec.director.adjustments import sacrifices
from golrec.director.panels import panels_of
from golrec.director.plan import Plan
from golrec.director.planner import Planner
from golrec.director.seams import is_seamless
from golrec.exporters import Output
from golrec.exporters.base import Setup, ShownFrame, exporting
from golrec.jobs.notes import notes_on
from golrec.jobs.outputs import check_machine, check_outputs, constraints_for, set_up
from golrec.jobs.report import Report, report_of
from golrec.jobs.unused import note_unused
from golrec.render.figure import Frames
from golrec.render.frames import FrameMaker
from golrec.scene.content import Content
from golrec.scene.options import Unused
from golrec.scene.scene import Scene
from golrec.scene.timeline import Panel, Timeline
from golrec.util import files, progress
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError, JobError, warn
from golrec.util.text import byte_size

# Raise this with any change that alters an output's bytes: `golrec build` then renders anew.
RENDERER_REVISION = 4

_WEIGH_EVERY = 64  # frames
_HEADROOM = 1.05  # a smaller plan aims this far below its budget
_NO_FILE = [Output("html", Path(os.devnull))]  # stands for pictures that move at any rate


class _OverBudgetError(Exception):
    """An output has passed its budget of bytes, and would come to about `size`."""

    def __init__(self, output: Output, size: float, budget: int) -> None:
        self.output, self.size, self.budget = output, size, budget
        super().__init__(
            f"{output.path} cannot be made smaller than about {byte_size(int(size))} with these "
            f"options, and --max-size is {byte_size(budget)}; narrow the --view, or leave --cell, "
            "--width and --step to golrec"
        )


def export(
    content: Content, outputs: Sequence[Output], keep_unchanged: bool = False
) -> tuple[Report, Findings]:
    """Write all the outputs from one run. With `keep_unchanged`, no equal file is touched."""
    if not outputs:
        raise InputError("name at least one output, such as --gif out.gif")
    with content.scene.blamed():
        check_outputs(content, outputs)
        check_machine(outputs)
        note_unused(content, outputs)
        planner = Planner(content, constraints_for(content, outputs))
        wanted = plan = planner.plan()
        budgets, budget = _budgets(outputs, content.scene), 0
        while True:  # again only for a file that is too large
            panels = panels_of(plan)
            loops = is_seamless(plan, panels)
            setup = set_up(content, panels, plan.across, outputs)
            try:
                sizes = _write_frames(content, panels, setup, outputs, budgets, keep_unchanged)
                break
            except _OverBudgetError as over:
                plan = plan._replace(plays=panels[0].timeline.plays)
                excess, budget = _HEADROOM * over.size / over.budget, over.budget
                if smaller := planner.smaller(plan, excess, over.output.format.in_pixels):
                    plan = smaller
                elif content.scene.outputs.max_size:
                    raise JobError(str(over), "max_size") from None
                else:
                    budgets = {}  # they were only golrec's own
    for note in notes_on(content, plan, panels, setup, outputs):
        warn(note)
    if sacrificed := sacrifices(wanted, plan):
        warn(f"to stay within {byte_size(budget)}, gave up {sacrificed}")
    report = report_of(plan, panels[0], setup, planner.description, loops, sizes)
    return report, planner.studies[0].findings


def _write_frames(
    content: Content,
    panels: Sequence[Panel],
    setup: Setup,
    outputs: Sequence[Output],
    budgets: Mapping[Output, int],
    keep_unchanged: bool,
) -> dict[Path, int]:
    """Push each frame to all the exporters, publish their files, and return the bytes of each."""
    timeline, done, blank = panels[0].timeline, 0, set(range(len(panels)))
    plays = timeline.plays if any(output.format.needs_replays for output in outputs) else 1
    makers, count = frame_makers(panels, setup), timeline.frames
    with (
        files.staging(keep_unchanged) as stage,
        progress.task("Rendering", plays * count, lambda: done),
    ):
        with exporting(outputs, setup, stage) as exporters:
            for play in range(plays):
                timelines = (p.timeline.replay if play else p.timeline for p in panels)
                for frames, seconds in frames_of(timelines, makers):
                    shown = ShownFrame(done, frames, seconds, setup)
                    for output, exporter in exporters.items():
                        if play == 0 or output.format.needs_replays:
                            exporter.add(shown)
                    blank = {number for number in blank if not frames[number].shows_life}
                    done += 1
                    if done % _WEIGH_EVERY == 0 and done < count:
                        _check_budgets(stage, budgets, done / count)
                    progress.pulse()
        _check_budgets(stage, budgets, 1)
        check_blank(content, panels, blank)
        return {path: files.size_of(draft) for path, draft in stage.drafts.items()}


def frames(content: Content) -> Iterator[Bytes]:
    """Return the frames of an export as arrays of colours, each made when it is asked for."""
    with content.scene.blamed():
        _, _, panels, setup = _directed(content, Unused.NO_TIMES)
    made = frames_of([panel.timeline for panel in panels], frame_makers(panels, setup))
    return (setup.canvas.palette.rgb(setup.canvas.draw(frames).raster.pixels) for frames, _ in made)


def rehearse(content: Content) -> tuple[list[Panel], Setup, str]:
    """Check and plan as an export does, and draw nothing. Return the panels, setup and summary."""
    with content.scene.blamed():
        planner, plan, panels, setup = _directed(content)
        loops = is_seamless(plan, panels)
    return panels, setup, report_of(plan, panels[0], setup, planner.description, loops, {}).summary


def _directed(content: Content, *unused: Unused) -> tuple[Planner, Plan, list[Panel], Setup]:
    check_outputs(content, _NO_FILE)
    note_unused(content, _NO_FILE, also=[Unused.NO_FILE, *unused])
    planner = Planner(content, constraints_for(content, _NO_FILE))
    plan = planner.plan()
    panels = panels_of(plan)
    setup = set_up(content, panels, plan.across, _NO_FILE)
    for note in notes_on(content, plan, panels, setup, _NO_FILE):
        warn(note)
    return planner, plan, panels, setup


def frame_makers(panels: Sequence[Panel], setup: Setup, jumps: bool = False) -> list[FrameMaker]:
    return [
        FrameMaker.of(panel, setup.cell_layers(n)[0].colormap, partial(setup.windows, n), jumps)
        for n, panel in enumerate(panels)
    ]


def frames_of(
    timelines: Iterable[Timeline], makers: Sequence[FrameMaker]
) -> Iterator[tuple[Frames, Fraction]]:
    """Yield a frame of each panel at a time, with the seconds for which they show."""
    for shown in zip(*map(FrameMaker.frames, makers, timelines), strict=True):
        frames, seconds = zip(*shown, strict=True)
        yield frames, seconds[0]


def _budgets(outputs: Sequence[Output], scene: Scene) -> dict[Output, int]:
    if scene.outputs.max_size:
        return dict.fromkeys(outputs, scene.outputs.max_size)
    chosen = not (scene.time.ticks or scene.time.duration or scene.shot)
    return {out: out.format.usual_budget for out in outputs if chosen and out.format.usual_budget}


def _check_budgets(stage: files.Staging, budgets: Mapping[Output, int], share_done: float) -> None:
    for output, budget in budgets.items():
        if (size := files.size_of(stage.drafts[output.path])) > budget:
            raise _OverBudgetError(output, size / share_done, budget)


def check_blank(content: Content, panels: Sequence[Panel], blank: Collection[int]) -> None:
    """Note the panels that never show a live cell, and refuse if that is all of them."""
    count = content.panel_count
    if set(blank).issuperset(range(count)):
        _refuse_blank(panels[0])
    elif not content.scene.figure.strip:  # which may well end where all has died
        for number in sorted(blank):
            name = content.panels[number].label if number < count else f"inset {number - count + 1}"
            warn(f"{name}: no live cell comes into the view")


def _refuse_blank(panel: Panel) -> None:
    if not panel.pattern.body.population and not panel.pattern.is_soup:
        warn("the pattern is empty, so the picture is blank")
        return
    first = panel.timeline.opening.generation
    reason, key = f"nothing is alive at generation {first}", "start"
    if bounds := panel.open_source(False).at(first).bounds():
        reason = "no live cell comes into the view; try --view {},{},{},{}".format(*bounds.grown(2))
        key = "view"
    raise InputError(f"the animation would be blank: {reason}", key)
