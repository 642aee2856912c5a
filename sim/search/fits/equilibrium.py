"""Fits the `equilibrium` hider by alternating responses.

The hider is written as the one style of a `robust` that knows it: its priors, `near_hit` and table of pairs say how
layouts are drawn, and its other weights are those of a `posterior` that was fitted to such layouts. The hider shifts a
little towards whatever costs that shooter most, and the shooter's beliefs follow at once.
"""

from typing import Any

from sim.players.weights import heading
from sim.search.fits import Fitting
from sim.search.fits.neighbours import FOR_A_HIDER, fit_neighbours
from sim.search.hider import shipped_equilibrium
from sim.strategies import robust


def fit_equilibrium(fitting: Fitting) -> dict[str, Any]:
    """Starts from the shipped hider, without its table."""
    (start,), _ = robust.styles_in(shipped_equilibrium())
    style, table = fit_neighbours(fitting, start, FOR_A_HIDER)
    return heading("robust", fitting.rules) | robust.content_of([style], table)
