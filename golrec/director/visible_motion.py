"""A larger step for a pattern whose changes are too small for the picture to show."""

from dataclasses import replace

from golrec.analysis.extent import densest_cell, first_visible_change
from golrec.analysis.findings import GLIDER_PACE
from golrec.director.plan import Run
from golrec.life.pattern import Pattern
from golrec.scene.options import TimeOptions
from golrec.util.errors import warn
from golrec.util.geometry import Box, ceil_div

_NOTICEABLE = 4  # dots that a glider must cross in the run, for there to be no doubt
_FRAMES = 32  # in a run whose step was raised
_CLOSEUP = 320, 200  # cells


def with_visible_motion(run: Run, opening: Pattern, time: TimeOptions) -> Run:
    view, size, timing = run.framing.view, run.framing.scale.cells_per_dot, run.timing
    if size == 1 or timing.ticks >= GLIDER_PACE * _NOTICEABLE * size or time.ticks or time.step:
        return run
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
        return run
    frames = timing.frames if time.duration else _FRAMES
    step = max(timing.step, ceil_div(needed, frames))
    return replace(
        run, timing=replace(timing, ticks=frames * step + (not time.duration), step=step)
    )
