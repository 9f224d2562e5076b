"""The `golrec` fence, for Python-Markdown and so for MkDocs, Material and Zensical.

A fence first becomes a word that no other extension will touch. Only the finished HTML tells
whether that word stands in the text, or in indented code or a comment.
"""

import logging
import os
import re
import sys
from html import escape
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from golrec.ext import STYLESHEET
from golrec.ext.fences import Fence, fences_in
from golrec.ext.pages import notes_on_watching, page_of
from golrec.util.errors import GolrecError, InputError

_AFTER_SNIPPETS = 31.5  # and ahead of every step of SuperFences
_AFTER_RAW_HTML = 5
_CACHE = ".cache/golrec"
# Under this name MkDocs counts a warning against a strict build. Elsewhere it is just a name.
_log = logging.getLogger("mkdocs.extensions.golrec")


class _Marker(Preprocessor):
    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.word = f"golrec{os.urandom(8).hex()}x"
        self.fences: list[Fence] = []

    def run(self, lines: list[str]) -> list[str]:
        lines = [line.removesuffix("\r") for line in lines]
        self.fences = list(fences_in(lines))
        for number, fence in reversed(list(enumerate(self.fences))):
            marked = f"{fence.margin}{self.word}{number}x"
            lines[fence.start : fence.end] = [marked] if fence.margin else ["", marked, ""]
        return lines


class _Renderer(Postprocessor):
    def __init__(self, md: Markdown, marker: _Marker, defaults: dict[str, Any]) -> None:
        super().__init__(md)
        self._marker, self._defaults = marker, defaults

    def run(self, text: str) -> str:
        word, fences = self._marker.word, self._marker.fences
        if word not in text:
            return text
        marked = re.compile(rf"{word}(\d+)x")

        def as_code(quoted: re.Match[str]) -> str:
            return marked.sub(lambda found: escape(fences[int(found[1])].source), quoted[0])

        text = re.sub(r"(?s)<pre\b.*?</pre>|<!--.*?-->", as_code, text)
        parts = marked.split(re.sub(rf"<p>({marked.pattern})</p>", r"\1", text))
        for count, place in enumerate(range(1, len(parts), 2), 1):
            parts[place] = self._html(fences[int(parts[place])], count)
        return "".join(parts)

    def _html(self, fence: Fence, number: int) -> str:
        # Imported here, so that a site without fences does not wait for numpy.
        from golrec.ext.markup import data_uri, html_of
        from golrec.jobs.figures import Site, figure_of, project_of, settings_in

        page = page_of(self.md)
        project = project_of(page.home)
        site = Site(page.home.resolve(), project, project / _CACHE, self._defaults)
        place = f"{page.name}: golrec fence {number}".removeprefix(": ")
        # A link, as a site's search would index the text of a <style>.
        sheet = f'<link rel="stylesheet" href="{data_uri("text/css", STYLESHEET.read_bytes())}">'
        try:
            if fence.fault:
                raise InputError(fence.fault)
            figure = figure_of(settings_in(fence.body), page.folder, site)
        except GolrecError as error:
            if page.stops_at_faults:
                sys.tracebacklimit = 0  # it ends here, and would print two tracebacks
                raise InputError(f"{place}: {error}") from None
            _log.warning("%s: %s", place, error)
            markup = f'<div class="golrec"><b>golrec: {escape(str(error))}</b></div>'
        else:
            for note in (*figure.notes, *notes_on_watching(page, figure.inputs)):
                _log.log(page.note_level, "%s: %s", place, note)
            markup = html_of(figure)
        return sheet * (number == 1) + markup


class GolrecExtension(Extension):
    def __init__(self, **defaults: Any) -> None:
        super().__init__()
        self._defaults = defaults

    def extendMarkdown(self, md: Markdown) -> None:
        marker = _Marker(md)
        md.preprocessors.register(marker, "golrec", _AFTER_SNIPPETS)
        md.postprocessors.register(_Renderer(md, marker, self._defaults), "golrec", _AFTER_RAW_HTML)
