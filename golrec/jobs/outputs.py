"""Naming, checking and setting up the outputs of an export or a recording."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Setup, exporter_class
from golrec.life.pattern import Pattern
from golrec.render.canvas import Canvas
from golrec.render.console import Console
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.look import Look
from golrec.render.theme_files import theme_file
from golrec.scene.options import LookOptions, flag_of
from golrec.scene.scene import Scene
from golrec.scene.timeline import Picture
from golrec.util import files, values
from golrec.util.errors import InputError
from golrec.util.font import Font
from golrec.util.geometry import Box


def take_outputs(by_extension: Iterable[Any], options: dict[str, Any]) -> list[Output]:
    """The outputs that are named, of which those given by format are removed from `options`."""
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
    """Everything that can be found wrong with them before any work is done, on any machine."""
    options, terminal, script = scene.look, scene.terminal, scene.script
    files.check_targets([(out.path, out.is_folder) for out in outputs], inputs_of(pattern, options))
    look = Look(options, pattern)
    for output in outputs:
        exporter_class(output).check(look)
    in_pixels = [output.format.in_pixels for output in outputs]
    words = "".join([*script.captions, *(mark.text for mark in script.all_marks)])
    Font(options.font).check(words * any(in_pixels))
    in_characters = options.counts or (options.fates and terminal.colors == "none")
    if (
        in_characters
        and not all(in_pixels)
        and not GLYPH_SETS[terminal.glyphs].has_characters_for_cells
    ):
        flag = "--counts" if options.counts else "--fates without colours"
        raise InputError(f"{flag} needs a character for each cell: --glyphs block, dots or ascii")


def check_machine(outputs: Iterable[Output]) -> None:
    for exporter in dict.fromkeys(map(exporter_class, outputs)):
        exporter.check_machine()


def set_up(
    title: str,
    scene: Scene,
    look: Look,
    picture: Picture,
    outputs: Sequence[Output],
    fps: Fraction,
    frames: int | None = None,
    ladder: Sequence[str] = (),
) -> Setup:
    in_pixels, canvas, console = [output.format.in_pixels for output in outputs], None, None
    if any(in_pixels):
        canvas = Canvas(look, picture, scene.camera)
    if not all(in_pixels):
        view = scene.camera.view if isinstance(scene.camera.view, Box) else None
        only_view = view if canvas and look.hexagons and not scene.shot else None
        console = Console(look, picture, scene.terminal, bool(view), ladder, only_view)
    repeat, colors, version = scene.time.repeat, scene.terminal.colors, scene.outputs.cast_version
    return Setup(title, look, canvas, console, fps, frames, repeat, colors, version)
