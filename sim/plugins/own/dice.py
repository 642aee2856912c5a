"""The generators that any code can reach, and that a game therefore can't be replayed from."""

import random
import sys

import numpy as np

from sim.compiling.internals import compiled_dice


def dice_states() -> dict[str, object]:
    """By the name that users know each by."""
    compiled, numpy = compiled_dice(), np.random.get_state(legacy=False)["state"]
    states: dict[str, object] = {
        "np.random": (compiled["np.random"], [np.asarray(each).tobytes() for each in numpy.values()]),
        "random": (compiled["random"], random.getstate()),
    }
    if hasattr(torch := sys.modules.get("torch"), "get_rng_state"):
        states["torch"] = torch.get_rng_state().numpy().tobytes()  # type: ignore[union-attr]
    return states
