"""A uniform choice among given layouts, one on each line of `layouts`."""

from sim.engine.layouts import Sampler, encode, listed
from sim.rules import Rules

VERSION = 1


def sampler(rules: Rules, *, layouts: str) -> Sampler:
    return listed(encode([rules.parse_layout(line) for line in layouts.splitlines()]))
