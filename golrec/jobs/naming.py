"""The files that a job names: its outputs, globs of patterns, and an output for each of those."""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from golrec.exporters import FORMATS, Output
from golrec.formats.library import canonical_name
from golrec.jobs.sources import FRAMES, is_address, is_literal, stem_of, stem_of_address
from golrec.scene.content import Content
from golrec.scene.options import flag_of
from golrec.util import values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.files import check_readable
from golrec.util.text import excerpt

_DECIMAL = r"\d+(?:\.\d+)?"


def take_outputs(by_extension: Iterable[Any], options: dict[str, Any]) -> list[Output]:
    """Return the outputs that are named, and remove those given by format from `options`."""
    outputs = []
    for kind in FORMATS:
        if (named := options.pop(kind, None)) is None:
            continue
        for name in named if isinstance(named, list | tuple) else [named]:
            outputs.append(Output(kind, _path(name, flag_of(kind))))
            if str(name).endswith(("/", os.sep)) and not outputs[-1].is_folder:
                raise InputError(f"{flag_of(kind)} needs a file's name, and {name} is a folder's")
    return outputs + [Output.by_extension(_path(path, "an output")) for path in by_extension]


def _path(value: Any, what: str) -> Path:
    return Path(values.required(what, value, values.path))


def patterns_matching(pattern: str, folder: Path) -> list[str]:
    """Return the files that a glob matches, or else the one PATTERN that is no glob."""
    is_glob = re.search(r"[*?[]", pattern) and not (is_literal(pattern) or is_address(pattern))
    if not is_glob or os.path.exists(folder / pattern):
        return [pattern]
    if sources := sorted(Path(name).as_posix() for name in _globbed(pattern, folder)):
        return sources
    first, slash, rest = pattern.partition("/")
    hint = did_you_mean(first, os.listdir(folder)).replace("?", f"/{rest}?") if slash else ""
    raise InputError(f"{excerpt(pattern)} matches no file{'' if first + slash in hint else hint}")


def files_of_frames(text: str, folder: Path) -> list[Path]:
    """Return a clip's file, or those of a glob in the order of the numbers in their names."""
    path = folder / text
    check_readable(path)
    if os.path.exists(path) and not os.path.isdir(path):
        return [path]
    if names := _globbed(text, folder):
        # Where there are both 1.1 and 1.10, the point parts two numbers.
        has_decimals = len({_by_number(name, _DECIMAL) for name in names}) == len(names)
        names.sort(key=lambda name: (_by_number(name, _DECIMAL if has_decimals else r"\d+"), name))
        return [folder / name for name in names]
    if os.path.isdir(path):
        raise InputError(f'{text} is a folder; name its files, as in "{FRAMES}{path / "*.png"}"')
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    raise InputError(f"there is no file {text}{did_you_mean(path.name, beside)}")


def _by_number(name: str, number: str) -> str:
    """Return a name with its numbers written so that they sort as text."""
    return re.sub(number, lambda found: f"{Decimal(found[0]):060.20f}", name)


def _globbed(pattern: str, folder: Path) -> list[str]:
    matches = glob.glob(pattern, root_dir=folder, recursive=True)
    return [name for name in matches if os.path.isfile(folder / name)]


def name_of(source: object, content: Content, folder: Path = Path()) -> str:
    """Return what {name} stands for: a file's stem, or a name that is made safe for a file."""
    text = os.fspath(source).removeprefix(FRAMES) if isinstance(source, str | os.PathLike) else None
    if text and os.path.isfile(folder / text):
        return stem_of(Path(text))
    if text and is_address(text):
        text = stem_of_address(text)
    elif source is None:
        text = "scene"
    elif text in (None, "-"):
        text = content.name.lower()
    return canonical_name(text or "") or re.sub(r"\W+", "-", text or "").strip("-") or "pattern"


def has_placeholder(output: Output) -> bool:
    return "{name}" in str(output.path) or "{theme}" in str(output.path)


def named_after(
    source: object, content: Content, templates: Iterable[Output], folder: Path = Path()
) -> list[Output]:
    """Return the outputs with {name} and {theme} filled in. Their paths start from `folder`."""
    words = {"name": name_of(source, content, folder), "theme": Path(content.scene.look.theme).stem}
    return [Output(kind, folder / _filled(path, words)) for kind, path in templates]


def _filled(template: Path, words: Mapping[str, str]) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in words:
            hint = did_you_mean(placeholder[1], words) or "; there are {name} and {theme}"
            raise InputError(f"{excerpt(placeholder[0])} is not a placeholder{hint}")
        return words[placeholder[1]]

    name = re.sub(r"\{([^{}]*)\}", fill, str(template))
    if re.search(r"[\0-\x1f\x7f-\x9f]", name):
        raise InputError(f"the output {name!a} has a control character in its name")
    return name
