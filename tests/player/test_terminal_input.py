"""What a terminal sends besides keys: pastes, and answers to queries."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from golrec.player import keys
from golrec.player.keys import Paste
from golrec.util import limits

ANSWERS = [
    "\x1bP>|tmux 3.3a\x1b\\",
    "\x1b]11;rgb:0000/0000/0000\a",
    "\x1b]l a quiet title\x1b\\",
    "\x1b_Gi=1;OK\x1b\\",
    "\x1b[?2026;2$y",
    "\x1b[?62;4c",
    "\x1b[12;40R",
    f"\x1b]52;c;{'cXVpdA' * 500}\x1b\\",
]
PASTED = "#C ◼ \x1b[A\x1b[201\r\nx = 3\rbo$2bo$3o!\n"


def in_pieces(text, size):
    parser = keys.Parser()
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    return [event for piece in pieces for event in parser.feed(piece)] + parser.give_up()


@pytest.mark.parametrize("answer", ANSWERS, ids=range(len(ANSWERS)))
def test_an_answer_is_no_key_however_it_is_cut(answer):
    for size in (1, 2, 3, 7, 4096):
        assert in_pieces(f"n{answer}\x1b[A{answer}b", size) == ["n", "up", "b"]
    assert in_pieces("n" + answer[:-1], 4096) == ["n"]


def test_escape_before_a_key_that_could_begin_an_answer():
    assert [in_pieces(f"\x1b{key}", 2) for key in "[]_q"] == [["escape", key] for key in "[]_q"]


@given(st.integers(1, 80))
def test_a_paste_is_one_event_however_it_is_cut(size):
    paste = Paste("#C ◼ \x1b[A\x1b[201\nx = 3\nbo$2bo$3o!\n")
    text = f"n\x1b[200~{PASTED}\x1b[201~\x1b[200~\x1b[201~q"
    assert in_pieces(text, size) == ["n", paste, Paste(""), "q"]


@pytest.mark.parametrize("cut", range(1, 18))
def test_a_paste_that_stalls_is_still_a_paste(cut):
    parser, text = keys.Parser(), "\x1b[200~quit q\x1b[201~"
    early = parser.feed(text[:cut]) + parser.give_up()
    assert parser.feed(text[cut:]) == [Paste("quit q")] and (cut <= 2 or not early)


def test_a_paste_past_the_limit_is_neither_cut_short_nor_typed(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 30)
    assert in_pieces(f"\x1b[200~{'◼' * 10}\x1b[201~", 4) == [Paste("◼" * 10)]
    assert in_pieces(f"\x1b[200~{'◼' * 10}q\x1b[201~n", 4) == [Paste("", too_large=True), "n"]
