"""Layers of settings, and the origins by which a mistake is traced to its file and line."""

import pickle
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import golrec
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request, request_of
from golrec.scene.settings import from_arguments
from golrec.util.origins import Origin

TWO_PIECES = 'place = [{pattern = "block", at = [0, 0]}, {pattern = "glider", at = [10, 0]}]\n'


def panels_of(text, **options):
    Path("two.toml").write_text(TWO_PIECES + 'rule = "HighLife"\ntheme = "mono"')
    Path("a.toml").write_text(text)
    return load_content(figure_request("a.toml", options)).panels


@pytest.mark.filterwarnings("ignore:.*its own")
@pytest.mark.parametrize(
    ("top", "second", "populations"),
    [
        ('pattern = "two.toml"', 'place = [{pattern = "o!", at = [20, 0]}]', [9, 10]),
        ('pattern = "two.toml"', 'pattern = "pulsar"', [9, 48]),
        ('pattern = "two.toml"', "place = []", [9, 9]),
        ('pattern = "block"\nplace = [{pattern = "blinker", at = [9, 0]}]', "place = []", [7, 4]),
        (TWO_PIECES, 'place = [{pattern = "o!"}]', [9, 1]),
        (
            'pattern = "block"',
            'pattern = "two.toml"\nplace = [{pattern = "o!", at = [20, 0]}]',
            [4, 10],
        ),
    ],
)
def test_a_panels_pieces_replace_only_those_at_the_top(top, second, populations):
    panels = panels_of(f"{top}\n[[panel]]\n[[panel]]\n{second}")
    assert [panel.pattern.body.population for panel in panels] == populations


def test_a_panels_own_pattern_leaves_the_scene_that_the_top_names():
    first, second = panels_of('pattern = "two.toml"\n[[panel]]\n[[panel]]\npattern = "pulsar"')
    assert (first.pattern.rule_text, first.scene.look.theme) == ("B36/S23", "mono")
    assert (second.pattern.rule_text, second.scene.look.theme) == ("B3/S23", "dark")


def test_panels_of_scenes_have_their_names():
    Path("other.toml").write_text(TWO_PIECES)
    panels = panels_of('panel = [{pattern = "two.toml"}, {pattern = "other.toml"}]')
    assert [panel.caption for panel in panels] == ["two", "other"]


def test_each_layer_wins_over_those_before_it():
    def themes(top, **options):
        tables = 'panel = [{pattern = "two.toml"}, {pattern = "two.toml", theme = "phosphor"}]'
        return [panel.scene.look.theme for panel in panels_of(f"{top}\n{tables}", **options)]

    assert themes("") == ["mono", "phosphor"]
    assert themes('theme = "light"') == ["light", "phosphor"]
    assert themes('theme = "light"', theme="viridis") == ["viridis", "viridis"]


def test_the_pieces_of_the_defaults_are_only_for_a_scene_without_any():
    defaults = from_arguments(None, {"place": [{"pattern": "block"}]})
    for place, names in ((None, ["block"]), ([{"pattern": "toad"}], ["toad"])):
        request = request_of(from_arguments(None, {"place": place}), defaults)
        assert [piece.pattern for piece in request.scene.place] == names


def test_the_command_line_wins_over_scenes_that_are_its_panels():
    Path("two.toml").write_text(TWO_PIECES + 'rule = "Life"\ntheme = "dark"')
    tables = [{"pattern": "two.toml"}, {"pattern": "two.toml", "rule": "HighLife"}]
    request = figure_request(None, {"panel": tables, "rule": "Seeds", "theme": "light"})
    panels = load_content(request).panels
    assert [panel.pattern.rule_text for panel in panels] == ["B2/S", "B36/S23"]
    assert {panel.scene.look.theme for panel in panels} == {"light"}


def test_a_key_that_is_overruled_is_not_in_a_caption():
    panels = panels_of('pattern = "toad"\npanel = [{rule = "Life"}, {rule = "Seeds"}]', rule="Maze")
    assert [panel.caption for panel in panels] == ["", ""]


