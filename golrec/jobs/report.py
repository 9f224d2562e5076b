"""What an export made, as data and in words, with notes where that is not quite what was asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
from golrec.exporters import BROWSER_RATE, Output
from golrec.exporters.base import Setup
from golrec.render.band import BandLayer
from golrec.render.pixels.cells import COUNTS_FROM
from golrec.scene.scene import Scene
from golrec.scene.timeline import Panel, Timeline
from golrec.util.geometry import Box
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


def report_of(
    plan: Plan, panel: Panel, subject: str, loops: bool, sizes: dict[Path, int]
) -> Report:
    timeline, timing, opening = panel.timeline, plan.timing, panel.timeline.opening
    last = timeline.segments[-1]
    first, after = opening.camera.box, last.moment(last.numbers[-1] + last.numbers.step).camera.box
    scale, is_still = panel.scale(opening.camera), timeline.frames == 1
    rates = {1 / segment.frame_seconds for segment in timeline.segments}
    fps = rates.pop() if len(rates) == 1 else timing.fps
    sizes_in_words = " + ".join(map(byte_size, sizes.values()))
    summary = ", ".join([*_in_words(panel, loops), sizes_in_words])
    return Report(
        start=opening.generation if is_still else plan.start,
        ticks=1 if is_still and timing.frames > 1 else timing.ticks,
        step=timing.step,
        frames=timeline.frames,
        fps=_plain(fps),
        view=(first.x, first.y, first.width, first.height),
        cell=_plain(scale),
        loop=loops,
        velocity=(after.center[0] - first.center[0], after.center[1] - first.center[1]),
        outputs=[{"path": str(path), "bytes": size} for path, size in sizes.items()],
        summary=(f"{subject}: " if subject else "") + summary,
    )


def _plain(number: Fraction) -> float:
    return int(number) if number.denominator == 1 else float(number)


def _in_words(panel: Panel, loops: bool) -> Iterator[str]:
    timeline, first = panel.timeline, panel.timeline.opening.generation
    ends = [p.moment(p.numbers[end]).generation for p in timeline.segments for end in (0, -1)]
    farthest = max(ends, key=lambda generation: abs(generation - first))
    if farthest == first:
        yield f"generation {first}"
    elif loops and not timeline.goes_back:
        yield f"loops from generation {first}"
    else:
        yield f"generations {first} to {farthest}" + " and back" * (ends[-1] != farthest)
    yield counted(timeline.frames, "frame")
    steps = {abs(segment.generations.step) for segment in timeline.segments}
    if len(steps) == 1 and (step := steps.pop()) > 1:
        yield f"{step:,} generations a frame"
    scales = panel.scales
    if (size := round(1 / min(scales))) > 1:
        yield "zooming out to " * (len(set(scales)) > 1) + f"{size}x{size} cells a pixel"


def notes_on(
    scene: Scene, plan: Plan, panel: Panel, setup: Setup, outputs: Sequence[Output]
) -> Iterator[str]:
    formats = [output.format for output in outputs]
    if not all(format.in_pixels for format in formats):
        yield from _on_terminals(scene, panel, setup)
    if any(format.in_pixels for format in formats):
        yield from _on_pictures(scene, panel, setup)
    timeline = panel.timeline
    too_fast = any(segment.frame_seconds * BROWSER_RATE < 1 for segment in timeline.segments)
    if too_fast and timeline.frames > 1 and any(format.fastest for format in formats):
        limit = f"browsers show at most {BROWSER_RATE} frames a second"
        if timeline.seconds * BROWSER_RATE < 2:
            yield f"{limit}, so this plays more slowly than asked"
        elif plan.loop:
            yield f"{limit}, so phases of the loop are dropped"
    if timeline.frames > 1 or not scene.shot:
        yield from _on_marks(scene, timeline)


def _on_terminals(scene: Scene, panel: Panel, setup: Setup) -> Iterator[str]:
    cells = setup.text_figure.cell_layers[0]
    size = min(cells.grid(stop).cells_per_dot for stop in panel.camera_stops)
    if scene.look.counts and scene.terminal.colors == "none" and scene.terminal.glyphs != "block":
        yield "without colours, a count hides whether its cell is alive; --glyphs block shows both"
    if size > 1:
        lost = ", and so no counts" * scene.look.counts
        yield f"the terminal shows {size}x{size} cells a dot{lost}; see --term, --glyphs and --view"


def _on_pictures(scene: Scene, panel: Panel, setup: Setup) -> Iterator[str]:
    figure = setup.figure
    bands = (layer.box.height for layer in figure.layers if isinstance(layer, BandLayer))
    filled, room = figure.cell_layers[0].box, Box(0, 0, figure.width, figure.height - sum(bands))
    fills_height = scene.camera.height and filled.height >= _FULL_ENOUGH * room.height
    if filled.width < _FULL_ENOUGH * room.width and not fills_height:
        yield f"whole cells fill only {filled.width} of the {room.width} pixels"
    closest = max(panel.scales)
    if scene.look.counts and closest < COUNTS_FROM:
        yield f"--counts needs cells of {COUNTS_FROM} pixels; narrow the --view, or raise --cell"
    if scene.look.fates and closest < 1:
        yield "--fates cannot show where cells share a pixel; narrow the --view"


def _on_marks(scene: Scene, timeline: Timeline) -> Iterator[str]:
    unseen = set(scene.all_marks)
    for moment, _ in (shown for segment in timeline.segments for shown in segment):
        if not unseen:
            return
        view = moment.camera.box.grown(1)
        for mark in moment.marks:
            if not (mark.box or mark.arrow) or (mark.cells or view).intersection(view).area:
                unseen.discard(mark._replace(since=0, shift=(0, 0)))  # as it was written
    shots = ((f"shot {number}: ", shot.mark) for number, shot in enumerate(scene.shot, 1))
    for owner, marks in (("", scene.mark), *shots):
        for number, mark in enumerate(marks, 1):
            if mark in unseen:
                yield f"{owner}mark {number} never comes into the view"
