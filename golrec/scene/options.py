"""The one table of options: each one's type, default, help, where it may stand and what uses it.

A part of golrec is given the group that it needs. None stands for "not set": the pattern's file,
the director or the theme then decides.
"""

import os
from enum import Enum, Flag, auto
from fractions import Fraction
from typing import Any, NamedTuple

from golrec.scene.states import StateColors, parse_palette, parse_state_names
from golrec.util import limits, values
from golrec.util.geometry import Box
from golrec.util.values import Color, Parser

AGE_STEPS = (1, 2, 3, 4, 6, 9, 14, 20)  # frames alive at which each colour of --age begins


class Where(Flag):
    """Where an option may stand, besides in an export."""

    PLAY = auto()
    PANEL = auto()
    SHOT = auto()
    PIECE = auto()
    LOAD = auto()  # golrec.load
    GENERATION = auto()  # info, census and convert


_ONLY_EXPORT = Where(0)
_PLAY = Where.PLAY
_ONE_WORLD = Where.PLAY | Where.PANEL
_ANY_JOB = _ONE_WORLD | Where.LOAD | Where.GENERATION


class Unused(Enum):
    """A circumstance in which some options have no effect. Its value ends the note."""

    NO_SOUP = "on any pattern but random"
    NO_LETTERS = "without a picture or text:WORDS"
    NO_PICTURE = "in a terminal"
    NO_TERMINAL = "on pictures"
    NO_COLORS = "with --colors none"
    NO_COLORS_OR_LEGEND = "with --colors none and --no-status"
    OWN_COLORS = "on the colours that the rule gives its states; see --alive-color"
    NO_LEGEND = "with --no-status and no --chart"
    NO_CAST = "without a cast"
    NO_REPEATS = "on these outputs"
    NO_GRID = "without panels or --strip"
    NO_STILL = "without a still, such as --png"
    NO_FILE = "where no file is written"
    NO_TIMES = "on bare frames, which have no times"
    STILL = "on a still picture"
    ONE_GENERATION = "on a still without --envelope all, a chart or --time"
    NO_STEPS = "on a still without trails, an envelope, a chart or --time"
    STRIP = "on a strip"
    PACED_BY_SHOTS = "where every shot has its seconds"
    SET_VIEW = "on a view that is set"


class Option(NamedTuple):
    """A row of the table."""

    parse: Parser[Any]
    metavar: str  # empty for a flag
    help: str
    default: Any
    where: Where
    unused: tuple[Unused, ...]
    group: str = ""


_ROWS: list[Option] = []


def _option(
    parse: Parser[Any], metavar: str, help: str, where: Where, *unused: Unused, default: Any = None
) -> Any:
    """Add the row of the field that is being declared, and return its default."""
    _ROWS.append(Option(parse, metavar, help, default, where, unused))
    return default


def _one_of(choices: str, help: str, where: Where, *unused: Unused, default: Any = None) -> Any:
    parse = values.choice(choices.split("|"))
    return _option(parse, choices, help, where, *unused, default=default)


def _flag(help: str, where: Where, *unused: Unused, default: bool | None = False) -> Any:
    return _option(values.flag, "", help, where, *unused, default=default)


@values.takes(values.STRING)
def _rule(value: Any) -> str:
    return values.text(os.fspath(value) if isinstance(value, os.PathLike) else value)


@values.takes({**values.STRING, "pattern": r"\.\."})
def _first_to_last(value: Any) -> tuple[int, int]:
    first, last = map(values.whole(0), values.text(value).split(".."))
    if first > last:
        raise ValueError(_A_SPAN)
    return first, last


_A_SPAN = "past, all, or generations from the first to the last, such as 0..120"
_span = values.word_or(("past", "all"), _first_to_last, _A_SPAN)
_caption = values.lines.only(
    lambda words: len(words) <= limits.CAPTION_CHARACTERS,
    f"at most {limits.CAPTION_CHARACTERS:,} characters",
)
_DEPTHS = "auto|truecolor|256|16|none"
_ON_COLORS = "\nFor the colours of cells, give --alive-color red --dead-color blue, or --palette"


