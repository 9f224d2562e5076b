"""Shots, and the options that rearrange time."""

import re
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest
from helpers import SAMPLES, oracle
from helpers.decoders import ansi_frames, decode, live_pixels

import golrec

VIEW = (-2, -2, 20, 16)
MONO = {"theme": "mono", "view": VIEW, "cell": 2}


def shown(pattern="glider", **options):
    """The generation and the milliseconds of each frame."""
    golrec.export(pattern, "out.ansi", **{"view": VIEW, **options})
    return [(record["generation"], record["ms"]) for record, _ in ansi_frames(Path("out.ansi"))[1]]


def generations(**options):
    return [generation for generation, _ in shown(**options)]


def test_directions_and_holds():
    assert generations(ticks=4, direction="reverse") == [3, 2, 1, 0]
    assert generations(ticks=7, step=2, start=1, direction="bounce") == [1, 3, 5, 7, 5, 3]
    assert generations(ticks=2, direction="bounce") == [0, 1]
    assert generations(ticks=1, direction="bounce") == [0]
    holds = {"ticks": 3, "hold_first": 1, "hold": 2}
    assert shown(**holds) == [(0, 1100), (1, 100), (2, 2100)]
    assert shown(**holds, direction="reverse") == [(2, 1100), (1, 100), (0, 2100)]
    assert shown(**holds, direction="bounce") == [(0, 1100), (1, 100), (2, 2100), (1, 100)]


@pytest.mark.parametrize("time", [{}, {"fps": 20}, {"ticks": 11}])
def test_a_bounce_lasts_its_duration_and_loops(time):
    assert sum(ms for _, ms in shown(direction="bounce", duration=2, **time)) == 2000
    assert golrec.export("diehard", "a.gif", direction="bounce", loop=True, duration=2, **time).loop


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("r-pentomino", {"ticks": 300, "cell": 2, "trails": 5, "age": True}),
        ("lwss", {"ticks": 150, "cell": 3, "trails": 9, "status": True, "step": 3}),
        ("puffer-train", {"ticks": 150, "width": 160, "trails": 3}),
        ("random", {"rule": "Star Wars", "ticks": 140, "cell": 1, "fates": True}),
    ],
)
def test_reverse_shows_the_same_frames(name, options):
    forward = [frame.tobytes() for frame in golrec.frames(name, **options)]
    backward = [frame.tobytes() for frame in golrec.frames(name, direction="reverse", **options)]
    assert backward == forward[::-1]


def test_a_loop_in_reverse_is_a_loop_and_a_still_is_its_first_frame():
    assert golrec.export("gosper", "a.gif", direction="reverse", trails=2).loop
    golrec.export("glider", "a.png", ticks=9, direction="reverse", time=0, **MONO)
    assert live_pixels(decode("a.png")[0][0], VIEW, 2) == oracle.after(oracle.GLIDER, 8)


def test_shots_follow_one_another():
    shots = [{}, {"to": 3}, {"seconds": 2}, {"to": 5, "seconds": 1}, {"to": 0, "step": 2}]
    wanted = [(0, 1000), (0, 100), (1, 100), (2, 100), (3, 2000), (3, 500), (4, 500)]
    assert shown(shot=shots) == [*wanted, (5, 100), (3, 100), (1, 100)]
    assert shown(shot=[{"to": 9}], start=6, fps=4, hold=1) == [(6, 250), (7, 250), (8, 1250)]
    assert generations(shot=[{"to": 2}], start=5) == [5, 4, 3]


def test_every_frame_of_a_scene_matches_the_oracle():
    report = golrec.export("r-pentomino", "a.gif", shot=[{"to": 30}, {"to": 0}], **MONO)
    run = list(islice(oracle.generations(golrec.load("r-pentomino").cells()), 31))
    wanted = [oracle.within(cells, VIEW) for cells in run + run[-2:0:-1]]
    assert [live_pixels(picture, VIEW, 2) for picture, _ in decode("a.gif")] == wanted
    assert report.loop and report.frames == 60


def test_shots_loop_only_if_they_come_round():
    assert golrec.export("pulsar", "a.gif", shot=[{"to": 3}], loop=True).loop
    with pytest.raises(golrec.GolrecError, match="--loop cannot be met"):
        golrec.export("pulsar", "a.gif", shot=[{"to": 4}], loop=True)


def test_a_long_shot_gets_a_step_that_freezes_nothing():
    frames = shown("blinker", shot=[{"to": 1000, "seconds": 2}])
    assert {b[0] - a[0] for a, b in pairwise(frames)} == {11}
    assert sum(ms for _, ms in frames) == 2000


def test_a_caption_is_a_shots_own_and_keeps_its_lines():
    shots = [{"caption": "one\ntwo"}, {}, {"caption": ""}]
    golrec.export("block", "out.ansi", caption="usual", shot=shots, colors="none", status=False)
    bands = [text.split("\r\n")[-2:] for _, text in ansi_frames(Path("out.ansi"))[1]]
    assert [[line.strip() for line in band] for band in bands] == [
        ["one", "two"], ["usual", ""], ["", ""],
    ]  # fmt: skip


