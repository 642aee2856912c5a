"""A *session* is a match against a strategy, or a game at a real board with its advice.

Its record holds both fleets and every shot, so it opens whatever becomes of the strategy that played.
"""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from pipeline.studies.advice.conflicts import sure_names
from sim.rules import AnsweredShot, Rules

FORMAT = 1
Side = Literal["yours", "theirs"]
SIDES: tuple[Side, Side] = ("yours", "theirs")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Game(BaseModel):
    model_config = ConfigDict(frozen=True)

    fleets: dict[Side, str] = {}
    """None are known at a real board."""
    by_hand: bool | None = None
    """Whether the person placed every ship of their fleet, and rolled none. Without it, that is not known."""
    shots: dict[Side, tuple[AnsweredShot, ...]] = {"yours": (), "theirs": ()}
    """By who fired them."""
    winner: Side | None = None
    ended: str | None = None

    def with_shots(self, side: Side, shots: tuple[AnsweredShot, ...], *, is_over: bool) -> "Game":
        ending = {"winner": side if is_over else None, "ended": now() if is_over else None}
        return self.model_copy(update={"shots": self.shots | {side: shots}, **ending})


class Session(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    id: str
    kind: Literal["match", "advice"]
    began: str
    player: str
    strategy: str
    exponent: str | None
    rules_name: str
    rules: Rules
    seed: int
    """The hidden fleets follow from it, so no page is told it."""
    placement: str = "random"
    salvo: bool = False
    length: int = 1
    games: tuple[Game, ...] = ()
    step: int = 0
    """Counts the changes. A request says which it follows, so that one which is repeated or stale changes nothing."""

    @property
    def shooter(self) -> str:
        return f"{self.strategy} (exponent {self.exponent})" if self.exponent else self.strategy

    @property
    def ship_names(self) -> tuple[str, ...]:
        return sure_names(self.rules) if self.kind == "advice" else self.rules.ship_names

    @property
    def finished(self) -> tuple[Game, ...]:
        return tuple(game for game in self.games if game.winner)

    @property
    def in_play(self) -> Game | None:
        return self.games[-1] if self.games and not self.games[-1].winner else None

    def with_game(self, game: Game, *, is_new: bool = False) -> "Session":
        earlier = self.games if is_new else self.games[:-1]
        return self.model_copy(update={"games": (*earlier, game), "step": self.step + 1})
