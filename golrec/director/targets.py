"""The targets that a scene colours or points at, pieces and objects, found in any generation."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, partial
from math import dist
from typing import NamedTuple

import numpy as np

from golrec.analysis.findings import Findings
from golrec.analysis.islands import MISSING
from golrec.analysis.objects import Catalogue, Census, Object, check_countable
from golrec.analysis.pieces import PieceFinder, live_cells
from golrec.analysis.species import KINDS, Species, names
from golrec.analysis.survey import WORK, survey
from golrec.director.timing import coprime_step
from golrec.formats import apgcode
from golrec.life import lifehistory
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.history import History
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LIFE
from golrec.scene.camera import Camera, Exact
from golrec.scene.marks import Mark, On
from golrec.scene.scene import Scene
from golrec.scene.timeline import (
    SPECIES_COLORS,
    LegendEntry,
    Moment,
    Segment,
    Sighting,
    Tint,
    Tracker,
)
from golrec.util import limits
from golrec.util.errors import InputError, error_context, under
from golrec.util.text import counted

# Generations for which active cells are watched for new species, and the work allowed for it.
_GLANCE, _CLOSE_LOOK = (5, WORK / 100), (200, WORK / 4)
_LOOKING_WORK = 2 * WORK  # in all; after that there are only glances
_WORK_A_CELL = 12  # more, so that a large field of ash is always covered
_MOST_LABELS = 6  # of one mark; if it is on more species than this, they share one
_LONGEST_CODE = 24  # characters of an apgcode, in a label or a legend
_LONGEST_PERIOD = 5000  # of an apgcode that is pointed at
_SIGHTED_CELLS = 2000
_SIGHTINGS = 24  # moments at which targets are looked for in advance


class SpeciesColors:
    """The numbers of the colours that a figure gives to species. The last is for all the rest."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def of(self, species: Species) -> int:
        """Return a species's number. Life's commonest have the same in every figure."""
        if species.apgcode not in self._numbers:
            free = [n for n in range(SPECIES_COLORS) if n not in self._numbers.values()]
            self._numbers[species.apgcode] = (
                species.rank if species.rank in free else min([*free, SPECIES_COLORS])
            )
        return self._numbers[species.apgcode]


class _Found(NamedTuple):
    """What a target is in one generation."""

    cells: Cells
    objects: Sequence[Object]
    rest: Cells = NO_CELLS  # of a piece, what is in no object of its own


