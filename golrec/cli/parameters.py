"""Command-line options, made from the tables in `options` and `exporters`."""

import inspect
import shlex
from collections.abc import Callable, Iterable
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from golrec.exporters import FORMATS
from golrec.scene.options import OPTIONS, SWITCHES, flag_of
from golrec.scene.settings import PANEL_KEYS
from golrec.util.errors import warn

Command = Callable[..., None]


class _BareFlags:
    """Leaves the type out of a flag's help, also for the flags that typer adds by itself."""

    def get_params(self, ctx: Any) -> list[Any]:
        parameters: list[Any] = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class BareFlagsCommand(_BareFlags, TyperCommand):
    """A command whose help gives no type for a flag."""


class BareFlagsGroup(_BareFlags, TyperGroup):
    """A group of commands whose help gives no type for a flag."""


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
    # Values stay text here: they are parsed as, those of Python and manifests are.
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
    help_text = "Any output, by its extension. Repeatable."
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


def with_options(command: Command, names: Iterable[str], outputs: bool) -> Command:
    """Return the command with these options in place of its `**given`, for typer to see."""
    own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
    parameters = [*own, *(_outputs() if outputs else []), *map(_option, names)]

    def run(**given: Any) -> None:
        for name in given.keys() & OPTIONS.keys():
            if isinstance(given[name], list):
                given[name] = _last_of(name, given[name])
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
