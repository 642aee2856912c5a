"""A person at the terminal, as a player."""

import re

from rich.console import Console

from pipeline.cli.terminal.asking import ask
from pipeline.cli.terminal.boards import CHANCE_LEGEND, board, chance_board, show_boards
from pipeline.cli.terminal.calling import calls_in, square_called
from pipeline.studies.advice.outlook import assess
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.errors import SettingError
from sim.game.player import ONE_SHOT, Player, Turn
from sim.rules import Answer, Layout, Position, Rules, Square


class Person(Player):
    """Plays one game. `rolled` is the fleet that they get at random, and `last` is that of their last game."""

    def __init__(self, console: Console, rules: Rules, rolled: Layout, last: Layout | None, *, salvo: bool) -> None:
        self._console, self._rules, self._salvo = console, rules, salvo
        self._layout, self._last = rolled, last
        self._fired: dict[Square, Answer] = {}
        self._suffered: dict[Square, Answer] = {}
        self._shots_left = rules.most_shots

    def place(self) -> Layout:
        last = self._last
        question = "by hand, at random, or the same again? [h/R/s]" if last else "by hand, or at random? [h/R]"
        while (reply := ask(f"Place your ships {question} ").lower()[:1]) not in ("h", "r", "", "s" if last else ""):
            self._console.print("Type h, r or s." if last else "Type h or r.")
        if reply == "s" and last:
            self._layout = last
        elif reply == "h":
            self._layout = _placed_by_hand(self._console, self._rules)
        return self._layout

    def shoot(self, turn: Turn = ONE_SHOT) -> Square:
        """A mistyped or repeated call costs no turn, unless the rules waste it."""
        if not (turn.fired and self._salvo):
            self._begin_turn()
        prompt = f"Your shot {turn.fired + 1} of {turn.size}: " if self._salvo else "Your shot: "
        while True:
            try:
                return square_called(self._rules, self._reply(prompt), self._fired)
            except SettingError as error:
                self._console.print(str(error))

    def volley(self, turn: Turn) -> list[Square]:
        """The squares may come on one line or on several. A line that is refused adds none of its squares."""
        self._begin_turn()
        called: list[Square] = []
        while len(called) < turn.size:
            if (reply := self._reply(f"Your volley, shot {len(called) + 1} of {turn.size}: ")).lower() == "undo":
                del called[-1:]
                continue
            try:
                called = self._with_calls(called, calls_in(reply), turn.size)
            except SettingError as error:
                self._console.print(f"{error} Nothing on that line was taken.")
        return called

    def _with_calls(self, called: list[Square], calls: list[str], size: int) -> list[Square]:
        if len(calls) > (room := size - len(called)):
            raise SettingError(f"This volley has room for {counted(room, 'more shot')}, and you called {len(calls)}.")
        for call in calls:
            called = [*called, square_called(self._rules, call, {*self._fired, *called})]
        return called

    def _begin_turn(self) -> None:
        self.show()
        if self._rules.may_stop_short:
            self._console.print(f"You have {counted(self._shots_left, 'shot')} left.")

    def _reply(self, prompt: str) -> str:
        """Neither a hint nor an empty line is a call."""
        while (reply := ask(prompt)).lower() in ("hint", ""):
            if reply:
                self._hint()
        return reply

    def hear(self, square: Square, answer: Answer) -> None:
        self._shots_left -= 1
        if not answer.wasted:
            self._fired[square] = answer

    def watch(self, square: Square, answer: Answer) -> None:
        if not answer.wasted:
            self._suffered[square] = answer

    def show(self, revealed: Layout = ()) -> None:
        """Draws both boards. Once the game is over, the other side's fleet is `revealed`."""
        shots = board(self._rules, self._fired, layout=revealed)
        fleet = board(self._rules, self._suffered, layout=self._layout)
        self._console.print()
        show_boards(self._console, [("Your shots", shots), ("Your fleet", fleet)])

    def _hint(self) -> None:
        with busy("Counting the layouts"):
            outlook = assess(self._rules, list(self._fired.items()))
        lines = chance_board(outlook), CHANCE_LEGEND, outlook.layouts_in_words(), outlook.likeliest_in_words()
        self._console.print(*lines, sep="\n")


def _placed_by_hand(console: Console, rules: Rules) -> Layout:
    placed: dict[int, Position] = {}
    while (ship := len(placed)) < len(rules.fleet):
        show_boards(console, [("Your fleet", board(rules, {}, layout=tuple(placed.values())))])
        reply = ask(f"{rules.ship_names[ship]}, length {rules.fleet[ship]}. Give its two ends, or undo: ")
        ends = re.findall(r"[A-Za-z]\s*-?\s*\d+", reply)
        try:
            if reply.lower() == "undo":
                placed.pop(ship - 1, None)
            elif len(ends) in (1, 2):
                position = Position.between(rules.parse_square(ends[0]), rules.parse_square(ends[-1]))
                rules.check_ship(ship, position, placed)
                placed[ship] = position
            else:
                console.print(
                    f"Give two squares, such as {str(next(rules.positions(rules.fleet[ship]))).replace('-', ' ')}."
                )
        except SettingError as error:
            console.print(str(error))
    return tuple(placed.values())
