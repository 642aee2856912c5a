"""Reports the faults of a user's code in the user's terms: the file, the line and the game."""

import linecache
import os
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sim.compiling.internals import arose_in_compiling
from sim.errors import PlayerError, SettingError
from sim.own_code import OwnCode, is_installed

NOT_A_SQUARE = "`choose` must return a square, such as cell_at(row, column)."
TO_SEE_THE_LINE = "To see the line, add `compiled: false` to its YAML, which runs it as plain Python."
_PLAIN_ROUTE = "Mend that line, or add `compiled: false` to its YAML: it then runs as plain Python, on any cluster."


class Foul(Exception):
    """A broken rule, in words that need only the file and the game before them."""


@contextmanager
def blamed(code: OwnCode, game: Callable[[], int | None] = lambda: None) -> Iterator[None]:
    """Turns any failure into a PlayerError. Outside a game, a SettingError is a refusal of the rules, and stays one."""
    try:
        yield
    except (PlayerError, KeyboardInterrupt):
        raise
    except BaseException as error:
        if isinstance(error, SettingError) and game() is None:
            raise
        raise PlayerError(_explain(error, code, game())) from error


def in_game(game: int | None) -> str:
    return "" if game is None else f" in game {game}"


def at_line(code: OwnCode, line: int | str | None) -> str:
    return f"{code.name}, line {line}," if line else code.name


def _explain(error: BaseException, code: OwnCode, game: int | None) -> str:
    if isinstance(error, Foul):
        return f"{code.name}{'' if game is None else ','}{in_game(game)}: {error}"
    if isinstance(error, SyntaxError) and str(error.filename).endswith(".py"):
        return f"{error.filename}, line {error.lineno}: {error.msg}."
    if arose_in_compiling(error):
        return _explain_compiling(error, code)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if code.wrote(frame.f_code.co_filename)]
    where = at_line(code, lines[-1] if lines else None)
    if not lines and (in_helpers := _lines_in_helpers(error, code)):
        name, line = in_helpers[-1]
        where, lines = f"{name}, line {line},", [line]
    if isinstance(error, SystemExit):
        return f"{where} called exit{in_game(game)}. Take that out, or put it under `if __name__ == '__main__':`."
    if isinstance(error, FileNotFoundError):
        remedy = "\nFor a data file to reach every worker, make its name a setting, and list that under `files:`."
    elif isinstance(error, ImportError):
        remedy = "\nPut a module of your own beside the file, and install a package on every machine that plays."
    elif "read-only" in str(error):
        remedy = "\nThe view can't be changed. Work on a copy, such as view.board.copy()."
    elif type(error).__name__ == "BdbQuit":
        remedy = "\nA debugger needs debug=true."
    else:
        remedy = "" if lines or game is None or code.pickle else f"\n{TO_SEE_THE_LINE}"
    return f"{where} raised {type(error).__name__}{in_game(game)}: {error}{remedy}"


def _lines_in_helpers(error: BaseException, code: OwnCode) -> list[tuple[str, int]]:
    places = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))
    return [
        (os.path.relpath(path, code.folder), line)
        for path, line in places
        if path.startswith(os.path.join(code.folder, "")) and os.path.isabs(path) and not is_installed(path)
    ]


def _explain_compiling(error: BaseException, code: OwnCode) -> str:
    """Numba's own message runs to many lines, mostly about our loop."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(code.name.rpartition("/")[2])}(?:", line | \()(\d+)', text)
    if not lines and re.search(r"\bor_\b", text):
        return f"{code.name} does not compile: {NOT_A_SQUARE}"
    causes = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")] or [text]
    cause = " ".join(causes[:2]) if causes[0].endswith(":") else causes[0]
    cause = f"the view, the state or the params have no field {cause}" if isinstance(error, KeyError) else cause
    cause = cause.partition(". Raised from")[0]
    if not lines and (name := re.search(r"'(\w+)\b", cause)):
        lines = [n for n, line in enumerate(linecache.getlines(code.name), 1) if re.search(rf"\b{name[1]}\b", line)]
    return f"{at_line(code, lines[0] if lines else None)} does not compile: {cause}\n{_PLAIN_ROUTE}"
