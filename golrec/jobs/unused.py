"""Telling the user of options that a job has no use for, so that none is ignored in silence."""

from collections.abc import Collection, Iterator, Sequence

from golrec.exporters import Output
from golrec.scene.content import Content, PanelContent
from golrec.scene.options import PACE, flag_of, names_in
from golrec.util.errors import warn
from golrec.util.geometry import Box

_FOR_PICTURES = ("cell", "width", "height", "grid", "shape")
_FOR_COLORS = ("age", "trails", "alive_color", "dead_color")
_FOR_SOUPS = ("density", "seed")


def note_unused(
    content: Content, outputs: Sequence[Output] | None, on_screen: bool = False
) -> None:
    """Give a note for each option that was named and can have no effect.

    Without `outputs`, the job draws nothing. `on_screen`, it draws in a terminal too.
    """
    scene, tables = content.scene, content.scene.panel
    reasons = [
        {
            name: reason
            for names, reason in _unusable(content, panel, outputs, on_screen)
            for name in names
        }
        for panel in content.panels
    ]
    for name, reason in reasons[0].items():
        if name in scene.given and all(name in each for each in reasons):
            warn(f"{flag_of(name)} has no effect {reason}")
    for name in sorted(scene.given - {"caption", "font"}):
        if tables and all(name in table for table in tables):
            warn(f"{flag_of(name)} has no effect where every panel has its own")
    for number, (table, own) in enumerate(zip(tables, reasons, strict=False)):
        for name in (name for name in own if name in table):
            warn(f"{content.label_of(number)}: {name.replace('_', '-')} has no effect {own[name]}")


def _unusable(
    content: Content, panel: PanelContent, outputs: Sequence[Output] | None, on_screen: bool
) -> Iterator[tuple[Collection[str], str]]:
    pattern, scene = panel.pattern, panel.scene
    if "seed" not in pattern.options_used:
        yield _FOR_SOUPS[: 1 if on_screen else 2], "on any pattern but random"
    if "font" not in pattern.options_used and not any(
        out.format.in_pixels for out in outputs or ()
    ):
        yield ["font"], "without a picture or text:WORDS"
    if outputs is None:
        return
    formats = [output.format for output in outputs]
    if not any(format.in_pixels for format in formats):
        yield _FOR_PICTURES, "in a terminal"
    if all(format.in_pixels for format in formats) and not on_screen:
        yield names_in("Terminal"), "on pictures"
    elif scene.terminal.colors == "none" and not any(format.in_pixels for format in formats):
        yield _FOR_COLORS + ("objects",) * (scene.look.status is False), "with --colors none"
    if 1 in pattern.rule.colors and not pattern.rule.has_annotations:
        yield ["theme"], "on the colours that the rule gives its states; see --alive-color"
    if not any(output.kind == "cast" for output in outputs):
        yield ["cast_version"], "without a cast"
    if not any(format.repeats for format in formats):
        yield ["repeat"], "on these outputs"
    if not content.is_grid:
        yield ["across"], "without panels or --strip"
    if not any(format.is_still for format in formats):
        yield ["time"], "without a still, such as --png"
    if scene.figure.strip:
        yield ("hold", "hold_first", "step", "repeat", *PACE), "on a strip"
    elif all(format.is_still for format in formats) and scene.time.time is None and not on_screen:
        yield ("hold", "hold_first", *PACE), "on a still picture"
    if scene.is_paced_by_shots and not on_screen:
        yield PACE, "where every shot has its seconds"
    views = [scene.camera.view, *scene.aims]
    if all(isinstance(view, Box) for view in views) and not on_screen:
        yield ["margin"], "on a view that is set"
