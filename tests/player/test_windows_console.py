"""What golrec does differently at a Windows console, with the console mocked."""

import sys
from unittest.mock import Mock

import pytest
import typer.core

from golrec.cli import commands
from golrec.player import terminal as tty


@pytest.fixture
def typed(monkeypatch):
    waiting = []
    console = Mock(kbhit=lambda: bool(waiting), getwch=lambda: waiting.pop(0))
    monkeypatch.setattr(tty, "sys", Mock(platform="win32", stdout=sys.stdout))
    monkeypatch.setattr(tty, "msvcrt", console, raising=False)
    return waiting


def test_an_arrow_is_one_key_and_not_a_letter(typed):
    typed += "\xe0H\0K\xe0P\xe0M\0;Hq"  # the fifth is F1
    terminal, events = tty.Terminal(), []
    while typed:
        events += terminal.wait(0)
    assert events == ["up", "left", "down", "right", "H", "q"]


def test_a_console_without_term_has_true_colour(typed, monkeypatch):
    for name in ("TERM", "COLORTERM", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    assert tty.color_depth("auto") == "truecolor"
    monkeypatch.setenv("NO_COLOR", "1")
    assert tty.color_depth("auto") == "none"


def test_arguments_are_not_expanded(monkeypatch):
    monkeypatch.setattr(typer.core.TyperGroup, "main", app := Mock())
    commands.run_command_line(["play", "2o$2o!"])
    assert app.call_args.kwargs["windows_expand_args"] is False
