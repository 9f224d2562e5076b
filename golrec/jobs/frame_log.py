"""Watching the frames go by, to tell afterwards whether they loop and whether they show life."""

from array import array
from contextlib import suppress

from golrec.analysis.loops import goes_on_repeating
from golrec.director.plan import Plan
from golrec.life.world import State
from golrec.render.frame import Frame
from golrec.render.frame_source import FrameSource
from golrec.util.errors import WorldTooLargeError

_FURTHER_LAPS = 2


class FrameLog:
    def __init__(self) -> None:
        self.shows_life = False
        self._digests = array("q")

    def add(self, frame: Frame) -> None:
        self._digests.append(_digest(frame))
        self.shows_life = self.shows_life or any(inks.any() for inks in frame.inks.values())

    def is_seamless(self, source: FrameSource, plan: Plan, state: State, growing: bool) -> bool:
        """`growing` says that the view was chosen to hold a pattern however it grows."""
        run = plan.run
        if run.timing.hold:
            return False
        if run.loop:
            return self._repeats(source, plan)
        size = run.framing.scale.cells_per_dot
        if run.timing.frames == 1 or (growing and size > 1):  # too coarse to show the growth
            return False
        return self._repeats(source, plan) and goes_on_repeating(
            state, plan.state, run.generations, run.framing.track, size
        )

    def _repeats(self, source: FrameSource, plan: Plan) -> bool:
        """Whether the frames that would follow are the same again, lap after lap."""
        passage, count = plan.timeline.passages[0], len(self._digests)
        with suppress(WorldTooLargeError):
            return all(
                _digest(source.frame(passage.moment(count + number)))
                == self._digests[number % count]
                for number in range(_FURTHER_LAPS * count)
            )
        return False


def _digest(frame: Frame) -> int:
    camera = frame.moment.camera
    between_cells = any(window.cells_per_dot == 1 for window in frame.inks) and (
        camera.x % 1,
        camera.y % 1,
    )
    return hash((between_cells, *(inks.tobytes() for inks in frame.inks.values())))
