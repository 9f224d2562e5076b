"""Where a value was written, and how to find that line in TOML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

Keys = tuple[str | int, ...]  # a way into nested tables and lists, such as ("shot", 0, "to")


class Origin(NamedTuple):
    """A place in a file or a docs page. Without a name or a text, a flag or an argument."""

    name: str = ""  # of its file
    toml: str = ""  # the whole text
    folder: Path = Path()  # where the paths in it start from
    keys: Keys = ()
    known_line: int = 0  # in a file that is not TOML

    def at(self, *keys: str | int) -> Origin:
        return self._replace(keys=self.keys + keys)

    @property
    def line(self) -> int:
        """The line of its key, or else of the nearest table around that; 0 if there is none."""
        lines: dict[Keys, int] = {}
        for keys, line in _lines_of_keys(self.toml):
            lines.setdefault(keys, line)
        ways = (self.keys[:length] for length in range(len(self.keys), 0, -1))
        return next((lines[keys] for keys in ways if keys in lines), self.known_line)

    @property
    def tables(self) -> list[str]:
        """The numbered tables that it is in, such as "shot 2" and "mark 1"."""
        pairs = pairwise(self.keys)
        return [f"{name} {index + 1}" for name, index in pairs if isinstance(index, int)]

    @property
    def place(self) -> str:
        """Its file and its line in words, as far as it has them."""
        line = self.line
        return ", ".join(filter(None, [self.name, f"line {line}" if line else ""]))

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.place, *self.tables]))


_TOKEN = r"""(?sx)
    \"\"\" (?: \\. | [^\\] )*? \"{3,5}  |  ''' .*? '{3,5}
  | " (?: \\. | [^"\\] )* "  |  ' [^']* '
  | \# [^\n]*  |  [\w-]+  |  [][{},=\n]
"""


def _lines_of_keys(toml: str) -> Iterator[tuple[Keys, int]]:
    """Yield each table, key and list item of sound TOML with its line. tomllib does not tell."""
    table: Keys = ()  # of the last header
    keys: Keys = ()  # of what is being read
    around: list[tuple[str, Keys]] = []  # the brackets that are open, with the keys of each
    latest: dict[Keys, int] = {}  # the index of the last table in each list of tables
    line, wants_key = 1, True
    for token in re.findall(_TOKEN, toml):
        if token == "\n" and not around:
            table = keys if wants_key else table  # a line without "=" is a header
            keys, wants_key = table, True
        elif token == "[" and wants_key:
            around.append(("[[" if around else "[", ()))
            keys = ()
        elif token in ("[", "{"):
            yield keys, line
            around.append((token, keys))
            keys, wants_key = (keys, True) if token == "{" else ((*keys, 0), False)
        elif token in ("]", "}"):
            bracket, outer = around.pop()
            if bracket == "[[":
                latest[keys] = latest.get(keys, -1) + 1
                keys = (*keys, latest[keys])
                yield keys, line
            elif outer:
                keys, wants_key = outer, False
        elif token == ",":
            bracket, outer = around[-1]
            wants_key = bracket == "{"
            keys = outer if wants_key else (*outer, int(keys[-1]) + 1)
        elif token == "=":
            wants_key = False
        elif wants_key and token[0] not in "#\n":
            if keys in latest:  # as in [[shot.mark]], which belongs to the last shot
                keys = (*keys, latest[keys])
            keys = (*keys, token.strip("\"'"))
            yield keys, line
        elif token[0] not in "#\n":  # a value, which may be an item of a list
            yield keys, line
        line += token.count("\n")
