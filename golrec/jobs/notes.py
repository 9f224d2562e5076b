"""Notes on options that a job has no use for, or that its outputs do not quite meet."""

from collections.abc import Iterator, Sequence

from golrec.director.plan import Plan
from golrec.exporters import BROWSER_RATE, Output
from golrec.exporters.base import Setup
from golrec.render.counts import COUNTS_FROM
from golrec.scene.marks import Mark
from golrec.scene.scene import Scene

_FULL_ENOUGH = 0.85  # of a picture's side


def notes_on(scene: Scene, plan: Plan, setup: Setup, outputs: Sequence[Output]) -> Iterator[str]:
    formats = [output.format for output in outputs]
    if not all(format.in_pixels for format in formats):
        yield from _on_terminals(scene, plan, setup)
    if any(format.in_pixels for format in formats):
        yield from _on_pictures(scene, plan, setup)
    timeline = plan.timeline
    too_fast = any(passage.frame_seconds * BROWSER_RATE < 1 for passage in timeline.passages)
    if too_fast and timeline.frames > 1 and any(format.fastest for format in formats):
        limit = f"browsers show at most {BROWSER_RATE} frames a second"
        if timeline.seconds * BROWSER_RATE < 2:
            yield f"{limit}, so this plays more slowly than asked"
        elif plan.run.loop:
            yield f"{limit}, so phases of the loop are dropped"


def _on_terminals(scene: Scene, plan: Plan, setup: Setup) -> Iterator[str]:
    size = min(setup.console.fit(rest).cells_per_dot for rest in plan.timeline.picture.rests)
    if scene.look.counts and scene.terminal.colors == "none" and scene.terminal.glyphs != "block":
        yield "without colours, a count hides whether its cell is alive; --glyphs block shows both"
    if size > 1:
        lost = ", and so no counts" * scene.look.counts
        yield f"the terminal shows {size}x{size} cells a dot{lost}; see --term, --glyphs and --view"


def _on_pictures(scene: Scene, plan: Plan, setup: Setup) -> Iterator[str]:
    picture, layout = plan.timeline.picture, setup.canvas.layout
    filled, room = layout.area, layout.above_band
    fills_height = scene.camera.height and filled.height >= _FULL_ENOUGH * room.height
    if filled.width < _FULL_ENOUGH * room.width and not fills_height:
        yield f"whole cells fill only {filled.width} of the {room.width} pixels"
    closest = max(map(picture.scale, picture.rests))
    if scene.look.counts and closest < COUNTS_FROM:
        yield f"--counts needs cells of {COUNTS_FROM} pixels; narrow the --view, or raise --cell"
    if scene.look.fates and closest < 1:
        yield "--fates cannot show where cells share a pixel; narrow the --view"


def notes_on_marks(scene: Scene, seen: set[Mark]) -> Iterator[str]:
    shots = ((f"shot {number}: ", shot.mark) for number, shot in enumerate(scene.shot, 1))
    for owner, marks in (("", scene.mark), *shots):
        for number, mark in enumerate(marks, 1):
            if mark not in seen:
                yield f"{owner}mark {number} never comes into the view"
