"""What the preview works out without a browser: frames, cells under pixels, and mistakes' lines."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from PIL import Image

import golrec
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request
from golrec.preview.app import located
from golrec.preview.film import Film
from golrec.preview.pointer import Pointer, Pointing, Spot
from golrec.util.dependencies import Dependencies

WANDERING = [
    {"to": 12, "step": 3},
    {"seconds": 0.3, "view": (-9, -9, 24, 18), "mark": [{"box": (0, 0, 3, 3)}]},
    {"to": 20},
    {"to": 27, "step": 2, "seconds": 0.6, "view": (-40, -20, 80, 60)},
    {"to": 24},
    {"to": 4, "step": 5},
    {"to": 16, "title": "Again"},
]


def film_of(pattern, **options):
    return Film(load_content(figure_request(pattern, options)))


def pointed_at(pointer, frame, pixel, closely=True):
    return pointer.facts(Pointing(Spot(frame, pixel), Spot(frame, pixel), closely))


def pixels_of(film, number):
    return np.array(Image.open(io.BytesIO(film.picture(number))).convert("RGB"))


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": "r-pentomino", "trails": 4, "width": 96, "height": 72, "shot": WANDERING},
        {"pattern": "acorn", "age": True, "ticks": 90, "step": 3, "direction": "bounce", "cell": 2},
        {"pattern": "gosper", "trails": 3, "title": "Gun", "status": True, "cell": 3},
        {
            "pattern": "pi-heptomino",
            "envelope": "past",
            "mark": [{"on": "active", "style": "area"}],
            "inset": [{"view": (0, 0, 5, 5)}],
            "ticks": 8,
            "cell": 4,
        },
        {"pattern": "glider", "strip": [0, 1, 2], "cell": 4},
        {
            "pattern": "random",
            "size": "12x12",
            "panel": [{"trails": 2}, {"rule": "B2/S34H", "start": 3}],
            "chart": True,
            "ticks": 20,
        },
    ],
    ids=lambda options: options["pattern"],
)
def test_frames_are_the_exports_in_any_order(options):
    film, frames = film_of(**options), list(golrec.frames(**options))
    assert film.frame_count == len(frames)
    for number in [*np.random.default_rng(1).permutation(len(frames)), *range(len(frames))]:
        assert np.array_equal(pixels_of(film, int(number)), frames[number]), number


def test_the_pointer_knows_the_cells_of_an_inset():
    film = film_of("glider", ticks=1, inset=[{"view": (1, 0, 4, 4), "cell": 20, "caption": "Near"}])
    x, y = film.setup.figure.cell_layers[1].box.corner
    facts = pointed_at(Pointer(film), 0, (x + 30, y + 30))
    assert (facts["cell"], facts["panel"]) == ("[2, 1]", "Inset 1: Near")


def test_frames_last_as_in_the_apng():
    options = {"ticks": 5, "fps": 4, "hold": 2, "hold_first": 1, "title": "Go", "status": True}
    golrec.export("glider", "a.apng", **options)
    image, delays = Image.open("a.apng"), []
    for number in range(image.n_frames):
        image.seek(number)
        delays.append(image.info["duration"])
    times = film_of("glider", **options).facts()["times"]
    assert [milliseconds for milliseconds, count in times for _ in range(count)] == delays


def test_the_pointer_finds_the_oracles_cells_far_away():
    film, shift = film_of("bo$2bo$3o!", start=4 * 10**17, ticks=4, cell=3), 10**17
    height, width, _ = pixels_of(film, 1).shape
    places = [(x, y) for x in range(0, width, 3) for y in range(2, height, 3)]
    pointer = Pointer(film)
    found = [pointed_at(pointer, 1, place) for place in places]
    alive = {tuple(json.loads(each["cell"])) for each in found if each["words"] == "alive (glider)"}
    assert alive == oracle.moved(oracle.after(oracle.GLIDER, 1), shift, shift)


@pytest.mark.parametrize(
    "options",
    [
        {"rule": "B2/S34H", "cell": 12, "ticks": 3},
        {"shot": [{"to": 4, "view": (-3, -2, 7, 5)}], "width": 150, "height": 100},
        {"panel": [{"rule": "Life"}, {"rule": "Seeds"}], "cell": 5, "ticks": 3},
    ],
)
def test_the_pointer_agrees_with_the_picture(options):
    film = film_of("random", size="12x12", theme="mono", **options)
    number, seen, pointer = film.frame_count // 2, set(), Pointer(film)
    white = pixels_of(film, number)[..., 0]
    places = np.random.default_rng(1).integers(1, np.array(white.shape) - 1, (400, 2)).tolist()
    for y, x in places:
        around, found = (
            white[y - 1 : y + 2, x - 1 : x + 2],
            pointed_at(pointer, number, (x, y)),
        )
        if found and around.min() == around.max() in (0, 255):
            assert found["words"].split()[0] == ("alive" if white[y, x] else "dead"), (x, y)
            seen.add((found["panel"], found["words"]))
    assert len(seen) == 2 * len(film.panels)


def words_at(film, frame, closely=True):
    """What the pointer says of each cell, in a film of 4 pixels a cell."""
    pointer, (height, width, _) = Pointer(film), pixels_of(film, frame).shape
    pixels = [(x, y) for x in range(1, width, 4) for y in range(1, height, 4)]
    found = filter(None, (pointed_at(pointer, frame, pixel, closely) for pixel in pixels))
    return {tuple(json.loads(each["cell"])): each["words"] for each in found}


@pytest.mark.parametrize(
    ("pattern", "rule", "words"),
    [
        ("2o$2o!", "Life", "alive (block)"),
        ("2o$2o!", "HighLife", "alive (still life of 4 cells)"),
        ("3o!", "HighLife", "alive (oscillator of period 2)"),
        ("bo$2bo$3o!", "HighLife", "alive (spaceship of period 4)"),
        ("3o!", "Star Wars", "state 1"),
    ],
)
def test_an_object_without_a_name_is_told_by_its_kind(pattern, rule, words):
    film = film_of(pattern, rule=rule, cell=4, view=(-1, -1, 5, 5), start=0, ticks=2)
    for closely in (False, True):
        said = words_at(film, 0, closely).values()
        assert {each for each in said if not each.startswith("dead")} == {words}


def test_the_pointer_names_a_piece_wherever_it_has_gone():
    place = [
        {"pattern": "bo$2bo$3o!", "name": "Scout"},
        {"pattern": "2o$2o!", "at": (10, 0), "name": "Rock"},
        {"pattern": "2o$2o!", "at": (10, 8)},
    ]
    film = film_of(None, place=place, cell=4, view=(-1, -1, 14, 12), ticks=9, step=1)
    said = words_at(film, 8)
    scout = {cell for cell, words in said.items() if words == "alive (glider), piece Scout"}
    assert scout == oracle.after(oracle.GLIDER, 8)
    assert (said[10, 0], said[10, 8]) == ("alive (block), piece Rock", "alive (block)")


@pytest.mark.parametrize(
    ("link", "options"),
    [
        ("a.toml", {"pattern": "a.toml"}),
        ("a.rle", {"pattern": "a.rle"}),
        ("parts", {"pattern": "parts/a.rle"}),
        ("look.toml", {"pattern": "glider", "theme": "look.toml"}),
        ("Own.rule", {"pattern": "glider", "rule": "Own"}),
        ("a.ttf", {"pattern": "glider", "font": "a.ttf", "caption": "A"}),
    ],
)
@pytest.mark.posix
def test_a_link_that_dangles_is_called_that(link, options):
    Path(link).symlink_to("gone")
    with pytest.raises(golrec.GolrecError, match=f"'{link}' is a link to 'gone', which is missing"):
        film_of(**options)


SCENE = """# [[shot]]
pattern = "glider"
caption = '''
fps = 1
[[shot]]
'''
fps = 10

