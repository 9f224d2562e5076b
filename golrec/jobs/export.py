"""An export from end to end: the director's plan, its panels, their figure, frames, and files."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from golrec.analysis.findings import Findings
from golrec.director.adjustments import sacrifices
from golrec.director.director import Director
from golrec.director.plan import Plan
from golrec.exporters import Output
from golrec.exporters.base import Setup, exporting
from golrec.jobs.outputs import check_machine, check_outputs, constraints_for, set_up
from golrec.jobs.report import Report, notes_on, report_of
from golrec.jobs.unused import note_unused
from golrec.life.world import run_to
from golrec.render.figure import Frames
from golrec.render.frames import FrameSource
from golrec.scene.content import Content
from golrec.scene.options import flag_of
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
    check_outputs(content, outputs)
    check_machine(outputs)
    note_unused(content, outputs)
    director = Director(content, constraints_for(content, outputs))
    wanted = plans = director.plans()
    budgets, budget = _budgets(outputs, content.scene), 0
    while True:  # again only for a file that is too large
        panels = director.panels(plans)
        loops = director.is_seamless(plans, panels)
        setup = set_up(content, panels, outputs)
        try:
            sizes = _write_frames(content, panels, setup, outputs, budgets, keep_unchanged)
            break
        except _OverBudgetError as over:
            plans = [replace(plan, plays=panels[0].timeline.plays) for plan in plans]
            excess, budget = _HEADROOM * over.size / over.budget, over.budget
            if smaller := director.smaller(plans, excess, over.output.format.in_pixels):
                plans = smaller
            elif content.scene.outputs.max_size:
                raise JobError(str(over)) from None
            else:
                budgets = {}  # they were only golrec's own
    for note in notes_on(content, plans[0], panels, setup, outputs):
        warn(note)
    if sacrificed := sacrifices(wanted[0], plans[0]):
        warn(f"to stay within {byte_size(budget)}, gave up {sacrificed}")
    report = report_of(plans[0], panels[0], setup, director.description, loops, sizes)
    return report, director.findings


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
    sources, count = frame_sources(panels, setup), timeline.frames
    with (
        files.staging(keep_unchanged) as stage,
        progress.task("Rendering", plays * count, lambda: done),
    ):
        with exporting(outputs, setup, stage) as exporters:
            for play in range(plays):
                timelines = (p.timeline.replay if play else p.timeline for p in panels)
                for frames, seconds in frames_of(timelines, sources):
                    exporters.add(frames, seconds, replay=play > 0)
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
    for name in sorted(content.scene.given & {"max_size", "repeat", "hold", "hold_first"}):
        warn(f"{flag_of(name)} has no effect on bare frames, which have no size in bytes or times")
    _, _, panels, setup = _directed(content)
    canvas, made = (
        setup.canvas,
        frames_of([p.timeline for p in panels], frame_sources(panels, setup)),
    )
    return (canvas.palette.rgb(canvas.draw(frames).pixels) for frames, _ in made)


def rehearse(content: Content) -> tuple[list[Panel], Setup, str]:
    """Check and plan as an export does, and draw nothing. Return the panels, setup and summary."""
    check_outputs(content, _NO_FILE)
    director, plans, panels, setup = _directed(content)
    loops = director.is_seamless(plans, panels)
    report = report_of(plans[0], panels[0], setup, director.description, loops, {})
    return panels, setup, report.summary.removesuffix(", ")


def _directed(content: Content) -> tuple[Director, list[Plan], list[Panel], Setup]:
    note_unused(content, _NO_FILE)
    director = Director(content, constraints_for(content, _NO_FILE))
    panels = director.panels(plans := director.plans())
    setup = set_up(content, panels, _NO_FILE)
    for note in notes_on(content, plans[0], panels, setup, _NO_FILE):
        warn(note)
    return director, plans, panels, setup


def frame_sources(panels: Sequence[Panel], setup: Setup, jumps: bool = False) -> list[FrameSource]:
    return [
        FrameSource.of(panel, setup.cell_layers(n)[0].colormap, partial(setup.windows, n), jumps)
        for n, panel in enumerate(panels)
    ]


def frames_of(
    timelines: Iterable[Timeline], sources: Sequence[FrameSource]
) -> Iterator[tuple[Frames, Fraction]]:
    """Yield a frame of each panel at a time, with the seconds for which they show."""
    runs = map(FrameSource.frames, sources, timelines)
    for shown in zip(*runs, strict=True):
        yield [frame for frame, _ in shown], shown[0][1]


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
    if len(blank) == len(panels):
        _refuse_blank(panels[0])
    elif not content.scene.figure.strip:  # which may well end where all has died
        for number in sorted(blank):
            warn(f"{content.label_of(number)}: no live cell comes into the view")


def _refuse_blank(panel: Panel) -> None:
    if not panel.pattern.body.population and not panel.pattern.is_soup:
        warn("the pattern is empty, so the picture is blank")
        return
    first = panel.timeline.opening.generation
    reason = f"nothing is alive at generation {first}"
    if bounds := run_to(panel.origin, first).body.bounds():
        reason = "no live cell comes into the view; try --view {},{},{},{}".format(*bounds.grown(2))
    raise InputError(f"the animation would be blank: {reason}")
