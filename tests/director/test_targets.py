"""Pieces and objects in scenes: their colours, what points at them, and generations by name."""

from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle, player
from helpers.decoders import cast_events, decode

import golrec
from golrec.analysis import catalogue, events
from golrec.director import targets
from golrec.render.band import Band, Legend
from golrec.render.frames import Frame
from golrec.render.shapes import PixelTypeface
from golrec.scene.camera import Camera
from golrec.scene.timeline import LegendEntry, Moment
from golrec.util.font import Font

CELL, VIEW = 12, (-14, -14, 40, 36)
MONO = {"theme": "mono", "view": VIEW, "cell": CELL}
RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
A = {"pattern": "glider", "name": "A", "color": "red", "at": (0, 0), "when": 20}
B = {"pattern": "glider", "name": "B", "flip": "x", "at": (6, 3), "when": 20}


def by_color(frame, view=VIEW):
    """The cells of each colour but black, by their middle pixels."""
    middles, found = frame[CELL // 2 :: CELL, CELL // 2 :: CELL, :3][: view[3]], defaultdict(set)
    for y, x in zip(*middles.any(axis=2).nonzero(), strict=True):
        found[tuple(middles[y, x].tolist())].add((view[0] + int(x), view[1] + int(y)))
    return found


def cells(*pieces):
    return set(golrec.load("empty", place=pieces).cells())


def run(first, count):
    return list(islice(oracle.generations(first), count))


@pytest.mark.parametrize("pattern", ["glider", "lwss", "pulsar", "block"])
@pytest.mark.parametrize("when", [1, 22])
def test_a_piece_is_as_described_at_its_generation(pattern, when):
    piece = {"pattern": pattern, "at": (3, -2), "turn": 90, "phase": 1}
    assert oracle.after(cells({**piece, "when": when}), when) == cells(piece)


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_a_piece_colours_the_cells_that_would_be_dead_without_it(direction):
    frames = list(golrec.frames("empty", place=[A, B], ticks=40, direction=direction, **MONO))
    frames = frames[:: 1 if direction == "forward" else -1]
    for frame, both, without in zip(frames, run(cells(A, B), 40), run(cells(B), 40), strict=True):
        shown = by_color(frame)
        assert (shown[RED], shown[WHITE]) == (both - without, both & without)


def test_a_still_life_yields_to_the_ship_that_it_meets():
    eater = {"pattern": "eater", "at": (9, 9), "color": "blue"}
    glider = {"pattern": "glider", "color": "red"}
    frames = golrec.frames("empty", place=[glider, eater], ticks=40, **MONO)
    runs = run(cells(glider, eater), 40), run(cells(glider), 40)
    for frame, both, alone in zip(frames, *runs, strict=True):
        shown = by_color(frame)
        assert (shown[RED], shown[BLUE]) == (both - cells(eater), both & cells(eater) - alone)


def test_a_piece_that_hides_in_a_soup_is_told_where_it_would_show():
    piece = {"pattern": "o!", "at": (0, 0), "color": "red"}
    with pytest.warns(UserWarning) as notes:
        golrec.export("2o$2o!", "a.png", place=[piece])
    assert any(str(note.message).endswith("add 2 to its x") for note in notes)


@pytest.mark.parametrize("as_pieces", [True, False])
def test_contact_and_settled_are_the_oracles_generations(as_pieces):
    both, first, second = (run(each, 80) for each in (cells(A, B), cells(A), cells(B)))
    contact = next(n for n in range(80) if both[n] != first[n] | second[n]) - 1
    settled = next(n for n in range(78) if both[n] == both[n + 2])
    source = ("empty", [A, B]) if as_pieces else (sorted(both[0]), None)
    for to, wanted in (("contact", contact), ("settled", settled)):
        report = golrec.export(source[0], "a.svg", place=source[1], shot=[{"to": to}])
        assert report.frames == wanted


@pytest.mark.parametrize(
    ("rule", "piece"), [("R2,C2,S3,B9", "2A$2A"), ("WireWorld", "C"), ("B3/S23", "2A$2A")]
)
@pytest.mark.parametrize(("spark", "cause"), [("", "repeat"), ("5$A", "within")])
def test_pieces_that_stand_still_never_meet(rule, piece, spark, cause, monkeypatch):
    monkeypatch.setattr(events, "_CONTACT_WORK", 20_000)
    place = [{"pattern": f"{piece}{spark}!", "at": (x, 0)} for x in (0, 10)]
    with pytest.raises(golrec.GolrecError, match=f"nothing meets.* {cause}"):
        golrec.export("empty", "a.gif", rule=rule, place=place, shot=[{"to": "contact"}])


@pytest.mark.parametrize(("piece", "x"), [("blinker", 1), ("block", 0), ("glider", 1)])
def test_pieces_that_overlap_are_in_contact_at_once(piece, x):
    place = [{"pattern": piece, "at": (0, 0)}, {"pattern": piece, "at": (x, 0)}]
    with pytest.warns(UserWarning, match="overlap"):
        report = golrec.export("empty", "a.gif", place=place, shot=[{"to": "contact"}])
    assert (report.start, report.ticks) == (0, 1)


def test_each_species_has_one_colour_throughout():
    place = [
        {"pattern": name, "at": at}
        for name, at in (
            ("block", (-9, 0)),
            ("block", (9, -9)),
            ("toad", (-9, 9)),
            ("glider", (0, 0)),
        )
    ]
    species = [cells(*place[:2]), cells(place[2]), cells(place[3])]
    frames = golrec.frames("empty", place=place, objects=True, ticks=9, **MONO)
    colors = set()
    for number, shown in enumerate(map(by_color, frames)):
        wanted = [oracle.after(each, number) for each in species]
        colors.add(tuple(next(c for c in shown if shown[c] == each) for each in wanted))
    assert len(colors) == 1 and WHITE not in colors.pop()


def test_the_legend_counts_them_in_a_cast_and_in_the_player():
    golrec.export("r-pentomino", "a.cast", objects=True, start=1103, ticks=1, view=(0, 0, 90, 20))
    _, events = cast_events(Path("a.cast"))
    assert "8 blocks" in "".join(text for *_, text in events)
    session = player.start("r-pentomino", (100, 30), objects=True, start=1103)
    assert "4 beehives" in "".join(player.lines(session, text_rows=4))


def test_a_mark_follows_one_glider_out_of_a_gun():
    view, mark = (0, 0, 50, 40), {"on": (0, 99), "color": "red", "text": ""}
    settings = {**MONO, "view": view, "start": 30, "ticks": 70}
    glider = {(x, y) for x, y in oracle.after(golrec.load("gosper").cells(), 30) if y > 8}
    for number, frame in enumerate(golrec.frames("gosper", mark=[mark], **settings)):
        # The middle of the cell's pixels are all red, which an outline's are not.
        solid = (frame == RED).all(axis=2).reshape(40, CELL, 50, CELL)[:, 2:-2, :, 2:-2]
        red = {(int(x), int(y)) for y, x in zip(*solid.all(axis=(1, 3)).nonzero(), strict=True)}
        assert red == oracle.after(glider, number)


def test_an_outline_does_not_jitter_with_the_phases():
    mark = {"on": "oscillator", "color": "red"}
    frames = golrec.frames("pentadecathlon", mark=[mark], ticks=15, **MONO)
    reds = (np.argwhere((frame == RED).all(axis=2)) for frame in frames)
    assert len({(*red.min(axis=0), *red.max(axis=0)) for red in reds}) == 1


def test_a_label_is_a_name_or_a_count():
    place = [{"pattern": "block", "at": (x, 0)} for x in (0, 6, 12)]
    place.append({"pattern": "loaf", "at": (0, 12)})
    golrec.export("empty", "a.cast", place=place, mark=[{"on": "still life"}], margin=12, ticks=1)
    shown = "".join(text for *_, text in cast_events(Path("a.cast"))[1])
    assert "3 blocks" in shown and "loaf" in shown


def test_the_camera_goes_with_its_target():
    place = [{"pattern": "block", "at": (-30, 0)}, {**A, "when": 0}]
    shots = [{"to": 200, "on": "A", "step": 4}]
    for frame in golrec.frames("empty", place=place, shot=shots, theme="mono", width=120):
        ys, xs = (frame == RED).all(axis=2).nonzero()
        assert abs(xs.mean() / frame.shape[1] - 0.5) + abs(ys.mean() / frame.shape[0] - 0.5) < 0.15
        assert not (frame == WHITE).all(axis=2).any()


@pytest.mark.parametrize("look", [{"objects": True}, {"mark": [{"on": "glider", "text": "Out"}]}])
def test_a_gun_still_loops(look):
    report = golrec.export("gosper", "a.gif", **look)
    view = {"view": report.view, "cell": report.cell, "start": report.start}
    frames = list(golrec.frames("gosper", ticks=31, **view, **look))
    assert report.loop and report.frames == 30 and (frames[0] == frames[30]).all()
    assert len(decode("a.gif")) == 30


def outline_of(frame):
    """The edges of the red lines that are far longer than any row of cells, in cells."""
    red = (frame == RED).all(axis=2)
    rows = (red.sum(axis=1) > 25 * CELL).nonzero()[0]
    columns = red[rows[0]].nonzero()[0]
    return tuple(round(edge / CELL) for edge in (columns[0], rows[0], columns[-1], rows[-1]))


@pytest.mark.parametrize(
    "world", [{}, {"rule": "LifeHistory"}, {"size": "200x200", "edges": "wrap"}]
)
def test_a_guns_outline_holds_the_gun_and_stands_still(world):
    place, mark = [{"pattern": "gosper", "name": "G"}], {"on": "G", "color": "red", "text": ""}
    x, y = map(min, zip(*golrec.load("empty", place=place, **world).cells(), strict=True))
    settings = {**MONO, "view": (x - 5, y - 5, 70, 50), "ticks": 200, "step": 13, **world}
    (outline,) = set(map(outline_of, golrec.frames("empty", place=place, mark=[mark], **settings)))
    # The gun is 36 by 9 cells, and the line is about a cell clear of it.
    assert outline[:3] == (4, 4, 5 + 37) and 5 + 10 <= outline[3] <= 5 + 13


def test_the_outline_of_a_wrecked_gun_holds_its_remains():
    place = [{"pattern": "gosper", "name": "G"}, {"pattern": "r-pentomino", "at": (20, -8)}]
    settings = {**MONO, "view": (-60, -60, 140, 120), "start": 300, "ticks": 1}
    mark = {"on": "G", "color": "red", "text": ""}
    (frame,) = golrec.frames("empty", place=place, mark=[mark], **settings)
    own = oracle.after(cells(*place), 300) - oracle.after(cells(place[1]), 300)
    top = min(y for _, y in own)
    assert top < -20 and top - 2 <= outline_of(frame)[1] - 60 < top


def test_a_marked_gun_loops_but_not_with_an_outline_that_grows():
    place = [{"pattern": "gosper", "name": "G"}]
    marked = {"place": place, "mark": [{"on": "G"}]}
    report = golrec.export("empty", "a.gif", **marked)
    view = {"view": report.view, "cell": report.cell, "start": report.start}
    first, after = golrec.frames("empty", ticks=31, step=30, **view, **marked)
    assert report.loop and (first == after).all()
    # Its cells in this view repeat, while the box around it and a glider that leaves does not.
    place = [{"pattern": "blinker", "name": "G"}, {"pattern": "glider", "name": "G", "at": (6, 30)}]
    view = {"view": (-5, -5, 60, 15), "place": place, "ticks": 4}
    assert golrec.export("empty", "a.gif", **view).loop
    assert not golrec.export("empty", "a.gif", mark=[{"on": "G"}], **view).loop


GUN_AND_EATER = [{"pattern": "gosper", "at": (0, 0)}, {"pattern": "eater", "at": (38, 24)}]


def gliders_in(world):
    """The cells of the islands that fly down and right for four generations, by the oracle."""
    found, later = set(), run(world, 5)
    for x, y in world:
        for left in range(x - 2, x + 1):
            near = oracle.within(world, (left - 1, y - 1, 5, 5))
            alone = run(near, 5)
            flies = len(near) == 5 and alone[4] == oracle.moved(near, 1, 1)
            inside = near == oracle.within(world, (left, y, 3, 3))
            if flies and inside and all(map(set.issubset, map(set, alone), later)):
                found |= near
    return found


@pytest.mark.parametrize("rule", ["Life", "B38/S23"])
def test_ships_in_flight_within_a_machine_have_their_own_colour(rule):
    view = (0, 0, 44, 30)
    settings = {**MONO, "view": view, "start": 60, "ticks": 30, "rule": rule}
    frames = golrec.frames("empty", place=GUN_AND_EATER, objects=True, **settings)
    for frame, world in zip(frames, run(cells(*GUN_AND_EATER), 90)[60:], strict=True):
        shown, gliders = by_color(frame, view), gliders_in(world)
        assert WHITE not in shown and sorted(shown.values(), key=len) == [gliders, world - gliders]


@pytest.mark.parametrize("on", ["glider", "spaceship", "eater", "oscillator", (31, 17)])
def test_a_mark_finds_the_parts_of_a_machine(on):
    view, world = (-2, -2, 48, 34), oracle.after(cells(*GUN_AND_EATER), 60)
    settings = {**MONO, "view": view, "start": 60, "ticks": 1}
    mark = {"on": on, "color": "red", "text": ""}
    (frame,) = golrec.frames("empty", place=GUN_AND_EATER, mark=[mark], **settings)
    wanted = {
        "eater": cells(GUN_AND_EATER[1]),
        "oscillator": world,
        (31, 17): {(x, y) for x, y in gliders_in(world) if y > 14},
    }
    assert by_color(frame, view)[RED] & world == wanted.get(on, gliders_in(world)) != set()


def test_a_ship_within_a_machine_is_learnt_though_it_is_not_common(monkeypatch):
    monkeypatch.setattr(catalogue, "_COMMONEST", 0)
    code = golrec.census(golrec.load("empty", place=GUN_AND_EATER)).objects[0].apgcode
    golrec.export(code, "a.cast", mark=[{"on": code}], objects=True, margin=30)
    assert "2 gliders" in "".join(text for *_, text in cast_events(Path("a.cast"))[1])


@pytest.mark.parametrize("kept", [0, 100_000])
def test_the_legend_of_each_frame_has_the_counts_of_its_census(kept, monkeypatch):
    monkeypatch.setattr(targets, "_MOST_KEPT_CELLS", kept)
    monkeypatch.setattr(targets, "_SIGHTINGS", 2)
    legends, draw = {}, Band.legend_shapes

    def watched(band, frame, *corner):
        if frame:
            legends[frame.moment.generation] = {each.words for each in frame.moment.legend} - {""}
        return draw(band, frame, *corner)

    monkeypatch.setattr(Band, "legend_shapes", watched)
    list(golrec.frames("pi-heptomino", start=50, ticks=80, step=1, objects=True, status=True))
    for generation in (60, 114, 120):
        names = Counter(o.name for o in golrec.census("pi-heptomino", start=generation).objects)
        shown = {words.removesuffix("s") for words in legends[generation]}
        assert shown == {f"{count} {name}" for name, count in names.items()} != set()


def test_panels_share_the_colours_of_species():
    report = golrec.export(
        None,
        "a.png",
        panel=[{"pattern": "xs12_raar"}, {"pattern": "xs8_69ic"}] * 2,
        objects=True,
        theme="mono",
        across=4,
        cell=CELL,
    )
    picture = decode("a.png")[0][0]
    colors = [
        set(by_color(picture[y : y + h, x : x + w], (0, 0, w, h))) for x, y, w, h in report.panels
    ]
    assert colors[:2] == colors[2:] and colors[0] != colors[1] and len(colors[0]) == 1


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [
        ("block", {"mark": [{"on": "blokc"}]}, "did you mean block"),
        ("empty", {"place": [A], "shot": [{"on": "a"}]}, "did you mean A"),
        ("glider", {"mark": [{"on": "glider"}], "rule": "HighLife"}, 'try its apgcode, "xq4_153"'),
        ("glider", {"mark": [{"on": "xs3_7"}]}, "not one object"),
        ("glider", {"mark": [{"on": "xp0_7"}]}, "not one object"),
        ("glider", {"mark": [{"on": "glider", "box": (0, 0, 3, 3)}]}, "on or box, not both"),
        ("glider", {"objects": True, "rule": "Star Wars"}, "two states"),
        ("empty", {"place": [{"pattern": "3o$bo!", "when": 4}]}, "only for a piece that repeats"),
        ("block", {"shot": [{"to": "contact"}]}, "nothing meets"),
        ("block", {"place": [{**A, "at": (20, 0)}], "shot": [{"to": "contact"}]}, "nothing meets"),
        ("gosper", {"shot": [{"to": "settled"}]}, "nothing settles: the pattern is a gun"),
        ("gosper", {"shot": [{"to": "setled"}]}, "did you mean settled"),
        ("empty", {"place": [{**A, "at": (9 * n, 0)} for n in range(17)]}, "limit of 16"),
    ],
)
def test_what_cannot_be_found_is_refused(pattern, options, cause):
    with pytest.raises(golrec.GolrecError, match=cause):
        golrec.export(pattern, "a.gif", **options)
    assert not Path("a.gif").exists()


