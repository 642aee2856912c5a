"""The layouts that cost most to a shooter who knows how they are drawn, as far as its fit can tell."""

from sim.engine.layouts import Sampler
from sim.errors import SettingError
from sim.rules import Rules
from sim.search.hider import Hider
from sim.strategies.belief.policy import is_classic, shipped_weights

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    if not is_classic(rules):
        raise SettingError(
            "placement=equilibrium was fitted for a 10x10 board, the fleet [5, 4, 3, 3, 2] and touching=allowed, "
            f"not for {rules.size}, {list(rules.fleet)} and touching={rules.touching}. "
            "Use those rules, or placement=hardest, which works under any."
        )
    hider = shipped_weights("robust")["hider"]
    return Hider(rules).sampler(hider["priors"], hider["near_hit"])