SCENE = """\
pattern = "glider"
title = 'T'
caption = "Both"
mark = [
  # { text = "not this" },
  { text = "a, b = [", box = [0, 0,
                              2, 2], color = "red" },
  { text = "two" },
]

[[panel]]
caption = "First"

[[panel]]
seed = 0
pattern = "random"
place = [
    { pattern = "block", at = [0, 0] },
    { pattern = "toad", turn = 90 },
]

[[shot]]
to = 2
caption = "Shot"
"""


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("good", "bad", "place"),
    [
        ('"red"', '"rde"', "line 7: mark 1: color"),
        ('"two"', '"日本"', "line 8: mark 2: panel 1: the built-in font"),
        ("'T'", "'日'", "line 2: the built-in font"),
        ('"Both"\nmark', '"x"\nfont = "no.ttf"\nmark', "line 4: cannot use"),
        ('"First"', '"日"', "line 12: panel 1: the built-in font"),
        ('"Shot"', '"日"', "line 24: shot 1: the built-in font"),
        ("seed = 0", 'rule = "Lief"', "line 15: panel 2: "),
        ("seed = 0", 'shape = "hexagon"', "line 15: panel 2: --shape"),
        ("seed = 0", "fps = 3", "line 15: panel 2: fps belongs"),
        ('"toad"', '"taod"', "line 19: panel 2: place 2: there is no"),
        ("turn = 90", "turn = 91", "line 19: panel 2: place 2: turn"),
        ("title = 'T'", "time = 99", "line 2: --time 99 is past"),
        ("title = 'T'", "height = 9", "line 2: --height 9 leaves"),
        ("title = 'T'", 'max-size = "99"', "line 2: a.png cannot be made smaller"),
    ],
)
def test_a_mistake_has_its_file_and_line(good, bad, place):
    Path("a.toml").write_text(SCENE.replace(good, bad), encoding="utf-8")
    with pytest.raises(golrec.GolrecError) as caught:
        golrec.export("a.toml", "a.png")
    assert str(caught.value).startswith(f"a.toml, {place}")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_mistake_of_the_command_line_is_not_laid_on_the_scene():
    Path("a.toml").write_text('pattern = "glider"\nshape = "circle"')
    with pytest.raises(golrec.GolrecError, match=r"^--shape hexagon needs"):
        golrec.export("a.toml", "a.png", shape="hexagon")


def test_the_figures_mistakes_are_laid_on_no_panel():
    for options in ({"time": 99}, {"ticks": 10**6}):
        with pytest.raises(golrec.GolrecError) as caught:
            golrec.export("toad", "a.png", panel=[{}, {}], **options)
        assert "panel" not in str(caught.value)


def test_a_manifests_mistakes_have_their_lines(cli):
    entries = '[[tool.golrec.animation]]\npattern = "toad"\noutputs = ["a.gif"]\n'
    Path("pyproject.toml").write_text(f'{entries}fps = 0\n{entries}\nrule = "Lief"\n')
    first, second = cli("build", status=2).stderr.splitlines()
    assert "pyproject.toml, line 4: animation 1 ('toad'): --fps" in first
    assert "pyproject.toml, line 9: animation 2 ('toad'): " in second


# Each # stands for the number of its line, so tomllib is the oracle.
SCALARS = st.sampled_from(
    ["#", "'#'", '"# \\" ], {"', "#.5", '"""#\n[a]\nb = 1\n"""', "'''#\n''''"]
)
BREAKS = st.sampled_from(["", " ", "\n", " % [ ' \n"])
KEYS = st.lists(st.sampled_from(["a", "b-c", '"d e"', "f.g"]), unique=True, max_size=3)


def tables(values, between):
    return KEYS.flatmap(
        lambda keys: st.tuples(*(values.map(f"{key} = {{}}".format) for key in keys))
    ).map(between.join)


VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(st.tuples(BREAKS, inner), max_size=3).map(
            lambda items: "[" + "".join(f"{space}{value}," for space, value in items) + "]"
        )
        | tables(inner, ", ").map("{{{}}}".format)
    ),
    max_leaves=6,
)
HEADERS = ["", "[[s]]", "[[s.m]]", "[[ s.m ]]", "[[s]] % [", "[[s.m]]", "[t.u]", "[['v w']]"]


@given(st.tuples(*(tables(VALUES, "\n") for _ in HEADERS)))
def test_the_line_of_every_value(bodies):
    lines = "\n".join(f"{header}\n{body}" for header, body in zip(HEADERS, bodies, strict=True))
    text = "\n".join(
        line.replace("#", str(number)).replace("%", "#")
        for number, line in enumerate(lines.split("\n"), 1)
    )

    def check(value, keys):
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                check(inner, (*keys, key))
        else:
            assert Origin(toml=text, keys=keys).line == int(float(str(value).split()[0]))

    check(tomllib.loads(text), ())
