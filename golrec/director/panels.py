"""From a plan to panels: its choices laid out in time, with all that drawing them needs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil

from golrec.analysis.findings import CYCLIC, SETTLING
from golrec.director.constraints import Constraints
from golrec.director.framing import camera_on
from golrec.director.growth import zooming_out
from golrec.director.plan import Framing, PanelPlan, Plan, Timing
from golrec.director.segments import (
    camera_stops,
    earliest_generation,
    frame_rate,
    in_order,
    only_frame,
    title_card,
)
from golrec.director.study import Study
from golrec.director.timing import sampled
from golrec.life.history import History
from golrec.scene.camera import Camera
from golrec.scene.lattice import Lattice
from golrec.scene.timeline import Panel, Populations, Segment, Timeline
from golrec.util.errors import InputError
from golrec.util.geometry import Box

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_AFTER_A_CARD = 3  # seconds of a loop, at least
_CATCHING_UP = Fraction(1)  # seconds
_CROWDED = 30  # a view with a live cell in so many
_LONG_STEP = 1000  # generations between the points of a strip's chart


def panels_of(plan: Plan, studies: Sequence[Study]) -> list[Panel]:
    """Return a panel for each that the plan has, and then for each of their insets."""
    studies = [studies[each.world] for each in plan.panels]
    constraints = studies[0].constraints
    constraints.check_frames(1 if constraints.shots else plan.timing.frames)
    forward = [
        _shots(study.constraints, each)
        if constraints.shots
        else _run(study.constraints, each, plan.timing)
        for study, each in zip(studies, plan.panels, strict=True)
    ]
    if len(forward) > 1:
        forward = _at_one_pace(forward)
    timelines = [_timeline(segments, plan, constraints) for segments in forward]
    panels, charted = [], set()
    for study, each, segments, timeline in zip(
        studies, plan.panels, forward, timelines, strict=True
    ):
        with study.in_messages():
            stops = camera_stops(segments, constraints.scene.time)
            panel = _panel(study, each, stops, _with_tints(timeline, study, each, plan.timing))
            if constraints.scene.figure.chart and study not in charted:
                charted.add(study)  # a strip has one line
                panel = replace(panel, populations=_populations(study, each, plan.timing))
        panels.append(panel)
    for inset in plan.insets:
        assert inset.host is not None
        study, timeline = studies[inset.host], timelines[inset.host]
        timeline = timeline._replace(segments=_of_inset(timeline.segments, inset.framing))
        with study.in_messages():
            timeline = _with_tints(timeline, study, inset, plan.timing)
            panels.append(_panel(study, inset, (timeline.opening.camera,), timeline))
    return panels


def _run(constraints: Constraints, plan: PanelPlan, timing: Timing) -> list[Segment]:
    """Return the segments of a scene without shots, going forward."""
    scene, generations = constraints.scene, timing.generations_from(plan.start)
    constraints.pattern.check_reachable(generations[-1])
    opening = generations[-1 if scene.time.direction == "reverse" else 0]
    if scene.figure.strip:
        opening = scene.figure.strip[0]
    marks = (mark._replace(since=opening if mark.on else constraints.start) for mark in scene.mark)
    whole = Segment(
        generations,
        1 / frame_rate(timing, scene.time),
        plan.framing.drift.holding(plan.framing.camera),
        caption=scene.look.caption,
        marks=tuple(marks),
    )
    return zooming_out(whole, plan.framing, plan.growth) if plan.growth else [whole]


def _shots(constraints: Constraints, plan: PanelPlan) -> list[Segment]:
    """Return the shots' segments, each with its camera."""
    first, pixels = plan.framing, constraints.pixels_of(plan.framing)
    camera = first.camera if pixels == first.pixels else camera_on(first.view, pixels)
    track, segments = first.drift.holding(camera), []
    for shot, segment, subject in zip(
        constraints.scene.shot, constraints.shots, plan.shot_subjects, strict=True
    ):
        previous = None
        if subject:
            goal = subject.drift.holding(camera_on(first.lattice.room_for(subject.box), pixels))
            previous = None if shot.cut or goal == track else track
            track = goal
        # What moves on would be lost in a glide that took all the time.
        glide = _CATCHING_UP if shot.on and track.moves else None
        segments.append(
            replace(segment, track=track, previous_camera=previous, longest_glide=glide)
        )
    return segments


def _of_inset(segments: Sequence[Segment], framing: Framing) -> tuple[Segment, ...]:
    """Return a panel's segments with the camera of its inset, frame for frame."""
    track = framing.drift.holding(framing.camera)
    return tuple(
        replace(
            segment,
            track=track,
            previous_camera=None,
            smooth=segment.frames_per_generation > 1,
            keeps_pace=True,
        )
        for segment in segments
    )


