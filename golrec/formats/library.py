"""The built-in patterns, by name. They are the lines of patterns/library.txt."""

import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from golrec.formats import WRITERS, apgcode, rle
from golrec.formats.document import Document
from golrec.life.pattern import Credits

_PACKAGE = Path(__file__).resolve().parents[1]
_IGNORED_IN_NAMES = str.maketrans("", "", " -_'’")
_NEAR_MISS = 0.75  # how alike a name must be to be suggested, from 0 to 1


class BuiltIn(NamedTuple):
    """A built-in pattern: the columns of its line."""

    short_name: str  # safe in a shell and as a file's name
    names: list[str]  # the full name first
    description: str  # "Kind, claims: a remark.", or empty for an object that has only a name
    discoverer: str
    rule: str  # empty for Life
    apgcode: str  # if it is one object of Life
    rle: str  # empty if the apgcode gives the cells

    @classmethod
    def from_line(cls, line: str) -> "BuiltIn":
        short_name, names, *others = (column.strip() for column in line.split("|"))
        return cls(short_name, names.split(", "), *others)

    @property
    def name_keys(self) -> list[str]:
        return [name_key(name) for name in (self.short_name, *self.names)]

    @property
    def claims(self) -> str:
        """What it is, such as "Gun, period 30"."""
        if self.description:
            return self.description.partition(":")[0]
        prefix = self.apgcode.partition("_")[0]
        return "Still life" if prefix.startswith("xs") else f"Oscillator, period {prefix[2:]}"

    @property
    def kind(self) -> str:
        return self.claims.partition(",")[0]

    def document(self) -> Document:
        cells = rle.read_runs(self.rle[:-1], 1) if self.rle else apgcode.read(self.apgcode).body
        name = self.names[0]
        is_a_code = re.match(r"[a-z]\d", name)  # such as p46, which takes no capital
        title = name if is_a_code else name[0].upper() + name[1:]
        credits = Credits(title, self.discoverer, (self.description or f"{self.claims}.",))
        return Document("built-in", cells.cells().in_reading_order(), self.rule, credits=credits)

    def matches(self, word: str) -> bool:
        """Whether a word is its period, or part of a name, its kind, speed, rule or discoverer."""
        key = name_key(word)
        if period := re.fullmatch(r"(?:p|period)?(\d+)", key):
            return self.claims.endswith(f"period {period[1]}")
        texts = *self.name_keys, f"{self.kind}s", self.claims, self.rule, self.discoverer
        return any(key in name_key(text) for text in texts)


def name_key(name: str) -> str:
    """Return what all spellings of a name have in common."""
    return name.lower().translate(_IGNORED_IN_NAMES)


def built_in(name: str) -> BuiltIn | None:
    """Return the pattern of this name, which may end like a pattern file's."""
    stem, extension = os.path.splitext(name.lower())
    line = _lines_by_name().get(name_key(stem if extension in WRITERS else name))
    return BuiltIn.from_line(line) if line else None


def canonical_name(word: str) -> str | None:
    """Return the short name of the pattern that a word names, if it names one."""
    pattern = built_in(word)
    return pattern.short_name if pattern else None


@cache
def built_ins() -> list[BuiltIn]:
    """Return all the patterns. The first are the commonest objects of Life, in that order."""
    return [BuiltIn.from_line(line) for line in _lines()]


def completions(typed: str) -> list[str]:
    """Return the short names of the patterns that have this in a name, the best first."""
    key = name_key(typed)

    def distance(pattern: BuiltIn) -> tuple[bool, bool, bool]:
        starts = name_key(pattern.short_name).startswith(key)
        return key not in pattern.name_keys, not starts, not pattern.description

    found = [each for each in built_ins() if any(key in name for name in each.name_keys)]
    return [pattern.short_name for pattern in sorted(found, key=distance)]


def nearest_name(word: str) -> str | None:
    """Return the short name that a word was likely meant to be, or else one that it describes."""
    from difflib import get_close_matches

    if near := get_close_matches(name_key(word), _lines_by_name(), n=1, cutoff=_NEAR_MISS):
        return canonical_name(near[0])
    if len(name_key(word)) < 3:  # which any description has
        return None
    return next((pattern.short_name for pattern in built_ins() if pattern.matches(word)), None)


@cache
def _lines() -> list[str]:
    packaged = _PACKAGE / "patterns"
    folder = packaged if packaged.is_dir() else _PACKAGE.parent / "patterns"
    lines = (folder / "library.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _lines_by_name() -> dict[str, str]:
    """Return each line by the key of each of its names. Only the names are parsed."""
    lines = {}
    for line in _lines():
        short_name, names, _ = line.split("|", 2)
        for key in name_key(f"{short_name},{names}").split(","):
            lines[key] = line
    return lines
