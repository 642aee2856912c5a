"""Ships cover each square as often as people's did. It knows nothing of touching, or of any other habit."""

from sim.engine.layouts import Sampler
from sim.players.weights import given_weights
from sim.rules import Rules
from sim.search.square_factors import favouring, shipped
from sim.strategies.belief.policy import require_classic

VERSION = 1


def sampler(rules: Rules, *, weights: str | None = None) -> Sampler:
    require_classic(rules, "placement=human", "give people's own layouts to placement=file")
    if weights is None:
        return favouring(rules, shipped()["factors"])
    with given_weights("human", weights, rules) as content:
        return favouring(rules, content["factors"])
