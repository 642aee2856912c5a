"""Turns, and the one loop that plays a match.

>>> from sim.game.player import Recorded
>>> rules = Rules(rows=2, columns=3, fleet=(2, 1))
>>> match = Match(*(Fleet(rules, rules.parse_layout("A1-A2 B3")) for _ in range(2)), salvo=True)
>>> shooters = Recorded([(1, 2), (0, 0), (0, 1)]), Recorded([(1, 0)])
>>> [move.player for move in moves(match, shooters)], match.winner
([0, 0, 1, 0], 0)
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sim.errors import SettingError
from sim.game.player import ONE_SHOT, Player, Shooter, Turn
from sim.game.referee import Fleet
from sim.rules import Answer, Rules, Square


class Move(NamedTuple):
    player: int
    square: Square
    answer: Answer


class Match:
    """Players 0 and 1 take turns, and each fires at their own target. With one target, it is a solo game."""

    def __init__(self, *targets: Fleet, salvo: bool = False, first: int = 0) -> None:
        self.targets, self.salvo = targets, salvo
        self.player = first
        """The player whose turn it is."""
        self._fired = 0

    @classmethod
    def between(cls, rules: Rules, players: Sequence[Player], *, salvo: bool = False, first: int = 0) -> "Match":
        """Asks two players to place their fleets. Each one's fleet is the other's target."""
        fleets = [Fleet(rules, player.place()) for player in players]
        return cls(*reversed(fleets), salvo=salvo, first=first)

    @property
    def turn(self) -> Turn:
        """A turn is one shot or, in Salvo, one for each of the player's own ships that is afloat."""
        return Turn(self.targets[1 - self.player].ships_afloat, self._fired) if self.salvo else ONE_SHOT

    @property
    def winner(self) -> int | None:
        """The player who has sunk their whole target, if one has."""
        for player, target in enumerate(self.targets):
            if not target.ships_afloat:
                return player
        return None

    def fire(self, square: Square) -> Answer:
        """Takes a shot for the player whose turn it is. A shot that is refused costs no turn."""
        if self.winner is not None:
            raise SettingError("The game is over. Start another.")
        answer = self.targets[self.player].fire(square)
        self._fired += 1
        if self._fired == self.turn.size:
            self.player, self._fired = (self.player + 1) % len(self.targets), 0
        return answer


def moves(match: Match, shooters: Sequence[Shooter]) -> Iterator[Move]:
    """Plays a match, with a shooter for each target, and yields each move once it has been made."""
    while match.winner is None:
        player = match.player
        square = shooters[player].shoot(match.turn)
        answer = match.fire(square)
        for number, shooter in enumerate(shooters):
            if number == player:
                shooter.hear(square, answer)
            else:
                shooter.watch(square, answer)
        yield Move(player, square, answer)


def play(match: Match, shooters: Sequence[Shooter], most_moves: int | None = None) -> list[Move]:
    """Plays a match to its end, or for so many moves, and returns them."""
    return list(islice(moves(match, shooters), most_moves))
