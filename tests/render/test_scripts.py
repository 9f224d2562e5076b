"""Text that runs from right to left, and text and fonts that cannot be drawn."""

import ctypes
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import golrec
from golrec.util import bidi, font
from golrec.util.arrays import bounding_box, cropped


def characters_of(line):
    return "".join(glyph.character for glyph in bidi.as_drawn(line))


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("אבג", "גבא"),
        ("אב (גד 25) Life!", "!Life (25 דג) בא"),
        ("Life: אב 1,000 גד.", "Life: דג 1,000 בא."),
        ("سلام", "\ufee1\ufefc\ufeb3"),
        ("א ⟨ב⟩ ג", "ג ⟨ב⟩ א"),
        ("א x\u0302 ב +\u0302 ג", "ג +\u0302 ב x\u0302 א"),
        ("ببب ب\u200cب", "\ufe8f\ufe8f \ufe90\ufe92\ufe91"),
    ],
)
def test_a_line_is_drawn_as_it_is_read(typed, drawn):
    assert characters_of(typed) == drawn


@pytest.mark.parametrize(
    "letters",
    [
        "ab אבג  12.,-%()[]!",
        "بلاسمدةيپکی ـ١٢12.,(a)א",
        [*"aאב 1⟨⟩⌈⌉「」«»≤≫", "x\u0302", "y\u0323\u0302"],
    ],
)
def test_order_and_joining_are_those_of_fribidi(library, letters):
    rng, fribidi = random.Random("".join(letters)), library("fribidi")
    for _ in range(2000):
        line = "".join(rng.choices(letters, k=rng.randint(1, 14)))
        typed = (ctypes.c_uint32 * len(line))(*map(ord, line))
        drawn, undecided = (ctypes.c_uint32 * (len(line) + 1))(), ctypes.c_uint32(0x40)
        fribidi.fribidi_log2vis(typed, len(line), ctypes.byref(undecided), drawn, None, None, None)
        if bidi.has_right_to_left(line):
            assert characters_of(line) == "".join(map(chr, drawn[:-1])).replace("\ufeff", ""), line


def ink_of(text):
    ink = font.Font().coverage(text, 40) > 127
    return cropped(ink, bounding_box(ink))


@pytest.mark.parametrize("sign", "∈⊂√∑≠")
def test_a_sign_with_no_partner_is_flipped(sign):
    upright = ink_of(sign)
    drawn = ink_of("\u200f" + sign)
    width = min(upright.shape[1], drawn.shape[1])

    def difference(other):
        return np.count_nonzero(drawn[:, :width] != other[:, :width])

    assert difference(upright[:, ::-1]) < difference(upright) / 2


@pytest.mark.parametrize("letter", "xXb")
def test_a_mark_lies_over_its_letter(letter):
    plain, marked = ink_of(letter), ink_of(letter + "\u0302")
    assert marked.shape[1] == plain.shape[1] and len(marked) > len(plain) + 3
    assert np.array_equal(marked[-len(plain) :], plain)
    assert font.Font().width(letter + "\u0302", 40) == font.Font().width(letter, 40)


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
