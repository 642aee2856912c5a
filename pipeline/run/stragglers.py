"""Notices tasks that are overdue, so that another worker can run them too. A task gives the same result anywhere."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
_GRACE_SECONDS = 2.0
_UNKNOWN_SECONDS = 10.0
_SECONDS_BETWEEN_LOOKS = 0.25


@dataclass
class _Flight:
    sent_at: float
    allowed: float
    copies: int = 1


class Stragglers(Generic[T]):
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._flights: dict[T, _Flight] = {}
        self._copies = 0
        self._looked_at, self._heard_at = -math.inf, clock() + _UNKNOWN_SECONDS  # Workers take a while to start.
        self._served_up_to = -math.inf
        """When the latest of the finished tasks was sent."""

    def sent(self, task: T, seconds: float | None) -> None:
        """`seconds` is how long it should take, if that is known."""
        self._flights[task] = _Flight(self._clock(), 2 * (seconds or _UNKNOWN_SECONDS) + _GRACE_SECONDS)
        self._copies += 1

    def finished(self, task: T) -> bool:
        """Whether other copies of it may still be running."""
        if not (flight := self._flights.pop(task, None)):
            return False
        self._copies, self._heard_at = self._copies - flight.copies, self._clock()
        if flight.copies == 1:
            self._served_up_to = max(self._served_up_to, flight.sent_at)
        return flight.copies > 1

    def overdue(self, cores: int) -> list[T]:
        """The tasks to send again now.

        While every core has work, a task may just be waiting its turn, so it is late only by as much as others have
        overtaken it. Once cores are idle, it is late by the clock. So it is while nothing at all comes back.
        Each further copy waits twice as long as the one before.
        """
        if (now := self._clock()) < self._looked_at + _SECONDS_BETWEEN_LOOKS or not cores:
            return []
        self._looked_at, late = now, []
        for task, flight in self._flights.items():
            waited = (now if self._copies < cores else self._served_up_to) - flight.sent_at
            waited = max(waited, now - max(self._heard_at, flight.sent_at))
            if waited > flight.allowed:
                flight.sent_at, flight.allowed, flight.copies = now, 2 * flight.allowed, flight.copies + 1
                self._copies += 1
                late.append(task)
        return late
