"""A @TREE: a decision diagram written out, a node a line, the root last."""

from golrec.life.rules.rule import CENTER, NE, NW, SE, SW, E, N, S, W
from golrec.life.rules.table import whole_number
from golrec.util.errors import InputError
from golrec.util.text import excerpt

_INPUTS = {4: (N, W, E, S, CENTER), 8: (NW, NE, SW, SE, N, W, E, S, CENTER)}
_SETTINGS = {"num_states": (2, 256), "num_neighbors": (4, 8), "num_nodes": (1, 100_000_000)}


class Tree:
    """It reads its own lines. A node is its number."""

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
        if not equals:
            self._add_node(line.split())
        elif key not in _SETTINGS or key in self._settings:
            raise InputError(f"give {', '.join(_SETTINGS)} once each, not {excerpt(key)}")
        elif key == "num_neighbors" and value not in ("4", "8"):
            raise InputError(f"num_neighbors must be 4 or 8, not {excerpt(value)}")
        else:
            self._settings[key] = whole_number(value, key, *_SETTINGS[key])

    def finish(self) -> "Tree":
        self._take_settings()
        if (count := len(self._depths)) != self._settings["num_nodes"]:
            raise InputError(f"the tree has {count:,} nodes, not {self._settings['num_nodes']:,}")
        if self._depths[-1] != len(self.inputs):
            raise InputError(f"the last node must be the root, of depth {len(self.inputs)}")
        self.root = count - 1
        return self

    def _take_settings(self) -> None:
        if missing := [key for key in _SETTINGS if key not in self._settings]:
            raise InputError(f"the tree must begin by giving {' and '.join(missing)}")
        self.states = self._settings["num_states"]
        self.inputs = _INPUTS[self._settings["num_neighbors"]]

    def _add_node(self, words: list[str]) -> None:
        self._take_settings()
        if len(words) != self.states + 1:
            raise InputError(f"a node has {self.states + 1} numbers here, not {len(words)}")
        depth = whole_number(words[0], "a node's depth", 1, len(self.inputs))
        what, count = ("a state", self.states) if depth == 1 else ("a child", len(self._depths))
        numbers = {
            word: whole_number(word, what, 0, count - 1) for word in dict.fromkeys(words[1:])
        }
        if depth > 1 and any(self._depths[child] != depth - 1 for child in numbers.values()):
            raise InputError(f"a node of depth {depth} must have children of depth {depth - 1}")
        self._depths.append(depth)
        self._children.append([numbers[word] for word in words[1:]])
        if depth == 1 and self._children[-1][0]:
            self.ground_is_fixed = False
