"""What a pattern is, as data and in words."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from golrec.analysis.findings import Findings
from golrec.jobs.convert import load_at_start
from golrec.jobs.loading import Loaded
from golrec.life.marked_life import as_life

_MOST_COMMENTS = 40


class Description(NamedTuple):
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
        state, credits = self.pattern.state, self.pattern.credits
        box = state.body.bounds()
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
        if with_preview and box:
            from golrec.jobs.preview import preview

            lines += ["", *preview(state, box)]
        return "\n".join(lines)


def describe(source: Any, given: Mapping[str, Any], search: int | None) -> Description:
    pattern = load_at_start(source, given, marks=False)
    state, findings = pattern.state, Findings()
    if search != 0:
        from golrec.analysis.survey import survey

        findings = survey(state) if search is None else survey(state, search, math.inf)
    return Description(pattern._replace(state=as_life(state)), findings)
