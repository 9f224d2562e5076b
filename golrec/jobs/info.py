"""What a pattern is, as data and in words."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from golrec.analysis.findings import Findings
from golrec.jobs.convert import load_at_start
from golrec.life.lifehistory import as_life
from golrec.life.pattern import Pattern

_MOST_COMMENTS = 40


class Description(NamedTuple):
    pattern: Pattern
    findings: Findings

    def facts(self) -> dict[str, Any]:
        pattern, credits = self.pattern, self.pattern.credits
        return {
            "name": credits.name or None,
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

    def text(self, with_preview: bool) -> str:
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
        ]
        comments = [comment for comment in credits.comments if comment]
        if len(comments) > _MOST_COMMENTS:
            comments[_MOST_COMMENTS:] = ["(and more: --json has them all)"]
        rows += [("" if number else "Comments", line) for number, line in enumerate(comments)]
        lines = [f"{label:<12}{value}" for label, value in rows if value]
        if with_preview and box:
            from golrec.jobs.preview import preview

            lines += ["", *preview(pattern, box)]
        return "\n".join(lines)


def describe(source: Any, given: Mapping[str, Any], search: int | None) -> Description:
    pattern = load_at_start(source, given, keep_history=False)
    findings = Findings()
    if search != 0:
        from golrec.analysis.survey import survey

        findings = survey(pattern) if search is None else survey(pattern, search, math.inf)
    return Description(as_life(pattern), findings)
