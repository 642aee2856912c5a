"""How long work takes, and so how much of it to put in a task."""

from collections.abc import Callable, Mapping

_SURPRISE = 4
_SHORTEST_TASK, _LONGEST_TASK = 1.0, 20.0
_TASKS_A_SECOND = 250
"""What a driver takes in its stride."""
_TASKS_LEFT_FOR_A_CORE = 3


class Pace:
    """Learns the seconds that a game, or a study, of each kind takes, from the tasks that finish."""

    def __init__(self, cores: Callable[[], int], guesses: Mapping[object, float] | None = None) -> None:
        self._cores, self._guesses = cores, guesses or {}
        self._totals: dict[object, tuple[float, float]] = {}

    def cost(self, kind: object) -> float | None:
        done, seconds = self._totals.get(kind, (0, 0))
        return seconds / done if done else self._guesses.get(kind)

    def note(self, kind: object, done: int, seconds: float) -> None:
        # Each core has a say in the estimate, so that a few slow ones don't sway it.
        kept = 1 - 1 / max(self._cores(), 2)
        if _SURPRISE * seconds < done * (self.cost(kind) or 0):  # The tasks before were compiling.
            kept = 0
        done_before, seconds_before = self._totals.get(kind, (0, 0))
        self._totals[kind] = kept * done_before + done, kept * seconds_before + max(seconds, 1e-6)


def task_seconds(cores: int, seconds_left: float, *, stores_as_it_goes: bool) -> float:
    """Long tasks spare the driver. Short ones let all cores finish together, and lose little when a run is stopped.

    >>> [task_seconds(2, left, stores_as_it_goes=True) for left in (3, 24, 600)]
    [1.0, 4.0, 20.0]
    >>> [task_seconds(cores, 1e6, stores_as_it_goes=False) for cores in (2, 1000)]
    [1.0, 4.0]
    """
    easy = min(max(cores / _TASKS_A_SECOND, _SHORTEST_TASK), _LONGEST_TASK)
    share = seconds_left / (_TASKS_LEFT_FOR_A_CORE * max(cores, 1))
    # Near the end tasks shrink, but never so far that the driver can't keep up.
    least = max(min(easy / 2, seconds_left / _TASKS_A_SECOND), _SHORTEST_TASK)
    return max(min(share, _LONGEST_TASK if stores_as_it_goes else easy), least)
