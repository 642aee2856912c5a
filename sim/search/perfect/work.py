"""The limit on solving. Steps are counted and not timed, so the same rules are refused on every machine."""

from sim.errors import SettingError
from sim.rules import Rules

STEPS = 200_000_000
"""For each unit of effort. A step is about what it takes to count a few hundred layouts' cover of one square."""


class Work:
    def __init__(self, rules: Rules, effort: float) -> None:
        self._rules, self._effort, self.left = rules, effort, STEPS * effort

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise self.refusal(f"more work than effort={self._effort:g} allows. Raise effort, or try")

    def refusal(self, need: str) -> SettingError:
        return SettingError(
            f"Exact play for the fleet {list(self._rules.fleet)} on a {self._rules.size} board takes {need} a smaller "
            "game, such as rules.rows=4 rules.columns=4 'rules.fleet=[3]'."
        )
