"""The commands. Each imports what it needs when it runs, so that help stays quick."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import typer

import golrec
from golrec.cli.messages import answer, long_job, say
from golrec.cli.mistakes import check_words
from golrec.cli.parameters import Command, with_options
from golrec.exporters import Output
from golrec.scene.options import OPTIONS, Where, names_for
from golrec.scene.settings import setting_named
from golrec.util import values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.files import STDOUT
from golrec.util.text import excerpt

_ABOUT = "Record Conway's Game of Life and its relatives: exact, seamless, small, reproducible."
_ARGUMENT_HELP = {
    "pattern": "PATTERN is a file, a name from golrec list, an http(s) address, a scene (.toml), "
    "random, empty, text:WORDS, an apgcode, inline RLE, or - for standard input. "
    "frames:FILE, frames:- or a .npy file is your own program's frames.",
    "out": "OUT is a .rle, .cells, .lif, .txt or .mc file; - prints RLE.",
    "file": "FILE is an ANSI-frame file, or an asciicast v2 or v3.",
    "manifest": "MANIFEST is by default golrec.toml, or else pyproject.toml.",
}
_FOR_ONE_GENERATION = names_for(Where.GENERATION)


class _Listed(NamedTuple):
    """A command, with what its help and its options are made from."""

    run: Command
    examples: tuple[str, ...]
    options: Collection[str]  # those that its `**given` stands for


_COMMANDS: dict[str, _Listed] = {}


def _command(*examples: str, options: Collection[str] = ()) -> Callable[[Command], None]:
    """Register a command. The examples begin with its name."""

    def register(run: Command) -> None:
        _COMMANDS[examples[0].split()[0]] = _Listed(run, examples, options)

    return register


def run_command_line(words: list[str]) -> None:
    """Do what a command line says, and exit."""
    words = with_a_command(words)
    name = words[0] if words else ""
    group = _group_of([name] if name in _COMMANDS else _COMMANDS)  # typer is slow to build each
    if name in _COMMANDS:
        check_words(words[1:], _parameters_of(group.commands[name]), f"golrec {name}")
    else:
        check_words(words[:1], _parameters_of(group), "golrec")
    # On Windows, typer would expand the $ of inline RLE and the * of a grid.
    group(words, prog_name="golrec", windows_expand_args=False)


def with_a_command(words: list[str]) -> list[str]:
    """Return a command line that begins with its command: `golrec PATTERN` stands for `play`."""
    if not words or words[0] in _COMMANDS:
        return words
    word = words[0]
    if word.startswith("-") and word != "-":
        is_for_play = setting_named(word.removeprefix("--").partition("=")[0], True)[0] in OPTIONS
        return ["play", *words] if is_for_play else words
    if near_command := did_you_mean(word, [*_COMMANDS, "--version"]):
        from golrec.jobs.sources import is_pattern

        if not is_pattern(word):
            raise InputError(f"{excerpt(word)} is no command or pattern{near_command}")
    return ["play", *words]


def _group_of(names: Iterable[str]) -> Any:
    """Return golrec as typer runs it, with these commands."""
    app = typer.Typer(
        help=f"{_ABOUT} golrec PATTERN is short for golrec play PATTERN.",
        epilog=_examples("gosper", "export gosper", "list gun", "help export"),
        callback=_golrec,
        invoke_without_command=True,
        rich_markup_mode="rich",
    )
    for name in names:
        run, examples, options = _COMMANDS[name]
        parameters = inspect.signature(run).parameters
        explained = [words for argument, words in _ARGUMENT_HELP.items() if argument in parameters]
        help_text = "\n\n".join([inspect.getdoc(run) or "", *explained])
        add = app.command(name, help=help_text, epilog=_examples(*examples))
        add(with_options(run, options, _SHORT_HELP))
    return typer.main.get_command(app)


def _parameters_of(command: Any) -> list[Any]:
    """Return them with --help, and keep typer from showing a type for a flag."""
    parameters: list[Any] = command.get_params(typer.Context(command))
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def _examples(*lines: str) -> str:
    return "\n\n".join(["Examples:", *(f"golrec {line}" for line in lines)])


def _short_help(name: str | None) -> str:
    from golrec.cli import short_help

    if name is None:
        summaries = {name: inspect.getdoc(each.run) or "" for name, each in _COMMANDS.items()}
        return short_help.overview(_ABOUT, summaries)
    if name not in _COMMANDS:
        hint = did_you_mean(name, _COMMANDS) or f"; the commands are {', '.join(_COMMANDS)}"
        raise InputError(f"{excerpt(name)} is no command{hint}")
    _, examples, options = _COMMANDS[name]
    return short_help.on_command(_group_of([name]).commands[name], examples, options)


def _show_short_help(context: typer.Context, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        answer(_short_help(context.info_name if context.parent else None))
        raise typer.Exit


def _argument(metavar: str, default: Any = ...) -> Any:
    """Return an argument that is left out of typer's table, which would give its Python type."""
    return typer.Argument(default, metavar=metavar, hidden=True)


