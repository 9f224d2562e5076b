"""One page with a player: html_player.html, .css and .js, followed by the pictures and times."""

import json
import re
import zlib
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from golrec.exporters import png
from golrec.exporters.base import Setup, ShownFrame, StreamExporter
from golrec.exporters.html_pictures import Section
from golrec.render.colors import css
from golrec.render.look import TEXT
from golrec.render.raster import Raster

_CONTROLS_WIDTH, _CONTROLS_HEIGHT = 300, 72  # CSS pixels; the width is the least that is roomy


class _Step(NamedTuple):
    """From one frame to the next."""

    generations: str  # as text, because JavaScript's numbers are inexact past 2^53
    pictures: int  # 0 if it looks the same
    milliseconds: float  # for which the new frame shows


class Html(StreamExporter):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._section: Section | None = None
        self._runs: list[tuple[_Step, int]] = []  # each with the number of frames in a row
        self._generation = 0
        self._raster: Raster

    def add(self, shown: ShownFrame) -> None:
        generation, is_new = shown.frame.moment.generation, self._add_picture(shown)
        step = _Step(str(generation - self._generation), int(is_new), float(shown.seconds * 1000))
        count = self._runs.pop()[1] if self._runs and self._runs[-1][0] == step else 0
        self._runs.append((step, count + 1))
        self._generation, self._raster = generation, shown.drawing.raster

    def _add_picture(self, shown: ShownFrame) -> bool:
        """Returns whether it differs from the one before."""
        (raster, within), pixels = shown.drawing, shown.drawing.pixels
        if self._section is None:
            self._section = Section(0, pixels, self.setup.canvas)
            self._put(_head(self.setup, self._section.whole))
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
        runs = _base64(zlib.compress(json.dumps(self._runs).encode()))
        self._put(f'<script type="text/plain" data-plays="{self.setup.repeat}">{runs}</script>')
        self._put(f'<script type="module">\n{_source("js")}</script>')

    def _put_section(self, section: Section) -> None:
        whole = section.whole if section.first else b""  # the first is in the <img>
        data = f"{_base64(whole)},{_base64(section.finish())}"
        self._put(f'<script type="text/plain" data-first="{section.first}">{data}</script>')

    def _put(self, text: str) -> None:
        self.file.write(text.encode() + b"\n")


def _head(setup: Setup, first_picture: bytes) -> str:
    canvas, look = setup.canvas, setup.look
    style = Template(_source("css")).substitute(
        width=canvas.width,
        controls_width=_CONTROLS_WIDTH,
        controls_height=_CONTROLS_HEIGHT,
        dead=css(look.theme.dead),
        alive=css(look.theme.alive),
        text=css(look.colors[TEXT]),
        backdrop="none" if canvas.palette.transparent else css(look.theme.dead),
    )
    return Template(_source("html")).substitute(
        title=escape(setup.title),
        captions=escape("\n".join(filter(None, canvas.picture.captions))),
        width=canvas.width,
        height=canvas.height,
        style=style,
        still=_base64(png.header(canvas) + png.chunk(b"IDAT", first_picture) + png.END),
    )


def _source(extension: str) -> str:
    """Without indentation, blank lines, and lines that are comments."""
    text = files(__package__).joinpath(f"html_player.{extension}").read_text(encoding="utf-8")
    lines = map(str.strip, text.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith(("//", "/*")))


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def embedded(page: str, title: str) -> str:
    """One line of HTML that shows a player's page within another, with no script of its own."""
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
