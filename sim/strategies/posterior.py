"""Aims at the lowest mean against uniform layouts. `sim.belief` plays, with weights from `sim.fitting.posterior`."""

from sim.belief.policy import Policy, fitted, is_classic, weight_table
from sim.belief.shooter import choose, heat, start, state_fields
from sim.jit import Record
from sim.rules import Rules

__all__ = ["VERSION", "choose", "heat", "prepare", "start", "state_fields"]

VERSION = 1

GENERAL = Policy(
    weight_table({"chance": 1, "noise": 0.001, "shortest": 0.5, "lattice": 0.4, "wounded_relative": 1.5, "wounded": 3})
)
"""Round numbers that serve on any rules, and where the fit starts."""


def prepare(rules: Rules, *, weights: str | None = None) -> Record:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if not is_classic(rules):
        return GENERAL.params(rules)
    return Policy.from_json(fitted("posterior", weights)["named" if rules.feedback == "named" else "sunk"]).params(
        rules
    )
