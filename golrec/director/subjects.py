"""Which cells deserve to be seen, for each kind of pattern."""

from fractions import Fraction
from functools import reduce

from golrec.analysis.extent import Extent
from golrec.analysis.findings import SETTLING, Findings, Kind
from golrec.analysis.gun_extent import measure_gun
from golrec.director import framing
from golrec.director.plan import Subject
from golrec.life.world import State
from golrec.scene.camera import Camera, Track, Waypoint
from golrec.scene.options import CameraOptions
from golrec.util.geometry import Box

NOWHERE = Box(0, 0, 1, 1)  # stands for the bounds of an empty pattern

# In cells:
_WAKE = 60  # of a puffer's trail, that a following camera keeps in view
_AROUND_FOLLOWED_FRONT, _AROUND_FRONT = 12, 8  # for a puffer's sparks
_AROUND_DEBRIS = 3
_AHEAD_OF_ACTION = 10  # a front that still advances is ahead of where cells have had time to stay
_NEARBY = 5  # or a tenth of the action's side: ships that have got no further are cheap to keep

# The share of the cells that the action must hold, for the rest to be left out of the picture.
_MOST_OF_IT, _MOST_OF_GROWTH = 0.75, 0.95
_WAYPOINTS = 8  # of a following camera: few, so that it drifts calmly


def gun(state: State, found: Findings, options: CameraOptions) -> Box:
    cells, limit = measure_gun(state, found)
    view = framing.with_margin(cells, options)
    return view.intersection(limit) if options.margin is None else view


def front_and_wake(state: State, found: Findings, drift: Track) -> Box:
    """What a camera that moves with a puffer should hold."""
    x, y, *_ = drift.at(state.generation)
    front = (state.body.bounds() or NOWHERE).moved(-int(x), -int(y)).grown(_AROUND_FOLLOWED_FRONT)
    vx, vy = found.velocity or (0, 0)
    speed = max(abs(vx), abs(vy))
    return front.union(front.moved(-_WAKE * vx // speed, -_WAKE * vy // speed))


def of_run(state: State, found: Findings, seen: Extent, end: int) -> Box | None:
    """Where things happen in a run that stops before the generation `end`."""
    everything, action = seen.everything, seen.action
    if found.kind in (Kind.SPACESHIP, Kind.RAKE) or not (everything and action and found.escapes):
        return everything
    if found.kind == Kind.PUFFER and found.velocity and found.period:
        front = (state.body.bounds() or action).grown(_AROUND_FRONT)
        flight = Track.drifting(front, state.generation, found.velocity, found.period)
        action = action.union(flight.at(end).box)
    if found.kind in SETTLING and end > state.generation + found.onset:
        action = action.grown(_AROUND_DEBRIS).union(found.debris)
    else:
        action = action.grown(_AHEAD_OF_ACTION)
    enough = _MOST_OF_GROWTH if found.kind == Kind.GROWTH else _MOST_OF_IT
    if found.kind not in SETTLING and seen.share_of_action < enough:
        return everything
    near = action.grown(max(_NEARBY, action.side // 10))
    return everything if near.contains(everything) else action.intersection(everything)


def followed(opening: State, seen: Extent) -> Subject:
    """Drifts with the action, from where that is in the first frame, and never loses any of it."""
    first, bounds = seen.samples[0][1], opening.body.bounds()
    if bounds and seen.action and bounds.intersection(seen.action).area:
        first = bounds.intersection(seen.action)
    samples = [(opening.generation - 1, first), *seen.samples]
    last, reach = len(samples) - 1, len(samples) // _WAYPOINTS
    waypoints = []
    for stop in sorted({round(n * last / _WAYPOINTS) for n in range(_WAYPOINTS + 1)}):
        near = min(reach, stop, last - stop)
        centers = [box.center for _, box in samples[stop - near : stop + near + 1]]
        x, y = (Fraction(sum(axis), len(centers)) for axis in zip(*centers, strict=True))
        waypoints.append(Waypoint(samples[stop][0], Camera(x, y, 0, 0)))
    drift = Track(tuple(waypoints))
    relative = (box.moved(*(-edge for edge in drift.at(when).box[:2])) for when, box in samples)
    return Subject(reduce(Box.union, relative).grown(1), drift)
