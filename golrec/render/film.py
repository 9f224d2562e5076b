"""A plan's frames, one at a time, and the proof that they loop."""

from array import array
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import floor

from golrec.director.plan import Plan
from golrec.life.world import World
from golrec.render.look import Look, memory_of
from golrec.render.painter import Frame, Painter
from golrec.util import progress
from golrec.util.errors import WorldTooLargeError

_WIDEST_FRINGE = 256
_FURTHER_LAPS = 2


class Film:
    def __init__(self, plan: Plan, look: Look) -> None:
        self._plan, self._look = plan, look
        self.shows_life = False
        self._digests = array("q")

    def frames(self) -> Iterator[Frame]:
        """From the start each time."""
        plan, step = self._plan, self._plan.timing.step
        self._world = World(plan.state, plan.timing.ticks)
        del self._digests[:]
        self._painter = Painter(self._look, self._fringe())
        # A byte budget may have changed the step since the plan's lead-in was chosen.
        self._world.advance((plan.start - plan.state.generation) % step)
        while self._world.generation < plan.start:
            self._frame(Fraction(0))
            self._world.advance(step)
        for number in range(plan.timing.frames):
            self._world.advance(step if number else 0)
            last = number == plan.timing.frames - 1
            frame = self._frame(1 / plan.timing.fps + plan.timing.hold * last)
            self._digests.append(_digest(frame))
            self.shows_life = self.shows_life or bool(frame.inks.any())
            yield frame
            progress.pulse()

    def _fringe(self) -> int:
        plan = self._plan
        moves = [
            max(abs(x1 - x0), abs(y1 - y0)) / (arrives - leaves)
            for (leaves, x0, y0), (arrives, x1, y1) in pairwise(plan.camera.path)
        ]
        reach = max(moves, default=0) * plan.timing.step * memory_of(self._look.options)
        return min(floor(reach / plan.scale.zoom) + bool(moves), _WIDEST_FRINGE)

    def _frame(self, duration: Fraction) -> Frame:
        world, camera, scale = self._world, self._plan.camera, self._plan.scale
        view, offset = camera.box_at(world.generation), None
        if camera.path and scale.zoom == 1:
            dx, dy = camera.shift(world.generation)
            view, offset = (
                view._replace(width=view.width + 1, height=view.height + 1),
                (dx % 1, dy % 1),
            )
        inks, glyphs = self._painter.paint(world, view, scale.zoom), self._look.options.glyphs
        return Frame(inks, world.generation, world.population, duration, scale.cell, glyphs, offset)

    def _following(self) -> Frame:
        self._world.advance(self._plan.timing.step)
        return self._frame(Fraction(0))

    def loops(self) -> bool:
        """After `frames`: whether the frames that follow are the same again, lap after lap."""
        with suppress(WorldTooLargeError):
            for _ in range(_FURTHER_LAPS):
                if any(_digest(self._following()) != digest for digest in self._digests):
                    return False
            return True
        return False


def _digest(frame: Frame) -> int:
    return hash((frame.inks.tobytes(), frame.offset))
