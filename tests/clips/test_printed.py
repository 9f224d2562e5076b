"""Frames as programs print them. Each style prints the same grids, which must come back."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import golrec
from golrec.clips.printed import printed_frames

RANDOM = np.random.default_rng(3)
GRIDS = (RANDOM.random((5, 7, 9)) < 0.45).astype(int)
GRIDS[1, 0] = GRIDS[2, 3] = GRIDS[3, -1] = 0  # rows without life, which blanks make look empty
GRIDS[2, 1] = 1


def rows(grid, cells=".#", between=""):
    return [between.join(cells[value] for value in row) for row in grid]


def text(grid, cells=".#", between="", row="{}"):
    return "".join(row.format(each) + "\n" for each in rows(grid, cells, between))


def as_r(grid):
    header = "    " + "".join(f" [,{n + 1}]" for n in range(grid.shape[1]))
    lines = (f"[{n}," + "]" + "".join(f"{v:5}" for v in row) for n, row in enumerate(grid, 1))
    return "\n".join([header, *lines]) + "\n"


def in_half_blocks(grid):
    grid = np.pad(grid, ((0, 1), (0, 0)))
    return text(grid[::2] + 2 * grid[1::2], " ▀▄█")


HOME = "\x1b[H\x1b[2J"
# By name: how frame n is printed, and its caption.
STYLES = {
    "empty lines": (lambda n, g: text(g) + "\n", ""),
    "two empty lines first": (lambda n, g: "\n\n" + text(g, ".O"), ""),
    "digits": (lambda n, g: text(g, "01") + "\n", ""),
    "digits and a count": (lambda n, g: text(g, "01") + f"{n + 1}\n\n", "{count}"),
    "trailing spaces": (lambda n, g: text(g, "01", " ", "{} ") + " \n", ""),
    "commas": (lambda n, g: text(g, "01", ",") + "\n", ""),
    "tabs": (lambda n, g: text(g, ("0", "255"), "\t") + "\n", ""),
    "spins": (lambda n, g: text(g, ("-1", " 1"), " ") + "\n", ""),
    "spaced": (lambda n, g: text(g, ".*", " ", "{} ") + "\n", ""),
    "indented": (lambda n, g: text(g, row="    {}") + "\n", ""),
    "words": (lambda n, g: text(g, ("dead", "alive"), " ") + "\n", ""),
    "dashes": (lambda n, g: text(g, "-X") + "\n", ""),
    "dashes and rulers": (lambda n, g: text(g, "-X") + "-" * 30 + "\n", ""),
    "rulers as wide": (lambda n, g: "=" * 9 + "\n" + text(g), ""),
    "headings alone": (lambda n, g: f"Step {n:04}\n" + text(g), "Step {n:04}"),
    "headings in rulers": (lambda n, g: f"--- GEN {n} ---\n" + text(g) + "\n", "--- GEN {n} ---"),
    "headings apart": (lambda n, g: f"t = {n}\n\n" + text(g) + "\n", "t = {n}"),
    "words below": (lambda n, g: text(g) + f"alive: {n}\n", "alive: {n}"),
    "words on both sides": (lambda n, g: f"Day {n}\n{text(g)}Left: {n}\n\n", "Day {n}\nLeft: {n}"),
    "blanks": (lambda n, g: text(g, " #") + "\n", ""),
    "blanks under headings": (lambda n, g: f"Generation {n}\n" + text(g, " o"), "Generation {n}"),
    "a box": (lambda n, g: f"+{'-' * 9}+\n{text(g, ' #', row='|{}|')}+{'-' * 9}+\n", ""),
    "a drawn box": (
        lambda n, g: f"{HOME}┌{'─' * 18}┐\n{text(g, ('  ', '██'), row='│{}│')}└{'─' * 18}┘\n",
        "",
    ),
    "bars between": (lambda n, g: text(g, ".X", "|", "|{}|") + "\n", ""),
    "boxed cells": (lambda n, g: text(g, ("[ ]", "[X]")) + "\n", ""),
    "brackets for cells": (lambda n, g: HOME + text(g, ("  ", "[]")), ""),
    "clear": (lambda n, g: "\x1b[H\x1b[2J\x1b[3J" + text(g) + f"\nGen: {n}\n", "Gen: {n}"),
    "reset": (lambda n, g: f"\x1bcTick {n}\n\n" + text(g, " *"), "Tick {n}"),
    "cleared once": (lambda n, g: HOME * (n == 0) + text(g) + "\n", ""),
    "no last newline": (lambda n, g: "\x1b[1;1H" + text(g).rstrip("\n"), ""),
    "trimmed": (lambda n, g: HOME + re.sub(" +\n", "\n", text(g, " #")), ""),
    "rows by address": (
        lambda n, g: "".join(f"\x1b[{y};1H{row}" for y, row in enumerate(rows(g), 1)),
        "",
    ),
    "colours": (lambda n, g: text(g, ("\x1b[2m.", "\x1b[1;32m@\x1b[0m")) + "\x1b[7A", ""),
    "squares": (lambda n, g: text(g, ("⬜️", "⬛️")) + "\n", ""),
    "emoji among blanks": (lambda n, g: HOME + text(g, ("  ", "🌲")), ""),
    "half blocks": (lambda n, g: HOME + in_half_blocks(g), ""),
    "numpy": (lambda n, g: f"{g}\n", ""),
    "numpy's booleans": (lambda n, g: f"step {n}\n{g > 0}\n\n", "step {n}"),
    "numpy wrapped": (lambda n, g: np.array2string(g * 0.123456789) + "\n", ""),
    "numpy's repr": (lambda n, g: f"{g!r}\n", ""),
    "a list a row": (lambda n, g: "".join(f"{row}\n" for row in g.tolist()) + "\n", ""),
    "a list a frame": (lambda n, g: f"{g.tolist()}\n", ""),
    "lists of characters": (
        lambda n, g: "".join(f"{[*row]}\n" for row in rows(g, " #")) + "\n",
        "",
    ),
    "javascript": (lambda n, g: "[\n" + text(g, "01", ", ", "  [ {} ],") + "]\n", ""),
    "a table": (
        lambda n, g: f"Generation {n}\n" + text(g, "01", " | ", "| {} |\n" + " ---" * 9),
        "Generation {n}",
    ),
    "a table with blanks": (
        lambda n, g: text(g, " X", " | ", "+---" * 9 + "+\n| {} |") + "+---" * 9 + "+\n\n",
        "",
    ),
    "digits in boxes": (lambda n, g: text(g, ["[0]", "[1]"]) + "\n", ""),
    "reverse video": (
        lambda n, g: "\x1b[H" + "\x1b[E".join(rows(g, ["  ", "\x1b[07m  \x1b[m"])) + "\n",
        "",
    ),
    "only colours": (
        lambda n, g: f"{HOME}Step {n}\n" + text(g, ["\x1b[90m█", "\x1b[32m█"], row="{}\x1b[0m"),
        "Step {n}",
    ),
    "a ruler of dead cells": (lambda n, g: text(g, "-*", " ") + "-" * 17 + "\n", ""),
    "indented json": (lambda n, g: json.dumps(g.tolist(), indent=2) + "\n", ""),
    "a list of rows": (lambda n, g: f"{rows(g)}\n", ""),
    "capitals": (lambda n, g: "GAME OF LIFE\n" + text(g) + "\n", "GAME OF LIFE"),
    "numbers in rulers": (lambda n, g: f"--- {n} ---\n" + text(g), "--- {n} ---"),
    "short labels": (lambda n, g: f"G{n}\n" + text(g, "01", " "), "G{n}"),
    "labels in Japanese": (lambda n, g: f"第{n}世代\n" + text(g, "□■"), "第{n}世代"),
    "two counts": (lambda n, g: f"{n} 36\n" + text(g), "{n} 36"),
    "words beside a row": (lambda n, g: text(g).replace("\n", f"  Gen {n}\n", 1) + "\n", "Gen {n}"),
    "numpy after a label": (lambda n, g: f"Step {n}: {g}\n", "Step {n}:"),
    "trimmed under headings": (
        lambda n, g: f"Gen {n}\n" + re.sub(" +\n", "\n", text(g, " #")),
        "Gen {n}",
    ),
    "emoji among blanks, apart": (lambda n, g: text(g, ("  ", "🌲")) + "\n", ""),
    "wide blanks": (lambda n, g: text(g, "\u3000＊") + "\n", ""),
    "padded": (lambda n, g: text(g, (" . ", " # ")) + "\n", ""),
    "decimal commas": (lambda n, g: text(g, ("0,0", "0,5"), ";") + ";" * 8 + "\n", ""),
    "tuples": (lambda n, g: "".join(f"{tuple(row)}\n" for row in g.tolist()) + "\n", ""),
    "braces": (lambda n, g: f"{g.tolist()}\n".replace("[", "{").replace("]", "}"), ""),
    "torch": (lambda n, g: f"{g!r}\n".replace("array", "tensor"), ""),
    "julia": (lambda n, g: f"[{'; '.join(rows(g, '01', ' '))}]\n", ""),
    "r": (lambda n, g: as_r(g), ""),
    "r's strings": (lambda n, g: f'[1] "Gen {n}"\n' + text(g, row='[1] "{}"'), "Gen {n}"),
}


def read(name):
    """Return each frame's cells that are not ground, and the captions."""
    first = golrec.load(f"frames:{name}")
    frames = [first.advance(n) for n in range(golrec.info(first).frames)]
    captions = [each._pattern.clip.engine(each.generation).caption for each in frames]
    return [set(each.cells()) for each in frames], captions


