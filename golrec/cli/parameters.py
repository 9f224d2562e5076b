"""The parameters that commands share, made from the tables in `options` and `exporters`."""

import inspect
import shlex
from collections.abc import Callable, Iterable
from typing import Any

import typer

from golrec.cli.messages import long_job
from golrec.exporters import FORMATS
from golrec.scene.options import OPTIONS, SWITCHES, flag_of
from golrec.scene.settings import PANEL_KEYS
from golrec.util.errors import warn

Command = Callable[..., None]


def with_options(command: Command, names: Iterable[str], help_flag: Any) -> Command:
    """Return a command as typer is to see it, with options in place of `outputs` and `**given`."""
    own = inspect.signature(command).parameters
    parameters = [own[name] for name in own if name not in ("outputs", "given")]
    if "outputs" in own:
        by_extension = "out.gif, or .webp, .mp4, .svg, .png... Repeatable."
        parameters.append(_output("output", "FILE", by_extension, "-o"))
        for kind, format in FORMATS.items():
            parameters.append(_output(kind, "DIR" if format.is_folder else "FILE", format.help))
    parameters += [*map(_option, names), _parameter("short_help", bool, help_flag)]

    def run(short_help: bool, **given: Any) -> None:
        for name in given.keys() & OPTIONS.keys():
            if isinstance(given[name], list):
                given[name] = _last_of(name, given[name])
        if "outputs" in own:
            from golrec.jobs.naming import take_outputs

            given["outputs"] = take_outputs(given.pop("output") or [], given)
        if pattern := given.get("pattern"):
            is_one = isinstance(pattern, str)
            given["pattern"] = fetched(pattern) if is_one else [*map(fetched, pattern)]
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(name: str, annotation: Any, option: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=option, annotation=annotation)


def _option(name: str) -> inspect.Parameter:
    row, flag = OPTIONS[name], flag_of(name)
    if name in SWITCHES:
        flag += f"/--no-{flag.removeprefix('--')}"
    option = typer.Option(
        None, flag, metavar=row.metavar, help=row.help, rich_help_panel=row.group.title()
    )
    if row.metavar[:1].islower():
        choices = row.metavar.split("|")
        option.metavar = "NAME"
        option.help = f"{', '.join(choices[:-1])} or {choices[-1]}. {row.help}"
        option.autocompletion = lambda: [choice for choice in choices if choice.islower()]
    # Values stay text here: they are parsed as those of Python and manifests are.
    return _parameter(name, list[str] | None if row.metavar else bool | None, option)


def _output(name: str, metavar: str, words: str, *short: str) -> inspect.Parameter:
    option = typer.Option(
        None, flag_of(name), *short, metavar=metavar, help=words, rich_help_panel="Outputs"
    )
    return _parameter(name, list[str] | None, option)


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
