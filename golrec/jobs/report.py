"""What an export made, as data and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
from golrec.exporters.base import Setup
from golrec.scene.timeline import Panel
from golrec.util.tables import ShownAsTable, Table
from golrec.util.text import byte_size, counted


@dataclass(frozen=True, repr=False)
class Report(ShownAsTable):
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
    panels: list[tuple[int, int, int, int]]
    insets: list[tuple[int, int, int, int]]
    outputs: list[dict[str, Any]]
    summary: str

    def table(self) -> Table:
        rows = [(output["path"], byte_size(output["bytes"])) for output in self.outputs]
        names = ("start", "ticks", "step", "frames", "fps", "view", "cell", "loop")
        rows += [(name, str(vars(self)[name])) for name in names]
        return Table(rows, above=self.summary)


def report_of(
    plan: Plan, panel: Panel, setup: Setup, subject: str, loops: bool, sizes: dict[Path, int]
) -> Report:
    timeline, timing, opening = panel.timeline, plan.timing, panel.timeline.opening
    last = timeline.segments[-1]
    first, after = opening.camera.box, last.moment(last.numbers[-1] + last.numbers.step).camera.box
    scale, is_still = panel.scale(opening.camera), timeline.frames == 1
    rates = {1 / segment.frame_seconds for segment in timeline.segments}
    fps = rates.pop() if len(rates) == 1 else timing.fps
    figure, strip = setup.in_pixels or setup.text_figure, setup.scene.figure.strip
    words = (
        [f"a strip of {counted(len(strip), 'generation')}"] if strip else _in_words(panel, loops)
    )
    summary = ", ".join(filter(None, [*words, " + ".join(map(byte_size, sizes.values()))]))
    boxes = [(x, y, w, h) for x, y, w, h in (layer.box for layer in figure.cell_layers)]
    return Report(
        start=opening.generation if is_still else plan.panels[0].start,
        ticks=1 if is_still and timing.frames > 1 else timing.ticks,
        step=timing.step,
        frames=timeline.frames,
        fps=_plain(fps),
        view=(first.x, first.y, first.width, first.height),
        cell=_plain(scale),
        loop=loops,
        velocity=(after.center[0] - first.center[0], after.center[1] - first.center[1]),
        panels=boxes[: len(plan.panels)],
        insets=boxes[len(plan.panels) :],
        outputs=[{"path": str(path), "bytes": size} for path, size in sizes.items()],
        summary=(f"{subject}: " if subject else "") + summary,
    )


def _plain(number: Fraction) -> float:
    return int(number) if number.denominator == 1 else float(number)


def _in_words(panel: Panel, loops: bool) -> Iterator[str]:
    timeline, first = panel.timeline, panel.timeline.opening.generation
    ends = [moment.generation for s in timeline.segments for moment in (s.opening, s.closing)]
    farthest = max(ends, key=lambda generation: abs(generation - first))
    if farthest == first:
        yield f"generation {first}"
    elif loops and not timeline.goes_back:
        yield f"loops from generation {first}"
    else:
        back = " and back" if ends[-1] != farthest else ""
        yield f"generations {first} to {farthest}{back}"
    yield counted(timeline.frames, "frame")
    steps = {abs(segment.generations.step) for segment in timeline.segments}
    if timeline.frames > 1 and len(steps) == 1 and (step := steps.pop()) > 1:
        yield f"{step:,} generations a frame"
    scales = panel.scales if timeline.frames > 1 else [panel.scale(timeline.opening.camera)]
    if (size := round(1 / min(scales))) > 1:
        zooming = "zooming out to " if len(set(scales)) > 1 else ""
        yield f"{zooming}{size}x{size} cells a pixel"
