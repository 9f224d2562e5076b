"""One animation as the user asked for it, from whichever door it came."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from golrec.scene.options import (
    GROUPS,
    SPECS,
    CameraOptions,
    LookOptions,
    OutputOptions,
    TerminalOptions,
    TimeOptions,
    WorldOptions,
    flag_of,
    names_in,
)
from golrec.util import values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.text import excerpt

_EXCLUSIVE = (("fps", "update_rate_ms"), ("cell", "width"))


@dataclass(frozen=True)
class Scene:
    world: WorldOptions
    time: TimeOptions
    camera: CameraOptions
    look: LookOptions
    terminal: TerminalOptions
    outputs: OutputOptions
    given: frozenset[str] = field(compare=False)  # the options that were named for this scene

    def changed_options(self) -> dict[str, Any]:
        """Those that differ from their defaults, by name."""
        chosen = {
            name: getattr(getattr(self, spec.group.lower()), name) for name, spec in SPECS.items()
        }
        return {name: value for name, value in chosen.items() if value != SPECS[name].default}


def parse_scene(given: Mapping[str, Any], allowed: Collection[str] = SPECS) -> Scene:
    """From text, as a command line has it, or from Python's and TOML's own types."""
    parsed = {}
    for name, value in given.items():
        if name not in allowed:
            raise InputError(f"{excerpt(name)} is not an option here{did_you_mean(name, allowed)}")
        if value is not None:
            parsed[name] = values.parsed(flag_of(name), value, SPECS[name].parse)
    for first, second in _EXCLUSIVE:
        if first in parsed and second in parsed:
            raise InputError(f"give {flag_of(first)} or {flag_of(second)}, not both")
    if parsed.get("loop") and parsed.get("hold"):
        raise InputError("--hold would make the loop stutter; give --loop or --hold, not both")
    groups = {
        group.lower(): options(**{name: parsed[name] for name in names_in(group) if name in parsed})
        for group, options in GROUPS.items()
    }
    return Scene(**groups, given=frozenset(parsed))
