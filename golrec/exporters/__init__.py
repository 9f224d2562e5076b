"""One file an output format: built from the production, then fed frames."""

from pathlib import Path
from typing import NamedTuple

from golrec.util.errors import InputError, did_you_mean


class Format(NamedTuple):
    exporter: str  # "module.Class", imported only when it is used
    extension: str
    help: str
    in_pixels: bool = True
    needs_replays: bool = False  # it cannot loop by itself


FORMATS = {
    "gif": Format("gif.Gif", ".gif", "Animated GIF."),
    "cast": Format("cast.Cast", ".cast", "asciinema recording.", False, needs_replays=True),
    "ansi": Format("ansi.AnsiFile", ".ansi", "ANSI frames in one file, for golrec replay.", False),
    "ansi_dir": Format("ansi.AnsiFolder", "", "A folder with an ANSI file for each frame.", False),
    "apng": Format("apng.Apng", ".apng", "Animated PNG."),
    "webp": Format("webp.Webp", ".webp", "Lossless animated WebP."),
    "mp4": Format("video.Mp4", ".mp4", "H.264 video (needs ffmpeg).", needs_replays=True),
    "webm": Format("video.Webm", ".webm", "VP9 video (needs ffmpeg).", needs_replays=True),
    "svg": Format("svg.Svg", ".svg", "Animated SVG."),
    "png": Format("still.Still", ".png", "The first frame."),
    "sheet": Format("sheet.Sheet", "", "A labelled contact sheet, as PNG."),
}


class Output(NamedTuple):
    kind: str
    path: Path

    @classmethod
    def by_extension(cls, path: Path) -> "Output":
        kinds = {format.extension: kind for kind, format in FORMATS.items() if format.extension}
        if path.suffix.lower() not in kinds:
            hint = did_you_mean(path.suffix, kinds) or f"; use one of {', '.join(kinds)}"
            raise InputError(f"the extension of {path} names no output format{hint}")
        return cls(kinds[path.suffix.lower()], path)

    @property
    def is_folder(self) -> bool:
        return self.kind == "ansi_dir"
