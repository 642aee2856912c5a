"""Loads strategies and placements, ours or a user's own, and reports the faults of the latter in the user's terms."""

import importlib
import inspect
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
_NOT_A_CELL = "`choose` must return a cell, such as cell_at(row, column)."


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
    return numba.njit(boundscheck=True, error_model="python", nogil=True, _nrt=True)(function)


def check_settings(function: Callable[..., Any], inputs: int, settings: Mapping[str, Any]) -> None:
    """Refuses settings that a function does not take, or that leave it short, after its first few inputs."""
    try:
        inspect.signature(function).bind(*[None] * inputs, **settings)
    except TypeError as error:
        where = f"`{function.__name__}` in {function.__code__.co_filename}"
        raise SettingError(
            f"The settings don't suit {where}: {error}. Make its YAML and its arguments agree."
        ) from None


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
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, NumbaError) or any(frame.name == "_compile_for_args" for frame in frames):
        return _explain_compiling(error, path)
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
