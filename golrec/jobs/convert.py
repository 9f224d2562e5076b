"""Writing one generation of a pattern as a pattern file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.formats.document import Document
from golrec.jobs.load import load_keeping_history
from golrec.jobs.request import request_for
from golrec.jobs.unused import note_unused
from golrec.life import lifehistory
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import find_rule
from golrec.life.rules.rule import Rule
from golrec.scene.content import Content
from golrec.util import files, limits
from golrec.util.errors import InputError, warn

_WITH_STATES = (".rle", ".mc")


def load_at_start(source: Any, given: Mapping[str, Any], keep_history: bool = True) -> Pattern:
    """Return a pattern at `--start`. A scene's own `start` belongs to its animation."""
    request = request_for(source, given)
    start = request.scene.time.start if "start" in request.scene.given else None
    pattern = load_keeping_history(request, to_run=bool(start))
    note_unused(Content.plain(pattern, request.scene), None)
    pattern = pattern if keep_history else lifehistory.simplest(pattern)
    return pattern if start is None else lifehistory.advanced(pattern, start)


def convert(source: str, target: Path, given: Mapping[str, Any]) -> None:
    _extension_of(target)
    files.check_targets([(target, False)], [Path(source)] if source != "-" else [])
    pattern = load_at_start(source, given)
    files.check_targets([(target, False)], pattern.files)
    save(pattern, target)


def save(pattern: Pattern, target: Path) -> None:
    extension = _extension_of(target)
    files.check_targets([(target, False)])
    if extension not in _WITH_STATES:
        pattern = lifehistory.saved_as_life(pattern, target.suffix)
    text = formats.write(Document.of(pattern), extension)
    if target != files.STDOUT and not _is_found_from(target.parent, pattern.rule):
        warn(f"{target} only names its rule: put {pattern.rule.spelling}.rule beside it")
    if len(text) > limits.FILE_BYTES:
        warn(f"{target} is past the {limits.FILE_BYTES:,} bytes that golrec itself will read")
    files.write_text(target, text)


def _is_found_from(folder: Path, rule: Rule) -> bool:
    with suppress(InputError):
        return lifehistory.is_named(rule.spelling) or find_rule(rule.spelling, [folder]) == rule
    return False


def _extension_of(target: Path) -> str:
    extension = ".rle" if target == files.STDOUT else target.suffix.lower()
    if extension not in formats.WRITERS:
        known = ", ".join(formats.WRITERS)
        raise InputError(f"the extension of {target} names no pattern format; use one of {known}")
    return extension
