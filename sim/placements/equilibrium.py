"""The layouts that cost most to a shooter who knows how they are drawn, as far as its fit can tell."""

from sim.engine.layouts import Sampler
from sim.players.weights import given_weights
from sim.rules import Rules
from sim.search.hider import as_expected, shipped_equilibrium
from sim.strategies.belief.policy import require_classic
from sim.strategies.robust import styles_in

VERSION = 2


def sampler(rules: Rules, *, weights: str | None = None) -> Sampler:
    require_classic(rules, "placement=equilibrium", "placement=hardest, which works under any")
    if weights is None:
        (style,), table = styles_in(shipped_equilibrium())
        return as_expected(rules, style, table)
    with given_weights("robust", weights, rules) as content:
        (style, *_), table = styles_in(content)
        return as_expected(rules, style, table)
