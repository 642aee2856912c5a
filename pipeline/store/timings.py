"""How long strategies took over their moves, added up as games are stored."""

from typing import NamedTuple


class Timing(NamedTuple):
    """How long a strategy took over some moves."""

    seconds: float = 0.0
    moves: int = 0

    def plus(self, other: "Timing") -> "Timing":
        return Timing(self.seconds + other.seconds, self.moves + other.moves)


Timings = tuple[Timing, ...]
"""One for each side of a job, or none at all."""


def added(timings: Timings, more: Timings) -> Timings:
    return tuple(map(Timing.plus, timings, more)) if timings and more else timings or more
