import subprocess
from itertools import accumulate, islice
from pathlib import Path

import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, cast_events, live_glyphs, terminal

import golrec

VIEW = (-1, -2, 41, 23)


def wanted(count):
    frames = islice(oracle.generations(golrec.load("gosper").cells()), count)
    return [oracle.moved(oracle.within(cells, VIEW), -VIEW[0], -VIEW[1]) for cells in frames]


@pytest.mark.parametrize("colors", ["auto", "256", "16", "none"])
@pytest.mark.parametrize("glyphs", ["half", "block", "braille", "dots", "ascii"])
def test_every_frame_matches_the_oracle(glyphs, colors):
    look = {"view": VIEW, "glyphs": glyphs, "colors": colors}
    golrec.export("gosper", "out.cast", "out.ansi", ansi_dir="frames", ticks=35, **look)
    header, events = cast_events(Path("out.cast"))
    sources = [
        [text for _, _, text in events[:-1]],
        [text for _, text in ansi_frames(Path("out.ansi"))[1]],
        [path.read_bytes().decode() for path in sorted(Path("frames").iterdir())],
    ]
    for texts in sources:
        screen, stream = terminal(header["width"], header["height"])
        for generation, (text, cells) in enumerate(zip(texts, wanted(35), strict=True)):
            stream.feed(text)
            assert live_glyphs(screen.display[:-1], glyphs) == cells
            assert screen.display[-1].startswith(f"Generation {generation}  Population ")


def test_changes_alone_give_the_colours_of_whole_frames():
    golrec.export("random", "out.cast", "out.ansi", ticks=25, trails=4, age=True, caption="日本 é")
    header, events = cast_events(Path("out.cast"))
    screens = [terminal(header["width"], header["height"]) for _ in range(2)]
    for (_, _, change), (_, whole) in zip(events, ansi_frames(Path("out.ansi"))[1], strict=False):
        seen = []
        for (screen, stream), text in zip(screens, (change, whole), strict=True):
            stream.feed(text)
            characters = [
                row[x] for _, row in sorted(screen.buffer.items()) for x in range(screen.columns)
            ]
            seen.append([(c.data, c.bg, c.data.strip() and c.fg) for c in characters])
        assert seen[0] == seen[1]


def test_cast_versions_keep_the_same_clock():
    for version in (2, 3):
        golrec.export(
            "gosper", f"v{version}.cast", ticks=9, fps=3, cast_version=version, theme="light"
        )
    (old, absolute), (new, intervals) = (cast_events(Path(f"v{n}.cast")) for n in (2, 3))
    assert [event[0] for event in absolute] == pytest.approx([n / 3 for n in range(10)], abs=1e-6)
    assert list(accumulate(e[0] for e in intervals)) == pytest.approx([e[0] for e in absolute])
    assert new["term"] == {"cols": old["width"], "rows": old["height"], "theme": old["theme"]}
    assert (old["title"], old["theme"]["bg"]) == ("Gosper glider gun", "#fbfaf6")
    assert len(absolute[1][2]) < len(absolute[0][2]) / 2


@pytest.mark.posix
def test_the_real_asciinema_plays_a_cast(program, tmp_path):
    golrec.export("gosper", "out.cast", ticks=20, view=VIEW)
    command = [program("asciinema"), "play", "--speed", "50", "out.cast"]
    played = subprocess.run(
        command,
        capture_output=True,
        check=True,
        env={"HOME": str(tmp_path), "LANG": "C.UTF-8"},
        start_new_session=True,
    )
    screen, stream = terminal(41, 13)
    stream.feed(played.stdout.decode())
    assert live_glyphs(screen.display[:-1], "half") == wanted(20)[-1]


def test_cat_leaves_the_last_frame_and_a_sane_terminal():
    golrec.export("gosper", "out.ansi", ticks=20, view=VIEW, fps=7)
    screen, stream = terminal(80, 24)
    stream.feed(Path("out.ansi").read_bytes().decode())
    assert live_glyphs(screen.display[:12], "half") == wanted(20)[-1]
    assert (screen.cursor.x, screen.cursor.y, screen.cursor.hidden) == (0, 13, False)
    assert screen.cursor.attrs == screen.default_char
    header, frames = ansi_frames(Path("out.ansi"))
    assert header == {"format": "golrec-ansi", "version": 1, "cols": 41, "rows": 13}
    assert sum(record["ms"] for record, _ in frames) == 2857


def test_a_shorter_run_leaves_no_old_frames_and_keeps_other_files():
    golrec.export("glider", ansi_dir="frames", ticks=9)
    Path("frames/notes.txt").write_text("mine")
    golrec.export("glider", ansi_dir="frames", ticks=2)
    names = sorted(path.name for path in Path("frames").iterdir())
    assert names == ["frame-000000.ansi", "frame-000001.ansi", "notes.txt"]


def test_a_view_too_large_for_the_terminal_is_zoomed_out():
    golrec.export("gosper", "out.cast", view="0,0,1000,9", glyphs="ascii", ticks=1)
    assert cast_events(Path("out.cast"))[0]["width"] == 1000
    with pytest.warns(UserWarning, match="cells a dot"):
        golrec.export("r-pentomino", "out.cast", term="40x12")
    header, events = cast_events(Path("out.cast"))
    screen, stream = terminal(40, 12)
    stream.feed("".join(text for _, _, text in events))
    assert (header["width"], header["height"]) == (40, 12)
    assert len(live_glyphs(screen.display[:-1], "half")) > 20


def test_no_escape_code_from_a_file_gets_out(cli):
    Path("evil.rle").write_text(
        "#N \x1b]0;owned\x07[bold]\x9b31m\n#C \x1b[2J\nx=3,y=1\n3o!", "utf-8"
    )
    said = cli("info", "evil.rle").stdout + cli("convert", "evil.rle", "-").stdout
    golrec.export("evil.rle", "out.cast")
    said += cast_events(Path("out.cast"))[0]["title"]
    assert "[bold]" in said and not {"\x1b", "\x07", "\x9b"} & set(said)


@pytest.mark.parametrize("name", ["out.ansi", "v2.cast", "v3.cast"])
def test_replay_ends_on_the_last_frame(cli, name):
    golrec.export("gosper", name, ticks=20, view=VIEW, cast_version=3 if "3" in name else 2)
    screen, stream = terminal(80, 24)
    stream.feed(cli("replay", name, "--speed", 100).stdout.replace("\n", "\r\n"))
    assert live_glyphs(screen.display[:12], "half") == wanted(20)[-1]
    Path(name).write_bytes(Path(name).read_bytes()[:-30])
    assert name in cli("replay", name, status=2).stderr
