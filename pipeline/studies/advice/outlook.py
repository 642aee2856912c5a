"""What the answers so far imply, as numbers and in words. The report and the terminal games share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pipeline.config.reader.shots import answer_text, call_name
from pipeline.studies.advice.conflicts import explain, sure_names
from pipeline.support.messages import counted, listed
from pipeline.support.waiting import interruptibly
from sim import counting
from sim.errors import SettingError
from sim.rules import AnsweredShot, Rules, Square, square_name

_MOST_NAMED, _MOST_CONFLICTS_NAMED = 8, 4
_NEARLY_AS_LIKELY = 0.8


class Impossible(SettingError):
    def __init__(self, number: int, message: str, conflicts: Sequence[int] = ()) -> None:
        """`number` is the earliest shot at fault, counted from one, and `conflicts` are those that rule it out."""
        super().__init__(message)
        self.number, self.conflicts = number, conflicts


class PastTheLimit(Impossible):
    """A shot comes after the last that the rules allow."""


@dataclass(frozen=True)
class Outlook:
    rules: Rules
    calls: tuple[AnsweredShot, ...]
    """Every shot so far, wasted or not."""
    count: counting.Count

    @property
    def shots(self) -> tuple[AnsweredShot, ...]:
        """The calls that were not wasted. No square is among them twice."""
        return tuple((square, answer) for square, answer in self.calls if not answer.wasted)

    @property
    def is_sunk(self) -> bool:
        return _last_hit(self.rules, self.calls) is not None

    @property
    def is_over(self) -> bool:
        """Whether the fleet is sunk, or the shots have run out."""
        return self.is_sunk or not shots_left(self.rules, self.calls)

    @property
    def largest_volley(self) -> int:
        return min(shots_left(self.rules, self.calls), self.rules.cells - len(self.shots))

    @property
    def likeliest(self) -> list[Square]:
        """The squares, not yet called, that most layouts cover."""
        covering = self.count.covering.copy()
        for square, _ in self.shots:
            covering[square] = -1
        return [(int(row), int(column)) for row, column in np.argwhere(covering == covering.max())]

    def chance(self, square: Square) -> float:
        return float(self.count.covering[square] / self.count.layouts)

    def chance_in_words(self, square: Square) -> str:
        chance, error = self.chance(square), self.count.chance_errors[square]
        if not error:
            return percent(chance)
        return f"about {percent(chance)} (standard error {100 * error:.2g} percentage points)"

    def aim_in_words(self, shooter: str, aim: Square) -> str:
        return f"{shooter} would call {square_name(aim)}, where the chance is {self.chance_in_words(aim)}."

    def why_not_likeliest(self, shooter: str, aim: Square) -> str:
        """Says why a strategy's square is not the likeliest. It is empty if no square is clearly likelier."""
        best, errors = self.likeliest[0], self.count.chance_errors
        if self.chance(best) - self.chance(aim) <= 2 * max(errors[best], errors[aim]):
            return ""
        if self.chance(aim) >= _NEARLY_AS_LIKELY * self.chance(best):
            return (
                f"{square_name(best)} is a little likelier, but {shooter} does not go by these chances alone. "
                "A less likely square can be the better shot, if it leaves less water to search."
            )
        return (
            f"{square_name(best)} is much likelier. {shooter} follows its own method, and does not go by these "
            f"chances, so {square_name(best)} may serve you better."
        )

    def shots_left_in_words(self) -> str:
        """It is empty while the rules set no limit and the game goes on."""
        left, hits = shots_left(self.rules, self.calls), sum(answer.hit for _, answer in self.shots)
        needed = counted(sum(self.rules.fleet) - hits, "more hit")
        if not left:
            return f"The shots have run out after {len(self.calls):,}, and it would take {needed} to sink the fleet."
        if not self.rules.shot_limit:
            return ""
        return f"{counted(left, 'shot')} {'is' if left == 1 else 'are'} left, and it takes {needed} to sink the fleet."

    def layouts_in_words(self) -> str:
        count, shots = self.count, len(self.calls)
        before = f"After {counted(shots, 'shot')}" if shots else "Before the first shot"
        apart = ", with ships of one length told apart" if len(set(self.rules.fleet)) < len(self.rules.fleet) else ""
        if count.is_exact:
            verb = "is" if count.layouts == 1 else "are"
            return f"{before}, exactly {counted(int(count.layouts), 'layout')} {verb} possible{apart}."
        return (
            f"{before}, about {count.layouts:.3g} layouts are possible{apart} (standard error "
            f"{count.layouts_error:.1g}). Counting them is too much work, so all figures come from "
            f"{count.samples:,} samples."
        )

    def likeliest_in_words(self) -> str:
        squares = self.likeliest
        names = ", ".join(map(square_name, squares[:_MOST_NAMED]))
        if len(squares) > _MOST_NAMED:
            names += f" and {len(squares) - _MOST_NAMED} more"
        best = "the best chance of a hit" if self.count.is_exact else "the best chance of a hit in the samples"
        return f"If all are equally likely, {best} is {self.chance_in_words(squares[0])}, at {names}."


