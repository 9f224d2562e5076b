"""From a PATTERN and options, through any scene files, to a scene for each world.

Settings come in layers, of which a later one wins: the defaults, the scene that `pattern` names,
the top of a figure, its panel, and the command line.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from golrec.life.rules.finding import anchored_rule
from golrec.render.themes import theme_file
from golrec.scene.scene import Scene
from golrec.scene.settings import (
    PANEL_KEYS,
    Setting,
    Settings,
    from_arguments,
    from_scene,
    is_scene_file,
    merged,
    scene_of,
    written_at,
)
from golrec.util import limits
from golrec.util.errors import InputError, blaming, speaking_of, warn
from golrec.util.files import check_readable, read_toml
from golrec.util.origins import Origin

_DEEPEST = 30  # scenes within scenes
# The keys whose values in a panel the layers decide. Its pattern and caption are its own affair.
_LAYERED = set(PANEL_KEYS) - {"pattern", "caption"}


class Request(NamedTuple):
    """A scene with all its files' keys taken in, and its pattern not yet read."""

    pattern: Setting | None  # None if there are only pieces or panels
    scene: Scene
    files: tuple[Path, ...] = ()  # of scenes, from the outermost in
    name: str = ""  # of the scene that its pieces make
    within: tuple[Path, ...] = ()  # the scenes of which it is a piece
    panels: tuple[Request, ...] = ()
    # Of a panel:
    own: Mapping[str, Setting] = {}  # the keys that it sets, where nothing overrules them
    adds_pieces: bool = False  # to a pattern that would have none without it
    panel_count: int = 0  # of the figure, if this is taken in place of them all


def figure_request(pattern: Any, options: Mapping[str, Any]) -> Request:
    """Return the request of a command line or a call, with one for each of its panels."""
    return request_of(from_arguments(pattern, options), defaults={})


def request_for(pattern: Any, options: Mapping[str, Any]) -> Request:
    """Return the request of a job that has one world."""
    return first_panel(figure_request(pattern, options))


def first_panel(request: Request) -> Request:
    if (count := len(request.panels)) > 1:
        figure = request.files[0] if request.files else "this"
        warn(f"{figure} is a figure of {count} panels, and only the first is taken")
    return request.panels[0]._replace(panel_count=count) if count else request


def request_of(given: Settings, defaults: Settings, within: tuple[Path, ...] = ()) -> Request:
    """Return the request that some settings make. It lies `within` these scene files, if any."""
    layers, pattern, files = _through_scene_files(given, within)
    settings = _merged(defaults, layers)
    if "strip" not in settings and any("strip" in layer for layer in layers):
        warn("the scene's strip is put aside, since other options choose the generations")
    scene = scene_of(settings)._replace(given=frozenset(given), written=frozenset().union(*layers))
    figure = Request(pattern, scene, files, files[0].stem if files else "", within)
    if "panel" not in settings or not settings["panel"].value:
        if files and not (pattern or scene.place):
            warn(f"{files[-1]} has no pattern and no [[place]]")
            return figure._replace(pattern=Setting("empty"))
        return figure
    tables, origin, _ = settings["panel"]
    if pattern and all("pattern" in table for table in tables):
        warn("every panel has its own pattern, so the figure's is not shown")
    panels = []
    for index, table in enumerate(tables):
        with blaming(origin.at(index)), speaking_of(f"panel {index + 1}"):
            panels.append(_panel_request(table, origin.at(index), figure, defaults, layers))
    return figure._replace(panels=tuple(panels))


