"""The one way from Moments to Frames, for exports and for the player."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from golrec.life.history import History
from golrec.render.annotations import annotated
from golrec.render.frame import Frame, Window
from golrec.render.look import Look
from golrec.render.painter import Painter, plain_inks
from golrec.scene.timeline import Moment, Passage, Timeline
from golrec.util.arrays import Bytes

_LEAST_FRINGE = 16  # dots around a moving window that are remembered too; or an eighth of its side
_BLOCK_FRAMES, _BLOCK_DOTS = 128, 6_000_000  # the most that is held at once, when going backwards

Windows = Callable[[Moment], Iterable[Window]]


class FrameSource:
    def __init__(self, history: History, look: Look, windows: Windows, camera_moves: bool) -> None:
        self._history, self._look, self._windows = history, look, windows
        self._memory, self._camera_moves = look.options.trail_frames, camera_moves
        self._painters: list[Painter] = []
        self._painted = history.origin.generation

    def frames(self, timeline: Timeline) -> Iterator[tuple[Frame, Fraction]]:
        for passage in timeline.passages:
            if not passage.goes_back:
                yield from ((self.frame(moment), seconds) for moment, seconds in passage)
                continue
            # Life runs only forward, so each block is made from its end and shown from its start.
            for block in self._blocks(passage):
                made = [(self.frame(moment), seconds) for moment, seconds in reversed(block)]
                while made:
                    yield made.pop()

    def _blocks(self, passage: Passage) -> Iterator[list[tuple[Moment, Fraction]]]:
        block, dots = [], 0
        for moment, seconds in passage:
            block.append((moment, seconds))
            dots += sum(box.area // size**2 for box, size in self._windows(moment))
            if len(block) == _BLOCK_FRAMES or dots > _BLOCK_DOTS:
                yield block
                block, dots = [], 0
        yield block

    def frame(self, moment: Moment) -> Frame:
        windows = dict.fromkeys(self._windows(moment))
        if self._memory:
            inks = self._inks_with_memory(moment, windows)
        else:
            self._seek(moment.generation)
            inks = {each: plain_inks(self._history.world, each, self._look) for each in windows}
        return annotated(self._history.world, moment, inks, self._look)

    def forget(self) -> None:
        """The next frame does not follow from the last."""
        self._painters = []

    def _seek(self, generation: int) -> None:
        if generation != self._history.world.generation:
            self._history.seek(generation)

    def _inks_with_memory(self, moment: Moment, windows: Iterable[Window]) -> dict[Window, Bytes]:
        now = moment.generation
        if now < self._painted:
            self.forget()
        new: list[Painter] = []
        chosen = {}
        for window in windows:
            if not any(painter.covers(window) for painter in (*self._painters, *new)):
                new.append(Painter(self._look, self._region_around(window)))
            chosen[window] = next(p for p in (*self._painters, *new) if p.covers(window))
        if new:
            self._give_a_past(new, moment)
        self._seek(now)
        self._painters = list(dict.fromkeys(chosen.values()))
        for painter in self._painters:
            painter.paint(
                self._history.world, now > self._painted or (painter in new and moment.step > 0)
            )
        self._painted = now
        return {window: painter.inks(window) for window, painter in chosen.items()}

    def _give_a_past(self, painters: list[Painter], moment: Moment) -> None:
        if not moment.step:
            for painter in painters if self._painters else ():
                painter.inherit(self._painters[0])
            return
        known = (moment.generation - self._history.origin.generation) // moment.step
        for frames_ago in range(min(self._memory, known), 0, -1):
            self._seek(moment.generation - frames_ago * moment.step)
            for painter in painters:
                painter.paint(self._history.world, time_passed=True)

    def _region_around(self, window: Window) -> Window:
        box, size = window
        fringe = max(_LEAST_FRINGE, box.side // size // 8) if self._camera_moves else 0
        return Window(box.grown(fringe * size), size)
