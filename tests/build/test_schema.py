"""The schemas, as a real validator reads them, beside golrec's own checks."""

import json
import re
import tomllib
from functools import reduce
from operator import getitem

import pytest
from helpers import ROOT
from jsonschema import Draft7Validator

from golrec.build.schema import manifest_schema, scene_schema
from golrec.scene.options import OPTIONS
from golrec.scene.settings import from_scene
from golrec.util.errors import InputError
from golrec.util.origins import Origin

SCENE, MANIFEST = (Draft7Validator(schema()) for schema in (scene_schema, manifest_schema))
MARK = {"on": "A", "text": "a"}
PIECE = {"pattern": "glider", "name": "A", "color": "tomato", "when": 40}
NESTED = {
    "objects": True,
    "place": [PIECE],
    "mark": [MARK],
    "shot": [{"to": "contact", "on": [3, 4], "mark": [MARK]}],
    "panel": [{"rule": "HighLife", "place": [PIECE], "mark": [MARK]}],
}
VALUES = [
    *(True, 0, 1, 2, 16, 90, -90, 0.5, 3.0, 1e6, 10**18, [], [1, 2], ["1", "2^3"], [1, 2, 3]),
    *([-1, 0, 3, 4], "3", " 1_0 ", "2**3", "10^20", "1/2", "1" * 20, "2MB", "8x6", "1,2", "1,2,3"),
    *("0,0,4,4", "", "navy", "#123456", "X", "Settled", "ALL", "Wrap", "none", "Circle", {}),
    *("Viridis", "1=red", "red,blue", ["red", "blue"], {"1": "red"}),
]


def tables_in(value):
    """Every table within a value, and the value itself if it is one."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from tables_in(inner)


def is_taken(scene):
    try:
        from_scene(scene, Origin(), {})
    except InputError:
        return False
    return True


def test_the_command_prints_sound_schemas(cli):
    for validator, flags in ((SCENE, []), (MANIFEST, ["--manifest"])):
        printed = json.loads(cli("schema", *flags).stdout)
        Draft7Validator.check_schema(printed)
        assert printed == validator.schema


def test_every_scene_and_manifest_in_the_project_is_accepted():
    paths = [*ROOT.glob("outputs/**/*.toml"), *ROOT.glob("tests/samples/**/*.toml")]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        texts += re.findall(r"(?s)```toml\n(.*?)```", page.read_text(encoding="utf-8"))
    tables = [table for table in map(tomllib.loads, texts) if "alive" not in table]  # no themes
    assert len(tables) > 12
    for table in tables:
        (MANIFEST if "animation" in table else SCENE).validate(table)


@pytest.mark.parametrize(
    ("validator", "whole"),
    [
        (SCENE, NESTED),
        (MANIFEST, {"defaults": NESTED, "animation": [{**NESTED, "ansi_dir": "a"}]}),
        (MANIFEST, {"project": 1, "tool": {"golrec": {"animation": [NESTED]}, "ruff": 1}}),
    ],
)
def test_a_mistyped_key_is_rejected_at_any_depth(validator, whole):
    whole = json.loads(json.dumps(whole))  # so that no table is there twice
    validator.validate(whole)
    for table in [*tables_in(whole.get("tool", {}).get("golrec", whole))]:
        table["colour"] = "red"
        assert not validator.is_valid(whole), table
        del table["colour"]


@pytest.mark.parametrize(
    "path", [(), ("shot",), ("place",), ("mark",), ("panel",)], ids=lambda path: "".join(path)
)
def test_whatever_golrec_takes_the_schema_takes(path):
    needed = {"shot": {"to": 1}, "place": PIECE, "mark": {"text": "a", "at": [0, 0]}}
    keys = {*OPTIONS, "no_grid", "no_status", "no_age", "version"}
    if path and path != ("panel",):
        keys = {*SCENE.schema["definitions"][path[0]]["items"]["properties"]}
    taken = 0
    for key in keys - {"pattern"} | {key.replace("_", "-", n) for key in keys for n in (1, 2)}:
        scenes = [{key: value} for value in VALUES if key != "pattern" or isinstance(value, str)]
        if path:
            beside = needed.get(path[0], {}) | ({"view": "all"} if key == "cut" else {})
            beside |= {"box": [0, 0, 1, 1]} if path == ("mark",) and key == "when" else {}
            scenes = [{path[0]: [beside | table]} for table in scenes]
        good = [*filter(is_taken, scenes)]
        assert [scene for scene in good if not SCENE.is_valid(scene)] == []
        assert good or not any(map(SCENE.is_valid, scenes)), key
        taken += len(good)
    assert taken > 30


@pytest.mark.parametrize(
    "line",
    [
        'ticks = "30"',
        "ticks = 0",
        "trails = 1.5",
        'edges = "warp"',
        "grid = 1",
        "view = [1, 2, 3]",
        'view = "al"',
        "version = 2",
        "shot = { to = 3 }",
        'shot = [{ to = "setled" }]',
        "place = [{ at = [0, 0] }]",
        'place = [{ pattern = "block", turn = 45 }]',
        "panel = [{ fps = 3 }]",
    ],
)
def test_a_wrong_value_is_rejected_by_both(line):
    scene = tomllib.loads(line)
    assert not is_taken(scene) and not SCENE.is_valid(scene)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("animation 0 0 trails", OPTIONS["trails"].help),
        ("animation 0 0 shot 0 0 mark 0 0 text", "A label"),
        ("animation 0 0 panel 0 0 place 0 0 at 0", "[x, y]"),
    ],
)
def test_help_is_also_where_taplo_looks_for_it(path, words):
    """Its language server has a list's index twice in the path of a key."""
    schema = MANIFEST.schema
    for step in path.split():
        schema = schema["items"] if step == "0" else schema["properties"][step]
        if pointer := schema.get("$ref"):
            schema = reduce(getitem, pointer.split("/")[1:], MANIFEST.schema)
    assert words in schema["description"]


def test_every_key_has_a_description():
    definitions = dict(MANIFEST.schema["definitions"])
    tables = [definitions.pop("entry"), *tables_in(definitions), SCENE.schema]
    keys = [*definitions.items(), *(k for t in tables for k in t.get("properties", {}).items())]
    assert [name for name, schema in keys if not {"description", "$ref"} & schema.keys()] == []
    assert definitions["trails"]["description"] == OPTIONS["trails"].help
