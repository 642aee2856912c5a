"""Ships cover each square as often as people's did. It knows nothing of touching, or of any other habit."""

from sim.engine.layouts import Sampler
from sim.errors import SettingError
from sim.rules import Rules
from sim.search.square_factors import favouring, shipped
from sim.strategies.belief.policy import is_classic

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    if not is_classic(rules):
        raise SettingError(
            "placement=human was fitted for a 10x10 board, the fleet [5, 4, 3, 3, 2] and touching=allowed, "
            f"not for {rules.size}, {list(rules.fleet)} and touching={rules.touching}. "
            "Use those rules, or give people's own layouts to placement=file."
        )
    return favouring(rules, shipped()["factors"])
