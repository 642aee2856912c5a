"""Every layout whose ships touch nowhere, not even at a corner, equally likely. The rules need not ask for that."""

from dataclasses import replace

from sim.engine.layouts import Sampler, dealt
from sim.errors import SettingError
from sim.rules import Rules

VERSION = 1


def sampler(rules: Rules) -> Sampler:
    try:
        return dealt(replace(rules, touching="never"), uniform=True)
    except SettingError:
        raise SettingError(
            f"placement=apart can't draw the fleet {list(rules.fleet)} on a {rules.size} board, where it is too "
            "crowded to keep its ships from touching. Use a larger board, a smaller fleet or placement=uniform."
        ) from None
