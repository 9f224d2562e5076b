"""Outputs that Windows refuses, though other systems would take them."""

import os
from pathlib import Path

import pytest

import golrec

pytestmark = pytest.mark.windows


@pytest.mark.parametrize("name", ["what?.gif", "new/a|b.gif"])
def test_a_forbidden_name_is_refused_before_anything_is_written(name):
    with pytest.raises(golrec.GolrecError) as caught:
        golrec.export("block", "first.svg", name)
    assert str(caught.value).startswith(f"cannot write {Path(name)}: ") and os.listdir() == []


def test_an_output_that_is_open_elsewhere_is_named_and_none_is_replaced():
    for name in ("first.svg", "open.gif"):
        Path(name).write_text("old")
    with (
        Path("open.gif").open(),
        pytest.raises(golrec.GolrecError, match=r"write open\.gif.*close"),
    ):
        golrec.export("block", "first.svg", "open.gif")
    assert [path.read_text() for path in Path().iterdir()] == ["old", "old"]
    golrec.export("block", "first.svg", "open.gif")
    assert Path("open.gif").read_bytes().startswith(b"GIF89a")
