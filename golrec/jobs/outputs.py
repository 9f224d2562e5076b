"""Naming, checking and setting up the outputs of an export or a recording."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from golrec.director.constraints import Constraints
from golrec.director.plan import Needs
from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Setup, exporter_class
from golrec.life.pattern import Pattern
from golrec.render.colormap import Colormap, colormap_of
from golrec.render.layout import band_heights, pixel_figure, text_figure
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.render.themes import theme_file
from golrec.scene.lattice import Lattice
from golrec.scene.options import LookOptions, flag_of
from golrec.scene.scene import Scene
from golrec.scene.timeline import Panel
from golrec.util import files, values
from golrec.util.errors import InputError
from golrec.util.font import Font


def take_outputs(by_extension: Iterable[Any], options: dict[str, Any]) -> list[Output]:
    """Return the outputs that are named, and remove those given by format from `options`."""
    outputs = []
    for kind in FORMATS:
        named = options.pop(kind, None)
        for name in named if isinstance(named, list | tuple) else [] if named is None else [named]:
            outputs.append(Output(kind, _path(name, flag_of(kind))))
            if str(name).endswith(("/", os.sep)) and not outputs[-1].is_folder:
                raise InputError(f"{flag_of(kind)} needs a file's name, and {name} is a folder's")
    return outputs + [Output.by_extension(_path(path, "an output")) for path in by_extension]


def _path(value: Any, what: str) -> Path:
    return Path(values.required(what, value, values.path))


def inputs_of(pattern: Pattern, look: LookOptions) -> list[Path]:
    font = Path(look.font) if look.font else None
    return [path for path in (*pattern.files, theme_file(look.theme), font) if path]


def check_outputs(pattern: Pattern, outputs: Sequence[Output], scene: Scene) -> None:
    """Refuse all that can be found wrong before any work is done, on any machine."""
    look, terminal = scene.look, scene.terminal
    files.check_targets([(out.path, out.is_folder) for out in outputs], inputs_of(pattern, look))
    colormap = Colormap(look, pattern)
    Lattice.of(look.shape, pattern.rule)
    for output in outputs:
        exporter_class(output).check(colormap)
    in_pixels = [output.format.in_pixels for output in outputs]
    words = "".join([*scene.captions, *(mark.text for mark in scene.all_marks)])
    Font(look.font).check(words * any(in_pixels))
    in_characters = look.counts or (look.fates and terminal.colors == "none")
    if (
        in_characters
        and not all(in_pixels)
        and not GLYPH_SETS[terminal.glyphs].has_characters_for_cells
    ):
        flag = "--counts" if look.counts else "--fates without colours"
        raise InputError(f"{flag} needs a character for each cell: --glyphs block, dots or ascii")


def check_machine(outputs: Iterable[Output]) -> None:
    for exporter in dict.fromkeys(map(exporter_class, outputs)):
        exporter.check_machine()


def constraints_for(pattern: Pattern, scene: Scene, outputs: Sequence[Output]) -> Constraints:
    """Return what a scene and its outputs leave to the director."""
    formats, lattice = [out.format for out in outputs], Lattice.of(scene.look.shape, pattern.rule)
    needs = Needs(
        pixels=any(format.in_pixels for format in formats),
        motion=not all(format.is_still for format in formats),
        replays=any(format.needs_replays for format in formats),
    )
    if needs.pixels:
        needs = needs._replace(lattice=lattice)
    if needs.pixels and scene.camera.height:
        heights = band_heights(Colormap(scene.look, pattern), scene.captions, scene.camera)
        needs = needs._replace(band_heights=heights)
    return Constraints(pattern, scene, needs)


def set_up(panels: Sequence[Panel], scene: Scene, outputs: Sequence[Output]) -> Setup:
    """Lay the panels out as the figures that the outputs need."""
    colormaps, captions = [*map(colormap_of, panels)], scene.captions
    in_pixels = [output.format.in_pixels for output in outputs]
    return Setup(
        panels[0].pattern.title,
        scene,
        captions,
        panels[0].timeline.even_rate,
        pixel_figure(panels, colormaps, captions, scene.camera) if any(in_pixels) else None,
        None if all(in_pixels) else text_figure(panels, colormaps, captions, scene.terminal),
    )
