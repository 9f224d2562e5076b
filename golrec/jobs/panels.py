"""Loading the worlds of a figure, and giving each panel a caption."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from golrec.jobs.load import load_pattern
from golrec.jobs.request import Request
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import split_rule
from golrec.scene.content import Content, PanelContent
from golrec.scene.options import WorldOptions, names_in
from golrec.scene.settings import Setting
from golrec.util import limits, values
from golrec.util.errors import InputError, speaking_of
from golrec.util.text import excerpt

_ALWAYS_NAMED = (*names_in("world"), "start")  # in a caption, where they differ between panels
_NEVER_NAMED = {"pattern", "place", "mark", "inset", "caption", "view", "margin"}
_SELF_EXPLAINING = ("rule", "theme", "shape")
_EXTENSION = re.compile(r"(?i)\.(rle|cells)$")  # many files give their own name as the pattern's


def load_content(request: Request, known: Content | None = None) -> Content:
    """Load what a figure shows. `known` is the same in another look, whose patterns are kept."""
    with request.scene.blamed():
        _check_panels(request)
    patterns = [panel.pattern for panel in known.panels] if known else None
    if request.panels:
        return timed_by_clips(_figure(request, patterns or _patterns(request.panels)))
    pattern = patterns[0] if patterns else load_pattern(request, to_run=True)
    return timed_by_clips(Content.plain(pattern, request.scene))


def timed_by_clips(content: Content) -> Content:
    """Return the content, with the length that its clips give it, if it has any."""
    if not any(panel.pattern.clip for panel in content.panels):
        return content
    from golrec.jobs.clips import with_length_of_clips

    with content.scene.blamed():
        return with_length_of_clips(content)


def _figure(request: Request, patterns: Sequence[Pattern]) -> Content:
    """Return the content of a request that has panels, which show these patterns."""
    scene, requests = request.scene, request.panels
    identities = [*map(_identity_of, requests)]
    captions = _captions(requests, patterns, are_of_one_pattern=len(set(identities)) == 1)
    if scene.has_empty_caption:
        captions = [each.own["caption"].value if "caption" in each.own else "" for each in requests]
    # A panel's counts may need glyphs with a character for each cell.
    terminals = (each.scene.terminal for each in requests if each.scene.terminal != scene.terminal)
    terminal = next(terminals, scene.terminal)
    scenes = (each.scene._replace(terminal=terminal) for each in requests)
    panels = [*map(PanelContent, patterns, scenes, captions, identities)]
    for index, caption in enumerate(captions if len(panels) > 1 else ()):
        tells_it_apart = caption and captions.count(caption) == 1
        label = excerpt(caption) if tells_it_apart else f"panel {index + 1}"
        panels[index] = panels[index]._replace(number=index + 1, label=label)
    return Content(scene._replace(terminal=terminal), tuple(panels), has_panel_tables=True)


def _check_panels(request: Request) -> None:
    figure, panels = request.scene.figure, request.panels
    limits.check(max(len(panels), 1) * max(len(figure.strip), 1), limits.PANELS, "panels")
    if figure.chart:
        limits.check(len(panels), limits.CHART_LINES, "lines in a chart")
    for panel in panels:
        if panel.scene.look.transparent != panels[0].scene.look.transparent:
            with panel.scene.blamed():
                raise InputError("transparent must be the same in every panel", "transparent")


def _patterns(requests: Sequence[Request]) -> list[Pattern]:
    patterns, clips = [], dict[object, Pattern]()
    for number, request in enumerate(requests, 1):
        with speaking_of(f"panel {number}" if len(requests) > 1 else ""), request.scene.blamed():
            if (identity := _identity_of(request)) in clips:  # a generator runs only once
                request = request._replace(pattern=Setting(clips[identity]))
            if request.adds_pieces:
                pattern = _with_pieces(request)
            else:
                pattern = load_pattern(request, to_run=True)
        if pattern.clip:
            clips[identity] = pattern
        patterns.append(pattern)
    return patterns


def _with_pieces(request: Request) -> Pattern:
    """Return a pattern as it lies in the other panels, on its board, with this one's pieces."""
    scene, world = request.scene, request.scene.world
    base = load_pattern(request._replace(scene=scene._replace(place=())), to_run=True)
    base.check_has_rule("place")
    rule = split_rule(world.rule)[0] if world.rule else base.rule.spelling
    settled = WorldOptions(
        rule=f"{rule}:{base.board}" if base.board else world.rule,
        **{name: getattr(world, name) for name in ("seed", "density", "engine", "max_world")},
    )
    request = request._replace(pattern=Setting(base), scene=scene._replace(world=settled))
    joined = load_pattern(request, to_run=True)
    used = base.options_used | joined.options_used
    return replace(joined, credits=base.credits, options_used=used)


def _identity_of(request: Request) -> object:
    """Return what is equal for two panels of one pattern, whatever their rules or added pieces."""
    if not request.pattern:
        return request.scene.place[0].origin
    source, origin, _ = request.pattern
    is_named = isinstance(source, str | os.PathLike)
    return (origin.folder, os.fspath(source)) if is_named else id(source)


def _captions(
    requests: Sequence[Request], patterns: Sequence[Pattern], are_of_one_pattern: bool
) -> list[str]:
    """Return each panel's own caption, or else its name and the keys that set it apart."""
    tables = [{key: setting.written for key, setting in each.own.items()} for each in requests]
    keys = {key for table in tables for key in table} - _NEVER_NAMED
    if len(tables) > 1:
        keys = {key for key in keys if len({str(table.get(key)) for table in tables}) > 1}
    are_named = not (are_of_one_pattern and keys)
    captions = []
    for request, table, pattern in zip(requests, tables, patterns, strict=True):
        differing = [key for key in table if key in keys]
        shown = [key for key in differing if key in _ALWAYS_NAMED]
        if not (shown or are_named):  # nothing but its look tells it apart
            shown = differing
        words = [_in_words(key, table[key]) for key in shown]
        if are_named and "pattern" in table:
            words.insert(0, _EXTENSION.sub("", pattern.credits.name))
        if "rule" in keys and "rule" not in table and (are_named or not shown):
            words.append(pattern.rule_text)
        chosen = values.text(", ".join(filter(None, words)))
        captions.append(request.own["caption"].value if "caption" in table else chosen)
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
