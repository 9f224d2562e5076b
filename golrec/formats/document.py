"""What a pattern file says, and the helpers that its readers share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.pattern import Credits, Pattern
from golrec.life.rules.finding import Folders
from golrec.life.rules.rule import Rule
from golrec.util import limits
from golrec.util.arrays import Array, extent
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box
from golrec.util.text import excerpt

JPEG_SIGNATURE = b"\xff\xd8\xff"
_GOLLY_RANGE = Box.centered(2**32 - 1, 2**32 - 1)  # it reads positions and runs into 32 bits
_LABELLED = re.compile(r"(name|author|rule|generation)\s*[:=]\s*(.*)", re.IGNORECASE)


class Document(NamedTuple):
    """What a pattern file says, before its rule and its board are looked up."""

    format: str
    body: Body
    rule: str = ""  # as spelled, with any board suffix
    generation: int = 0
    credits: Credits = Credits()
    declared_size: tuple[int, int] | None = None  # set where the file states no position
    rule_folders: Folders = ()  # where a file for its rule may lie
    known_rule: Rule | None = None  # what `rule` stands for, if it has been looked up
    rule_texts: Mapping[str, str] = {}  # the rule files that it holds itself, by name
    grid: Box | None = None  # all the cells that it draws, if it draws dead and live ones
    matrix: Box | None = None  # all its cells, if it is an array or a matrix of numbers

    @classmethod
    def of(cls, pattern: Pattern) -> Document:
        """Return what a file of this pattern would say."""
        document = cls(pattern.format, pattern.body, pattern.rule_text, pattern.generation)
        return document._replace(credits=pattern.credits, known_rule=pattern.rule)

    @classmethod
    def of_grid(cls, cells: Cells, drawn: Box | None = None) -> Document:
        """Return what a grid in text says. A grid of two states gives the box that it draws."""
        box = cells.bounds()
        return cls("grid", cells, declared_size=box.size if box else (0, 0), grid=drawn)

    @classmethod
    def of_matrix(cls, states: Array) -> Document:
        """Return what an array of states says."""
        box = extent(states)
        grid = box if states.max(initial=0) <= 1 else None
        return cls.of_grid(Cells.from_grid(states), grid)._replace(matrix=box)

    def inverted(self) -> Document:
        """Return a grid with its live and dead cells swapped."""
        if not self.grid:
            raise InputError(
                "--invert is for a picture, text:WORDS or a grid of two states, and this is none"
            )
        is_dead = self.body.cells().to_grid(self.grid) == 0
        swapped = Document.of_grid(Cells.from_grid(is_dead, *self.grid.corner))
        return self._replace(body=swapped.body, declared_size=swapped.declared_size)

    def with_remarks(self, remarks: Iterable[str]) -> Document:
        """Return it with these comments. One like `Rule: B36/S23` fills in what it lacks."""
        labelled: dict[str, str] = {}
        comments = []
        for remark in remarks:
            parts = _LABELLED.fullmatch(remark.strip())
            label = parts[1].lower() if parts else ""
            if parts and label not in labelled and self._lacks(label, parts[2]):
                labelled[label] = parts[2]
            else:
                comments.append(remark)
        return self._replace(
            rule=labelled.get("rule", self.rule).rstrip('",;\t'),  # as a spreadsheet pads it
            generation=read_generation(labelled.get("generation", str(self.generation))),
            credits=Credits(
                labelled.get("name", self.credits.name),
                labelled.get("author", self.credits.author),
                (*self.credits.comments, *comments),
            ),
        )

    def with_titles(self, titles: list[str], remarks: list[str]) -> Document:
        """Return it with these lines as comments. If it has no name, the first title is one."""
        remarked = self.with_remarks([*titles, *remarks])
        if titles and not remarked.credits.name and ":" not in titles[0]:
            return self.with_remarks([f"Name: {titles[0]}", *titles[1:], *remarks])
        return remarked

    def _lacks(self, label: str, value: str) -> bool:
        if label == "generation":
            return not self.generation and value.isascii() and value.isdigit()
        known = {"rule": self.rule, "name": self.credits.name, "author": self.credits.author}
        return not known[label]

    def remarks(self, with_rule: bool = True, with_generation: bool = True) -> list[str]:
        """Return the comment lines that `with_remarks` reads back."""
        labelled = {
            "Name": self.credits.name,
            "Author": self.credits.author,
            "Rule": self.rule if with_rule and self.rule != "B3/S23" else "",
            "Generation": self.generation if with_generation else 0,
        }
        lines = [f"{label}: {value}" for label, value in labelled.items() if value]
        return [*lines, *self.credits.comments]

    def live_cells(self, target: str) -> Cells:
        """Return the cells, in reading order, for a format that knows only dead and alive."""
        cells = self.body.cells()
        alive = cells.picked(cells.states == 1)
        if lost := cells.population - alive.population:
            is_table = self.known_rule and self.known_rule.digest != self.known_rule.spelling
            states = "states above 1" if is_table else "dying states"
            warn(f"{target} cannot hold {states}: {lost:,} cells are left out; .rle keeps them")
        return alive.in_reading_order()


def warn_if_golly_wraps(cells: Cells, target: str) -> None:
    if (box := cells.bounds()) and not _GOLLY_RANGE.contains(box):
        warn(f"Golly will misplace the cells of this {target} that lie past ±2^31; .mc keeps them")


def read_generation(digits: str) -> int:
    digits = digits.strip().replace(",", "")
    if not re.fullmatch(r"[0-9]{1,40}", digits):
        raise InputError(f"{excerpt(digits)} is not a generation")
    limits.check(int(digits), limits.GENERATION, "generations")
    return int(digits)


def read_coordinate(digits: str) -> int:
    limits.check_coordinate(int(digits[:40]))
    return int(digits[:40])
