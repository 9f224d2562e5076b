"""Text that runs from right to left, and text and fonts that cannot be drawn."""

import ctypes
import ctypes.util
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import golrec
from golrec.util import bidi, font


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("אבג", "גבא"),
        ("אב (גד 25) Life!", "!Life (25 דג) בא"),
        ("Life: אב 1,000 גד.", "Life: דג 1,000 בא."),
        ("سلام", "\ufee1\ufefc\ufeb3"),
        ("ببب ب\u200cب", "\ufe8f\ufe8f \ufe90\ufe92\ufe91"),
    ],
)
def test_a_line_is_drawn_as_it_is_read(typed, drawn):
    assert bidi.as_drawn(typed) == drawn


@pytest.mark.parametrize("letters", ["ab אבג  12.,-%()[]!", "بلاسمدةيپکی ـ١٢12.,(a)א"])
def test_order_and_joining_are_those_of_fribidi(letters):
    if not (library := ctypes.util.find_library("fribidi")):
        pytest.skip("FriBiDi is not installed")
    rng, fribidi = random.Random(letters), ctypes.CDLL(library)
    for _ in range(2000):
        line = "".join(rng.choices(letters, k=rng.randint(1, 14)))
        typed = (ctypes.c_uint32 * len(line))(*map(ord, line))
        drawn, undecided = (ctypes.c_uint32 * (len(line) + 1))(), ctypes.c_uint32(0x40)
        fribidi.fribidi_log2vis(typed, len(line), ctypes.byref(undecided), drawn, None, None, None)
        if bidi.has_right_to_left(line):
            assert bidi.as_drawn(line) == "".join(map(chr, drawn[:-1])).replace("\ufeff", ""), line


def test_the_first_letter_of_hebrew_is_on_the_right():
    word, first = (golrec.load(f"text:{words}").to_array() for words in ("ש   וו", "ש"))
    assert abs(int(word[:, -first.shape[1] :].sum()) - int(first.sum())) < first.sum() / 10
    golrec.export("block", "a.svg", caption="שלום!")
    assert "\u2068שלום!\u2069" in Path("a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("words", "cause"), [("שָלום", "vowel marks"), ("हिन्दी", "neighbours")])
def test_what_would_be_drawn_wrongly_is_refused(words, cause):
    with pytest.raises(golrec.GolrecError, match=cause):
        golrec.export("block", "a.png", caption=words)
    with pytest.raises(golrec.GolrecError, match=cause):
        golrec.load(f"text:{words}")
    assert golrec.export("block", "a.cast", caption=words).frames


def test_a_colour_font_is_called_so():
    Path("emoji.ttf").write_bytes(b"\0\1\0\0\0\1" + bytes(6) + b"CBDT" + bytes(12))
    with pytest.raises(golrec.GolrecError, match="is a colour emoji font"):
        golrec.export("block", "a.png", caption="Hi", font="emoji.ttf")


def test_a_line_is_the_same_in_strips(monkeypatch):
    whole = font.Font().coverage("Waffles", 40)
    monkeypatch.setattr(font, "_STRIP", 7)
    assert whole.any() and np.array_equal(font.Font().coverage("Waffles", 40), whole)


def test_long_words_take_little_memory():
    golrec.load("text:A")
    tracemalloc.start()
    golrec.load("text:" + "Life " * 80)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000_000
