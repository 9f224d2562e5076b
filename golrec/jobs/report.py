"""What an export made, as data and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Production
from golrec.util.text import byte_size, counted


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
    timing, scale = plan.timing, plan.scale
    first = plan.camera.box_at(plan.start)
    after = plan.camera.box_at(plan.start + timing.frames * timing.step)
    if timing.frames == 1:
        span = f"generation {plan.start}"
    elif loops:
        span = f"loops from generation {plan.start}"
    else:
        span = f"generations {plan.start} to {plan.start + (timing.frames - 1) * timing.step}"
    parts = [span, counted(timing.frames, "frame")]
    parts += [f"{timing.step:,} generations a frame"] if timing.step > 1 else []
    parts += [f"{scale.zoom}x{scale.zoom} cells a pixel"] if scale.zoom > 1 else []
    parts.append(" + ".join(map(byte_size, sizes.values())))
    return Report(
        start=plan.start,
        ticks=timing.ticks,
        step=timing.step,
        frames=timing.frames,
        fps=int(timing.fps) if timing.fps.denominator == 1 else float(timing.fps),
        view=(first.x, first.y, first.width, first.height),
        cell=scale.cell if scale.zoom == 1 else 1 / scale.zoom,
        loop=loops,
        velocity=(after.x - first.x, after.y - first.y),
        outputs=[{"path": str(path), "bytes": size} for path, size in sizes.items()],
        summary=(f"{plan.subject}: " if plan.subject else "") + ", ".join(parts),
    )


def notes_on(plan: Plan, production: Production, outputs: Sequence[Output]) -> Iterator[str]:
    """Where the outputs are not quite what their options suggest."""
    options, kinds = production.look.options, {output.kind for output in outputs}
    media = {FORMATS[kind].in_pixels for kind in kinds}
    if False in media and (zoom := production.console.zoom * plan.scale.zoom) > 1:
        yield f"the terminal shows {zoom}x{zoom} cells a dot; see --term, --glyphs and --view"
    if True in media and options.width and production.canvas.area.width < 0.85 * options.width:
        yield f"whole cells fill only {production.canvas.area.width} of the {options.width} pixels"
    if plan.meant_to_loop and plan.timing.fps > 50 and kinds & {"gif", "apng", "webp"}:
        yield "browsers show at most 50 frames a second, so phases of the loop are dropped"
