"""Every option's type, default and validation, stated once for the CLI, files and Python.

A part of golrec is given the group that it needs. None stands for "not set": the pattern's file,
the director or the theme then decides.
"""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from golrec.util import limits, values
from golrec.util.geometry import Box
from golrec.util.values import Color, Parser

AGE_STEPS = (1, 2, 3, 4, 6, 9, 14, 20)  # frames alive at which each colour of --age begins


class Spec(NamedTuple):
    """How an option is checked, and how help presents it."""

    parse: Parser[Any]
    metavar: str  # empty for a flag
    help: str
    default: Any
    group: str


def _option(parse: Parser[Any], metavar: str, help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"parse": parse, "metavar": metavar, "help": help})


def _one_of(choices: str, help: str, default: str | None = None) -> Any:
    return _option(values.choice(choices.split("|")), choices, help, default)


@values.takes(values.STRING)
def _caption(value: Any) -> str:
    if len(words := values.lines(value)) > limits.CAPTION_CHARACTERS:
        raise ValueError(f"at most {limits.CAPTION_CHARACTERS:,} characters")
    return words


def _flag(help: str, default: bool | None = False) -> Any:
    return _option(values.flag, "", help, default)


@dataclass(frozen=True)
class WorldOptions:
    """The options that say what lives, in which rule and on what board."""

    rule: str | None = _option(
        values.text, "RULE", "B36/S23, WireWorld, a .rule file... Default: the file's, or Life."
    )
    edges: str | None = _one_of(
        "infinite|dead|wrap", "Default: the file's own, else infinite; wrap for random."
    )
    size: tuple[int, int] | None = _option(
        values.size(limits.BOARD_SIDE),
        "WxH",
        "The board. Default: the terminal in play, else 49x49.",
    )
    no_center: bool = _flag("Put the file's (0, 0) in the board's top-left corner.")
    density: Fraction = _option(
        values.number(0, 1), "SHARE", "Live share of random. Default: 0.5.", Fraction(1, 2)
    )
    seed: int | None = _option(
        values.whole(0), "N", "Seed of random. Default: 0, but fresh in play."
    )
    columns: int | None = _option(
        values.whole(1, limits.CANVAS_SIDE), "N", "Scale a picture or text to N cells across."
    )
    invert: bool = _flag("Swap the live and dead cells of a picture, text or grid.")
    engine: str = _one_of("auto|tiles|hashlife", "Same result, other cost.", "auto")
    max_world: int = _option(
        values.amount,
        "CELLS",
        "Stop a pattern that is active over more cells. Default: 50M.",
        limits.WORLD_CELLS,
    )


@dataclass(frozen=True)
class TimeOptions:
    """The options that say which generations are shown, and how fast."""

    start: int | None = _option(values.whole(0), "G", "The first generation shown.")
    ticks: int | None = _option(values.whole(1), "N", "Show generations G to G+N-1.")
    step: int | None = _option(values.whole(1), "K", "Generations a frame.")
    fps: Fraction | None = _option(
        values.number("0.001", 1000), "RATE", "Frames a second. Default: 10."
    )
    update_rate_ms: Fraction | None = _option(
        values.number(1, 10**6), "MS", "Milliseconds a frame, instead of --fps."
    )
    duration: Fraction | None = _option(
        values.number("0.001", 10**6), "S", "Seconds to run, without the hold."
    )
    hold: Fraction | None = _option(values.number(0, 3600), "S", "Extra seconds on the last frame.")
    hold_first: Fraction | None = _option(
        values.number(0, 3600), "S", "Extra seconds on the first frame."
    )
    direction: str = _one_of("forward|reverse|bounce", "Bounce goes there and back.", "forward")
    repeat: int = _option(values.whole(0, 65_535), "N", "Plays in all. Default: 0, forever.", 0)
    loop: bool = _flag("Make a seamless loop, or fail with the reason.")
    time: Fraction | None = _option(
        values.number(0, 10**6), "S", "A still shows the frame that is S seconds in."
    )

    @property
    def rate(self) -> Fraction | None:
        """The frames a second, if the user gave them in either form."""
        return 1000 / self.update_rate_ms if self.update_rate_ms else self.fps


