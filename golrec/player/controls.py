"""What each key, mouse event and paste does to the session."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from golrec.formats.library import completions
from golrec.life.cells import Cells
from golrec.life.history import CLEAR
from golrec.player import saving
from golrec.player.editor import Stamp, stamp_from_name, stamp_from_text
from golrec.player.keys import Event, Mouse, Paste, Prompt
from golrec.player.session import Session
from golrec.util import limits, values
from golrec.util.errors import GolrecError, InputError


def handle(session: Session, event: Event) -> None:
    if not isinstance(event, Mouse) or event.action not in ("move", "release"):
        session.message = ""
        session.notes.clear()
        if _takes_control(session, event):
            session.leave_script()
    try:
        if isinstance(event, Paste):
            _paste(session, event)
        elif isinstance(event, str):
            _key(session, event)
        elif not (session.prompt or session.showing_help):
            _mouse(session, event)
    except GolrecError as error:
        session.message = str(error)


def _takes_control(session: Session, event: Event) -> bool:
    if session.prompt or session.showing_help:
        return isinstance(event, Paste) and not session.prompt
    if not isinstance(event, str):
        return True
    return event in _DIRECTIONS or (event in _ACTIONS and event not in _DURING_SHOTS)


def _key(session: Session, key: str) -> None:
    editor = session.editor
    editor.stroke = None
    if prompt := session.prompt:
        if key in ("escape", "enter") or prompt.one_key:
            session.prompt = None
            if key != "escape":
                prompt.accept(key if prompt.one_key else prompt.answer)
        else:
            prompt.press(key)
    elif session.showing_help and key != "q":
        session.showing_help = False
    elif key == "enter" or (key == " " and editor.cursor):
        if editor.stamp:
            editor.put_down()
        elif editor.cursor:
            editor.toggle()
    elif key in _DIRECTIONS:
        move = editor.move if editor.position else session.viewport.pan
        move(*_DIRECTIONS[key])
    elif key in _STAMP_ACTIONS and editor.stamp:
        editor.stamp = replace(editor.stamp, cells=_STAMP_ACTIONS[key](editor.stamp.cells))
    elif key in _ACTIONS:
        if key in _EDITING:
            session.pattern.check_has_rule("Editing")
        _ACTIONS[key](session)


def _paste(session: Session, paste: Paste) -> None:
    session.showing_help = False
    if paste.too_large:
        raise InputError(f"The paste is past the limit of {limits.FILE_BYTES:,} bytes")
    if not session.prompt:
        session.pattern.check_has_rule("Editing")
        _pick_up(session, stamp_from_text(paste.text, session.pattern))
    elif session.prompt.one_key:
        _key(session, paste.text.strip())
    else:
        session.prompt.paste(paste.text)


def _mouse(session: Session, mouse: Mouse) -> None:
    editor, viewport, action = session.editor, session.viewport, mouse.action
    columns, rows = viewport.size
    place = min(max(mouse.column, 0), columns - 1), min(max(mouse.row, 0), rows - 1)
    if action == "press":
        editor.stroke = None
        session.grip = viewport.cell_at(*place) if mouse.row < rows else None
    grip = session.grip
    if action == "release":
        session.grip = editor.stroke = None
    if action.startswith("wheel"):
        _zoom(session, -1 if action == "wheel-up" else 1, place)
    elif editor.stamp and (grip or action == "move"):
        editor.point_at(*place)
        if action == "release":
            editor.put_down()
    elif grip and editor.cursor and action == "press":
        editor.point_at(*place)
        editor.stroke = editor.toggle()
    elif action == "drag" and editor.stroke is not None:
        editor.continue_stroke(*place)
    elif action == "drag" and grip and not editor.cursor:
        x, y = viewport.cell_at(mouse.column, mouse.row)
        viewport.move(grip[0] - x, grip[1] - y)


def _quit(session: Session) -> None:
    session.finished = True


def _help(session: Session) -> None:
    session.showing_help = True


def _pause(session: Session) -> None:
    session.paused = not session.paused
    session.stop()


def _cancel(session: Session) -> None:
    if session.target is not None:
        session.stop()
    elif session.editor.stamp:
        session.editor.drop()
    else:
        session.editor.cursor = None


def _zoom(session: Session, levels: int, anchor: tuple[int, int] | None = None) -> None:
    session.viewport.zoom_by(levels, anchor)
    session.editor.keep_in_view()


def _fit(session: Session) -> None:
    editor, viewport = session.editor, session.viewport
    editor.cursor = None
    if bounds := session.history.world.bounds():
        viewport.fit(bounds.union(editor.stamp.box if editor.stamp else None))
    viewport.following = not editor.stamp


def _toggle_editing(session: Session) -> None:
    if session.editor.cursor:
        session.editor.cursor = None
    else:
        session.paused = True
        session.editor.begin()


def _sprinkle(session: Session) -> None:
    session.editor.sprinkle((session.scene.world.seed or 0) + session.changes + 1)


def _clear(session: Session) -> None:
    if session.history.world.population:
        session.edit(CLEAR)
        session.paused, session.message = True, "Cleared; u brings it back"


def _pick_up(session: Session, stamp: Stamp) -> None:
    session.editor.pick_up(stamp)
    session.paused, session.grip = True, None


def _ask_stamp(session: Session) -> None:
    last = session.editor.last_stamp

    def pick(name: str) -> None:
        if name.strip():
            _pick_up(session, stamp_from_name(name, session.pattern))
        elif last:
            _pick_up(session, last)

    question = "Stamp [the last one]: " if last else "Stamp: "
    session.prompt = Prompt(question, pick, complete=completions)


def _ask_generation(session: Session) -> None:
    def go(typed: str) -> None:
        session.go(values.parsed("The generation", typed.replace(",", ""), values.whole(0)))
        session.paused = True

    session.prompt = Prompt("Go to generation: ", go)


def _ask_file_name(session: Session) -> None:
    if session.saving:
        raise InputError(f"Wait until {session.saving.path} is saved")
    pattern, history = session.pattern, session.history
    usual = saving.usual_name(pattern.credits.name, session.generation, history.world.population)

    def name(typed: str) -> None:
        path = saving.checked_path(typed.strip() or usual, session.outputs)
        if path.exists():
            session.prompt = Prompt(f"Overwrite {path}? y/n", partial(save, path), one_key=True)
        else:
            save(path, "y")

    def save(path: Path, consent: str) -> None:
        if consent not in ("y", "Y"):
            raise InputError("Not saved")
        session.save(path)

    session.prompt = Prompt(f"Save as [{usual}]: ", name)


_EDITING = ("e", "x", "s", "c", "u")
_DURING_SHOTS = (" ", "q", "Q", "r", "t", "w", "?")  # any other key that does something ends them
_DIRECTIONS = {
    **dict.fromkeys(("left", "h"), (-1, 0)),
    **dict.fromkeys(("down", "j"), (0, 1)),
    **dict.fromkeys(("up", "k"), (0, -1)),
    **dict.fromkeys(("right", "l"), (1, 0)),
}
_STAMP_ACTIONS: dict[str, Callable[[Cells], Cells]] = {
    "o": partial(Cells.turned, degrees=90),
    "O": partial(Cells.turned, degrees=270),
    "m": partial(Cells.flipped, axis="x"),
    "M": partial(Cells.flipped, axis="y"),
}
_ACTIONS: dict[str, Callable[[Session], None]] = {
    " ": _pause,
    "escape": _cancel,
    "n": partial(Session.step, direction=1),
    "b": partial(Session.step, direction=-1),
    **dict.fromkeys("+=", lambda session: session.pace.multiply(Fraction(2))),
    **dict.fromkeys("-_", lambda session: session.pace.multiply(Fraction(1, 2))),
    "g": _ask_generation,
    "r": Session.restart,
    "[": partial(_zoom, levels=1),
    "]": partial(_zoom, levels=-1),
    "f": _fit,
    "e": _toggle_editing,
    "x": _sprinkle,
    "s": _ask_stamp,
    "c": _clear,
    "u": Session.undo,
    "w": _ask_file_name,
    "t": Session.next_theme,
    "?": _help,
    **dict.fromkeys("qQ", _quit),
}
