"""The wiring of `golrec play`."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from golrec.exporters import Output
from golrec.formats.document import Document
from golrec.jobs.board import DEFAULT_BOARD
from golrec.jobs.load import clip_of, load_pattern
from golrec.jobs.naming import has_placeholder, named_after
from golrec.jobs.outputs import check_machine, check_outputs, check_room_in_characters
from golrec.jobs.request import request_for
from golrec.jobs.sources import FRAMES
from golrec.jobs.unused import note_unused
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.player import terminal as tty
from golrec.player.display import Display, InlineDisplay
from golrec.player.loop import Loop
from golrec.player.recorder import Recorder
from golrec.player.saving import kept_drawing
from golrec.player.screen import Captions
from golrec.player.session import Session
from golrec.player.status import text_row_count
from golrec.render.colormap import Colormap
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.scene.content import Content
from golrec.scene.options import SWITCHES, FigureOptions, flag_of, names_in
from golrec.scene.scene import Scene
from golrec.util.errors import InputError, collecting_notes, warn
from golrec.util.geometry import Box, Size

_SEEDS = 100_000  # few enough to note one down
_ADVISED_FRAMES = 100


def play(
    source: str,
    outputs: Sequence[Output],
    given: Mapping[str, Any],
    inline: bool,
    say: Callable[[str], None],
) -> int:
    """Return the exit status. `say` prints a line once the shell has the terminal again."""
    request = request_for(source, given)
    scene = request.scene
    changed = scene.changed_options()
    left_out = [key for key in names_in("figure") if key in changed.keys() - {"across", "fit"}]
    if scene.inset:
        left_out.append("insets")
    if left_out:
        warn(f"play leaves out the scene's {' and '.join(left_out)}; golrec export has all of it")
    scene = scene._replace(figure=FigureOptions(), inset=(), time=scene.time._replace(time=None))
    # Such a scene is written for certain cells, so its soup must be the one that export has.
    is_staged = bool(scene.shot or scene.mark or any(piece.color for piece in scene.place))
    if scene.world.seed is None:
        seed = 0 if is_staged else int.from_bytes(os.urandom(4)) % _SEEDS
        scene = scene._replace(world=scene.world._replace(seed=seed))
    if not tty.speaks_unicode():
        if given.get("glyphs") not in (None, "ascii"):
            warn("this locale is not UTF-8, so cells are drawn with --glyphs ascii")
        scene = scene._replace(terminal=scene.terminal._replace(glyphs="ascii"))
    terminal = tty.Terminal()
    display = _display_on(terminal, scene.terminal.colors, inline)
    scene = _with_room_in_cells(scene, display.in_color)
    # A pipe is shown as it comes, unless shots or a way back need to know all of it.
    is_live = terminal.on_screen and not scene.shot and scene.time.direction == "forward"
    clip = clip_of(request, is_live)
    empty = Content.plain(Pattern(NO_CELLS), scene)
    size, _ = _layout_of(empty, display, None, *tty.size())
    room = DEFAULT_BOARD if is_staged else GLYPH_SETS[scene.terminal.glyphs].dots_in(*size)
    pattern = clip or load_pattern(request._replace(scene=scene), room, to_run=True)
    content = Content.plain(pattern, scene)
    if any(map(has_placeholder, outputs)):
        outputs = named_after(source, content, outputs)
    with scene.blamed():
        check_outputs(content, outputs)
    check_machine(outputs)
    note_unused(content, outputs, on_screen=True)
    if not terminal.on_screen:
        raise InputError(
            "play needs a terminal; to write a file instead, run: "
            f"golrec export {shlex.quote(source)} --gif out.gif"
        )
    layout = partial(_layout_of, content, display, None if is_staged else pattern.whole)
    size, _ = layout(*tty.size())
    session = Session(pattern, scene, size, outputs)
    if (box := pattern.whole) and session.viewport.zoom > 1:
        what = "clip" if clip else "board"
        warn(f"the {box.width}x{box.height} {what} is zoomed out to fit this terminal")
    if request.panel_count > 1:
        session.message = f"Panel 1 of {request.panel_count}; golrec export shows them all"
    with terminal.listening(), ExitStack() as cleanup:
        recorder = Recorder(session, cleanup) if outputs else None
        try:
            with terminal.showing(display), collecting_notes(session.notes):
                Loop(session, display, layout, recorder).run()
            advice = export_advice(source, given, session, room)
        except Exception:
            if recorder:
                with suppress(Exception):
                    recorder.finish(say)  # a fault of the player's should not cost the recording
            raise
        finally:
            status = _keep_work(session, terminal, say)
        if recorder:
            recorder.finish(say)
    if pattern.clip and pattern.clip.failure:
        raise pattern.clip.failure
    for line in advice:
        say(line)
    return terminal.exit_status or status


def _with_room_in_cells(scene: Scene, in_color: bool) -> Scene:
    """Return the scene with a character for each cell, if counts or fates need that."""
    needs_room = scene.look.counts or (scene.look.fates and not in_color)
    if not needs_room or GLYPH_SETS[scene.terminal.glyphs].has_characters_for_cells:
        return scene
    if "glyphs" in scene.given:
        check_room_in_characters(scene, in_color)
    return scene._replace(terminal=scene.terminal._replace(glyphs="block"))


def _keep_work(session: Session, terminal: tty.Terminal, say: Callable[[str], None]) -> int:
    """Finish a save, leave a drawing that no file holds, and return 1 if the save failed."""
    if saving := session.saving:
        if saving.is_alive():
            warn(f"waiting until {saving.path} is saved")
        say(saving.outcome())
    if drawing := session.unsaved_drawing():
        say(kept_drawing(Document.of(drawing), on_screen=not terminal.is_gone))
    return 1 if saving and not saving.succeeded else 0


def _display_on(terminal: tty.Terminal, wanted_colors: str, inline: bool) -> Display:
    colors = tty.color_depth(wanted_colors)
    if terminal.on_screen and not inline:
        with suppress(ImportError):  # Windows has no curses
            from golrec.player import fullscreen

            if fullscreen.is_usable():
                if wanted_colors == "auto":
                    colors = fullscreen.known_colors(colors)
                return fullscreen.CursesDisplay(terminal, colors)
    return InlineDisplay(terminal, colors)


# How the terminal is shared between the cells and the text.

_INLINE_ROWS, _INLINE_COLUMNS = 24, 49


def _layout_of(
    content: Content, display: Display, whole: Box | None, columns: int, rows: int
) -> tuple[Size, int]:
    """Return the columns and rows for cells, and the rows for text."""
    inline = isinstance(display, InlineDisplay)  # then it takes only what it needs
    if inline:
        rows = max(rows - 1, 1)  # the prompt comes back below it
    scene, pattern = content.scene, content.panels[0].pattern
    colormap = Colormap(scene.look, pattern)  # for its legend alone
    caption_rows = Captions(content, colormap, columns, display.in_color).rows_within(rows)
    text_rows = text_row_count(scene.look.status, rows) + caption_rows
    rows -= text_rows
    if inline and whole:
        width, height = GLYPH_SETS[scene.terminal.glyphs].size_for(*whole.size)
        if width <= columns and height <= rows:
            rows = height
            if not caption_rows:
                columns = min(columns, max(width, _INLINE_COLUMNS))
    elif inline:
        rows = min(rows, _INLINE_ROWS)
    return (columns, rows), text_rows


# The `golrec export` command that gives what the player last showed.

# The rest are the terminal's own, or are set below from the state of the session.
_PACE_AND_SIZE = ("step", "fps", "update_rate_ms", "cell", "width")
_CARRIED_OVER = (*names_in("world"), *_PACE_AND_SIZE, *names_in("look"))
_FOR_SHOTS = ("start", "view", "margin", "hold", "hold_first")


def export_advice(source: str, given: Mapping[str, Any], session: Session, room: Size) -> list[str]:
    """Return the `golrec export` command for what was last shown, in lines to print.

    There is none if edits or a pipe had a part in it. `room` is the size of a default soup.
    """
    scene, board = session.scene, session.pattern.board
    settings = {name: given.get(name) for name in _CARRIED_OVER}
    if "seed" in session.pattern.options_used:
        settings["seed"] = scene.world.seed
    if session.pattern.is_soup and ":" not in (scene.world.rule or ""):
        settings["size"] = "{}x{}".format(*(scene.world.size or room))
    if board and board.finite and given.get("edges"):
        settings["size"] = f"{board.width}x{board.height}"
    if session.theme_name != scene.look.theme:
        settings |= {"alive_color": None, "dead_color": None, "theme": session.theme_name}
    if scene.shot:  # they set the view and the length
        settings |= {name: given.get(name) for name in _FOR_SHOTS}
        return ["To export this scene:", _command(source, settings)]
    if session.pattern.clip:
        is_piped = source == f"{FRAMES}-"
        return [] if is_piped else ["To export this clip:", _command(source, settings)]
    view = session.viewport.box().intersection(board.box) if board else session.viewport.box()
    bounds = session.history.world.bounds()
    if source == "-" or session.history.edited or not (bounds and bounds.intersection(view).area):
        return []
    settings |= {
        "view": ",".join(map(str, view)),
        "start": session.generation,
        "ticks": _ADVISED_FRAMES * (scene.time.step or 1),
        "cell": given.get("cell") if session.viewport.zoom == 1 else None,
    }
    return ["To export this view:", _command(source, settings)]


def _command(source: str, settings: Mapping[str, Any]) -> str:
    words = ["golrec", "export", source]
    for name, value in settings.items():
        if value is False and name in SWITCHES:
            words.append(f"--no-{name}")
        elif value is True:
            words.append(flag_of(name))
        elif value is not None and value is not False:
            words += [flag_of(name), str(value)]
    return shlex.join([*words, "--gif", "out.gif"])