@pytest.mark.parametrize("options", [{"mark": [{"on": "glider"}]}, {"shot": [{"on": "glider"}]}])
def test_a_target_that_never_shows_gets_a_note(options):
    with pytest.warns(UserWarning, match="never there"):
        golrec.export("blinker", "a.gif", **options)


def test_a_build_sees_a_piece_change_its_colour(cli):
    Path("golrec.toml").write_text('[[animation]]\npattern = "a.toml"\noutputs = ["a.png"]\n')
    Path("a.toml").write_text('place = [{ pattern = "block", color = "red" }]')
    cli("build")
    Path("a.toml").write_text('place = [{ pattern = "block", color = "blue" }]')
    assert "stale" in cli("build", "--check", status=1).stderr


def test_each_panel_of_a_strip_has_its_own_species():
    place = [{"pattern": "glider"}, {"pattern": "eater", "at": (9, 9)}]
    report = golrec.export("empty", "a.png", place=place, strip=(0, 60), objects=True, **MONO)
    x, y, width, height = report.panels[0]
    shown = by_color(decode("a.png")[0][0][y : y + height, x : x + width])
    assert WHITE not in shown and oracle.GLIDER in shown.values()


def test_a_ship_does_not_yield_on_a_torus():
    place = [
        {"pattern": "glider", "color": "red"},
        {"pattern": "eater", "at": (10, 9), "color": "blue"},
    ]
    settings = {"place": place, "start": 34, "ticks": 1, **MONO}
    (plane,) = golrec.frames("empty", **settings)
    (torus,) = golrec.frames("empty", size="60x60", edges="wrap", **settings)
    assert by_color(torus)[RED] == by_color(plane)[RED] != set()


