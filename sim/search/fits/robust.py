"""Fits `robust`: one or two styles by `islands`, and the rest as variations on their last hunt.

The variations are not fitted, but chosen so that different layouts hurt them.
"""

from dataclasses import replace
from typing import Any

from sim.engine.rng import stream
from sim.players.weights import heading
from sim.search.fits import Fitting
from sim.search.fits.islands import harden
from sim.search.fits.neighbours import FOR_A_SHOOTER, fit_neighbours
from sim.strategies import robust
from sim.strategies.belief.policy import departure_from_classic, weight_table
from sim.strategies.belief.records import FEATURES
from sim.strategies.robust import Style

_LAST_HUNT = 0
"""The stage at which only the shortest ship is hidden. Its positions in corners and pockets have been neglected."""
_LEVEL = {"lattice_root": 2, "shortest_root": -0.6, "noise": 1}  # Takes the cells of a lattice in almost any order.
_CONTRARY = {"lattice_root": 4, "lattice": -2, "noise": 0.8}  # Prefers middling chances to the highest.
_FIRST_EXPOSURE = (0.4, 0.4)


def fit_robust(fitting: Fitting) -> dict[str, Any]:
    """Starts from the first style that `robust` has under these rules. Only the classic ones have a table of pairs."""
    start, table = robust.shipped_styles(fitting.rules)[0][0], None
    start = start if any(start.exposure) else replace(start, exposure=_FIRST_EXPOSURE)
    plain = heedful = harden(fitting._replace(key=stream(fitting.key, "plain")), start, None)
    if not departure_from_classic(fitting.rules):
        heedful, table = fit_neighbours(fitting, replace(plain, heeds_wrecks=True), FOR_A_SHOOTER)
        heedful = harden(fitting._replace(key=stream(fitting.key, "heedful")), heedful, table)
    styles = [
        *([plain, heedful] if table else [plain]),
        _ending_with(plain, _LEVEL, colour=0.8),
        _ending_with(heedful, _CONTRARY, colour=0.0),
        _ending_with(heedful, _CONTRARY, colour=0.3),
    ]
    return heading("robust", fitting.rules) | robust.content_of(styles, table)


def _ending_with(style: Style, last_hunt: dict[str, float], colour: float) -> Style:
    weights, wounded = style.policy.weights.copy(), weight_table({name: 1 for name in FEATURES if "wounded" in name})
    weights[_LAST_HUNT] = (weights * wounded + weight_table(last_hunt))[_LAST_HUNT]
    return replace(style, policy=replace(style.policy, weights=weights + 0.0), colour=colour)
