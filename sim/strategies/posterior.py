"""Aims at the lowest mean against uniform layouts. `belief` plays, with weights from `sim.search.fits.posterior`."""

from typing import Any

from sim.players.fallback import Fallback
from sim.rules import Rules
from sim.strategies.belief.policy import Policy, fitted_weights, refuse_unused_weights, weight_table
from sim.strategies.belief.records import Params
from sim.strategies.belief.shooter import choose, heat, start, state_fields
from sim.strategies.belief.volley import volley

__all__ = ["VERSION", "choose", "fallback", "heat", "prepare", "start", "state_fields", "volley"]

VERSION = 1

GENERAL = Policy(
    weight_table(
        {"chance": 0.4, "noise": 1e-4, "shortest": 0.2, "lattice": 0.16, "wounded_relative": 0.6, "wounded": 1.2}
    )
)
"""Round numbers that serve on any rules, and where the fit starts."""
SEA_BATTLE = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="never", feedback="sunk")
"""It has weights of its own, because no lattice helps to find a ship of one square."""


def fallback(rules: Rules, series: int = 1, **_: Any) -> Fallback | None:
    if rules.size == Rules().size:  # The fitted weights suit other fleets and touching rules, but not other boards.
        return None
    return Fallback("with untuned weights", f"on the {rules.size} board", "weights are fitted only for the 10x10 board")


def prepare(rules: Rules, *, weights: str | None = None, volley: str | None = None) -> Params:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    params = _fitted(rules, weights)
    params.fires_likeliest = volley == "likeliest"
    return params


def _fitted(rules: Rules, weights: str | None) -> Params:
    if unfitted := fallback(rules):
        refuse_unused_weights("posterior", weights, unfitted)
        return GENERAL.params(rules)
    with fitted_weights("posterior", weights) as policies:
        name = "named" if rules.feedback == "named" else "sunk"
        if (sorted(rules.fleet), rules.touching) == (sorted(SEA_BATTLE.fleet), SEA_BATTLE.touching):
            name = "sea_battle" if "sea_battle" in policies else name  # A fit from release 1.0 has none.
        return Policy.from_json(policies[name]).params(rules)
