"""How code that answers a request keeps in touch with the supervisor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sim.players.own.messages import Activity, Progress


class Link:
    """`tell` sends a message that needs no reply. `ask` sends one, and returns the reply."""

    def __init__(self, tell: Callable[[Progress], None], ask: Callable[[Any], Any]) -> None:
        self._tell, self.ask = tell, ask
        self.progress = Progress()

    def report(self, activity: Activity, game: int | None = None) -> None:
        self.progress = Progress(activity, game)
        self._tell(self.progress)

    @contextmanager
    def during(self, activity: Activity, game: int | None = None) -> Iterator[None]:
        """Reports an activity, and afterwards the one that it interrupted. The game stays, unless another is given."""
        before = self.progress
        self.report(activity, before.game if game is None else game)
        try:
            yield
        finally:
            self.report(*before)
