"""Making a plan cheaper, to fit a budget of bytes: cell size goes first, frames second."""

from math import ceil, lcm

from golrec.analysis.loops import NoLoopError
from golrec.director.framing import Scale
from golrec.director.plan import PanelPlan, Plan
from golrec.director.timing import Timing, coprime_step, shows_motion
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.util.text import counted

# Size grows with the cell's side, or with its area. Guessing high would give up too much.
_SIDE_TO_SIZE = 0.6


def smaller_cells(plan: Plan, camera: CameraOptions, excess: float) -> Plan | None:
    if plan.scale.pixels_per_dot == 1 or camera.cell or camera.width or camera.height:
        return None
    return plan._replace(panels=tuple(_with_smaller_cells(panel, excess) for panel in plan.panels))


def _with_smaller_cells(panel: PanelPlan, excess: float) -> PanelPlan:
    cell = panel.framing.scale.pixels_per_dot
    smaller = Scale(max(1, min(cell - 1, round(cell / excess**_SIDE_TO_SIZE))))
    return panel._replace(framing=panel.framing._replace(scale=smaller))


def fewer_frames(plan: Plan, time: TimeOptions, excess: float) -> Plan | None:
    if not (timing := _thinned(plan, time, excess)):
        return None
    try:  # the trails of a loop need a later start at a larger step
        panels = [
            each._replace(start=each.study.start_of(each.loop, timing.step)) if each.loop else each
            for each in plan.panels
        ]
    except NoLoopError:
        if time.loop:
            return None
        panels = [each._replace(loop=None) for each in plan.panels]
    return plan._replace(timing=timing, panels=tuple(panels))


def _thinned(plan: Plan, time: TimeOptions, excess: float) -> Timing | None:
    timing = plan.timing
    least = ceil(timing.step * excess)
    if plan.loop:
        divisors = (timing.lap // n for n in range(1, timing.frames) if timing.lap % n == 0)
        steps = sorted(step for step in divisors if shows_motion(step, plan.loop.period))
        enough = [step for step in steps if step >= least] or steps[-1:]
        if time.step or not enough:
            return None
        step = next((step for step in enough if step % 2 and step <= 2 * least), enough[0])
    elif time.step:
        frames = int(timing.frames / excess)
        if time.ticks or time.duration or frames < 2:
            return None
        return timing._replace(ticks=frames * timing.step)
    else:
        debris_period = lcm(*(each.study.findings.final_period for each in plan.panels))
        step = coprime_step(least, debris_period)
        if step >= timing.ticks:
            return None
    thinned = timing._replace(step=step)
    if not time.duration:
        return thinned
    return None if time.rate else thinned._replace(fps=thinned.frames / time.duration)


def sacrifices(wanted: Plan, made: Plan) -> str:
    parts = []
    before, after = (plan.scale.pixels_per_dot for plan in (wanted, made))
    if before != after:
        parts.append(f"cell size ({before} px to {after} px)")
    if made.timing != wanted.timing:
        now = f"{made.timing.frames:,}, {counted(made.timing.step, 'generation')} apart"
        parts.append(f"frames ({wanted.timing.frames:,} to {now})")
    return " and ".join(parts)