@pytest.mark.parametrize("text", [{}, {"status": True, "caption": "Some words " * 12, "age": True}])
@pytest.mark.parametrize("name", ["gosper", "block", "lwss", "random", "diehard"])
@pytest.mark.parametrize("size", [(1280, 320), (301, 499)])
def test_a_picture_is_exactly_its_width_and_height(name, size, text):
    frames = golrec.frames(name, width=size[0], height=size[1], ticks=3, **text)
    assert {frame.shape for frame in frames} == {(size[1], size[0], 3)}


def test_a_chosen_view_fills_the_picture_and_a_set_one_is_centred():
    report = golrec.export("gosper", "a.png", width=1280, height=320)
    assert report.view[2] * report.cell > 1280 - report.cell
    own = next(golrec.frames("gosper", view=VIEW, cell=10, theme="mono"))
    framed = next(golrec.frames("gosper", view=VIEW, width=500, height=164, theme="mono"))
    assert (framed[2:162, 150:350] == own).all() and framed.sum() == own.sum()
    alone = next(golrec.frames("gosper", view=VIEW, height=160, theme="mono"))
    assert np.array_equal(alone, own)
    with pytest.raises(golrec.GolrecError, match="leaves no room"):
        golrec.frames("gosper", height=20, caption="A gun")


def test_a_file_a_manifest_and_python_give_the_same_bytes(cli):
    keys = 'pattern = "glider"\nwidth = 90\nview = [0, 0, 9, 6]\nhold-first = 1\n'
    shots = "[[{0}shot]]\nto = 4\nview = [1, 1, 6, 4]\n[[{0}shot.mark]]\nbox = [0, 0, 3, 3]\n"
    Path("a.toml").write_text(keys + shots.format(""))
    Path("golrec.toml").write_text(
        f'[[animation]]\ngif = "b.gif"\n{keys}{shots.format("animation.")}'
        '[[animation]]\npattern = "a.toml"\ngif = "{name}2.gif"\n'
    )
    cli("export", "a.toml", "-o", "a.gif")
    cli("build")
    shot = {"to": 4, "view": (1, 1, 6, 4), "mark": [{"box": (0, 0, 3, 3)}]}
    golrec.export("glider", "c.gif", width=90, view=(0, 0, 9, 6), hold_first=1, shot=[shot])
    assert len({Path(f"{name}.gif").read_bytes() for name in ("a", "a2", "b", "c")}) == 1


def test_shots_put_aside_a_manifests_default_length(cli):
    Path("golrec.toml").write_text(
        "[defaults]\nticks = 9\n[[animation]]\n"
        'pattern = "glider"\nansi = "a.ansi"\nshot = [{to = 2}]'
    )
    cli("build")
    assert len(ansi_frames(Path("a.ansi"))[1]) == 2


def test_paths_start_from_the_scene_and_the_command_line_wins(cli):
    Path("lesson").mkdir()
    Path("lesson/a.toml").write_text('pattern = "own.rle"\ntheme = "t.toml"\ncell = 3\nfps = 5')
    Path("lesson/own.rle").write_text("3o!")
    Path("lesson/t.toml").write_text('dead = "navy"')
    cli("export", "lesson/a.toml", "-o", "a.gif", "--width", 70, "--update-rate-ms", 50)
    picture, milliseconds = decode("a.gif")[0]
    assert (picture.shape[1], milliseconds, *picture[0, 0, :3]) == (70, 50, 0, 0, 128)
    assert "oscillator" in cli("info", "lesson/a.toml").stdout
    assert (
        "overwrite the input" in cli("convert", "lesson/a.toml", "lesson/own.rle", status=2).stderr
    )