def cells_of(grid):
    return {(x, y) for y, x in zip(*np.nonzero(grid), strict=True)}


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_a_style(name, newline, encoding):
    printed, caption = STYLES[name]
    whole = "".join(printed(n, grid) for n, grid in enumerate(GRIDS))
    Path("a.txt").write_text(whole, encoding, newline=newline)
    cells, captions = read("a.txt")
    assert cells == [*map(cells_of, GRIDS)]
    assert captions == [caption.format(n=n, count=n + 1) for n in range(len(GRIDS))]


def test_lines_that_end_in_carriage_returns():
    Path("a.txt").write_text("".join(text(grid) + "\n" for grid in GRIDS), newline="\r")
    assert read("a.txt")[0] == [*map(cells_of, GRIDS)]


def test_blocks_of_four_are_not_cells_of_two_columns():
    Path("a.txt").write_text("......\n..##..\n..##..\n......\n\n" * 3)
    assert [len(cells) for cells in read("a.txt")[0]] == [4, 4, 4]


def test_colours_that_are_lost_get_a_note():
    Path("a.txt").write_text(".\x1b[32m#\x1b[31m#\x1b[0m.\n....\n\n" * 2)
    with pytest.warns(match="colours are dropped"):
        assert read("a.txt")[0] == [{(1, 0), (2, 0)}] * 2


