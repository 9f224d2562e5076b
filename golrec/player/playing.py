"""The wiring of `golrec play`."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from golrec.exporters import Output
from golrec.exporters.crew import crew_for
from golrec.jobs import export as pipeline
from golrec.jobs import loading
from golrec.life.board import Board
from golrec.player import panel
from golrec.player import terminal as tty
from golrec.player.advice import export_advice
from golrec.player.inline import InlineDisplay
from golrec.player.loop import Display, Loop
from golrec.player.recorder import Recorder, production_for
from golrec.player.session import Session
from golrec.render.glyphs import GLYPH_SETS
from golrec.scene.options import Options, parse_options
from golrec.util import files
from golrec.util.errors import GolrecError, InputError, warn
from golrec.util.text import byte_size

_INLINE_ROWS, _INLINE_COLUMNS = 24, 49


def play(
    source: str, outputs: Sequence[Output], given: Mapping[str, Any], inline: bool
) -> tuple[list[str], int]:
    """Returns the lines to print afterwards, and the exit status."""
    options, unicode = parse_options(given), tty.speaks_unicode()
    if options.seed is None:
        options = replace(options, seed=int.from_bytes(os.urandom(4)) % 100_000)
    if not unicode:
        if given.get("glyphs") not in (None, "ascii"):
            warn("this locale is not UTF-8, so cells are drawn with --glyphs ascii")
        options = replace(options, glyphs="ascii")
    terminal = tty.Terminal()
    display = None if inline or not sys.stdout.isatty() else _fullscreen(terminal, options)
    layout = partial(_layout, options, display is None)
    room = GLYPH_SETS[options.glyphs].dots_in(*layout(None, *tty.size())[0])
    pattern = loading.load(source, options, default_board=room)
    pipeline.check(pattern, outputs, options)
    if not sys.stdout.isatty():
        raise InputError(
            "play needs a terminal; to write a file instead, run: "
            f"golrec export {shlex.quote(source)} --gif out.gif"
        )
    display = display or InlineDisplay(terminal, tty.color_depth(options.colors))
    board_layout = partial(layout, pattern.state.board)
    session = Session(pattern, options, board_layout(*tty.size())[0], outputs)
    if (board := pattern.state.board) and board.finite and session.viewport.zoom > 1:
        warn(f"the {board.width}x{board.height} board is zoomed out to fit this terminal")
    loop = Loop(session, terminal, display, board_layout, unicode)
    with terminal.listening(), ExitStack() as recording:
        if outputs:
            stage = recording.enter_context(files.staging())
            crew = recording.enter_context(crew_for(outputs, production_for(session), stage))
            loop.recorder = Recorder(session, crew)
        try:
            with terminal.showing(display):
                loop.run()
        except (OSError, GolrecError):
            raise  # the files themselves may be what failed
        except Exception:
            recording.close()  # a fault of the player's should not cost the recording
            raise
    made = [out.path for out in outputs if out.path.exists()]
    farewell = [f"Recorded {path} ({byte_size(files.size_of(path))})" for path in made]
    return farewell + export_advice(source, given, session, room), terminal.exit_status


def _fullscreen(terminal: tty.Terminal, options: Options) -> Display | None:
    try:
        from golrec.player import fullscreen
    except ImportError:
        return None
    if not fullscreen.is_usable():
        return None
    colors = tty.color_depth(options.colors)
    return fullscreen.CursesDisplay(
        terminal, fullscreen.known_colors(colors) if options.colors == "auto" else colors
    )


def _layout(
    options: Options, inline: bool, board: Board | None, columns: int, rows: int
) -> tuple[tuple[int, int], int]:
    """The columns and rows for cells, and the rows for text. Inline takes only what it needs."""
    rows = max(rows - inline, 1)
    text_rows = panel.text_row_count(options.status, options.caption, rows)
    rows -= text_rows
    if inline and board and board.finite:
        needed = GLYPH_SETS[options.glyphs].size_for(board.width, board.height)
        if needed[0] <= columns and needed[1] <= rows:
            columns, rows = min(columns, max(needed[0], _INLINE_COLUMNS)), needed[1]
    elif inline:
        rows = min(rows, _INLINE_ROWS)
    return (columns, rows), text_rows