def test_a_contact_that_keeps_the_population_and_heals_is_found():
    pieces = {"obo$b2o$bo!": (1, -2), "bo$2o$obo!": (-6, 0), "3o$o2bo$o$o$bobo!": (-3, -6)}
    place = [{"pattern": rle, "at": at} for rle, at in pieces.items()]
    assert oracle.after(cells(*place), 1) != set().union(
        *(oracle.after(cells(p), 1) for p in place)
    )
    assert golrec.export("empty", "a.svg", place=place, shot=[{"to": "contact"}]).ticks == 1


def test_an_object_of_a_long_period_is_found_by_the_patterns_own(monkeypatch):
    monkeypatch.setattr(targets, "_CLOSE_LOOK", (8, targets.WORK))
    (frame,) = golrec.frames("queen-bee-shuttle", objects=True, ticks=1, **MONO)
    assert len(by_color(frame)) == 1 and WHITE not in by_color(frame)


def test_a_label_on_several_objects_stays_with_one():
    mark = {"on": "block", "color": "red", "text": "A label"}
    frames = golrec.frames("gosper", mark=[mark], ticks=30, **{**MONO, "view": (-9, -9, 54, 24)})
    always = np.logical_and.reduce([(frame == RED).all(axis=2) for frame in frames])
    assert always.sum() > 4 * CELL * CELL


def test_far_out_a_mark_does_not_hide_a_crowd():
    place = [{"pattern": "block", "at": (5 * (n % 9), 5 * (n // 9))} for n in range(81)]
    mark = {"on": "block", "color": "red", "text": ""}
    (frame,) = golrec.frames("empty", place=place, mark=[mark], view=(-40, -40, 120, 120), cell=1)
    assert 81 * 3 < (frame == RED).all(axis=2).sum() < 81 * 6


def test_in_a_set_height_the_cells_fill_what_the_legend_leaves():
    report = golrec.export("glider", "a.png", objects=True, status=True, width=640, height=360)
    assert report.panels[0][1] < report.cell


def test_a_legend_with_room_cuts_no_word():
    face = PixelTypeface(Font(None), 14)
    band = Band((face, face), 640, (), True, Legend((), ["4 blocks"], {0: 1}))
    moment = Moment(0, Camera(0, 0, 1, 1), legend=(LegendEntry(0, "4 blocks"),))
    assert band.legend_shapes(Frame(moment, 0, {}, {}), 0, 0)[-1].words == "4 blocks"
