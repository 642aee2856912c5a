"""Makes the styles of `robust` from one policy. They are not fitted, but chosen so that different layouts hurt them."""

from dataclasses import replace
from typing import Any

import numpy as np

from sim.search.fits import Mapper
from sim.search.fits.neighbours import fit_neighbours
from sim.strategies.belief.policy import Policy, weight_table
from sim.strategies.belief.records import FEATURES

_LAST_HUNT = 0
"""The stage at which only the shortest ship is hidden. Its positions in corners and pockets have been neglected."""
_LEVEL = {"lattice_root": 2, "shortest_root": -0.6, "noise": 1}  # Takes the cells of a lattice in almost any order.
_CONTRARY = {"lattice_root": 4, "lattice": -2, "noise": 0.8}  # Prefers middling chances to the highest.


def fit_styles(run: Mapper, shooter: Policy, key: np.uint64, effort: float) -> dict[str, Any]:
    heedful, neighbours = fit_neighbours(run, shooter, key, effort)
    contrary = _ending_with(heedful, _CONTRARY).to_json()
    styles = [
        {"policy": shooter.to_json()},
        {"policy": _ending_with(shooter, _LEVEL).to_json(), "colour": 0.8},
        {"policy": heedful.to_json(), "heeds_wrecks": True},
        {"policy": contrary, "heeds_wrecks": True},
        {"policy": contrary, "heeds_wrecks": True, "colour": 0.3},
    ]
    return {"styles": styles, "neighbours": neighbours}


def _ending_with(policy: Policy, last_hunt: dict[str, float]) -> Policy:
    weights, wounded = policy.weights.copy(), weight_table({name: 1 for name in FEATURES if "wounded" in name})
    weights[_LAST_HUNT] = (weights * wounded + weight_table(last_hunt))[_LAST_HUNT]
    return replace(policy, weights=weights + 0.0)
