"""Loading the worlds of a figure, and giving each panel a caption."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec.jobs.load import load_pattern
from golrec.jobs.request import Request
from golrec.jobs.sources import read_document
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import split_rule
from golrec.scene.content import Content, PanelContent
from golrec.scene.options import WORLD, WorldOptions
from golrec.util import limits, values
from golrec.util.errors import InputError, speaking_of

_TELLING = (*WORLD, "start")  # the keys that a caption always names, where they differ
_EXTENSION = re.compile(r"(?i)\.(rle|cells)$")  # many files give their own name as the pattern's
_SELF_EXPLAINING = ("rule", "theme", "shape")


def load_content(request: Request, known: Content | None = None) -> Content:
    """Load what a figure shows. `known` is the same in another look, whose patterns are kept."""
    scene, requests = request.scene, request.panels
    count = max(len(requests), 1) * max(len(scene.figure.strip), 1)
    limits.check(count, limits.PANELS, "panels")
    if not requests:
        pattern = known.panels[0].pattern if known else load_pattern(request, to_run=True)
        return Content.plain(pattern, scene)
    if scene.figure.chart:
        limits.check(len(requests), limits.CHART_LINES, "lines in a chart")
    patterns = [panel.pattern for panel in known.panels] if known else _patterns_of(request)
    sources = [_source_of(each) for each in requests]
    captions = _captions(request, patterns, sources)
    scenes = [
        each.scene._replace(look=replace(each.scene.look, caption=scene.look.caption))
        for each in requests
    ]
    for number, each in enumerate(scenes, 1):
        if each.look.transparent != scenes[0].look.transparent:
            raise InputError(f"panel {number}: transparent must be the same in every panel")
    # A panel's counts may need glyphs with a character for each cell.
    terminal = next((s.terminal for s in scenes if s.terminal != scene.terminal), scene.terminal)
    scenes = [each._replace(terminal=terminal) for each in scenes]
    panels = map(PanelContent, patterns, scenes, captions, sources)
    return Content(scene._replace(terminal=terminal), tuple(panels))


def _patterns_of(request: Request) -> list[Pattern]:
    patterns, piped = [], None
    for number, each in enumerate(request.panels, 1):
        with speaking_of(f"panel {number}"):
            if isinstance(each.source, str) and each.source == "-":  # it can be read only once
                piped = piped or read_document("-", Path(), WorldOptions(), None)[0]
                each = each._replace(source=piped)
            added = len(request.scene.panel[number - 1].get("place", ()))
            only_adds = 0 < added == len(each.scene.place) and not request.scene.place
            is_added_to = only_adds and each.source is not None
            patterns.append(_with_pieces(each) if is_added_to else load_pattern(each, to_run=True))
    return patterns


def _with_pieces(request: Request) -> Pattern:
    """Return a pattern as it lies in the other panels, on its board, with this one's pieces."""
    scene, world = request.scene, request.scene.world
    base = load_pattern(request._replace(scene=scene._replace(place=())), to_run=True)
    rule = split_rule(world.rule)[0] if world.rule else base.rule.spelling
    settled = WorldOptions(
        rule=f"{rule}:{base.board}" if base.board else world.rule,
        **{name: getattr(world, name) for name in ("seed", "density", "engine", "max_world")},
    )
    request = request._replace(source=base, scene=scene._replace(world=settled))
    joined = load_pattern(request, to_run=True)
    used = base.options_used | joined.options_used
    return replace(joined, credits=base.credits, options_used=used)


def _source_of(request: Request) -> object:
    """Return what is equal for two panels of one pattern, whatever their rules or added pieces."""
    if isinstance(request.source, str | os.PathLike):
        return request.folder, os.fspath(request.source)
    return id(request.scene.place if request.source is None else request.source)


def _captions(
    request: Request, patterns: Sequence[Pattern], sources: Sequence[object]
) -> list[str]:
    """Return each panel's own caption, or else its name and the keys that set it apart."""
    tables, captions = request.scene.panel, []
    keys = {key for table in tables for key in table} - {"pattern", "place", "mark", "caption"}
    if len(tables) > 1:
        keys = {key for key in keys if len({str(table.get(key)) for table in tables}) > 1}
    are_named = len(set(sources)) > 1 or not keys
    for table, panel, pattern in zip(tables, request.panels, patterns, strict=True):
        name = _EXTENSION.sub("", pattern.credits.name) if are_named and "pattern" in table else ""
        own = [key for key in table if key in keys]
        # The look and the view are named only where nothing else would tell the panel apart.
        shown = [key for key in own if key in _TELLING] or ([] if are_named else own)
        words = [name, *(_in_words(key, table[key]) for key in shown)]
        if "rule" in keys and "rule" not in table and (are_named or not shown):
            words.append(pattern.rule_text)
        chosen = values.text(", ".join(filter(None, words)))
        captions.append(panel.scene.look.caption or ("" if "caption" in table else chosen))
    return captions


def _in_words(key: str, value: Any) -> str:
    name = key.replace("_", " ")
    if isinstance(value, bool):
        return name if value else f"no {name}"
    if isinstance(value, list | tuple):
        value = ("x" if key == "size" else ",").join(map(str, value))
    if key in _SELF_EXPLAINING:
        return re.sub(r"(?i)^.*/([^/]*)\.(?:rule|toml)$|\.(?:rule|toml)$", r"\1", str(value))
    return f"{name} {value}"
