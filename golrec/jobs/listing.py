"""The built-in patterns and themes, for `golrec list`."""

from collections.abc import Mapping

from golrec import formats
from golrec.formats.generated import built_in
from golrec.render.themes import THEMES


def pattern_list() -> str:
    rows = {}
    for name, path in built_in().items():
        credits = formats.read_text(path.read_text(encoding="utf-8")).credits
        rows[name] = credits.comments[0] + (f" ({credits.author})" if credits.author else "")
    return _two_columns(rows)


def theme_list() -> str:
    return _two_columns({name: theme.about for name, theme in THEMES.items()})


def _two_columns(rows: Mapping[str, str]) -> str:
    width = max(map(len, rows)) + 2
    return "\n".join(f"{name:<{width}}{words}" for name, words in rows.items())
