"""Fits `robust`. On the classic board it starts from the shipped styles, and keeps their table of pairs."""

from dataclasses import replace
from typing import Any

from sim.players.weights import heading
from sim.search.fits import Fitting
from sim.search.fits.hardening import harden
from sim.search.fits.styles import Draft
from sim.strategies import robust
from sim.strategies.belief.policy import weight_table
from sim.strategies.belief.records import FEATURES
from sim.strategies.robust import Style

_FAMILIES = 5  # Of the shipped styles. The first of each is as it was fitted, and any others are nudged from it.
_LAST_HUNT = 0
"""The stage at which only the shortest ship is hidden. Its positions in corners and pockets have been neglected."""
_LEVEL = {"lattice_root": 2, "shortest_root": -0.6, "noise": 1}  # Takes the cells of a lattice in almost any order.
_CONTRARY = {"lattice_root": 4, "lattice": -2, "noise": 0.8}  # Prefers middling chances to the highest.
_FIRST_EXPOSURE = (0.4, 0.4)


def fit_robust(fitting: Fitting) -> dict[str, Any]:
    shipped, table = robust.shipped_styles(fitting.rules)
    starts = shipped[:: len(shipped) // _FAMILIES] if table else _variations(shipped[0])
    styles = harden(fitting, Draft.of(fitting.rules, starts, table))
    return heading("robust", fitting.rules) | robust.content_of(styles, table)


def _variations(style: Style) -> list[Style]:
    """They differ in their last hunt, so that different layouts hurt them."""
    style = replace(style, exposure=_FIRST_EXPOSURE)
    endings = (_LEVEL, 0.8), (_CONTRARY, 0.0), (_CONTRARY, 0.3)
    return [style, *(_ending_with(style, *each) for each in endings)]


def _ending_with(style: Style, last_hunt: dict[str, float], colour: float) -> Style:
    weights, wounded = style.policy.weights.copy(), weight_table({name: 1 for name in FEATURES if "wounded" in name})
    weights[_LAST_HUNT] = (weights * wounded + weight_table(last_hunt))[_LAST_HUNT]
    return replace(style, policy=replace(style.policy, weights=weights + 0.0), colour=colour)