def percent(chance: float) -> str:
    """Only what is certain shows as certain.

    >>> [percent(chance) for chance in (0, 1e-5, 0.2136, 0.99999, 1)]
    ['0%', 'under 0.1%', '21.4%', 'over 99.9%', '100%']
    """
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def whole_percent(chance: float) -> str:
    """Writes a chance in up to three characters, for a square of a board."""
    return "<1" if 0 < chance < 0.01 else ">99" if 0.99 < chance < 1 else f"{100 * chance:.0f}"


def assess(rules: Rules, shots: Sequence[AnsweredShot], effort: float = 1.0, seed: int = 0) -> Outlook:
    """Raises Impossible unless the answers can all be true."""
    limit = shots_left(rules, ())
    game = tuple(shots[: _last_hit(rules, shots)][:limit])
    count = interruptibly(partial(counting.count, rules, game, effort, seed))
    if not count.layouts:
        if not (number := counting.first_impossible(rules, game, effort)):
            raise SettingError(
                f"The fleet {list(rules.fleet)} can't fit on a {rules.size} board with touching={rules.touching}. "
                "Use a larger board or a smaller fleet."
            )
        raise _impossible(rules, game[:number])
    if len(game) < len(shots):
        number = len(game) + 1
        if _last_hit(rules, game) is None:
            message = f"Shot {_named(rules, shots, number)} is past the limit of {counted(limit, 'shot')}."
            raise PastTheLimit(number, message)
        raise Impossible(number, f"Shot {_named(rules, shots, number)} comes after the whole fleet has sunk.")
    return Outlook(rules, game, count)


def shots_left(rules: Rules, shots: Sequence[AnsweredShot]) -> int:
    return (rules.shot_limit or rules.most_shots) - len(shots)


def _last_hit(rules: Rules, shots: Sequence[AnsweredShot]) -> int | None:
    """The number of the shot that ended the game, if one did."""
    hits = [number for number, (_, answer) in enumerate(shots, 1) if answer.hit]
    return hits[sum(rules.fleet) - 1] if len(hits) >= sum(rules.fleet) else None


def _impossible(rules: Rules, shots: Sequence[AnsweredShot]) -> Impossible:
    reason, earlier = explain(rules, shots)
    message = f"Shot {_named(rules, shots, len(shots))} can't be true. {reason}"
    named = [_named(rules, shots, number) for number in earlier]
    if len(named) > 1:
        message += f" It conflicts with shots {listed(named, most=_MOST_CONFLICTS_NAMED)}, taken together."
    elif named:
        message += f" It conflicts with shot {named[0]}."
    return Impossible(len(shots), message, earlier)


def _named(rules: Rules, shots: Sequence[AnsweredShot], number: int) -> str:
    square, answer = shots[number - 1]
    ship = "" if answer.ship is None else f" {sure_names(rules)[answer.ship]}"
    return f"{number} ({call_name(square)} {answer_text(rules, answer)}{ship})"
