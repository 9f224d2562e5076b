"""One page with a player: the html_* files, with the pictures and times."""

from __future__ import annotations

import json
import re
import struct
import zlib
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from golrec.exporters import png
from golrec.exporters.base import Setup, ShownFrame, StreamExporter
from golrec.render.colormap import TEXT
from golrec.render.pixels.canvas import PixelCanvas
from golrec.render.pixels.raster import Raster
from golrec.render.themes import css
from golrec.util.arrays import Bytes
from golrec.util.geometry import Box, ceil_div

_CONTROLS_WIDTH, _CONTROLS_HEIGHT = 300, 72  # CSS pixels; the width is the least that is roomy


class _Step(NamedTuple):
    """What changes from one frame to the next."""

    # Generations are text, because JavaScript's numbers are inexact past 2^53.
    earliest: str  # what the earliest of the panels' generations gains
    latest: str  # and the latest
    pictures: int  # 0 if it looks the same
    milliseconds: float  # for which the new frame shows


class Html(StreamExporter):
    """The exporter of a page with a player."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._section: _Section | None = None
        self._runs: list[tuple[_Step, int]] = []  # each with the frames in a row that take it
        self._earliest = self._latest = 0
        self._raster: Raster

    def add(self, shown: ShownFrame) -> None:
        generations = [frame.moment.generation for frame in shown.frames]
        earliest, latest = min(generations), max(generations)
        step = _Step(
            earliest=str(earliest - self._earliest),
            latest=str(latest - self._latest),
            pictures=1 if self._add_picture(shown) else 0,
            milliseconds=float(shown.seconds * 1000),
        )
        last_step, frames = self._runs[-1] if self._runs else (None, 0)
        if step == last_step:
            self._runs[-1] = step, frames + 1
        else:
            self._runs.append((step, 1))
        self._earliest, self._latest, self._raster = earliest, latest, shown.drawing.raster

    def _add_picture(self, shown: ShownFrame) -> bool:
        """Return whether it differs from the one before."""
        (raster, within), pixels = shown.drawing, shown.drawing.raster.pixels
        if self._section is None:
            self._section = _Section(0, pixels, self.setup.canvas)
            self.write_line(_head(self.setup, self._section.whole))
            return False
        if not (changed := raster.difference(self._raster, within)):
            return False
        if successor := self._section.successor(pixels):
            self._put_section(self._section)
            self._section = successor
        else:
            self._section.add(self._raster.pixels, pixels, changed)
        return True

    def finish(self) -> None:
        if self._section:
            self._put_section(self._section)
        runs = json.dumps([(step._asdict(), frames) for step, frames in self._runs])
        plays, data = self.setup.scene.time.repeat, _base64(zlib.compress(runs.encode()))
        self.write_line(f'<script type="text/plain" data-plays="{plays}">{data}</script>')
        self.write_line(
            f'<script type="module">\n{source("player.js")}{source("film.js")}</script>'
        )

    def _put_section(self, section: _Section) -> None:
        whole = section.whole if section.first else b""  # the first is in the <img>
        data = f"{_base64(whole)},{_base64(section.finish())}"
        self.write_line(f'<script type="text/plain" data-first="{section.first}">{data}</script>')


def _head(setup: Setup, first_picture: bytes) -> str:
    canvas, colormap = setup.canvas, setup.figure.colormap
    variables = {
        "width": f"{canvas.figure.width}px",
        "dead": css(colormap.theme.dead),
        "alive": css(colormap.theme.alive),
        "text": css(colormap.colors[TEXT]),
        "backdrop": "none" if canvas.palette.transparent else css(colormap.theme.dead),
    }
    return Template(source("player.html")).substitute(
        title=escape(setup.title),
        captions=escape("\n".join(filter(None, setup.scene.captions))),
        width=canvas.figure.width,
        height=canvas.figure.height,
        variables=";".join(f"--{name}:{value}" for name, value in variables.items()),
        style=source("player.css"),
        controls=source("controls.html"),
        still=_base64(png.header(canvas) + png.chunk(b"IDAT", first_picture) + png.END),
    )


def source(name: str) -> str:
    """Return the text of one of the player's files."""
    return files(__package__).joinpath(f"html_{name}").read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def embedded(page: str, title: str) -> str:
    """Return one line of HTML that shows a player's page within another, and has no script."""
    width, height = map(int, re.findall(r'<canvas width="(\d+)" height="(\d+)"', page)[0])
    # A cqw is a hundredth of the wrapper's width, so the height follows a picture that shrinks.
    wrapper = f"container-type:inline-size;width:{max(width, _CONTROLS_WIDTH)}px;max-width:100%"
    tall = f"calc(min({height}px,100cqw*{height}/{width}) + {_CONTROLS_HEIGHT}px)"
    # A frame is see-through only if it has the colour scheme of the page in it.
    frame = f"display:block;width:100%;height:{tall};border:0;color-scheme:light dark"
    return (
        f'<div class="golrec-player" style="{wrapper}"><iframe title="{_attribute(title)}" '
        f'style="{frame}" srcdoc="{_attribute(page)}"></iframe></div>'
    )


