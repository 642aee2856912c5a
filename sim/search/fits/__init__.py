"""Fits weights. Each player that has some has a module here, whose `fit_NAME` returns the content of its file."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine.layouts import dealt, listed
from sim.rules import Rules

Mapper = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
"""Calls a module-level function on each tuple of arguments, anywhere, and gives the results in order."""


class Fitting(NamedTuple):
    """What a fit is asked for."""

    run: Mapper
    rules: Rules
    key: np.uint64
    effort: float = 1.0
    """Scales its games."""
    layouts: np.ndarray | None = None
    """A large sample from the placement to fit against, unless that is uniform."""
    rounds: Callable[[int], Iterable[int]] = range
    """Numbers so many rounds, and may show the user how many are done."""

    def draw(self, key: np.uint64, count: int) -> np.ndarray:
        """Returns layouts to practise on."""
        return (dealt(self.rules, uniform=True) if self.layouts is None else listed(self.layouts))(key, 0, count)
