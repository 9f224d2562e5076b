"""Reading a manifest, and expanding it into checked jobs."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from golrec.exporters import FORMATS, Output
from golrec.jobs.outputs import check_outputs, constraints_for, take_outputs
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request
from golrec.jobs.sources import is_literal, stem_of
from golrec.scene.content import Content
from golrec.scene.files import settings_of
from golrec.scene.scene import KEYS, parse_scene
from golrec.util import files, values
from golrec.util.errors import GolrecError, InputError, did_you_mean
from golrec.util.files import read_toml
from golrec.util.text import excerpt, has_controls

MANIFEST_VERSION = 1


@values.takes({"type": "array", "items": values.STRING, "minItems": 1})
def _strings(value: Any) -> list[str]:
    if not (isinstance(value, list) and value and all(isinstance(v, str) for v in value)):
        raise ValueError('a list of strings, like ["a", "b"]')
    return value


@values.takes(values.STRING)
def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


ENTRY_KEYS: dict[str, values.Parser[Any]] = {  # besides those of a scene
    "outputs": _strings.about("Files, by extension. Their names may hold {name} and {theme}."),
    "themes": _strings.about("Renders the entry once for each."),
    "alt": _string.about("Alt text for the gallery."),
    **{kind: _string.about(format.help) for kind, format in FORMATS.items()},
}


@dataclass(frozen=True, eq=False)
class Job:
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
    try:
        defaults, entries = _read_tables(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    jobs: list[Job] = []
    faults = []
    for number, entry in enumerate(entries, 1):
        name = entry.get("pattern", defaults.get("pattern"))
        label = f"animation {number}" + (f" ({excerpt(name)})" if isinstance(name, str) else "")
        try:
            jobs += _expand(label, defaults, _settings(entry), path.parent)
        except GolrecError as error:
            faults.append(f"{path}: {label}: {error}")
    faults += [f"{path}: {clash}" for clash in _clashes(jobs)]
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return jobs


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


def _read_tables(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    table = read_toml(path)
    if path.name == "pyproject.toml" or "tool" in table:
        table = table["tool"].get("golrec") if isinstance(table.get("tool"), dict) else None  # type: ignore[assignment]
        if not isinstance(table, dict):
            raise InputError("it has no [tool.golrec] table")
    known = ("version", "defaults", "animation")
    for key in table.keys() - known:
        hint = did_you_mean(key, known) or "; options go under [defaults] or [[animation]]"
        raise InputError(f"{excerpt(key)} is not a key of a manifest{hint}")
    if table.get("version", MANIFEST_VERSION) != MANIFEST_VERSION:
        raise InputError(f"manifest version {values.quoted(table['version'])} needs a newer golrec")
    defaults, entries = table.get("defaults", {}), table.get("animation", [])
    if not isinstance(entries, list) or not all(isinstance(e, dict) for e in [defaults, *entries]):
        raise InputError("write [defaults] with single brackets and [[animation]] with double ones")
    if not entries:
        raise InputError("it lists no [[animation]]")
    try:
        defaults = _settings(defaults)
        parse_scene({name: value for name, value in defaults.items() if name in KEYS})
    except InputError as error:
        raise InputError(f"[defaults]: {error}") from None
    return defaults, entries


def _settings(table: dict[str, Any]) -> dict[str, Any]:
    settings = settings_of(table, ENTRY_KEYS)
    for name in filter(ENTRY_KEYS.__contains__, settings):
        values.required(name.replace("_", "-"), settings[name], ENTRY_KEYS[name])
    if {"theme", "themes"} <= settings.keys():
        raise InputError("give theme or themes, not both")
    return settings


def _expand(
    label: str, defaults: dict[str, Any], entry: dict[str, Any], folder: Path
) -> Iterator[Job]:
    own = {name: value for name, value in (defaults | entry).items() if name not in KEYS}
    defaults, entry = ({k: v for k, v in keys.items() if k in KEYS} for keys in (defaults, entry))
    if "pattern" not in own and not {"place", "panel"} & (defaults | entry).keys():
        raise InputError("it has no pattern")
    templates = take_outputs(own.pop("outputs", []), own)
    if not templates:
        raise InputError('it has no outputs, such as outputs = ["out.gif"]')
    if any(output.path == files.STDOUT for output in templates):
        raise InputError("a manifest cannot write to standard output")
    themes = [entry["theme"]] if "theme" in entry else own.get("themes", [None])
    for source in _sources(own["pattern"], folder) if "pattern" in own else [None]:
        content = None
        for theme in themes:
            request = figure_request(source, {**entry, "theme": theme}, KEYS, folder, defaults)
            content, scene = load_content(request, content), request.scene
            pattern = content.panels[0].pattern
            named = (
                source
                and pattern.files
                and (not is_literal(source) or (folder / source) in pattern.files)
            )
            name = stem_of(pattern.files[0]) if named else re.sub(r"\W+", "-", source or "scene")
            words = {
                "name": name if named else name.strip("-"),
                "theme": Path(scene.look.theme).stem,
            }
            outputs = tuple(Output(kind, folder / _filled(path, words)) for kind, path in templates)
            check_outputs(content, outputs)
            constraints_for(content, outputs)
            unthemed = scene._replace(
                look=replace(scene.look, theme=""), place=(), panel=(), given=frozenset()
            )
            subject = source or label, label if scene.panel else "", unthemed
            yield Job(label, subject, content, outputs, own.get("alt", ""))


def _sources(pattern: str, folder: Path) -> list[str]:
    if pattern == "-":
        raise InputError("a manifest cannot read standard input")
    if "\0" in pattern:
        raise InputError("the pattern holds a NUL character")
    if os.path.exists(folder / pattern) or not re.search(r"[*?[]", pattern) or is_literal(pattern):
        return [pattern]
    matches = glob.glob(pattern, root_dir=folder, recursive=True)
    if sources := sorted(Path(m).as_posix() for m in matches if (folder / m).is_file()):
        return sources
    first, slash, rest = pattern.partition("/")
    hint = did_you_mean(first, os.listdir(folder)).replace("?", f"/{rest}?") if slash else ""
    raise InputError(f"the pattern matches no file{hint if first + slash not in hint else ''}")


def _filled(template: Path, words: dict[str, str]) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in words:
            hint = did_you_mean(placeholder[1], words) or "; there are {name} and {theme}"
            raise InputError(f"{excerpt(placeholder[0])} is not a placeholder{hint}")
        return words[placeholder[1]]

    name = re.sub(r"\{([^{}]*)\}", fill, str(template))
    if has_controls(name):
        raise InputError(f"the output {name!a} has a control character in its name")
    return name
