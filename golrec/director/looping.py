"""Whether a view is shown as a loop, and from when."""

from dataclasses import replace
from typing import NamedTuple

from golrec.analysis.findings import BLINKER_PERIOD, CYCLIC, SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError, find_loop
from golrec.analysis.watch import Recurrence
from golrec.director import timing
from golrec.director.constraints import Constraints
from golrec.director.plan import Framing, Run, Timing
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.util.geometry import Box, ceil_div


class Looping(NamedTuple):
    given: Constraints
    found: Findings

    def run(self, framing: Framing, opening: Pattern, as_set: Timing | None) -> Run:
        """Raises NoLoopError, with the reason, if there is none or it is better not shown."""
        loop = self._recurrence(framing, opening)
        chosen = as_set or timing.for_loop(self.given.time, loop.period)
        timing.note_if_frozen(chosen, loop.period)
        whole = chosen.frames * chosen.step % loop.period == 0
        return Run(self._start(loop, chosen.step), chosen, framing, loop if whole else None)

    def restarted(self, run: Run) -> Run | None:
        """After a change of step: trails that reach further back may need a later start."""
        try:
            return replace(run, start=self._start(run.loop, run.timing.step)) if run.loop else run
        except NoLoopError:
            return None if self.given.time.loop else replace(run, loop=None)

    def _start(self, loop: Recurrence, step: int) -> int:
        # Trails and ages must be in their cycle too. Whole periods keep the file's own phase.
        ready, start = loop.onset + self.given.needs.memory * step, self.given.time.start
        if start is None:
            return loop.onset + ceil_div(ready - loop.onset, loop.period) * loop.period
        if start < ready:
            raise NoLoopError(
                f"the picture repeats only from generation {ready:,}; give --start {ready}"
            )
        return start

    def _with_history(self, loop: Recurrence) -> Recurrence:
        """Annotations may take one more period than the live cells do."""
        if not self.given.pattern.rule.has_annotations:
            return loop
        first = run_to(self.given.pattern, loop.onset)
        later = run_to(first, loop.onset + loop.period)
        is_complete = first.body.cells().same_as(later.body.cells())
        return loop if is_complete else loop._replace(onset=later.generation)

    def _recurrence(self, framing: Framing, opening: Pattern) -> Recurrence:
        given, found, own_view = self.given, self.found, isinstance(self.given.view, Box)
        calm_from = given.pattern.generation + found.onset
        escapes = found.kind not in CYCLIC or any(found.velocity or ())
        if given.view == "all" and not given.fixed_view and escapes:
            raise NoLoopError(
                "--view all must keep growing to hold this pattern; give a fixed view"
            )
        leaves_history = given.pattern.rule.has_annotations and escapes
        if found.kind in CYCLIC and not (own_view or leaves_history):
            return self._with_history(Recurrence(calm_from, found.period or 1))
        settled = found.kind in SETTLING and opening.generation >= calm_from
        expected = given.time.loop or found.kind in (Kind.GUN, *CYCLIC) or settled
        if not (expected or (own_view and found.kind not in SETTLING) or framing.drift.moves):
            raise NoLoopError("the pattern is better shown from its start")
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        early = given.time.start is None or (found.kind == Kind.GUN and not own_view)
        origin = given.pattern if early or given.needs.memory else opening
        loop = find_loop(origin, framing.track, framing.scale.cells_per_dot, found, calm_from)
        if not expected and loop.period <= BLINKER_PERIOD:
            raise NoLoopError("only ash is left in the view")
        return loop
