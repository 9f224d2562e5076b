"""Watching the frames go by, to tell afterwards whether they loop and what they have shown."""

from array import array
from contextlib import suppress

from golrec.analysis.loops import goes_on_repeating
from golrec.director.plan import Plan
from golrec.life.pattern import Pattern
from golrec.render.frame import Frame
from golrec.render.frame_source import FrameSource
from golrec.scene.marks import Mark
from golrec.scene.scene import Scene
from golrec.util.errors import WorldTooLargeError

_FURTHER_LAPS = 2
_FRAMES_PAST_MEMORY = 16


class FrameLog:
    def __init__(self) -> None:
        self.shows_life = False
        self.marks_seen: set[Mark] = set()  # as they were written
        self._digests = array("q")

    def add(self, frame: Frame) -> None:
        self._digests.append(_digest(frame))
        self.shows_life = self.shows_life or any(inks.any() for inks in frame.inks.values())
        for mark in frame.moment.marks:
            view = frame.moment.camera.box.grown(1)
            if not (mark.box or mark.arrow) or (mark.cells or view).intersection(view).area:
                self.marks_seen.add(mark._replace(since=0, shift=(0, 0)))

    def is_seamless(self, source: FrameSource, plan: Plan, pattern: Pattern, scene: Scene) -> bool:
        run, timeline = plan.run, plan.timeline
        if timeline.holds or (timeline.frames == 1 and not (run.loop and run.timing.frames == 1)):
            return False
        if scene.time.direction == "bounce":
            return True
        if scene.shot:
            return self._comes_round(source, plan)
        if len(timeline.passages) > 1 or not self._repeats(source, plan, scene):
            return False
        size = run.framing.scale.cells_per_dot
        too_coarse_to_tell = scene.camera.view == "all" and size > 1  # that it is still growing
        return bool(run.loop) or (
            not too_coarse_to_tell
            and goes_on_repeating(pattern, plan.pattern, run.generations, run.framing.track, size)
        )

    def _comes_round(self, source: FrameSource, plan: Plan) -> bool:
        """Whether the last shot goes to the cells with which the first began."""
        last = plan.timeline.passages[-1]
        goal = last.moment(last.frames)._replace(marks=plan.timeline.opening.marks)
        reachable = goal.generation >= plan.pattern.generation
        return reachable and _digest(source.frame(goal)) == self._digests[0]

    def _repeats(self, source: FrameSource, plan: Plan, scene: Scene) -> bool:
        """Whether the frames that would follow in time are the same again, lap after lap."""
        (passage,), count = plan.timeline.passages, len(self._digests)
        digests = self._digests[:: passage.numbers.step]
        further = _FURTHER_LAPS * count
        if plan.run.loop:  # the cells are known to repeat, but trails and ages may not
            further = min(further, scene.look.trail_frames + _FRAMES_PAST_MEMORY)
        with suppress(WorldTooLargeError):
            return all(
                _digest(source.frame(passage.moment(count + number))) == digests[number % count]
                for number in range(further)
            )
        return False


def _digest(frame: Frame) -> int:
    camera, in_cells = frame.moment.camera, any(each.cells_per_dot == 1 for each in frame.inks)
    between_cells = in_cells and (camera.x % 1, camera.y % 1)
    return hash((between_cells, *(inks.tobytes() for inks in frame.inks.values())))
