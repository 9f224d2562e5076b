"""Checking a table of keys and values, from TOML or from Python."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from golrec.util import limits, values
from golrec.util.errors import InputError, blaming, did_you_mean

Parsers = Mapping[str, Callable[[Any], Any]]
Item = TypeVar("Item")


def unknown_key(key: Any, known: Iterable[str], owner: str) -> InputError:
    hint = did_you_mean(str(key), known) or f"; the keys are {', '.join(known)}"
    return InputError(f"{values.quoted(key)} is not a key of {owner}{hint}")


def parsed_table(table: Mapping[Any, Any], parsers: Parsers, owner: str) -> dict[str, Any]:
    for key in table:
        if key not in parsers:
            raise unknown_key(key, parsers, owner)
    given = {key: value for key, value in table.items() if value is not None}
    return {key: values.parsed(key, value, parsers[key]) for key, value in given.items()}


def numbered(
    name: str, parse: Callable[[Mapping[Any, Any]], Item], most: int
) -> Callable[[Any], tuple[Item, ...]]:
    """A parser for a list of tables, whose errors give the table's number."""

    def parse_all(tables: Any) -> tuple[Item, ...]:
        if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
            raise ValueError(f"a list of tables; in TOML, write [[{name}]] with double brackets")
        limits.check(len(tables), most, f"[[{name}]] tables")
        items = []
        for number, table in enumerate(tables, 1):
            with blaming(f"{name} {number}"):
                items.append(parse(table))
        return tuple(items)

    return parse_all
