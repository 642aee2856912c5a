"""A deliberately odd shooter, in plain Python."""

from typing import Any

import numpy as np

from sim.api import MISS


class Contrary:
    """Fires at the first open square, but from the other end of the board after an odd number of hits."""

    def choose(self, view: Any) -> tuple[int, int]:
        hits = sum(shot.answer != MISS for shot in view.history)
        return divmod(int(np.flatnonzero(view.action_mask)[-(hits % 2)]), view.rules.columns)
