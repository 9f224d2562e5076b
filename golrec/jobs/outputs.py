"""Naming, checking and setting up the outputs of an export or a recording."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec.director.constraints import Constraints
from golrec.director.plan import Needs
from golrec.director.segments import with_generations
from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Setup, exporter_class
from golrec.render.colormap import Colormap, colormap_of
from golrec.render.layout import pixel_figure, spacing_of, terminal_spacing_of, text_figure
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.render.themes import theme_file
from golrec.scene.content import Content, PanelContent
from golrec.scene.lattice import Lattice
from golrec.scene.options import flag_of
from golrec.scene.timeline import Panel
from golrec.util import files, values
from golrec.util.errors import InputError, speaking_of
from golrec.util.font import Font

_PNG = {".png", ".apng"}
_NOT_WRITTEN = {".jpg", ".jpeg", ".pdf", ".bmp", ".tif", ".tiff", ".avif", ".avi", ".mkv"}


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


def inputs_of(content: Content) -> list[Path]:
    """Return every file that a figure is made from."""
    paths: list[Path | None] = [path for panel in content.panels for path in panel.pattern.files]
    for look in (content.scene.look, *(panel.scene.look for panel in content.panels)):
        paths += theme_file(look.theme), Path(look.font) if look.font else None
    return list(dict.fromkeys(filter(None, paths)))


def check_outputs(content: Content, outputs: Sequence[Output]) -> None:
    """Refuse all that can be found wrong before any work is done, on any machine."""
    scene, in_pixels = content.scene, [output.format.in_pixels for output in outputs]
    files.check_targets([(out.path, out.is_folder) for out in outputs], inputs_of(content))
    for output in outputs:
        _check_extension(output)
        if scene.figure.strip and output.format.must_move:
            raise InputError(
                f"--strip makes a still, and {output.path} must move; write .png or .svg"
            )
    for number, panel in enumerate(content.panels):
        with speaking_of(content.label_of(number)):
            _check_look(panel, outputs)
    words = [*scene.captions, scene.figure.title, *(shot.title for shot in scene.shot)]
    words += [panel.caption for panel in content.panels if scene.figure.chart]
    Font(scene.look.font).check("\n".join(words) * any(in_pixels))


def _check_extension(output: Output) -> None:
    """Refuse a name that promises another format than the file would be in."""
    own, given = output.format.extension or ".png", output.path.suffix.lower()
    known = {format.extension for format in FORMATS.values() if format.extension} | _NOT_WRITTEN
    if given in known and given != own and not (output.is_folder or {own, given} == _PNG):
        raise InputError(
            f"{flag_of(output.kind)} writes {own[1:].upper()}, and not {given[1:].upper()}; "
            f"name it {output.path.with_suffix(own)}"
        )


def _check_look(panel: PanelContent, outputs: Sequence[Output]) -> None:
    look, terminal = panel.scene.look, panel.scene.terminal
    colormap = Colormap(look, panel.pattern)
    Lattice.of(look.shape, panel.pattern.rule)
    for output in outputs:
        exporter_class(output).check(colormap)
    in_pixels = [output.format.in_pixels for output in outputs]
    labels = (mark.text or (mark.on.name if mark.on else "") for mark in panel.scene.all_marks)
    words = "\n".join([panel.caption, *labels])
    Font(look.font).check(words * any(in_pixels))
    in_characters = look.counts or (look.fates and terminal.colors == "none")
    has_room = GLYPH_SETS[terminal.glyphs].has_characters_for_cells
    if in_characters and not (all(in_pixels) or has_room):
        flag = "--counts" if look.counts else "--fates without colours"
        raise InputError(f"{flag} needs a character for each cell: --glyphs block, dots or ascii")


def check_machine(outputs: Iterable[Output]) -> None:
    for exporter in dict.fromkeys(map(exporter_class, outputs)):
        exporter.check_machine()


def constraints_for(content: Content, outputs: Sequence[Output]) -> list[Constraints]:
    """Return what is left to the director for each world. What cannot be done is refused."""
    formats, scene = [output.format for output in outputs], content.scene
    needs = Needs(
        pixels=any(format.in_pixels for format in formats),
        motion=not all(format.is_still for format in formats),
        replays=any(format.needs_replays for format in formats),
    )
    if content.is_grid or (needs.pixels and scene.camera.height):
        colormaps = [Colormap(panel.scene.look, panel.pattern) for panel in content.panels]
        repeated = [each for each in colormaps for _ in scene.figure.strip or [0]]
        measure = spacing_of if needs.pixels else terminal_spacing_of
        needs = needs._replace(spacing=measure(content, repeated))
    constraints: list[Constraints] = []
    is_one_frame = not needs.motion and scene.time.time is None
    shots = with_generations(scene.shot, content.panels[0].pattern)
    for number, (pattern, own, *_) in enumerate(content.panels):
        with speaking_of(content.label_of(number)):
            own = own._replace(shot=shots)
            lattice = Lattice.of(own.look.shape, pattern.rule) if needs.pixels else Lattice.SQUARE
            if not any(format.is_still for format in formats):
                own = own._replace(time=replace(own.time, time=None))
            elif is_one_frame and "loop" not in scene.given and (shots or "start" in scene.given):
                own = own._replace(time=replace(own.time, loop=False))  # it could choose nothing
            given = Constraints(pattern, own, needs._replace(lattice=lattice))
            if content.is_grid:
                given = given.in_grid(constraints[0] if constraints else given)
            given.check()
            constraints.append(given)
    return constraints


def set_up(content: Content, panels: Sequence[Panel], outputs: Sequence[Output]) -> Setup:
    """Lay the panels out as the figures that the outputs need."""
    in_pixels, scene = [output.format.in_pixels for output in outputs], content.scene
    shown = content, panels, [*map(colormap_of, panels)], scene.captions
    return Setup(
        scene.figure.title.replace("\n", " ") or content.name or panels[0].pattern.title,
        scene,
        scene.captions,
        panels[0].timeline.even_rate,
        pixel_figure(*shown) if any(in_pixels) else None,
        None if all(in_pixels) else text_figure(*shown),
    )
