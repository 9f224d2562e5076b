"""Readers of golrec's outputs that share no code with it."""

import json
import re

import imageio.v3 as iio
import pyte


def decode(path):
    """The RGBA picture and the milliseconds of each frame of a GIF, APNG or WebP."""
    with iio.imopen(path, "r", plugin="pillow") as file:
        return [
            (picture, file.metadata(index=number).get("duration", 0))
            for number, picture in enumerate(file.iter(mode="RGBA"))
        ]


def live_pixels(picture, view, cell=1):
    """The cells of a picture in the mono theme, once each is seen to be one flat colour."""
    white = picture[::cell, ::cell, 0] == 255
    assert (
        white.repeat(cell, 0).repeat(cell, 1) * 255 == picture[..., :3].transpose(2, 0, 1)
    ).all()
    return {(view[0] + int(x), view[1] + int(y)) for y, x in zip(*white.nonzero(), strict=True)}


def terminal(columns, rows):
    screen = pyte.Screen(columns, rows)
    return screen, pyte.Stream(screen)


def cast_events(path):
    header, *events = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return header, events


def ansi_frames(path):
    """The header, and the record and text of each frame."""
    pieces = re.split("\x1b]7770;(.*?)\x07", path.read_bytes().decode())
    records = list(zip(map(json.loads, pieces[1::2]), pieces[2::2], strict=True))
    return records[0][0], records[1:-1]


BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def live_glyphs(lines, glyphs):
    """The cells that lines of text show, counted from the top-left."""
    cells = set()
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            if glyphs == "half":
                halves = {"▀": [0], "▄": [1], "█": [0, 1], " ": []}[character]
                cells |= {(column, 2 * row + half) for half in halves}
            elif glyphs == "braille":
                bits = max(ord(character) - 0x2800, 0)
                dots = [dot for bit, dot in enumerate(BRAILLE_DOTS) if bits >> bit & 1]
                cells |= {(2 * column + x, 4 * row + y) for x, y in dots}
            elif character in "█◼#":
                cells.add((column // 2 if glyphs == "block" else column, row))
    return cells
