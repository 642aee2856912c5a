"""Reads the squares that a program calls."""

from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from sim.errors import SettingError
from sim.players.programs import lines
from sim.rules import NOWHERE, Rules, Square, square_name


class BadReply(Exception):
    def __init__(self, what: str, remedy: str, *, is_in_step: bool) -> None:
        """`is_in_step` says whether the reply was a proper line, so that the program could go on to another game."""
        super().__init__(what, remedy)
        self.what, self.remedy, self.is_in_step = what, remedy, is_in_step


class Replies:
    """Under `bad_shots=wasted`, what is no square is read as NOWHERE. Otherwise it, or a repeat, is a BadReply."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._squares = rules, {square_name(square): square for square in rules.squares()}

    def shot(self, ask: Callable[[str], str], called: Collection[Square]) -> Square:
        return self._checked(self._read(ask(lines.SHOOT)), called)

    def volley(self, ask: Callable[[str], str], called: Collection[Square], size: int, seed: str) -> list[Square]:
        """A program that replies with one square knows only single shots, and is asked for each of the others.

        It has had no answer, so it may well name a square again. A random one is then fired at in its place.
        """
        reply = ask(lines.about_volley(size))
        if size > 1 and len(words := reply.split()) == size:
            squares: list[Square] = []
            for word in words:
                squares.append(self._checked(self._read(word), {*called, *squares}))
            return squares
        squares = [self._checked(self._read(reply), called)]
        while len(squares) < size:
            square = self._read(ask(lines.SHOOT))
            if square in squares and square != NOWHERE:
                unfired = [each for each in self._squares.values() if each not in called and each not in squares]
                square = Random(f"{seed} {len(called)} {len(squares)}").choice(unfired)
            squares.append(self._checked(square, called))
        return squares

    def _read(self, reply: str) -> Square:
        if square := self._squares.get(reply):
            return square
        with suppress(SettingError):
            return self._rules.parse_square(reply)
        return NOWHERE

    def _checked(self, square: Square, called: Collection[Square]) -> Square:
        if self._rules.wastes or not (square == NOWHERE or square in called):
            return square
        if square == NOWHERE:
            remedy = (
                f"Reply to `shoot N` with N squares, from A1 to {square_name(self._rules.squares()[-1])}. "
                "Print all else to standard error."
            )
            raise BadReply("gave a reply that is no square of the board", remedy, is_in_step=False)
        remedy = "It must keep clear of every square that an `answer` line has named in this game."
        raise BadReply(f"fired at {square_name(square)} a second time", remedy, is_in_step=True)
