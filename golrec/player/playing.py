"""The wiring of `golrec play`."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from golrec.exporters import Output
from golrec.exporters.group import exporting
from golrec.jobs import loading
from golrec.jobs.outputs import check_machine, check_outputs
from golrec.jobs.placement import DEFAULT_BOARD
from golrec.jobs.request import request_for
from golrec.jobs.unused import note_unused
from golrec.player import terminal as tty
from golrec.player.advice import export_advice
from golrec.player.inline import InlineDisplay
from golrec.player.layout import layout_of
from golrec.player.loop import Display, Loop
from golrec.player.recorder import Recorder, recording_setup
from golrec.player.session import Session
from golrec.render.glyphs import GLYPH_SETS
from golrec.scene.scene import Scene
from golrec.util import files
from golrec.util.errors import GolrecError, InputError, warn
from golrec.util.text import byte_size


def play(
    source: str, outputs: Sequence[Output], given: Mapping[str, Any], inline: bool
) -> tuple[list[str], int]:
    """Returns the lines to print afterwards, and the exit status."""
    request, unicode = request_for(source, given), tty.speaks_unicode()
    scene = request.scene
    is_staged = bool(scene.shot or scene.mark)  # for certain cells, so a soup is the export's
    if scene.world.seed is None:
        seed = 0 if is_staged else int.from_bytes(os.urandom(4)) % 100_000
        scene = scene._replace(world=scene.world._replace(seed=seed))
    if not unicode:
        if given.get("glyphs") not in (None, "ascii"):
            warn("this locale is not UTF-8, so cells are drawn with --glyphs ascii")
        scene = scene._replace(terminal=scene.terminal._replace(glyphs="ascii"))
    terminal = tty.Terminal()
    display = (
        None if inline or not sys.stdout.isatty() else _fullscreen(terminal, scene.terminal.colors)
    )
    colors = tty.color_depth(scene.terminal.colors)
    in_color = display.in_color if display else colors != "none"
    scene = _with_room_in_cells(scene, in_color)
    layout = partial(layout_of, scene, display is None, in_color)
    room = GLYPH_SETS[scene.terminal.glyphs].dots_in(*layout(None, *tty.size())[0])
    room = DEFAULT_BOARD if is_staged else room
    pattern = loading.load(request._replace(scene=scene), room, to_run=True)
    check_outputs(pattern, outputs, scene)
    check_machine(outputs)
    note_unused(scene, pattern, outputs, on_screen=True)
    if not sys.stdout.isatty():
        raise InputError(
            "play needs a terminal; to write a file instead, run: "
            f"golrec export {shlex.quote(source)} --gif out.gif"
        )
    display = display or InlineDisplay(terminal, colors)
    board_layout = partial(layout, None if is_staged else pattern.board)
    session = Session(pattern, scene, board_layout(*tty.size())[0], outputs)
    if (board := pattern.board) and board.finite and session.viewport.zoom > 1:
        warn(f"the {board.width}x{board.height} board is zoomed out to fit this terminal")
    loop = Loop(session, terminal, display, board_layout, unicode)
    with terminal.listening(), ExitStack() as recording:
        if outputs:
            stage = recording.enter_context(files.staging())
            setup = recording_setup(session, outputs)
            loop.recorder = Recorder(
                session, recording.enter_context(exporting(outputs, setup, stage))
            )
        try:
            with terminal.showing(display), session.noting_warnings():
                loop.run()
        except (OSError, GolrecError):
            raise  # the files themselves may be what failed
        except Exception:
            recording.close()  # a fault of the player's should not cost the recording
            raise
        saved, status = _finish_saving(session)
    made = [out.path for out in outputs if out.path.exists()]
    farewell = [f"Recorded {path} ({byte_size(files.size_of(path))})" for path in made]
    advice = export_advice(source, given, session, room)
    return saved + farewell + advice, terminal.exit_status or status


def _with_room_in_cells(scene: Scene, in_color: bool) -> Scene:
    """Counts need a character for each cell, and so do fates in a terminal without colours."""
    needs_room = scene.look.counts or (scene.look.fates and not in_color)
    if not needs_room or GLYPH_SETS[scene.terminal.glyphs].has_characters_for_cells:
        return scene
    if "glyphs" in scene.given:
        flag = "--counts" if scene.look.counts else "--fates without colours"
        raise InputError(f"{flag} needs a character for each cell: --glyphs block, dots or ascii")
    return scene._replace(terminal=scene.terminal._replace(glyphs="block"))


def _finish_saving(session: Session) -> tuple[list[str], int]:
    if not (saving := session.saving):
        return [], 0
    if not saving.done:
        warn(f"waiting until {saving.path} is saved")
    return [saving.outcome()], int(not saving.succeeded)


def _fullscreen(terminal: tty.Terminal, wanted: str) -> Display | None:
    try:
        from golrec.player import fullscreen
    except ImportError:
        return None
    if not fullscreen.is_usable():
        return None
    colors = tty.color_depth(wanted)
    return fullscreen.CursesDisplay(
        terminal, fullscreen.known_colors(colors) if wanted == "auto" else colors
    )
