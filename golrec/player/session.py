"""The player's state, and its way through time. Knows no terminal and no clock."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from golrec.analysis.survey import Survey
from golrec.director.study import targets_of
from golrec.director.tints import Tints
from golrec.exporters import Output
from golrec.formats.document import Document
from golrec.jobs.convert import with_a_rule
from golrec.life.history import Edit, RewindingHistory
from golrec.life.pattern import Pattern
from golrec.life.rules.rule import ClipRule
from golrec.player.editor import Editor
from golrec.player.keys import Prompt
from golrec.player.pace import Pace, ScriptedFrame, ending, scripted_frames, timeline_of
from golrec.player.saving import Saving
from golrec.player.view import Viewport
from golrec.render.colormap import SPARSE, Colormap
from golrec.render.frames import Frame, FrameMaker, Windows
from golrec.render.themes import THEMES
from golrec.scene.camera import Camera
from golrec.scene.content import Content
from golrec.scene.marks import first_shown_at
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment, Timeline, Tracker
from golrec.util import limits
from golrec.util.errors import GolrecError
from golrec.util.geometry import Box, Point, Size, union

RECENT_FRAMES = 10  # whose populations the status line charts

_MOST_SURVEYED = 200_000  # cells; one generation of more could hold up a frame
_MOST_TRACKED = 50_000  # cells, among which targets are found for each frame
_BETWEEN_LOOKS = 10  # generations


class _Step(NamedTuple):
    """An edit that `undo` can take back."""

    number: int
    generation: int | None


_RESTART = _Step(0, None)


class Session:
    """All that the player knows: its world, its view, its pace and what is being typed."""

    def __init__(
        self, pattern: Pattern, scene: Scene, size: Size, outputs: Sequence[Output] = ()
    ) -> None:
        self.pattern, self.scene, self.outputs = pattern, scene, outputs
        self.content, self.history = Content.plain(pattern, scene), RewindingHistory(pattern)
        self.first = pattern.generation if scene.time.start is None else scene.time.start
        pattern.check_is_shown(self.first)
        self.viewport = Viewport(scene.terminal.glyphs, size)
        self._themes = _themes_of(scene, pattern)
        self.theme_name, self.colormap = next(self._themes)
        self.pace = Pace(scene.time)

        self.finished = self.ran_out = self.showing_help = False
        self.target: int | None = self.first  # the generation that is being worked towards
        self.jumping = True  # the target is not simply the next frame
        self.editor = Editor(self.history, self.viewport, self.edit)
        self.grip: Point | None = None  # the cell that the mouse holds
        self.saving: Saving | None = None
        self.prompt: Prompt | None = None
        self.message = ""
        self.notes: list[str] = []  # warnings, shown after the message
        self.populations: deque[int] = deque(maxlen=RECENT_FRAMES)
        self.changes = 0  # edits and restarts so far
        self._steps: list[_Step] = []
        self._saved = self._being_saved = 0  # the number of the last edit that a file holds
        # None while it would be stale, and for a clip.
        self.recognition = None if pattern.clip else Recognition(pattern)
        self._opened = False  # the view has been set on the first generation
        self._on_first_frame = True
        self.timeline = timeline_of(pattern, scene)
        (self._targets,) = targets_of(self.content)
        self.tracker: Tracker | None = self._track if self._targets else None
        end = self.first + self.pace.ticks - 1 if self.pace.ticks and not self.timeline else None
        self._tints = Tints(pattern, scene, self._targets, end)
        self._looked_at: tuple[int, int] | None = None  # the changes, and the generation
        self._legend_colors: list[int] = []  # of the species, as they came
        self.scripted: ScriptedFrame | None = None  # None once the keys are in control
        # With a length, the run must still end by itself.
        is_blank = not (pattern.body.population or self.pace.ticks or self.timeline or pattern.clip)
        self._opens_for_drawing = self.paused = is_blank
        self._start_script()
        self._frame_opening()

    @property
    def generation(self) -> int:
        return self.history.world.generation

    @property
    def running(self) -> bool:
        return not (self.paused or self.prompt or self.showing_help)

    @property
    def frame_seconds(self) -> Fraction:
        """How long the present frame shows."""
        if self.scripted:
            return self.scripted.seconds
        hold = self.scene.time.hold_first if self._on_first_frame else None
        return 1 / self.pace.fps + (hold or 0)

    def moment(self, camera: Camera) -> Moment:
        if self.scripted:
            # Trails are found by going back for them, which must wait until the world is at rest.
            step = self.scripted.moment.step if self.target is None else 0
            moment = self.scripted.moment._replace(
                generation=self.generation, camera=camera, step=step
            )
        else:
            marks = first_shown_at(self.scene.mark, self.first)
            placed = tuple(mark.at_generation(self.generation) for mark in marks)
            moment = Moment(self.generation, camera, 0, self.scene.look.caption, placed)
            moment = moment._replace(tints=self._tints.under(marks))
        # Tints are of the pattern as it was loaded, and cannot keep up with a long jump.
        is_far = self.generation - self.pattern.generation >= limits.LANE_GENERATIONS
        is_stale = self.history.edited or (
            is_far and self.scene.has_envelopes and not self.scripted
        )
        return moment._replace(tints=()) if is_stale else moment

    def _track(self, pattern: Pattern, moment: Moment) -> Moment:
        """Find the present targets. New species are looked for now and then, and in a pause."""
        assert self._targets
        if pattern.body.population > _MOST_TRACKED:
            return moment._replace(marks=tuple(mark for mark in moment.marks if not mark.on))
        changes, then = self._looked_at or (None, 0)
        self._targets.note_edit(self.history.edited, is_new=changes != self.changes)
        rests = self.paused or bool(self.scripted and self.scripted.is_pause)
        if changes != self.changes or rests or abs(self.generation - then) > _BETWEEN_LOOKS:
            self._targets.learn(
                pattern, closely=changes is None or (rests and not self.editor.cursor)
            )
            self._looked_at = self.changes, self.generation
        return self._targets.track(pattern, moment, self._legend_colors)

    def resize(self, size: Size) -> None:
        self.viewport.size = size
        if self.scripted:
            self._show(self.scripted.moment.camera)

    def _show(self, camera: Camera) -> None:
        is_chosen = "glyphs" in self.scene.given or self.scene.terminal.glyphs != "half"
        self.viewport.show(camera, keep_glyphs=is_chosen)

    def _frame_opening(self) -> None:
        if self.scripted:
            self._show(self.scripted.moment.camera)
            return
        view = self.scene.camera.view
        marked = reduce(union, (m.cells for m in self.scene.mark), self.history.world.bounds())
        subject = view if isinstance(view, Box) else self.pattern.whole or marked
        subject = (subject or Box(0, 0, 1, 1)).grown(self.scene.camera.margin or 0)
        self.viewport.fit(subject, may_zoom_out=not self.scene.look.counts)  # which need their room
        if isinstance(view, Box) and self.viewport.zoom == 1:
            shown = self.viewport.box()
            self.viewport.move(view.x - shown.x, view.y - shown.y)
        self.viewport.following = view in ("all", "follow")
        if self._opens_for_drawing:
            self.viewport.zoom_by(-self.viewport.level)  # where the mouse can reach every cell
            self.editor.begin()

    def _start_script(self) -> None:
        if self.timeline:
            self._script = scripted_frames(self.timeline)
            self.scripted = next(self._script)
            self.editor.cursor = self.editor.stamp = None
            self.target, self.paused = self.scripted.moment.generation, False

    def _follow_script(self, timeline: Timeline) -> None:
        self.jumping = False
        if following := next(self._script, None):
            self.scripted, self.target = following, following.moment.generation
        elif self.pace.ticks:
            self.finished = self.ran_out = True
        else:
            last = ending(timeline, self.scene)
            self._show(last.camera)
            self.leave_script()
            self.target, self.message = last.generation, "The end; r runs it again, space plays on"

    def leave_script(self) -> None:
        if self.scripted:
            self.scripted, self.paused, self._on_first_frame = None, True, False
            self._opened = True

    def tick(self) -> None:
        """Choose the next frame's generation as the target."""
        self._on_first_frame = False
        if self.timeline and self.scripted:
            self._follow_script(self.timeline)
            return
        pace, target = self.pace, self.generation + self.pace.take_frame()
        if pace.ticks and target > (last := self.first + pace.ticks - 1):
            self.finished = self.ran_out = self.generation + pace.step > last
            target = last
        self.target, self.jumping = None if self.finished else target, False
        if (clip := self.pattern.clip) and self.target and self.target >= clip.frames:
            self._pass_end_of(clip)

    def _pass_end_of(self, clip: ClipRule) -> None:
        """Show a clip's last frame, and then wait for more, begin again, or stop."""
        has_ended, last = clip.has_ended, clip.frames - 1  # in this order, as a thread adds frames
        if clip.period and self.target:
            self.target = self.target if self.pace.ticks else self.target % clip.period
        elif self.generation < last:
            self.target = last
        elif not has_ended:
            self.target = None
        elif self.pace.ticks:
            self.target, self.finished, self.ran_out = None, True, True
        else:
            self.target, self.paused = last, True
            self.message = str(clip.failure or "The end; r runs it again")

    def work(self) -> None:
        """Reach the target. A watcher may interrupt this, and it can then be called again."""
        if self.target is None:
            return
        try:
            self.history.seek(self.target)
        except GolrecError as error:
            self.message, self.paused = str(error), True
        self.target = None
        self.populations.append(self.history.world.population)
        self._recognize_anew()
        if self.scripted or not self._opened:
            self._opened = True
            self._frame_opening()
        elif self.viewport.following and (bounds := self.history.world.bounds()):
            self.viewport.follow(bounds)

    def stop(self) -> None:
        """Give up the target, if there is one."""
        if self.target is not None:
            self.paused, self.message = True, f"Stopped at generation {self.generation}"
            self.target = self.generation

    def go(self, generation: int) -> None:
        earliest, clip = self.pattern.generation, self.pattern.clip
        if clip and generation >= clip.frames:
            generation = clip.frames - 1
            self.message = f"The last frame{'' if clip.has_ended else ' so far'} is {generation}"
        self.target, self.jumping, self._on_first_frame = max(generation, earliest), True, False
        if generation < earliest:
            self.message = f"The pattern begins at generation {earliest}"

    def step(self, direction: int) -> None:
        self.paused = True
        origin = self.generation if self.target is None else self.target
        self.go(origin + direction * self.pace.step)
        self.jumping = direction < 0

    def restart(self) -> None:
        if self.changes:
            self.recognition = Recognition(self.pattern)
        if self.history.edited or self.history.edits_ahead:
            self._steps.append(_RESTART)
        self.history.drop_edits()
        self.populations.clear()
        self.changes += 1
        self.go(self.first)
        self._on_first_frame = True
        self._start_script()

    def edit(self, change: Edit, continues: bool = False) -> None:
        self.history.edit(change, continues)
        self.changes, self.recognition = self.changes + 1, None
        if continues and self._steps:
            self._steps.pop()
        self._steps.append(_Step(self.changes, self.generation))
        self._recognize_anew()

    def undo(self) -> None:
        """Take back the last edit, and go to its generation."""
        present, generation = self.generation, self.history.undo()
        if generation is None:
            self.message = "Nothing to undo"
            return
        self._steps.pop()
        self.changes, self.recognition, self.paused = self.changes + 1, None, True
        self.go(generation)
        if generation != present:
            self.message = f"Undone, at generation {generation}"

    def _recognize_anew(self) -> None:
        world = self.history.world
        if self.recognition or self.pattern.clip or self.history.edits_ahead:
            return
        if world.population <= _MOST_SURVEYED:
            self.recognition = Recognition(world.pattern())

    def next_theme(self) -> None:
        self.theme_name, self.colormap = next(self._themes)
        self.message = f"Theme: {self.theme_name}"
        if self.outputs:
            self.message += " (not in the recording)"

    def save(self, path: Path) -> None:
        holds_all = self.history.edited and not self.history.edits_ahead
        self._being_saved = self._steps[-1].number if holds_all else self._saved
        self.saving = Saving(Document.of(with_a_rule(self.history.world.pattern())), path)
        self.check_saving()

    def unsaved_drawing(self) -> Pattern | None:
        """Go back to just after the last edit, even past restarts, unless a file has that."""
        self.check_saving()
        while self._steps and self._steps[-1] == _RESTART:
            self.undo()
        number, generation = self._steps[-1] if self._steps else _RESTART
        if generation is None or number == self._saved:
            return None
        self.history.seek(generation)
        return self.history.world.pattern() if self.history.world.population else None

    def check_saving(self) -> bool:
        """Whether a save has just ended."""
        if not self.saving or self.saving.is_alive():
            return False
        if self.saving.succeeded:
            self._saved = self._being_saved
        self.message, self.saving = self.saving.outcome(), None
        return True


