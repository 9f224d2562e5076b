"""Command-line options, made from the tables in `options` and `exporters`."""

import inspect
import os
import shlex
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from golrec.cli.messages import long_job
from golrec.exporters import FORMATS
from golrec.scene.options import OPTIONS, SWITCHES, flag_of
from golrec.scene.settings import PANEL_KEYS
from golrec.util.errors import InputError, nearest, warn
from golrec.util.text import excerpt

Command = Callable[..., None]
_YES_AND_NO = ("true", "false", "yes", "no", "on", "off", "1", "0")


class _OwnWords:
    """What golrec says in place of typer: no type for a flag, and errors that advise."""

    def get_params(self, ctx: Any) -> list[Any]:
        parameters: list[Any] = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        parameters = self.get_params(ctx)
        options = {flag: each for each in parameters for flag in each.opts + each.secondary_opts}
        for flag, word in pairwise(args):  # or the word would be taken for a PATTERN
            is_switch = getattr(options.get(flag), "is_flag", False)
            if is_switch and word.lower() in _YES_AND_NO and not os.path.exists(word):
                raise InputError(_how_to_give(flag, options[flag]))
        try:
            rest: list[str] = super().parse_args(ctx, list(args))  # type: ignore[misc]
        except Exception as error:  # typer does not export the classes of its usage errors
            if not (flag := getattr(error, "option_name", "")):
                raise
            if flag in options:
                raise InputError(_how_to_give(flag, options[flag])) from None
            # Of ffmpeg's -framerate, typer names only -f.
            words = [each.partition("=")[0] for each in args if each.startswith(flag)]
            word = min(words, key=len, default=flag)
            raise _no_such_option(word, options, ctx.command_path) from None
        return rest


def _how_to_give(flag: str, option: Any) -> str:
    if option.is_flag:
        forms = " or ".join(option.opts + option.secondary_opts)
        return f"{flag} takes no value; give only {forms}"
    return f"{flag} needs its {option.metavar} after it: {option.help}"


def _no_such_option(word: str, options: Mapping[str, Any], command: str) -> InputError:
    meant = nearest(word, [flag for flag in options if flag.startswith("--")])
    if word in ("-o", *map(flag_of, [*OPTIONS, *FORMATS, "output", "panel"])):
        hint = "golrec export has it"
    elif word in ("-i", "--input", "--file", "--pattern"):
        hint = f"a PATTERN needs no option before it, as in: {command} glider"
    elif meant and options[meant].is_flag:
        hint = f"did you mean {meant}?"
    elif meant:
        hint = f"did you mean {meant}? It takes {options[meant].metavar}: {options[meant].help}"
    else:
        hint = f"see {command} -h"
    return InputError(f"{excerpt(word)} is not an option of {command}; {hint}")


class GolrecCommand(_OwnWords, TyperCommand):
    """One command."""

    allow_extra_args = True  # to refuse them with advice

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if (extra := super().parse_args(ctx, args)) and not ctx.resilient_parsing:
            raise InputError(
                f"{excerpt(extra[0])} is a word too many for {ctx.command_path}; "
                "a name with spaces needs quotes, and an output needs -o"
            )
        return extra


class GolrecGroup(_OwnWords, TyperGroup):
    """The group of all commands."""


def argument(metavar: str, default: Any = ...) -> Any:
    """Return an argument that is left out of typer's table, which would give its Python type."""
    return typer.Argument(default, metavar=metavar, hidden=True)


def _parameter(name: str, annotation: Any, *flags: str, **settings: Any) -> inspect.Parameter:
    option = typer.Option(None, *flags, show_default=False, **settings)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=annotation
    )


def _option(name: str) -> inspect.Parameter:
    row, flag = OPTIONS[name], flag_of(name)
    if not row.metavar:
        flag += f"/--no-{flag.removeprefix('--')}" if name in SWITCHES else ""
        return _parameter(name, bool | None, flag, help=row.help, rich_help_panel=row.group.title())
    # Values stay text here: they are parsed as those of Python and manifests are.
    metavar, words = row.metavar, row.help
    choices = metavar.split("|") if metavar[0].islower() else []
    if choices:
        metavar, words = "NAME", f"{', '.join(choices[:-1])} or {choices[-1]}. {words}"
    return _parameter(
        name,
        list[str] | None,
        flag,
        metavar=metavar,
        help=words,
        rich_help_panel=row.group.title(),
        autocompletion=(lambda: [choice for choice in choices if choice.islower()])
        if choices
        else None,
    )


def _outputs() -> list[inspect.Parameter]:
    help_text = "A .gif, .webp, .mp4, .svg, .png, .html... Repeatable."
    shared = {"rich_help_panel": "Outputs", "metavar": "FILE"}
    parameters = [
        _parameter("output", list[str] | None, "--output", "-o", help=help_text, **shared)
    ]
    for kind, format in FORMATS.items():
        settings = {**shared, "metavar": "DIR"} if format.is_folder else shared
        parameters.append(
            _parameter(kind, list[str] | None, flag_of(kind), help=format.help, **settings)
        )
    return parameters


def _last_of(name: str, given: list[str]) -> str | None:
    """Return the value of an option, with a note if it was given others before."""
    if len(set(given)) > 1:
        key = name.replace("_", "-")
        panels = " ".join(f"--panel {shlex.quote(f'{key}={value}')}" for value in given)
        advice = f"; to compare them, export with {panels}" if name in PANEL_KEYS else ""
        warn(f"{flag_of(name)} is given {len(given)} times, and only the last counts{advice}")
    return given[-1] if given else None


def fetched(pattern: str) -> str:
    """Return a PATTERN, with what is there if it is an address."""
    from golrec.jobs.sources import is_address

    if not is_address(pattern):
        return pattern
    from golrec.cli.addresses import downloaded

    with long_job():
        return downloaded(pattern)


def with_options(command: Command, names: Iterable[str], outputs: bool, help_flag: Any) -> Command:
    """Return the command with these options in place of its `**given`, for typer to see."""
    own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
    parameters = [*own, *(_outputs() if outputs else []), *map(_option, names)]
    parameters.append(_parameter("short_help", bool).replace(default=help_flag))

    def run(short_help: bool, **given: Any) -> None:
        for name in given.keys() & OPTIONS.keys():
            if isinstance(given[name], list):
                given[name] = _last_of(name, given[name])
        if pattern := given.get("pattern"):
            given["pattern"] = (
                fetched(pattern) if isinstance(pattern, str) else [*map(fetched, pattern)]
            )
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
