"""The wiring of an export: pattern, plan, frames, files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from golrec.director.constraints import Constraints
from golrec.director.director import Director
from golrec.director.plan import Needs, Plan
from golrec.director.size_budget import sacrifices
from golrec.exporters import Output
from golrec.exporters.base import Setup, exporting
from golrec.jobs.frame_log import FrameLog
from golrec.jobs.notes import notes_on, notes_on_marks
from golrec.jobs.outputs import check_machine, check_outputs, set_up
from golrec.jobs.report import Report, report_of
from golrec.jobs.unused import note_unused
from golrec.life.history import History
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.render.frame_source import FrameSource
from golrec.render.layout import picture_band
from golrec.render.look import CROWDED, SPARSE, Look
from golrec.scene.options import flag_of
from golrec.scene.scene import Scene
from golrec.util import files, progress
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError, JobError, warn
from golrec.util.font import Font
from golrec.util.text import byte_size

# Raise this with any change that alters an output's bytes: `golrec build` then renders anew.
RENDERER_REVISION = 3
_WEIGH_EVERY = 64  # frames
_HEADROOM = 1.05  # a smaller plan aims this far below its budget


class _OverBudgetError(Exception):
    def __init__(self, output: Output, size: float, budget: int) -> None:
        self.output, self.size, self.budget = output, size, budget


def director_for(pattern: Pattern, scene: Scene, outputs: Sequence[Output]) -> Director:
    script, font, look = scene.script, Font(scene.look.font), Look(scene.look, pattern)

    def band(width: int) -> int:
        return picture_band(look, font, script.captions, scene.camera, (width, 0))[0].height

    in_pixels = any(output.format.in_pixels for output in outputs)
    needs = Needs(
        memory=scene.look.trail_frames,
        pixels=in_pixels,
        motion=not all(output.format.is_still for output in outputs),
        replays=any(output.format.needs_replays for output in outputs),
        band=band if in_pixels else lambda _: 0,
        hexagons=in_pixels and look.hexagons,
    )
    return Director(
        Constraints(pattern, scene.time, scene.camera, script, needs, pattern.is_drawing)
    )


def export(
    pattern: Pattern, outputs: Sequence[Output], scene: Scene, keep_unchanged: bool = False
) -> tuple[Report, Plan]:
    """With `keep_unchanged`, a file that already has the right bytes is not touched."""
    if not outputs:
        raise InputError("name at least one output, such as --gif out.gif")
    check_outputs(pattern, outputs, scene)
    check_machine(outputs)
    note_unused(scene, pattern, outputs)
    director = director_for(pattern, scene, outputs)
    wanted = plan = director.plan()
    budgets, budget = _budgets(outputs, scene), 0
    while True:
        try:
            with files.staging(keep_unchanged) as stage:
                report, notes = _write(pattern, scene, plan, outputs, budgets, stage)
            break
        except _OverBudgetError as over:
            budget, excess = over.budget, _HEADROOM * over.size / over.budget
            if smaller := director.smaller_plan(plan, excess, over.output.format.in_pixels):
                plan = smaller
            elif scene.outputs.max_size:
                raise JobError(
                    f"{over.output.path} cannot be made smaller than about "
                    f"{byte_size(int(over.size))} with these options, and --max-size is "
                    f"{byte_size(budget)}; narrow the --view, or leave --cell, --width "
                    "and --step to golrec"
                ) from None
            else:
                budgets = {}
    for note in notes:
        warn(note)
    if plan is not wanted:
        warn(f"to stay within {byte_size(budget)}, gave up {sacrifices(wanted.run, plan.run)}")
    return report, plan


def frames(pattern: Pattern, scene: Scene) -> Iterator[Bytes]:
    outputs = [Output("svg", Path())]  # stands for pictures that move at any rate
    note_unused(scene, pattern, outputs)
    for name in sorted(scene.given & {"max_size", "repeat", "hold", "hold_first"}):
        warn(f"{flag_of(name)} has no effect on bare frames, which have no size in bytes or times")
    plan = director_for(pattern, scene, outputs).plan()
    setup = _setup(pattern, scene, plan, outputs)
    for note in notes_on(scene, plan, setup, outputs):
        warn(note)
    canvas, made = setup.canvas, _frame_source(plan, setup).frames(plan.timeline)
    return (canvas.palette.rgb(canvas.draw(frame).pixels) for frame, _ in made)


def _budgets(outputs: Sequence[Output], scene: Scene) -> dict[Output, int]:
    if scene.outputs.max_size:
        return dict.fromkeys(outputs, scene.outputs.max_size)
    chosen = not (scene.time.ticks or scene.time.duration or scene.shot)
    return {out: out.format.usual_budget for out in outputs if chosen and out.format.usual_budget}


def _setup(pattern: Pattern, scene: Scene, plan: Plan, outputs: Sequence[Output]) -> Setup:
    timeline, picture = plan.timeline, plan.timeline.picture
    zooms_out = any(picture.scale(camera) < 1 for camera in picture.rests)
    faintest = (CROWDED if picture.crowded else SPARSE) if zooms_out else None
    look = Look(scene.look, pattern, faintest, marks=scene.script.all_marks)
    return set_up(pattern.title, scene, look, picture, outputs, timeline.even_rate, timeline.frames)


def _frame_source(plan: Plan, setup: Setup) -> FrameSource:
    timeline, moves = plan.timeline, plan.timeline.camera_moves
    # A camera that moves on finds the trails of its new place by going back for them.
    goes_back = timeline.goes_back or (moves and setup.look.options.trail_frames > 0)
    history = History(plan.pattern, plan.run.generations[-1], goes_back)
    return FrameSource(history, setup.look, setup.windows, moves)


def _write(
    pattern: Pattern,
    scene: Scene,
    plan: Plan,
    outputs: Sequence[Output],
    budgets: dict[Output, int],
    stage: files.Staging,
) -> tuple[Report, list[str]]:
    setup = _setup(pattern, scene, plan, outputs)
    source, log, count, done = _frame_source(plan, setup), FrameLog(), plan.timeline.frames, 0
    plays = plan.plays if any(output.format.needs_replays for output in outputs) else 1
    with progress.task("Rendering", plays * count, lambda: done):
        with exporting(outputs, setup, stage) as exporters:
            for play in range(plays):
                for frame, seconds in source.frames(plan.timeline):
                    exporters.add(frame, seconds, replay=play > 0)
                    if not play:
                        log.add(frame)
                    done += 1
                    if done % _WEIGH_EVERY == 0 and done < count:
                        _check_budgets(stage, budgets, done / count)
                    progress.pulse()
        _check_budgets(stage, budgets, 1)
        if not log.shows_life:
            _refuse_blank(pattern, plan)
        loops = log.is_seamless(source, plan, pattern, scene)
        if scene.time.loop and not loops:
            raise JobError("--loop cannot be met: the picture does not go on repeating")
        sizes = {path: files.size_of(draft) for path, draft in stage.drafts.items()}
    notes = list(notes_on(scene, plan, setup, outputs))
    notes += notes_on_marks(scene, log.marks_seen) if count > 1 or not scene.shot else ()
    return report_of(plan, loops, sizes), notes


def _check_budgets(stage: files.Staging, budgets: dict[Output, int], share_done: float) -> None:
    for output, budget in budgets.items():
        if (size := files.size_of(stage.drafts[output.path])) > budget:
            raise _OverBudgetError(output, size / share_done, budget)


def _refuse_blank(pattern: Pattern, plan: Plan) -> None:
    if not pattern.body.population and not pattern.is_soup:
        warn("the pattern is empty, so the picture is blank")
        return
    first = plan.timeline.opening.generation
    reason = f"nothing is alive at generation {first}"
    if bounds := run_to(plan.pattern, first).body.bounds():
        reason = "no live cell comes into the view; try --view {},{},{},{}".format(*bounds.grown(2))
    raise InputError(f"the animation would be blank: {reason}")