# fmt: off
class WorldOptions(NamedTuple):
    """The options that say what lives, in which rule and on what board."""

    rule: str | None = _option(
        _rule, "RULE", "B36/S23, WireWorld, a .rule file... Default: the file's, or Life.",
        _ANY_JOB)
    edges: str | None = _one_of(
        "infinite|dead|wrap", "Default: the file's own, else infinite; wrap for random.",
        _ANY_JOB)
    size: tuple[int, int] | None = _option(
        values.size(limits.BOARD_SIDE, "; it counts cells, and --width pixels"), "WxH",
        "The board. Default: a matrix's own shape, the terminal in play, else 49x49.",
        _ANY_JOB)
    no_center: bool = _flag(
        "Put the file's (0, 0) in the board's top-left corner.",
        _ANY_JOB)
    density: Fraction = _option(
        values.number(0, 1), "SHARE", "Live share of random. Default: 0.5.",
        _ANY_JOB, Unused.NO_SOUP, default=Fraction(1, 2))
    seed: int | None = _option(
        values.whole(0), "N", "Seed of random. Default: 0, but fresh in play.",
        _ANY_JOB, Unused.NO_SOUP)
    columns: int | None = _option(
        values.whole(1, limits.CANVAS_SIDE), "N", "Scale a picture or text to N cells across.",
        _ANY_JOB | Where.PIECE)
    invert: bool = _flag(
        "Swap the live and dead cells of a picture, text or grid.",
        _ANY_JOB | Where.PIECE)
    threshold: Fraction | None = _option(
        values.number(-(10**18), 10**18), "N",
        "In a grid of numbers, the cells of N or more are alive.",
        _ANY_JOB | Where.PIECE)
    engine: str = _one_of(
        "auto|tiles|hashlife", "Same result, other cost.",
        _ANY_JOB, default="auto")
    max_world: int = _option(
        values.amount, "CELLS", "Stop a pattern that is active over more cells. Default: 50M.",
        _ANY_JOB, default=limits.WORLD_CELLS)


class TimeOptions(NamedTuple):
    """The options that say which generations are shown, and how fast."""

    start: int | None = _option(
        values.whole(0), "G", "The first generation shown.",
        _ONE_WORLD | Where.GENERATION)
    ticks: int | None = _option(
        values.whole(1), "N", "Show generations G to G+N-1.",
        _PLAY, Unused.ONE_GENERATION)
    step: int | None = _option(
        values.whole(1), "K", "Generations a frame.",
        _PLAY | Where.SHOT, Unused.STRIP, Unused.NO_STEPS)
    fps: Fraction | None = _option(
        values.number("0.001", 1000), "RATE", "Frames a second. Default: 10.",
        _PLAY, Unused.PACED_BY_SHOTS, Unused.STRIP, Unused.STILL)
    update_rate_ms: Fraction | None = _option(
        values.number(1, 10**6), "MS", "Milliseconds a frame, instead of --fps.",
        _PLAY, Unused.PACED_BY_SHOTS, Unused.STRIP, Unused.STILL)
    duration: Fraction | None = _option(
        values.number("0.001", 10**6), "S", "Seconds to run, without the hold.",
        _PLAY, Unused.ONE_GENERATION)
    hold: Fraction | None = _option(
        values.number(0, 3600), "S", "Extra seconds on the last frame.",
        _PLAY, Unused.NO_TIMES, Unused.STRIP, Unused.STILL)
    hold_first: Fraction | None = _option(
        values.number(0, 3600), "S", "Extra seconds on the first frame.",
        _PLAY, Unused.NO_TIMES, Unused.STRIP, Unused.STILL)
    direction: str = _one_of(
        "forward|reverse|bounce", "Bounce goes there and back.",
        _PLAY, Unused.STILL, default="forward")
    repeat: int = _option(
        values.whole(0, 65_535), "N", "Plays in all. Default: 0, forever.",
        _ONLY_EXPORT, Unused.NO_TIMES, Unused.STRIP, Unused.NO_REPEATS, default=0)
    loop: bool = _flag(
        "Make a seamless loop, or fail with the reason.",
        _ONLY_EXPORT, Unused.ONE_GENERATION)
    time: Fraction | None = _option(
        values.number(0, 10**6), "S", "A PNG or an SVG shows only the frame at S seconds.",
        _ONLY_EXPORT, Unused.NO_STILL)

    @property
    def rate(self) -> Fraction | None:
        """The frames a second, if the user gave them in either form."""
        return 1000 / self.update_rate_ms if self.update_rate_ms else self.fps


