"""Finding from when, and with what period, the picture in a view repeats."""

from golrec import progress
from golrec.director.findings import Findings
from golrec.director.plan import Camera
from golrec.director.recurrence import Recurrence, next_checkpoint, periodic_tail
from golrec.director.survey import WORK
from golrec.errors import WorldTooLargeError
from golrec.life.world import State, World

_LONGEST_WAIT = 2000


def find_loop(
    state: State, camera: Camera, zoom: int, findings: Findings, calm_from: int
) -> Recurrence | str:
    """The loop, with its onset as a generation; or the reason that there is none.

    The pattern is known to be in upheaval until the generation `calm_from`.
    """
    world = World(state)
    # Repeating for a while proves little if a ship is still on its way into the view.
    journey = 2 * camera.box_at(state.generation).union(state.body.bounds()).side
    if findings.kind == "gun" and findings.period:
        journey = camera.box.side
    least = max(64 + min(journey, _LONGEST_WAIT), findings.period or findings.final_period)
    budget = WORK * (4 if findings.kind == "gun" else 1)  # a gun is known to have a loop
    series: list[int] = []
    with progress.task("Looking for the loop", budget, lambda: int(world.work)):
        while world.work < budget:
            try:
                for _ in range(next_checkpoint(len(series)) - len(series)):
                    series.append(_picture(world, camera, zoom))
                    world.advance(1)
                    if world.work >= budget:
                        break
            except WorldTooLargeError:
                break
            tail = periodic_tail(series, 3, least) if world.generation > calm_from + least else None
            if tail is None:
                continue
            if world.density(camera.box_at(world.generation), zoom).any() or tail.period > 1:
                return Recurrence(state.generation + tail.onset, tail.period)
            if findings.kind != "gun" and (tail.onset or findings.kind):
                return f"the view is empty from generation {state.generation + tail.onset:,}"
    return f"the view does not repeat within {len(series):,} generations"


def _picture(world: World, camera: Camera, zoom: int) -> int:
    box = camera.box_at(world.generation)
    if not camera.path:
        return world.fingerprint(box)
    dots = world.density(box, zoom) if zoom > 1 else world.window(box.grown(1))
    return hash((dots.tobytes(), *(part % 1 for part in camera.shift(world.generation))))
