"""Writing one generation of a pattern as a pattern file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.jobs.loading import Loaded, load_with_marks
from golrec.jobs.request import request_for
from golrec.jobs.unused import note_unused
from golrec.life import marked_life
from golrec.life.rules.finding import find_rule
from golrec.life.rules.rule import AnyRule
from golrec.util import files, limits
from golrec.util.errors import InputError, warn

_WITH_STATES = (".rle", ".mc")


def load_at_start(source: Any, given: Mapping[str, Any], marks: bool = True) -> Loaded:
    """A scene's own `start` belongs to its animation, and not to its pattern."""
    request = request_for(source, given)
    start = request.scene.time.start if "start" in request.scene.given else None
    pattern = load_with_marks(request, to_run=bool(start))
    note_unused(request.scene, pattern, None)
    state = pattern.state if marks else marked_life.simplest(pattern.state)
    return pattern._replace(state=state if start is None else marked_life.advanced(state, start))


def convert(source: str, target: Path, given: Mapping[str, Any]) -> None:
    _extension_of(target)
    files.check_targets([(target, False)], [Path(source)] if source != "-" else [])
    pattern = load_at_start(source, given)
    files.check_targets([(target, False)], pattern.files)
    save(pattern, target)


def save(pattern: Loaded, target: Path) -> None:
    extension = _extension_of(target)
    files.check_targets([(target, False)])
    state = pattern.state
    if extension not in _WITH_STATES and marked_life.has_marks(state):
        if (state.body.cells().states > 1).any():
            warn(f"{target.suffix} cannot hold LifeHistory's marks and history; .rle keeps them")
        pattern = pattern._replace(state=marked_life.run_as_life(state))
    text = formats.write(pattern.document(), extension)
    if target != files.STDOUT and not _is_found_from(target.parent, pattern.state.rule):
        warn(f"{target} only names its rule: put {state.rule.spelling}.rule beside it")
    if len(text) > limits.FILE_BYTES:
        warn(f"{target} is past the {limits.FILE_BYTES:,} bytes that golrec itself will read")
    files.write_text(target, text)


def _is_found_from(folder: Path, rule: AnyRule) -> bool:
    with suppress(InputError):
        return find_rule(rule.spelling, [folder], marks=True) == rule
    return False


def _extension_of(target: Path) -> str:
    extension = ".rle" if target == files.STDOUT else target.suffix.lower()
    if extension not in formats.WRITERS:
        known = ", ".join(formats.WRITERS)
        raise InputError(f"the extension of {target} names no pattern format; use one of {known}")
    return extension