@dataclass(frozen=True)
class CameraOptions:
    """The options that say which cells are in the picture, and how large it is."""

    view: str | Box = _option(
        values.view, "auto|all|follow|X,Y,W,H", "The cells in the picture.", "auto"
    )
    margin: int | None = _option(
        values.whole(0, 10**9), "CELLS", "Space around a view that golrec chooses."
    )
    cell: int | None = _option(values.whole(1, 1000), "PX", "Pixels a cell.")
    width: int | None = _option(
        values.whole(8, limits.CANVAS_SIDE), "PX", "Picture width. Default: about 640."
    )
    height: int | None = _option(
        values.whole(8, limits.CANVAS_SIDE), "PX", "Picture height, with any text."
    )


@dataclass(frozen=True)
class LookOptions:
    """The options that say how cells and text look."""

    theme: str = _option(
        values.path, "NAME|FILE", "See golrec list --themes. Default: dark.", "dark"
    )
    alive_color: Color | None = _option(values.color, "COLOR", "#rrggbb or a CSS name.")
    dead_color: Color | None = _option(values.color, "COLOR", "The background.")
    transparent: bool = _flag("Leave dead cells see-through.")
    grid: bool | None = _flag("Lines between cells. Default: the theme's.", None)
    shape: str | None = _one_of(
        "square|rounded|circle|hexagon", "Default: square, or hexagon for a hexagonal rule."
    )
    trails: int = _option(values.whole(0, 200), "N", "Fade dead cells over N frames.", 0)
    age: bool = _flag("Colour cells by how long they have lived.")
    fates: bool = _flag("Colour the cells that are about to die or be born.")
    objects: bool = _flag(
        "A colour for each species of object. With --status, a legend counts them."
    )
    counts: bool = _flag("Write each cell's number of live neighbours in it.")
    status: bool | None = _flag(
        "Generation and population. Default: on in terminals, off in pictures.", None
    )
    caption: str = _option(_caption, "TEXT", "Text below the cells.", "")
    font: str | None = _option(
        values.path, "FILE", "A font for text in pictures, and for text:WORDS."
    )

    @property
    def trail_frames(self) -> int:
        """How many earlier frames show in a frame, as trails or as ages."""
        return max(self.trails, AGE_STEPS[-1] if self.age else 0)


@dataclass(frozen=True)
class FigureOptions:
    """The options that arrange panels, and add to the picture as a whole."""

    across: int | None = _option(
        values.whole(1, limits.PANELS),
        "N",
        "Panels in a row. Default: what best fills the picture.",
    )
    strip: tuple[int, ...] = _option(
        values.generations, "G,G,...", "A still with a panel for each of these generations.", ()
    )
    chart: bool = _flag("Chart the population below the cells.")
    title: str = _option(
        values.short_lines(limits.TITLE_CHARACTERS), "TEXT", "A title card of two seconds.", ""
    )


@dataclass(frozen=True)
class TerminalOptions:
    """The options of outputs that are drawn in characters."""

    glyphs: str = _one_of(
        "half|block|braille|dots|ascii", "The characters that draw cells.", "half"
    )
    colors: str = _one_of("auto|truecolor|256|16|none", "Colours to use.", "auto")
    term: tuple[int, int] | None = _option(
        values.size(limits.TERMINAL_SIDE),
        "COLSxROWS",
        "The terminal of a recording. Default: just enough.",
    )


@dataclass(frozen=True)
class OutputOptions:
    """The options of the files themselves."""

    cast_version: str = _one_of("2|3", "The asciicast version. Default: 2.", "2")
    max_size: int | None = _option(values.amount, "BYTES", "A budget for each file, such as 2MB.")


GROUPS: dict[str, Any] = {
    "World": WorldOptions,
    "Time": TimeOptions,
    "Camera": CameraOptions,
    "Look": LookOptions,
    "Figure": FigureOptions,
    "Terminal": TerminalOptions,
    "Outputs": OutputOptions,
}
SPECS = {
    option.name: Spec(**option.metadata, default=option.default, group=title)
    for title, group in GROUPS.items()
    for option in fields(group)
}


@cache
def names_in(*groups: str) -> tuple[str, ...]:
    return tuple(name for name, spec in SPECS.items() if spec.group in groups)


WORLD = names_in("World")
PACE = ("fps", "update_rate_ms")
# The flags that also have a form with "no", to overrule a scene or a theme.
SWITCHES = tuple(name for name, spec in SPECS.items() if not spec.metavar and name != "no_center")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
