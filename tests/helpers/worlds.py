"""Rules, boards and boxes that several tests run in."""

from pathlib import Path

from golrec.life import lifehistory
from golrec.life.rules.finding import find_rule
from golrec.util.geometry import Box

BOARDS = (
    "P0,0 P13,9 T13,9 T13+4,9 T13,9-2 T0,9 T13,0 P0,9 K13*,9 K13,9* K14*+1,9 K13,10*+1 C13,9 S11"
)
BOXES = [Box(-12, -10, 24, 20), Box(-7, -5, 5, 4), Box(2, 1, 9, 9), Box(40, 40, 3, 2)]


def random_table(rng, neighborhood, size, symmetry):
    states = rng.choice([2, 3, 4, 9, 256])
    used = [0, *rng.sample(range(1, states), min(states - 1, 3))]
    lines = [f"n_states:{states}", f"neighborhood:{neighborhood}", f"symmetries:{symmetry}"]
    names = rng.sample("abcdefghijklmnopQRSTUVWXYZ", 14)
    # Golly lists every order of a line, so few different sets keep it quick.
    sets = [used, used, rng.sample(used, 2)]
    for name in names:
        lines.append(f"var {name}={{{','.join(map(str, rng.choice(sets)))}}}")
    lines.append(",".join("0" * (size + 2)))
    for _ in range(25):
        inputs = rng.sample(names, size + 1)
        for place in rng.sample(range(size + 1), rng.randint(1, 3)):
            inputs[place] = str(rng.choice([*used, rng.choice(inputs)]))
        lines.append(",".join([*inputs, str(rng.choice([*used, *inputs]))]))
    Path("Random.rule").write_text("@RULE Random\n@TABLE\n" + "\n".join(lines) + "\n")
    return find_rule("Random", [Path()]), used


def rule_named(name):
    return lifehistory.find(name, ())
