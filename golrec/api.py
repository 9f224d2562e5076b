"""The public Python interface, which `golrec/__init__.py` exports and the CLI calls."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec.exporters import Output
from golrec.jobs import export as exporting
from golrec.jobs import loading
from golrec.jobs.outputs import take_outputs
from golrec.jobs.report import Report
from golrec.jobs.unused import note_unused
from golrec.scene.options import SPECS, WORLD
from golrec.scene.scene import Scene, parse_scene
from golrec.util import values
from golrec.util.arrays import Bytes
from golrec.util.errors import GolrecError
from golrec.util.geometry import Box


class Pattern:
    """A pattern at one generation. It never changes; get one from `load`."""

    def __init__(self, loaded: loading.Loaded) -> None:
        self._loaded = loaded

    @property
    def population(self) -> int:
        """The cells in any state but dead."""
        return self._loaded.state.body.population

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """(x, y, width, height), or None if nothing lives."""
        box = self._loaded.state.body.bounds()
        return box and (box.x, box.y, box.width, box.height)

    @property
    def rule(self) -> str:
        """As Golly spells it, with the board if there is one."""
        return self._loaded.state.rule_text

    @property
    def generation(self) -> int:
        return self._loaded.state.generation

    def cells(self) -> list[tuple[int, int]]:
        """The (x, y) of each cell that is not dead, row by row."""
        cells = self._loaded.state.body.cells().in_reading_order()
        return list(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))

    def to_array(self) -> Bytes:
        """The states within `bbox`, indexed [y, x]."""
        body = self._loaded.state.body
        return body.cells().to_grid(body.bounds() or Box(0, 0, 0, 0))

    def advance(self, generations: int = 1) -> Pattern:
        """A new pattern, that many generations later."""
        generation = self.generation + values.parsed(
            "generations", "None" if generations is None else generations, values.whole(0)
        )
        return Pattern(replace(self._loaded, state=self._loaded.state.at(generation)))

    def __repr__(self) -> str:
        name = f" {self._loaded.credits.name!r}" if self._loaded.credits.name else ""
        counts = f"generation {self.generation}, population {self.population}"
        return f"<Pattern{name}: {self.rule}, {counts}>"

    def _repr_html_(self) -> str | None:
        try:
            return animate(self)._repr_html_() if self.population else None
        except GolrecError:
            return None


class Animation:
    """A GIF that a notebook shows."""

    def __init__(self, gif: bytes, description: str) -> None:
        self._gif, self._description = gif, description

    def __repr__(self) -> str:
        return f"<Animation: {self._description}>"

    def _repr_html_(self) -> str:
        from base64 import b64encode
        from html import escape

        source = f"data:image/gif;base64,{b64encode(self._gif).decode()}"
        return f'<img alt="{escape(self._description)}" src="{source}">'


AnyPattern = Pattern | loading.Source


def load(pattern: AnyPattern, **world: Any) -> Pattern:
    """Load a file, a built-in name, "random", an apgcode, inline RLE or a 2-D array."""
    loaded, scene = _prepare(pattern, world, WORLD)
    note_unused(scene, loaded.is_soup and not isinstance(pattern, Pattern), None)
    return Pattern(loaded)


def export(pattern: AnyPattern, *outputs: str | os.PathLike[str], **options: Any) -> Report:
    """Write each output in the format that its extension names, all from one run.

    Options are those of `golrec export`, with `_` for `-`; so `sheet="a.png"` names a format.
    """
    targets = take_outputs(outputs, options)
    loaded, scene = _prepare(pattern, options)
    return exporting.export(loaded, targets, scene)[0]


def frames(pattern: AnyPattern, **options: Any) -> Iterator[Bytes]:
    """The frames of an export, one RGB array at a time (RGBA with `transparent`)."""
    return exporting.frames(*_prepare(pattern, options))


def animate(pattern: AnyPattern, **options: Any) -> Animation:
    """What `export` would put in a GIF, for a notebook to show."""
    from tempfile import TemporaryDirectory

    loaded, scene = _prepare(pattern, options)
    with TemporaryDirectory() as folder:
        path = Path(folder, "animation.gif")
        report, _ = exporting.export(loaded, [Output("gif", path)], scene)
        return Animation(path.read_bytes(), f"{loaded.credits.name or 'Life'} ({report.summary})")


def _prepare(
    pattern: AnyPattern, given: Mapping[str, Any], allowed: Any = SPECS
) -> tuple[loading.Loaded, Scene]:
    scene = parse_scene(given, allowed)
    if not isinstance(pattern, Pattern):
        return loading.load(pattern, scene.world, to_run=allowed is SPECS), scene
    state = pattern._loaded.state
    kept = {
        name: getattr(state, name) for name in ("engine", "max_world") if name not in scene.given
    }
    return loading.load(pattern._loaded, replace(scene.world, **kept)), scene
