"""Loads strategies and placements, ours or a user's own, and makes a user's functions ready to compile."""

import importlib
import inspect
import linecache
import sys
from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.compiling.instructions import zero_bytes
from sim.compiling.jit import checked, ordinary
from sim.compiling.records import Record, new_record
from sim.engine.view import View
from sim.errors import PlayerError, SettingError
from sim.plugins.blame import OWN_PREFIX, blamed, is_own
from sim.rules import SquareCode

_DEBUG_SUFFIX = "_uncompiled"


@cache
def load(name: str, source: str | None = None, *, debug: bool = False) -> ModuleType:
    """One of our modules by name, or a user's file by path and text. The text is all that a remote worker has."""
    if source is None:
        return importlib.import_module(name)
    digest = sha256(f"{name}\0{source}".encode()).hexdigest()[:16]
    module = ModuleType(OWN_PREFIX + digest + _DEBUG_SUFFIX * debug)
    module.__file__ = name
    sys.modules[module.__name__] = module
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    with blamed(module):
        exec(compile(source, name, "exec"), vars(module))
    return module


def is_debugged(module: ModuleType) -> bool:
    return is_own(module) and module.__name__.endswith(_DEBUG_SUFFIX)


def compiled(function: Callable[..., Any]) -> Any:
    """Compiles a function of your strategy with Numba, with indices checked. Under `debug=true` it stays Python."""
    if function.__module__.endswith(_DEBUG_SUFFIX):
        return function
    return checked(function)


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

    def start(view: View, state: Record, params: Any) -> None:
        # Nothing may pass from game to game, or results would depend on how games are shared out.
        _wipe(state)
        own_start(view, state, params)

    def choose(view: View, state: Record, params: Any) -> SquareCode:
        return own_choose(view, state, params) | 0  # Refuses anything but a whole number.

    return ready(start), ready(choose)


@ordinary
def _wipe(record: Record) -> None:
    zero_bytes(record)
