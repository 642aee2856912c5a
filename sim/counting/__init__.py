"""Counts the layouts that agree with a game's answers so far, and those of them that cover each square.

`options` puts the question as one of exact cover. `exact` answers it where that takes little enough work, and
`sampling` estimates the answer elsewhere. Ships of one length are told apart.

>>> from sim.rules import Answer
>>> found = count(Rules(rows=1, columns=5, fleet=(2,)), [((0, 1), Answer(hit=True, ship=0))])
>>> found.layouts, found.chances.tolist()
(2, [[0.5, 1.0, 0.5, 0.0, 0.0]])
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.counting.exact import count_exactly
from sim.counting.options import WORD, Options, list_options
from sim.counting.sampling import appeal_of, sample
from sim.errors import SettingError
from sim.rules import AnsweredShot, Rules

_MOST_WORK = 3e9  # A second or two, and many times what the classic fleet takes on 10x10.
_FEWEST_EFFECTIVE_SAMPLES = 200


@dataclass(frozen=True)
class Count:
    layouts: float
    """A whole number, if it is exact."""
    covering: np.ndarray
    """For each row and column, the layouts that put a ship there."""
    chance_errors: np.ndarray
    """Standard errors, like the next. They are zero for what is exact."""
    layouts_error: float = 0.0
    samples: int = 0

    @property
    def is_exact(self) -> bool:
        return not self.samples

    @property
    def chances(self) -> np.ndarray:
        return self.covering / self.layouts


def count(rules: Rules, shots: Sequence[AnsweredShot], effort: float = 1.0, seed: int = 0) -> Count:
    """Only a wasted shot may repeat a square. If the answers can't all be true, there are no layouts."""
    options, covers = list_options(rules, shots)
    if (by_option := count_exactly(options, _MOST_WORK * effort)) is None:
        return _estimate(rules, shots, options, covers, effort, seed)
    covering = (by_option @ covers).reshape(rules.rows, rules.columns)
    return Count(int(by_option[: options.first_word[1] * WORD].sum()), covering, np.zeros(covering.shape))


def first_impossible(rules: Rules, shots: Sequence[AnsweredShot], effort: float = 1.0) -> int:
    """Returns how many of these answers it takes to show that no layout agrees. It is 0 if the fleet can't fit."""

    def is_ruled_out(number: int) -> bool:
        exact = count_exactly(list_options(rules, shots[:number])[0], _MOST_WORK * effort)
        return exact is not None and not exact.any()

    return bisect_left(range(len(shots)), True, key=is_ruled_out)


def _estimate(
    rules: Rules, shots: Sequence[AnsweredShot], options: Options, covers: np.ndarray, effort: float, seed: int
) -> Count:
    hits = [row * rules.columns + column for (row, column), answer in shots if answer.hit]
    appeal = appeal_of(options, covers.sum(axis=1) > 0, covers[:, hits])
    samples, (total, squares), by_option = sample(options, appeal, effort, seed)
    if not total or total**2 / squares < _FEWEST_EFFECTIVE_SAMPLES:
        found = "too few of the samples" if total else "none of the samples"
        raise SettingError(
            f"There are too many cases to count, and {found} agree with the answers. "
            "Check the answers and the rules, or raise effort."
        )
    covering, covering_squares = (by_option @ covers).reshape(2, rules.rows, rules.columns)
    chances = np.minimum(covering / total, 1)
    errors = np.sqrt(np.maximum(covering_squares * (1 - 2 * chances) + chances**2 * squares, 0)) / total
    errors = np.maximum(errors, squares / total**2)  # What no sample showed may yet be possible.
    chances.flat[hits], errors.flat[hits] = 1, 0
    errors.flat[~covers.any(axis=0)] = 0
    layouts = total / samples
    return Count(layouts, chances * layouts, errors, np.sqrt(max(squares / samples - layouts**2, 0) / samples), samples)
