"""Golly's .rule files: sections that begin with @, of which @TABLE, @TREE and @COLORS are read."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import chain, product
from math import prod
from operator import or_
from typing import Self

import numpy as np

from golrec.life.rules.lookup import LookupRule
from golrec.life.rules.rule import CENTER, NE, NW, SE, SW, Colors, E, N, S, W
from golrec.util import limits
from golrec.util.errors import InputError, blaming, warn
from golrec.util.origins import Origin
from golrec.util.text import counted, excerpt

Lines = list[tuple[int, str]]  # each with its number; a section's first is its heading
_NUMBER_FIRST = re.compile("[0-9]+")  # as in Golly, what follows a number's digits is passed over
_MOST_NOTES = 3  # on a section
_COLOR_LINE = "a state and its red, green and blue up to 255, as in 1 255 204 0, or two colours"


def read_rule(
    name: str, text: str, sibling: Callable[[str], str] = lambda name: "", path: str = ""
) -> LookupRule:
    """Read a rule file. `sibling` gives the text of another by its name, or nothing."""
    sections, path = _sections(text), path or f"{name}.rule"
    kind = next((kind for kind in sections if kind in ("@TABLE", "@TREE")), None)
    if kind is None:
        raise InputError(f"{name}.rule has neither a @TABLE nor a @TREE")
    reader = TableReader() if kind == "@TABLE" else RuleTree()
    doubts = []
    for number, line in sections[kind][1:]:
        with blaming(Origin(path, known_line=number)):
            if doubt := reader.read(line):
                doubts.append(f"{name}.rule, line {number}: {doubt}")
    _warn_of_first(doubts)
    with blaming(Origin(path, known_line=sections[kind][-1][0])):
        transitions = reader.finish()
    colored_by, color_lines = name, sections.get("@COLORS", [])
    if not color_lines and "-" in name:
        colored_by = name.rpartition("-")[0] + "-shared"
        color_lines = _sections(sibling(colored_by)).get("@COLORS", [])
    colors = _colors(colored_by, color_lines[1:], transitions.states)
    content = "\n".join(line for _, line in sections[kind] + color_lines)
    return LookupRule(name, hashlib.sha256(content.encode()).hexdigest(), transitions, colors)


def _warn_of_first(doubts: list[str]) -> None:
    for doubt in doubts[:_MOST_NOTES]:
        warn(doubt)
    if more := len(doubts[_MOST_NOTES:]):
        warn(f"the rule file has {counted(more, 'more line')} of that kind")


def _sections(text: str) -> dict[str, Lines]:
    """Return the lines under each heading, without comments. Of two alike, the first counts."""
    sections: dict[str, Lines] = {}
    lines: Lines = []
    for number, whole in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = whole.partition("#")[0].strip()
        if whole.startswith("@") or line in ("@TABLE", "@TREE", "@COLORS"):
            lines = []
            sections.setdefault(line.split()[0], lines)
        if line:
            lines.append((number, line))
    return sections


def _colors(name: str, lines: Lines, states: int) -> Colors:
    colors: dict[int, tuple[int, int, int]] = {}
    doubts = []
    for number, line in lines:
        words = re.findall("[0-9]{1,9}", re.split(r"[^0-9\s,]", line, maxsplit=1)[0])
        place = f"{name}.rule, line {number}"
        if len(words) < 4:
            doubts.append(f"{place} is no colour, and is skipped; write {_COLOR_LINE}")
            continue
        given = [*map(int, words)]
        if len(given) >= 6:  # a gradient over all states
            read = [min(level, 255) for level in given[:6]]
            painted, start, end = range(1, states), read[:3], read[3:]
        else:
            start = end = [min(level, 255) for level in given[1:4]]
            read = [given[0], *start]
            painted = range(given[0], min(given[0] + 1, states))
        if read != given or re.match(r"[\d\s,]+\d\.\d", line):
            doubts.append(f"{place} is read as {' '.join(map(str, read))}; write {_COLOR_LINE}")
        for rank, state in enumerate(painted):
            share = rank / max(1, len(painted) - 1)
            red, green, blue = (
                round(first + share * (last - first))
                for first, last in zip(start, end, strict=True)
            )
            colors[state] = red, green, blue
    _warn_of_first(doubts)
    return colors


def _leading_number(word: str) -> str:
    return found[0] if (found := _NUMBER_FIRST.match(word)) else word


def _whole_number(word: str, what: str, least: int, most: int) -> int:
    if not (re.fullmatch("[0-9]{1,9}", word) and least <= int(word) <= most):
        raise InputError(f"{what} must be {least} to {most:,}, not {excerpt(word)}")
    return int(word)


# A @TABLE: a list of transitions, of which the first that matches is taken.

_MOST_TRANSITIONS = 200_000  # a line counts once for each value of its repeated variables

_RINGS = {
    "vonNeumann": (N, E, S, W),
    "Moore": (N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
_SYMMETRIES = {
    "vonNeumann": "rotate4 rotate4reflect reflect_horizontal",
    "Moore": "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}
_TABLE_SETTINGS = ("n_states", "neighborhood", "symmetries")

Row = tuple[int, ...]  # for each input, the states that match, as bits


class Table:
    """A @TABLE's transitions. A node is the set of those that can still match, the first lowest."""

    root = -1

    def __init__(
        self, states: int, ring: tuple[int, ...], rows: list[Row], outputs: list[int], symmetry: str
    ) -> None:
        self.states, self.inputs = states, (CENTER, *ring)
        self.ground_is_fixed = not any(
            row[0] & 1 and output for row, output in zip(rows, outputs, strict=True)
        )
        # A cell that matches nothing else keeps its state.
        self.rows = rows + [(1 << s, *[(1 << states) - 1] * len(ring)) for s in range(states)]
        self.outputs = [*outputs, *range(states)]
        orders = _orders(len(ring), symmetry)
        numbers: dict[int, int] = {}
        entries = np.array(
            [[numbers.setdefault(entry, len(numbers)) for entry in row] for row in self.rows],
            np.int32,
        )
        packed = b"".join(entry.to_bytes(32, "little") for entry in numbers)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        self._holds = bits.reshape(-1, 256).T  # [state, entry]
        self._entries = entries[:, orders].reshape(-1, len(self.inputs)).T  # [input, transition]
        self._copies = len(orders)
        self._columns: dict[tuple[int, int], int] = {}

    def matching(self, depth: int, state: int) -> int:
        """Return the transitions that allow this state at this input."""
        if (depth, state) not in self._columns:
            bits = np.packbits(self._holds[state][self._entries[depth]], bitorder="little")
            self._columns[depth, state] = int.from_bytes(bits.tobytes(), "little")
        return self._columns[depth, state]

    def follow(self, node: int, depth: int, state: int) -> int:
        node &= self.matching(depth, state)
        return node if depth < len(self.inputs) - 1 else self.outputs[_first(node) // self._copies]


class PermutingTable:
    """A table whose neighbours may come in any order.

    A node is the cell's state and its neighbours' so far, sorted, so the 40,320 orders of a
    transition are never listed.
    """

    root: tuple[int, ...] = ()

    def __init__(self, table: Table) -> None:
        self.states, self.inputs = table.states, table.inputs
        self.ground_is_fixed = table.ground_is_fixed
        self._table = table
        # States that no transition tells apart lead to the same node.
        entries = {entry for row in table.rows for entry in row[1:]}
        first: dict[bytes, int] = {}
        self._stand_ins = [
            first.setdefault(bytes(entry >> state & 1 for entry in entries), state)
            for state in range(self.states)
        ]

    def follow(self, node: tuple[int, ...], depth: int, state: int) -> tuple[int, ...] | int:
        if not depth:
            return (state,)
        center, around = node[0], sorted((*node[1:], self._stand_ins[state]))
        if depth < len(self.inputs) - 1:
            return (center, *around)
        table, present = self._table, set(around)
        hopeful = table.matching(0, center)
        for place in range(1, len(self.inputs)):
            hopeful &= reduce(or_, (table.matching(place, each) for each in present))
        while not _can_pair(table.rows[_first(hopeful)][1:], around):
            hopeful &= hopeful - 1
        return table.outputs[_first(hopeful)]


def _first(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _can_pair(entries: Row, states: Sequence[int]) -> bool:
    """Whether each entry can have a neighbour of its own, by augmenting paths."""
    owners: dict[int, int] = {}

    def serve(entry: int, tried: set[int]) -> bool:
        for place, state in enumerate(states):
            if entry >> state & 1 and place not in tried:
                tried.add(place)
                if place not in owners or serve(owners[place], tried):
                    owners[place] = entry
                    return True
        return False

    return all(serve(entry, set()) for entry in entries)


def _orders(size: int, symmetry: str) -> list[list[int]]:
    """Return each way to lay a transition on the cell and its ring of neighbours."""
    if symmetry == "reflect":
        symmetry = "rotate2"  # of a ring of two
    turns = int(symmetry[len("rotate")]) if symmetry.startswith("rotate") else 1
    return [
        [0, *(1 + (sense * place + turn) % size for place in range(size))]
        for sense in ((1, -1) if "reflect" in symmetry else (1,))
        for turn in range(0, size, size // turns)
    ]


class TableReader:
    """The reader of a @TABLE, a line at a time."""

    def __init__(self) -> None:
        self._settings: dict[str, str] = {}
        self._variables: dict[str, list[int]] = {}
        self._rows: list[Row] = []
        self._outputs: list[int] = []

    def read(self, line: str) -> str | None:
        """Take a line, and return a note if it may not mean what it is taken for."""
        if setting := re.match(r"([A-Za-z_]++)\s*+:\s*+(.*)", line):
            return self._set(setting[1].lower(), setting[2])
        self._check_settings()
        if line.split()[0].lower() != "var":
            return self._add_transition(line)
        words = re.findall(r"[^\s={,}]+", line.removesuffix(";"))
        if len(words) < 3:
            raise InputError("write a variable as var a={0,1}")
        entries = [*map(self._entry, words[2:])]
        self._variables[words[1]] = list(dict.fromkeys(chain(*map(self._values, entries))))
        return _doubt(words[2:], entries)

    def finish(self) -> Table | PermutingTable:
        self._check_settings()
        symmetry = self._settings["symmetries"]
        table = Table(self._states, self._ring, self._rows, self._outputs, symmetry)
        return PermutingTable(table) if symmetry == "permute" else table

    def _set(self, key: str, value: str) -> str | None:
        if key not in _TABLE_SETTINGS:
            raise InputError(f"{excerpt(key)} is none of {', '.join(_TABLE_SETTINGS)}")
        value = _leading_number(value) if key == "n_states" else value
        comes_late = self._settings.get(key, value) != value and (self._rows or self._variables)
        if comes_late and key != "symmetries":
            raise InputError(f"{key} is given twice")
        self._settings[key] = value
        if key == "n_states":
            self._states = _whole_number(value, "n_states", 2, 256)
        elif key == "neighborhood":
            self._ring = _RINGS[_one_of(value, "neighborhood", _RINGS)]
        if {"neighborhood", "symmetries"} <= self._settings.keys():
            known = ["none", *_SYMMETRIES[self._settings["neighborhood"]].split(), "permute"]
            _one_of(self._settings["symmetries"], "symmetries", known)
        if comes_late and self._rows:
            return f"as in Golly, {value} also holds for the lines above"
        return None

    def _check_settings(self) -> None:
        if missing := [key for key in _TABLE_SETTINGS if key not in self._settings]:
            raise InputError(f"the table must begin by giving {' and '.join(missing)}")

    def _entry(self, word: str) -> str:
        word = word if word in self._variables else word.partition(";")[0]
        return word if word in self._variables else _leading_number(word)

    def _values(self, word: str) -> list[int]:
        if word in self._variables:
            return self._variables[word]
        if not word.isdigit():
            raise InputError(f"{excerpt(word)} is neither a state nor a variable defined above")
        return [_whole_number(word, "a state", 0, self._states - 1)]

    def _add_transition(self, line: str) -> str | None:
        written, wanted = re.findall(r"[^\s,]+", line), len(self._ring) + 2
        numbers = re.findall("[0-9]+", re.split(r"[^0-9\s,]", line, maxsplit=1)[0])
        digits = "".join(numbers)
        is_packed = len(numbers) < wanted <= len(digits)  # as in 012340, without commas
        if is_packed and self._states <= 10 and self._variables.keys().isdisjoint(numbers):
            written = list(digits)
        if len(written) < wanted:
            raise InputError(f"a transition has {wanted} entries here, not {len(written)}")
        words = [*map(self._entry, written[:wanted])]
        values = {word: self._values(word) for word in words}
        *inputs, output = words
        if len(values[output]) > 1 and output not in inputs:
            raise InputError(f"the output {excerpt(output)} must also be among the inputs")
        # Where two values match at once, Golly's order decides: the first name varies fastest.
        bound = sorted({w for w in words if words.count(w) > 1} | {output}, reverse=True)
        limits.check(
            len(self._rows) + prod(len(values[word]) for word in bound),
            _MOST_TRANSITIONS,
            "transitions",
            "a line counts once for each value of a variable that it repeats",
        )
        entries = {word: sum(1 << state for state in states) for word, states in values.items()}
        for choice in product(*(values[word] for word in bound)):
            entries.update((word, 1 << state) for word, state in zip(bound, choice, strict=True))
            self._rows.append(tuple(entries[word] for word in inputs))
            self._outputs.append(_first(entries[output]))
        rest = written[wanted:]
        if rest and (rest[0].isdigit() or self._variables.keys() >= set(rest)):
            return f"a transition has {wanted} entries here; as in Golly, the rest are passed over"
        return _doubt(written, words)


def _doubt(written: list[str], entries: list[str]) -> str | None:
    """Return a note on the first entry that is cut short where it seems to go on."""
    for word, entry in zip(written, entries, strict=False):
        if re.match(r"\W?\w", word[len(entry) :]):
            return f"as in Golly, {excerpt(word)} is read as {entry}"
    return None


def _one_of(value: str, what: str, known: Iterable[str]) -> str:
    if value not in known:
        raise InputError(f"{what} must be one of {', '.join(known)}, not {excerpt(value)}")
    return value


# A @TREE: a decision diagram written out, a node a line, the root last.

_TREE_INPUTS = {4: (N, W, E, S, CENTER), 8: (NW, NE, SW, SE, N, W, E, S, CENTER)}
_TREE_SETTINGS = {"num_states": (2, 256), "num_neighbors": (4, 8), "num_nodes": (1, 100_000_000)}


class RuleTree:
    """A @TREE, which reads its own lines. A node is its number."""

    states: int
    inputs: tuple[int, ...]
    root: int
    ground_is_fixed = True

    def __init__(self) -> None:
        self._settings: dict[str, int] = {}
        self._depths: list[int] = []
        self._children: list[list[int]] = []

    def follow(self, node: int, depth: int, state: int) -> int:
        return self._children[node][state]

    def read(self, line: str) -> None:
        key, equals, value = (part.strip() for part in line.partition("="))
        value = _leading_number(value)
        if not equals:
            self._add_node(line.split())
        elif key not in _TREE_SETTINGS or key in self._settings:
            raise InputError(f"give {', '.join(_TREE_SETTINGS)} once each, not {excerpt(key)}")
        elif key == "num_neighbors" and value not in ("4", "8"):
            raise InputError(f"num_neighbors must be 4 or 8, not {excerpt(value)}")
        else:
            self._settings[key] = _whole_number(value, key, *_TREE_SETTINGS[key])

    def finish(self) -> Self:
        self._take_settings()
        if (count := len(self._depths)) != self._settings["num_nodes"]:
            raise InputError(f"the tree has {count:,} nodes, not {self._settings['num_nodes']:,}")
        if self._depths[-1] != len(self.inputs):
            raise InputError(f"the last node must be the root, of depth {len(self.inputs)}")
        self.root = count - 1
        return self

    def _take_settings(self) -> None:
        if missing := [key for key in _TREE_SETTINGS if key not in self._settings]:
            raise InputError(f"the tree must begin by giving {' and '.join(missing)}")
        self.states = self._settings["num_states"]
        self.inputs = _TREE_INPUTS[self._settings["num_neighbors"]]

    def _add_node(self, words: list[str]) -> None:
        self._take_settings()
        if len(words) != self.states + 1:
            raise InputError(f"a node has {self.states + 1} numbers here, not {len(words)}")
        depth = _whole_number(words[0], "a node's depth", 1, len(self.inputs))
        what, count = ("a state", self.states) if depth == 1 else ("a child", len(self._depths))
        numbers = {
            word: _whole_number(word, what, 0, count - 1) for word in dict.fromkeys(words[1:])
        }
        if depth > 1 and any(self._depths[child] != depth - 1 for child in numbers.values()):
            raise InputError(f"a node of depth {depth} must have children of depth {depth - 1}")
        self._depths.append(depth)
        self._children.append([numbers[word] for word in words[1:]])
        if depth == 1 and self._children[-1][0]:
            self.ground_is_fixed = False
