"""How much work to put in a task, so that it takes about a second."""

_TASK_SECONDS = 1.0


class Pace:
    """Learns a rate for each kind of work from the tasks that finish."""

    def __init__(self, at_first: int) -> None:
        self._at_first = at_first
        self._rates: dict[object, float] = {}

    def for_a_task(self, kind: object) -> int:
        rate = self._rates.get(kind)
        return max(round(rate * _TASK_SECONDS), 1) if rate else self._at_first

    def note(self, kind: object, done: int, seconds: float) -> None:
        # A short task is mostly overhead, so it may raise the estimate but not lower it.
        rate = done / seconds
        self._rates[kind] = rate if seconds > _TASK_SECONDS / 4 else max(rate, self._rates.get(kind, 0))
