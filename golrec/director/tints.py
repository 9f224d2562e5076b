"""From the envelope and the marks that a scene asks for to tints on the ground."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING

from golrec.life.cells import Cells
from golrec.life.envelope import Cover, Envelope
from golrec.life.history import History
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.scene.marks import Mark
from golrec.scene.scene import Scene
from golrec.scene.timeline import Tint
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.errors import error_context, under
from golrec.util.geometry import Window

if TYPE_CHECKING:
    from golrec.director.targets import Targets


class Tints:
    """The maker of one panel's tints. Making one refuses a span that cannot be run."""

    def __init__(
        self, pattern: Pattern, scene: Scene, targets: Targets | None, end: int | None
    ) -> None:
        """`end` is the animation's last generation. Without one, `all` is the past."""
        self._pattern, self._scene, self._targets = pattern, scene, targets
        self._first, self._last = pattern.generation, end
        if isinstance(span := scene.look.envelope, tuple):
            self._first, self._last = span
        elif span == "past":
            self._last = None
        self._envelope = Envelope(self._live_cover, self._first, self._last)
        self._of_mark = cache(self._new_tint)
        self._check(self._first if end is None else end)

    def _check(self, latest: int) -> None:
        """Refuse an envelope that is too long, if generations up to the `latest` show."""
        scene, mend = self._scene, "give --envelope a shorter span, as G..H"

        def generations_until(now: int) -> int:
            return (now if self._last is None else self._last) - self._first + 1

        what, most = "generations in an envelope", limits.ENVELOPE_GENERATIONS
        if scene.look.envelope:
            with under("envelope"):
                with error_context("--envelope"):
                    self._pattern.check_reachable(self._first)
                    if isinstance(scene.look.envelope, tuple):
                        self._pattern.check_is_shown(scene.look.envelope[1])
                limits.check(generations_until(latest), most, what, mend)
        for keys, mark in scene.marks_by_keys():
            if mark.style == "envelope":
                generations = generations_until(latest if mark.when is None else mark.when)
                allowed = limits.LANE_GENERATIONS if mark.on else most
                with under(*keys, "style"):
                    limits.check(generations, allowed, what, mend)

    def under(self, marks: Iterable[Mark]) -> tuple[Tint, ...]:
        """Return the tints of a time at which these marks show."""
        whole = [Tint(self._envelope)] if self._scene.look.envelope else []
        return *whole, *(self._of_mark(mark) for mark in marks if mark.is_tint)

    def _live_cover(self) -> Cover:
        origin = run_to(self._pattern, self._first)
        return partial(_cover_live_cells, History(origin, goes_back=False))

    def _new_tint(self, mark: Mark) -> Tint:
        is_area = mark.style == "area"
        if not mark.on:
            return Tint(None if is_area else self._envelope, mark)
        assert self._targets
        cover = partial(_cover_cells, partial(self._targets.cells_at, mark), 1 if is_area else 0)
        first, last = (None, None) if is_area else (self._first, self._last)
        envelope = Envelope(lambda: cover, first, last)
        return Tint(envelope, mark._replace(color=mark.color_among(self._pattern.pieces)))


def _cover_live_cells(source: History, span: range, window: Window, is_covered: Array) -> None:
    """Set the dots that have a live cell in any of some generations."""
    is_covered |= source.at(span[0]).sweep(len(span) - 1, window)


def _cover_cells(
    cells_at: Callable[[int], Cells], reach: int, span: range, window: Window, is_covered: Array
) -> None:
    """Set the dots of some cells in each of these generations, and all within `reach` of them."""
    for generation in span:
        cells = cells_at(generation).within(window.box.grown(reach))
        for dx, dy in product(range(-reach, reach + 1), repeat=2):
            is_covered[cells.moved(dx, dy).within(window.box).dots(*window)] = True