class CameraOptions(NamedTuple):
    """The options that say which cells are in the picture, and how large it is."""

    view: str | Box = _option(
        values.view, "auto|all|follow|X,Y,W,H", "The cells in the picture.",
        _ONE_WORLD | Where.SHOT, default="auto")
    margin: int | None = _option(
        values.whole(0, 10**9), "CELLS", "Space around a view that golrec chooses.",
        _ONE_WORLD, Unused.SET_VIEW)
    cell: int | None = _option(
        values.whole(1, 1000), "PX", "Pixels a cell.",
        _PLAY, Unused.NO_PICTURE)
    width: int | None = _option(
        values.whole(8, limits.CANVAS_SIDE), "PX", "Picture width. Default: about 640.",
        _PLAY, Unused.NO_PICTURE)
    height: int | None = _option(
        values.whole(8, limits.CANVAS_SIDE), "PX", "Picture height, with any text.",
        _ONLY_EXPORT, Unused.NO_PICTURE)


class LookOptions(NamedTuple):
    """The options that say how cells and text look."""

    theme: str = _option(
        values.path, "NAME|FILE", "dark, the default, light, or see golrec list --themes.",
        _ONE_WORLD, Unused.OWN_COLORS, default="dark")
    alive_color: Color | None = _option(
        values.color, "COLOR", "#rrggbb or a CSS name.",
        _ONE_WORLD, Unused.NO_COLORS)
    dead_color: Color | None = _option(
        values.color, "COLOR", "The background.",
        _ONE_WORLD, Unused.NO_COLORS)
    palette: StateColors | None = _option(
        parse_palette, "COLORS",
        "Of values or states: 0=black,1=green; a list; viridis, magma, grey.",
        _ONE_WORLD, Unused.NO_COLORS)
    state_names: tuple[tuple[str, str], ...] = _option(
        parse_state_names, "NAMES", "What a legend and a chart call them: 1=tree,2=fire.",
        _ONE_WORLD, Unused.NO_LEGEND, default=())
    transparent: bool = _flag(
        "Leave dead cells see-through.",
        _ONE_WORLD)
    grid: bool | None = _flag(
        "Lines between cells, or faint tiles of a round --shape. Default: the theme's.",
        _ONE_WORLD, Unused.NO_PICTURE, default=None)
    shape: str | None = _one_of(
        "square|rounded|circle|hexagon", "Default: square, or hexagon for a hexagonal rule.",
        _ONE_WORLD, Unused.NO_PICTURE)
    trails: int = _option(
        values.whole(0, 200), "N", "Fade dead cells over N frames.",
        _ONE_WORLD, Unused.NO_COLORS, default=0)
    envelope: str | tuple[int, int] | None = _option(
        _span, "past|all|G..H", "Tint each cell that is alive in these generations.",
        _ONE_WORLD)
    age: bool = _flag(
        "Colour cells by how long they have lived.",
        _ONE_WORLD, Unused.NO_COLORS)
    fates: bool = _flag(
        "Colour the cells that are about to die or be born.",
        _ONE_WORLD)
    objects: bool = _flag(
        "A colour for each species of object. With --status, a legend counts them.",
        _ONE_WORLD, Unused.NO_COLORS_OR_LEGEND)
    counts: bool = _flag(
        "Write each cell's number of live neighbours in it.",
        _ONE_WORLD)
    status: bool | None = _flag(
        "Generation and population. Default: on in terminals, off in pictures.",
        _ONE_WORLD, default=None)
    caption: str = _option(
        _caption, "TEXT", "Text below the cells.",
        _ONE_WORLD | Where.SHOT, default="")
    font: str | None = _option(
        values.path, "FILE", "A font for text in pictures, and for text:WORDS.",
        _ANY_JOB, Unused.NO_LETTERS)

    @property
    def has_tiles(self) -> bool:
        """Whether dead cells are faint tiles, which is the grid of cells that are round."""
        return bool(self.grid) and self.shape in ("rounded", "circle")

    @property
    def trail_frames(self) -> int:
        """How many earlier frames show in a frame, as trails or as ages."""
        return max(self.trails, AGE_STEPS[-1] if self.age else 0)


