"""What an export made, as data and in words, with notes where that is not quite what was asked."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

from golrec.director.plan import Plan
from golrec.exporters import BROWSER_RATE, Output
from golrec.exporters.base import Setup
from golrec.life.history import History
from golrec.life.quadtree import aligned
from golrec.life.world import World
from golrec.render.figure import Figure
from golrec.render.labels import MarksLayer
from golrec.render.pixels.cells import COUNTS_FROM, PixelCells
from golrec.render.text.cells import GlyphCells
from golrec.scene.content import Content
from golrec.scene.marks import Mark, On
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment, Panel
from golrec.util.text import byte_size, counted, excerpt

_FULL_ENOUGH = 0.85  # of a picture's side
_NEAR_AN_ARROW = 3  # cells
_FINEST_LOOK = 256  # dots across a mark's box
_OUT_OF_VIEW = "never comes into the view"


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
    panels: list[tuple[int, int, int, int]]
    outputs: list[dict[str, Any]]
    summary: str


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
    sizes_in_words = " + ".join(map(byte_size, sizes.values()))
    parts = (
        [f"a strip of {counted(len(strip), 'generation')}"] if strip else _in_words(panel, loops)
    )
    summary = ", ".join([*parts, sizes_in_words])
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
        panels=[(x, y, w, h) for x, y, w, h in (layer.box for layer in figure.cell_layers)],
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
    scales = panel.scales if timeline.frames > 1 else [panel.scale(timeline.opening.camera)]
    if (size := round(1 / min(scales))) > 1:
        yield "zooming out to " * (len(set(scales)) > 1) + f"{size}x{size} cells a pixel"


def notes_on(
    content: Content, plan: Plan, panels: Sequence[Panel], setup: Setup, outputs: Sequence[Output]
) -> Iterator[str]:
    """Yield a note wherever the outputs are not quite what the options suggest."""
    formats = [output.format for output in outputs]
    timeline, scene = panels[0].timeline, content.scene
    if setup.in_pixels and not content.is_grid:
        yield from _on_filling(scene, setup.in_pixels)
    each = len(panels) // len(content.panels)  # a strip has several for one world
    notes = []
    for number, world in enumerate(content.panels):
        own, found = panels[number * each : (number + 1) * each], list[str]()
        if setup.in_characters:
            found += _on_terminals(
                world.scene, own[0], setup.in_characters.cell_layers[number * each]
            )
        if setup.in_pixels:
            found += _on_pictures(own[0])
        if timeline.frames > 1 or not scene.shot:
            found += _on_marks(world.scene, own)
        found += _on_labels(setup, own[0], number * each) if world.scene.all_marks else ()
        notes += [(note, number) for note in found]
    counts = Counter(note for note, _ in notes)
    yield from dict.fromkeys(
        note if counts[note] == len(content.panels) else f"{content.label_of(number)}: {note}"
        for note, number in notes
    )
    is_still = all(format.is_still for format in formats)
    if scene.figure.chart and is_still and scene.time.time is None and not scene.figure.strip:
        yield "a still shows the chart before its lines have grown; --time shows a later frame"
    too_fast = any(segment.frame_seconds * BROWSER_RATE < 1 for segment in timeline.segments)
    if too_fast and timeline.frames > 1 and any(format.fastest for format in formats):
        limit = f"browsers show at most {BROWSER_RATE} frames a second"
        if timeline.seconds * BROWSER_RATE < 2:
            yield f"{limit}, so this plays more slowly than asked"
        elif plan.loop:
            yield f"{limit}, so phases of the loop are dropped"


def _on_terminals(scene: Scene, panel: Panel, cells: GlyphCells) -> Iterator[str]:
    size = min(cells.grid(stop).cells_per_dot for stop in panel.camera_stops)
    if scene.look.counts and scene.terminal.colors == "none" and scene.terminal.glyphs != "block":
        yield "without colours, a count hides whether its cell is alive; --glyphs block shows both"
    if size > 1:
        lost = ", and so no counts" * scene.look.counts
        yield f"the terminal shows {size}x{size} cells a dot{lost}; see --term, --glyphs and --view"


def _on_filling(scene: Scene, figure: Figure[PixelCells]) -> Iterator[str]:
    filled, width = figure.cell_layers[0].box, figure.width
    below = (layer.box.y for layer in figure.layers if layer.box.y >= filled.bottom)
    height = min(below, default=figure.height)
    fills_height = scene.camera.height and filled.height >= _FULL_ENOUGH * height
    if scene.camera.width and filled.width < _FULL_ENOUGH * width and not fills_height:
        yield f"whole cells fill only {filled.width} of the {width} pixels"


def _on_pictures(panel: Panel) -> Iterator[str]:
    closest = max(panel.scales)
    if panel.look.counts and closest < COUNTS_FROM:
        yield f"--counts needs cells of {COUNTS_FROM} pixels; narrow the --view, or raise --cell"
    if panel.look.fates and closest < 1:
        yield "--fates cannot show where cells share a pixel; narrow the --view"


def _on_labels(setup: Setup, panel: Panel, number: int) -> Iterator[str]:
    """Note the labels that are cut off or cover another, where a segment begins."""
    starts = (segment.moment(segment.numbers[0]) for segment in panel.timeline.segments)
    moments = [sighting.moment for sighting in panel.sightings] or [*starts]
    layers: list[object] = [*(setup.in_pixels.layers if setup.in_pixels else ())]
    layers += setup.in_characters.layers if setup.in_characters else ()
    own = [each for each in layers if isinstance(each, MarksLayer) and each.number == number]
    misfits = (text for layer in own for moment in moments for text in layer.misfits(moment))
    if texts := [*dict.fromkeys(misfits)]:
        others = f", nor for {counted(len(texts) - 1, 'other')}" * (len(texts) > 1)
        advice = "shorten the text, or make the picture larger"
        yield f"there is no room for the label {excerpt(texts[0])}{others}; {advice}"


def _on_marks(scene: Scene, panels: Sequence[Panel]) -> Iterator[str]:
    """Note the marks that never show, or never have a live cell to point at."""
    faults = {mark: _never_there(mark.on) if mark.on else _OUT_OF_VIEW for mark in scene.all_marks}
    for moment, world in chain.from_iterable(_moments_with(panel, faults) for panel in panels):
        view = moment.camera.box.grown(1)
        for mark in moment.marks:
            places = [outline.touched for outline in mark.found] or [mark.cells or view]
            is_placed = mark.box or mark.arrow or mark.on
            if (written := mark.as_written) not in faults:
                continue
            if is_placed and not any(place.intersection(view).area for place in places):
                faults[written] = _OUT_OF_VIEW if mark.on else faults[written]
            elif world and not scene.look.counts and not scene.look.fates and _is_bare(mark, world):
                faults[written] = "points at cells that are empty whenever it shows"
            else:
                del faults[written]
    shots = ((f"shot {number}: ", shot.mark) for number, shot in enumerate(scene.shot, 1))
    for owner, marks in (("", scene.mark), *shots):
        for number, mark in enumerate(marks, 1):
            if mark in faults:
                yield f"{owner}mark {number} {faults[mark]}"


def _never_there(on: On) -> str:
    if on.cell:
        return "never shows: at its first generation there is no object, or none near the view"
    return f"never shows: it is on {on}, which is never there, or far from the view"


def _is_bare(mark: Mark, world: World) -> bool:
    """Whether a mark's box holds no cell, or none is near its arrow."""
    box = mark.boxed_cells or (mark.arrow and mark.cells and mark.cells.grown(_NEAR_AN_ARROW))
    if not box:
        return False
    zoom = 1 << (box.side // _FINEST_LOOK).bit_length()
    return not world.density(aligned(box, zoom), zoom).any()


def _moments_with(panel: Panel, marks: Collection[Mark]) -> Iterator[tuple[Moment, World | None]]:
    """Yield the moments in which any of the marks may show, with their targets found."""
    for moment, _ in panel.sightings:
        yield moment._replace(marks=tuple(mark for mark in moment.marks if mark.on)), None
    history = None
    for moment, _ in chain.from_iterable(panel.timeline.segments):
        if not marks:
            return
        if wanted := tuple(mark for mark in moment.marks if mark.as_written in marks):
            history, moment = history or History(panel.origin), moment._replace(marks=wanted)
            history.seek(moment.generation)
            if panel.tracker and any(mark.on for mark in wanted):
                moment = panel.tracker(history.world.pattern(), moment)
            yield moment, history.world
