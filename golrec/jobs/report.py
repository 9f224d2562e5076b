"""What an export made, as data and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
from golrec.exporters import BROWSER_RATE, Output
from golrec.exporters.base import Setup
from golrec.util.text import byte_size, counted

_FULL_ENOUGH = 0.85  # of a picture's side


@dataclass(frozen=True)
class Report:
    """What an export made. All but `summary` is what `--json` prints."""

    start: int
    ticks: int
    step: int
    frames: int
    fps: float
    view: tuple[int, int, int, int]
    cell: float
    loop: bool
    velocity: tuple[int, int]
    outputs: list[dict[str, Any]]
    summary: str


def report_of(plan: Plan, loops: bool, sizes: dict[Path, int]) -> Report:
    start, timing, track = plan.run.start, plan.run.timing, plan.run.framing.track
    pixels, cells = plan.run.framing.scale
    first = track.at(start).box
    after = track.at(start + timing.frames * timing.step).box
    if timing.frames == 1:
        span = f"generation {start}"
    elif loops:
        span = f"loops from generation {start}"
    else:
        span = f"generations {start} to {start + (timing.frames - 1) * timing.step}"
    parts = [span, counted(timing.frames, "frame")]
    parts += [f"{timing.step:,} generations a frame"] if timing.step > 1 else []
    parts += [f"{cells}x{cells} cells a pixel"] if cells > 1 else []
    parts.append(" + ".join(map(byte_size, sizes.values())))
    return Report(
        start=start,
        ticks=timing.ticks,
        step=timing.step,
        frames=timing.frames,
        fps=int(timing.fps) if timing.fps.denominator == 1 else float(timing.fps),
        view=(first.x, first.y, first.width, first.height),
        cell=pixels if cells == 1 else 1 / cells,
        loop=loops,
        velocity=(after.x - first.x, after.y - first.y),
        outputs=[{"path": str(path), "bytes": size} for path, size in sizes.items()],
        summary=(f"{plan.subject}: " if plan.subject else "") + ", ".join(parts),
    )


def notes_on(plan: Plan, setup: Setup, outputs: Sequence[Output]) -> Iterator[str]:
    """Where the outputs are not quite what their options suggest."""
    formats = [output.format for output in outputs]
    if (
        not all(format.in_pixels for format in formats)
        and (size := setup.console.cells_per_dot) > 1
    ):
        yield f"the terminal shows {size}x{size} cells a dot; see --term, --glyphs and --view"
    if any(format.in_pixels for format in formats):
        filled, width = setup.canvas.layout.area.width, setup.canvas.width
        if filled < _FULL_ENOUGH * width:
            yield f"whole cells fill only {filled} of the {width} pixels"
    timing = plan.run.timing
    if timing.frames > 1 and any(f.fastest and timing.fps > f.fastest for f in formats):
        limit = f"browsers show at most {BROWSER_RATE} frames a second"
        if timing.frames * BROWSER_RATE < 2 * timing.fps:
            yield f"{limit}, so this plays more slowly than asked"
        elif plan.run.loop:
            yield f"{limit}, so phases of the loop are dropped"
