"""How long a run that does not loop must be, to show what its patterns do."""

from collections.abc import Sequence
from math import ceil, lcm
from typing import NamedTuple

from golrec.analysis.extent import densest_cell, first_visible_change
from golrec.analysis.findings import CYCLIC, GLIDER_PACE, SETTLING, Findings, Kind
from golrec.director.plan import PanelPlan
from golrec.director.study import Study
from golrec.director.subjects import NOWHERE
from golrec.director.timing import Timing, timing_for_length
from golrec.util.errors import warn
from golrec.util.geometry import Box, ceil_div

_HOLD, _HOLD_ON_NOTHING = 2, 1  # seconds
_READABLE_GROWTH, _READABLE_STREAM = 280, 120  # cells across; a rake's stream is only a line
_SHORTEST_FLIGHT = 24  # cells

# In generations:
_SHORTEST, _USUAL, _LONGEST = 60, 100, 2800  # for a pattern that does not settle
_UNSKIPPED = 500  # few enough to show every one
_LONGEST_CRAWL = 12_000  # for what is still readable after so many
_SHORTEST_TAIL, _LONGEST_TAIL = 12, 200  # after it has settled, to show that it has
_TAIL_PARTS = 16  # or one part in so many of the run
_FAREWELL = 24  # more where only ships are left, to watch them go
_LONGER_THAN_ALONE = 3  # times, at most, that a pattern which grows is run beside others


class _Length(NamedTuple):
    """How long a run must be."""

    generations: int
    period: int  # with which a step must share no factor
    hold: int = 0  # seconds


_DISSOLVING = _Length(generations=60, period=1, hold=1)  # a drawing, until it cannot be made out


def usual_timing(studies: Sequence[Study], may_zoom: bool) -> Timing:
    """Return a timing that is long enough for every pattern whose fate is known."""
    lengths = {study: _length_of(study) for study in studies}
    known = [study for study in studies if study.findings.kind not in (None, *CYCLIC)]
    generations = max(lengths[study].generations for study in known or studies)
    growing = [each for each in studies if each.findings.grows and not each.constraints.fixed_view]
    if growing:
        quickest = min(growing, key=lambda study: lengths[study].generations)
        if (limit := _LONGER_THAN_ALONE * lengths[quickest].generations) < generations:
            name, generations = quickest.world.label, limit  # or it would dwarf all the others
            warn(f"the run ends early, since {name} keeps growing; --ticks sets its length")
    period = lcm(*(each.period for each in lengths.values()))
    hold, first = max(each.hold for each in lengths.values()), studies[0]
    lively = may_zoom and first.findings.grows and not first.shows_a_drawing
    return timing_for_length(first.constraints.time, generations, period, hold, lively)


def _length_of(study: Study) -> _Length:
    if study.shows_a_drawing:
        return _DISSOLVING
    constraints, found, rule = study.constraints, study.findings, study.pattern.rule
    period, step = found.period or 1, constraints.time.step
    bounds, speed = study.opening.body.bounds() or NOWHERE, max(map(abs, found.velocity or (0, 0)))
    if found.kind in SETTLING:
        generations = _until_settled(found, constraints.start - study.pattern.generation)
        return _Length(generations, found.final_period, _HOLD_ON_NOTHING if found.dies else _HOLD)
    if found.kind in CYCLIC and not speed:
        laps = ceil_div(found.onset + constraints.trail_frames * (step or 1) + 1, period)
        return _Length(laps * period - 1, period)
    if found.kind == Kind.SPACESHIP:
        view = constraints.fixed_view
        way = view.union(bounds).side if view else max(_SHORTEST_FLIGHT, 2 * bounds.side)
        return _Length(min(ceil_div(way * period, speed), _LONGEST), period)
    generations, spread = max(found.searched, _USUAL), speed / period or found.spread
    if found.kind == Kind.GUN and (constraints.fixed_view or constraints.view != "all"):
        generations = found.onset + 2 * period + _USUAL
    elif found.kind and spread > 0:
        readable = _READABLE_STREAM if found.kind == Kind.RAKE else _READABLE_GROWTH
        growth = max(readable - bounds.side, bounds.side)
        generations = max(ceil(growth / spread), 2 * period, _SHORTEST)
    generations = max(min(generations, _LONGEST), _USUAL * (step or 0))
    # In a rule table, circuits are quick, and turmites very slow.
    is_table = rule.has_own_states and not rule.has_annotations
    if is_table and not step and found.kind in (None, Kind.GROWTH):
        if not found.spread:
            generations = min(generations, _UNSKIPPED)
        elif found.spread * _LONGEST_CRAWL <= _READABLE_GROWTH:
            generations = max(generations, min(found.searched, _LONGEST_CRAWL))
    return _Length(generations, period, _HOLD)


def _until_settled(found: Findings, elapsed: int) -> int:
    left, tail = max(0, found.onset - elapsed), 0
    if not found.dies:
        tail = max(_SHORTEST_TAIL, left // _TAIL_PARTS, min(2 * found.final_period, _LONGEST_TAIL))
        if found.debris is None:
            tail += _FAREWELL
    return left + tail if left else max(_SHORTEST, tail)


# A larger step for a pattern whose changes are too small for the picture to show.

_NOTICEABLE = 4  # dots that a glider must cross in the run, for there to be no doubt
_FRAMES = 32  # in a run whose step was raised
_CLOSEUP = 320, 200  # cells


def with_visible_motion(timing: Timing, panel: PanelPlan) -> Timing:
    opening, time = panel.study.opening, panel.study.constraints.time
    view, size = panel.framing.view, panel.framing.scale.cells_per_dot
    if size == 1 or timing.ticks >= GLIDER_PACE * _NOTICEABLE * size or time.ticks or time.step:
        return timing
    needed = first_visible_change(opening, view, size, timing.ticks)
    if needed is None:
        crossing = 1 << view.side.bit_length()  # generations, at the speed of light
        closeup = Box(*densest_cell(opening), 1, 1).resized(*_CLOSEUP)
        warn(
            f"at {size}x{size} cells a pixel, little moves in the generations that golrec can "
            f"afford; wait for --step {crossing // _FRAMES} --ticks {2 * crossing}, "
            f"or look closer with --view {','.join(map(str, closeup))}"
        )
    if needed is None or needed <= timing.ticks:
        return timing
    frames = timing.frames if time.duration else _FRAMES
    step = max(timing.step, ceil_div(needed, frames))
    ticks = frames * step if time.duration else frames * step + 1
    return timing._replace(ticks=ticks, step=step)
