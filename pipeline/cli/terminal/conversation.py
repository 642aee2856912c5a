"""Advice at a real board, a shot at a time."""

from pipeline.cells import Cell
from pipeline.cli.terminal.asking import Quit, ask, new_console
from pipeline.cli.terminal.boards import CHANCE_LEGEND, chance_board
from pipeline.cli.terminal.saving import Saver
from pipeline.config.reader.shots import fleet_in_words, parse_shot, spoken
from pipeline.config.request import Request
from pipeline.run.trial import vet
from pipeline.studies.advice.outlook import Impossible, Outlook, assess, next_shot
from pipeline.support.activity import busy
from pipeline.support.messages import counted
from sim.errors import SettingError
from sim.rules import AnsweredShot, Square, square_name

_ANSWERS = {"named": "miss, hit SHIP or sunk SHIP", "sunk": "miss, hit or sunk SHIP", "silent": "miss or hit"}


def converse(request: Request, cell: Cell) -> None:
    vet([cell])
    saver = Saver(request, cell)
    game = _Conversation(cell, request.settings.effort, saver)
    game.introduce()
    try:
        while not game.now.is_over:
            game.turn()
        game.console.print(f"The fleet is sunk, in {counted(len(game.now.shots), 'shot')}.")
    except Quit:
        game.console.print()
    finally:
        saver.finish()


class _Conversation:
    def __init__(self, cell: Cell, effort: float, saver: Saver) -> None:
        self._cell, self._effort, self._saver, self.console = cell, effort, saver, new_console()
        self._history = [self._assessed(())]

    @property
    def now(self) -> Outlook:
        return self._history[-1]

    def _assessed(self, shots: tuple[AnsweredShot, ...]) -> Outlook:
        with busy("Counting the layouts"):
            return assess(self._cell.rules, shots, self._effort, self._cell.seed)

    def introduce(self) -> None:
        rules, say = self._cell.rules, self.console.print
        say(f"Call the square in [ ] and type the answer: {_ANSWERS[rules.feedback]}.")
        say("If you call another, type that square first. You can also type undo or quit.")
        if rules.feedback != "silent":
            say(f"Ships: {fleet_in_words(rules)}.")
        say(CHANCE_LEGEND)

    def turn(self) -> None:
        """Adds a shot, or takes one back."""
        now, say = self.now, self.console.print
        aim = next_shot(self._cell, now.shots)
        say("", chance_board(now, aim), now.layouts_in_words(), now.likeliest_in_words(), sep="\n")
        say(now.aim_in_words(self._cell.strategy.name, aim))
        if why := now.why_not_likeliest(self._cell.strategy.name, aim):
            say(why)
        while True:
            reply = ask(f"Shot {len(now.shots) + 1} [{square_name(aim)}]: ")
            try:
                done = self._undo() if reply.lower() in ("u", "undo") else self._hear(reply, aim)
            except Impossible as error:
                say(f"{error} Type it again, or undo an earlier one.")
            except SettingError as error:
                say(str(error))
            else:
                self._saver.save({"shots.csv": self.now.shots})
                return say(done)

    def _hear(self, reply: str, aim: Square) -> str:
        square, answer = shot = parse_shot(reply, self._cell.rules, self.now.shots, aim)
        self._history.append(self._assessed((*self.now.shots, shot)))
        rules, length = self._cell.rules, 0 if answer.ship is None else self._cell.rules.fleet[answer.ship]
        if rules.feedback == "sunk" and rules.fleet.count(length) > 1:  # Its name may be our guess.
            return f"{square_name(square)}: Hit. A ship of length {length} is sunk!"
        return f"{square_name(square)}: {spoken(rules, answer)}"

    def _undo(self) -> str:
        if not self.now.shots:
            raise SettingError("There is no shot to take back.")
        return f"Took back {square_name(self._history.pop().shots[-1][0])}."
