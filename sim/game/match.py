"""Turns, and the one loop that plays a match.

>>> from sim.game.player import Recorded
>>> rules = Rules(rows=2, columns=3, fleet=(2, 1))
>>> match = Match(*(Fleet(rules, rules.parse_layout("A1-A2 B3")) for _ in range(2)), turns=Turns(salvo=True))
>>> shooters = Recorded([(1, 2), (0, 0), (0, 1)]), Recorded([(1, 0)])
>>> [move.player for move in moves(match, shooters)], match.winner
([0, 0, 1, 0], 0)
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sim.errors import SettingError
from sim.game.player import ONE_SHOT, Player, Shooter, Start, Turn
from sim.game.referee import Fleet
from sim.rules import CLASSIC_TURNS, Answer, Rules, Square, Turns


class Move(NamedTuple):
    player: int
    square: Square
    answer: Answer


class Match:
    """Players 0 and 1 take turns, and each fires at their own target. With one target, it is a solo game."""

    def __init__(self, *targets: Fleet, turns: Turns = CLASSIC_TURNS, first: int = 0, volley: int = 1) -> None:
        """`volley` is the size of each turn of a solo game."""
        self.targets, self.turns, self.first = targets, turns, first
        self.winner = next((player for player, target in enumerate(targets) if not target.ships_afloat), None)
        """The player who has sunk their whole target, if one has."""
        self.called: list[Square] = []
        """The squares of a blind volley that have been called, and are still to be answered."""
        self._sizes = [volley] if len(targets) == 1 else [target.ships_afloat for target in reversed(targets)]
        self._begin_turn(first)

    @classmethod
    def between(
        cls, rules: Rules, players: Sequence[Player], *, turns: Turns = CLASSIC_TURNS, first: int = 0
    ) -> "Match":
        """Asks two players to place their fleets. Each one's fleet is the other's target."""
        fleets = [Fleet(rules, player.place()) for player in players]
        return cls(*reversed(fleets), turns=turns, first=first)

    def alone(self, player: int) -> "Match":
        """Returns the solo game in which a player goes on after a duel. Blind volleys keep their last size."""
        if not self.turns.is_blind:
            return Match(self.targets[player])
        return Match(self.targets[player], turns=self.turns, volley=self._sizes[player])

    def _begin_turn(self, player: int) -> None:
        """A turn is one shot or, in Salvo, one for each of the player's own ships that is afloat."""
        if not self.targets[player].shots_left:
            player = (player + 1) % len(self.targets)
        self.player = player
        """The player whose turn it is."""
        self.is_over = self.winner is not None or not self.targets[player].shots_left
        """If it is over and nobody has won, then all the shots are spent, and it is a draw."""
        if len(self.targets) > 1 and not self.is_over:
            self._sizes[player] = self.targets[1 - player].ships_afloat if self.turns.salvo else 1
        self._begin_volley(self._sizes[player])

    def _begin_volley(self, size: int) -> None:
        self._size, self._fired, self._earned = min(size, self.targets[self.player].largest_volley), 0, 0

    @property
    def turn(self) -> Turn:
        return Turn(self._size, self._fired, self.turns.is_blind) if any(self.turns) else ONE_SHOT

    def call(self, squares: Sequence[Square]) -> None:
        """Takes a whole blind volley, which `fire` then answers square by square."""
        if len(squares) != (left := self._size - self._fired):
            raise SettingError(f"This volley has {left} shots, and {len(squares)} squares were called.")
        self.called = list(squares)

    def fire(self, square: Square) -> Answer:
        """Takes a shot for the player whose turn it is. A shot that is refused costs no turn."""
        if self.is_over:
            raise SettingError("The game is over. Start another.")
        target = self.targets[self.player]
        answer = target.fire(square)
        del self.called[:1]
        self._fired += 1
        if answer.hit and self.turns.again:
            # A hit earns a shot at once or, if the volley was blind, a shot in a further volley.
            self._earned += self.turns.is_blind
            self._size += not self.turns.is_blind
        if not target.ships_afloat:
            self.winner, self.is_over, self.called = self.player, True, []
        elif self._fired == self._size and self._earned and target.shots_left:
            self._begin_volley(self._earned)
        elif self._fired == self._size or not target.shots_left:
            self._begin_turn((self.player + 1) % len(self.targets))
        return answer


def moves(match: Match, shooters: Sequence[Shooter]) -> Iterator[Move]:
    """Plays a match, with a shooter for each target, and yields each move once it has been made."""
    if len(shooters) > 1 and not any(target.calls for target in match.targets):
        for player, shooter in enumerate(shooters):
            shooter.meet(Start(match.targets[1 - player].layout, player == match.first, match.turns))
    while not match.is_over:
        player, turn = match.player, match.turn
        if turn.is_blind and not match.called:
            match.call(shooters[player].volley(turn))
        square = match.called[0] if turn.is_blind else shooters[player].shoot(turn)
        answer = match.fire(square)
        shooters[player].hear(square, answer)
        if len(shooters) > 1:
            shooters[1 - player].watch(square, answer)
        yield Move(player, square, answer)


def play(match: Match, shooters: Sequence[Shooter], most_moves: int | None = None) -> list[Move]:
    """Plays a match to its end, or for so many moves, and returns them."""
    return list(islice(moves(match, shooters), most_moves))