class Targets:
    """The finder of one world's targets."""

    def __init__(
        self, pattern: Pattern, scene: Scene, piece_names: Collection[str], colors: SpeciesColors
    ) -> None:
        """The `piece_names` and the `colors` are those of the whole figure."""
        self._pattern, self._history = pattern, History(pattern)
        self._look, self._colors = scene.look, colors
        self._piece_names = piece_names
        self._codes: dict[str, str] = {}  # by what a mark or a shot calls it
        self._nearest: dict[tuple[On, int], Object | None] = {}
        self._looked_at: dict[int, int] = {}  # by generation, for how long
        self.findings = Findings()  # a director may know them already
        if self._look.objects:
            with under("objects"), error_context("--objects"):
                check_countable(pattern)
        for on, keys in scene.targets.items():
            with under(*keys, "on"), error_context("on"):
                self._resolve(on)
        pointed_at = {on.name for on in scene.targets if on.name}
        watched = [piece for piece in pattern.pieces if piece.color or piece.name in pointed_at]
        what = "pieces that have a colour or are pointed at"
        limits.check(len(watched), limits.COLORED_PIECES, what, "join some in a scene of their own")
        self._pieces = PieceFinder(pattern, watched)
        self._needs_census = self._look.objects or bool(scene.targets and self._catalogue)
        # The object at a cell gets a close look where it is pointed at, and needs no other.
        self._searches_pauses = self._look.objects or bool(pointed_at)

    @cached_property
    def _catalogue(self) -> Catalogue | None:
        with suppress(InputError):
            return Catalogue(self._pattern)
        return None

    def _resolve(self, on: On) -> None:
        """Refuse what names nothing. An object's name or apgcode is learnt, wherever it may be."""
        if on.name in self._piece_names:
            return
        word, kinds = on.name.lower(), [kind.value for kind in KINDS]
        codes = {name.lower(): code for code, known in names().items() for name in known}
        code = codes.get(word) or (word if apgcode.recognizes(word) else "")
        if not (on.cell or code or word in kinds):
            known = {name.lower(): name for name in (*codes, *kinds, *sorted(self._piece_names))}
            near = [known[name] for name in get_close_matches(word, known, cutoff=0.6)]
            pieces = ", ".join(sorted(self._piece_names)[: limits.COLORED_PIECES])
            hint = f"; the pieces are {pieces}" if pieces else "; golrec census lists the objects"
            hint = f"; did you mean {' or '.join(near)}?" if near else hint
            raise InputError(f"no piece, object or kind is called {on}{hint}")
        check_countable(self._pattern)
        rule = lifehistory.as_life(self._pattern).rule
        if word in codes and rule != LIFE:
            raise InputError(f'objects have names only in B3/S23; try its apgcode, "{code}"')
        if code and self._catalogue:
            period = 1 if code.startswith("xs") else int(code[2 : code.index("_")])
            limits.check(period, _LONGEST_PERIOD, "generations in a period")
            cells = apgcode.read(code).body.cells()
            if not (period and (species := self._catalogue.species_of(cells, period))):
                raise InputError(f"{on} is not one object in {rule.spelling}")
            self._codes[on.name] = species.apgcode

    def pattern_at(self, generation: int) -> Pattern:
        self._history.seek(generation)
        return self._history.world.pattern()

    def learn(self, pattern: Pattern, closely: bool = False) -> Census | None:
        """Look for new species of object and return the census, unless that has been done here."""
        if not (self._needs_census and (catalogue := self._catalogue)):
            return None
        closely = closely and catalogue.work < _LOOKING_WORK
        generations, work = _CLOSE_LOOK if closely else _GLANCE
        if self._looked_at.get(pattern.generation, 0) >= generations:
            return None
        self._looked_at[pattern.generation] = generations
        work += _WORK_A_CELL * pattern.body.population
        if closely:
            return catalogue.learn_closely(pattern, generations, work, self._findings)[0]
        return catalogue.learn(pattern, generations, work)[0]

    def _findings(self) -> Findings:
        if not (self.findings.kind or self.findings.searched):
            self.findings = survey(self._pattern, work=WORK / 3)
        return self.findings

    def note_edit(self, is_edited: bool, is_new: bool) -> None:
        """Take in whether cells were changed by hand. Then it is not known what a piece did."""
        self._pieces.is_known = not is_edited
        if is_new:
            self._looked_at.clear()

    def plan(
        self, segments: Sequence[Segment]
    ) -> tuple[Tracker, tuple[LegendEntry, ...], tuple[Sighting, ...]]:
        """Learn the species that a panel shows; return its tracker, legend and sightings."""
        moments, still = _sighting_moments(segments)
        moments = sorted(moments, key=lambda moment: moment.generation)
        most, sightings = Counter[Species](), []
        last: list[Species] = []
        for generation in sorted({m.generation for m in moments if self._needs_census}):
            closely = self._searches_pauses and generation in still
            census = self.learn(pattern := self.pattern_at(generation), closely)
            if self._look.objects:
                most |= (counts := Counter(dict((census or self._census(pattern)).counts())))
                last = [*counts] or last
        for moment in (moment for moment in moments if moment.marks):
            census = self._census(pattern := self.pattern_at(moment.generation))
            if marks := self._marks(census, pattern, moment)[0]:
                cells = census.cells.within(moment.camera.touched)
                cells = cells.picked(slice(None, None, 1 + cells.population // _SIGHTED_CELLS))
                sightings.append(Sighting(moment._replace(marks=marks), cells))
        passing = sorted(most.keys() - last, key=lambda species: (species.rank, species.apgcode))
        for species in sorted(
            [*last, *passing], key=lambda species: species.rank >= SPECIES_COLORS
        ):
            self._colors.of(species)
        # Counts between the sightings may be higher.
        legend = self._words({species: 2 * most[species] for species in (*last, *passing)})
        tracker = partial(self.track, colors=[*legend], planned=most)
        return tracker, tuple(map(LegendEntry._make, legend.items())), tuple(sightings)

    def _words(self, counts: Mapping[Species, int]) -> dict[int, str]:
        """Return, by colour, how many objects have it."""
        words = {self._colors.of(s): s.counted(count, _LONGEST_CODE) for s, count in counts.items()}
        if words.pop(SPECIES_COLORS, None):
            others = sum(
                n for species, n in counts.items() if self._colors.of(species) == SPECIES_COLORS
            )
            words[SPECIES_COLORS] = counted(others, "other")
        return words

    def track(
        self,
        pattern: Pattern,
        moment: Moment,
        colors: list[int],
        planned: Container[Species] | None = None,
    ) -> Moment:
        """Return the moment with its targets found. The pattern is at its generation.

        The legend lists the `colors`, and new ones join them. Only `planned` species have any.
        """
        census, tints, words = self._census(pattern), [], {}
        if self._look.objects:
            counts = {
                species: n
                for species, n in census.counts()
                if planned is None or species in planned
            }
            words = self._words(counts)
            colors += [color for color in words if color not in colors]
            numbers = {species.apgcode: self._colors.of(species) for species in counts}
            by_object = [
                numbers.get(each.orbit.species.apgcode, MISSING) for each in census.objects
            ]
            by_cell = np.array([*by_object, MISSING])[census.owners]
            tints = [Tint(census.cells.picked((by_cell == n).nonzero()[0]), n) for n in words]
        marks, marked = self._marks(census, pattern, moment)
        colored = (Tint(cells, p.color) for p, cells in self._pieces.at(pattern) if p.color)
        legend = tuple(LegendEntry(color, words.get(color, "")) for color in colors)
        return moment._replace(marks=marks, tints=(*tints, *marked, *colored), legend=legend)

    def look_alike(self, tracker: Tracker, first: Moment, second: Moment) -> bool:
        """Whether two moments show the same colours, and the marks that they share alike."""
        if second.generation < self._pattern.generation:
            return False
        shared = tuple(mark for mark in first.marks if mark.on and mark in second.marks)
        one, other = (
            _appearance(tracker(self.pattern_at(moment.generation), moment._replace(marks=shared)))
            for moment in (first, second)
        )
        return one == other

    def course(self, on: On, since: int, generations: range) -> dict[int, Camera]:
        """Return the outline of a target in some of these generations, where it is there."""
        samples = sorted({since, *_spread_over(generations, _SIGHTINGS)})
        outlines = {generation: self._outline(on, since, generation) for generation in samples}
        return {generation: outline for generation, outline in outlines.items() if outline}

    def _outline(self, on: On, since: int, generation: int) -> Camera | None:
        """Return what holds all of a target, as it was pointed at in the generation `since`."""
        self.learn(pattern := self.pattern_at(generation), closely=generation == since)
        outlines = _outlines(self._find(on, since, self._census(pattern), pattern), 0)
        return Camera.around(outlines) if outlines else None

    def _census(self, pattern: Pattern) -> Census:
        if self._needs_census and self._catalogue:
            return self._catalogue.census(pattern)
        cells = live_cells(pattern)
        return Census(cells, np.full(cells.population, MISSING), ())

    def _marks(
        self, census: Census, pattern: Pattern, moment: Moment
    ) -> tuple[tuple[Mark, ...], list[Tint]]:
        """Return the marks that show, each in its place, and the cells that they colour."""
        marks, tints = [], []
        for mark in moment.marks:
            if not mark.on:
                marks.append(mark)
                continue
            found = self._find(mark.on, mark.since, census, pattern)
            if not found.cells.population:
                continue
            own = {piece.name: piece.color for piece in self._pieces.watched if piece.name}
            placed = mark._replace(color=mark.color or own.get(mark.on.name))
            keeps_colors = self._look.fates or (self._look.objects and not placed.color)
            tints += [] if keeps_colors else [Tint(found.cells, placed.color)]
            if mark.on.name in self._piece_names:
                whole = Camera.around(_outlines(found, moment.between))
                groups = [("", mark.on.name, [whole])]
            else:
                groups = [*_labelled(found.objects, mark, moment)]
            marks += [
                placed._replace(
                    text=mark.text or words * mark.has_label,
                    found=tuple(each.grown(int(self._look.counts)) for each in outlines),
                    identity=(mark, code),
                )
                for code, words, outlines in groups
            ]
        return tuple(marks), tints

    def _find(self, on: On, since: int, census: Census, pattern: Pattern) -> _Found:
        if on.name in self._piece_names:
            cells = Cells.joined([c for p, c in self._pieces.at(pattern) if p.name == on.name])
            alone = self._census(replace(pattern, body=cells))  # a ship is one until it is hit
            return _Found(cells, alone.objects, alone.active)
        if on.cell:
            numbers = self._followed(on, since, census, pattern.generation)
        else:
            wanted = self._codes.get(on.name), on.name.lower()
            of_each = (each.orbit.species for each in census.objects)
            numbers = [
                n for n, s in enumerate(of_each) if s.apgcode == wanted[0] or s.kind == wanted[1]
            ]
        return _Found(census.cells_of(numbers), [census.objects[number] for number in numbers])

    def _followed(self, on: On, since: int, census: Census, generation: int) -> list[int]:
        """Return the number of the object that was nearest a cell, if it is still as it was."""
        if (on, since) not in self._nearest:
            self.learn(then := self.pattern_at(since), closely=True)
            self._nearest[on, since] = _nearest(self._census(then), *on.cell or (0, 0))
        if not (first := self._nearest[on, since]):
            return []
        cells, board = first.after(generation - since).cells, self._pattern.board
        owners = census.owners[census.cells.among(board.folded(cells) if board else cells)].tolist()
        is_whole = len(owners) == cells.population and len({*owners}) == 1 and owners[0] != MISSING
        return (
            owners[:1]
            if is_whole and census.objects[owners[0]].orbit.species == first.orbit.species
            else []
        )


def _spread_over(numbers: range, most: int) -> list[int]:
    """Return the first and the last, and about so many between. Phases are met in turn."""
    stride = coprime_step(len(numbers) // most)
    return [*numbers[:-1:stride], numbers[-1]]


def _sighting_moments(segments: Sequence[Segment]) -> tuple[list[Moment], set[int]]:
    """Return moments that stand for all, and the generations that stay on the screen."""
    frames, moments = sum(segment.frames for segment in segments), list[Moment]()
    for segment in segments:
        share = max(2, _SIGHTINGS * segment.frames // frames)
        moments += map(segment.moment, _spread_over(segment.numbers, share))
    pauses = (segment.generations.start for segment in segments if segment.is_pause)
    return moments, {moments[0].generation, moments[-1].generation, *pauses}


def _appearance(moment: Moment) -> set[object]:
    """Return the colours, outlines and labels in a tracked moment's view, seen from its corner."""
    view, seen = moment.camera.touched, set[object]()
    for cells, color in moment.tints:
        shown = cells.within(view).moved(-view.x, -view.y)
        seen.update((color, place) for place in shown.places().tolist())
    for mark in moment.marks:
        for outline in mark.found:
            if outline.touched.intersection(view).area:
                shown_part = outline.touched.intersection(view.grown(1))
                seen.add((mark.text, shown_part.moved(-view.x, -view.y)))
    return seen


def _nearest(census: Census, x: int, y: int) -> Object | None:
    cells, owners = census.cells, census.owners
    if not census.objects:
        return None
    distances = np.where(owners == MISSING, np.inf, (cells.xs - x) ** 2.0 + (cells.ys - y) ** 2.0)
    return census.objects[int(owners[np.lexsort((cells.xs, cells.ys, distances))[0]])]


def _outlines(found: _Found, between: Exact) -> list[Camera]:
    later, rest = max(-1, min(between, 1)), found.rest.bounds()
    return [each.outline(later) for each in found.objects] + ([Camera(*rest)] if rest else [])


def _labelled(
    objects: Sequence[Object], mark: Mark, moment: Moment
) -> Iterator[tuple[str, str, list[Camera]]]:
    """Yield an apgcode, words and outlines for each label. Only what is in view is counted."""
    view, groups = moment.camera.touched, defaultdict(list)
    (x, y), around = view.center, view.grown(view.side)  # a terminal or hexagons may show more
    near = [each for each in objects if each.bounds.intersection(around).area]
    seen = {each for each in near if each.bounds.intersection(view).area}
    near.sort(key=lambda each: (each not in seen, dist(each.outline().box.center, (x, y))))
    is_one = mark.text or mark.at or len({each.orbit.species for each in seen}) > _MOST_LABELS
    for each in near:
        groups["" if is_one else each.orbit.species.apgcode].append(each)
    for code, group in sorted(groups.items()):
        in_view, species = (
            [each.orbit.species for each in group if each in seen],
            group[0].orbit.species,
        )
        if len(in_view) < 2:
            words = species.in_words(_LONGEST_CODE)
        elif len({*in_view}) == 1:
            words = species.counted(len(in_view), _LONGEST_CODE)
        else:
            words = counted(len(in_view), species.kind)
        yield code, words, _outlines(_Found(NO_CELLS, group), moment.between)
