"""A shooter of middling strength, in plain Python."""

from typing import Any

import numpy as np

from sim.api import MISS

_NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Middling:
    """Hunts at random on one colour, and after a hit tries all of its neighbours."""

    def choose(self, view: Any) -> tuple[int, int]:
        squares = [divmod(square, view.rules.columns) for square in np.flatnonzero(view.action_mask).tolist()]
        hits = [shot for shot in view.history if shot.answer != MISS]
        beside = {(hit.row + down, hit.column + across) for hit in hits for down, across in _NEIGHBOURS}
        options = [each for each in squares if each in beside] or [each for each in squares if sum(each) % 2] or squares
        return options[view.rng.integers(len(options))]
