"""The stand-in for a user's placement."""

from functools import cached_property

import numpy as np

from sim.engine.layouts import Dealing
from sim.engine.past import Past
from sim.errors import PlayerError
from sim.fast.legal_layouts import first_illegal
from sim.players.own.messages import Subject
from sim.players.own.stand_in import StandIn, batches


class OwnPlacement(StandIn):
    """It is a `Sampler`, and its method `hide` is a `Hider`."""

    def __call__(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        numbers, layouts = np.arange(first, first + games), np.empty((games, len(self.rules.fleet)), np.int16)
        for rows in batches(games):
            layouts[rows] = self.hide(key, numbers[rows], None)
        return layouts

    @cached_property
    def dealings(self) -> tuple[Dealing, ...]:
        return self._ask(self._subject, "dealings")

    def hide(self, key: np.uint64, numbers: np.ndarray, past: Past | None) -> np.ndarray:
        def first_layouts(games: int) -> np.ndarray:
            return self._layouts(self._subject, key, numbers[:games], past and past[:games])

        layouts = first_layouts(len(numbers))
        self._replays.check(layouts, first_layouts, numbers)
        return layouts

    def vet(self, key: np.uint64, seconds: float, *, in_series: bool) -> None:
        """Raises PlayerError if its layouts depend on anything but their game's number, even in a series."""
        self._vet(lambda subject, games: self._layouts(subject, key, np.arange(games), None), seconds)

    def _layouts(self, subject: Subject, key: np.uint64, numbers: np.ndarray, past: Past | None) -> np.ndarray:
        layouts, effort = self._ask(subject, "place", key, numbers, past)
        self._count(len(numbers), effort)
        if (row := first_illegal(self.rules, layouts, len(numbers))) is not None:
            raise PlayerError(f"{self.name} gave an illegal layout in game {numbers[row]}.")
        return layouts