def _at_one_pace(panels: Sequence[list[Segment]]) -> list[list[Segment]]:
    """Return the panels' segments, all with frames between generations where any needs them."""
    are_smooth = [
        any(segment.frames_per_generation > 1 for segment in same_time)
        for same_time in zip(*panels, strict=True)
    ]
    return [
        [
            replace(each, keeps_pace=is_smooth)
            for each, is_smooth in zip(own, are_smooth, strict=True)
        ]
        for own in panels
    ]


def _timeline(forward: Sequence[Segment], plan: Plan, constraints: Constraints) -> Timeline:
    """Return the segments in their order, with holds, a title card, and the frame of a still."""
    time, title = constraints.scene.time, constraints.scene.figure.title
    timeline = Timeline(tuple(in_order(forward, time, plan.timing.hold)))
    is_endless = plan.loop and timeline.frames > 1 and not (time.ticks or time.duration)
    if title and is_endless and not timeline.holds:  # a short lap would be lost beside the card
        timeline = Timeline(timeline.segments * ceil(_AFTER_A_CARD / timeline.seconds))
    usual_plays = max(1, round(_REPLAY_SECONDS / timeline.seconds)) if is_endless else 1
    card = [title_card(timeline.segments[0], title)] if title else []
    plays = plan.plays or time.repeat or usual_plays
    timeline = Timeline((*card, *timeline.segments), plays, has_card=bool(card))
    if (number := timeline.frame_at(time.time or Fraction(0))) is None:
        raise InputError(
            f"--time {float(time.time or 0):g} is past the end of the animation, "
            f"which lasts {float(timeline.seconds):g} s",
            "time",
        )
    constraints.check_frames(1 if constraints.is_still else timeline.frames)
    return timeline._replace(still_frame=number)


def _with_tints(timeline: Timeline, study: Study, plan: PanelPlan, timing: Timing) -> Timeline:
    if not study.constraints.scene.has_tints:
        return timeline
    tints = study.tints(plan.start, timing.ticks)
    segments = (replace(each, tints=tints.under(each.marks)) for each in timeline.segments)
    return timeline._replace(segments=tuple(segments))


def _panel(study: Study, plan: PanelPlan, stops: tuple[Camera, ...], timeline: Timeline) -> Panel:
    constraints, scene = study.constraints, study.constraints.scene
    shown = only_frame(timeline, timeline.still_frame) if constraints.is_still else timeline
    # A still from a --time is drawn just as it is in the animation.
    segments = (shown if scene.time.time is None else timeline).segments
    born = study.pattern.generation
    origin = study.pattern_at(earliest_generation(segments, born, constraints.trail_frames))
    horizon = max(segment.first_and_last[1] for segment in shown.segments)
    set_view = scene.camera.view if isinstance(scene.camera.view, Box) else None
    is_widened = plan.framing.lattice != Lattice.SQUARE and not constraints.shots
    tracker, legend, sightings = study.targets.plan(segments) if study.targets else (None, (), ())
    return Panel(
        study.pattern,
        partial(History, origin, horizon),
        scene.look,
        *(constraints.pixels_of(plan.framing) if plan.host is None else plan.framing.pixels),
        stops,
        shown,
        scene.all_marks,
        plan.framing.lattice,
        glides=any(segment.previous_camera for segment in segments),
        is_crowded=origin.body.population > max(stop.box.area for stop in stops) // _CROWDED,
        is_view_set=set_view is not None,
        closes_grid=constraints.shows_its_start and set_view is None,
        terminal_view=set_view if is_widened else None,
        tracker=tracker,
        legend=legend,
        sightings=sightings,
    )


def _populations(study: Study, plan: PanelPlan, timing: Timing) -> tuple[Populations, ...]:
    """Return the populations for a chart, at the generations that a panel shows."""
    from golrec.analysis.populations import measure_populations

    runs = [shot.generations for shot in study.constraints.shots]
    if strip := study.constraints.scene.figure.strip:
        found = study.findings_for_a_step()
        run = sampled(strip, found.period or found.final_period)
        # HashLife is far quicker by powers of two. But those would freeze what oscillates, which
        # shows only in a population that stays small.
        if run.step > _LONG_STEP and found.kind not in (*CYCLIC, *SETTLING):
            run = range(run.start, run.stop, 2 ** (run.step.bit_length() - 1))
        runs = [run, *(range(each, each + 1) for each in strip)]
    runs = runs or [timing.generations_from(plan.start)]
    first, last = (pick(pick(run[0], run[-1]) for run in runs) for pick in (min, max))
    source = History(study.pattern_at(first), last, goes_back=False)
    return measure_populations(source, runs, study.world.chart_lines)
