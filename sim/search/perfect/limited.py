"""The best play with a limited number of shots, exactly, by branch and bound.

A game is finished in time just when it has no more misses than the shots that the fleet leaves *spare*. The cost of a
state, with so many spare shots, is the number of its layouts that are *lost*, because they are not finished in time.
"""

from sim.rules import Layout, Rules
from sim.search.perfect.states import Moves, States, steps_for_a_state, symmetries
from sim.search.perfect.work import Work


class LimitedPlay:
    def __init__(self, rules: Rules, layouts: list[Layout], work: Work) -> None:
        self._rules, self._layouts, self._work = rules, len(layouts), work
        self._states, self._steps = States(rules, layouts, work), steps_for_a_state(rules, len(layouts))
        # A bound on each cost, and whether that is the cost itself.
        self._known: dict[tuple[int, int, int], tuple[int, bool]] = {}

    def most_finished(self) -> int:
        """Returns the number of layouts that a best plan sinks within the limit."""
        everything, spare = (1 << self._layouts) - 1, self._rules.most_shots - sum(self._rules.fleet)
        return self._layouts - self._lost(everything, 0, spare, self._layouts, symmetries(self._rules))

    def _counts(self, layouts: int) -> list[int]:
        """Counts the layouts that cover each square."""
        self._work.spend(self._steps)
        return [(layouts & covering).bit_count() for covering in self._states.covering]

    def _bound(self, layouts: int, hits: int, spare: int) -> tuple[int, bool]:
        size = layouts.bit_count()
        if spare < 0:
            return size, True
        if (layouts, hits, spare) not in self._known:
            self._states.check_room(len(self._known))
            counts = self._counts(layouts)
            # Each miss rules out a layout and a square, so there may be too few of either for the shots to run out.
            if min(size - 1, len(counts) - counts.count(0) - sum(self._rules.fleet)) <= spare:
                self._known[layouts, hits, spare] = 0, True
            else:
                # A layout is lost unless one of the next `spare + 1` unsure shots hits it.
                groups = self._states.first_hits(layouts, hits, counts, int.bit_count)
                lost = sum(max(group - sum(unsure[: spare + 1]), 0) for group, unsure in groups)
                self._known[layouts, hits, spare] = lost, False
        return self._known[layouts, hits, spare]

    def _lost(self, layouts: int, hits: int, spare: int, limit: int, moves: Moves) -> int:
        """The cost if that is below the limit, and otherwise a lower bound that is not."""
        bound, is_exact = self._bound(layouts, hits, spare)
        if is_exact or bound >= limit:
            return bound
        size, best = layouts.bit_count(), limit
        for hit, square, kept in self._states.worth_trying(self._counts(layouts), size, hits, moves):
            states = [(*each, spare - (each[1] == hits)) for each in self._states.outcomes(layouts, hits, square)]
            self._work.spend(10 + 4 * len(states))
            bounds = [self._bound(*state)[0] for state in states]
            # A lone layout is not among the states. It is lost only if this shot misses it with none to spare.
            total = sum(bounds) + (size - hit == 1 and not spare)
            for state, own_bound in zip(states, bounds, strict=True):
                if total >= best:
                    break
                total += self._lost(*state, best - total + own_bound, kept) - own_bound
            if (best := min(best, total)) == bound:
                break
        self._known[layouts, hits, spare] = best, best < limit
        return best
