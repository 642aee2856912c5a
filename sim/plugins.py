"""Loads strategies and placements, ours or a user's own, and reports the faults of the latter in the user's terms."""

import importlib
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError

from sim.errors import PlayerError, SettingError
from sim.jit import Record, new_record

_PREFIX = "battleship_own_"
_DEBUG_SUFFIX = "_uncompiled"


@cache
def load(name: str, source: str | None = None, *, debug: bool = False) -> ModuleType:
    """One of our modules by name, or a user's file by path and text. The text is all that a remote worker has."""
    if source is None:
        return importlib.import_module(name)
    digest = sha256(f"{name}\0{source}".encode()).hexdigest()[:16]
    module = ModuleType(_PREFIX + digest + _DEBUG_SUFFIX * debug)
    module.__file__ = name
    sys.modules[module.__name__] = module
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    with blamed(module):
        exec(compile(source, name, "exec"), vars(module))
    return module


def is_own(module: ModuleType) -> bool:
    return module.__name__.startswith(_PREFIX)


def is_debugged(module: ModuleType) -> bool:
    return is_own(module) and module.__name__.endswith(_DEBUG_SUFFIX)


def compiled(function: Callable[..., Any]) -> Any:
    """Compiles a function of your strategy with Numba, with indices checked. Under `debug=true` it stays Python."""
    if function.__module__.endswith(_DEBUG_SUFFIX):
        return function
    return numba.njit(boundscheck=True, nogil=True, _nrt=True)(function)


def settings_record(settings: Mapping[str, Any]) -> Record:
    arrays = {key: np.asarray(value) for key, value in settings.items() if value is not None}
    record = new_record([(key, array.dtype, array.shape) for key, array in arrays.items()] or [("unused", np.int64)])
    for key, array in arrays.items():
        record[key] = array
    return record


@cache
def strategy_functions(module: ModuleType) -> tuple[Any, Any]:
    """A module's `start` and `choose`."""
    if not is_own(module):
        return module.start, module.choose
    if not hasattr(module, "choose"):
        raise PlayerError(f"{module.__file__} has no function `choose(view, state, params)`. Add one.")

    def ready(function: Any) -> Any:
        return compiled(function) if isinstance(function, FunctionType) and not is_debugged(module) else function

    own_start = ready(getattr(module, "start", lambda view, state, params: None))
    own_choose = ready(module.choose)

    def start(view: Record, state: Record, params: Any) -> None:
        # Nothing may pass from game to game, or results would depend on how games are shared out.
        _wipe(state)
        own_start(view, state, params)

    def choose(view: Record, state: Record, params: Any) -> int:
        return own_choose(view, state, params) | 0  # Refuses anything but a whole number.

    return ready(start), ready(choose)


@numba.extending.intrinsic
def _zero_bytes(_context: Any, record: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        numba.core.cgutils.memset(builder, args[0], context.get_constant(numba.intp, record.size), 0)

    return numba.void(record), build


@numba.njit
def _wipe(record: Record) -> None:
    _zero_bytes(record)


@contextmanager
def blamed(module: ModuleType, game: Callable[[], object] | None = None) -> Iterator[None]:
    """Turns any failure of a user's file into a message with the file, the line and the game."""
    try:
        yield
    except (PlayerError, SettingError):
        raise
    except Exception as error:
        if not is_own(module):
            raise
        raise PlayerError(_explain(error, str(module.__file__), game() if game else None)) from error


def _explain(error: Exception, path: str, game: object) -> str:
    if isinstance(error, SyntaxError):
        return f"{path}, line {error.lineno}: {error.msg}."
    if isinstance(error, NumbaError):
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        lines = re.findall(rf'{re.escape(path.rpartition("/")[2])}", line (\d+)', text)
        if not lines and "or_" in text:
            return f"{path} does not compile: `choose` must return a cell, such as cell_at(row, column)."
        causes = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
        cause = " ".join(causes[:2]) if causes[0].endswith(":") else causes[0]
        where = f"{path}, line {lines[0]}," if lines else path
        return f"{where} does not compile: {cause}\nAdd debug=true to run it as plain Python."
    own_lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    where = f"{path}, line {own_lines[-1]}," if own_lines else path
    when = "" if game is None else f" in game {game}"
    remedy = "" if own_lines or game is None else "\nAdd debug=true to run it as plain Python and see the line."
    return f"{where} raised {type(error).__name__}{when}: {error}{remedy}"
