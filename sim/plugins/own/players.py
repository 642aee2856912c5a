"""Stand-ins for a user's strategy and placement, which do all that ours do by asking the enclosure."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from sim.engine.game import Games
from sim.engine.past import Past
from sim.engine.series import Hunter
from sim.errors import PlayerError
from sim.own_code import OwnCode
from sim.plugins.own import scoring
from sim.plugins.own.dependencies import Expected, Found
from sim.plugins.own.enclosure import Enclosure
from sim.plugins.own.hosting import Batch, Hosted, HostedPlacement, HostedStrategy, Subject
from sim.plugins.own.replays import Replays
from sim.rules import Answer, Rules, Square

_AT_ONCE = 4096
_FEWEST_VETTED, _MOST_VETTED = 2, 64
_VETTING_SECONDS = 0.1


class _Own:
    _KIND: type[Hosted]
    _DICE: str

    def __init__(
        self, enclosure: Enclosure, code: OwnCode, rules: Rules, settings: Mapping[str, Any], expected: Expected | None
    ) -> None:
        self.name, self.rules, self._enclosure = code.name, rules, enclosure
        self._subject = Subject(self._KIND, code, rules, tuple(settings.items()), expected)
        self._replays = Replays(code.name, self._DICE)
        self._games, self._seconds = 0, 0.0

    @property
    def seconds_per_game(self) -> float:
        """So far."""
        return self._seconds / max(self._games, 1)

    @cached_property
    def remembers(self) -> bool:
        return self._enclosure.ask(self._subject, "remembers")

    def dependencies(self) -> Found:
        return self._enclosure.ask(self._subject, "dependencies")

    def _checked(self, request: Callable[[Subject, int], Batch], numbers: np.ndarray) -> Batch:
        batch = self._replays.checked(partial(request, self._subject), numbers)
        self._games, self._seconds = self._games + len(numbers), self._seconds + batch.seconds
        return batch

    def _vet(self, request: Callable[[Subject, int], Batch], seconds: float) -> None:
        """Plays for so long. Then this copy, which has played, must give the same games as one that is new."""
        deadline, games = time.monotonic() + seconds, _FEWEST_VETTED
        while games <= _AT_ONCE and time.monotonic() + games * self.seconds_per_game < deadline:
            self._checked(request, np.arange(games))
            games *= 4
        games = min(max(int(_VETTING_SECONDS / (self.seconds_per_game or 1)), _FEWEST_VETTED), _MOST_VETTED)
        new = replace(self._subject, code=replace(self._subject.code, copy=1))
        self._replays.compare(request(self._subject, games).rows, request(new, games), np.arange(games))


def _batches(games: int) -> Iterator[slice]:
    return (slice(start, min(start + _AT_ONCE, games)) for start in range(0, games, _AT_ONCE))


class OwnStrategy(_Own):
    _KIND, _DICE = HostedStrategy, "the view"

    @property
    def is_for_compiling(self) -> bool:
        return self._enclosure.ask(self._subject, "is_for_compiling")

    def play(
        self, layouts: np.ndarray, key: np.uint64, first: int = 0, *, calls: int = 0, sinkings: bool = False
    ) -> Games:
        return self._play(layouts, key, np.arange(first, first + len(layouts)), None, calls, sinkings)

    def hunter(self, series: int) -> Hunter:
        return partial(self._play, calls=self.rules.cells, sinkings=True)

    def _play(
        self, layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past | None, calls: int, sinkings: bool
    ) -> Games:
        layouts, limit, seconds = np.array(layouts, np.int16, order="C"), calls or self.rules.cells, 0.0
        shots, called = np.zeros(len(layouts), np.uint16), np.empty((len(layouts), calls), np.int16)
        sunk_at = np.zeros((len(layouts), len(self.rules.fleet) * sinkings), np.uint16)
        for some in _batches(len(layouts)):
            own, seen = layouts[some], past[some] if past and self.remembers else None
            batch = self._checked(partial(self._fire, own, np.uint64(key), numbers[some], limit, seen), numbers[some])
            if (game := scoring.score(self.rules, own, batch.rows, limit, shots[some], sunk_at[some])) is not None:
                raise PlayerError(
                    f"{self.name} tampered with game {numbers[some][game]}: its shots don't sink the fleet by the "
                    "rules. Read the view, and touch nothing else of the game's."
                )
            called[some], seconds = batch.rows[:, :calls], seconds + batch.seconds
        return Games(shots, called, sunk_at, int(numbers[0]) if len(numbers) else 0, seconds)

    def shooter(self, key: np.uint64, game: int = 0, past: Past | None = None) -> "_Shooter":
        return _Shooter(partial(self._enclosure.ask, self._subject), key, game, past if self.remembers else None)

    def learned(self, past: Past) -> None:
        """Only its own code knows."""

    def vet(self, sample: Callable[[int], np.ndarray], key: np.uint64, seconds: float = 0) -> None:
        """Refuses memory and dice. `sample` gives the first so many layouts."""

        def request(subject: Subject, games: int) -> Batch:
            return self._fire(sample(games), key, np.arange(games), self.rules.cells, None, subject, games)

        self._vet(request, seconds)

    def _fire(
        self,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        limit: int,
        past: Past | None,
        subject: Subject,
        games: int,
    ) -> Batch:
        return self._enclosure.ask(subject, "fire", layouts[:games], key, numbers[:games], limit, past and past[:games])


class _Shooter:
    def __init__(self, ask: Callable[..., Any], key: np.uint64, game: int, past: Past | None) -> None:
        self._ask, self._game = ask, (key, game, past)
        self._history: tuple[tuple[Square, Answer], ...] = ()

    def aim(self) -> Square:
        return self._ask("aim", *self._game, self._history)

    def hear(self, square: Square, answer: Answer) -> None:
        self._history += ((square, answer),)

    def heat(self) -> np.ndarray:
        return self._ask("heat", *self._game, self._history)


class OwnPlacement(_Own):
    """A `Sampler`."""

    _KIND, _DICE = HostedPlacement, "`rng`"

    def __call__(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        layouts = np.empty((games, len(self.rules.fleet)), np.int16)
        for some in _batches(games):
            start = int(first) + some.start
            layouts[some] = self._legal(partial(self._draw, key, start), np.arange(start, int(first) + some.stop))
        return layouts

    def hide(self, key: np.uint64, numbers: np.ndarray, past: Past) -> np.ndarray:
        """A `Hider`."""

        def request(subject: Subject, games: int) -> Batch:
            return self._enclosure.ask(subject, "hide", key, numbers[:games], past[:games])

        return self._legal(request, numbers)

    def _legal(self, request: Callable[[Subject, int], Batch], numbers: np.ndarray) -> np.ndarray:
        rows = self._checked(request, numbers).rows
        if (game := scoring.first_illegal(self.rules, rows, len(numbers))) is not None:
            raise PlayerError(f"{self.name} gave an illegal layout in game {numbers[game]}.")
        return rows

    def vet(self, key: np.uint64, seconds: float = 0) -> None:
        """Refuses memory and dice."""
        self._vet(partial(self._draw, key, 0), seconds)

    def _draw(self, key: np.uint64, first: int, subject: Subject, games: int) -> Batch:
        return self._enclosure.ask(subject, "draw", key, first, games)
