"""What an export made, as data and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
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
    timeline, timing, opening = plan.timeline, plan.run.timing, plan.timeline.opening
    last = timeline.passages[-1]
    first, after = opening.camera.box, last.moment(last.numbers[-1] + last.numbers.step).camera.box
    scale, is_still = timeline.picture.scale(opening.camera), timeline.frames == 1
    rates = {1 / passage.frame_seconds for passage in timeline.passages}
    fps = rates.pop() if len(rates) == 1 else timing.fps
    sizes_in_words = " + ".join(map(byte_size, sizes.values()))
    summary = ", ".join([*_in_words(plan, loops), sizes_in_words])
    return Report(
        start=opening.generation if is_still else plan.run.start,
        ticks=1 if is_still and timing.frames > 1 else timing.ticks,
        step=timing.step,
        frames=timeline.frames,
        fps=_plain(fps),
        view=(first.x, first.y, first.width, first.height),
        cell=_plain(scale),
        loop=loops,
        velocity=(after.center[0] - first.center[0], after.center[1] - first.center[1]),
        outputs=[{"path": str(path), "bytes": size} for path, size in sizes.items()],
        summary=(f"{plan.subject}: " if plan.subject else "") + summary,
    )


def _plain(number: Fraction) -> float:
    return int(number) if number.denominator == 1 else float(number)


def _in_words(plan: Plan, loops: bool) -> Iterator[str]:
    timeline, first = plan.timeline, plan.timeline.opening.generation
    ends = [p.moment(p.numbers[end]).generation for p in timeline.passages for end in (0, -1)]
    farthest = max(ends, key=lambda generation: abs(generation - first))
    if farthest == first:
        yield f"generation {first}"
    elif loops and not timeline.goes_back:
        yield f"loops from generation {first}"
    else:
        yield f"generations {first} to {farthest}" + " and back" * (ends[-1] != farthest)
    yield counted(timeline.frames, "frame")
    steps = {abs(passage.generations.step) for passage in timeline.passages}
    if len(steps) == 1 and (step := steps.pop()) > 1:
        yield f"{step:,} generations a frame"
    scales = [timeline.picture.scale(rest) for rest in timeline.picture.rests]
    if (size := round(1 / min(scales))) > 1:
        yield "zooming out to " * (len(set(scales)) > 1) + f"{size}x{size} cells a pixel"
