"""How a user's code shows the process outside what it is doing, and that it is still getting on."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sim.compiling.instructions import publish
from sim.compiling.jit import kernel

STAGE, GAME, BEATS = range(3)
"""The places in a *pulse*, an array that both processes see."""
PULSE_SIZE = 3
IDLE, PREPARING, COMPILING, PLAYING = range(4)
NO_GAME = -1


def enter(pulse: np.ndarray, stage: int, game: int = NO_GAME) -> None:
    pulse[:] = stage, game, pulse[BEATS] + 1


@contextmanager
def compiling(pulse: np.ndarray) -> Iterator[None]:
    """Code is compiled when it is first called, which may be during a move, but that time is not the player's."""
    stage = pulse[STAGE]
    enter(pulse, COMPILING, pulse[GAME])
    try:
        yield
    finally:
        enter(pulse, stage, pulse[GAME])


def game_of(pulse: np.ndarray) -> int | None:
    return None if pulse[GAME] == NO_GAME else int(pulse[GAME])


@kernel
def beat(pulse: np.ndarray) -> None:
    publish(pulse, BEATS, pulse[BEATS] + 1)


@kernel
def note_game(pulse: np.ndarray, game: int) -> None:
    publish(pulse, GAME, game)
    beat(pulse)
