"""The player's state, and what each key does to it. Knows no terminal and no clock."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from golrec.analysis.survey import Survey
from golrec.director.timing import DEFAULT_FPS, as_given
from golrec.exporters import Output
from golrec.formats import rle
from golrec.formats.soup import soup
from golrec.jobs.loading import Loaded
from golrec.life import history
from golrec.player.keys import Event, Mouse, Paste
from golrec.player.viewport import Viewport
from golrec.render.look import SPARSE, Look
from golrec.render.themes import THEMES
from golrec.scene.scene import Scene
from golrec.util import files, limits, values
from golrec.util.errors import GolrecError, InputError
from golrec.util.geometry import Box

_SCREEN_RATE = 60
_SLOWEST, _FASTEST = Fraction(1, 4), 10**15  # generations a second
_SPRINKLE = 0.1
_DIRECTIONS = {
    **dict.fromkeys(("left", "h"), (-1, 0)),
    **dict.fromkeys(("down", "j"), (0, 1)),
    **dict.fromkeys(("up", "k"), (0, -1)),
    **dict.fromkeys(("right", "l"), (1, 0)),
}


@dataclass
class Prompt:
    question: str
    accept: Callable[[str], None]
    one_key: bool = False
    typed: str = ""


class Session:
    def __init__(
        self,
        pattern: Loaded,
        scene: Scene,
        size: tuple[int, int],
        outputs: Sequence[Output] = (),
    ) -> None:
        self.pattern, self.scene, self.outputs = pattern, scene, outputs
        state = pattern.state
        self.history = history.History(state)
        self.first = state.generation if scene.time.start is None else scene.time.start
        state.check_reachable(self.first)
        self.viewport = Viewport(scene.terminal.glyphs, size)
        self._looks = deque([Look(scene.look, state.rule.states, SPARSE)])
        self._theme_names = deque([scene.look.theme])
        for name, theme in THEMES.items():
            if theme != self.look.theme:
                self._looks.append(Look(scene.look, state.rule.states, SPARSE, theme=theme))
                self._theme_names.append(name)
        length = as_given(scene.time)
        self._last = self.first + length.ticks - 1 if length else None
        self._rate = length.fps if length else scene.time.rate or DEFAULT_FPS
        self._owed = Fraction(0)  # the part of a step that earlier frames have not yet taken
        self._usual_step = length.step if length else scene.time.step or 1

        self.paused = self.finished = self.ran_out = self.showing_help = False
        self.target: int | None = self.first  # the generation that is being worked towards
        self.jumping = True  # the target is not simply the next frame
        self.cursor: tuple[int, int] | None = None
        self.prompt: Prompt | None = None
        self.message = ""
        self.populations: deque[int] = deque(maxlen=16)
        self.changes = 0  # edits and restarts so far
        self.survey = Survey(state)
        self.surveyed_from = state.generation
        self._opened = False
        self._grip: tuple[int, int] | None = None  # the cell that the mouse holds
        self._dragged = False
        self.frame_opening()

    @property
    def look(self) -> Look:
        return self._looks[0]

    @property
    def theme_name(self) -> str:
        return self._theme_names[0]

    @property
    def generation(self) -> int:
        return self.history.world.generation

    @property
    def running(self) -> bool:
        return not (self.paused or self.prompt or self.showing_help)

    @property
    def fps(self) -> Fraction:
        """Past the screen's rate, frames take uneven steps, so no oscillator freezes."""
        if self._rate <= _SCREEN_RATE:
            return self._rate
        return Fraction(_SCREEN_RATE - (self._rate % _SCREEN_RATE == 0))

    @property
    def speed(self) -> Fraction:
        """Generations a second."""
        return self._rate * self._usual_step

    def frame_opening(self) -> None:
        view, board = self.scene.camera.view, self.pattern.state.board
        whole = board.box if board and board.finite else None
        subject = view if isinstance(view, Box) else whole or self.history.world.bounds()
        self.viewport.fit((subject or Box(0, 0, 1, 1)).grown(self.scene.camera.margin or 0))
        if isinstance(view, Box) and self.viewport.zoom == 1:
            shown = self.viewport.box()
            self.viewport.move(view.x - shown.x, view.y - shown.y)
        self.viewport.following = view in ("all", "follow")

    def tick(self) -> None:
        """It is time for the next frame."""
        steps, self._owed = divmod(self._owed + self._rate / self.fps, 1)
        target = self.generation + steps * self._usual_step
        if self._last is not None and target > self._last:
            self.finished = self.ran_out = self.generation + self._usual_step > self._last
            target = self._last
        self.target, self.jumping = None if self.finished else target, False

    def work(self) -> None:
        """Reach the target. A watcher may interrupt this, and it can then be called again."""
        if self.target is None:
            return
        try:
            self.history.seek(self.target)
        except GolrecError as error:
            self.message, self.paused = str(error), True
        self._arrive()

    def _arrive(self) -> None:
        self.target = None
        self.populations.append(self.history.world.population)
        if not self._opened:
            self._opened = True
            self.frame_opening()
        elif self.viewport.following and (bounds := self.history.world.bounds()):
            self.viewport.follow(bounds)

    def handle(self, event: Event) -> None:
        if isinstance(event, Paste):
            return
        self.message = ""
        try:
            if isinstance(event, Mouse):
                if not (self.prompt or self.showing_help):
                    self._mouse(event)
            elif self.prompt:
                self._answer(self.prompt, event)
            elif self.showing_help and event != "q":
                self.showing_help = False
            elif self.cursor and event in (" ", "enter"):
                self._edit(history.toggle(*self._on_board(self.cursor)))
            elif event in _DIRECTIONS:
                self._move(*_DIRECTIONS[event])
            elif event in _ACTIONS:
                _ACTIONS[event](self)
        except GolrecError as error:
            self.message = str(error)

    def _quit(self) -> None:
        self.finished = True

    def _help(self) -> None:
        self.showing_help = True

    def _pause(self) -> None:
        self.paused = not self.paused or self.target is not None
        self._cancel()

    def _cancel(self) -> None:
        if self.target is None:
            self.cursor = None
        else:
            self.paused, self.message = True, f"Stopped at generation {self.generation}"
            self.target = self.generation

    def _go(self, generation: int) -> None:
        earliest = self.pattern.state.generation
        self.target, self.jumping = max(generation, earliest), True
        if generation < earliest:
            self.message = f"The pattern begins at generation {earliest}"

    def _step(self, direction: int) -> None:
        self.paused = True
        self._go(
            (self.generation if self.target is None else self.target) + direction * self._usual_step
        )
        self.jumping = direction < 0

    def _change_speed(self, factor: Fraction) -> None:
        rate = self._rate * factor
        if rate <= _FASTEST if factor > 1 else rate >= min(_SLOWEST, self.scene.time.rate or 1):
            self._rate = rate

    def _ask_generation(self) -> None:
        def go(typed: str) -> None:
            self._go(values.parsed("The generation", typed.replace(",", ""), values.whole(0)))
            self.paused = True

        self.prompt = Prompt("Go to generation: ", go)

    def _restart(self) -> None:
        if self.history.edited:
            self.survey, self.surveyed_from = (
                Survey(self.pattern.state),
                self.pattern.state.generation,
            )
        self.history.restart()
        self.populations.clear()
        self.changes += 1
        self._go(self.first)

    def _move(self, across: int, down: int) -> None:
        if not self.cursor:
            self.viewport.pan(across, down)
            return
        self.cursor = self.cursor[0] + across, self.cursor[1] + down
        if not self.viewport.box().contains(Box(*self.cursor, 1, 1)):
            self.viewport.move(across, down)

    def _zoom(self, levels: int, anchor: tuple[int, int] | None = None) -> None:
        self.viewport.zoom_by(levels, anchor)
        if self.viewport.zoom > 1:
            self.cursor = None
        elif self.cursor and not self.viewport.box().contains(Box(*self.cursor, 1, 1)):
            self.viewport.center = self.cursor

    def _fit(self) -> None:
        self.cursor = None
        if bounds := self.history.world.bounds():
            self.viewport.fit(bounds)
        self.viewport.following = True

    def _next_theme(self) -> None:
        self._looks.rotate(-1)
        self._theme_names.rotate(-1)
        self.message = f"Theme: {self.theme_name}" + " (not in the recording)" * bool(self.outputs)

    def _toggle_editing(self) -> None:
        if self.cursor:
            self.cursor = None
            return
        while self.viewport.zoom > 1:
            self.viewport.zoom_by(-1)
        self.cursor, self.paused, self.viewport.following = self.viewport.center, True, False

    def _on_board(self, cell: tuple[int, int]) -> tuple[int, int]:
        board = self.pattern.state.board
        if board and not board.box.contains(Box(*cell, 1, 1)):
            raise InputError("That cell is off the board")
        limits.check_coordinate(max(map(abs, cell)))
        return cell

    def _edit(self, change: history.Edit) -> None:
        self.history.edit(change)
        self.changes += 1
        self.survey, self.surveyed_from = Survey(self.history.world.state()), self.generation

    def _sprinkle(self) -> None:
        board, seen = self.pattern.state.board, self.viewport.box()
        seen = seen.intersection(board.box) if board else seen
        if not 0 < seen.area <= limits.LIVE_CELLS:
            raise InputError("Zoom in to sprinkle" if seen.area else "The board is out of view")
        limits.check_coordinate(max(map(abs, seen)))
        seed = (self.scene.world.seed or 0) + self.changes + 1
        self._edit(history.add(partial(soup, seen, _SPRINKLE, seed)))

    def _ask_file_name(self) -> None:
        stem = re.sub(r"\W+", "-", self.pattern.credits.name.lower(), flags=re.ASCII).strip("-")
        usual = f"{stem[:40] or 'pattern'}-{self.generation}.rle"

        def name(typed: str) -> None:
            path = Path(os.path.expanduser(typed.strip() or usual))
            path = path if path.suffix.lower() == ".rle" else Path(f"{path}.rle")
            files.check_targets(
                [*((out.path, out.is_folder) for out in self.outputs), (path, False)]
            )
            if path.exists():
                self.prompt = Prompt(f"Overwrite {path}? y/n", partial(self._save, path), True)
            else:
                self._save(path, "y")

        self.prompt = Prompt(f"Save as [{usual}]: ", name)

    def _save(self, path: Path, consent: str) -> None:
        self.message = "Not saved"
        if consent in ("y", "Y"):
            present = replace(self.pattern, state=self.history.world.state())
            files.write_text(path, rle.write(present.document()))
            self.message = f"Saved {path}"

    def _answer(self, prompt: Prompt, key: str) -> None:
        if key == "escape":
            self.prompt = None
        elif key == "enter" or prompt.one_key:
            self.prompt = None
            prompt.accept(key if prompt.one_key else prompt.typed)
        elif key == "backspace":
            prompt.typed = prompt.typed[:-1]
        elif len(key) == 1 and key.isprintable():
            prompt.typed += key

    def _mouse(self, mouse: Mouse) -> None:
        viewport, place = self.viewport, (mouse.column, mouse.row)
        cell = viewport.cell_at(*place)
        if mouse.action.startswith("wheel"):
            self._zoom(-1 if mouse.action == "wheel-up" else 1, place)
        elif mouse.action == "press":
            self._grip, self._dragged = cell if mouse.row < viewport.size[1] else None, False
        elif mouse.action == "drag" and self._grip:
            viewport.move(self._grip[0] - cell[0], self._grip[1] - cell[1])
            self._dragged = self._dragged or cell != self._grip
        elif self._grip and self.cursor and not self._dragged:
            # A character holds several cells; on the cursor's own, the cursor says which.
            if viewport.character_at(*self.cursor) != viewport.character_at(*cell):
                self.cursor = cell
            self._edit(history.toggle(*self._on_board(self.cursor)))


_ACTIONS: dict[str, Callable[[Session], None]] = {
    " ": Session._pause,
    "escape": Session._cancel,
    "n": partial(Session._step, direction=1),
    "b": partial(Session._step, direction=-1),
    **dict.fromkeys("+=", partial(Session._change_speed, factor=Fraction(2))),
    **dict.fromkeys("-_", partial(Session._change_speed, factor=Fraction(1, 2))),
    "g": Session._ask_generation,
    "r": Session._restart,
    "[": partial(Session._zoom, levels=1),
    "]": partial(Session._zoom, levels=-1),
    "f": Session._fit,
    "e": Session._toggle_editing,
    "x": Session._sprinkle,
    "w": Session._ask_file_name,
    "t": Session._next_theme,
    "?": Session._help,
    **dict.fromkeys("qQ", Session._quit),
}