_SHORT_HELP = typer.Option(
    False,
    "-h",
    callback=_show_short_help,
    is_eager=True,
    help="Show examples and the usual options.",
)
_JSON = typer.Option(False, "--json", help="Print the result as JSON on standard output.")
_PATTERNS, _WORDS = _argument("PATTERN...", None), _argument("[WORD]", None)
_PANELS = typer.Option(
    None,
    metavar="KEY=VALUE",
    help="A panel with this option of its own. Repeatable.",
    rich_help_panel="Figure",
)


def _as_json(facts: object, indent: int | None = None) -> str:
    import json

    return json.dumps(facts, indent=indent)


def _golrec(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
    short_help: bool = _SHORT_HELP,
) -> None:
    if version or not context.invoked_subcommand:
        answer(f"golrec {golrec.__version__}" if version else _short_help(None))
        raise typer.Exit


@_command(
    "play gosper",
    "play random --glyphs braille --age",
    "play acorn --gif session.gif",
    options=names_for(Where.PLAY),
)
def play(
    outputs: list[Output],
    pattern: str = _argument("PATTERN", "random"),
    inline: bool = typer.Option(False, "--inline", help="Draw below the prompt, without curses."),
    **given: Any,
) -> None:
    """Show a pattern live, and record it if outputs are named."""
    from golrec.player.app import play

    raise typer.Exit(play(pattern, outputs, given, inline, say))


@_command(
    "export gosper",
    "export r-pentomino -o r.webp -o r.cast --theme light --trails 6",
    "export random --size 80x60 --ticks 200 -o soup.mp4",
    "export block blinker glider pulsar -o zoo.gif",
    "export ships/*.rle -o 'img/{name}.gif'",
    "export glider --strip 0,1,2,3,4 -o glider.svg",
    options=OPTIONS,
)
def export(
    outputs: list[Output],
    pattern: list[str] | None = _PATTERNS,
    panel: list[str] | None = _PANELS,
    as_json: bool = _JSON,
    **given: Any,
) -> None:
    """Write an animation: NAME.gif, or any outputs that you name."""
    from golrec.cli.exports import export_all

    if as_json and any(output.path == STDOUT for output in outputs):
        raise InputError("--json and an output cannot both go to standard output")
    for report in export_all(pattern or [], panel or [], outputs, given):
        facts = dict(vars(report))
        say(facts.pop("summary"))
        if as_json:
            answer(_as_json(facts))


@_command("preview lesson.toml", "preview gosper --trails 4 --port 8000 --no-open", options=OPTIONS)
def preview(
    pattern: list[str] | None = _PATTERNS,
    panel: list[str] | None = _PANELS,
    port: str = typer.Option("0", metavar="N", help="On 127.0.0.1; 0 is any free one."),
    no_open: bool = typer.Option(False, "--no-open", help="Do not open a browser."),
    **given: Any,
) -> None:
    """Show an animation in a browser, and again at every save."""
    from golrec.cli.exports import figure_arguments
    from golrec.preview.app import preview

    source, given = figure_arguments(pattern or [], panel or [], given)
    number = values.required("--port", port, values.whole(0, 65_535))
    preview(source, given, number, not no_open, Path(typer.get_app_dir("golrec")), answer, say)


@_command("replay out.ansi", "replay out.cast --speed 2 --loop")
def replay(
    file: str = _argument("FILE"),
    speed: str = typer.Option("1", metavar="FACTOR", help="2 plays twice as fast."),
    loop: bool = typer.Option(False, "--loop", help="Start again at the end."),
) -> None:
    """Play a recording with its timing.

    Space pauses, n and b step, arrows and digits seek, + and - set the speed, l loops, q quits.
    """
    from golrec.player.replay.playback import SPEED, replay

    raise typer.Exit(replay(file, values.parsed("--speed", speed, SPEED), loop))


