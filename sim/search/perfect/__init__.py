"""Exact play on small boards: the least mean against `uniform`, the value of the game, and the best chance to finish.

>>> found = solve(Rules(rows=1, columns=4, fleet=(2,)), minimax=True)
>>> str(found.mean), str(found.value)
('8/3', '8/3')
>>> str(best_chance(Rules(rows=1, columns=4, fleet=(2,), shot_limit=2)).finished)
'1/3'
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from sim.errors import SettingError
from sim.rules import Layout, Rules
from sim.search.perfect.limited import LimitedPlay
from sim.search.perfect.minimax import best_mix
from sim.search.perfect.response import BestResponse
from sim.search.perfect.states import steps_for_a_state
from sim.search.perfect.work import Work

_STEPS_TO_TRY_A_POSITION = 10
_STEPS_TO_FILE_A_SQUARE = 5


@dataclass(frozen=True)
class Solution:
    layouts: int
    mean: Fraction
    value: Fraction | None = None
    mix: dict[Layout, Fraction] = field(default_factory=dict)
    """A best way to hide: the chance of each layout that it uses."""


@dataclass(frozen=True)
class BestChance:
    layouts: int
    finished: Fraction
    """The share of the layouts that a best plan sinks within the limit of shots."""


def all_layouts(rules: Rules, work: Work | None = None) -> Iterator[Layout]:
    """Every legal layout, with ships of one length told apart."""
    options = {
        length: [(position, position.squares, rules.claimed(position)) for position in rules.positions(length)]
        for length in set(rules.fleet)
    }

    def completed(placed: Layout, claimed: set[tuple[int, int]]) -> Iterator[Layout]:
        if len(placed) == len(rules.fleet):
            yield placed
            return
        if work:
            work.spend(_STEPS_TO_TRY_A_POSITION * len(options[rules.fleet[len(placed)]]))
        for position, squares, claims in options[rules.fleet[len(placed)]]:
            if claimed.isdisjoint(squares):
                yield from completed((*placed, position), claimed | claims)

    return completed((), set())


def solvable_layouts(rules: Rules, effort: float = 1.0) -> list[Layout]:
    """Every layout, unless it is plain already that solving would take too much work."""
    work, layouts = Work(rules, effort), []
    for layout in all_layouts(rules, work):
        layouts.append(layout)
        # A search looks at far more states than there are layouts.
        work.spend(steps_for_a_state(rules, len(layouts)) + _STEPS_TO_FILE_A_SQUARE * sum(rules.fleet))
    if not layouts:
        raise SettingError(
            f"The fleet {list(rules.fleet)} can't fit on a {rules.size} board. Use a larger board or a smaller fleet."
        )
    return layouts


def solve(rules: Rules, effort: float = 1.0, minimax: bool = False) -> Solution:
    """Takes rules with no limit of shots. Under a limit a mean has no meaning, and `best_chance` takes its place."""
    layouts, work = solvable_layouts(rules, effort), Work(rules, effort)
    response = BestResponse(rules, layouts, work)
    mean = sum(rules.fleet) + Fraction(sum(response.misses()), len(layouts))
    if minimax:
        return Solution(len(layouts), mean, *best_mix(rules, layouts, response, work))
    return Solution(len(layouts), mean)


def best_chance(rules: Rules, effort: float = 1.0) -> BestChance:
    layouts = solvable_layouts(rules, effort)
    finished = LimitedPlay(rules, layouts, Work(rules, effort)).most_finished()
    return BestChance(len(layouts), Fraction(finished, len(layouts)))
