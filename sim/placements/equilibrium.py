"""The layouts that cost most to a shooter who knows how they are drawn, as far as `sim.fitting.hider` can tell."""

from sim.belief.policy import fitted, is_classic
from sim.errors import SettingError
from sim.hider import Hider
from sim.layouts import Sampler
from sim.rules import Rules

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    if not is_classic(rules):
        raise SettingError(
            "placement=equilibrium was fitted for a 10x10 board, the fleet [5, 4, 3, 3, 2] and touching=allowed, "
            f"not for {rules.size}, {list(rules.fleet)} and touching={rules.touching}. "
            "Use those rules, or placement=hardest, which works under any."
        )
    hider = fitted("robust")["hider"]
    return Hider(rules).sampler(hider["priors"], hider["near_hit"])