@_command("info loafer", "info acorn --start 5206 --search 0 --json", options=_FOR_ONE_GENERATION)
def info(
    pattern: str = _argument("PATTERN"),
    search: str | None = typer.Option(
        None, metavar="N", help="Generations to search for a period; 0 skips the search."
    ),
    as_json: bool = _JSON,
    **given: Any,
) -> None:
    """Say what a pattern is: rule, population, size, period and speed."""
    from golrec.jobs.info import describe

    with long_job():
        description = describe(pattern, given, values.parsed("--search", search, values.whole(0)))
    answer(_as_json(description.facts()) if as_json else description.text(sys.stdout.isatty()))


@_command("census r-pentomino", "census gosper --start 120 --json", options=_FOR_ONE_GENERATION)
def census(pattern: str = _argument("PATTERN"), as_json: bool = _JSON, **given: Any) -> None:
    """Count a pattern's objects: at --start, or else where it settles."""
    from golrec.jobs.census import take_census

    with long_job():
        inventory = take_census(pattern, given)
    answer(_as_json(inventory.facts()) if as_json else inventory.table().text())


@_command("convert gosper gun.rle", "convert logo.png - --start 100", options=_FOR_ONE_GENERATION)
def convert(pattern: str = _argument("PATTERN"), out: str = _argument("OUT"), **given: Any) -> None:
    """Write one generation as a pattern file."""
    from golrec.jobs.convert import convert

    with long_job():
        convert(pattern, Path(out), given)


@_command("list", "list gun", "list p30", "list --themes")
def list_built_ins(
    words: list[str] | None = _WORDS,
    themes: bool = typer.Option(False, "--themes", help="List the themes instead."),
) -> None:
    """List the built-in patterns, or those whose name, kind, period or discoverer matches WORD."""
    from golrec.jobs.lists import pattern_list, theme_list

    if themes and words:
        raise InputError("--themes lists all the themes, and takes no WORD")
    answer(theme_list() if themes else pattern_list(" ".join(words or ())))


@_command("schema > scene.schema.json", "schema --manifest > manifest.schema.json")
def schema(
    manifest: bool = typer.Option(False, "--manifest", help="That of golrec.toml instead."),
) -> None:
    """Print the JSON Schema of a scene, for an editor."""
    from golrec.build.schema import manifest_schema, scene_schema

    answer(_as_json(manifest_schema() if manifest else scene_schema(), indent=2))


@_command("build", "build docs/golrec.toml --gallery docs/gallery.md", "build --check")
def build(
    manifest: str | None = _argument("MANIFEST", None),
    check: bool = typer.Option(False, "--check", help="Write nothing; exit with 1 if out of date."),
    force: bool = typer.Option(False, "--force", help="Render even what is current."),
    jobs: str | None = typer.Option(
        None, "--jobs", "-j", metavar="N", help="Entries at once. Default: one a core."
    ),
    gallery: str | None = typer.Option(None, metavar="FILE.md", help="Write a page of them all."),
    allow_outside: bool = typer.Option(
        False, "--allow-outside", help="Allow outputs outside the manifest's folder."
    ),
    as_hook: bool = typer.Option(False, "--as-hook", hidden=True),
) -> None:
    """Bring every animation of a project up to date."""
    from golrec.build.project import Project

    if check and force:
        raise InputError("give --check or --force, not both")
    workers = values.parsed("--jobs", jobs, values.whole(1, 256))
    project = Project(
        Path(manifest) if manifest else None, Path(gallery) if gallery else None, allow_outside
    )
    with long_job():
        outcome = project.check() if check else project.build(force, workers)
    say("\n".join(outcome.lines))
    # pre-commit fails a hook that changes a file in git, but not one that makes a new file.
    untracked = project.untracked() if as_hook else []
    for name in untracked:
        say(f"{name}: not in git; git add it")
    raise typer.Exit(0 if outcome.ok and not untracked else 1)


@_command("help", "help export")
def help_on(command: str | None = _argument("[COMMAND]", None)) -> None:
    """Show examples and the usual options."""
    answer(_short_help(command))
