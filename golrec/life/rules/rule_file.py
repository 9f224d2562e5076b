"""Golly's .rule files: sections that begin with @, of which @TABLE, @TREE and @COLORS are read."""

import hashlib
import re
from collections.abc import Callable

from golrec.life.rules.lookup import LookupRule
from golrec.life.rules.rule import Colors
from golrec.life.rules.table import TableReader, whole_number
from golrec.life.rules.tree import Tree
from golrec.util.errors import InputError, error_context, warn
from golrec.util.text import excerpt

Lines = list[tuple[int, str]]  # each with its number; a section's first is its heading
_COLOR_LINE = "a state and its red, green and blue, as in 1 255 204 0, or two colours"


def read_rule(name: str, text: str, sibling: Callable[[str], str] = lambda name: "") -> LookupRule:
    """`sibling` gives the text of another rule file by its name, or nothing."""
    sections = _sections(text)
    kind = next((kind for kind in sections if kind in ("@TABLE", "@TREE")), None)
    if kind is None:
        raise InputError(f"{name}.rule has neither a @TABLE nor a @TREE")
    reader = TableReader() if kind == "@TABLE" else Tree()
    for number, line in sections[kind][1:]:
        with error_context(f"{name}.rule, line {number}"):
            reader.read(line)
    with error_context(f"{name}.rule, line {sections[kind][-1][0]}"):
        transitions = reader.finish()
    colored_by, color_lines = name, sections.get("@COLORS", [])
    if not color_lines and "-" in name:
        colored_by = name.rpartition("-")[0] + "-shared"
        color_lines = _sections(sibling(colored_by)).get("@COLORS", [])
    colors = _colors(colored_by, color_lines[1:], transitions.states)
    content = "\n".join(line for _, line in sections[kind] + color_lines)
    return LookupRule(name, hashlib.sha256(content.encode()).hexdigest(), transitions, colors)


def _sections(text: str) -> dict[str, Lines]:
    """Without comments or empty lines. Of two sections with one heading, the first counts."""
    sections: dict[str, Lines] = {}
    lines: Lines = []
    for number, whole in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = whole.partition("#")[0].strip()
        if re.match("@[A-Z]", whole) or line in ("@TABLE", "@TREE", "@COLORS"):
            lines = []
            sections.setdefault(line.split()[0], lines)
        if line:
            lines.append((number, line))
    return sections


def _colors(name: str, lines: Lines, states: int) -> Colors:
    colors: dict[int, tuple[int, int, int]] = {}
    for number, line in lines:
        words = re.findall("[0-9]+", re.split(r"[^0-9\s,]", line, maxsplit=1)[0])
        place = f"{name}.rule, line {number}"
        if not words:
            warn(f"{place}: {excerpt(line)} is no colour, and is skipped")
            continue
        with error_context(place):
            if len(words) < 4:
                raise InputError(f"write {_COLOR_LINE}")
            if len(words) not in (4, 6) or re.match(r"[\d\s,]+\d\.\d", line):
                read = " ".join(words[: 6 if len(words) > 6 else 4])
                warn(f"{place} is read as {read}; write {_COLOR_LINE}")
            channels = words[:6] if len(words) >= 6 else words[1:4] * 2
            levels = [whole_number(word, "a colour's level", 0, 255) for word in channels]
            painted = range(1, states)
            if len(words) < 6:
                state = whole_number(words[0], "a state", 0, 999_999_999)
                painted = range(state, min(state + 1, states))
        for rank, state in enumerate(painted):
            share = rank / max(1, len(painted) - 1)
            red, green, blue = (
                round(first + share * (last - first))
                for first, last in zip(levels[:3], levels[3:], strict=True)
            )
            colors[state] = red, green, blue
    return colors
