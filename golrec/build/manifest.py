"""Reading a manifest, and expanding it into checked jobs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from golrec.exporters import FORMATS, Output
from golrec.jobs.naming import named_after, patterns_matching, take_outputs
from golrec.jobs.outputs import check_outputs, constraints_for
from golrec.jobs.panels import load_content
from golrec.jobs.request import request_of
from golrec.scene.content import Content
from golrec.scene.settings import Setting, Settings, from_toml
from golrec.util import files, values
from golrec.util.errors import GolrecError, InputError, blaming, did_you_mean
from golrec.util.origins import Origin
from golrec.util.text import excerpt

MANIFEST_VERSION = 1
_TOP_KEYS = ("version", "defaults", "animation")


@values.takes({"type": "array", "items": values.STRING, "minItems": 1})
def _strings(value: Any) -> list[str]:
    if not (isinstance(value, list) and value and all(isinstance(v, str) for v in value)):
        raise ValueError('a list of strings, like ["a", "b"]')
    return value


ENTRY_KEYS: dict[str, values.Parser[Any]] = {  # besides those of a scene
    "outputs": _strings.about("Files, by extension. Their names may hold {name} and {theme}."),
    "themes": _strings.about("Renders the entry once for each."),
    "alt": values.text.about("Alt text for the gallery."),
    **{kind: values.path.about(format.help) for kind, format in FORMATS.items()},
}


class Job(NamedTuple):
    """One export that a manifest asks for: a pattern in one theme."""

    label: str
    subject: object  # the same for jobs that differ only in their theme
    content: Content
    outputs: tuple[Output, ...]
    alt: str


def find_manifest(given: Path | None) -> Path:
    if given and not given.is_dir():
        return given
    for name in ("golrec.toml", "pyproject.toml"):
        if (path := (given or Path()) / name).is_file():
            return path
    raise InputError(
        "there is no golrec.toml or pyproject.toml here; write one, or name a manifest"
    )


def read_jobs(path: Path) -> list[Job]:
    """Return a manifest's jobs, or raise one error that lists every fault."""
    defaults, entries = _read_tables(path)
    jobs: list[Job] = []
    faults = []
    for table, origin in entries:
        name = table.get("pattern", defaults["pattern"].value if "pattern" in defaults else None)
        label = origin.tables[0] + (f" ({excerpt(name)})" if isinstance(name, str) else "")
        try:
            with blaming(origin):
                jobs += _expand(label, defaults, _settings(table, origin), origin)
        except GolrecError as error:
            faults.append(fault_of(label, error))
    faults += [f"{path}: {clash}" for clash in _clashes(jobs)]
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return jobs


def fault_of(label: str, error: GolrecError) -> str:
    """Return an error of an entry in words that name the entry, by its label, once."""
    origin = error.origin
    if not (origin and "animation" in origin.keys and origin.tables):
        return f"{label}: {error}" if label else str(error)
    return ": ".join([origin.place, label, *origin.tables[1:], error.cause])


def _clashes(jobs: list[Job]) -> Iterator[str]:
    owners: dict[Path, tuple[Job, Output]] = {}
    for job in jobs:
        for output in job.outputs:
            # Folded, since the next checkout may be on a disk that ignores case.
            place = Path(str(output.path.resolve()).casefold())
            owner, first = owners.setdefault(place, (job, output))
            if first is not output:
                hint = "; put {name} and {theme} in its name" if owner.label == job.label else ""
                yield f"{owner.label} and {job.label} both write {output.path}{hint}"
    for place, (job, _) in owners.items():
        for owner, file in (owners[parent] for parent in place.parents if parent in owners):
            if not file.is_folder:
                yield f"{owner.label} writes {file.path}, which {job.label} needs as a folder"


def _read_tables(path: Path) -> tuple[Settings, list[tuple[dict[str, Any], Origin]]]:
    """Return the defaults, and each entry's table with its origin."""
    table, origin = files.read_toml(path)
    if path.name == "pyproject.toml" or "tool" in table:
        tools = table.get("tool")
        if not (isinstance(tools, dict) and isinstance(tools.get("golrec"), dict)):
            raise InputError(f"{path}: it has no [tool.golrec] table")
        table, origin = tools["golrec"], origin.at("tool", "golrec")
    defaults, entries = table.get("defaults", {}), table.get("animation", [])
    with blaming(origin):
        for key in table.keys() - _TOP_KEYS:
            hint = did_you_mean(key, _TOP_KEYS) or "; options go under [defaults] or [[animation]]"
            raise InputError(f"{excerpt(key)} is not a key of a manifest{hint}", key)
        values.check_version(table, MANIFEST_VERSION, "manifest")
        if not isinstance(defaults, dict):
            raise InputError("write [defaults] with single brackets", "defaults")
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise InputError("write [[animation]] with double brackets", "animation")
        if not entries:
            raise InputError("it lists no [[animation]]")
    origins = (origin.at("animation", index) for index, _ in enumerate(entries))
    return _settings(defaults, origin.at("defaults")), list(zip(entries, origins, strict=True))


def _settings(table: dict[str, Any], origin: Origin) -> Settings:
    settings = from_toml(table, origin, ENTRY_KEYS)
    if "theme" in settings and "themes" in settings:
        with blaming(settings["themes"].origin):
            raise InputError("give theme or themes, not both")
    return settings


def _expand(label: str, defaults: Settings, entry: Settings, origin: Origin) -> Iterator[Job]:
    """Yield an entry's jobs: one for each of its patterns in each of its themes."""
    both = defaults | entry
    if not both.keys() & {"pattern", "place", "panel"}:
        raise InputError("it has no pattern")
    with blaming(both["outputs"].origin if "outputs" in both else origin):
        templates = _output_templates(both)
    themes: list[Settings] = [{}]
    if "themes" in both and "theme" not in entry:
        themes = [{"theme": Setting(name, both["themes"].origin)} for name in both["themes"].value]
    sources: list[str | None] = [None]
    if pattern := both.get("pattern"):
        with blaming(pattern.origin):
            if "\0" in pattern.value:
                raise InputError("the pattern holds a NUL character")
            sources = [*patterns_matching(pattern.value, origin.folder)]
    for source in sources:
        content = None
        for theme in themes:
            given = entry | theme | ({"pattern": pattern._replace(value=source)} if pattern else {})
            content = load_content(request_of(given, defaults), content)
            outputs = tuple(named_after(source, content, templates, origin.folder))
            with blaming(origin, content.scene.origins):
                check_outputs(content, outputs)
                constraints_for(content, outputs)
            alt = both["alt"].value if "alt" in both else ""
            yield Job(label, _subject_of(content, source, label), content, outputs, alt)


def _output_templates(settings: Settings) -> list[Output]:
    named = {name: settings[name].value for name in ENTRY_KEYS if name in settings}
    templates = take_outputs(named.pop("outputs", []), named)
    if not templates:
        raise InputError('it has no outputs, such as outputs = ["out.gif"]')
    if any(output.path == files.STDOUT for output in templates):
        raise InputError("a manifest cannot write to standard output")
    return templates


def _subject_of(content: Content, source: str | None, label: str) -> object:
    """Return what is equal for two jobs that differ only in their theme."""
    scene, figure = content.scene, label if content.has_panel_tables else ""
    options = tuple(item for item in scene.changed_options().items() if item[0] != "theme")
    return source or label, figure, options, scene.shot, scene.mark, scene.inset
