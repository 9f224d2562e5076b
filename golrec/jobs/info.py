"""Patterns and themes in words, for `golrec info` and `golrec list`."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from golrec import formats
from golrec.analysis.findings import Findings
from golrec.analysis.survey import survey
from golrec.formats.library import built_in
from golrec.jobs.convert import load_at_start
from golrec.jobs.loading import Loaded
from golrec.life.marked_life import as_life
from golrec.life.quadtree import aligned
from golrec.life.world import World
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.themes import THEMES
from golrec.util.geometry import Box, ceil_div

_PREVIEW = 64, 16  # columns and rows
_MOST_COMMENTS = 40


@dataclass(frozen=True)
class Description:
    pattern: Loaded
    findings: Findings

    def facts(self) -> dict[str, Any]:
        state, credits = self.pattern.state, self.pattern.credits
        return {
            "name": credits.name or None,
            "author": credits.author or None,
            "comments": credits.comments,
            "format": self.pattern.format,
            "rule": state.rule_text,
            "generation": state.generation,
            "population": state.body.population,
            "bbox": state.body.bounds(),
            "kind": self.findings.kind and self.findings.kind.value,
            "period": self.findings.period,
            "velocity": self.findings.velocity,
        }

    def text(self, with_preview: bool) -> str:
        state, credits, box = (
            self.pattern.state,
            self.pattern.credits,
            self.pattern.state.body.bounds(),
        )
        rows = [
            ("Name", credits.name),
            ("Author", credits.author),
            ("Format", self.pattern.format),
            ("Rule", state.rule_text),
            ("Generation", str(state.generation)),
            ("Population", str(state.body.population)),
            ("Size", f"{box.width}x{box.height} at ({box.x}, {box.y})" if box else ""),
            ("Kind", self.findings.words(state.generation)),
            ("Period", str(self.findings.period or "")),
        ]
        comments = [comment for comment in credits.comments if comment]
        if len(comments) > _MOST_COMMENTS:
            comments[_MOST_COMMENTS:] = ["(and more: --json has them all)"]
        rows += [("" if number else "Comments", line) for number, line in enumerate(comments)]
        lines = [f"{label:<12}{value}" for label, value in rows if value]
        return "\n".join([*lines, "", *self._preview(box)] if with_preview and box else lines)

    def _preview(self, box: Box) -> list[str]:
        for name in ("half", "braille") if "utf" in sys.stdout.encoding.lower() else ("ascii",):
            glyphs = GLYPH_SETS[name]
            across, down = glyphs.dots_in(*_PREVIEW)
            zoom = max(ceil_div(box.width, across), ceil_div(box.height, down))
            if zoom == 1:
                break
        zoom = 1 << (zoom - 1).bit_length()
        view = aligned(box, zoom)
        view = view._replace(
            width=ceil_div(view.width, 2 * zoom) * 2 * zoom,
            height=ceil_div(view.height, 4 * zoom) * 4 * zoom,
        )
        dots = (World(self.pattern.state).density(view, zoom) > 0).view("u1")
        rows = ["".join(map(chr, row)).rstrip() for row in glyphs.draw(dots).characters.tolist()]
        return "\n".join(rows).rstrip().split("\n")


def describe(source: Any, given: Mapping[str, Any], search: int | None) -> Description:
    pattern = load_at_start(source, given, marks=False)
    state, findings = pattern.state, Findings()
    if search != 0:
        findings = survey(state) if search is None else survey(state, search, math.inf)
    return Description(replace(pattern, state=as_life(state)), findings)


def pattern_list() -> str:
    rows = {}
    for name, path in built_in().items():
        credits = formats.read_text(path.read_text(encoding="utf-8")).credits
        rows[name] = credits.comments[0] + (f" ({credits.author})" if credits.author else "")
    return _two_columns(rows)


def theme_list() -> str:
    return _two_columns({name: theme.about for name, theme in THEMES.items()})


def _two_columns(rows: Mapping[str, str]) -> str:
    width = max(map(len, rows)) + 2
    return "\n".join(f"{name:<{width}}{words}" for name, words in rows.items())