def test_the_lock_notices_a_change_to_a_scene_or_its_files(cli):
    changes = [
        ("a.toml", "to = 2", "to = 3"),
        ("a.toml", "here", "there"),
        ("a.toml", "[0, 0]", "[1, 0]"),
        ("piece.rle", "3o", "4o"),
        ("t.toml", "navy", "teal"),
    ]
    folders = [Path(str(number)) for number in range(len(changes) + 1)]  # the last stays as it is
    for folder in folders:
        folder.mkdir()
        (folder / "a.toml").write_text(
            'theme = "t.toml"\n[[place]]\npattern = "piece.rle"\nat = [0, 0]\n'
            '[[shot]]\nto = 2\n[[shot.mark]]\ntext = "here"'
        )
        (folder / "piece.rle").write_text("3o!")
        (folder / "t.toml").write_text('dead = "navy"')
    entry = '[[animation]]\npattern = "{0}/a.toml"\nansi = "{0}.ansi"\n'
    Path("golrec.toml").write_text("".join(map(entry.format, folders)))
    cli("build", "--jobs", 1)
    for folder, (name, old, new) in zip(folders, changes, strict=False):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    said = cli("build", "--check", status=1).stderr
    assert re.findall(r"(\d)\.ansi: stale", said) == list("01234")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[shot]]\n[[shot]]\nsecnds = 2", r"shot 2: 'secnds' .* did you mean seconds\?"),
        (
            "[[shot]]\n[[shot.mark]]\ntext='a'\n[[shot.mark]]\ncolour='red'",
            r"shot 1: mark 2: .*color\?",
        ),
        ("[[mark]]\nbox = [1, 2, 0, 4]", "mark 1: box is .* above 0"),
        ("[[mark]]\ntext = 'a'\ncolor = 'tomatoe'", r"did you mean tomato\?"),
        ("[[mark]]\ncolor = 'red'", "mark 1: .* nothing to show"),
        ("[[mark]]\ntext = 'a'\nmoves = [1, 1, 4]", "mark 1: moves needs"),
        ("[[mark]]\narrow = [1, 1, 1, 1]", "one cell to another"),
        ("[[mark]]\ntext = '日本'", r"U\+65E5"),
        ("[[shot]]\nview = 'folow'", r"shot 1: view .* did you mean follow\?"),
        ("[[shot]]\nto = -1", "shot 1: to is '-1'"),
        ("[[shot]]\nto = 2\n[[shot]]\nto = 1000000", "shot 2: .* frames is past the limit"),
        ("[[shot]]\ncut = true", "shot 1: cut needs a view"),
        ("[[shot]]\nstep = 2", "shot 1: step needs"),
        ("[shot]\nto = 2", "double brackets"),
        ("[[shots]]\nto = 2", r"did you mean shot\?"),
        ("ticks = 5\n[[shot]]", "ticks cannot be given beside shots"),
        ("direction = 'reverse'\n[[shot]]", "direction cannot be given beside shots"),
        ("version = 2", "needs a newer golrec"),
        ("gif = 'a.gif'", "'gif' is not a key"),
        ("[[animation]]", "looks like a manifest"),
        ("width = ", r"line 2"),
        ("[[shot]]\n" * 1001, "past the limit of 1,000"),
        ("[[mark]]\ntext = 'a'\n" * 201, "past the limit of 200"),
    ],
    ids=range(23),
)
def test_a_bad_scene_is_refused_with_its_place(text, message):
    Path("a.toml").write_text(f'pattern = "glider"\n{text}\n', encoding="utf-8")
    with pytest.raises(golrec.util.errors.InputError, match=message):
        golrec.export("a.toml", "a.gif")
    assert [path.name for path in Path().iterdir()] == ["a.toml"]


def test_a_lifeviewer_script_gets_one_note(cli):
    Path("a.rle").write_text("#C [[ ZOOM 8 ]]\n#C [[ T 100\n#C PAUSE 2 ]]\nx = 3, y = 1\n3o!")
    assert cli("export", "a.rle", "-o", "a.gif").stderr.count("script, which is not followed") == 1


def test_the_scene_sample_of_version_1():
    names = "out.gif", "out.apng", "out.webp"
    report = golrec.export(SAMPLES / "v1/scene.toml", *names)
    wanted = list(golrec.frames(SAMPLES / "v1/scene.toml"))
    assert len(wanted) == report.frames and wanted[0].shape == (180, 320, 3)
    distinct = [b for a, b in pairwise([None, *wanted]) if not np.array_equal(a, b)]
    for decoded in map(decode, names):
        assert sum(ms for _, ms in decoded) == 9700
        assert np.array_equal([picture[..., :3] for picture, _ in decoded], distinct)


def test_a_chosen_step_does_not_freeze_the_pattern():
    for time in ({"shot": [{"to": 200, "seconds": 1}]}, {"ticks": 200, "duration": 1}):
        frames = shown("octagon", **time)
        assert {generation % 5 for generation, _ in frames} == set(range(5))


@pytest.mark.parametrize("view", ["auto", VIEW])
def test_a_shots_own_step_gets_a_note_if_it_freezes_an_oscillator(view):
    shots = [{"to": 8, "step": 2}, {"to": 20, "step": 6}, {"seconds": 1}]
    with pytest.warns(UserWarning) as notes:
        shown("pulsar", shot=shots, view=view)
    assert [str(note.message)[:31] for note in notes] == ["shot 2: step 6 is a multiple of"]


@pytest.mark.parametrize(
    ("keys", "output", "options", "message"),
    [
        ("seed = 3", "a.gif", {}, "--seed has no effect"),
        ("", "a.png", {"hold": 1}, "--hold has no effect"),
        ("[[shot]]\nto = 2\nseconds = 1", "a.gif", {"fps": 3}, "--fps has no effect"),
        ("view = [0, 0, 9, 9]\n[[mark]]\nbox = [50, 0, 1, 1]", "a.gif", {}, "never comes"),
    ],
)
def test_what_a_scene_cannot_use_is_noted(keys, output, options, message):
    Path("a.toml").write_text(f'pattern = "block"\n{keys}')
    with pytest.warns(UserWarning, match=message):
        golrec.export("a.toml", output, **options)