class SessionFrames:
    """The session's present as a frame. Trails and ages last only while time runs forward."""

    def __init__(self, session: Session, windows: Windows) -> None:
        self._session, self._generation = session, session.generation
        self._maker = FrameMaker(session.history, session.colormap, windows, True, session.tracker)

    def frame(self, camera: Camera) -> Frame:
        session = self._session
        if session.jumping and session.generation != self._generation:
            self._maker.ground.forget()
        self._generation = session.generation
        return self._maker.frame(session.moment(camera))


class Recognition:
    """A survey of the pattern that is run a little at a time, between frames."""

    def __init__(self, pattern: Pattern) -> None:
        self._survey, self._first = Survey(pattern), pattern.generation
        self._steps = self._survey.steps()

    def work_until(self, must_stop: Callable[[], bool]) -> bool:
        """Whether it has just ended."""
        if self._survey.findings or self._survey.population > _MOST_SURVEYED:
            return False
        return not any(must_stop() for _ in self._steps)

    def words(self, generation: int) -> str:
        """Return what the pattern is; nothing before the generation that was surveyed."""
        found = self._survey.findings
        if found and found.kind and generation >= self._first:
            return found.words(self._first)
        return ""


def _themes_of(scene: Scene, pattern: Pattern) -> Iterator[tuple[str, Colormap]]:
    """Return an endless round of the scene's own colormap and each other theme's, with names."""
    # A recording has the terminal's view, whose corners slanted rows would lose.
    options = scene.look._replace(shape=scene.look.shape or "square")
    colormap = partial(Colormap, options, pattern, SPARSE, marks=scene.all_marks)
    own = colormap()
    others = [(name, colormap(theme=theme)) for name, theme in THEMES.items() if theme != own.theme]
    return cycle([(scene.look.theme, own), *others])
