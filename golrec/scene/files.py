"""A scene's keys as TOML has them: in a scene file, a manifest or a docs page."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from golrec.scene.options import SPECS
from golrec.scene.scene import KEYS, parse_scene, setting_named
from golrec.util import values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.text import excerpt

SCENE_VERSION = 1
_NUMBERS = {"N", "K", "G", "S", "MS", "PX", "RATE", "SHARE"}  # the metavars of numeric options
# TOML has no integer for a far generation, nor a fraction such as 30000/1001.
QUOTED_NUMBER = r"^(\d+[/^]\d+|\d{19,})$"
_MISTAKES = {
    "animation": "this looks like a manifest, for golrec build",
    "alive": "this looks like a theme, for --theme",
    **dict.fromkeys(("gif", "output", "outputs"), "outputs are named on the command line"),
}


def is_numeric(name: str) -> bool:
    return name in SPECS and SPECS[name].metavar in _NUMBERS


def settings_of(table: Mapping[str, Any], more_keys: Collection[str] = ()) -> dict[str, Any]:
    """Return a table by the names that Python uses. The caller checks the values of `more_keys`."""
    settings, known = {}, ("pattern", *more_keys, *KEYS)
    for key, value in table.items():
        name, value = setting_named(key, value)
        if name not in known:
            hint = did_you_mean(name, known).replace("_", "-")
            hint = f"; {_MISTAKES[name]}" if name in _MISTAKES else hint
            raise InputError(f"{excerpt(key)} is not a key{hint}")
        if name in settings:
            raise InputError(f"{key} is given twice")
        if name == "pattern" and not isinstance(value, str):
            raise InputError("pattern must be a string")
        if is_numeric(name) and isinstance(value, str) and not re.fullmatch(QUOTED_NUMBER, value):
            raise InputError(f"{key} must be a number, without quotes")
        settings[name] = value
    return settings


def scene_settings(table: Mapping[str, Any], more_keys: Collection[str] = ()) -> dict[str, Any]:
    """Return a whole scene's settings, checked."""
    version = values.required("version", table.get("version", SCENE_VERSION), values.whole(1))
    if version > SCENE_VERSION:
        raise InputError(f"scene version {version} needs a newer golrec")
    settings = settings_of({key: table[key] for key in table if key != "version"}, more_keys)
    parse_scene({name: value for name, value in settings.items() if name in KEYS})
    return settings


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"
