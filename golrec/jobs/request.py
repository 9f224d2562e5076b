"""From a PATTERN and options, through any scene files, to one scene."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from golrec.life.rules.finding import anchored_rule
from golrec.render.themes import theme_file
from golrec.scene.files import is_scene_file, scene_settings
from golrec.scene.options import PACE
from golrec.scene.scene import KEYS, PANEL_KEYS, Piece, Scene, check_keys, overruled, parse_scene
from golrec.util import limits
from golrec.util.errors import InputError, error_context, speaking_of, warn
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
    panels: tuple[Request, ...] = ()
    panel_count: int = 0  # of the figure, if this is only its first panel


class _Settings(NamedTuple):
    """A scene's keys, with the paths in them made good for any working folder."""

    keys: dict[str, Any]
    pieces: tuple[Piece, ...] = ()
    panel_folder: Path = Path()  # where the paths in the [[panel]] tables start from

    @classmethod
    def anchored(cls, given: Mapping[str, Any], folder: Path) -> _Settings:
        keys = dict(given)
        theme, font = keys.get("theme"), keys.get("font")
        if isinstance(theme, str) and theme and folder != Path():
            keys["theme"] = theme_file(theme, folder) or theme
        if isinstance(font, str) and font:
            keys["font"] = folder / font
        if isinstance(rule := keys.get("rule"), str | os.PathLike):
            keys["rule"] = anchored_rule(str(rule), folder)
        pieces = parse_scene({"place": keys.pop("place", None)}).place
        return cls(keys, tuple(piece._replace(folder=folder) for piece in pieces), folder)

    def over(self, weaker: _Settings, pieces: tuple[Piece, ...]) -> _Settings:
        has_panels = self.keys.get("panel") is not None
        folder = (self if has_panels else weaker).panel_folder
        return _Settings(overruled(weaker.keys, self.keys), pieces, folder)


def figure_request(
    source: Any,
    given: Mapping[str, Any],
    allowed: Collection[str] = KEYS,
    folder: Path = Path(),
    defaults: Mapping[str, Any] | None = None,
    within: tuple[Path, ...] = (),
) -> Request:
    """Return the request for a PATTERN and its options, with one for each of its panels.

    What is `given` wins over a scene file's keys, and those over the `defaults`.
    """
    check_keys(given, allowed)
    own, weakest = (_Settings.anchored(keys, folder) for keys in (given, defaults or {}))
    source, folder, written, files = _through_scene_files(source, folder, own, within)
    settings = written.over(weakest, written.pieces or weakest.pieces)
    named = frozenset(name for name, value in given.items() if value is not None)
    named |= {name for name in _FOR_ANY_OUTPUT if written.keys.get(name) is not None}
    scene = parse_scene(settings.keys)._replace(place=settings.pieces)
    if scene.is_paced_by_shots:
        named |= {name for name in PACE if written.keys.get(name) is not None}
    scene = scene._replace(given=named)
    request, panels = Request(source, folder, scene, files), []
    for number, table in enumerate(scene.panel, 1):
        with speaking_of(f"panel {number}"):
            panels.append(_panel_request(request, settings, table, within))
    if source is not None and panels and all("pattern" in table for table in scene.panel):
        warn("every panel has its own pattern, so the figure's is not shown")
    if source is None and not (scene.place or panels) and files:
        warn(f"{files[-1]} has no pattern and no [[place]]")
        request = request._replace(source="empty")
    return request._replace(panels=tuple(panels))


def request_for(
    source: Any,
    given: Mapping[str, Any],
    allowed: Collection[str] = KEYS,
    folder: Path = Path(),
    defaults: Mapping[str, Any] | None = None,
    within: tuple[Path, ...] = (),
) -> Request:
    """Return the request for a job that has one world. Of a figure, that is the first panel."""
    request = figure_request(source, given, allowed, folder, defaults, within)
    if (count := len(request.panels)) > 1:
        warn(f"{source} is a figure of {count} panels, and only the first is taken")
    return request.panels[0]._replace(panel_count=count) if count else request


def _through_scene_files(
    source: Any, folder: Path, settings: _Settings, within: tuple[Path, ...]
) -> tuple[Any, Path, _Settings, tuple[Path, ...]]:
    """Follow scenes to the PATTERN within. Return it, its folder, all keys, and the files."""
    files: list[Path] = []
    while isinstance(source, str | os.PathLike) and _is_scene(path := folder / str(source)):
        if any(path.samefile(outer) for outer in (*within, *files)):
            raise InputError(f"the scene {path} includes itself")
        limits.check(len(within) + len(files), _DEEPEST, "scenes within scenes")
        files.append(path)
        with error_context(str(path)):
            written = scene_settings(read_toml(path))
        source, folder = written.pop("pattern", None), path.parent
        inner = _Settings.anchored(written, folder)
        if inner.keys.get("panel") and settings.keys.get("panel"):
            warn(f"the panels of {path} are replaced by those that are given")
        settings = settings.over(inner, (*inner.pieces, *settings.pieces))
        if source == "-":
            raise InputError(f"{path}: a scene cannot read standard input")
    return source, folder, settings, tuple(files)


def _panel_request(
    figure: Request, settings: _Settings, table: Mapping[str, Any], within: tuple[Path, ...]
) -> Request:
    """Return a panel's request. The figure's keys, but for its caption, are its defaults."""
    keys, within = dict(table), (*within, *figure.files)
    source, folder = keys.pop("pattern", None), settings.panel_folder
    if isinstance(source, str) and source == "-" and figure.files:
        raise InputError("a scene cannot read standard input")
    own = _Settings.anchored(keys, folder)
    source, folder, own, files = _through_scene_files(source, folder, own, within)
    if own.keys.get("panel"):
        raise InputError(f"{files[-1]} has panels of its own, so it cannot be one")
    if others := [name for name in own.keys if name not in PANEL_KEYS]:
        warn(f"only the world of {files[0]} is taken, and not its {', '.join(others)}")
    if figure.scene.figure.strip and "start" in keys:
        raise InputError("start cannot be set in a strip, which names its generations")
    own = own._replace(keys={name: own.keys[name] for name in own.keys if name not in others})
    if figure.scene.figure.strip:
        own.keys.pop("start", None)
    merged = own.over(settings, own.pieces or settings.pieces)
    if "pattern" not in table:
        source, folder = figure.source, figure.folder
    if source is None and not merged.pieces:
        raise InputError("it has no pattern, and the figure has none for it to take")
    scene = parse_scene({**merged.keys, "panel": None, "caption": own.keys.get("caption")})
    scene = scene._replace(place=merged.pieces, given=frozenset(keys))
    return Request(source, folder, scene, (*figure.files, *files))


def _is_scene(path: Path) -> bool:
    if not is_scene_file(path):
        return False
    check_readable(path)
    return os.path.isfile(path)
