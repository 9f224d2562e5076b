"""Rules, boards and boxes that several tests run in."""

from golrec.life import lifehistory
from golrec.life.rules.finding import find_rule


def rule_named(name):
    return lifehistory.rule() if lifehistory.is_named(name) else find_rule(name)
