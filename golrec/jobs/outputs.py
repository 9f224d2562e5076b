"""Checking and setting up the outputs of an export or a recording."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from golrec.director.constraints import Constraints, InsetRoom, OutputRequirements, Room
from golrec.director.segments import with_generations
from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Setup, exporter_class
from golrec.render.colormap import Colormap, colormap_of
from golrec.render.pixels.figure import pixel_figure, pixel_layout
from golrec.render.themes import theme_file
from golrec.scene.content import Content, PanelContent, values_of
from golrec.scene.lattice import Lattice
from golrec.scene.options import LookOptions, flag_of
from golrec.scene.scene import Scene
from golrec.scene.timeline import Panel
from golrec.util import files
from golrec.util.errors import InputError, blaming, under, warn
from golrec.util.font import Font
from golrec.util.origins import Keys
from golrec.util.text import excerpt

_PNG = {".png", ".apng"}
_NOT_WRITTEN = {".jpg", ".jpeg", ".pdf", ".bmp", ".tif", ".tiff", ".avif", ".avi", ".mkv"}


def inputs_of(content: Content) -> list[Path]:
    """Return every file that a figure is made from."""
    paths: list[Path | None] = [path for panel in content.panels for path in panel.pattern.files]
    for look in (content.scene.look, *(panel.scene.look for panel in content.panels)):
        paths += theme_file(look.theme), Path(look.font) if look.font else None
    return list(dict.fromkeys(filter(None, paths)))


def check_outputs(content: Content, outputs: Sequence[Output]) -> None:
    """Refuse all that can be found wrong before any work is done, on any machine."""
    scene, has_picture = content.scene, any(output.format.in_pixels for output in outputs)
    files.check_targets([(out.path, out.is_folder) for out in outputs], inputs_of(content))
    for output in outputs:
        _check_extension(output)
        if scene.figure.strip and output.format.must_move:
            raise InputError(
                f"--strip makes a still, and {output.path} must move; write .png or .svg", "strip"
            )
    font_at = cache(Font)

    def check_texts(look: LookOptions, texts: Mapping[Keys, str]) -> None:
        """Refuse a file that is no font, and a text that it cannot draw. They have their keys."""
        with under("font"):
            font_at(look.font).check("")
        for keys, text in texts.items() if has_picture else ():
            with under(*keys):
                font_at(look.font).check(text)

    check_texts(scene.look, {})
    for panel in content.panels:
        with panel.in_messages():
            _check_look(panel, outputs)
            check_texts(panel.scene.look, _texts_of_panel(panel))
        with blaming(panel.scene.origin):
            check_texts(panel.scene.look, {("caption",): panel.caption})
            if scene.figure.chart:  # whose legend is in the figure's font
                check_texts(scene.look, {("caption",): panel.caption})
    check_texts(scene.look, _texts_of_figure(scene))


def _texts_of_panel(panel: PanelContent) -> dict[Keys, str]:
    labels: dict[Keys, str] = {("state_names",): "\n".join(panel.chart_lines.values())}
    if clip := panel.pattern.clip:
        labels["pattern",] = "\n".join(clip.caption_characters)
    for keys, mark in panel.scene.marks_by_keys():
        if mark.on and mark.has_label and not mark.text:
            labels[*keys, "on"] = mark.on.name
        labels[*keys, "text"] = mark.text
    for index, inset in enumerate(panel.scene.inset):
        labels["inset", index, "caption"] = inset.caption
    return labels


def _texts_of_figure(scene: Scene) -> dict[Keys, str]:
    texts: dict[Keys, str] = {("title",): scene.figure.title}
    if scene.look.caption in scene.captions:
        texts["caption",] = scene.look.caption
    for index, shot in enumerate(scene.shot):
        texts["shot", index, "caption"] = shot.caption or ""
        texts["shot", index, "title"] = shot.title
    return texts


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
    look = panel.scene.look
    Colormap(look, panel.pattern)
    Lattice.of(look.shape, panel.pattern.rule)
    _check_values_exist(panel)
    if look.transparent and any(output.kind == "mp4" for output in outputs):
        raise InputError("MP4 cannot be --transparent; WebM, WebP, APNG, GIF and SVG can")
    if not all(output.format.in_pixels for output in outputs):
        check_room_in_characters(panel.scene, in_color=panel.scene.terminal.colors != "none")


def _check_values_exist(panel: PanelContent) -> None:
    """Refuse a colour or a name for a state that a rule lacks. A clip may lack one by chance."""
    look, clip = panel.scene.look, panel.pattern.clip
    known = [value.key for value in values_of(panel.pattern)]
    colors = look.palette.by_value if look.palette else ()
    for name, pairs in (("palette", colors), ("state_names", look.state_names)):
        if not (unknown := [key for key, _ in pairs if key not in known]):
            continue
        lead = f"{flag_of(name)} names {excerpt(unknown[0])}"
        if not (clip or panel.number):  # among panels, it may be meant for another
            raise InputError(f"{lead}, but the rule's states are 0 to {known[-1]}", name)
        if not any(known):
            raise InputError(
                f"{lead}, but the clip has too many values to tell apart; "
                "give --palette a list of colours or a ramp",
                name,
            )
        listed = excerpt(", ".join(filter(None, known)), 80)
        warn(f"{lead}, which is in no frame; the values are {listed}")


def check_room_in_characters(scene: Scene, in_color: bool) -> None:
    from golrec.render.text.glyphs import GLYPH_SETS

    look, has_room = scene.look, GLYPH_SETS[scene.terminal.glyphs].has_characters_for_cells
    if (look.counts or (look.fates and not in_color)) and not has_room:
        flag = "--counts" if look.counts else "--fates without colours"
        raise InputError(
            f"{flag} needs a character for each cell: --glyphs block, dots or ascii", "glyphs"
        )


def check_machine(outputs: Iterable[Output]) -> None:
    for exporter in dict.fromkeys(map(exporter_class, outputs)):
        exporter.check_machine()


def constraints_for(content: Content, outputs: Sequence[Output]) -> list[Constraints]:
    """Return what is left to the director for each world. What cannot be done is refused."""
    formats, scene = [output.format for output in outputs], content.scene
    in_pixels = any(format.in_pixels for format in formats)
    stills = [format.is_still_at(scene.time.time) for format in formats]
    room, inset_room = _rooms_in(content, in_pixels)
    requirements = OutputRequirements(
        pixels=in_pixels,
        motion=not all(stills),
        replays=any(format.needs_replays for format in formats),
        room=room,
        inset_room=inset_room,
    )
    shots, time = with_generations(scene.shot, content.panels[0].pattern), dict[str, Any]()
    if not any(stills):
        time["time"] = None
    if all(stills) and scene.time.time is None:
        time["direction"] = "forward"
        if not (shots and "loop" in scene.given):
            time["loop"] = False  # which could choose nothing for this frame
    constraints: list[Constraints] = []
    for panel in content.panels:
        its_scene = panel.scene._replace(shot=shots, time=panel.scene.time._replace(**time))
        own = Constraints(panel.pattern, its_scene, requirements)
        own.check_length()
        with panel.in_messages():
            lattice = Lattice.of(its_scene.look.shape, panel.pattern.rule)
            if in_pixels:
                own = replace(own, requirements=requirements._replace(lattice=lattice))
            if not content.is_one_panel:
                own = own.in_grid(constraints[0] if constraints else own)
            own.check_world()
        constraints.append(own)
    return constraints


def _rooms_in(content: Content, in_pixels: bool) -> tuple[Room, InsetRoom | None]:
    """Return how the layout answers the director, before it is known what the panels will show."""
    colormaps = []
    for panel in content.panels:
        with panel.in_messages():
            colormaps += [Colormap(panel.scene.look, panel.pattern)] * content.panels_per_world
    if in_pixels:
        layout = pixel_layout(content, colormaps)
        return layout.room, layout.inset_room
    from golrec.render.text.figure import terminal_room

    return terminal_room(content, colormaps), None


def set_up(
    content: Content, panels: Sequence[Panel], across: int, outputs: Sequence[Output]
) -> Setup:
    """Lay the panels out as the figures that the outputs need."""
    scene, colormaps = content.scene, [*map(colormap_of, panels)]
    in_pixels = in_characters = None
    if any(output.format.in_pixels for output in outputs):
        in_pixels = pixel_figure(content, panels, across, colormaps)
    if not all(output.format.in_pixels for output in outputs):
        from golrec.render.text.figure import text_figure

        count = content.panel_count  # a terminal has no insets
        in_characters = text_figure(content, panels[:count], across, colormaps[:count])
    title = scene.figure.title.replace("\n", " ") or content.name or panels[0].pattern.title
    rate = panels[0].timeline.even_rate
    return Setup(title, scene, rate, in_pixels, in_characters)
