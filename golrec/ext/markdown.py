"""The `golrec` fence, for Python-Markdown and so for MkDocs, Material and Zensical.

A fence first becomes a word that no other extension will touch. Only the finished HTML tells
whether that word stands in the text, or in indented code or a comment.
"""

import logging
import os
import re
import sys
from collections.abc import Iterator
from html import escape
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from golrec.ext import STYLESHEET, mkdocs_serve
from golrec.util.errors import GolrecError, InputError

# Finding golrec's fences in Markdown, as Python-Markdown and SuperFences find theirs.

_TAB = 4  # columns
_OPENING = re.compile(
    r"(?P<margin>[ \t>]*(?:(?:[-*+]|\d+\.) +)?)(?P<delimiter>`{3,}(?=[^`]*$)|~{3,}) *(?P<label>.*)"
)
_OUR_LABEL = re.compile(r"(?:golrec|\{ *\.golrec(?: *\})?)(?![\w-])(?P<rest>.*)")


class _Fence(NamedTuple):
    """A `golrec` fence in a page."""

    start: int  # the number of its first line, from 0
    end: int  # and of the line after its last
    margin: str  # what comes before it in a list, an admonition or a quotation
    source: str  # all of it, without the margin
    body: str
    mistake: str  # what is wrong with the fence itself


def _fences_in(lines: list[str]) -> Iterator[_Fence]:
    """Yield golrec's fences, but not those that are quoted within another."""
    end = 0
    for start, line in enumerate(lines):
        if start < end or not (opening := _OPENING.match(line)):
            continue
        margin, delimiter, label = opening.groups()
        body = _body(lines[start + 1 :], margin, delimiter)
        source, mistake = [line.removeprefix(margin)], ""
        if body is None:
            mistake = f"it is not closed by a {delimiter} that is indented as it is"
        else:
            source += [*body, delimiter]
        end = start + len(source)
        if ours := _OUR_LABEL.match(label):
            if ours["rest"].strip():
                mistake = "nothing may follow golrec on its first line; put it inside the fence"
            yield _Fence(start, end, margin, "\n".join(source), "\n".join(body or ()), mistake)


def _body(lines: list[str], margin: str, delimiter: str) -> list[str] | None:
    """Return the lines up to the closing delimiter, without the margin; None if there is none."""
    indent = re.sub(r"[^>]", " ", margin.expandtabs(_TAB))  # a list's bullet is not repeated
    body: list[str] = []
    for line in lines:
        if indent:
            line = re.sub(r"^[ \t>]+", lambda found: found[0].expandtabs(_TAB), line)
        is_blank = indent.startswith(line.rstrip())
        if not (is_blank or line.startswith(indent)):
            break
        if line[len(indent) :].rstrip() == delimiter:
            return body
        body.append(line[len(indent) :])
    return None


# Which page Python-Markdown is converting, and the ways of the site generator that asked.


class _Page(NamedTuple):
    """The page that is being converted, and the ways of its site generator."""

    name: str
    folder: Path
    home: Path  # the folder of the site's configuration
    note_level: int = logging.WARNING  # the lowest that is shown and fails no build
    stops_at_mistakes: bool = False
    watched: set[Path] | None = None  # where only changes to these files are noticed


def _page_of(md: Markdown) -> _Page:
    """Return the page. Markdown knows no files, but each generator leaves a processor that does."""
    if "relpath" in md.treeprocessors:
        mkdocs = md.treeprocessors["relpath"]
        file, config = mkdocs.file, mkdocs.config
        path = Path(config.docs_dir, file.src_uri) if file.generated_by else Path(file.abs_src_path)
        home = Path(config.config_file_path or "").parent
        return _Page(file.src_uri, path.parent, home, note_level=logging.INFO)
    if "rendering_context" in md.preprocessors:
        zensical = md.preprocessors["rendering_context"]
        name, home = zensical.page.path, Path(zensical.config["root_dir"])
        # Zensical counts no warnings of extensions, and would keep the faulty page in its cache.
        stops = "serve" not in sys.argv
        watched = {Path(path) for path, _ in zensical.config.get("watched_files", ())}
        folder = (home / zensical.config["docs_dir"] / name).parent
        return _Page(name, folder, home, stops_at_mistakes=stops, watched=watched)
    return _Page("", Path.cwd(), Path.cwd())