[[place]]
pattern = "parts/a.rle"
at = [9, 9]

[[shot]]
to = 4

[[shot.mark]]
text = "one"

[[shot]]
to = 8
mark = [
  { text = "two" },
  { text = "three", color = "red" },
]

[[shot]]
view = [0, 0, 9, 9]
[[shot.mark]]
text = "four"
[[shot.mark]]
text = "five"
box = [0, 0, 2, 2]
"""


@pytest.mark.parametrize(
    ("name", "good", "bad", "line"),
    [
        ("a.toml", "fps = 10", "fps = -1", 7),
        ("a.toml", "fps = 10", "fsp = 10", 7),
        ("a.toml", "fps = 10", "theme = light", 7),
        ("a.toml", "fps = 10", 'theme = "nope.toml"', 7),
        ("a.toml", "fps = 10", 'rule = "Lief"', 7),
        ("a.toml", "fps = 10", 'font = "no.ttf"', 7),
        ("a.toml", "fps = 10", "ticks = 5", 7),
        ("a.toml", "fps = 10", '"fps" = 0', 7),
        ("a.toml", "[[place]]", "[place]", 9),
        ("a.toml", "[[shot.mark]]", "[[shot.marks]]", 16),
        ("a.toml", '"glider"', '"glidr"', 2),
        ("a.toml", "a.rle", "b.rle", 10),
        ("a.toml", "[9, 9]", "[9]", 11),
        ("a.toml", "to = 8", "to = -8", 20),
        ("a.toml", "to = 8", "to = 10000000\nstep = 1", 19),
        ("a.toml", "to = 8", 'to = 8\non = "blokc"', 21),
        ("a.toml", "box = [0, 0, 2, 2]", 'on = "blokc"', 32),
        ("a.toml", '"red"', '"rde"', 23),
        ("a.toml", "box = [0, 0, 2, 2]", "box = [0, 0, 2]", 32),
        ("a.toml", "box = [0, 0, 2, 2]\n", "box = [0, 0, 2", 32),
        ("a.toml", 'text = "four"', "", 28),
        ("parts/a.rle", "3o!", "3o$\n?!", 3),
        ("look.toml", '"red"', '"rde"', 2),
        ("Own.rule", "0,1,1,1,0,0,0,0,0,1", "0,1,1", 6),
    ],
)
def test_a_mistake_is_traced_to_its_line(name, good, bad, line):
    table = "n_states:2\nneighborhood:Moore\nsymmetries:none\n0,1,1,1,0,0,0,0,0,1\n"
    texts = {
        "a.toml": SCENE,
        "parts/a.rle": "x = 3, y = 1\n3o!",
        "look.toml": 'base = "light"\nalive = "red"',
        "Own.rule": f"@RULE Own\n@TABLE\n{table}",
    }
    Path("parts").mkdir()
    for each, text in (texts | {name: texts[name].replace(good, bad)}).items():
        Path(each).write_text(text)
    options = {"look.toml": {"theme": name}, "Own.rule": {"rule": name}}.get(name, {})
    files = Dependencies()
    with files.recording(), pytest.raises(golrec.GolrecError) as caught:
        film_of("a.toml", **options)
    mistake = located(caught.value)
    assert Path(mistake.file).samefile(name) and mistake.line == line, mistake
    assert mistake.text == Path(name).read_text().split("\n")[line - 1].strip()


def test_a_view_without_life_is_refused_as_in_an_export():
    with pytest.raises(golrec.GolrecError, match="would be blank"):
        film_of("blinker", view=(50, 50, 5, 5))
    with pytest.warns(match="in the first 200 frames"):
        film_of("glider", view=(90, 90, 5, 5), ticks=400, step=1)
