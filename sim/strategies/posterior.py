"""Aims at the lowest mean against uniform layouts. `belief` plays, with weights from `sim.search.fits.posterior`."""

from typing import Any

from sim.players.fallback import Fallback
from sim.players.weights import given_weights
from sim.rules import Rules
from sim.strategies.belief.policy import FIT_MAKES_OTHERS, Policy, shipped_weights, weight_table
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
"""Round numbers that serve on any rules."""
SEA_BATTLE = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="never", feedback="sunk")
"""It has weights of its own, because no lattice helps to find a ship of one square."""


def fallback(rules: Rules, series: int = 1, *, weights: str | None = None, **_: Any) -> Fallback | None:
    if weights or rules.size == Rules().size:  # The shipped weights suit other fleets and touching rules too.
        return None
    why = f"the shipped weights are for the 10x10 board. {FIT_MAKES_OTHERS}"
    return Fallback("with untuned weights", f"on the {rules.size} board", why)


def prepare(rules: Rules, *, weights: str | None = None, volley: str | None = None) -> Params:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if weights is None:
        params = shipped_policy(rules).params(rules)
    else:
        with given_weights("posterior", weights, rules, fallback(rules)) as content:
            params = policy_in(content, rules).params(rules)
    params.fires_likeliest = volley == "likeliest"
    return params


def shipped_policy(rules: Rules) -> Policy:
    return GENERAL if fallback(rules) else policy_in(shipped_weights("posterior"), rules)


def policy_in(content: dict[str, Any], rules: Rules) -> Policy:
    """A file that names no rules, like the shipped one, has a policy for each of several."""
    is_sea_battle = (sorted(rules.fleet), rules.touching) == (sorted(SEA_BATTLE.fleet), SEA_BATTLE.touching)
    if content.get("rules"):
        return Policy.from_json(content["policy"])
    if is_sea_battle and "sea_battle" in content:
        return Policy.from_json(content["sea_battle"])
    return Policy.from_json(content["named" if rules.feedback == "named" else "sunk"])