def test_numbers_along_an_edge_get_a_note():
    Path("a.txt").write_text("0,1,2,3\n0,1,0,0\n\n" * 2)
    with pytest.warns(match="count the rows or the columns"):
        read("a.txt")


def test_an_empty_first_frame_of_a_pipe_does_not_make_blanks_cells():
    pieces = [text(grid, ".#", " ") + "\n" for grid in (GRIDS[0] * 0, *GRIDS)]
    assert {each.frame.shape for each in printed_frames(pieces, sample_size=1)} == {(7, 9)}


def test_frames_that_nothing_parts_get_a_note():
    Path("a.txt").write_text("".join(map(text, GRIDS)))
    with pytest.warns(match="one frame only"):
        golrec.export("frames:a.txt", "a.gif")


def test_a_last_frame_that_is_cut_short_is_left_out():
    Path("a.txt").write_text("".join(text(grid) + "\n" for grid in GRIDS)[:-16])
    with pytest.warns(match="the last frame, from line 33, is cut short"):
        assert len(read("a.txt")[0]) == 4


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        ("..#\n.#.\n\n..#\n.#\n\n#..\n...\n", "frame 1: line 5 has 2 cells, and other rows 3"),
        ("0 1 0\n1 1\n0 0 1\n", "frame 0: line 2 has 2 cells"),
        ("0 1\n1 0\n\n0 1\n1 x\n\n1 1\n0 0\n", "frame 1: line 5 is not a row of numbers"),
        ("..#\n.#.\n\n..#\n\n#..\n...\n", "frame 1, from line 4: it has 3x1 cells, and .* 3x2"),
        (str(np.zeros((99, 99))), "line 1: numpy has left out .*threshold=sys.maxsize"),
        ("     [,1]\n[1,] 0\n     [,2]\n[1,] 1\n", "line 3: R has wrapped"),
        ("[\n  [\n 0, 1,\n ... 20 more items\n ]\n]\n", "line 1: Node has left out"),
        ("", "no frame"),
        ("Segmentation fault\n", "no frame"),
    ],
)
def test_bad_input_is_named(printed, message):
    Path("a.txt").write_text(printed)
    with pytest.raises(golrec.GolrecError, match=f"^a.txt: .*{message}"):
        golrec.info("frames:a.txt")