class FigureOptions(NamedTuple):
    """The options that arrange panels, and add to the picture as a whole."""

    across: int | None = _option(
        values.whole(1, limits.PANELS), "N",
        "Panels in a row. Default: what best fills the picture.",
        _ONLY_EXPORT, Unused.NO_GRID)
    fit: str | None = _one_of(
        "equal|tight|fill", "tight: each panel at its own size; fill: at its own cell size.",
        _ONLY_EXPORT, Unused.NO_GRID, Unused.NO_PICTURE)
    strip: tuple[int, ...] = _option(
        values.generations, "G,G,...", "A still with a panel for each of these generations.",
        _ONLY_EXPORT, default=())
    chart: bool = _flag(
        "Chart the population below the cells.",
        _ONLY_EXPORT)
    title: str = _option(
        values.short_lines(limits.TITLE_CHARACTERS), "TEXT", "A title card of two seconds.",
        _ONLY_EXPORT, default="")


class TerminalOptions(NamedTuple):
    """The options of outputs that are drawn in characters."""

    glyphs: str = _one_of(
        "half|block|braille|dots|ascii", "The characters that draw cells.",
        _PLAY, Unused.NO_TERMINAL, default="half")
    colors: str = _option(
        values.choice(_DEPTHS.split("|"), _ON_COLORS), _DEPTHS, "Colours to use.",
        _PLAY, Unused.NO_TERMINAL, default="auto")
    term: tuple[int, int] | None = _option(
        values.size(limits.TERMINAL_SIDE), "COLSxROWS",
        "The terminal of a recording. Default: just enough.",
        _ONLY_EXPORT, Unused.NO_TERMINAL)


class OutputOptions(NamedTuple):
    """The options of the files themselves."""

    cast_version: str = _one_of(
        "2|3", "The asciicast version. Default: 2.",
        _PLAY, Unused.NO_CAST, default="2")
    max_size: int | None = _option(
        values.amount, "BYTES", "A budget for each file, such as 2MB.",
        _ONLY_EXPORT, Unused.NO_FILE)
# fmt: on


GROUPS: dict[str, Any] = {
    "world": WorldOptions,
    "time": TimeOptions,
    "camera": CameraOptions,
    "look": LookOptions,
    "figure": FigureOptions,
    "terminal": TerminalOptions,
    "outputs": OutputOptions,
}
_FIELDS = [(name, group) for group, options in GROUPS.items() for name in options._fields]
OPTIONS = {
    name: row._replace(group=group) for (name, group), row in zip(_FIELDS, _ROWS, strict=True)
}
# The flags that also have a form with "no", to overrule a scene or a theme.
SWITCHES = [name for name, row in OPTIONS.items() if not (row.metavar or name.startswith("no_"))]


def names_for(where: Where) -> list[str]:
    return [name for name, option in OPTIONS.items() if where in option.where]


def names_in(*groups: str) -> list[str]:
    return [name for name, option in OPTIONS.items() if option.group in groups]


def parsers_of(*names: str) -> dict[str, Parser[Any]]:
    return {name: OPTIONS[name].parse.about(OPTIONS[name].help) for name in names}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
