"""Finding from when, and with what period, the picture in a view repeats."""

from golrec.analysis.findings import CYCLIC, Findings, Kind
from golrec.analysis.recurrence import Recurrence, next_checkpoint, periodic_tail
from golrec.analysis.survey import WORK, survey
from golrec.director.plan import Camera, Plan
from golrec.life.world import State, World
from golrec.util import progress
from golrec.util.errors import WorldTooLargeError

_LONGEST_WAIT = 2000


def find_loop(
    state: State, camera: Camera, zoom: int, findings: Findings, calm_from: int
) -> Recurrence | str:
    """The loop, with its onset as a generation; or the reason that there is none.

    The pattern is known to be in upheaval until the generation `calm_from`.
    """
    world = World(state)
    # Repeating for a while proves little if a ship is still on its way into the view.
    journey = 4 * camera.box_at(state.generation).union(state.body.bounds()).side
    if findings.kind == Kind.GUN:  # its ships only leave
        journey = camera.box.side
    least = max(64 + min(journey, _LONGEST_WAIT), findings.period or findings.final_period)
    budget = WORK * (4 if findings.kind == Kind.GUN else 1)  # a gun is known to have a loop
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
            if findings.kind != Kind.GUN and (tail.onset or findings.kind):
                return f"the view is empty from generation {state.generation + tail.onset:,}"
    return f"the view does not repeat within {len(series):,} generations"


def goes_on_repeating(state: State, plan: Plan) -> bool:
    """For frames that happen to repeat: whether the cells in the view do, and for good."""
    span, findings = plan.timing.frames * plan.timing.step, survey(state, work=WORK / 3)
    if findings.kind in CYCLIC and findings.period and span % findings.period == 0:
        follows = plan.camera.box_at(plan.start + span) != plan.camera.box_at(plan.start)
        if follows == any(findings.velocity or ()):
            return plan.start >= state.generation + findings.onset
    origin = state if findings.kind == Kind.GUN else plan.state
    loop = find_loop(
        origin, plan.camera, plan.scale.zoom, findings, state.generation + findings.onset
    )
    return not isinstance(loop, str) and loop.onset <= plan.start and span % loop.period == 0


def _picture(world: World, camera: Camera, zoom: int) -> int:
    box = camera.box_at(world.generation)
    if not camera.path:
        return world.fingerprint(box)
    dots = world.density(box, zoom) if zoom > 1 else world.window(box.grown(1))
    return hash((dots.tobytes(), *(part % 1 for part in camera.shift(world.generation))))
