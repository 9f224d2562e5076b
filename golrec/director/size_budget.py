"""Making a run cheaper in bytes: cell size goes first, frames second."""

from dataclasses import replace
from math import ceil

from golrec.director.plan import Run, Scale
from golrec.director.timing import coprime_step, shows_motion
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.util.text import counted

# Size grows with the cell's side, or with its area. Guessing high would give up too much.
_SIDE_TO_SIZE = 0.6


def smaller_cells(run: Run, camera: CameraOptions, excess: float) -> Run | None:
    cell = run.framing.scale.pixels_per_dot
    if cell == 1 or camera.cell or camera.width or camera.height:
        return None
    scale = Scale(max(1, min(cell - 1, round(cell / excess**_SIDE_TO_SIZE))))
    return replace(run, framing=run.framing._replace(scale=scale))


def fewer_frames(run: Run, time: TimeOptions, excess: float, debris_period: int) -> Run | None:
    timing = run.timing
    least = ceil(timing.step * excess)
    if run.loop:
        lap = timing.frames * timing.step
        divisors = (lap // frames for frames in range(1, timing.frames) if lap % frames == 0)
        steps = sorted(s for s in divisors if shows_motion(s, run.loop.period))
        enough = [step for step in steps if step >= least] or steps[-1:]
        if time.step or not enough:
            return None
        step = next((step for step in enough if step % 2 and step <= 2 * least), enough[0])
    elif time.step:
        frames = int(timing.frames / excess)
        if time.ticks or time.duration or frames < 2:
            return None
        return replace(run, timing=replace(timing, ticks=frames * timing.step))
    else:
        step = coprime_step(least, debris_period)
        if step >= timing.ticks:
            return None
    thinned = replace(timing, step=step)
    if time.duration:
        thinned = replace(thinned, fps=thinned.frames / time.duration)
    return None if time.duration and time.rate else replace(run, timing=thinned)


def sacrifices(wanted: Run, made: Run) -> str:
    parts = []
    before, after = (run.framing.scale.pixels_per_dot for run in (wanted, made))
    if before != after:
        parts.append(f"cell size ({before} px to {after} px)")
    if made.timing != wanted.timing:
        now = f"{made.timing.frames:,}, {counted(made.timing.step, 'generation')} apart"
        parts.append(f"frames ({wanted.timing.frames:,} to {now})")
    return " and ".join(parts)
