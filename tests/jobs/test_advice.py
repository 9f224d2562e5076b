"""Notes and refusals that must name the right cause, and options that must not get in the way."""

import warnings
from pathlib import Path

import pytest

import golrec
from golrec.director.study import Study
from golrec.jobs import load


def scene(text, name="a.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_a_cell_joined_to_a_soup_keeps_its_place():
    soup, cell = golrec.load("random", size="20x20", density=0.1), golrec.load([(3, 9)])
    for joined in (soup | cell, cell | soup):
        assert set(joined.cells()) == {*soup.cells(), (3, 9)} != set(soup.cells())
        assert joined.rule == soup.rule


@pytest.mark.parametrize(
    ("text", "options", "note"),
    [
        ("fps = 7\nshot = [{ to = 4, seconds = 1 }]", {}, "fps has no effect where every shot"),
        (f'cell = 2\nview = [0, 0, 6, 6]\nmark = [{{ text = "{"long " * 9}" }}]', {}, "no room"),
        (
            "view = [0, 0, 20, 20]\nmark = [{ box = [0, 0, 3, 3] }]",
            {"start": 40, "ticks": 3},
            "empty",
        ),
    ],
)
def test_what_has_no_effect_gets_a_note(text, options, note):
    with pytest.warns(UserWarning, match=note):
        golrec.export(scene(f'pattern = "glider"\n{text}'), "a.gif", **options)


def test_a_piece_that_is_placed_often_is_read_once(monkeypatch):
    reads, read = [], load.read_document
    monkeypatch.setattr(load, "read_document", lambda *a, **k: reads.append(a[0]) or read(*a, **k))
    place = [{"pattern": "block", "at": (4 * n, 0)} for n in range(50)]
    assert golrec.load("empty", place=place).population == 200 and reads.count("block") == 1


def doubled(levels, gap):
    scene('pattern = "block"', "0.toml")
    for n in range(levels):
        piece = f'pattern = "{n}.toml"'
        scene(f"place = [{{ {piece} }}, {{ {piece}, at = [{gap << n}, 0] }}]", f"{n + 1}.toml")
    return f"{levels}.toml"


def test_scenes_that_double_are_refused_and_say_each_thing_once(cli):
    with pytest.raises(golrec.GolrecError, match="pieces is past the limit"):
        golrec.load(doubled(28, gap=4))
    notes = cli("info", doubled(8, gap=0)).stderr.splitlines()
    assert len(notes) == 1 and "overlap" in notes[0]


def test_a_caption_has_a_limit():
    with pytest.raises(golrec.GolrecError, match="at most 5,000 characters"):
        golrec.export("block", "a.gif", caption="word " * 1001)


def test_a_still_plans_no_view_of_a_later_shot(monkeypatch):
    views, subject_of = [], Study._subject_of
    monkeypatch.setattr(Study, "_subject_of", lambda *a: views.append(a[1]) or subject_of(*a))
    report = golrec.export("acorn", "a.png", shot=[{}, {"to": 10**5, "seconds": 1, "view": "all"}])
    assert views == ["auto"] and "zooming" not in report.summary


def test_phase_under_b0_does_not_advise_the_board_that_is_there():
    world = {"rule": "B03/S23", "size": "20x20", "edges": "wrap"}
    with pytest.raises(golrec.GolrecError, match="phase runs a piece alone") as raised:
        golrec.load("empty", place=[{"pattern": "glider", "phase": 1}], **world)
    assert "--edges" not in str(raised.value)


def test_the_command_line_overrules_a_scenes_loop_and_fates(cli):
    scene('pattern = "gosper"\nloop = true\nfates = true')
    with warnings.catch_warnings(action="error"):
        assert golrec.export("a.toml", "a.png", start=7).start == 7
    cli("export", "a.toml", "--no-loop", "--no-fates", "--ticks", 7, "-o", "a.gif")
    golrec.export("gosper", "b.gif", ticks=7)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


@pytest.mark.parametrize(("size", "period"), [("3000x3000", 12_000), ("2000x1500", 24_000)])
def test_a_lone_glider_on_a_large_torus_has_a_period(size, period):
    assert golrec.info("glider", size=size, edges="wrap").period == period


def test_a_list_of_names_is_pointed_to_panels():
    with pytest.raises(golrec.GolrecError, match=r"give panel=\["):
        golrec.export(["glider", "block"], "a.gif")


def test_a_bare_word_in_an_inline_table_is_told_to_have_quotes():
    with pytest.raises(golrec.GolrecError, match='needs quotes: on = "glider"'):
        golrec.load(scene('mark = [{ text = "A", on = glider }]'))


def test_a_frame_of_a_settled_methuselah_is_of_its_debris():
    assert max(golrec.export("r-pentomino", "a.png", start=1103, ticks=1, time=0).view[2:]) < 200
