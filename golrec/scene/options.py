"""Every option's type, default and validation, stated once for the CLI, the manifest and Python."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, NamedTuple

from golrec.util import limits, values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.geometry import Box
from golrec.util.text import excerpt
from golrec.util.values import Color


class Spec(NamedTuple):
    group: str
    parse: Callable[[Any], Any]
    metavar: str  # empty for a flag
    help: str


def _option(
    group: str, parse: Callable[[Any], Any], metavar: str, help: str, default: Any = None
) -> Any:
    return field(default=default, metadata={"spec": Spec(group, parse, metavar, help)})


def _one_of(group: str, choices: str, help: str, default: str | None = None) -> Any:
    return _option(group, values.choice(choices.split("|")), choices, help, default)


def _flag(group: str, help: str, default: bool | None = False) -> Any:
    return _option(group, values.flag, "", help, default)


@dataclass(frozen=True)
class Options:
    """None stands for "not set": the file, the director or the theme then decides."""

    rule: str | None = _option(
        "World", values.text, "RULE", "B36/S23, HighLife, 345/2/4... Default: the file's, or Life."
    )
    edges: str | None = _one_of(
        "World", "infinite|dead|wrap", "Default: the file's own, else infinite; wrap for random."
    )
    size: tuple[int, int] | None = _option(
        "World", values.size, "WxH", "The board. Default: the terminal in play, else 49x49."
    )
    no_center: bool = _flag("World", "Put the file's (0, 0) in the board's top-left corner.")
    density: Fraction = _option(
        "World", values.number(0, 1), "SHARE", "Live share of random. Default: 0.5.", Fraction(1, 2)
    )
    seed: int | None = _option(
        "World", values.whole(0), "N", "Seed of random. Default: 0, but fresh in play."
    )
    engine: str = _one_of("World", "auto|tiles|hashlife", "Same cells, other cost.", "auto")
    max_world: int = _option(
        "World",
        values.amount,
        "CELLS",
        "Stop a pattern that is active over more cells. Default: 50M.",
        limits.WORLD_CELLS,
    )

    start: int | None = _option("Time", values.whole(0), "G", "The first generation shown.")
    ticks: int | None = _option("Time", values.whole(1), "N", "Show generations G to G+N-1.")
    step: int | None = _option("Time", values.whole(1), "K", "Generations a frame.")
    fps: Fraction | None = _option(
        "Time", values.number("0.001", 1000), "RATE", "Frames a second. Default: 10."
    )
    update_rate_ms: Fraction | None = _option(
        "Time", values.number(1, 10**6), "MS", "Milliseconds a frame, instead of --fps."
    )
    duration: Fraction | None = _option(
        "Time", values.number("0.001", 10**6), "S", "Seconds to run, without the hold."
    )
    hold: Fraction | None = _option(
        "Time", values.number(0, 3600), "S", "Extra seconds on the last frame."
    )
    repeat: int = _option(
        "Time", values.whole(0, 65_535), "N", "Plays in all. Default: 0, forever.", 0
    )
    loop: bool = _flag("Time", "Make a seamless loop, or fail with the reason.")

    view: str | Box = _option(
        "Camera", values.view, "auto|all|follow|X,Y,W,H", "The cells in the picture.", "auto"
    )
    margin: int | None = _option(
        "Camera", values.whole(0, 10**9), "CELLS", "Space around a view that golrec chooses."
    )

    theme: str = _option(
        "Look", values.path, "NAME|FILE", "See golrec list --themes. Default: dark.", "dark"
    )
    alive_color: Color | None = _option("Look", values.color, "COLOR", "#rrggbb or a CSS name.")
    dead_color: Color | None = _option("Look", values.color, "COLOR", "The background.")
    transparent: bool = _flag("Look", "Leave dead cells see-through.")
    cell: int | None = _option("Look", values.whole(1, 1000), "PX", "Pixels a cell.")
    width: int | None = _option(
        "Look", values.whole(8, limits.CANVAS_SIDE), "PX", "Picture width. Default: about 640."
    )
    grid: bool | None = _flag("Look", "Lines between cells. Default: the theme's.", None)
    shape: str = _one_of("Look", "square|rounded|circle", "How a cell is drawn.", "square")
    trails: int = _option("Look", values.whole(0, 200), "N", "Fade dead cells over N frames.", 0)
    age: bool = _flag("Look", "Colour cells by how long they have lived.")
    status: bool | None = _flag(
        "Look", "Generation and population. Default: on in terminals, off in pictures.", None
    )
    caption: str = _option("Look", values.text, "TEXT", "A line of text below the cells.", "")
    font: str | None = _option("Look", values.path, "FILE", "A font for text in pictures.")

    glyphs: str = _one_of(
        "Terminal", "half|block|braille|dots|ascii", "The characters that draw cells.", "half"
    )
    colors: str = _one_of("Terminal", "auto|truecolor|256|16|none", "Colours to use.", "auto")
    term: tuple[int, int] | None = _option(
        "Terminal", values.size, "COLSxROWS", "The terminal of a recording. Default: just enough."
    )

    cast_version: str = _one_of("Outputs", "2|3", "The asciicast version. Default: 2.", "2")
    max_size: int | None = _option(
        "Outputs", values.amount, "BYTES", "A budget for each file, such as 2MB."
    )

    @property
    def rate(self) -> Fraction | None:
        """Frames a second, if the user gave them in either form."""
        return 1000 / self.update_rate_ms if self.update_rate_ms else self.fps


SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}
WORLD = tuple(name for name, spec in SPECS.items() if spec.group == "World")

_EXCLUSIVE = (("fps", "update_rate_ms"), ("cell", "width"))


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_options(given: Mapping[str, Any], allowed: Collection[str] = SPECS) -> Options:
    """Options from text, as a command line has them, or from Python's and TOML's own types."""
    parsed = {}
    for name, value in given.items():
        if name not in allowed:
            raise InputError(f"{excerpt(name)} is not an option here{did_you_mean(name, allowed)}")
        if value is not None:
            parsed[name] = values.parsed(flag_of(name), value, SPECS[name].parse)
    for first, second in _EXCLUSIVE:
        if first in parsed and second in parsed:
            raise InputError(f"give {flag_of(first)} or {flag_of(second)}, not both")
    if parsed.get("loop") and parsed.get("hold"):
        raise InputError("--hold would make the loop stutter; give --loop or --hold, not both")
    return Options(**parsed)
