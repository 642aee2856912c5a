"""Makes a module of a user's file, or of an object from a notebook."""

import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any, BinaryIO

import numpy as np

from sim.compiling.jit import checked
from sim.own_code import ENVIRONMENTS, OwnCode
from sim.players.own.dependencies import watcher_of

_UNCOMPILED = "_uncompiled"
_DATA = (bool, int, float, str, bytes, tuple, list, dict, np.ndarray, np.generic, np.dtype, type(None))


@lru_cache(maxsize=8)
def load(code: OwnCode) -> ModuleType:
    """Makes a fresh module for each command, since loading may read files that have changed."""
    digest = sha256(f"{code.name}\0{code.folder}\0{code.source}".encode()).hexdigest()[:16]
    suffix = _UNCOMPILED if code.debug or code.compiled is False else ""
    module = ModuleType(f"battleship_own_{digest}{suffix}")
    module.__file__ = code.located(code.path)
    if code.pickle:
        with open(code.pickle, "rb") as file:
            file.readline()  # The heading.
            vars(module).update(_Unpickler(file, dict(code.secrets)).load())
        return module
    earlier, sys.modules[module.__name__] = sys.modules.get(module.__name__), module
    modules = watcher_of(code).modules
    exec(modules.compiled(code.source, code.name), vars(module))
    # An earlier one that is just the same has been compiled already.
    may_reuse = may_compile(module) and not modules.helpers and not code.is_recorded
    if earlier and may_reuse and (constants := _constants(module)) and constants == _constants(earlier):
        module = sys.modules[module.__name__] = earlier
    return module


class _Unpickler(pickle.Unpickler):
    """Puts back what was left out of the pickle: the environment, and each text with a secret in it."""

    def __init__(self, file: BinaryIO, secrets: dict[str, str]) -> None:
        super().__init__(file)
        self._secrets = secrets

    def find_class(self, module: str, name: str) -> Any:
        """A stored pickle names the module that defined one of our public names then, which may since have moved."""
        try:
            return super().find_class(module, name)
        except ImportError:
            return super().find_class("sim.api" if module.startswith("sim.") else module, name)

    def persistent_load(self, left_out: bytes) -> Any:
        if left_out in ENVIRONMENTS:
            return ENVIRONMENTS[left_out]()
        text = left_out.decode(errors="surrogatepass")
        for placeholder, secret in self._secrets.items():
            text = text.replace(placeholder, secret)
        return text


def _constants(module: ModuleType) -> bytes | None:
    """All the data that a module holds. None if it holds something that can't be compared."""
    found: dict[str, Any] = {}
    for name, value in vars(module).items():
        inner = getattr(value, "py_func", value)
        is_imported = isinstance(inner, FunctionType | type) and inner.__module__ != module.__name__
        if name.startswith("__") or is_imported or isinstance(value, ModuleType):
            continue
        if isinstance(inner, FunctionType) and not inner.__closure__ and not vars(inner):
            found[name] = inner.__defaults__, inner.__kwdefaults__
        elif isinstance(value, _DATA):
            found[name] = value
        else:
            return None
    try:
        return pickle.dumps(found)
    except Exception:  # Pickling can raise anything.
        return None


def may_compile(module: ModuleType) -> bool:
    return not module.__name__.endswith(_UNCOMPILED)


def compiled(function: Callable[..., Any]) -> Any:
    """Compiles a function with Numba, with indices checked. Under `compiled: false` or `debug=true` it stays Python."""
    return function if function.__module__.endswith(_UNCOMPILED) else checked(function)