def _attribute(text: str) -> str:
    return "&#10;".join(escape(text).splitlines())


# The pictures of the HTML player, in sections that its script can unpack one at a time.
#
# A section is a whole picture, as a PNG's image data, and then one zlib stream with a patch for
# each further picture. A patch is a rectangle of the PNG's packed rows: x, y, width and height as
# 32-bit numbers, with x and width in bytes; a byte for each row's kind; and then the rows that are
# new.

_UNCHANGED, _AS_ABOVE, _NEW = range(3)

# Scrubbing unpacks one section, so short ones are quick; but each costs a whole picture.
_SHORT = 1 << 18  # unpacked bytes, which take a few milliseconds
_LONGEST = 1 << 23  # the same; this bounds the player's memory
_PATCHES_PER_WHOLE = 25  # by size; so that with base64 a page stays within 1.4 times the APNG
_APNG_FRAME = 54  # bytes of chunks, which a patch does without


class _Section:
    """A whole picture and the patches that follow it, which are unpacked together."""

    def __init__(self, first: int, pixels: Bytes, canvas: PixelCanvas) -> None:
        self.first = first  # the number of its first picture
        self._canvas = canvas
        self.whole = png.image_data(pixels, canvas)
        self._compressor, self._patches = zlib.compressobj(7), bytearray()
        self._count = self._unpacked_size = 0  # of the patches
        self._next_whole_size = len(self.whole)  # of a successor's picture, when last tried

    def add(self, before: Bytes, pixels: Bytes, changed: Box) -> None:
        patch = _patch(before, pixels, changed, self._canvas)
        self._patches += self._compressor.compress(patch)
        self._count += 1
        self._unpacked_size += len(patch)

    def successor(self, pixels: Bytes) -> _Section | None:
        """Return a section that begins with these pixels, if it is time for one."""
        if not self._is_full():
            return None
        section = _Section(self.first + self._count + 1, pixels, self._canvas)
        self._next_whole_size = len(section.whole)
        return section if self._is_full() else None

    def _is_full(self) -> bool:
        size = len(self._patches) + self._count * _APNG_FRAME
        can_afford_whole = size >= _PATCHES_PER_WHOLE * self._next_whole_size
        return self._unpacked_size >= (_SHORT if can_afford_whole else _LONGEST)

    def finish(self) -> bytes:
        """Return the stream of patches."""
        return bytes(self._patches) + self._compressor.flush()


def _patch(before: Bytes, pixels: Bytes, changed: Box, canvas: PixelCanvas) -> bytes:
    per_byte = 8 // png.depth_of(canvas)
    left, right = changed.x // per_byte, ceil_div(changed.right, per_byte)
    where = np.s_[changed.y : changed.bottom, left * per_byte : right * per_byte]
    rows = pixels[where]
    kinds = np.full(changed.height, _NEW, np.uint8)
    kinds[1:][(rows[1:] == rows[:-1]).all(axis=1)] = _AS_ABOVE
    kinds[(rows == before[where]).all(axis=1)] = _UNCHANGED
    place = struct.pack(">4I", left, changed.y, right - left, changed.height)
    return place + kinds.tobytes() + png.packed_rows(rows[kinds == _NEW], canvas).tobytes()