# The extension itself.

_AFTER_SNIPPETS = 31.5  # and ahead of every step of SuperFences
_AFTER_RAW_HTML = 5
_CACHE = ".cache/golrec"
# Under this name MkDocs counts a warning against a strict build. Elsewhere it is just a name.
_log = logging.getLogger("mkdocs.extensions.golrec")


class _FenceHider(Preprocessor):
    """The step that replaces each fence with a placeholder."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.word = f"golrec{os.urandom(8).hex()}x"
        self.fences: list[_Fence] = []

    def run(self, lines: list[str]) -> list[str]:
        lines = [line.removesuffix("\r") for line in lines]
        self.fences = list(_fences_in(lines))
        for number, fence in reversed(list(enumerate(self.fences))):
            placeholder = f"{fence.margin}{self.word}{number}x"
            gap = [] if fence.margin else [""]  # makes it a paragraph, but would end a quotation
            lines[fence.start : fence.end] = [*gap, placeholder, *gap]
        return lines


class _FenceRenderer(Postprocessor):
    """The step that replaces each placeholder with its animation."""

    def __init__(self, md: Markdown, hider: _FenceHider, defaults: dict[str, Any]) -> None:
        super().__init__(md)
        self._hider, self._defaults = hider, defaults

    def run(self, text: str) -> str:
        word, fences = self._hider.word, self._hider.fences
        if "relpath" in self.md.treeprocessors:  # a page may get its first fence later
            mkdocs_serve.watch_when_serving(self.md.treeprocessors["relpath"].config)
        if word not in text:
            return text
        placeholder = re.compile(rf"{word}(\d+)x")

        def as_code(quoted: re.Match[str]) -> str:
            return placeholder.sub(lambda found: escape(fences[int(found[1])].source), quoted[0])

        text = re.sub(r"(?s)<pre\b.*?</pre>|<!--.*?-->", as_code, text)
        text = re.sub(rf"<p>({placeholder.pattern})</p>", r"\1", text)
        numbers = count(1)
        return placeholder.sub(lambda found: self._html(fences[int(found[1])], next(numbers)), text)

    def _html(self, fence: _Fence, number: int) -> str:
        # Imported here, so that a site without fences does not wait for numpy.
        from golrec.ext import animations

        page = _page_of(self.md)
        project = animations.project_of(page.home)
        site = animations.Site(page.home.resolve(), project, project / _CACHE, self._defaults)
        place = f"{page.name}: golrec fence {number}".removeprefix(": ")
        try:
            if fence.mistake:
                raise InputError(fence.mistake)
            with mkdocs_serve.dependencies.recording():
                settings = animations.settings_in(fence.body)
                animation = animations.animation_for(settings, page.folder, site)
        except GolrecError as error:
            cause = site.worded(str(error))
            if page.stops_at_mistakes:
                sys.tracebacklimit = 0  # it ends here, and would print two tracebacks
                raise InputError(f"{place}: {cause}") from None
            _log.warning("%s: %s", place, cause)
            markup = f"<b>golrec: {escape(cause)}</b>"
        else:
            for path in animation.inputs:
                if page.watched is not None and path.resolve() not in page.watched:
                    note = f"Zensical will miss changes to {path.name}; list its folder under watch"
                    animation.notes.append(note)
            for note in animation.notes:
                _log.log(page.note_level, "%s: %s", place, note)
            markup = animations.html_of(animation)
        markup = f'<div class="golrec">{markup}</div>'
        if number == 1:  # a link, as a site's search would index the text of a <style>
            stylesheet = animations.data_uri("text/css", STYLESHEET.read_bytes())
            return f'<link rel="stylesheet" href="{stylesheet}">{markup}'
        return markup


class GolrecExtension(Extension):
    """The extension that Python-Markdown loads."""

    def __init__(self, **defaults: Any) -> None:
        super().__init__()
        self._defaults = defaults

    def extendMarkdown(self, md: Markdown) -> None:
        hider = _FenceHider(md)
        renderer = _FenceRenderer(md, hider, self._defaults)
        md.preprocessors.register(hider, "golrec", _AFTER_SNIPPETS)
        md.postprocessors.register(renderer, "golrec", _AFTER_RAW_HTML)
