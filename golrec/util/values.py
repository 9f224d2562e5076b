"""Parsers for option values. Each raises ValueError with the words that follow "must be".

A parser also says, as JSON Schema, which of TOML's values it may take. That allows all that the
parser does, and may allow more.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, Generic, TypeVar

from golrec.util import limits
from golrec.util.errors import InputError, did_you_mean, under
from golrec.util.geometry import Box
from golrec.util.text import excerpt, plain

Color = tuple[int, int, int]

_NUMBER = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?"
_LONGEST_LIST = limits.PANELS  # a strip
_VIEWS = ("auto", "all", "follow")
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}

_NUMBER_IN_QUOTES = r"^\s*[-+.]*[0-9][-+0-9._^*/eE]*\s*$"
_LARGEST_IN_TOML = 2**63 - 1

Parsers = Mapping[str, Callable[[Any], Any]]
Schema = dict[str, Any]
Item = TypeVar("Item", covariant=True)
Result = TypeVar("Result")


class Parser(Generic[Item]):
    """A function that parses a value, with the JSON Schema of what it takes."""

    def __init__(self, parse: Callable[[Any], Item], schema: Schema) -> None:
        self._parse, self.schema = parse, schema

    def __call__(self, value: Any) -> Item:
        return self._parse(value)

    def about(self, help: str) -> "Parser[Item]":
        """Return the same parser, with the words that an editor shows for its key."""
        return Parser(self._parse, {"description": help, **self.schema})

    def only(self, is_sound: Callable[[Item], bool], wanted: str) -> "Parser[Item]":
        """Return a parser that also refuses what fails a test."""

        def parse(value: Any) -> Item:
            if not is_sound(found := self(value)):
                raise ValueError(wanted)
            return found

        return Parser(parse, self.schema)

    def then(self, convert: Callable[[Item], Result]) -> "Parser[Result]":
        """Return a parser that also converts what this one finds."""
        return Parser(lambda value: convert(self(value)), self.schema)


def takes(*forms: Schema) -> Callable[[Callable[[Any], Item]], Parser[Item]]:
    """Return a decorator for a parser that takes a value in any of these forms."""
    schema = forms[0] if len(forms) == 1 else {"anyOf": list(forms)}
    return lambda parse: Parser(parse, schema)


STRING: Schema = {"type": "string"}


def words_schema(words: Sequence[str]) -> Schema:
    """Return the schema of some words. An editor offers them, and takes them in any case."""
    folded = "".join(f"[{c}{c.upper()}]" if c.islower() else c for c in "|".join(words))
    numbers = [int(word) for word in words if word.isdigit()]
    return {"anyOf": [{"enum": [*words, *numbers]}, {**STRING, "pattern": f"^({folded})$"}]}


def _number_schema(kind: str, least: float, most: int) -> Schema:
    top = {"maximum": most} if most <= _LARGEST_IN_TOML else {}
    return {"type": [kind, "string"], "minimum": least, **top, "pattern": _NUMBER_IN_QUOTES}


def _list_schema(item: Schema, least: int, most: int, pattern: str = "[0-9]") -> Schema:
    """Return the schema of a list of numbers, which may also be one string with this pattern."""
    lengths = {"minItems": least, "maxItems": most}
    return {"type": ["array", "string"], "items": item, **lengths, "pattern": pattern}


def parsed(name: str, value: Any, parse: Callable[[Any], Any]) -> Any:
    """Return the value, or None for None, or an error that says what it must be."""
    return None if value is None else required(name, value, parse)


def required(name: str, value: Any, parse: Callable[[Any], Any]) -> Any:
    try:
        return parse(value)
    except ValueError as wanted:
        raise InputError(f"{name} is {quoted(value)}, but must be {wanted}") from None


def _native(value: Any) -> Any:
    """Return numpy's booleans and integers as Python's. Its floats are truer by their digits."""
    is_whole = getattr(getattr(value, "dtype", None), "kind", "?") in "biu"
    return value.tolist() if is_whole and value.size <= _LONGEST_LIST else value


def _written(value: Any) -> str:
    try:
        return str(value)
    except (ValueError, RecursionError):
        return "(too large to write out)"


def quoted(value: Any) -> str:
    return excerpt(_written(value))


def _exact(value: Any) -> Fraction | None:
    """Return a number by way of its digits, so that 29.97 is the same from every door."""
    digits = _written(value).strip().replace("_", "")
    if power := re.fullmatch(r"([0-9]{1,2})(?:\^|\*\*)([0-9]{1,3})", digits):
        return Fraction(int(power[1]) ** int(power[2]))
    if re.fullmatch(rf"{_NUMBER}|[0-9]{{1,20}}/[1-9][0-9]{{0,20}}", digits):
        return Fraction(digits)
    return None


def whole(least: int, most: int = limits.GENERATION) -> Parser[int]:
    @takes(_number_schema("integer", least, most))
    def parse(value: Any) -> int:
        exact = _exact(value)
        if exact is None or exact.denominator != 1 or not least <= exact <= most:
            top = "10^30" if most == limits.GENERATION else f"{most:,}"
            raise ValueError(f"a whole number from {least} to {top}")
        return int(exact)

    return parse


def number(least: int | str, most: int) -> Parser[Fraction]:
    @takes(_number_schema("number", float(least), most))
    def parse(value: Any) -> Fraction:
        exact = _exact(value)
        if exact is None or not Fraction(least) <= exact <= most:
            raise ValueError(f"a number from {least} to {most:,}")
        return exact

    return parse


def choice(choices: Sequence[str], advice: str = "") -> Parser[str]:
    @takes(words_schema(choices))
    def parse(value: Any) -> str:
        word = _written(value).lower()
        if word not in choices:
            raise ValueError(f"one of {', '.join(choices)}{did_you_mean(word, choices)}{advice}")
        return word

    return parse


@takes({"type": "boolean"})
def flag(value: Any) -> bool:
    if not isinstance(switch := _native(value), bool):
        raise ValueError("true or false")
    return switch


@takes(STRING)
def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return value


text = _string.then(plain)
# Text that keeps its line breaks.
lines = _string.then(lambda text: "\n".join(map(plain, text.splitlines())).strip("\n"))


def short_lines(most: int) -> Parser[str]:
    wanted = f"at most {most} characters; more belong in a caption"
    return lines.then(str.strip).only(lambda words: len(words) <= most, wanted)


@takes({**STRING, "minLength": 1})
def path(value: Any) -> str:
    name = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    with suppress(UnicodeError):
        if isinstance(name, str) and name and b"\0" not in os.fsencode(name):
            return name
    raise ValueError("a name or a path")


@takes({"type": ["number", "string"], "minimum": 1, "pattern": "[0-9]"})
def amount(value: Any) -> int:
    parts = re.fullmatch(rf"({_NUMBER}) *([kmg]i?|)b?", _written(value).strip().lower())
    total = int(Fraction(parts[1]) * _UNITS[parts[2]]) if parts else 0
    if total < 1:
        raise ValueError("an amount such as 500k, 2M or 2MB")
    return total


def _integers(value: Any, separator: str) -> list[int]:
    value = _native(value)
    parts = value if isinstance(value, list | tuple) else re.split(separator, _written(value))
    numbers = [_exact(part) for part in parts]
    whole_numbers = [int(n) for n in numbers if n is not None and n.denominator == 1]
    return whole_numbers if len(whole_numbers) == len(numbers) else []


def size(most: int, advice: str = "") -> Parser[tuple[int, int]]:
    @takes(_list_schema(whole(1, most).schema, 2, 2))
    def parse(value: Any) -> tuple[int, int]:
        sides = _integers(value, "[xX×]")
        if len(sides) != 2 or not all(1 <= side <= most for side in sides):
            raise ValueError(f"a width and a height from 1 to {most:,}, such as 80x60{advice}")
        return sides[0], sides[1]

    return parse


def coordinates(names: str) -> Parser[tuple[int, ...]]:
    count = len(names.split(","))

    @takes(_list_schema(whole(-limits.COORDINATE, limits.COORDINATE).schema, count, count))
    def parse(value: Any) -> tuple[int, ...]:
        numbers = _integers(value, ",")
        if len(numbers) != count or max(map(abs, numbers)) > limits.COORDINATE:
            raise ValueError(f"[{names}], in whole numbers within ±10^18")
        return tuple(numbers)

    return parse


@takes(_list_schema(whole(0).schema, 1, limits.PANELS), whole(0).schema)
def generations(value: Any) -> tuple[int, ...]:
    value = _native(value)
    parts = value if isinstance(value, list | tuple | range) else _written(value).split(",")
    if parts[limits.PANELS :]:
        raise ValueError(f"at most {limits.PANELS} generations")
    if any(isinstance(part, str) and re.match(r"0\d", part.strip()) for part in parts):
        raise ValueError("generations without commas inside them, such as 0,500,1000")
    numbers = _integers(list(parts), ",")
    if not numbers or not all(0 <= number <= limits.GENERATION for number in numbers):
        raise ValueError("generations with commas between them, such as 0,1,2,4")
    return tuple(numbers)


def word_or(words: Sequence[str], other: Parser[Item], wanted: str) -> Parser[str | Item]:
    """Return a parser for some words, and for all that another parser takes."""

    @takes(words_schema(words), other.schema)
    def parse(value: Any) -> str | Item:
        if isinstance(value, str) and value.lower() in words:
            return value.lower()
        with suppress(ValueError):
            return other(value)
        raise ValueError(wanted + did_you_mean(_written(value), words))

    return parse


_rectangle = coordinates("x, y, width, height").then(Box._make)
box = _rectangle.only(
    lambda box: min(box.size) > 0, "[x, y, width, height], with a width and a height above 0"
)
view = word_or(
    _VIEWS, box, "auto, all, follow, or X,Y,W,H with W and H above 0, such as -5,0,80,60"
)


@takes(_list_schema(whole(0, 255).schema, 3, 3, pattern="."))
def color(value: Any) -> Color:
    from PIL import ImageColor

    channels: Sequence[int] = _integers(value, ",")
    if isinstance(value, str) and len(channels) != 3:
        with suppress(ValueError):
            channels = ImageColor.getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", value))
    if len(channels) != 3 or not all(0 <= channel <= 255 for channel in channels):
        hint = did_you_mean(_written(value), ImageColor.colormap)
        raise ValueError(f"a colour such as #33ff66 or navy{hint}")
    return channels[0], channels[1], channels[2]


def unknown_key(key: Any, known: Iterable[str], owner: str) -> InputError:
    hint = did_you_mean(str(key), known) or f"; the keys are {', '.join(known)}"
    return InputError(f"{quoted(key)} is not a key of {owner}{hint}", str(key))


def parsed_table(table: Mapping[Any, Any], parsers: Parsers, owner: str) -> dict[str, Any]:
    found = {}
    for key, value in table.items():
        if key not in parsers:
            raise unknown_key(key, parsers, owner)
        if value is not None:
            with under(key):
                found[key] = required(key, value, parsers[key])
    return found


def check_version(table: Mapping[str, Any], latest: int, kind: str) -> None:
    with under("version"):
        if (version := required("version", table.get("version", 1), whole(1))) > latest:
            raise InputError(f"{kind} version {version} needs a newer golrec")


def table_schema(keys: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": dict(keys), "additionalProperties": False}


def table_list(
    name: str,
    parse: Callable[[Mapping[Any, Any]], Item],
    most: int,
    keys: Mapping[str, Parser[Any]],
    needed: Sequence[str] = (),
) -> Parser[tuple[Item, ...]]:
    """Return a parser for a list of tables with these keys."""
    table = table_schema({key: parser.schema for key, parser in keys.items()})
    table |= {"required": list(needed)} if needed else {}

    @takes({"type": "array", "items": table, "maxItems": most})
    def parse_all(tables: Any) -> tuple[Item, ...]:
        if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
            raise ValueError(f"a list of tables; in TOML, write [[{name}]] with double brackets")
        limits.check(len(tables), most, f"[[{name}]] tables")
        items = []
        for index, table in enumerate(tables):
            with under(index):
                items.append(parse(table))
        return tuple(items)

    return parse_all
