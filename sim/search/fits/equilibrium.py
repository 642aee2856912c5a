"""Fits the `equilibrium` hider by alternating responses.

The hider is written as the one style of a `robust` that knows it: its priors, `near_hit` and table of pairs say how
layouts are drawn, and its weights are the best response that was found. The hider shifts a little towards whatever
costs that shooter most, and the shooter's beliefs follow at once. The shooter's weights are then fitted again.
"""

from dataclasses import replace
from typing import Any

from sim.engine.rng import stream
from sim.players.weights import heading
from sim.search.fits import Fitting
from sim.search.fits.neighbours import FOR_A_HIDER, fit_neighbours
from sim.search.fits.posterior import improve
from sim.search.hider import as_expected, shipped_equilibrium
from sim.strategies import robust

_SHOOTER_GAMES = 250_000


def fit_equilibrium(fitting: Fitting) -> dict[str, Any]:
    """Starts from the shipped hider, without its table."""
    (start,), _ = robust.styles_in(shipped_equilibrium())
    style, table = fit_neighbours(fitting, start, FOR_A_HIDER)
    games = max(int(_SHOOTER_GAMES * fitting.effort), 1)
    layouts = as_expected(fitting.rules, style, table)(stream(fitting.key, "layouts"), 0, games)
    style = replace(style, policy=improve(fitting._replace(layouts=layouts), style.policy, games))
    return heading("robust", fitting.rules) | robust.content_of([style], table)
