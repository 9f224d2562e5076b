"""The help of `golrec help` and -h: examples first, and at most 40 lines of 80 columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any

from golrec.exporters import FORMATS

_COLUMNS = 79
_FIRST_COMMANDS = {
    "golrec gosper": "Watch it. ? lists the keys, and q quits.",
    "golrec export gosper": "Write gosper.gif.",
    "golrec export mine.rle -o mine.mp4": "From a file or an address, to any format.",
    "golrec export acorn --theme light": "Whatever you leave out is chosen for you.",
    "golrec list gun": "Find a built-in pattern.",
}
# Of the options that commands share, those that most people need.
_COMMON = (
    *("output", "rule", "edges", "start", "ticks", "fps", "view", "width"),
    *("theme", "alive_color", "shape", "trails", "status", "caption"),
)


def overview(about: str, commands: Mapping[str, str]) -> str:
    """Return the help on golrec itself. `commands` has the description of each."""
    summaries = {name: words.partition("\n")[0] for name, words in commands.items()}
    return _page(
        fill(about, _COLUMNS),
        _section("Examples", _table(_FIRST_COMMANDS)),
        _section("Commands", _table(summaries)),
        "golrec help COMMAND has a command's examples and its usual options.",
    )


def on_command(command: Any, examples: Sequence[str], shared: Collection[str]) -> str:
    """Return the help on one of typer's commands, with only the common of its `shared` options."""
    arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
    by_name = {each.name: each for each in command.params if each.param_type_name == "option"}
    names = [name for name in _COMMON if name in by_name]
    names += [name for name in by_name if name not in (*shared, *FORMATS, "output", "short_help")]
    options = [by_name[name] for name in names if not by_name[name].hidden]
    return _page(
        " ".join(["Usage: golrec", command.name, *arguments, "[OPTIONS]"]),
        "\n".join(fill(paragraph, _COLUMNS) for paragraph in command.help.split("\n\n")),
        _section("Examples", (f"  golrec {example}" for example in examples)),
        _section("Options", _table({_spelling(each): each.help for each in options})),
        f"golrec {command.name} --help has every option." if shared else "",
    )


def _spelling(option: Any) -> str:
    flag = min(option.opts, key=len)
    return flag if option.is_flag else f"{flag} {option.metavar}"


def _table(rows: Mapping[str, str]) -> list[str]:
    indent = " " * (max(map(len, rows), default=0) + 4)
    return [
        fill(f"  {head}".ljust(len(indent)) + words, _COLUMNS, subsequent_indent=indent)
        for head, words in rows.items()
    ]


def _section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"{title}:\n{body}" if body else ""


def _page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
