"""The JSON Schemas of a scene and of a manifest, made from the tables that check their keys.

They check each key alone. Which keys go together, and what a name means, is left to golrec.
"""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from golrec.build.manifest import ENTRY_KEYS, MANIFEST_VERSION
from golrec.scene.settings import (
    KEYS,
    PANEL_KEYS,
    QUOTED_NUMBER,
    SCENE_VERSION,
    is_numeric,
    setting_named,
)
from golrec.util.values import Parser, Schema, table_schema, whole

_DRAFT = "http://json-schema.org/draft-07/schema#"  # the latest that most editors know


def scene_schema() -> Schema:
    scene = _settings(KEYS)
    scene["properties"]["version"] = _version(SCENE_VERSION)
    return {"$schema": _DRAFT, "title": "golrec scene", **scene, "definitions": _keys(KEYS)}


def manifest_schema() -> Schema:
    keys, entry = KEYS | ENTRY_KEYS, _reference("entry")
    tables = {
        "version": _version(MANIFEST_VERSION),
        "defaults": {"description": "Keys for every animation.", "allOf": [entry]},
        "animation": {"description": "What to render.", "type": "array", "items": entry},
    }
    return {
        "$schema": _DRAFT,
        "title": "golrec manifest",
        "type": "object",
        "properties": {**tables, "tool": {"properties": {"golrec": table_schema(tables)}}},
        # In pyproject.toml, the other tables are not golrec's.
        "if": {"required": ["tool"]},
        "else": table_schema({name: {} for name in tables}),
        "definitions": {**_keys(keys), "entry": _for_taplo(_settings(keys), entry["$ref"])},
    }


def _version(latest: int) -> Schema:
    return whole(1, latest).about("The version of this file's format.").schema


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _keys(parsers: Mapping[str, Parser[Any]]) -> dict[str, Schema]:
    schemas = {name: parser.schema for name, parser in parsers.items()}
    schemas["panel"] = {**schemas["panel"], "items": _settings(PANEL_KEYS, is_panel=True)}
    return {name: _for_taplo(schema, f"#/definitions/{name}") for name, schema in schemas.items()}


def _for_taplo(schema: Schema, pointer: str, help: str = "") -> Schema:
    """Return a schema that takes the same values, with what Taplo's language server looks for.

    That goes one level of `items` too deep. So a list's items get its help, and a table is also its
    own `items`, which a validator applies to no table.
    """
    schema, help = dict(schema), schema.get("description", help)
    if "items" in schema:
        schema["items"] = _for_taplo({"description": help, **schema["items"]}, f"{pointer}/items")
    if "anyOf" in schema:
        forms = enumerate(schema["anyOf"])
        schema["anyOf"] = [_for_taplo(form, f"{pointer}/anyOf/{n}", help) for n, form in forms]
    if "properties" in schema:
        schema["items"] = {"$ref": pointer}
        schema["properties"] = {
            key: _for_taplo(value, f"{pointer}/properties/{key}")
            for key, value in schema["properties"].items()
        }
    return schema


def _settings(names: Iterable[str], is_panel: bool = False) -> Schema:
    """Return the schema of a table with these keys. An editor offers each in its usual spelling."""
    schemas = {}
    for name in names:
        schemas[name] = _reference(name)
        if is_numeric(name) and not is_panel:
            schemas[name] = {**KEYS[name].schema, "pattern": QUOTED_NUMBER}
        if setting_named(f"no_{name}", True)[0] == name:
            schemas[f"no_{name}"] = KEYS[name].schema | {"description": f"{name} = false."}
    usual = {name.replace("_", "-"): schema for name, schema in schemas.items()}
    others = {f"^({_other_spellings(name)})$": schemas[name] for name in schemas if "_" in name}
    return {**table_schema(usual), "patternProperties": others}


def _other_spellings(name: str) -> str:
    """Return a pattern for the name with `_` for one or more of its usual hyphens."""
    _, *others = product("-_", repeat=name.count("_"))
    return "|".join(name.replace("_", "{}").format(*joints) for joints in others)
