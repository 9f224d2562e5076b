"""One file an output format, and here, all that the rest of golrec needs to know about each.

The table imports no exporter, so that `--help` stays quick.
"""

from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from golrec.util.errors import InputError, did_you_mean

GITHUB_LIMIT = 9_900_000  # bytes
_PATTERN_FILES = (".rle", ".cells", ".lif", ".txt", ".mc")
BROWSER_RATE = 50  # frames a second; browsers show a delay of 10 ms or less as 100 ms


class Format(NamedTuple):
    """An output format, and what it can do."""

    exporter: str  # "module.Class"
    extension: str
    help: str
    in_pixels: bool = True  # or else for a terminal
    is_text: bool = False  # git may change its line ends
    is_folder: bool = False
    is_still: bool = False
    may_be_still: bool = False  # with --time
    must_move: bool = False
    loops: bool = False  # by itself
    needs_replays: bool = False  # to repeat, it must hold every play
    fastest: int | None = None  # frames a second
    usual_budget: int | None = None  # bytes, where golrec chose the length
    on_a_page: int = 0  # its rank among those that an <img> can show; 1 is preferred

    def is_still_at(self, time: Fraction | None) -> bool:
        """Whether it holds one frame, with this `--time` or none."""
        return self.is_still or (self.may_be_still and time is not None)

    @property
    def repeats(self) -> bool:
        return self.loops or self.needs_replays


_image = partial(Format, loops=True, fastest=BROWSER_RATE)
_terminal = partial(Format, in_pixels=False, is_text=True)
_video = partial(Format, needs_replays=True, must_move=True)

FORMATS = {
    "gif": _image("gif.Gif", ".gif", "Animated GIF.", on_a_page=1, usual_budget=GITHUB_LIMIT),
    "cast": _terminal("cast.Cast", ".cast", "asciinema recording.", needs_replays=True),
    "ansi": _terminal("ansi.AnsiFile", ".ansi", "ANSI frames in one file, for golrec replay."),
    "ansi_dir": _terminal(
        "ansi.AnsiFolder", "", "A folder with an ANSI file for each frame.", is_folder=True
    ),
    "apng": _image("png.Apng", ".apng", "Animated PNG.", on_a_page=3),
    "webp": _image("webp.Webp", ".webp", "Lossless animated WebP.", on_a_page=2),
    "mp4": _video("video.Mp4", ".mp4", "H.264 video (needs ffmpeg)."),
    "webm": _video("video.Webm", ".webm", "VP9 video (needs ffmpeg)."),
    "svg": Format(
        "svg.Svg",
        ".svg",
        "Animated SVG; with --time, a still.",
        is_text=True,
        may_be_still=True,
        loops=True,
        on_a_page=4,
    ),
    "html": Format("html.Html", ".html", "A web page with a player.", is_text=True, loops=True),
    "png": Format(
        "png.Still", ".png", "One generation, or the frame at --time.", is_still=True, on_a_page=5
    ),
    "sheet": Format("sheet.Sheet", "", "A labelled contact sheet, as PNG.", on_a_page=6),
}


class Output(NamedTuple):
    """A file or a folder to write, and its format."""

    kind: str
    path: Path

    @classmethod
    def by_extension(cls, path: Path) -> "Output":
        kinds = {format.extension: kind for kind, format in FORMATS.items() if format.extension}
        if path.suffix.lower() not in kinds:
            hint = did_you_mean(path.suffix, kinds) or f"; use one of {', '.join(kinds)}"
            if path.suffix.lower() in _PATTERN_FILES:
                hint = "; golrec convert writes a pattern file"
            raise InputError(f"the extension of {path} names no output format{hint}")
        return cls(kinds[path.suffix.lower()], path)

    @property
    def format(self) -> Format:
        return FORMATS[self.kind]

    @property
    def is_folder(self) -> bool:
        return self.format.is_folder
