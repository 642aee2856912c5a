"""The best play against a known mix of layouts, exactly, by branch and bound over what the shooter may know.

Every game hits the whole fleet, so only misses differ. The cost of a state is the number of misses still to come,
summed over its layouts by their weights, which keeps all arithmetic in whole numbers.
"""

from collections.abc import Callable, Sequence
from operator import getitem

from sim.rules import Layout, Rules
from sim.search.perfect.states import Moves, State, States, steps_for_a_state, symmetries
from sim.search.perfect.work import Work

_STEPS_TO_WEIGH_A_BYTE = 0.6
_ANY_SURE_HIT = -1


def _weigher(weights: Sequence[int]) -> Callable[[int], int]:
    """Sums the weights of a set of layouts, eight at a time."""
    tables = []
    for first in range(0, len(weights), 8):
        tables.append([0])
        for weight in weights[first : first + 8]:
            tables[-1] += [each + weight for each in tables[-1]]
    return lambda layouts: sum(map(getitem, tables, layouts.to_bytes(len(tables), "little")))


class BestResponse:
    def __init__(self, rules: Rules, layouts: list[Layout], work: Work) -> None:
        self._rules, self._layouts, self._work = rules, len(layouts), work
        self._states = States(rules, layouts, work)

    def misses(self, weights: Sequence[int] | None = None) -> list[int]:
        """Returns a best plan's misses on each layout. Weights are above zero, and alike under symmetries."""
        self._weigh = _weigher(weights) if weights else int.bit_count
        self._steps = steps_for_a_state(self._rules, self._layouts)
        self._steps += self._rules.cells * (4 + self._layouts / 8 * _STEPS_TO_WEIGH_A_BYTE) if weights else 0
        # A bound on each state's cost; and if that is the cost itself, the shot that achieves it.
        self._known: dict[State, tuple[int, int | None]] = {}
        everything = (1 << self._layouts) - 1
        self._cost(everything, 0, self._weigh(everything) * self._rules.cells, symmetries(self._rules))
        misses, states = [0] * self._layouts, [(everything, 0)]
        while states:
            layouts, hits = states.pop()
            cost, square = self._known[layouts, hits]
            if cost and square is not None:
                missed = layouts & ~self._states.covering[square]
                misses = [count + (missed >> number & 1) for number, count in enumerate(misses)]
                states += self._states.outcomes(layouts, hits, square)
        return misses

    def _weights(self, layouts: int) -> list[int]:
        """Sums the weights of the layouts that cover each square."""
        self._work.spend(self._steps)
        return [self._weigh(layouts & covering) for covering in self._states.covering]

    def _bound(self, layouts: int, hits: int) -> tuple[int, int | None]:
        if (layouts, hits) not in self._known:
            self._states.check_room(len(self._known))
            weights, misses = self._weights(layouts), 0
            # Until a layout is first hit, it pays a miss for each shot, and a shot hits no more than it would now.
            for unhit, unsure in self._states.first_hits(layouts, hits, weights, self._weigh):
                for weight in unsure:
                    if (unhit := unhit - weight) <= 0:
                        break
                    misses += unhit
            is_sure = len(weights) - weights.count(0) == sum(self._rules.fleet)
            self._known[layouts, hits] = misses, _ANY_SURE_HIT if is_sure else None
        return self._known[layouts, hits]

    def _cost(self, layouts: int, hits: int, limit: int, moves: Moves) -> int:
        """The state's cost if that is below the limit, and otherwise a lower bound that is not."""
        bound, best_square = self._bound(layouts, hits)
        if best_square is not None or bound >= limit:
            return bound
        size, best = self._weigh(layouts), limit
        for hit, square, kept in self._states.worth_trying(self._weights(layouts), size, hits, moves):
            states = self._states.outcomes(layouts, hits, square)
            self._work.spend(10 + 4 * len(states))
            bounds = [self._bound(*state)[0] for state in states]
            total = size - hit + sum(bounds)
            for state, own_bound in zip(states, bounds, strict=True):
                if total >= best:
                    break
                total += self._cost(*state, best - total + own_bound, kept) - own_bound
            if total < best:
                best, best_square = total, square
            if best == bound:
                break
        self._known[layouts, hits] = best, best_square
        return best
