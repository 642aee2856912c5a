"""Aims at the lowest mean against uniform layouts. `sim.belief` plays, with weights from `sim.fitting.posterior`."""

from sim.belief.policy import Policy, fitted, weight_table
from sim.belief.shooter import choose, heat, start, state_fields
from sim.jit import Record
from sim.rules import Rules

__all__ = ["VERSION", "choose", "heat", "prepare", "start", "state_fields"]

VERSION = 1

GENERAL = Policy(
    weight_table(
        {"chance": 0.4, "noise": 1e-4, "shortest": 0.2, "lattice": 0.16, "wounded_relative": 0.6, "wounded": 1.2}
    )
)
"""Round numbers that serve on any rules, and where the fit starts."""


def prepare(rules: Rules, *, weights: str | None = None) -> Record:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if rules.size != Rules().size:  # The fitted weights suit other fleets and touching rules, but not other boards.
        return GENERAL.params(rules)
    return Policy.from_json(fitted("posterior", weights)["named" if rules.feedback == "named" else "sunk"]).params(
        rules
    )
