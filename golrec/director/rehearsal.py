"""Running through the frames before they are drawn, to see where the camera must look."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor, inf

from golrec.analysis.survey import COMPARABLE_CELLS
from golrec.director.plan import Camera, Timing
from golrec.life.cells import Cells
from golrec.life.world import State, World
from golrec.util import progress
from golrec.util.geometry import Box, ceil_div, union

# After this many generations no common ship overlaps its earlier self, while debris does
# and chaos does by chance. So the overlap shows where things happen, without what escapes.
_SHIPS_LEAVE = 16
_MOST_SAMPLES = 120
_WAYPOINTS = 8


@dataclass
class Rehearsal:
    frames: int = 0  # fewer than were asked for, if the work ran out
    everything: Box | None = None
    action: Box | None = None
    share_of_action: float = 1  # of the last sample's cells, how many lie in `action`
    track: list[tuple[int, Box]] = field(default_factory=list)  # the action, by generation


def rehearse(
    state: State, timing: Timing, camera: Camera | None = None, work: float = inf
) -> Rehearsal:
    """With a `camera`, `everything` is measured as if it stood still."""
    world, result = World(state, timing.ticks), Rehearsal()
    first = state.body.bounds()
    gap = ceil_div(_SHIPS_LEAVE, timing.step)
    every = max(gap, ceil_div(timing.frames, _MOST_SAMPLES))
    earlier: Cells | None = None
    arriving = None
    with progress.task("Framing", timing.frames, lambda: result.frames):
        while result.frames < timing.frames and world.work <= work:
            world.advance(timing.step if result.frames else 0)
            frame, result.frames = result.frames, result.frames + 1
            bounds = world.bounds()
            if bounds and camera:
                dx, dy = camera.shift(world.generation)
                bounds = bounds.moved(-floor(dx), -floor(dy)).union(
                    bounds.moved(-ceil(dx), -ceil(dy))
                )
            result.everything = union(result.everything, bounds)
            if frame == gap and first and bounds:
                arriving = first, bounds
            if not bounds or frame % every not in (0, gap % every):
                continue
            if world.population > COMPARABLE_CELLS or max(map(abs, bounds)) > 1 << 58 or camera:
                result.action, earlier = union(result.action, bounds), None
                result.track.append((world.generation, bounds))
                continue
            cells = world.state().body.cells()
            if earlier and frame % every == gap % every:
                _note_action(result, world.generation, cells, cells.picked(cells.among(earlier)))
            earlier = cells if frame % every == 0 else None
    if result.action and arriving:
        result.action = _with_arrivals(result.action, *arriving)
    return result


def _with_arrivals(action: Box, first: Box, later: Box) -> Box:
    """Out to each edge of the first frame, except those that are already on their way out."""
    return action.union(
        Box.from_edges(
            first.x if later.x >= first.x else action.x,
            first.y if later.y >= first.y else action.y,
            first.right if later.right <= first.right else action.right,
            first.bottom if later.bottom <= first.bottom else action.bottom,
        )
    )


def _note_action(result: Rehearsal, generation: int, cells: Cells, staying: Cells) -> None:
    result.action = union(result.action, staying.bounds())
    if result.action:
        result.share_of_action = cells.within(result.action).population / cells.population
    if where := staying.bounds() or cells.bounds():
        result.track.append((generation, where))


def tracking(track: list[tuple[int, Box]]) -> Camera:
    """A camera that drifts calmly with the action and never loses any of it."""
    stops = sorted({round(i * (len(track) - 1) / _WAYPOINTS) for i in range(_WAYPOINTS + 1)})
    reach = len(track) // _WAYPOINTS
    path = []
    for stop in stops:
        near = min(reach, stop, len(track) - 1 - stop)
        centers = [box.center for _, box in track[stop - near : stop + near + 1]]
        x, y = (Fraction(sum(axis), len(centers)) for axis in zip(*centers, strict=True))
        path.append((track[stop][0], x, y))
    still = Camera(Box(0, 0, 0, 0), tuple(path))
    seen = [box.moved(*(-floor(d) for d in still.shift(generation))) for generation, box in track]
    needed = seen[0]
    for box in seen:
        needed = needed.union(box)
    return Camera(needed.grown(1), still.path) if len(path) > 1 else Camera(track[0][1])
