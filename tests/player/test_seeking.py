"""A shortcut into a recording, against a terminal emulator that was given every cue."""

import json
from itertools import takewhile
from pathlib import Path

import pyte
import pytest

import golrec
from golrec.player.replay import seeking
from golrec.player.replay.recordings import Recording


def shown(recording, texts):
    screen = pyte.Screen(*recording.largest_size)
    pyte.Stream(screen).feed("".join(texts))
    columns, rows = recording.largest_size
    return [[screen.buffer[y][x] for x in range(columns)] for y in range(rows)]


def texts_until(seconds, cues):
    return [cue.text for cue in takewhile(lambda cue: cue.seconds <= seconds, cues)]


def indexed(name, monkeypatch):
    monkeypatch.setattr(seeking, "_LEAST_SPACING", 600)
    recording = Recording(Path(name))
    index = seeking.Index(recording)
    while index.reached <= recording.seconds:
        index.extend()
    return recording, index


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.cast", {"age": True, "trails": 2, "caption": "生命 game"}),
        ("a.cast", {"cast_version": 3, "colors": "16", "glyphs": "braille", "transparent": True}),
        ("a.cast", {"colors": "256", "glyphs": "dots"}),
        ("a.ansi", {"colors": "none"}),
    ],
)
def test_one_cue_reaches_any_frame_of_our_own(name, options, monkeypatch):
    golrec.export("random", name, size="16x12", ticks=20, fps=10, hold=0, **options)
    recording, index = indexed(name, monkeypatch)
    for frame in (0, 1, 7, 12, 19):
        seconds = frame / 10 + 0.05
        shortcut = index.shortcut(seconds)
        wanted = shown(recording, texts_until(seconds, recording.cues(recording.start)))
        assert shown(recording, [shortcut.text]) == wanted
        assert next(recording.cues(shortcut)).seconds == pytest.approx((frame + 1) / 10)
        assert recording.previous_frame(seconds) == pytest.approx(max(frame - 1, 0) / 10)
        later = (frame + 1) / 10 if frame < 19 else seconds
        assert recording.next_frame(seconds) == pytest.approx(later)


@pytest.mark.parametrize(
    "oddity", ["\x1b[1m", "\r\n" * 5, "x" * 30, "\x1b[H\x1b[K", "\x1b[H生\x1b[1;2Hx", "\x1b[41m"]
)
def test_any_other_cast_is_still_right(oddity, monkeypatch):
    texts = [f"\x1b[{n % 3 + 1};{n % 7 + 1}H\x1b[3{n % 8}mé{n}" for n in range(60)]
    whole = "".join([*texts[:30], oddity, *texts[30:]])
    events = [[at / 7, "o", whole[at : at + 7]] for at in range(0, len(whole), 7)]
    lines = [{"version": 2, "width": 12, "height": 4, "idle_time_limit": 0.5}, *events]
    text = "\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    Path("a.cast").write_text(text, encoding="utf-8-sig")
    recording, index = indexed("a.cast", monkeypatch)
    assert "".join(cue.text for cue in recording.cues(recording.start)) == whole
    for seconds in range(0, 70, 3):
        shortcut = index.shortcut(seconds)
        texts = [shortcut.text, *texts_until(seconds, recording.cues(shortcut))]
        assert shown(recording, texts) == shown(
            recording, texts_until(seconds, recording.cues(recording.start))
        )


@pytest.mark.parametrize("version", [2, 3])
def test_one_cue_reaches_past_resizes(version, monkeypatch):
    events = []
    for columns, rows in (10, 2), (40, 9), (12, 3), (50, 4):
        events.append(["r", f"{columns}x{rows}"])
        events += [["o", f"\x1b[{n % rows + 1};{columns - 5 - n % 4}H{n:5}"] for n in range(30)]
    header = {"version": version, "width": 10, "height": 2, "term": {"cols": 10, "rows": 2}}
    timed = [[at + 1 if version == 2 else 1, *event] for at, event in enumerate(events)]
    Path("a.cast").write_text("\n".join(map(json.dumps, [header, *timed])))
    recording, index = indexed("a.cast", monkeypatch)
    assert recording.largest_size == (50, 9)
    for seconds, size in (20, (10, 2)), (60, (40, 9)), (90, (12, 3)), (124, (50, 4)):
        shortcut = index.shortcut(seconds)
        assert (shortcut.seconds, shortcut.size) == (seconds, size)
        wanted = shown(recording, texts_until(seconds, recording.cues(recording.start)))
        assert shown(recording, [shortcut.text]) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps({"version": 1, "stdout": [[0.1, "hi"]]}), "version 1 is not supported"),
        (json.dumps({"stdout": [[0.1, "hi"]], "version": 1}, indent=2), "version 1 is not"),
        ('\n {\r\n"version": 1}', "version 1 is not supported"),
        ('{"version": 2,\n[0.1, "o", "hi"]', "line 1 is damaged"),
        ('{"version": 2, "width": 9, "height": 2}\n[0, "r", "wide"]', "line 2 has 'wide' where"),
    ],
)
def test_a_cast_that_cannot_be_played_says_why(text, cause):
    Path("a.cast").write_text(text)
    with pytest.raises(golrec.GolrecError, match=cause):
        Recording(Path("a.cast"))
