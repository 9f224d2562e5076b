"""Notes on an export, wherever its outputs are not quite what the options suggest."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from golrec.director.plan import Plan
from golrec.exporters import BROWSER_RATE, Output
from golrec.exporters.base import Setup
from golrec.life.quadtree import aligned
from golrec.life.source import Generation
from golrec.life.world import World
from golrec.render.figure import Figure
from golrec.render.pixels.cells import CORNERS_FROM, COUNTS_FROM, PixelCells
from golrec.scene.content import Content
from golrec.scene.marks import Mark, On
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment, Panel
from golrec.util.origins import Origin
from golrec.util.text import counted, excerpt

_FULL_ENOUGH = 0.85  # of a picture's side
_NEAR_AN_ARROW = 3  # cells
_FINEST_LOOK = 256  # dots across a mark's box
_OUT_OF_VIEW = "never comes into the view"


def notes_on(
    content: Content, plan: Plan, panels: Sequence[Panel], setup: Setup, outputs: Sequence[Output]
) -> Iterator[str]:
    formats = [output.format for output in outputs]
    timeline, scene = panels[0].timeline, content.scene
    if setup.in_pixels and not content.is_grid:
        yield from _on_filling(scene, setup.in_pixels)
    if len(content.panels) > 1 and any(o.format.in_pixels and o.kind != "svg" for o in outputs):
        yield from _on_colors(setup, content)
    by_world = [
        [*_on_a_world(world.scene, panels, number, content.panels_per_world, setup)]
        for number, world in enumerate(content.panels)
    ]
    counts = Counter(chain(*by_world))
    yield from dict.fromkeys(
        note if counts[note] == len(by_world) else f"{world.label}: {note}"
        for world, notes in zip(content.panels, by_world, strict=True)
        for note in notes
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


def _on_a_world(
    scene: Scene, panels: Sequence[Panel], world: int, count: int, setup: Setup
) -> Iterator[str]:
    """Yield the notes on one of the worlds, of which each is shown in `count` panels."""
    first = world * count
    if setup.in_characters:
        yield from _on_terminals(scene, panels[first], setup, first)
    if setup.in_pixels:
        yield from _on_pictures(panels[first])
    rule = panels[first].pattern.rule
    if scene.has_envelopes and rule.has_own_states and len(rule.live_states) == 1:
        yield "an envelope is where state 1 has been, and the rule's other states cover it"
    if scene.all_marks:
        if panels[first].timeline.frames > 1 or not scene.shot:
            yield from _on_marks(scene, panels[first : first + count], setup, first)
        yield from _on_labels(setup, panels[first], first)


def _on_colors(setup: Setup, content: Content) -> Iterator[str]:
    if layers := setup.canvas.short_of_colors:
        worlds = {layer.number // content.panels_per_world for layer in layers}
        yield (
            f"a picture has 255 colours, so in {counted(len(worlds), 'panel')} some are only the "
            "nearest that it has; an SVG has them all, and --no-grid needs fewer"
        )


def _on_terminals(scene: Scene, panel: Panel, setup: Setup, number: int) -> Iterator[str]:
    cells = setup.text_figure.cell_layers[number]
    size = min(cells.grid(stop).cells_per_dot for stop in panel.camera_stops)
    if scene.look.counts and scene.terminal.colors == "none" and scene.terminal.glyphs != "block":
        yield "without colours, a count hides whether its cell is alive; --glyphs block shows both"
    if scene.terminal.colors == "none" and scene.has_tints:
        yield "without colours, a terminal leaves out envelopes and tints"
    if scene.inset:
        yield "a terminal leaves out the insets"
    if size > 1:
        lost = ", and so no counts" if scene.look.counts else ""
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
    if panel.look.shape in ("rounded", "circle") and closest < CORNERS_FROM:
        yield f"--shape needs cells of {CORNERS_FROM} pixels; narrow the --view, or raise --cell"
    if panel.look.fates and closest < 1:
        yield "--fates cannot show where cells share a pixel; narrow the --view"


def _on_labels(setup: Setup, panel: Panel, number: int) -> Iterator[str]:
    """Note the labels that are cut off or cover another, where a segment begins."""
    from golrec.render.marks import MarksLayer

    starts = (segment.opening for segment in panel.timeline.segments)
    moments = [sighting.moment for sighting in panel.sightings] or [*starts]
    layers: list[object] = [*(setup.in_pixels.layers if setup.in_pixels else ())]
    layers += setup.in_characters.layers if setup.in_characters else ()
    own = [each for each in layers if isinstance(each, MarksLayer) and each.number == number]
    misfits = (text for layer in own for moment in moments for text in layer.misfits(moment))
    if texts := [*dict.fromkeys(misfits)]:
        others = f", nor for {counted(len(texts) - 1, 'other')}" if len(texts) > 1 else ""
        advice = "shorten the text, or make the picture larger"
        yield f"there is no room for the label {excerpt(texts[0])}{others}; {advice}"


def _on_marks(scene: Scene, panels: Sequence[Panel], setup: Setup, first: int) -> Iterator[str]:
    """Note the marks that never show, or never have a live cell to point at."""
    faults = {mark: _never_there(mark.on) if mark.on else _OUT_OF_VIEW for mark in scene.all_marks}
    for mark in _seen_as_tints(panels, setup, first):
        faults.pop(mark, None)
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
    for keys, mark in scene.marks_by_keys():
        if mark in faults:
            yield f"{Origin(keys=keys)} {faults[mark]}"


def _seen_as_tints(panels: Sequence[Panel], setup: Setup, first: int) -> Iterator[Mark]:
    """Yield the marks whose tints show at a segment's end, though their cells may not be there."""
    for number, panel in enumerate(panels, first):
        for segment in panel.timeline.segments:
            moment, marks = segment.closing, [mark for mark in segment.marks if mark.is_tint]
            tints = (tint for tint in moment.tints if tint.mark)
            for mark, tint in zip(marks, tints, strict=False):
                if tint.dots(setup.windows(number, moment)[0], moment.generation).any():
                    yield mark.as_written


def _never_there(on: On) -> str:
    if on.box:
        return f"never shows: no object has a cell in {on}; for any cells, give that as its box"
    if on.cell:
        return "never shows: at its first generation there is no object, or none near the view"
    return f"never shows: it is on {on}, which is never there, or far from the view"


def _is_bare(mark: Mark, world: Generation) -> bool:
    """Whether a mark's box holds no cell, or none is near its arrow."""
    box = mark.boxed_cells or (mark.arrow and mark.cells and mark.cells.grown(_NEAR_AN_ARROW))
    if not box or mark.when is not None:
        return False
    zoom = 1 << (box.side // _FINEST_LOOK).bit_length()
    return not world.density(aligned(box, zoom), zoom).any()


def _moments_with(
    panel: Panel, marks: Collection[Mark]
) -> Iterator[tuple[Moment, Generation | None]]:
    """Yield the moments in which any of the marks may show, with their targets found."""
    for moment, _ in panel.sightings:
        yield moment._replace(marks=tuple(mark for mark in moment.marks if mark.on)), None
    source = None
    for moment, _ in chain.from_iterable(panel.timeline.segments):
        if not marks:
            return
        if wanted := tuple(mark for mark in moment.marks if mark.as_written in marks):
            source, moment = source or panel.open_source(True), moment._replace(marks=wanted)
            cells = source.at(moment.generation)
            if panel.tracker and isinstance(cells, World) and any(mark.on for mark in wanted):
                moment = panel.tracker(cells.pattern(), moment)
            yield moment, cells
