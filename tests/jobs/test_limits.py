"""What is past a limit is refused before any work is done."""

import pytest

import golrec


@pytest.fixture
def nothing_runs(monkeypatch):
    for name in ("life.world.World.__init__", "jobs.board.soup"):
        monkeypatch.setattr(f"golrec.{name}", lambda *_: pytest.fail("work was begun"))


@pytest.mark.parametrize(
    ("pattern", "options", "message"),
    [
        ("glider", {"ticks": 4, "repeat": 65_535}, "262,140 frames .* lower --repeat"),
        ("glider", {"start": 10**30, "ticks": 2}, "generations is past the limit"),
        ("glider", {"step": 10**30, "duration": 1}, "generations is past the limit"),
        ("glider", {"term": "2001x9"}, "from 1 to 2,000"),
        ("random", {"size": "10000x10000", "density": 0.1}, "--max-world or use a smaller --size"),
    ],
)
def test_an_export_is_refused_at_once(nothing_runs, pattern, options, message):
    with pytest.raises(golrec.GolrecError, match=message):
        golrec.export(pattern, "out.cast", **options)


def test_generations_are_limited_in_all():
    with pytest.raises(golrec.GolrecError, match="past the limit"):
        golrec.load("block").advance(10**30).advance(1)


def test_plays_count_only_where_a_file_holds_them():
    assert golrec.export("glider", "out.gif", ticks=4, repeat=65_535).frames == 4
    with pytest.raises(golrec.GolrecError, match="lower --repeat"):
        golrec.export("glider", "out.cast", repeat=65_535)
