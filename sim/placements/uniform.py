"""Every legal layout equally likely."""

from sim.engine.layouts import Sampler, dealt
from sim.rules import Rules

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    return dealt(rules, uniform=True)
