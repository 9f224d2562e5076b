"""A larger step for a pattern whose changes are too small for the picture to show."""

from dataclasses import replace

from golrec.analysis.visible_change import first_visible_change
from golrec.director.plan import Run
from golrec.life.world import State
from golrec.scene.options import TimeOptions
from golrec.util.errors import warn
from golrec.util.geometry import Box

_SLOWEST_SHIP = 4  # generations a cell
_NOTICEABLE = 4  # dots that such a ship must cross in the run, for there to be no doubt
_FRAMES = 32  # at least, in a run whose step was raised
_CLOSEUP = 320, 200  # cells


def with_visible_motion(run: Run, opening: State, time: TimeOptions) -> Run:
    view, size, timing = run.framing.view, run.framing.scale.cells_per_dot, run.timing
    if size == 1 or timing.ticks >= _SLOWEST_SHIP * _NOTICEABLE * size or time.ticks or time.step:
        return run
    reached, shows = first_visible_change(opening, view, size, timing.ticks)
    if reached <= timing.ticks and shows:
        return run
    frames = timing.frames if time.duration else _FRAMES
    step = max(timing.step, reached // frames)
    if not shows:
        larger = max(4 * step, size * _SLOWEST_SHIP)
        closeup = Box(*view.center, 1, 1).resized(*_CLOSEUP)
        warn(
            f"at {size}x{size} cells a pixel little will be seen to move; give a larger --step, "
            f"such as {larger}, or a closer --view, such as {','.join(map(str, closeup))}"
        )
    if step == timing.step:
        return run
    return replace(run, timing=replace(timing, ticks=(frames - 1) * step + 1, step=step))
