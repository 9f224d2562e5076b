"""Writing one generation of a pattern as a pattern file."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.formats.document import Document
from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.jobs.sources import FRAMES
from golrec.jobs.unused import note_unused
from golrec.life import lifehistory
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import find_rule
from golrec.life.rules.rule import Rule
from golrec.life.world import run_to
from golrec.scene.content import Content
from golrec.util import files, limits
from golrec.util.errors import InputError, warn

_WITH_STATES = (".rle", ".mc")
_RULE_READ_BY_GOLLY = (".rle", ".mc", ".lif")
_GOLLYS_LONGEST_RULE = 1999  # characters


def load_at_start(source: Any, given: Mapping[str, Any], keep_history: bool = True) -> Pattern:
    """Return a pattern at `--start`. A scene's own `start` belongs to its animation."""
    request = request_for(source, given)
    start = request.scene.time.start
    if start is not None and "start" not in request.scene.given:
        warn(f"the scene's start is only for its animation; --start {start} goes there")
        start = None
    pattern = load_pattern(request, to_run=bool(start))
    note_unused(Content.plain(pattern, request.scene), None)
    if start is not None:
        pattern.check_is_shown(start)
    pattern = pattern if keep_history else lifehistory.simplest(pattern)
    return pattern if start is None else run_to(pattern, start)


def convert(source: str, target: Path, given: Mapping[str, Any]) -> None:
    _extension_of(target)
    is_a_file = source != "-" and os.path.exists(source)
    files.check_targets([(target, False)], [Path(source)] if is_a_file else [])
    if source == f"{FRAMES}-":
        given = {**given, "ticks": 1}  # which ends a pipe that is endless
    pattern = load_at_start(source, given)
    files.check_targets([(target, False)], pattern.files)
    save(pattern, target)


def with_a_rule(pattern: Pattern) -> Pattern:
    """Return a clip's frame in some rule that has enough states, since a file needs one."""
    if not pattern.clip:
        return pattern
    states, values = pattern.clip.states, pattern.clip.values
    if states > 2 and any(value.key != str(state) for state, value in enumerate(values)):
        warn(f"a pattern file numbers the clip's values from 0 to {states - 1}")
    return replace(pattern, rule=find_rule("Life" if states == 2 else f"B/S/C{states}"), format="")


def save(pattern: Pattern, target: Path) -> None:
    extension = _extension_of(target)
    files.check_targets([(target, False)])
    pattern = with_a_rule(pattern)
    if extension not in _WITH_STATES:
        pattern = lifehistory.saved_as_life(pattern, target.suffix)
    text = formats.write(Document.of(pattern), extension)
    rule = pattern.rule
    if getattr(rule, "text", ""):
        if extension != ".rle":
            warn(f"{target} only names its rule, {rule.spelling}; .rle holds the rule itself")
    elif target != files.STDOUT and not _is_found_from(target.parent, rule):
        warn(f"{target} only names its rule: put {rule.spelling}.rule beside it")
    if extension in _RULE_READ_BY_GOLLY:
        _warn_of_what_golly_refuses(pattern)
    if len(text) > limits.FILE_BYTES:
        warn(f"{target} is past the {limits.FILE_BYTES:,} bytes that golrec itself will read")
    files.write_text(target, text)


def _warn_of_what_golly_refuses(pattern: Pattern) -> None:
    rule, board = pattern.rule, pattern.board
    if rule.has_annotations and rule.births_from_nothing:
        warn("Golly refuses B0 with History or Super")
    if re.match(r"R\d+,C", rule.spelling):  # Larger than Life
        if rule.states > 2 and rule.births_from_nothing:
            warn("Golly refuses B0 in Larger than Life with more than two states")
        if board and not re.fullmatch(r"[PT][1-9]\d*,[1-9]\d*", str(board)):
            warn(
                f"Golly has no board :{board} in Larger than Life, "
                "only finite planes and plain tori"
            )
    if (length := len(pattern.rule_text)) > _GOLLYS_LONGEST_RULE:
        warn(f"Golly refuses a rule of {length:,} characters; it takes {_GOLLYS_LONGEST_RULE:,}")


def _is_found_from(folder: Path, rule: Rule) -> bool:
    with suppress(InputError):
        return rule.has_annotations or find_rule(rule.spelling, [folder]) == rule
    return False


def _extension_of(target: Path) -> str:
    extension = ".rle" if target == files.STDOUT else target.suffix.lower()
    if extension not in formats.WRITERS:
        known = ", ".join(formats.WRITERS)
        raise InputError(
            f"the extension of {target} names no pattern format; use one of {known}, "
            "or golrec export for a picture"
        )
    return extension
