"""The direction of imports, as docs/architecture.md draws it."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "golrec"
LAYERS = [
    "native",
    "util",
    "life",
    "formats",
    "scene",
    "analysis",
    "director",
    "render",
    "exporters",
    "jobs",
    "build player",
    "api cli ext __init__ __main__",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
CONFINED = {
    "curses": {"player"},
    "termios": {"player"},
    "time": {"player", "cli"},
    "typer": {"cli"},
    "rich": {"util", "cli"},
    "PIL": {"util", "formats", "render", "exporters"},
    **{tool: {"ext"} for tool in ("markdown", "docutils", "sphinx")},
}
RUNNING = ("golrec.life.engines", "golrec.life.world", "golrec.life.history")
# What a part must not know, though it stands above it.
HIDDEN = {
    "formats": RUNNING,
    "scene": RUNNING,
    "render": ("golrec.analysis", "golrec.director"),
    "exporters": (*RUNNING, "golrec.analysis", "golrec.director"),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", RANKS)
def test_imports_point_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert paths
    for name in (name for path in paths for name in imports_of(path)):
        top, second, *_ = [*name.split("."), "__init__"]
        assert top != "golrec" or RANKS[second] <= RANKS[part], name
        assert part in CONFINED.get(top, {part}), name
        assert not name.startswith(HIDDEN.get(part, ())), name


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == set(RANKS)
