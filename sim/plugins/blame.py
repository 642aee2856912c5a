"""Reports the faults of a user's file in the user's terms: the file, the line and the game."""

import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType

from sim.compiling.internals import arose_in_compiling
from sim.errors import PlayerError, SettingError

OWN_PREFIX = "battleship_own_"
"""How the name of a module that was loaded from a user's file begins."""
_NOT_A_CELL = "`choose` must return a cell, such as cell_at(row, column)."


def is_own(module: ModuleType) -> bool:
    return module.__name__.startswith(OWN_PREFIX)


@contextmanager
def blamed(module: ModuleType, game: Callable[[], int] | None = None) -> Iterator[None]:
    """Turns any failure of a user's file into a message with the file, the line and the game."""
    try:
        yield
    except (PlayerError, SettingError):
        raise
    except Exception as error:
        if not is_own(module):
            raise
        raise PlayerError(_explain(error, str(module.__file__), game() if game else None)) from error


def _explain(error: Exception, path: str, game: int | None) -> str:
    if isinstance(error, SyntaxError):
        return f"{path}, line {error.lineno}: {error.msg}."
    if arose_in_compiling(error):
        return _explain_compiling(error, path)
    frames = traceback.extract_tb(error.__traceback__)
    own_lines = [frame.lineno for frame in frames if frame.filename == path]
    if isinstance(error, TypeError) and not own_lines and "for |" in str(error):
        return f"{path}, in game {game}: {_NOT_A_CELL}"
    where = f"{path}, line {own_lines[-1]}," if own_lines else path
    when = "" if game is None else f" in game {game}"
    remedy = "" if own_lines or game is None else "\nAdd debug=true to run it as plain Python and see the line."
    return f"{where} raised {type(error).__name__}{when}: {error}{remedy}"


def _explain_compiling(error: Exception, path: str) -> str:
    """Numba's own message runs to many lines, mostly about our loop."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(path.rpartition("/")[2])}", line (\d+)', text)
    if not lines and "or_" in text:
        return f"{path} does not compile: {_NOT_A_CELL}"
    causes = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")] or [text]
    cause = " ".join(causes[:2]) if causes[0].endswith(":") else causes[0]
    cause = f"the view, the state or the params have no field {cause}" if isinstance(error, KeyError) else cause
    if not lines and (name := re.search(r"'(\w+)'", cause)):
        lines = [n for n, line in enumerate(linecache.getlines(path), 1) if re.search(rf"\b{name[1]}\b", line)]
    where = f"{path}, line {lines[0]}," if lines else path
    return f"{where} does not compile: {cause}\nAdd debug=true to run it as plain Python."
