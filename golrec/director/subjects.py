"""Which cells deserve to be seen, for each kind of pattern."""

from golrec.analysis.findings import SETTLING, Findings, Kind
from golrec.director import framing
from golrec.director.plan import Camera
from golrec.director.rehearsal import Rehearsal, tracking
from golrec.life.world import State, World
from golrec.scene.options import Options
from golrec.util.geometry import Box, ceil_div, union

_WAITS = (2, 6, 10, 14)  # generations; no ship covers a cell after each of them
_WAKE = 60  # cells of a puffer's trail that a following camera keeps in view


def gun_view(state: State, found: Findings, options: Options) -> Box:
    """The machine, and its stream for a few ships' length."""
    world, period = World(state), found.period or 1
    world.advance(found.onset)
    home = _machine(world, state.body.bounds() or Box(0, 0, 1, 1))
    reach = min(max(20, period * 3 // 4), max(32, home.side // 2))
    limit = home.grown(max(reach, home.side // 8))
    world.advance(4 * limit.side)
    seen = None
    for _ in range(0, period, stride := ceil_div(period, 16)):
        seen = union(seen, world.state().body.cells().within(limit).bounds())
        world.advance(stride)
    view = framing.with_margin(seen or home, options)
    return view.intersection(limit) if options.margin is None else view


def _machine(running: World, whole: Box) -> Box:
    """The pattern's bounds, unless most of them is a long stream or the makings of the gun."""
    fixed = running.state().body.cells().within(whole.grown(8))
    for wait in _WAITS:
        running.advance(wait)
        fixed = fixed.picked(fixed.among(running.state().body.cells()))
    parts = fixed.bounds()
    machine = parts and parts.grown(6 + parts.side // 8)
    return machine if machine and 2 * machine.side < whole.side else whole


def front_and_wake(state: State, found: Findings, camera: Camera) -> Box:
    """What a camera that moves with a puffer should hold."""
    dx, dy = camera.shift(state.generation)
    front = (state.body.bounds() or camera.box).moved(-int(dx), -int(dy)).grown(12)
    vx, vy = found.velocity or (0, 0)
    speed = max(abs(vx), abs(vy))
    return front.union(front.moved(-_WAKE * vx // speed, -_WAKE * vy // speed))


def of_run(state: State, found: Findings, seen: Rehearsal, end: int) -> Box | None:
    """Where things happen in a run that stops before the generation `end`."""
    everything, action = seen.everything, seen.action
    if found.kind in (Kind.SPACESHIP, Kind.RAKE) or not (everything and action and found.escapes):
        return everything
    if found.kind == Kind.PUFFER and found.velocity and found.period:
        front = state.body.bounds() or action
        flight = Camera.gliding(front.grown(8), state.generation, found.velocity, found.period)
        action = action.union(flight.box_at(end))
    settles = found.kind in SETTLING and end > state.generation + found.onset
    # A front that is still advancing is ahead of where cells have had time to stay.
    action = action.grown(3).union(found.debris) if settles else action.grown(10)
    enough = 0.95 if found.kind == Kind.GROWTH else 0.75
    if found.kind not in SETTLING and seen.share_of_action < enough:
        return everything
    # Ships that have not got far are cheap to keep.
    near = action.grown(max(5, action.side // 10))
    return everything if near.contains(everything) else action.intersection(everything)


def followed(opening: State, seen: Rehearsal) -> Camera:
    """A camera that drifts with the action, from where that is in the first frame."""
    first, bounds = seen.track[0][1], opening.body.bounds()
    if bounds and seen.action and bounds.intersection(seen.action).area:
        first = bounds.intersection(seen.action)
    return tracking([(opening.generation - 1, first), *seen.track])
