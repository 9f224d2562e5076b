"""The wiring of an export: pattern, plan, frames, files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from golrec.director import framing
from golrec.director.directing import direct
from golrec.director.economy import cheaper, sacrifices
from golrec.director.loops import goes_on_repeating
from golrec.director.plan import Plan
from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Production
from golrec.exporters.crew import check_outputs, crew_for
from golrec.jobs.loading import Loaded
from golrec.jobs.report import Report, notes_on, report_of
from golrec.render.film import Film
from golrec.render.look import CROWDED, SPARSE, Look, memory_of
from golrec.render.themes import theme_file
from golrec.scene.options import Options
from golrec.util import files, limits, progress
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError, JobError, warn
from golrec.util.geometry import Box
from golrec.util.text import byte_size

# Raise this with any change that alters an output's bytes: `golrec build` then renders anew.
RENDERER_REVISION = 1
_GITHUB_LIMIT = 9_900_000  # bytes; a GIF whose length golrec chose is kept below it


class _OverBudgetError(Exception):
    def __init__(self, output: Output, size: float, budget: int) -> None:
        self.output, self.size, self.budget = output, size, budget


def inputs_of(pattern: Loaded, options: Options) -> list[Path]:
    font = Path(options.font) if options.font else None
    return [path for path in (pattern.path, theme_file(options.theme), font) if path]


def check(pattern: Loaded, outputs: Sequence[Output], options: Options) -> None:
    """Everything that can be found wrong before any work is done."""
    files.check_targets([(out.path, out.is_folder) for out in outputs], inputs_of(pattern, options))
    check_outputs(outputs, Look(options, pattern.state.rule.states))


def export(pattern: Loaded, outputs: Sequence[Output], options: Options) -> Report:
    if not outputs:
        raise InputError("name at least one output, such as --gif out.gif")
    check(pattern, outputs, options)
    wanted = plan = _plan_for(pattern, outputs, options)
    budgets = _budgets(outputs, options)
    while True:
        try:
            report = _shoot(pattern, plan, outputs, options, budgets)
            break
        except _OverBudgetError as over:
            in_pixels = FORMATS[over.output.kind].in_pixels
            if smaller := cheaper(plan, options, 1.05 * over.size / over.budget, in_pixels):
                plan = smaller
            elif options.max_size:
                raise JobError(
                    f"{over.output.path} cannot be made smaller than about "
                    f"{byte_size(int(over.size))} with these options, and --max-size is "
                    f"{byte_size(over.budget)}; narrow the --view, or leave --cell, --width "
                    "and --step to golrec"
                ) from None
            else:
                budgets = {}
    for note in notes_on(plan, _production(pattern, plan, options), outputs):
        warn(note)
    if plan is not wanted:
        budget = byte_size(options.max_size or _GITHUB_LIMIT)
        warn(f"to stay within {budget}, gave up {sacrifices(wanted, plan)}")
    return report


def frames(pattern: Loaded, options: Options) -> Iterator[Bytes]:
    plan = direct(pattern.state, options, memory_of(options))
    production = _production(pattern, plan, options)
    canvas = production.canvas
    return (canvas.colors(canvas.draw(frame)) for frame in Film(plan, production.look).frames())


def outputs_are_coupled(options: Options) -> bool:
    """Whether an output's bytes can depend on which others are made with it."""
    return bool(options.max_size) or _is_for_a_wide_terminal(options)


def _is_for_a_wide_terminal(options: Options) -> bool:
    view = options.view
    wide = isinstance(view, Box) and framing.WIDTH < view.side <= limits.TERMINAL_SIDE
    return wide and not (options.cell or options.width)


def _plan_for(pattern: Loaded, outputs: Sequence[Output], options: Options) -> Plan:
    if _is_for_a_wide_terminal(options) and not any(FORMATS[out.kind].in_pixels for out in outputs):
        options = replace(options, cell=1)  # no picture has to be kept narrow
    plan = direct(pattern.state, options, memory_of(options))
    if all(output.kind == "png" for output in outputs) and not options.loop:
        return replace(plan, timing=replace(plan.timing, ticks=1), meant_to_loop=False)
    return plan


def _budgets(outputs: Sequence[Output], options: Options) -> dict[Output, int]:
    if options.max_size:
        return dict.fromkeys(outputs, options.max_size)
    chosen = not (options.ticks or options.duration)
    return {output: _GITHUB_LIMIT for output in outputs if chosen and output.kind == "gif"}


def _production(pattern: Loaded, plan: Plan, options: Options) -> Production:
    scale, view, timing = plan.scale, plan.camera.box, plan.timing
    dots = view.width // scale.zoom, view.height // scale.zoom
    faintest = CROWDED if plan.state.body.population > view.area // 30 else SPARSE
    look = Look(options, plan.state.rule.states, faintest if scale.zoom > 1 else None)
    return Production(
        pattern.title, look, timing.fps, timing.frames, dots, (scale.cell,), options.term
    )


def _shoot(
    pattern: Loaded,
    plan: Plan,
    outputs: Sequence[Output],
    options: Options,
    budgets: dict[Output, int],
) -> Report:
    production = _production(pattern, plan, options)
    film, count, done = Film(plan, production.look), plan.timing.frames, 0
    plays = plan.plays if any(FORMATS[output.kind].needs_replays for output in outputs) else 1
    with files.staging() as stage, progress.task("Rendering", plays * count, lambda: done):
        with crew_for(outputs, production, stage) as crew:
            for play in range(plays):
                for frame in film.frames():
                    crew.add(frame, replay=play > 0)
                    done += 1
                    if done % 64 == 0 and done < count:
                        _check_budgets(stage, budgets, done / count)
        _check_budgets(stage, budgets, 1)
        _check_not_blank(film, pattern, plan)
        loops = not plan.timing.hold and _is_loop(film, pattern, plan, options)
        if options.loop and not loops:
            raise JobError("--loop cannot be met: the picture does not go on repeating")
        sizes = {path: files.size_of(draft) for path, draft in stage.drafts.items()}
    return report_of(plan, loops, sizes)


def _is_loop(film: Film, pattern: Loaded, plan: Plan, options: Options) -> bool:
    if plan.meant_to_loop:
        return film.loops()
    if options.view == "all" and plan.scale.zoom > 1:
        return False  # too coarse to show that it is still growing
    return plan.timing.frames > 1 and film.loops() and goes_on_repeating(pattern.state, plan)


def _check_budgets(stage: files.Staging, budgets: dict[Output, int], share_done: float) -> None:
    for output, budget in budgets.items():
        if (size := files.size_of(stage.drafts[output.path])) > budget:
            raise _OverBudgetError(output, size / share_done, budget)


def _check_not_blank(film: Film, pattern: Loaded, plan: Plan) -> None:
    if film.shows_life:
        return
    if not pattern.state.body.population and pattern.format != "random":
        warn("the pattern is empty, so the picture is blank")
        return
    reason = f"nothing is alive at generation {plan.start}"
    if bounds := plan.state.at(plan.start).body.bounds():
        reason = "no live cell comes into the view; try --view {},{},{},{}".format(*bounds.grown(2))
    raise InputError(f"the animation would be blank: {reason}")
