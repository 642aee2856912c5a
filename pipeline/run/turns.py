"""What those who show a match need to know of its turns."""

from collections.abc import Iterator, Sequence

from sim.game.match import Match, Move, moves
from sim.game.player import Shooter, Turn


def moves_in_turns(match: Match, shooters: Sequence[Shooter]) -> Iterator[tuple[Turn, Move]]:
    """Plays a match, and yields each move with its turn as that stood before the move."""
    turn = match.turn
    for move in moves(match, shooters):
        yield turn, move
        turn = match.turn


def fires_again(match: Match, last: Move) -> bool:
    """Whether the last move's player now has a further shot or volley, and is not just going on with one."""
    if match.is_over or match.player != last.player:
        return False
    return not match.turn.fired or (match.turns.again and last.answer.hit and not match.turns.is_blind)
