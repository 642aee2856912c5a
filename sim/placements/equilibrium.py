"""The layouts that cost most to a shooter who knows how they are drawn, as far as its fit can tell."""

from sim.engine.layouts import Sampler
from sim.rules import Rules
from sim.search.hider import Hider
from sim.strategies.belief.policy import require_classic, shipped_weights

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    require_classic(rules, "placement=equilibrium", "placement=hardest, which works under any")
    hider = shipped_weights("robust")["hider"]
    return Hider(rules).sampler(hider["priors"], hider["near_hit"])
