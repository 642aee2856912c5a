"""Aims at the lowest worst case over layouts. `belief` plays, with numbers from `sim.search.fits.robust`.

It differs from `posterior` in expecting ships near the border and near each other, in caring less for the likeliest
cell, and in giving each cell a random bonus that lasts for a game.
"""

from dataclasses import replace

from sim.rules import Rules
from sim.strategies.belief.policy import Policy, even_priors, is_classic, shipped_weights, weight_table
from sim.strategies.belief.records import Params
from sim.strategies.belief.shooter import choose, heat, start, state_fields

__all__ = ["VERSION", "choose", "heat", "prepare", "start", "state_fields"]

VERSION = 1

_WEIGHTS = {"chance": 1, "noise": 0.25, "scaled_noise": 0.4, "shortest": 0.5, "lattice_root": 0.4}
GENERAL = Policy(
    weight_table(_WEIGHTS | {"wounded_relative": 1.5, "wounded": 3}), crowding=0, near_hit=(1.15, 1.05, 1.04, 1.0, 1.0)
)
"""Round numbers that serve on any rules, and where the fit starts."""


def prepare(rules: Rules, *, weights: str | None = None) -> Params:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if is_classic(rules):
        return Policy.from_json(shipped_weights("robust", weights)["shooter"]).params(rules)
    return replace(GENERAL, priors=even_priors(rules)).params(rules)
