"""Compiled shortcuts through `sim.game`. Each gives the plain game's very shots, under the rules that it knows.

`loop` plays many solo games of a built-in strategy, and `side_by_side` those of a user's. `duel` finds the winner of a
duel from two solo games. Some strategies have a faster loop still, which is `sim.strategies.express`.
"""

from sim.errors import SettingError
from sim.rules import Rules

_KNOWN_KEYS = {"rows", "columns", "fleet", "touching", "feedback"}
_KNOWN_FEEDBACK = ("named", "sunk", "silent")


def knows(rules: Rules) -> bool:
    """Says whether the compiled referees can play under these rules. If they can't, the plain game is played.

    A rule that is added to `Rules` is unknown here whenever it is not at its default, until it is listed above.
    """
    return rules.identity.keys() <= _KNOWN_KEYS and rules.feedback in _KNOWN_FEEDBACK


def check_known(rules: Rules, user: str) -> None:
    """Refuses unknown rules on behalf of code that has a referee of its own, and so can't use the plain game."""
    if not knows(rules):
        raise SettingError(f"{user} can't play under {rules}. Leave out the rules that it has not been written for.")
