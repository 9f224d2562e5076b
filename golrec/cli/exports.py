"""From the arguments of `golrec export` to its figures, and the files that each one gets."""

import filecmp
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from golrec.cli.messages import long_job
from golrec.cli.parameters import fetched
from golrec.exporters import FORMATS, Output
from golrec.formats.library import built_in
from golrec.jobs.export import export
from golrec.jobs.naming import has_placeholder, name_of, named_after, patterns_matching
from golrec.jobs.outputs import check_outputs, inputs_of
from golrec.jobs.panels import load_content
from golrec.jobs.report import Report
from golrec.jobs.request import figure_request
from golrec.jobs.sources import FRAMES, is_address, is_pattern
from golrec.scene.content import Content
from golrec.scene.settings import panel_table
from golrec.util import files
from golrec.util.errors import InputError, error_context, speaking_of
from golrec.util.text import excerpt

_LONGEST_NAME = 60  # characters, of a file that golrec names


def figure_arguments(
    patterns: Sequence[str], panels: Sequence[str], given: Mapping[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    """Return the PATTERN if there is just one, and the options with the panels among them."""
    if not (patterns or panels):
        raise InputError("name a PATTERN, such as gosper, random or mine.rle; see golrec list")
    tables, options = [*map(panel_table, panels)], dict(given)
    for table in tables:
        if "pattern" in table:
            table["pattern"] = fetched(table["pattern"])
    if len(patterns) > 1:
        if any("pattern" in table for table in tables):
            raise InputError("give several PATTERNs or --panel pattern=..., not both")
        if len(tables) > 1 and not given["strip"]:  # a row for each pattern
            options["across"] = given["across"] or len(tables)
        tables = [{"pattern": name, **table} for name in patterns for table in tables or [{}]]
    return patterns[0] if len(patterns) == 1 else None, options | {"panel": tables or None}


def export_all(
    words: Sequence[str], panels: Sequence[str], outputs: Sequence[Output], given: Mapping[str, Any]
) -> Iterator[Report]:
    """Export one figure, or with {name} one for each PATTERN. Yield a report as each is done."""
    _check_not_outputs(words[1:], has_outputs=bool(outputs))
    patterns = [pattern for word in words for pattern in patterns_matching(word, Path())]
    _check_not_one_name(patterns)
    if len(patterns) > 1 and any("{name}" in str(output.path) for output in outputs):
        yield from _export_each(patterns, panels, outputs, given)
        return
    source, options = figure_arguments(patterns, panels, given)
    with long_job():
        content = load_content(figure_request(source, options))
        if not outputs:
            name = "-".join(name_of(pattern, content) for pattern in patterns) or "panels"
            report = _naming_its_files(_export_to_a_new_file(content, name[:_LONGEST_NAME]))
        elif any(map(has_placeholder, outputs)):
            report = _naming_its_files(export(content, named_after(source, content, outputs))[0])
        else:
            report, _ = export(content, outputs)
    yield report


def _check_not_outputs(patterns: Sequence[str], has_outputs: bool) -> None:
    """Refuse a PATTERN that seems to have lost its `-o`. A picture that exists may be either."""
    extensions = {format.extension for format in FORMATS.values() if format.extension}
    for name in patterns:
        is_marked = name.startswith(FRAMES) or is_address(name) or "*" in name
        is_a_picture = is_marked or (has_outputs and os.path.exists(name))
        if Path(name).suffix.lower() in extensions and not is_a_picture:
            raise InputError(f"{name} looks like an output, and not a PATTERN; write -o {name}")


def _check_not_one_name(words: Sequence[str]) -> None:
    """Refuse several words that seem to be one PATTERN which has lost its quotes."""
    whole = " ".join(words)
    may_be_one = len(words) > 1 and (built_in(whole) or whole.startswith("text:"))
    if may_be_one and not all(map(is_pattern, words)):
        raise InputError(f"a PATTERN with spaces needs quotes: {excerpt(whole, 200)}")


def _export_each(
    patterns: Sequence[str],
    panels: Sequence[str],
    templates: Sequence[Output],
    given: Mapping[str, Any],
) -> Iterator[Report]:
    """Export each pattern by itself, once all are loaded and no two would write one file."""
    jobs, writers = [], dict[Path, str]()
    for pattern in dict.fromkeys(patterns):
        with long_job(), speaking_of(pattern):
            content = load_content(figure_request(*figure_arguments([pattern], panels, given)))
        outputs = named_after(pattern, content, templates)
        with error_context(pattern):
            check_outputs(content, outputs)
        for _, path in outputs:
            if (first := writers.setdefault(path, pattern)) != pattern:
                raise InputError(f"{first} and {pattern} would both be written to {path}")
        jobs.append((pattern, content, outputs))
    files.check_targets(
        [(output.path, output.is_folder) for _, _, outputs in jobs for output in outputs],
        [path for _, content, _ in jobs for path in inputs_of(content)],
    )
    for pattern, content, outputs in jobs:
        with long_job(), speaking_of(pattern), error_context(pattern):
            report, _ = export(content, outputs)
        yield _naming_its_files(report)


def _export_to_a_new_file(content: Content, name: str) -> Report:
    """Write NAME.gif, or else NAME-2.gif and so on. A file that has the same bytes will do."""
    *earlier, path = _claim_a_name(name)
    try:
        report, _ = export(content, [Output("gif", path)])
    except BaseException:
        path.unlink()
        raise
    for other in earlier:
        if os.access(other, os.R_OK) and filecmp.cmp(other, path, shallow=False):
            path.unlink()
            return replace(report, outputs=[report.outputs[0] | {"path": str(other)}])
    return report


def _claim_a_name(name: str) -> list[Path]:
    """Make an empty GIF, so that no other export takes its name. Return all that were tried."""
    tried = []
    for number in count(1):
        tried.append(Path(f"{name}-{number}.gif" if number > 1 else f"{name}.gif"))
        failure, advice = f"cannot write {tried[-1]}", "; name an output with -o"
        with files.failing_as(failure, advice), suppress(FileExistsError):
            tried[-1].touch(exist_ok=False)
            break
    return tried


def _naming_its_files(report: Report) -> Report:
    paths = ", ".join(output["path"] for output in report.outputs)
    return replace(report, summary=f"Wrote {paths} ({report.summary})")
