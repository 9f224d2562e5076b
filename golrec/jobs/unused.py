"""Telling the user of options that a job has no use for, so that none is ignored in silence."""

from collections.abc import Collection, Sequence

from golrec.exporters import Output
from golrec.scene.content import Content, PanelContent
from golrec.scene.options import OPTIONS, Unused, flag_of
from golrec.scene.settings import PANEL_KEYS
from golrec.util.errors import warn
from golrec.util.geometry import Box

# A scene file may hold options for other outputs, but no output has a use for them in these cases.
_WITH_ANY_OUTPUT = {Unused.NO_SOUP, Unused.PACED_BY_SHOTS, Unused.SET_VIEW}


def note_unused(
    content: Content,
    outputs: Sequence[Output] | None,
    on_screen: bool = False,
    also: Collection[Unused] = (),
) -> None:
    """Give a note for each option that was named and can have no effect.

    Without `outputs`, the job draws nothing. `on_screen`, it draws in a terminal too.
    """
    scene, panels = content.scene, content.panels
    by_panel = [{*_circumstances(content, p, outputs, on_screen), *also} for p in panels]
    for name in OPTIONS:
        reasons = [_reason(name, circumstances) for circumstances in by_panel]
        if on_screen and name == "seed":  # it also seeds the soups that are stamped
            continue
        if all(reasons) and reasons[0]:
            is_in_vain = name in scene.written and _reason(name, by_panel[0] & _WITH_ANY_OUTPUT)
            if name in scene.given or is_in_vain:
                warn(f"{flag_of(name)} has no effect {reasons[0].value}")
        for panel, reason in zip(panels, reasons, strict=True):
            if reason and content.has_panel_tables and name in panel.scene.given:
                with panel.in_messages():
                    warn(f"{name.replace('_', '-')} has no effect {reason.value}")
    # The figure has a caption and a font beside those of its panels.
    of_panels = set(PANEL_KEYS) - {"pattern", "caption", "font"}
    for name in sorted(scene.given & of_panels):
        if content.has_panel_tables and all(name in panel.scene.given for panel in panels):
            warn(f"{flag_of(name)} has no effect where every panel has its own")


def _reason(name: str, circumstances: Collection[Unused]) -> Unused | None:
    return next((each for each in OPTIONS[name].unused if each in circumstances), None)


def _circumstances(
    content: Content, panel: PanelContent, outputs: Sequence[Output] | None, on_screen: bool
) -> list[Unused]:
    pattern, scene = panel.pattern, panel.scene
    formats = [output.format for output in outputs or ()]
    has_picture = any(format.in_pixels for format in formats)
    holds = {
        Unused.NO_SOUP: "seed" not in pattern.options_used,
        Unused.NO_LETTERS: "font" not in pattern.options_used and not has_picture,
    }
    if outputs is not None:
        lacks_colors = scene.terminal.colors == "none" and not has_picture
        holds |= {
            Unused.NO_PICTURE: not has_picture,
            Unused.NO_COLORS: lacks_colors,
            Unused.NO_COLORS_OR_LEGEND: lacks_colors and scene.look.status is False,
            Unused.OWN_COLORS: 1 in pattern.rule.colors
            and not (pattern.rule.has_annotations or pattern.clip or scene.look.palette),
            Unused.NO_LEGEND: scene.look.status is False and not scene.figure.chart,
            Unused.NO_CAST: not any(output.kind == "cast" for output in outputs),
            Unused.NO_REPEATS: not any(format.repeats for format in formats),
            Unused.NO_GRID: not (content.has_panel_tables or scene.figure.strip),
            Unused.NO_STILL: not any(format.is_still_at(scene.time.time) for format in formats),
            Unused.STRIP: bool(scene.figure.strip),
        }
    if outputs is not None and not on_screen:
        is_still = all(format.is_still for format in formats) and scene.time.time is None
        runs_on = scene.shot or scene.has_envelopes_to_the_end or scene.figure.chart
        is_alone = is_still and not runs_on
        holds |= {
            Unused.NO_TERMINAL: all(format.in_pixels for format in formats),
            Unused.STILL: is_still,
            Unused.ONE_GENERATION: is_alone and not pattern.clip,  # whose input --ticks ends
            Unused.NO_STEPS: is_alone and not scene.look.trail_frames,
            Unused.PACED_BY_SHOTS: bool(scene.shot)
            and all(shot.seconds or shot.is_pause for shot in scene.shot),
            Unused.SET_VIEW: all(isinstance(v, Box) for v in (scene.camera.view, *scene.aims)),
        }
    return [circumstance for circumstance, does_hold in holds.items() if does_hold]
