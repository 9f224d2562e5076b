"""An export from end to end: the director's plan, its panels, their figure, frames, and files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from golrec.analysis.findings import Findings
from golrec.director.adjustments import sacrifices
from golrec.director.director import Director
from golrec.director.loops import is_seamless
from golrec.director.plan import Plan
from golrec.exporters import Output
from golrec.exporters.base import Setup, exporting
from golrec.jobs.outputs import check_machine, check_outputs, constraints_for, set_up
from golrec.jobs.report import Report, notes_on, report_of
from golrec.jobs.unused import note_unused
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.render.figure import Frames
from golrec.render.frames import FrameSource
from golrec.scene.options import flag_of
from golrec.scene.scene import Scene
from golrec.scene.timeline import Panel
from golrec.util import files, progress
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError, JobError, warn
from golrec.util.text import byte_size

# Raise this with any change that alters an output's bytes: `golrec build` then renders anew.
RENDERER_REVISION = 3

_WEIGH_EVERY = 64  # frames
_HEADROOM = 1.05  # a smaller plan aims this far below its budget


class _OverBudgetError(Exception):
    """An output has passed its budget of bytes, and would come to about `size`."""

    def __init__(self, output: Output, size: float, budget: int) -> None:
        self.output, self.size, self.budget = output, size, budget


def export(
    pattern: Pattern, outputs: Sequence[Output], scene: Scene, keep_unchanged: bool = False
) -> tuple[Report, Findings]:
    """Write all the outputs from one run. With `keep_unchanged`, no equal file is touched."""
    if not outputs:
        raise InputError("name at least one output, such as --gif out.gif")
    check_outputs(pattern, outputs, scene)
    check_machine(outputs)
    note_unused(scene, pattern, outputs)
    director = Director(constraints_for(pattern, scene, outputs))
    wanted = plan = director.plan()
    budgets, budget = _budgets(outputs, scene), 0
    while True:  # again only for a file that is too large
        panel = director.panel(plan)
        setup = set_up([panel], scene, outputs)
        loops = is_seamless(director.given, plan, panel)
        if scene.time.loop and not loops:
            raise JobError("--loop cannot be met: the picture does not go on repeating")
        try:
            sizes = write_frames([panel], setup, outputs, budgets, keep_unchanged)
            break
        except _OverBudgetError as over:
            budget, plan = over.budget, replace(plan, plays=panel.timeline.plays)
            plan, budgets = _smaller(director, plan, over, budgets)
    for note in notes_on(scene, plan, panel, setup, outputs):
        warn(note)
    if sacrificed := sacrifices(wanted, plan):
        warn(f"to stay within {byte_size(budget)}, gave up {sacrificed}")
    return report_of(plan, panel, director.description, loops, sizes), director.findings


def write_frames(
    panels: Sequence[Panel],
    setup: Setup,
    outputs: Sequence[Output],
    budgets: Mapping[Output, int],
    keep_unchanged: bool = False,
) -> dict[Path, int]:
    """Push each frame to all the exporters, publish their files, and return the bytes of each."""
    timeline, done, shows_life = panels[0].timeline, 0, False
    plays = timeline.plays if any(output.format.needs_replays for output in outputs) else 1
    sources, count = _frame_sources(panels, setup), timeline.frames
    with (
        files.staging(keep_unchanged) as stage,
        progress.task("Rendering", plays * count, lambda: done),
    ):
        with exporting(outputs, setup, stage) as exporters:
            for play in range(plays):
                for frames, seconds in _frames_of(panels, sources):
                    exporters.add(frames, seconds, replay=play > 0)
                    shows_life = shows_life or any(frame.shows_life for frame in frames)
                    done += 1
                    if done % _WEIGH_EVERY == 0 and done < count:
                        _check_budgets(stage, budgets, done / count)
                    progress.pulse()
        _check_budgets(stage, budgets, 1)
        if not shows_life:
            _refuse_blank(panels[0])
        return {path: files.size_of(draft) for path, draft in stage.drafts.items()}


def frames(pattern: Pattern, scene: Scene) -> Iterator[Bytes]:
    """Return the frames of an export as arrays of colours, each made when it is asked for."""
    outputs = [Output("svg", Path())]  # stands for pictures that move at any rate
    note_unused(scene, pattern, outputs)
    for name in sorted(scene.given & {"max_size", "repeat", "hold", "hold_first"}):
        warn(f"{flag_of(name)} has no effect on bare frames, which have no size in bytes or times")
    director = Director(constraints_for(pattern, scene, outputs))
    panel = director.panel(plan := director.plan())
    setup = set_up([panel], scene, outputs)
    for note in notes_on(scene, plan, panel, setup, outputs):
        warn(note)
    canvas, made = setup.canvas, _frames_of([panel], _frame_sources([panel], setup))
    return (canvas.palette.rgb(canvas.draw(frames).pixels) for frames, _ in made)


def _frame_sources(panels: Sequence[Panel], setup: Setup) -> list[FrameSource]:
    return [
        FrameSource.of(panel, setup.cell_layers(n)[0].colormap, partial(setup.windows, n))
        for n, panel in enumerate(panels)
    ]


def _frames_of(
    panels: Sequence[Panel], sources: Sequence[FrameSource]
) -> Iterator[tuple[Frames, Fraction]]:
    """Yield a frame of each panel at a time, with the seconds for which they show."""
    runs = (source.frames(panel.timeline) for panel, source in zip(panels, sources, strict=True))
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


def _smaller(
    director: Director, plan: Plan, over: _OverBudgetError, budgets: dict[Output, int]
) -> tuple[Plan, dict[Output, int]]:
    """Return a smaller plan; or the same without budgets, if those were only golrec's own."""
    excess = _HEADROOM * over.size / over.budget
    if smaller := director.smaller_plan(plan, excess, over.output.format.in_pixels):
        return smaller, budgets
    if not director.given.scene.outputs.max_size:
        return plan, {}
    raise JobError(
        f"{over.output.path} cannot be made smaller than about {byte_size(int(over.size))} with "
        f"these options, and --max-size is {byte_size(over.budget)}; narrow the --view, or leave "
        "--cell, --width and --step to golrec"
    )


def _refuse_blank(panel: Panel) -> None:
    if not panel.pattern.body.population and not panel.pattern.is_soup:
        warn("the pattern is empty, so the picture is blank")
        return
    first = panel.timeline.opening.generation
    reason = f"nothing is alive at generation {first}"
    if bounds := run_to(panel.origin, first).body.bounds():
        reason = "no live cell comes into the view; try --view {},{},{},{}".format(*bounds.grown(2))
    raise InputError(f"the animation would be blank: {reason}")
