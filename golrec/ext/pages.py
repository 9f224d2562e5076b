"""Which page Python-Markdown is converting, and the ways of the site generator that asked."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from markdown import Markdown


class Page(NamedTuple):
    name: str
    folder: Path
    home: Path  # the folder of the site's configuration
    note_level: int = logging.WARNING  # the lowest that is shown and fails no build
    stops_at_faults: bool = False
    watched: set[Path] | None = None  # where only changes to these files are noticed


def page_of(md: Markdown) -> Page:
    """Markdown knows nothing of files, but each generator leaves a processor there that does."""
    if "relpath" in md.treeprocessors:
        mkdocs = md.treeprocessors["relpath"]
        file, config = mkdocs.file, mkdocs.config
        path = Path(config.docs_dir, file.src_uri) if file.generated_by else Path(file.abs_src_path)
        home = Path(config.config_file_path or "").parent
        return Page(file.src_uri, path.parent, home, logging.INFO)
    if "rendering_context" in md.preprocessors:
        zensical = md.preprocessors["rendering_context"]
        name, home = zensical.page.path, Path(zensical.config["root_dir"])
        # Zensical counts no warnings of extensions, and would keep the faulty page in its cache.
        stops = "serve" not in sys.argv
        watched = {Path(path) for path, _ in zensical.config.get("watched_files", ())}
        folder = (home / zensical.config["docs_dir"] / name).parent
        return Page(name, folder, home, stops_at_faults=stops, watched=watched)
    return Page("", Path.cwd(), Path.cwd())


def notes_on_watching(page: Page, inputs: list[Path]) -> Iterator[str]:
    for path in inputs:
        if page.watched is not None and path.resolve() not in page.watched:
            yield f"Zensical will miss changes to {path.name}; list its folder under watch"
