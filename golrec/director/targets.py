"""What a scene colours or points at, pieces and objects, found in any generation."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, cached_property, partial
from math import dist
from typing import NamedTuple

import numpy as np

from golrec.analysis.catalogue import Catalogue, check_countable, ordered_cells
from golrec.analysis.findings import Findings
from golrec.analysis.islands import MISSING, Index
from golrec.analysis.objects import Census, Object, Orbit
from golrec.analysis.pieces import PieceFinder, live_cells
from golrec.analysis.species import KINDS, Species, names, period_of
from golrec.analysis.survey import SHORT_WORK, WORK, survey
from golrec.director.legend import LONGEST_CODE, SpeciesColors
from golrec.director.timing import coprime_step
from golrec.formats import apgcode
from golrec.formats.library import built_in
from golrec.life import lifehistory
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.history import History
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LIFE
from golrec.scene.camera import Camera, Exact
from golrec.scene.marks import Mark, On
from golrec.scene.scene import Scene
from golrec.scene.timeline import ColoredCells, LegendEntry, Moment, Segment, Sighting, Tracker
from golrec.util import limits, progress
from golrec.util.arrays import Array
from golrec.util.errors import InputError, error_context, under
from golrec.util.geometry import Box
from golrec.util.text import counted

# Generations for which active cells are watched for new species, and the work allowed for it.
_GLANCE = 5, WORK / 100
_CLOSE_LOOK = 200, WORK / 4
_LOOKING_WORK = 2 * WORK  # in all; after that there are only glances
_WORK_A_CELL = 12  # more, so that a large field of ash is always covered

_SIGHTINGS = 24  # moments at which targets are looked for in advance
_SIGHTED_CELLS = 2000  # of each, by which labels are placed
_MOST_KEPT_CELLS = 2_000_000  # in the censuses that are kept from planning
_MOST_LABELS = 6  # of one mark; if it is on more species than this, they share one
_LONGEST_PERIOD = 5000  # of an apgcode that is pointed at
_ACTIVE = "active"  # what `on` calls the live cells that are in no object


class _Found(NamedTuple):
    """What a target is in one generation."""

    cells: Cells = NO_CELLS
    objects: Sequence[Object] = ()
    boxes: Sequence[Box] = ()  # around a gun that is a piece, and around what is in no object

    def outlines(self, between: Exact = 0) -> list[Camera]:
        """Return its outlines, for a camera that is so many generations ahead of the cells."""
        later = max(-1, min(between, 1))
        return [each.outline(later) for each in self.objects] + [Camera(*box) for box in self.boxes]


class _Label(NamedTuple):
    """Words for some of what a mark is on."""

    apgcode: str  # empty if it is the mark's only one
    words: str
    outlines: list[Camera]


class Targets:
    """The finder of one world's targets."""

    def __init__(
        self, pattern: Pattern, scene: Scene, piece_names: Collection[str], colors: SpeciesColors
    ) -> None:
        """The `piece_names` and the `colors` are those of the whole figure."""
        self._pattern, self._history = pattern, History(pattern)
        self._look, self._colors = scene.look, colors
        self._piece_names = piece_names
        self._species: dict[str, Species] = {}  # by what a mark or a shot calls it
        self._objects_at = cache(self._pointed_at)
        self._drawn_when = cache(self._find_at)  # what the marks with a `when` show
        self._looked_at: dict[int, int] = {}  # by generation, for how long
        self._kept: dict[int, Census] = {}  # by generation, without their cells
        self.findings = Findings()  # a director may know them already
        if self._look.objects:
            with under("objects"), error_context("--objects"):
                check_countable(pattern)
        for on, keys in scene.targets.items():
            with under(*keys, "on"), error_context("on"):
                self._resolve(on)
        for keys, mark in scene.marks_by_keys():
            if mark.when is not None:
                with under(*keys, "when"), error_context("when"):
                    pattern.check_is_shown(mark.when)
        pointed_at = {on.name for on in scene.targets if on.name}
        watched = [piece for piece in pattern.pieces if piece.color or piece.name in pointed_at]
        what = "pieces that have a colour or are pointed at"
        limits.check(len(watched), limits.COLORED_PIECES, what, "join some in a scene of their own")
        self._pieces = PieceFinder(pattern, watched)
        self._needs_census = self._look.objects or bool(scene.targets)
        # The object at a cell gets a close look where it is pointed at, and needs no other.
        self._searches_pauses = self._look.objects or bool(pointed_at)

    @cached_property
    def _catalogue(self) -> Catalogue | None:
        """The species met so far; None where the rule or the size allows no census."""
        with suppress(InputError):
            return Catalogue(self._pattern)
        return None

    def _resolve(self, on: On) -> None:
        """Refuse what names nothing. An object's name or apgcode is learnt, wherever it may be."""
        if on.name in self._piece_names:
            return
        word, named = on.name.lower(), built_in(on.name)
        named_code = named.apgcode if named else None
        code = word if apgcode.recognizes(word) else named_code
        if on.name and not (code or word in (*KINDS, _ACTIVE)):
            raise InputError(f"no piece, object or kind is called {on}; {self._hint(word)}")
        check_countable(self._pattern)
        rule = lifehistory.as_life(self._pattern).rule
        if named_code and rule != LIFE:
            raise InputError(f'objects have names only in B3/S23; try its apgcode, "{code}"')
        if code and self._catalogue:
            period = period_of(code)
            limits.check(period, _LONGEST_PERIOD, "generations in a period")
            cells = apgcode.read(code).body.cells()
            species = self._catalogue.species_of(cells, period) if period else None
            if not species:
                raise InputError(f"{on} is not one object in {rule.spelling}")
            self._species[on.name] = species

    def _hint(self, word: str) -> str:
        object_names = [name.lower() for each in names().values() for name in each]
        pieces = sorted(self._piece_names)
        known = {name.lower(): name for name in (*object_names, *KINDS, _ACTIVE, *pieces)}
        if near := get_close_matches(word, known):
            return f"did you mean {' or '.join(known[name] for name in near)}?"
        if pieces:
            return f"the pieces are {', '.join(pieces[: limits.COLORED_PIECES])}"
        return "golrec census lists the objects"

    def pattern_at(self, generation: int) -> Pattern:
        return self._history.at(generation).pattern()

    def learn(self, pattern: Pattern, closely: bool = False) -> None:
        """Look for new species of object, unless that has been done at this generation."""
        if not (self._needs_census and (catalogue := self._catalogue)):
            return
        closely = closely and catalogue.work < _LOOKING_WORK
        generations, work = _CLOSE_LOOK if closely else _GLANCE
        if self._looked_at.get(pattern.generation, 0) >= generations:
            return
        self._looked_at[pattern.generation] = generations
        work += _WORK_A_CELL * pattern.body.population
        if closely:
            census, _ = catalogue.learn_closely(pattern, generations, work, self._findings)
        else:
            census, _ = catalogue.learn(pattern, generations, work)
        catalogue.learn_parts(census, generations, work)

    def _findings(self) -> Findings:
        if not (self.findings.kind or self.findings.searched):
            self.findings = survey(self._pattern, work=SHORT_WORK)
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
        moments = _sample_moments(segments)
        pauses = (segment.generations.start for segment in segments if segment.is_pause)
        lingering = {moments[0].generation, moments[-1].generation, *pauses}
        moments.sort(key=lambda moment: moment.generation)
        if self._needs_census:
            for generation in sorted({moment.generation for moment in moments}):
                closely = self._searches_pauses and generation in lingering
                self.learn(self.pattern_at(generation), closely)
        sightings = [self._sighting(moment) for moment in moments if moment.marks]
        most = self._count_every_frame(segments) if self._look.objects else {}
        self._colors.reserve(most)
        words = self._colors.words(most)
        legend = tuple(LegendEntry(color, longest) for color, longest in words.items())
        tracker = partial(self.track, colors=[*words], planned=most)
        return tracker, legend, tuple(each for each in sightings if each.moment.marks)

    def _sighting(self, moment: Moment) -> Sighting:
        pattern = self.pattern_at(moment.generation)
        census = self._census(pattern)
        marks, _ = self._marks(census, pattern, moment)
        cells = census.cells.within(moment.camera.touched)
        stride = 1 + cells.population // _SIGHTED_CELLS
        return Sighting(moment._replace(marks=marks), cells.picked(slice(None, None, stride)))

    def _count_every_frame(self, segments: Sequence[Segment]) -> dict[Species, int]:
        """Return the most that any frame has of each species. Those at the end come first."""
        generations = sorted({each.moment(n).generation for each in segments for n in each.numbers})
        most, last, cells, done = Counter[Species](), Counter[Species](), 0, 0
        self._kept = {}
        with progress.task("Finding objects", len(generations), lambda: done):
            for done, generation in enumerate(generations):  # noqa: B007
                census = self._census(self.pattern_at(generation))
                counts = Counter(dict(census.with_ships_in_flight().counts()))
                most |= counts
                last = counts or last
                cells += census.cells.population
                if cells <= _MOST_KEPT_CELLS:
                    self._kept[generation] = census.with_cells(NO_CELLS)
        passing = sorted(most.keys() - last, key=lambda species: (species.rank, species.apgcode))
        return {species: most[species] for species in (*last, *passing)}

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
        kept = self._kept.get(pattern.generation)
        census = kept.with_cells(ordered_cells(pattern)) if kept else self._census(pattern)
        colored, words = [], {}
        if self._look.objects:
            shown = census.with_ships_in_flight()
            counts = {each: n for each, n in shown.counts() if planned is None or each in planned}
            words, colored = self._colors.words(counts), self._colors.colored_cells(shown, counts)
            colors += [color for color in words if color not in colors]
        marks, marked = self._marks(census, pattern, moment)
        pieces = (
            ColoredCells(cells, each.color)
            for each, cells in self._pieces.at(pattern)
            if each.color
        )
        legend = tuple(LegendEntry(color, words.get(color, "")) for color in colors)
        return moment._replace(marks=marks, colored=(*colored, *marked, *pieces), legend=legend)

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
        course = {}
        shown_first = {since} if since in generations else set()
        for generation in sorted({*shown_first, *_spread_over(generations, _SIGHTINGS)}):
            pattern = self.pattern_at(generation)
            self.learn(pattern, closely=generation == since or len(generations) == 1)
            if outlines := self._find(on, since, self._census(pattern), pattern).outlines():
                course[generation] = Camera.around(outlines)
        return course

    def cells_at(self, mark: Mark, generation: int) -> Cells:
        """Return the cells that a mark is on, at any generation."""
        return self._find_at(mark, generation).cells

    def _find_at(self, mark: Mark, generation: int) -> _Found:
        pattern = self.pattern_at(generation)
        if not mark.on:
            assert mark.boxed_cells
            cells = live_cells(pattern).within(mark.boxed_cells)
            return _Found(cells.picked(np.isin(cells.states, pattern.rule.live_states)))
        since = mark.since
        if mark.when is not None:
            self.learn(self.pattern_at(mark.when), closely=True)
            # A box that is empty by then is where its objects were at first.
            if not mark.on.box or self._objects_at(mark.on, mark.when):
                since = mark.when
        return self._find(mark.on, since, self._census(pattern), pattern)

    def _census(self, pattern: Pattern) -> Census:
        if self._needs_census and self._catalogue:
            return self._catalogue.census(pattern)
        return Census.all_active(live_cells(pattern))

    def _marks(
        self, census: Census, pattern: Pattern, moment: Moment
    ) -> tuple[tuple[Mark, ...], list[ColoredCells]]:
        """Return the marks that show, each in its place, and the cells that they colour."""
        marks, colored = [], []
        margin = 1 if self._look.counts else 0  # for the numbers around the cells
        for mark in moment.marks:
            if mark.when is not None:
                found = self._drawn_when(mark, mark.when)
            elif mark.on:
                found = self._find(mark.on, mark.since, census, pattern)
            else:
                found = _Found()
            color = mark.color_among(self._pieces.watched)
            has_others = self._look.fates or (self._look.objects and not color)
            keeps_colors = has_others and mark.style == "outline" and mark.when is None
            if found.cells.population and not (keeps_colors or mark.is_tint):
                colored.append(ColoredCells(found.cells, color))
            if not mark.on:
                marks.append(mark)
            if not (mark.on and found.cells.population):
                continue
            between = moment.between if mark.when is None else 0
            if mark.on.name in self._piece_names or found.boxes:
                labels = [_Label("", mark.on.name, [Camera.around(found.outlines(between))])]
            else:
                labels = [*_labels(found.objects, mark, moment._replace(between=between))]
            for label in labels:
                text = (mark.text or label.words) if mark.has_label else ""
                outlines = tuple(outline.grown(margin) for outline in label.outlines)
                placed = mark._replace(color=color, text=text, found=outlines)
                marks.append(placed._replace(identity=(mark, label.apgcode)))
        return tuple(marks), colored

    def _find(self, on: On, since: int, census: Census, pattern: Pattern) -> _Found:
        """Find a target, as it was pointed at in the generation `since`."""
        if not on.name:
            return self._find_again(self._objects_at(on, since), census, pattern.generation - since)
        if on.name in self._piece_names:
            return self._find_piece(on.name, pattern)
        if on.name.lower() == _ACTIVE:
            bounds = census.active.bounds()
            return _Found(census.active, boxes=[bounds] if bounds else [])
        return self._find_all(on.name, census)

    def _find_piece(self, name: str, pattern: Pattern) -> _Found:
        """Find the pieces of a name. A gun's outline leaves out its stream."""
        everything, loose, boxes = [], [], []
        for piece, cells in self._pieces.at(pattern):
            if piece.name == name:
                everything.append(cells)
                if gun := self._pieces.gun_of(piece, pattern):
                    boxes.append(gun)
                else:
                    loose.append(cells)
        # Taken alone, a ship is one until it is hit.
        alone = self._census(replace(pattern, body=Cells.joined(loose)))
        if active := alone.active.bounds():
            boxes.append(active)
        return _Found(Cells.joined(everything), [*alone.objects], boxes)

    def _find_all(self, name: str, census: Census) -> _Found:
        """Find the objects of a species or a kind, also where they are parts of others."""
        species, kind = self._species.get(name), name.lower()

        def is_meant(orbit: Orbit) -> bool:
            return orbit.species == species or orbit.species.kind == kind

        numbers = census.objects.numbers_where(is_meant)
        objects, is_found = [*census.objects.picked(numbers)], census.are_in(numbers)
        if parts := census.parts:
            numbers = np.setdiff1d(parts.objects.numbers_where(is_meant), parts.owners[is_found])
            objects += parts.objects.picked(numbers)
            is_found |= parts.are_in(numbers)
        return _Found(census.cells.picked(is_found), objects)

    def _pointed_at(self, on: On, generation: int) -> list[Object]:
        """Return the object that is nearest a cell, or all that have a cell in a box."""
        then = self.pattern_at(generation)
        self.learn(then, closely=True)
        census = self._census(then).with_ships_in_flight()
        is_meant = census.cells.are_within(on.box) if on.box else _nearest(census, on)
        return [*census.objects.picked(np.setdiff1d(census.owners[is_meant], MISSING))]

    def _find_again(self, earlier: Sequence[Object], census: Census, elapsed: int) -> _Found:
        """Find those of some objects that are still as they would be alone."""
        all_cells, objects, index = [], [], Index(census.cells)
        for first in earlier:
            cells = first.after(elapsed).cells
            if board := self._pattern.board:
                cells = board.folded(cells)
            numbers = index.of(cells.places())
            if MISSING in numbers:
                continue
            for each in filter(None, (census, census.parts)):
                owner, *others = set(each.owners[numbers].tolist())
                if not others and owner != MISSING and each.objects[owner].species == first.species:
                    all_cells.append(cells)
                    objects.append(each.objects[owner])
                    break
        return _Found(Cells.joined(all_cells), objects)


