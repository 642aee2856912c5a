"""What a user's strategy and a user's placement have in common, inside the host."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from sim.engine.past import PastGame
from sim.own_code import PAST
from sim.players.own.blame import blamed
from sim.players.own.link import Link
from sim.players.own.messages import Activity, Subject


class Hosted:
    """Each public method of a subclass answers the request of its name."""

    def __init__(self, subject: Subject, module: ModuleType, link: Link) -> None:
        self._code, self._rules, self._settings = subject.code, subject.rules, dict(subject.settings)
        self._module, self._link = module, link
        self._remembers = False

    def remembers(self) -> bool:
        return self._remembers

    def play_trial(self) -> None:
        """Runs the code once, to show what it imports and reads."""
        raise NotImplementedError

    def _settings_after(self, games: tuple[PastGame, ...]) -> Mapping[str, Any]:
        return {**self._settings, PAST: games} if self._remembers else self._settings

    @contextmanager
    def _playing(self, game: int | None) -> Iterator[None]:
        """Starts the clock for a move, and blames any failure on the game that was last reported."""
        with self._link.during(Activity.PLAYING, game), blamed(self._code, lambda: self._link.progress.game):
            yield
