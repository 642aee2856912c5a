"""Seeds the random generators that any code can reach: those of Python, NumPy and PyTorch, and Numba's copies."""

import random
import sys
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.rng import game_key

times_seeded = 0
"""A game that was put aside can go on only while this has not changed."""


def seed(key: np.uint64, game: int) -> None:
    """Gives each generator a seed of its own, for one game of a stream."""
    global times_seeded
    times_seeded += 1
    for_python, for_numpy, for_torch = _seed_compiled(np.uint64(key), game)
    random.seed(int(for_python))
    np.random.seed(for_numpy % 2**32)
    if torch := _torch():
        torch.manual_seed(for_torch)


def draw() -> list[float]:
    """Draws a number from each generator. After the same seed, the numbers show whether anything else has drawn."""
    numbers = [random.random(), np.random.random(), *_draw_compiled()]
    if torch := _torch():
        numbers.append(torch.rand(1).item())
    return numbers


def _torch() -> Any:
    """Returns PyTorch, if the user's code has imported it."""
    torch = sys.modules.get("torch")
    return torch if hasattr(torch, "manual_seed") else None


@kernel
def _seed_compiled(key: np.uint64, game: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Seeds the two generators that compiled code has, and returns three more seeds."""
    own = ~game_key(key, game)  # The view's random numbers come from the game's key itself.
    random.seed(np.uint32(game_key(own, 1)))  # type: ignore[arg-type]
    np.random.seed(np.uint32(game_key(own, 2)))
    return game_key(own, 3), game_key(own, 4), game_key(own, 5)


@kernel
def _draw_compiled() -> tuple[float, float]:
    return random.random(), np.random.random()
