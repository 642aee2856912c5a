"""A *session* is a match against a strategy, or a game at a real board with its advice.

Its record holds both fleets and every shot, so it opens whatever becomes of the strategy that played.
"""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_serializer

from pipeline.browser.changes import NO_CHANGES, RuleChanges
from pipeline.studies.advice.conflicts import sure_names
from sim.rules import AnsweredShot, Rules, Turns

FORMAT = 1
Side = Literal["yours", "theirs"]
Salvo = Literal[False, True, "blind"]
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
    """By who fired them. A wasted shot is at NOWHERE."""
    winner: Side | None = None
    ended: str | None = None
    """A game that has ended with no winner is a draw."""

    @field_serializer("shots")
    def _briefly(self, shots: dict[Side, tuple[AnsweredShot, ...]]) -> dict[Side, Any]:
        """Most answers need only their first three fields."""
        return {
            side: [(square, tuple(answer) if answer.wreck or answer.wasted else answer[:3]) for square, answer in own]
            for side, own in shots.items()
        }

    def log(self, side: Side) -> tuple[AnsweredShot, ...]:
        """Returns a side's shots without the wasted ones."""
        return tuple((square, answer) for square, answer in self.shots[side] if not answer.wasted)

    def with_shots(
        self, side: Side, shots: tuple[AnsweredShot, ...], *, is_over: bool, is_drawn: bool = False
    ) -> "Game":
        ending = {"winner": side if is_over and not is_drawn else None, "ended": now() if is_over else None}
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
    changes: RuleChanges = NO_CHANGES
    """What the person changed about the named rule set. `rules` has the outcome."""
    seed: int
    """The hidden fleets follow from it, so no page is told it."""
    placement: str = "random"
    salvo: Salvo = False
    again: bool = False
    length: int = 1
    games: tuple[Game, ...] = ()
    step: int = 0
    """Counts the changes. A request says which it follows, so that one which is repeated or stale changes nothing."""

    @field_serializer("rules")
    def _without_defaults(self, rules: Rules) -> dict[str, object]:
        return rules.identity

    @property
    def turns(self) -> Turns:
        return Turns(self.salvo, self.again)

    @property
    def shooter(self) -> str:
        return f"{self.strategy} (exponent {self.exponent})" if self.exponent else self.strategy

    @property
    def ship_names(self) -> tuple[str, ...]:
        return sure_names(self.rules) if self.kind == "advice" else self.rules.ship_names

    @property
    def finished(self) -> tuple[Game, ...]:
        return tuple(game for game in self.games if game.ended)

    @property
    def in_play(self) -> Game | None:
        return self.games[-1] if self.games and not self.games[-1].ended else None

    def with_game(self, game: Game, *, is_new: bool = False) -> "Session":
        earlier = self.games if is_new else self.games[:-1]
        return self.model_copy(update={"games": (*earlier, game), "step": self.step + 1})
