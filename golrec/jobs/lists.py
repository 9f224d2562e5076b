"""The lists of what is built in: patterns and themes."""

from collections import defaultdict
from textwrap import fill

from golrec.formats.library import BuiltIn, built_in, built_ins, name_key, nearest_name
from golrec.render.themes import THEMES
from golrec.util.errors import InputError
from golrec.util.text import excerpt

_WIDTH = 80
_NAME_COLUMN = 21  # characters; a longer name pushes its words along
_FIRST_KINDS = ("Still life", "Oscillator", "Spaceship", "Gun")  # the others follow as they come


def pattern_list(word: str = "") -> str:
    """Return the patterns that a word matches, by kind."""
    groups: dict[str, list[BuiltIn]] = defaultdict(list, {kind: [] for kind in _FIRST_KINDS})
    for pattern in built_ins():
        if pattern.matches(word) or pattern == built_in(word):
            groups[pattern.kind].append(pattern)
    if not any(groups.values()):
        near = nearest_name(word)
        raise InputError(
            f"no built-in pattern matches {excerpt(word)}; try {near or 'part of a name'}, a kind "
            "such as gun, a period such as p30, or a discoverer such as Conway"
        )
    return "\n\n".join(_group(kind, patterns) for kind, patterns in groups.items() if patterns)


def _group(kind: str, patterns: list[BuiltIn]) -> str:
    described = [pattern for pattern in patterns if pattern.description]
    if kind == "Oscillator":
        described.sort(key=lambda pattern: (pattern.rule, int(pattern.claims.split()[-1])))
    lines = [f"{kind} ({len(patterns)})", *map(_row, described)]
    if others := [pattern.short_name for pattern in patterns if not pattern.description]:
        lines.append(_hanging("  Also:" if described else " ", ", ".join(others), indent=2))
    return "\n".join(lines)


def _row(pattern: BuiltIn) -> str:
    claims, remark = pattern.description.split(": ", 1)
    facts = claims.split(", ")[1:]
    if name_key(pattern.names[0]) != name_key(pattern.short_name):
        facts.insert(0, pattern.names[0])
    if pattern.rule:
        facts.append(f"in {pattern.rule}")
    words = f"{', '.join(facts)}: {remark}" if facts else remark
    credit = f" ({pattern.discoverer})" if pattern.discoverer else ""
    name = f"  {pattern.short_name}".ljust(_NAME_COLUMN)
    return _hanging(name, words.removesuffix(".") + credit, indent=_NAME_COLUMN + 1)


def _hanging(head: str, text: str, indent: int) -> str:
    return fill(
        text,
        _WIDTH,
        initial_indent=f"{head} ",
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
    )


def theme_list() -> str:
    width = max(map(len, THEMES)) + 2
    return "\n".join(f"{name:<{width}}{theme.about}" for name, theme in THEMES.items())
