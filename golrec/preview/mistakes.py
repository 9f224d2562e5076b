"""Finding the file and the line that an error's message speaks of.

A message begins with its places, from the outermost in: "a.toml: shot 2: mark 1: color is ...".
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from golrec.scene.files import is_scene_file
from golrec.util import limits
from golrec.util.text import plain

_LONGEST_SHOWN = 200  # characters of a line
_STRING_OR_COMMENT = re.compile(
    r"""(?s)\"\"\".*?\"\"\"|'''.*?'''|"(?:\\.|[^"\n])*"|'[^'\n]*'|#[^\n]*"""
)

_Tables = tuple[str, ...]  # such as ("shot 2", "mark 1")


class Mistake(NamedTuple):
    """An error as the page shows it."""

    cause: str
    file: str = ""
    line: int = 0
    text: str = ""  # of that line


class _Line(NamedTuple):
    """A line of TOML that begins a table, or sets a key in it."""

    number: int
    tables: _Tables
    key: str = ""
    value: str = ""


class _Place(NamedTuple):
    """A file that a message names, and what it names within."""

    file: Path
    tables: _Tables = ()
    labels: tuple[str, ...] = ()  # keys, and patterns that are no files


def located(message: str, files: Sequence[Path]) -> Mistake:
    """Return a message with its place, among the files that were read, in their order."""
    if not files:
        return Mistake(message)
    # What only a run can find is told without its scene, which is the first file.
    places, cause, named = [_Place(files[0])], message, ""
    while lead := re.match(r"('.*?'|.+?)(?:, (?=line \d+: )|: )", cause):
        name, last = lead[1], places[-1]
        if re.fullmatch(r"(?!line)[a-z]+ \d+", name):
            places[-1] = last._replace(tables=(*last.tables, name))
        elif file := _file_called(name, files):
            places += [] if file == last.file else [_Place(file)]
            named = str(file)
        elif re.fullmatch(r"\S+|'.*'", name):
            places[-1] = last._replace(labels=(name, *last.labels))
        else:
            break
        cause = cause[lead.end() :]
    for place in reversed(places):
        text = _text_of(place.file)
        lines, number = text.rstrip().split("\n"), 0
        said = re.search(r"^line (\d+)|\(at line (\d+)|\(at end of document", cause)
        if said and str(place.file) == named and not place.labels:
            number = int(said[1] or said[2] or len(lines))
        elif is_scene_file(place.file):
            number = _line_of(list(_lines_of(text)), place, cause, place is places[-1])
        if number:
            shown = plain("".join(lines[number - 1 : number])[:_LONGEST_SHOWN]).strip()
            return Mistake(message.removeprefix(f"{place.file}: "), str(place.file), number, shown)
    return Mistake(message.removeprefix(f"{named}: "), named)


def _text_of(path: Path) -> str:
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(limits.FILE_BYTES).decode("utf-8-sig", "replace")
    return ""


def _file_called(name: str, files: Sequence[Path]) -> Path | None:
    """Return the file that is named in full, or else as a scene in another folder would name it."""
    ending = tuple(part for part in Path(name).parts if part != "..")
    alike = [path for path in files if ending and path.parts[-len(ending) :] == ending]
    return Path(name) if Path(name) in alike else alike[-1] if alike else None


def _line_of(lines: list[_Line], place: _Place, cause: str, is_innermost: bool) -> int:
    """Return the line whose key or value a cause names first, or else that of its table; else 0."""
    tables = place.tables
    own = [line for line in lines if line.key and line.tables == tables]
    inherited = [line for line in lines if line.key and tables and not line.tables]
    # Advice, after a semicolon, names keys that are not at fault.
    words = re.findall(r"'.+?'(?!\w)|[\w./-]+", re.split(r"; |, but must", cause)[0])
    for word in (*words, *place.labels):
        bare = word.strip("'").removeprefix("--")
        # Later in a sentence, "to" or "pattern" is only a word.
        is_key = word in (words[0] if words else "", *place.labels) or word.startswith("--")
        is_value = word in place.labels or not word.isalpha()
        found = [line for line in own if is_key and is_innermost and _is_named(line, bare)]
        found += [line for line in own + inherited if is_value and _has_value(line, bare)]
        if found:
            return found[0].number
    for depth in range(len(tables) * is_innermost, 0, -1):
        outer, kind = tables[: depth - 1], tables[depth - 1].split()[0]
        headers = [line for line in lines if line.tables == tables[:depth]]
        if found := headers or [line for line in lines if (line.tables, line.key) == (outer, kind)]:
            return found[0].number
    return 0


def _is_named(line: _Line, key: str) -> bool:
    return line.key.replace("_", "-") == key.replace("_", "-")


def _has_value(line: _Line, value: str) -> bool:
    """Whether a line has this text, or a path that was joined to the scene's folder."""
    return bool(line.value) and f"/{value}".endswith(f"/{line.value}")


def _lines_of(text: str) -> Iterator[_Line]:
    """Yield the headers and keys of sound TOML. tomllib does not tell where they are."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    counts, tables, key = Counter[tuple[_Tables, str]](), _Tables(), ""
    for number, (line, whole) in enumerate(zip(bare.split("\n"), text.split("\n"), strict=True), 1):
        if header := re.match(r"\s*\[+\s*([a-zA-Z][\w.-]*)\s*\]", line):
            *outer, kind = header[1].split(".")
            tables = ()
            for name in outer:
                tables += (f"{name} {counts[tables, name]}",)
            yield _Line(number, tables, kind)
            counts[tables, kind] += 1
            yield _Line(number, tables := (*tables, f"{kind} {counts[tables, kind]}"))
        elif "=" in line and (setting := re.match(r"""\s*["']?([\w-]+)["']?\s*=""", whole)):
            quoted = re.search(r"""= *["'](.*?)["']""", whole)
            yield _Line(number, tables, key := setting[1], quoted[1] if quoted else "")
        elif line.lstrip().startswith("{"):  # one of a list of inline tables
            counts[tables, key] += 1
            yield _Line(number, (*tables, f"{key} {counts[tables, key]}"))
