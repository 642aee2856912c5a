"""Ships in fleet order, each uniform among the positions that the earlier ones leave."""

from sim.engine.layouts import Sampler, dealt
from sim.rules import Rules

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    return dealt(rules)
