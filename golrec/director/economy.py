"""Making a plan cheaper in bytes: cell size goes first, frames second."""

from dataclasses import replace
from math import ceil

from golrec.director.plan import Plan, Scale
from golrec.director.timing import unfreezing
from golrec.scene.options import Options
from golrec.util.text import counted


def cheaper(plan: Plan, options: Options, excess: float, in_pixels: bool) -> Plan | None:
    """A plan for a file `excess` times too large, or None if only the user's choices are left."""
    cell = plan.scale.cell
    if in_pixels and cell > 1 and not (options.cell or options.width):
        # Size grows with the cell's side, or its area; guessing high would give up too much.
        return replace(plan, scale=Scale(max(1, min(cell - 1, round(cell / excess**0.6)))))
    timing = plan.timing
    least = ceil(timing.step * excess)
    if plan.meant_to_loop:
        lap = timing.frames * timing.step
        steps = [step for step in range(timing.step + 1, lap // 3 + 1) if lap % step == 0]
        enough = [step for step in steps if step >= least] or steps[-1:]
        if options.step or not enough:
            return None
        step = next((step for step in enough if step % 2 and step <= 2 * least), enough[0])
    elif options.step:
        frames = int(timing.frames / excess)
        if options.ticks or options.duration or frames < 2:
            return None
        return replace(plan, timing=replace(timing, ticks=frames * timing.step))
    else:
        step = unfreezing(least, plan.debris_period)
        if step >= timing.ticks:
            return None
    thinned = replace(timing, step=step)
    if options.duration:
        thinned = replace(thinned, fps=thinned.frames / options.duration)
    return None if options.duration and options.rate else replace(plan, timing=thinned)


def sacrifices(wanted: Plan, made: Plan) -> str:
    parts = []
    if made.scale != wanted.scale:
        parts.append(f"cell size ({wanted.scale.cell} px to {made.scale.cell} px)")
    if made.timing != wanted.timing:
        now = f"{made.timing.frames:,}, {counted(made.timing.step, 'generation')} apart"
        parts.append(f"frames ({wanted.timing.frames:,} to {now})")
    return " and ".join(parts)
