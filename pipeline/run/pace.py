"""How long work takes, and so how much of it to put in a task."""

_SHORT_SECONDS = 0.25
_SHORTEST_TASK, _LONGEST_TASK = 1.0, 8.0
_TASKS_A_SECOND = 250
"""What a driver takes in its stride."""
_TASKS_LEFT_FOR_A_CORE = 3


class Pace:
    """Learns the seconds that a game, or a study, of each kind takes, from the tasks that finish."""

    def __init__(self) -> None:
        self._costs: dict[object, float] = {}

    def cost(self, kind: object) -> float | None:
        return self._costs.get(kind)

    def note(self, kind: object, done: int, seconds: float) -> None:
        cost = max(seconds, 1e-6) / done
        known = self._costs.get(kind, cost)
        # A short task is mostly overhead, so it may lower the estimate but not raise it.
        self._costs[kind] = (cost + known) / 2 if seconds > _SHORT_SECONDS else min(cost, known)


def task_seconds(cores: int, seconds_left: float, *, stores_as_it_goes: bool) -> float:
    """Long tasks spare the driver. Short ones let all cores finish together, and lose little when a run is stopped.

    >>> [task_seconds(2, left, stores_as_it_goes=True) for left in (3, 24, 600)]
    [1.0, 4.0, 8.0]
    >>> [task_seconds(cores, 1e6, stores_as_it_goes=False) for cores in (2, 1000)]
    [1.0, 4.0]
    """
    easy = min(max(cores / _TASKS_A_SECOND, _SHORTEST_TASK), _LONGEST_TASK)
    share = seconds_left / (_TASKS_LEFT_FOR_A_CORE * max(cores, 1))
    return max(min(share, _LONGEST_TASK if stores_as_it_goes else easy), easy / 2, _SHORTEST_TASK)
