"""Adjusting a plan: to fit a budget of bytes, or so that something is seen to move."""

from math import ceil

from golrec.analysis.extent import densest_cell, first_visible_change
from golrec.analysis.findings import GLIDER_PACE
from golrec.director.plan import Framing, Plan, Timing
from golrec.director.timing import coprime_step, shows_motion
from golrec.life.pattern import Pattern
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.util.errors import warn
from golrec.util.geometry import Box, ceil_div
from golrec.util.text import counted

# Making a run cheaper in bytes: cell size goes first, frames second.

# Size grows with the cell's side, or with its area. Guessing high would give up too much.
_SIDE_TO_SIZE = 0.6


def smaller_cells(plan: Plan, camera: CameraOptions, excess: float) -> Plan | None:
    if plan.scale.pixels_per_dot == 1 or camera.cell or camera.width or camera.height:
        return None
    panels = (panel._replace(framing=_smaller(panel.framing, excess)) for panel in plan.panels)
    return plan._replace(panels=tuple(panels))


def _smaller(framing: Framing, excess: float) -> Framing:
    cell = framing.scale.pixels_per_dot
    smaller = max(1, min(cell - 1, round(cell / excess**_SIDE_TO_SIZE)))
    return framing._replace(scale=framing.scale._replace(pixels_per_dot=smaller))


def fewer_frames(plan: Plan, time: TimeOptions, excess: float, debris_period: int) -> Timing | None:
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


# A larger step for a pattern whose changes are too small for the picture to show.

_NOTICEABLE = 4  # dots that a glider must cross in the run, for there to be no doubt
_FRAMES = 32  # in a run whose step was raised
_CLOSEUP = 320, 200  # cells


def with_visible_motion(
    timing: Timing, framing: Framing, opening: Pattern, time: TimeOptions
) -> Timing:
    view, size = framing.view, framing.scale.cells_per_dot
    if size == 1 or timing.ticks >= GLIDER_PACE * _NOTICEABLE * size or time.ticks or time.step:
        return timing
    needed = first_visible_change(opening, view, size, timing.ticks)
    if needed is None:
        crossing = 1 << view.side.bit_length()  # generations, at the speed of light
        closeup = Box(*densest_cell(opening), 1, 1).resized(*_CLOSEUP)
        warn(
            f"at {size}x{size} cells a pixel, little moves in the generations that golrec can "
            f"afford; wait for --step {crossing // _FRAMES} --ticks {2 * crossing}, "
            f"or look closer with --view {','.join(map(str, closeup))}"
        )
    if needed is None or needed <= timing.ticks:
        return timing
    frames = timing.frames if time.duration else _FRAMES
    step = max(timing.step, ceil_div(needed, frames))
    ticks = frames * step if time.duration else frames * step + 1
    return timing._replace(ticks=ticks, step=step)
