"""Settings: a scene's keys, each parsed once and kept with its origin, from whichever door."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from golrec.scene.marks import parse_marks
from golrec.scene.options import (
    GROUPS,
    OPTIONS,
    SWITCHES,
    Where,
    flag_of,
    names_for,
    names_in,
    parsers_of,
)
from golrec.scene.scene import Scene, parse_insets, parse_pattern, parse_pieces, parse_shots
from golrec.util import limits, values
from golrec.util.errors import InputError, blaming, did_you_mean, under
from golrec.util.origins import Origin
from golrec.util.text import excerpt
from golrec.util.values import Parser, Parsers

SCENE_VERSION = 1
# TOML has no integer for a far generation, nor a fraction such as 30000/1001.
QUOTED_NUMBER = r"^(\d+[/^]\d+|\d{19,})$"
_NUMBERS = {"N", "K", "G", "S", "MS", "PX", "RATE", "SHARE"}  # the metavars of numeric options

_SET_BY_SHOTS = ("ticks", "duration", "direction")
_NOT_IN_A_STRIP = ("shot", "start", "loop", "title", *_SET_BY_SHOTS)
_EXCLUSIVE = (
    ("fps", "update_rate_ms"),
    ("cell", "width"),
    ("cell", "height"),
    *(("strip", name) for name in _NOT_IN_A_STRIP),
)
_HINTS = {
    "animation": "; this looks like a manifest, for golrec build",
    "alive": "; this looks like a theme, for --theme",
    **dict.fromkeys(("gif", "output", "outputs"), "; outputs are named on the command line"),
}


class Setting(NamedTuple):
    """A parsed value, with how and where it was written."""

    value: Any
    origin: Origin = Origin()
    written: Any = None


Settings = dict[str, Setting]  # by the names that Python uses


def _parse_panel(table: Mapping[Any, Any]) -> Settings:
    for key, value in table.items():
        name = setting_named(str(key), value)[0]
        if name not in KEYS:
            raise values.unknown_key(key, PANEL_KEYS, "a panel")
        if name not in PANEL_KEYS:
            raise InputError(
                f"{key} belongs to the whole figure, and cannot be set for a panel", key
            )
    return parse_table(table, KEYS)


# The schema adds a panel's keys, which are spelled as a scene's are.
_parse_panels = values.table_list("panel", _parse_panel, limits.PANELS, {})

KEYS: dict[str, Parser[Any]] = {
    "pattern": parse_pattern,
    **parsers_of(*OPTIONS),
    "place": parse_pieces.about("Patterns that are put together."),
    "shot": parse_shots.about("Stretches of the animation, one after another."),
    "mark": parse_marks.about("Labels, boxes and arrows that show throughout."),
    "inset": parse_insets.about("Closer views of the same world, beside it."),
    "panel": _parse_panels.about("Worlds side by side."),
}
PANEL_KEYS = ("pattern", "place", "mark", "inset", *names_for(Where.PANEL))


def check_names(options: Iterable[str], allowed: Collection[str]) -> None:
    for name in options:
        if name not in allowed:
            raise InputError(f"{excerpt(name)} is not an option here{did_you_mean(name, allowed)}")


def from_arguments(pattern: Any, options: Mapping[str, Any]) -> Settings:
    """Return the settings of a command line, or of a call from Python."""
    check_names(options, KEYS)
    return parse_table({"pattern": pattern, **options}, KEYS)


def from_toml(table: Mapping[str, Any], origin: Origin, more_keys: Parsers) -> Settings:
    """Return the settings of a table in a scene file, a manifest or a docs page."""
    parsers: Parsers = {**KEYS, **more_keys}
    with blaming(origin):
        for key, value in table.items():
            name = setting_named(key, value)[0]
            if name not in parsers:
                hint = _HINTS.get(name) or did_you_mean(name, parsers).replace("_", "-")
                raise InputError(f"{excerpt(key)} is not a key{hint}", key)
            if name == "pattern" and not isinstance(value, str):
                raise InputError("pattern must be a string", key)
            is_quoted = isinstance(value, str) and not re.fullmatch(QUOTED_NUMBER, value)
            if is_quoted and is_numeric(name):
                raise InputError(f"{key} must be a number, without quotes", key)
        return written_at(origin, parse_table(table, parsers))


def from_scene(table: Mapping[str, Any], origin: Origin, more_keys: Parsers) -> Settings:
    """Return the settings of a whole scene, which may give its version."""
    with blaming(origin):
        values.check_version(table, SCENE_VERSION, "scene")
    return from_toml({key: table[key] for key in table if key != "version"}, origin, more_keys)


def parse_table(table: Mapping[Any, Any], parsers: Parsers) -> Settings:
    """Return the settings of a table whose keys are known. Their origins start from that table."""
    settings: Settings = {}
    for key, written in table.items():
        name, written = setting_named(key, written)
        if name in settings:
            raise InputError(f"{key} is given twice", key)
        if written is not None:
            with under(key):
                spelled = flag_of(name) if name in OPTIONS else key
                value = values.required(spelled, written, parsers[name])
            settings[name] = Setting(value, Origin(keys=(key,)), written)
    _check_together(settings)
    return settings


def written_at(table: Origin, settings: Settings) -> Settings:
    """Return settings whose origins started from a table, now that its own is known."""
    return {name: s._replace(origin=table.at(*s.origin.keys)) for name, s in settings.items()}


def setting_named(key: str, value: Any) -> tuple[str, Any]:
    """Return a key as Python spells it, and its value. `no-grid = true` is `grid = false`."""
    name = key.replace("-", "_")
    opposite = name.removeprefix("no_")
    if opposite != name and opposite in SWITCHES and isinstance(value, bool):
        return opposite, not value
    return name, value


def is_numeric(name: str) -> bool:
    return name in OPTIONS and OPTIONS[name].metavar in _NUMBERS


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def panel_table(text: str) -> dict[str, Any]:
    """Return what `--panel KEY=VALUE` says, as a [[panel]] table would."""
    key, equals, value = (part.strip() for part in text.partition("="))
    key = key.removeprefix("--")
    if not (key and equals):
        raise InputError(f"--panel is {excerpt(text)}, but must be KEY=VALUE, such as rule=Life")
    option = OPTIONS.get(setting_named(key, True)[0])
    if option and not option.metavar:
        return {key: {"true": True, "false": False}.get(value.lower(), value)}
    return {key: value}


def _is_on(settings: Settings, name: str) -> bool:
    return name in settings and settings[name].value is not False


def _check_together(settings: Settings) -> None:
    for first, second in _EXCLUSIVE:
        if _is_on(settings, first) and _is_on(settings, second):
            other = "shots" if second == "shot" else flag_of(second)
            advice = "; a strip takes a --caption" if second == "title" else ""
            raise InputError(f"give {flag_of(first)} or {other}, not both{advice}", second)
    for name in ("hold", "hold_first"):
        if _is_on(settings, "loop") and name in settings and settings[name].value:
            hold = flag_of(name)
            raise InputError(
                f"{hold} would make the loop stutter; give --loop or {hold}, not both", name
            )
    if "cell" in settings and "fit" in settings and settings["fit"].value == "fill":
        raise InputError("--fit fill chooses each panel's cell size; leave out --cell", "cell")
    for name in _SET_BY_SHOTS:
        if name in settings and "shot" in settings and settings["shot"].value:
            raise InputError(
                f"{name} cannot be given beside shots, whose to and seconds set it", name
            )


def merged(*layers: Settings) -> Settings:
    """Return the layers as one. A later key wins, and also puts aside those that it excludes."""
    settings: Settings = {}
    for layer in layers:
        rivals = {second for first, second in _EXCLUSIVE if _is_on(layer, first)}
        rivals |= {first for first, second in _EXCLUSIVE if _is_on(layer, second)}
        if "shot" in layer and layer["shot"].value:
            rivals.update(_SET_BY_SHOTS)
        if "strip" in layer:  # whose one frame has no time but 0
            rivals.add("time")
        if "rule" in layer and ":" in layer["rule"].value:  # it has its board
            rivals.update(("edges", "size"))
        settings = {name: settings[name] for name in settings if name not in rivals} | layer
    return settings


def scene_of(settings: Settings) -> Scene:
    """Return the scene that some settings make, if they go together."""
    origins = {name: setting.origin for name, setting in settings.items()}
    with blaming(Origin(), origins):
        _check_together(settings)
    chosen = {name: setting.value for name, setting in settings.items()}
    if chosen.get("counts") or (chosen.get("fates") and chosen.get("colors") == "none"):
        chosen.setdefault("glyphs", "block")  # which has room for a character in each cell
    groups = {
        group: options(**{name: chosen[name] for name in names_in(group) if name in chosen})
        for group, options in GROUPS.items()
    }
    lists = {name: chosen.get(name, ()) for name in ("place", "shot", "mark", "inset")}
    scene = Scene(**groups, **lists, origins=origins, given=frozenset(settings))
    colors = {mark.color for mark in scene.all_marks}
    limits.check(len(colors), limits.MARK_COLORS, "colours of marks")
    return scene