def _panel_request(
    table: Settings, origin: Origin, figure: Request, defaults: Settings, layers: list[Settings]
) -> Request:
    """Return the request of a panel with these keys. The figure's `layers` have the others."""
    top = max((n for n, layer in enumerate(layers) if "panel" in layer), default=len(layers) - 1)
    named, own, above = layers[:top], written_at(origin, table), layers[top + 1 :]
    pattern, files, name = figure.pattern, figure.files, figure.name
    if "pattern" in own:
        (*named, _), pattern, own_files = _through_scene_files(own, (*figure.within, *files))
        files, name = (*files, *own_files), own_files[0].stem if own_files else name
        own = _with_caption_of_scene(own, named)
    # Like any key, its `place` replaces that at the top; the other layers' pieces stay.
    its_layers = [*named, merged(layers[top], own), *above]
    settings = _merged(_for_a_panel(defaults), [*map(_for_a_panel, its_layers)])
    if figure.scene.figure.strip:
        if "start" in own:
            raise InputError("start cannot be set in a strip, which names its generations", "start")
        settings.pop("start", None)
    shared = {key: each for key, each in _merged(defaults, layers).items() if key not in _LAYERED}
    scene = scene_of(shared | settings)
    if not (pattern or scene.place):
        raise InputError("it has no pattern, and the figure has none for it to take")
    own = {key: each for key, each in own.items() if settings.get(key, each).origin == each.origin}
    has_other_pieces = any("place" in layer for layer in (defaults, *named, *layers[top:]))
    adds_pieces = bool(pattern and scene.place) and not has_other_pieces
    scene = scene._replace(origin=origin, given=frozenset(own))
    return Request(pattern, scene, files, name, figure.within, own=own, adds_pieces=adds_pieces)


def _for_a_panel(layer: Settings) -> Settings:
    return {key: setting for key, setting in layer.items() if key in _LAYERED}


def _with_caption_of_scene(own: Settings, scenes: Sequence[Settings]) -> Settings:
    """Return a panel's keys, captioned as the scene that it names. Note what that loses."""
    scene = merged(*scenes)
    if "panel" in scene:
        raise InputError(
            f"{scene['panel'].origin.name} has panels of its own, so it cannot be one", "pattern"
        )
    if others := [key for key in scene if key not in PANEL_KEYS]:
        file = scene[others[0]].origin.name
        warn(f"only the world of {file} is taken, and not its {', '.join(others)}")
    return {"caption": scene["caption"], **own} if "caption" in scene else own


def _through_scene_files(
    given: Settings, within: Sequence[Path]
) -> tuple[list[Settings], Setting | None, tuple[Path, ...]]:
    """Follow scenes to the PATTERN within.

    Return the layers of settings from the innermost out, that PATTERN, and the files.
    """
    layers, files = [given], list[Path]()
    while pattern := layers[0].get("pattern"):
        with blaming(pattern.origin):
            if not (path := _scene_file(pattern)):
                break
            if any(path.samefile(outer) for outer in (*within, *files)):
                raise InputError(f"the scene {path} includes itself")
            limits.check(len(within) + len(files), _DEEPEST, "scenes within scenes")
        files.append(path)
        inner = from_scene(*read_toml(path), more_keys={})
        if "panel" in inner and any("panel" in layer for layer in layers):
            warn(f"the panels of {path} are replaced by those that are given")
        layers.insert(0, inner)
    return layers, pattern, tuple(files)


def _scene_file(pattern: Setting) -> Path | None:
    if not isinstance(pattern.value, str | os.PathLike):
        return None
    if pattern.value in ("-", "frames:-") and pattern.origin.name:
        raise InputError("a scene or a manifest cannot read standard input")
    if not is_scene_file(path := pattern.origin.folder / str(pattern.value)):
        return None
    check_readable(path)
    return path if os.path.isfile(path) else None


def _merged(defaults: Settings, layers: Sequence[Settings]) -> Settings:
    """Return the layers as one, with the pieces of them all, and paths that hold anywhere."""
    settings = merged(defaults, *layers)
    if "place" in settings:
        places = [layer["place"] for layer in layers if "place" in layer] or [defaults["place"]]
        pieces = tuple(
            piece._replace(origin=place.origin.at(index))
            for place in places
            for index, piece in enumerate(place.value)
        )
        settings["place"] = settings["place"]._replace(value=pieces)
    for key in settings.keys() & {"theme", "font", "rule"}:
        settings[key] = _anchored(key, settings[key])
    return settings


def _anchored(key: str, setting: Setting) -> Setting:
    """Return a setting that may name a file, made to mean the same from any working folder."""
    value, folder = setting.value, setting.origin.folder
    if key == "rule":
        with blaming(setting.origin):
            value = anchored_rule(value, folder)
    elif key == "font" or (folder != Path() and theme_file(value)):
        value = str(folder / value)
    return setting._replace(value=value)
