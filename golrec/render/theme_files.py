"""Finding a theme by its name, or reading a user's own from a TOML file."""

import os
from pathlib import Path
from typing import Any

from golrec.render.themes import THEMES, Theme, recolored
from golrec.util import values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.files import check_readable, read_toml
from golrec.util.text import excerpt
from golrec.util.values import Color, parsed_table

THEME_FILE_VERSION = 1
_MOST_AGES = 8


def theme_file(name: str, folder: Path = Path()) -> Path | None:
    return None if name.lower() in THEMES else folder / name


def load_theme(name: str) -> Theme:
    path = theme_file(name)
    if path is None:
        return THEMES[name.lower()]
    check_readable(path)
    if not os.path.isfile(path):
        hint = did_you_mean(path.name, THEMES) or f"; the themes are {', '.join(THEMES)}"
        raise InputError(f"there is no theme or theme file {excerpt(name, 200)}{hint}")
    try:
        return _from_table(read_toml(path))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _ages(value: Any) -> tuple[Color, ...]:
    if not isinstance(value, list) or not 2 <= len(value) <= _MOST_AGES:
        raise ValueError(f"a list of 2 to {_MOST_AGES} colours")
    return tuple(map(values.color, value))


_KEYS = {
    "version": values.whole(1),
    "base": values.choice(list(THEMES)),
    **dict.fromkeys(("dead", "alive", "grid", "text", "trail", "dot"), values.color),
    "ages": _ages,
    "show_grid": values.flag,
}


def _from_table(table: dict[str, Any]) -> Theme:
    given = parsed_table(table, _KEYS, "a theme")
    if given.pop("version", THEME_FILE_VERSION) > THEME_FILE_VERSION:
        raise InputError("this theme file is for a newer golrec")
    base = THEMES[given.pop("base", "dark")]
    return recolored(base, given.get("alive"), given.get("dead"))._replace(**given)
