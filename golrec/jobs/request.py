"""From a PATTERN and options, through any scene files, to one scene."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from golrec.life.rules.finding import anchored_rule
from golrec.render.themes import theme_file
from golrec.scene.files import is_scene_file, scene_settings
from golrec.scene.scene import KEYS, Piece, Scene, check_keys, overruled, parse_scene
from golrec.util import limits
from golrec.util.errors import InputError, error_context, warn
from golrec.util.files import check_readable, read_toml

# A scene file may hold options for other outputs, but no output could use these if this one cannot.
_FOR_ANY_OUTPUT = {"seed", "density", "margin"}
_DEEPEST = 30  # scenes within scenes


class Request(NamedTuple):
    """A scene with all its files' keys taken in, and its pattern not yet read."""

    source: Any  # None if there are only pieces
    folder: Path  # where `source` starts from
    scene: Scene
    files: tuple[Path, ...]  # of scenes, from the outermost in


def request_for(
    source: Any,
    given: Mapping[str, Any],
    allowed: Collection[str] = KEYS,
    folder: Path = Path(),
    defaults: Mapping[str, Any] | None = None,
    within: tuple[Path, ...] = (),
) -> Request:
    """Return the request for a PATTERN and its options.

    What is `given` wins over a scene file's keys, and those over the `defaults`.
    """
    check_keys(given, allowed)
    settings, pieces = _anchored(given, folder)
    weakest, usual_pieces = _anchored(defaults or {}, folder)
    files: list[Path] = []
    while isinstance(source, str | os.PathLike) and _is_scene(path := folder / str(source)):
        if any(path.samefile(outer) for outer in (*within, *files)):
            raise InputError(f"the scene {path} includes itself")
        limits.check(len(within) + len(files), _DEEPEST, "scenes within scenes")
        files.append(path)
        with error_context(str(path)):
            written = scene_settings(read_toml(path))
        source, folder = written.pop("pattern", None), path.parent
        inner, inner_pieces = _anchored(written, folder)
        settings, pieces = overruled(inner, settings), (*inner_pieces, *pieces)
        if source == "-":
            raise InputError(f"{path}: a scene cannot read standard input")
    scene = parse_scene(overruled(weakest, settings))
    named = frozenset(name for name, value in given.items() if value is not None)
    named |= {name for name in _FOR_ANY_OUTPUT if settings.get(name) is not None}
    scene = scene._replace(place=pieces or usual_pieces, given=named)
    if source is None and not scene.place and files:
        warn(f"{files[-1]} has no pattern and no [[place]]")
        source = "empty"
    return Request(source, folder, scene, tuple(files))


def _is_scene(path: Path) -> bool:
    if not is_scene_file(path):
        return False
    check_readable(path)
    return os.path.isfile(path)


def _anchored(
    settings: Mapping[str, Any], folder: Path
) -> tuple[dict[str, Any], tuple[Piece, ...]]:
    """Return the settings with their paths from `folder`, and apart from them the pieces."""
    anchored = dict(settings)
    theme, font = anchored.get("theme"), anchored.get("font")
    if isinstance(theme, str) and theme and folder != Path():
        anchored["theme"] = theme_file(theme, folder) or theme
    if isinstance(font, str) and font:
        anchored["font"] = folder / font
    if isinstance(rule := anchored.get("rule"), str | os.PathLike):
        anchored["rule"] = anchored_rule(str(rule), folder)
    pieces = parse_scene({"place": anchored.pop("place", None)}).place
    return anchored, tuple(piece._replace(folder=folder) for piece in pieces)
