"""The direction of imports, as docs/architecture.md draws it."""

import ast
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

PACKAGE = ROOT / "golrec"
LAYERS = [
    "native",
    "util",
    "life",
    "formats",
    "scene",
    "clips",
    "analysis",
    "director",
    "render",
    "exporters",
    "jobs",
    "build",
    "player",
    "preview",
    "api api_clip cli ext __init__ __main__",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
CONFINED = {
    "curses": {"player"},
    "termios": {"player"},
    "time": {"player", "preview", "cli", "ext"},
    "http": {"preview", "cli"},
    **{name: {"preview"} for name in ("socketserver", "webbrowser")},
    "typer": {"cli"},
    "rich": {"util", "cli"},
    "imageio": {"formats"},
    "PIL": {"util", "formats", "clips", "render", "exporters"},
    **{tool: {"ext"} for tool in ("markdown", "docutils", "sphinx")},
}
RUNNING = ("golrec.life.engines", "golrec.life.world", "golrec.life.history")
# What a part must not know, though it stands above it.
HIDDEN = {
    "formats": RUNNING,
    "scene": RUNNING,
    "render": ("golrec.analysis", "golrec.director"),
    "director": ("golrec.util.font",),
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


def test_the_readers_of_strict_formats_do_not_guess():
    paths = [path for path in PACKAGE.glob("formats/*.py") if path.stem != "__init__"]
    imported = {name for path in paths for name in imports_of(path)}
    assert "golrec.formats.rle.read_runs" in imported
    assert [name for name in imported if ".informal" in name] == []


def test_every_part_has_a_layer():
    parts = {
        path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")
    }
    assert parts == set(RANKS)


def test_no_modules_import_one_another_in_a_ring():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    needs = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports_of(path)}
        for module, path in paths.items()
    }
    order = TopologicalSorter({name: needs[name] & paths.keys() - {name} for name in paths})
    assert len(list(order.static_order())) == len(paths)  # a ring would raise, and be named


def test_every_class_says_what_it_is():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py"))
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    assert classes and [node.name for node in classes if not ast.get_docstring(node)] == []


def test_no_test_imports_another():
    imported = {name for path in ROOT.glob("tests/**/*.py") for name in imports_of(path)}
    assert "helpers.oracle" in imported and not any(".test_" in f".{name}" for name in imported)
