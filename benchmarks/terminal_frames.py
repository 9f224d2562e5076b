"""Draws frames of a soup that fills a 200x50 terminal, as fast as it can. Run by run.py in a pty.

    python terminal_frames.py GLYPHS|addch FRAMES RESULT

`addch` is the plain way: a call for each cell of the board that half-blocks show.
"""

import curses
import sys
import time
from pathlib import Path

from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.life.world import World
from golrec.player import fullscreen, terminal
from golrec.player.screen import SessionScreen
from golrec.player.session import Session
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.util.geometry import Box

SIZE = 200, 48  # and two rows of text


def soup(options):
    return load_pattern(
        request_for("random", {}), GLYPH_SETS[options.terminal.glyphs].dots_in(*SIZE)
    )


def with_golrec(glyphs, frames):
    options, tty = request_for(None, {"glyphs": glyphs}).scene, terminal.Terminal()
    session = Session(soup(options), options, SIZE)
    assert fullscreen.is_usable()
    display, scene = fullscreen.CursesDisplay(tty, "256"), SessionScreen(session, True, True)
    with tty.listening(), tty.showing(display):
        began = time.perf_counter()
        for _ in range(frames):
            session.work()
            display.show(scene.draw(2), session.colormap)
            session.tick()
        return time.perf_counter() - began


def with_addch(window, frames):
    """It has golrec's engine, so only the drawing differs. Two cells share each character."""
    world, board = World(soup(request_for(None, {}).scene)), Box.centered(SIZE[0], 2 * SIZE[1])
    began = time.perf_counter()
    for _ in range(frames):
        cells = world.window(board).tolist()
        for y, row in enumerate(cells):
            above = cells[y - 1] if y % 2 else row
            for x, alive in enumerate(row):
                window.addch(y // 2, x, " ▀▄█"[above[x] + 2 * alive])
        window.refresh()
        world.advance(1)
    return time.perf_counter() - began


if __name__ == "__main__":
    way, count, result = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    result.write_text(
        str(curses.wrapper(with_addch, count) if way == "addch" else with_golrec(way, count))
    )
