"""Advice at a real board, a shot or a blind volley at a time."""

from typing import NamedTuple

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, ask, new_console
from pipeline.cli.terminal.boards import CHANCE_LEGEND, chance_board
from pipeline.cli.terminal.saving import Saver
from pipeline.config.reader.shots import call_name, fleet_in_words, parse_shot, spoken
from pipeline.config.request import Request
from pipeline.run.trial import vet
from pipeline.studies.advice.aims import next_turn, turn_in_words
from pipeline.studies.advice.grades import BLIND_CAUTION
from pipeline.studies.advice.outlook import Impossible, Outlook, assess
from pipeline.support.activity import busy
from pipeline.support.messages import counted, listed
from sim.errors import SettingError
from sim.rules import MAX_SHIPS, NOWHERE, AnsweredShot, Square, square_name

_ANSWERS = {
    "named": "miss, hit SHIP or sunk SHIP",
    "sunk": "miss, hit or sunk SHIP",
    "silent": "miss or hit",
    "shown": "miss, hit, or sunk with the ship's two ends, as in sunk A1-A3",
    "unnamed": "miss, hit or sunk",
}


def converse(request: Request, cell: Cell, volley: int | None) -> None:
    """`volley` is the size of a blind volley, if shots are called in those."""
    vet([cell])
    saver = Saver(request, cell)
    game = _Conversation(cell, request.settings.effort, saver, volley)
    game.introduce()
    try:
        while not game.now.is_over:
            game.step()
        if game.now.is_sunk:
            game.console.print(f"The fleet is sunk, in {counted(len(game.now.calls), 'shot')}.")
        else:
            game.console.print(game.now.shots_left_in_words())
    except Quit:
        game.console.print()
    finally:
        saver.finish()
    if volley and game.now.calls:
        game.console.print(BLIND_CAUTION)


class _Moment(NamedTuple):
    outlook: Outlook
    waiting: tuple[Square, ...] = ()
    """The squares of this turn that have been suggested, and not answered yet."""
    answered: int = 0
    """How many shots of this turn have been answered."""


class _Conversation:
    def __init__(self, cell: Cell, effort: float, saver: Saver, volley: int | None) -> None:
        self._cell, self._effort, self._saver, self.console = cell, effort, saver, new_console()
        self._volley, self._history = volley, [_Moment(self._assessed(()))]

    @property
    def now(self) -> Outlook:
        return self._history[-1].outlook

    def _assessed(self, shots: tuple[AnsweredShot, ...]) -> Outlook:
        with busy("Counting the layouts"):
            return assess(self._cell.rules, shots, self._effort, self._cell.seed)

    def introduce(self) -> None:
        rules, say = self._cell.rules, self.console.print
        if self._volley:
            say(f"Call the whole volley. Then type the answer for each square in [ ]: {_ANSWERS[rules.feedback]}.")
            say("When the number of shots in your turn changes, type it before any answer, as in volley 3.")
        else:
            say(f"Call the square in [ ] and type the answer: {_ANSWERS[rules.feedback]}.")
        say("If you call another, type that square first. You can also type undo or quit.")
        if rules.feedback != "silent":
            say(f"Ships: {fleet_in_words(rules)}.")
        say(CHANCE_LEGEND)

    def step(self) -> None:
        """Adds a shot, takes one back, or changes the size of the volley."""
        say = self.console.print
        if self._history[-1].answered:
            say(f"Still to be answered: {listed(map(call_name, self._history[-1].waiting))}.")
        else:
            self._suggest()
        aim = self._history[-1].waiting[0]
        while True:
            reply = ask(f"Shot {len(self.now.calls) + 1} [{call_name(aim)}]: ")
            try:
                if self._volley and reply.lower().startswith("volley"):
                    return say(self._resize(reply[len("volley") :].strip(" =")))
                done = self._undo() if reply.lower() in ("u", "undo") else self._hear(reply, aim)
            except Impossible as error:
                say(f"{error} Type it again, or undo an earlier one.")
            except SettingError as error:
                say(str(error))
            else:
                self._saver.save({"shots.csv": self.now.calls})
                return say(done)

    def _suggest(self) -> None:
        """Begins a turn."""
        now = self.now
        aims = next_turn(self._cell, now, self._volley)
        self._history[-1] = _Moment(now, tuple(aims))
        lines = [now.layouts_in_words(), now.shots_left_in_words(), now.likeliest_in_words()]
        lines += turn_in_words(now, self._cell.strategy.name, aims)
        self.console.print("", chance_board(now, aims[0]), *filter(None, lines), sep="\n")

    def _resize(self, size: str) -> str:
        if self._history[-1].answered:
            raise SettingError("Part of this volley has been answered. Answer the rest, or undo those answers first.")
        if size not in map(str, range(1, MAX_SHIPS + 1)):
            raise SettingError(f"Give a number of shots from 1 to {MAX_SHIPS}, as in volley 3.")
        self._volley = int(size)
        return f"From now on, a volley has {counted(self._volley, 'shot')}."

    def _hear(self, reply: str, aim: Square) -> str:
        """A square that was not suggested takes the place of the aim."""
        rules, (now, waiting, answered) = self._cell.rules, self._history[-1]
        square, answer = shot = parse_shot(reply, rules, now.calls, None if aim == NOWHERE else aim)
        at = waiting.index(square) if square in waiting else 0
        waiting = waiting[:at] + waiting[at + 1 :]
        self._history.append(_Moment(self._assessed((*now.calls, shot)), waiting, answered + 1 if waiting else 0))
        length = 0 if answer.ship is None else rules.fleet[answer.ship]
        if rules.feedback in ("sunk", "shown") and rules.fleet.count(length) > 1:  # Its name may be our guess.
            where = f" It lay at {answer.wreck}." if answer.wreck else ""
            return f"{square_name(square)}: Hit. A ship of length {length} is sunk!{where}"
        return f"{call_name(square)}: {spoken(rules, answer)}"

    def _undo(self) -> str:
        if not self.now.calls:
            raise SettingError("There is no shot to take back.")
        return f"Took back {call_name(self._history.pop().outlook.calls[-1][0])}."