def _spread_over(numbers: range, most: int) -> list[int]:
    """Return the first and the last, and about so many between. Phases are met in turn."""
    stride = coprime_step(len(numbers) // most)
    return [*numbers[:-1:stride], numbers[-1]]


def _sample_moments(segments: Sequence[Segment]) -> list[Moment]:
    """Return some moments of each segment, in the order in which they show."""
    frames, moments = sum(segment.frames for segment in segments), list[Moment]()
    for segment in segments:
        share = max(2, _SIGHTINGS * segment.frames // frames)
        moments += map(segment.moment, _spread_over(segment.numbers, share))
    return moments


def _appearance(moment: Moment) -> set[object]:
    """Return the colours, outlines and labels in a tracked moment's view, seen from its corner."""
    view, seen = moment.camera.touched, set[object]()
    for cells, color in moment.colored:
        shown = cells.within(view).moved(-view.x, -view.y)
        seen.update((color, place) for place in shown.places().tolist())
    for mark in moment.marks:
        for outline in mark.found:
            if outline.touched.intersection(view).area:
                shown_part = outline.touched.intersection(view.grown(1))
                seen.add((mark.text, shown_part.moved(-view.x, -view.y)))
    return seen


def _nearest(census: Census, on: On) -> Array:
    """Return the number of the nearest cell that is in an object, in an array; or none."""
    assert on.cell
    (x, y), cells = on.cell, census.cells
    distances = (cells.xs - x) ** 2.0 + (cells.ys - y) ** 2.0
    distances[census.owners == MISSING] = np.inf
    return np.lexsort((cells.xs, cells.ys, distances))[:1]


def _labels(objects: Sequence[Object], mark: Mark, moment: Moment) -> Iterator[_Label]:
    """Yield a label for each species, or one for all. Only what is in view is counted."""
    view = moment.camera.touched
    around = view.grown(view.side)  # a terminal or hexagons may show more
    near = [each for each in objects if each.bounds.intersection(around).area]
    seen = {each for each in near if each.bounds.intersection(view).area}
    near.sort(key=lambda each: (each not in seen, dist(each.outline().box.center, view.center)))
    shares_one = mark.text or mark.at or len({each.species for each in seen}) > _MOST_LABELS
    groups = defaultdict(list)
    for each in near:
        groups["" if shares_one else each.species.apgcode].append(each)
    for code, group in sorted(groups.items()):
        species = group[0].species
        counts = Counter(each.species for each in group if each in seen)
        if counts.total() < 2:
            words = species.in_words(LONGEST_CODE)
        elif len(counts) == 1:
            words = species.counted(counts.total(), LONGEST_CODE)
        else:
            words = counted(counts.total(), species.kind)
        yield _Label(code, words, _Found(objects=group).outlines(moment.between))
