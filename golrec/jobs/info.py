"""What a pattern is, as data and in words."""

import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from golrec.analysis.findings import Findings
from golrec.jobs.convert import load_at_start
from golrec.life.lifehistory import as_life
from golrec.life.pattern import Pattern
from golrec.life.quadtree import aligned
from golrec.life.world import World
from golrec.util.errors import InputError, WorldTooLargeError
from golrec.util.geometry import Box, ceil_div
from golrec.util.tables import Table

_MOST_COMMENTS = 40
_THUMBNAIL_SIZE = 64, 16  # columns and rows


class Description(NamedTuple):
    """A pattern and what was found out about it."""

    pattern: Pattern
    findings: Findings
    objects: tuple[tuple[str, str], ...] = ()  # rows of the text, on what it is made of
    object_name: str | None = None  # if it is one object, and that has a name

    def facts(self) -> dict[str, Any]:
        pattern, credits = self.pattern, self.pattern.credits
        clip = pattern.clip
        facts = {
            "name": credits.name or self.object_name,
            "author": credits.author or None,
            "comments": credits.comments,
            "format": self.pattern.format,
            "rule": pattern.rule_text,
            "generation": pattern.generation,
            "population": pattern.body.population,
            "bbox": pattern.body.bounds(),
            "kind": self.findings.kind and self.findings.kind.value,
            "period": self.findings.period,
            "velocity": self.findings.velocity,
        }
        if clip:
            facts |= {"kind": "clip", "rule": None, "period": clip.period, "frames": clip.frames}
        return facts

    def table(self) -> Table:
        pattern, credits = self.pattern, self.pattern.credits
        box = pattern.body.bounds()
        rows = [
            ("Name", credits.name),
            ("Author", credits.author),
            ("Format", self.pattern.format),
            ("Rule", pattern.rule_text),
            ("Generation", str(pattern.generation)),
            ("Population", str(pattern.body.population)),
            ("Size", f"{box.width}x{box.height} at ({box.x}, {box.y})" if box else ""),
            ("Kind", self.findings.words(pattern.generation)),
            ("Period", str(self.findings.period or "")),
            *self.objects,
        ]
        if clip := pattern.clip:
            rows = [row for row in rows if row[0] not in ("Format", "Rule", "Kind")]
            values = ", ".join(repr(each.key) for each in clip.values if each.key)
            if clip.is_ramp or clip.keeps_colors:
                values = "colours" if clip.keeps_colors else "shades of a ramp"
            rows += [
                ("Kind", "clip"),
                ("Frames", f"{clip.frames:,}, of {clip.view.width}x{clip.view.height}"),
                ("Values", values),
            ]
        comments = [comment for comment in credits.comments if comment]
        if len(comments) > _MOST_COMMENTS:
            comments[_MOST_COMMENTS:] = ["(and more: --json has them all)"]
        rows += zip_longest(["Comments"], comments, fillvalue="")
        return Table([(label, value) for label, value in rows if value])

    def text(self, with_thumbnail: bool) -> str:
        box = self.pattern.body.bounds()
        thumbnail = _thumbnail(self.pattern, box) if with_thumbnail and box else ""
        return self.table()._replace(below=thumbnail).text()


def describe(source: Any, given: Mapping[str, Any], search: int | None) -> Description:
    pattern = load_at_start(source, given, keep_history=False)
    if search == 0 or pattern.clip:
        return Description(as_life(pattern), Findings())
    from golrec.analysis.survey import survey
    from golrec.jobs.census import objects_in_words

    findings = survey(pattern) if search is None else survey(pattern, search, math.inf)
    # Its rule or its size may allow no census.
    with suppress(InputError, WorldTooLargeError):
        return Description(as_life(pattern), findings, *objects_in_words(pattern, findings))
    return Description(as_life(pattern), findings)


def _thumbnail(pattern: Pattern, box: Box) -> str:
    from golrec.render.text.glyphs import GLYPH_SETS

    for name in ("half", "braille") if "utf" in sys.stdout.encoding.lower() else ("ascii",):
        glyphs = GLYPH_SETS[name]
        across, down = glyphs.dots_in(*_THUMBNAIL_SIZE)
        zoom = max(ceil_div(box.width, across), ceil_div(box.height, down))
        if zoom == 1:
            break
    zoom = 2 ** (zoom - 1).bit_length()
    view = aligned(box, zoom)
    view = view._replace(  # to whole characters, of which the largest have 2x4 dots
        width=ceil_div(view.width, 2 * zoom) * 2 * zoom,
        height=ceil_div(view.height, 4 * zoom) * 4 * zoom,
    )
    dots = (World(pattern).density(view, zoom) > 0).view("u1")
    rows = ["".join(map(chr, row)).rstrip() for row in glyphs.draw(dots).characters.tolist()]
    return "\n".join(rows).rstrip()
