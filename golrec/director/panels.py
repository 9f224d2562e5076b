"""From a plan to panels: its choices laid out in time, with all that drawing them needs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil

from golrec.director.constraints import Constraints
from golrec.director.framing import Framing, camera_on
from golrec.director.growth import zooming_out
from golrec.director.plan import PanelPlan, Plan
from golrec.director.segments import camera_stops, frame_rate, in_order, only_frame, title_card
from golrec.director.timing import Timing
from golrec.life.history import History
from golrec.scene.camera import Camera
from golrec.scene.lattice import Lattice
from golrec.scene.timeline import Panel, Segment, Timeline
from golrec.util.errors import InputError
from golrec.util.geometry import Box

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_AFTER_A_CARD = 3  # seconds of a loop, at least
_CATCHING_UP = Fraction(1)  # seconds
_CROWDED = 30  # a view with a live cell in so many


def panels_of(plan: Plan) -> list[Panel]:
    """Return a panel for each that the plan has, and then for each of their insets."""
    constraints, timing = plan.panels[0].study.constraints, plan.timing
    constraints.check_frames(1 if constraints.shots else timing.frames)
    forward = [_shots(each) if constraints.shots else _run(each, timing) for each in plan.panels]
    if len(forward) > 1:
        forward = _at_one_pace(forward)
    timelines = [_timeline(segments, plan, constraints) for segments in forward]
    panels, charted = [], set()
    for each, segments, timeline in zip(plan.panels, forward, timelines, strict=True):
        with each.study.in_messages():
            panel = _panel(each, timing, camera_stops(segments, constraints.scene.time), timeline)
            if constraints.scene.figure.chart and each.study not in charted:
                from golrec.director.populations import populations_of

                charted.add(each.study)  # a strip has one line
                panel = replace(panel, populations=populations_of(each, timing))
        panels.append(panel)
    for inset in plan.insets:
        assert inset.host is not None
        timeline = _of_inset(timelines[inset.host], inset.framing)
        with inset.study.in_messages():
            panels.append(_panel(inset, timing, (timeline.opening.camera,), timeline))
    return panels


def _run(plan: PanelPlan, timing: Timing) -> list[Segment]:
    """Return the segments of a scene without shots, going forward."""
    constraints, generations = plan.study.constraints, timing.generations_from(plan.start)
    constraints.pattern.check_reachable(generations[-1])
    scene, opening = constraints.scene, constraints.first_shown(generations)
    marks = (mark._replace(since=opening if mark.on else constraints.start) for mark in scene.mark)
    whole = Segment(
        generations,
        1 / frame_rate(timing, scene.time),
        plan.framing.drift.holding(plan.framing.camera),
        caption=scene.look.caption,
        marks=tuple(marks),
    )
    return zooming_out(whole, plan.framing, plan.growth) if plan.growth else [whole]


def _shots(plan: PanelPlan) -> list[Segment]:
    """Return the shots' segments, each with its camera."""
    constraints, first = plan.study.constraints, plan.framing
    pixels = constraints.pixels_of(first)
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


def _of_inset(timeline: Timeline, framing: Framing) -> Timeline:
    """Return a panel's timeline with the camera of its inset, frame for frame."""
    track, segments = framing.drift.holding(framing.camera), []
    for segment in timeline.segments:
        paced = replace(segment, smooth=segment.frames_per_generation > 1, keeps_pace=True)
        segments.append(replace(paced, track=track, previous_camera=None))
    return timeline._replace(segments=tuple(segments))


def _at_one_pace(panels: Sequence[list[Segment]]) -> list[list[Segment]]:
    """Return the panels' segments, all with frames between generations where any needs them."""
    smooth = {n for own in panels for n, each in enumerate(own) if each.frames_per_generation > 1}
    return [[replace(each, keeps_pace=n in smooth) for n, each in enumerate(own)] for own in panels]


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


def _panel(plan: PanelPlan, timing: Timing, stops: tuple[Camera, ...], timeline: Timeline) -> Panel:
    study = plan.study
    constraints, scene = study.constraints, study.constraints.scene
    if scene.has_tints:
        tints = study.tints(plan.start, timing.ticks)
        tinted = (replace(each, tints=tints.under(each.marks)) for each in timeline.segments)
        timeline = timeline._replace(segments=tuple(tinted))
    shown = only_frame(timeline, timeline.still_frame) if constraints.is_still else timeline
    # A still from a --time is drawn just as it is in the animation.
    segments = (shown if scene.time.time is None else timeline).segments
    ends = (moment for segment in segments for moment in (segment.opening, segment.closing))
    trails = (moment.past(constraints.trail_frames, study.pattern.generation) for moment in ends)
    origin = study.pattern_at(min(generations.start for generations in trails))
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
