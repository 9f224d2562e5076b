"""The rule tables that need no file."""

from dataclasses import replace
from functools import cache

from golrec.life.rules.lookup import LookupRule
from golrec.life.rules.rule_file import read_rule


def _variables(letter: str, states: str) -> str:
    """A variable stands for one state throughout a line, so each neighbour needs its own."""
    return "\n".join(f"var {letter}{place}={{{states}}}" for place in range(1, 9))


_WIREWORLD = f"""
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
{_variables("x", "0,1,2,3")}
{_variables("q", "0,2,3")}
1, x1,x2,x3,x4,x5,x6,x7,x8, 2  # an electron's head becomes its tail,
2, x1,x2,x3,x4,x5,x6,x7,x8, 3  # and the tail becomes wire
3,  1,x2,q3,q4,q5,q6,q7,q8, 1  # wire beside one or two heads becomes a head
@COLORS
1  70 150 255
2 235  70  60
3 205 150  40
"""

# Odd states are alive. 2 was once alive; 3 and 4 are marked; 5 is marked, and has been alive from
# the start; 6 is a boundary.
_LIFE_HISTORY = f"""
@TABLE
n_states:7
neighborhood:Moore
symmetries:permute
{_variables("x", "0,1,2,3,4,5,6")}
{_variables("a", "1,3,5")}
{_variables("d", "0,2,4,6")}
var alive={{1,3,5}}
var marked={{3,5}}
var unmarked={{0,2}}
1,         6,x2,x3,x4,x5,x6,x7,x8, 2      # a boundary kills what touches it
marked,    6,x2,x3,x4,x5,x6,x7,x8, 4
alive,    a1,a2,x3,d4,d5,d6,d7,d8, alive  # two or three neighbours
1,        x1,x2,x3,x4,x5,x6,x7,x8, 2
marked,   x1,x2,x3,x4,x5,x6,x7,x8, 4
unmarked, a1,a2,a3,d4,d5,d6,d7,d8, 1      # births, also beside a boundary
4,        a1,a2,a3,d4,d5,d6,d7,d8, 3
@COLORS
1  60 200  80
2  40  60 140
3 170 230 190
4 220  60  60
5 230 200  50
6 120 120 120
"""


@cache
def wireworld() -> LookupRule:
    return read_rule("WireWorld", _WIREWORLD)


@cache
def life_history() -> LookupRule:
    return replace(read_rule("LifeHistory", _LIFE_HISTORY), live_states=(1, 3, 5))
