"""Themes: the built-in ones, a user's own from a TOML file, and mixing single colours."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from golrec.util import values
from golrec.util.errors import InputError, blaming, did_you_mean
from golrec.util.files import check_readable, read_toml
from golrec.util.text import excerpt
from golrec.util.values import Color, parsed_table

_MID_GREY = 384  # as the sum of the channels

THEME_FILE_VERSION = 1
_MOST_AGES = 8


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def from_hex(digits: str) -> Color:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def css(color: Color) -> str:
    return "#" + bytes(color).hex()


class Theme(NamedTuple):
    """The colours of a picture. Its fields are a theme file's keys, which locks depend on."""

    about: str
    dead: Color
    alive: Color
    grid: Color
    text: Color
    trail: Color  # a cell that has just died, or begun to
    ages: tuple[Color, ...]  # from newborn to old
    dot: Color  # a dead cell's ring in the `dots` glyphs
    show_grid: bool = False
    envelope: Color | None = None  # by default, a pale shade of `trail`

    @property
    def is_dark(self) -> bool:
        return sum(self.dead) <= _MID_GREY


def _theme(about: str, colors: str, ages: str, show_grid: bool = True) -> Theme:
    """Return a theme whose `colors` are dead, alive, grid, text and trail."""
    dead, alive, grid, text, trail = map(from_hex, colors.split())
    dot = mix(dead, (160, 160, 160), 0.6)
    return Theme(
        about, dead, alive, grid, text, trail, tuple(map(from_hex, ages.split())), dot, show_grid
    )


THEMES = {
    "dark": _theme(
        "Mint on midnight blue", "11161f 7ee8c7 1d2532 aab6c8 2f74c0", "ffffff 7ee8c7 38a8e8 8672e6"
    ),
    "light": _theme(
        "Ink on paper", "fbfaf6 1d3557 e6e3da 55606f e9a15b", "e4572e 9c3587 3459a8 1d3557"
    ),
    "mono": _theme(
        "White on black, and nothing else",
        "000000 ffffff 303030 ffffff 909090",
        "ffffff 707070",
        show_grid=False,
    ),
    "phosphor": _theme(
        "A green screen",
        "000000 33ff33 0c260c ffff00 149414",
        "e0ffd8 33ff33 11942a",
        show_grid=False,
    ),
    "github-dark": _theme(
        "On GitHub's dark background",
        "0d1117 39d353 1c222b 9198a1 14683a",
        "d2ffd9 39d353 26a641 13803c",
    ),
    "github-light": _theme(
        "On GitHub's light background",
        "ffffff 216e39 e8ebef 59636e 7bd88f",
        "40c463 30a14e 216e39 0b3d1b",
    ),
    "lifewiki": _theme(
        "Black on white with a grid, as on LifeWiki",
        "ffffff 000000 c6c6c6 000000 7fa8e8",
        "2a62d9 16357a 000000",
    ),
    "viridis": _theme(
        "Ages that differ in lightness, for any colour vision",
        "14101f fde725 221c33 c9c5d6 4b3a8c",
        "fde725 7ad151 22a884 2a788e",
    ),
}


def recolored(theme: Theme, alive: Color | None, dead: Color | None) -> Theme:
    """Return a theme with new live or dead cells, and its other colours made to suit them."""
    if alive is None and dead is None:
        return theme
    alive, ground = alive or theme.alive, dead or theme.dead
    if dead:
        text = (40, 40, 40) if sum(dead) > _MID_GREY else (215, 215, 215)
        theme = theme._replace(grid=mix(dead, text, 0.1), text=text, dot=mix(dead, text, 0.45))
    ages = alive, mix(alive, ground, 0.55)
    return theme._replace(alive=alive, dead=ground, trail=mix(ground, alive, 0.4), ages=ages)


def theme_file(name: str, folder: Path = Path()) -> Path | None:
    return None if name.lower() in THEMES else folder / name


def load_theme(name: str) -> Theme:
    path = theme_file(name)
    if path is None:
        return THEMES[name.lower()]
    check_readable(path)
    if not os.path.isfile(path):
        hint = did_you_mean(path.name, THEMES) or f"; the themes are {', '.join(THEMES)}"
        raise InputError(f"there is no theme or theme file {excerpt(name, 200)}{hint}", "theme")
    table, origin = read_toml(path)
    with blaming(origin):
        return _from_table(table)


def _ages(value: Any) -> tuple[Color, ...]:
    if not isinstance(value, list) or not 2 <= len(value) <= _MOST_AGES:
        raise ValueError(f"a list of 2 to {_MOST_AGES} colours")
    return tuple(map(values.color, value))


_FILE_KEYS: values.Parsers = {
    "version": values.whole(1),
    "base": values.choice(list(THEMES)),
    **dict.fromkeys(("dead", "alive", "grid", "text", "trail", "dot", "envelope"), values.color),
    "ages": _ages,
    "show_grid": values.flag,
}


def _from_table(table: dict[str, Any]) -> Theme:
    given = parsed_table(table, _FILE_KEYS, "a theme")
    if given.pop("version", THEME_FILE_VERSION) > THEME_FILE_VERSION:
        raise InputError("this theme file is for a newer golrec", "version")
    base = THEMES[given.pop("base", "dark")]
    return recolored(base, given.get("alive"), given.get("dead"))._replace(**given)
