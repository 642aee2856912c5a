"""An object from a notebook as a file: a line of JSON, and then a pickle that holds its code and its data.

The pickle holds neither the environment nor any secret. `sim.players.own.loading` puts those back.
"""

import hashlib
import inspect
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle

from pipeline import credentials
from pipeline.errors import BadInput
from sim.own_code import imports_in, is_installed

SUFFIX = ".pickle"
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


class Heading(NamedTuple):
    digest: str
    python: str
    imports: Iterable[str] = ("importlib",)
    """The modules that the object needs. A pickle that doesn't say may import anything."""
    placeholders: Iterable[str] = ()


def pickled(name: str, role: str, thing: Any) -> tuple[bytes, dict[str, str]]:
    """The file, and the secret for each of its placeholders. `role` is the name that it would have in a module."""
    try:
        with _own_modules_by_value():
            _SecretFinder(SimpleNamespace(write=len)).dump({role: thing})
            (pickler := _WithoutSecrets(content := io.BytesIO())).dump({role: thing})
            heading = Heading(_digest({role: thing}), _PYTHON, sorted(pickler.imports), sorted(pickler.secrets))
    except Exception as error:  # Pickling can raise anything.
        raise BadInput(
            f"{name} can't be sent to workers: {error}. It refers to something that can't be pickled, such as an open "
            "file or a lock. Make that in a static method `prepare(rules)` instead."
        ) from None
    return b"%b\n%b" % (json.dumps(heading._asdict()).encode(), content.getvalue()), pickler.secrets


def heading_of(path: Path, content: bytes) -> Heading:
    try:
        heading = Heading(**json.loads(content[: content.index(b"\n")]))
    except (ValueError, TypeError):
        raise BadInput(f"{path} was not made by a Python call of this tool. Give `file` a .py file.") from None
    if heading.python != _PYTHON:
        raise BadInput(f"{path} holds code for Python {heading.python}, and this is {_PYTHON}. Use that version.")
    return heading


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """Workers have installed packages, but not the modules that lie beside a notebook."""
    by_value = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            with suppress(TypeError, ValueError):  # Not all that is listed there is a module.
                if _is_own(module) and module.__name__ == name and name not in by_value:
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _is_own(module: Any) -> bool:
    path = vars(module).get("__file__") or ""
    return path.endswith(".py") and not is_installed(path)


def _word_for_environment(thing: Any) -> bytes | None:
    """One of `sim.own_code.ENVIRONMENTS`."""
    if thing is os.environ or thing is os.environb:
        return b"environ" if thing is os.environ else b"environb"
    # A library may have changed a few variables since the copy was made.
    is_copy = type(thing) is dict and "PATH" in thing and sum(key in thing for key in os.environ) > len(os.environ) / 2
    return b"environ copy" if is_copy else None


class _SecretFinder(cloudpickle.Pickler):
    """Goes through an object, and remembers the texts that have the names of secrets."""

    def persistent_id(self, thing: Any) -> Any:
        if word := _word_for_environment(thing):
            return word
        if isinstance(thing, dict):
            self._look_at(thing.items())
        elif isinstance(thing, FunctionType):
            with suppress(ValueError):  # A cell may still be empty.
                cells = (cell.cell_contents for cell in thing.__closure__ or ())
                self._look_at(zip(thing.__code__.co_freevars, cells, strict=True))
            self._look_at((name, each.default) for name, each in inspect.signature(thing).parameters.items())
        elif isinstance(thing, CodeType):
            with suppress(OSError, SyntaxError):  # Its text may be nowhere to be had.
                for secret, variable in credentials.secrets_in_code(inspect.getsource(thing)):
                    credentials.remember(secret, variable)
        return None

    def _look_at(self, named: Iterable[tuple[Any, Any]]) -> None:
        for name, value in named:
            if type(name) is type(value) is str and credentials.is_secret(name, value):
                credentials.remember(value, credentials.variable_for(name))


class _WithoutSecrets(cloudpickle.Pickler):
    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self.imports: set[str] = set()
        self.secrets: dict[str, str] = {}
        self._hide = credentials.hider(self._placeholder)

    def _placeholder(self, variable: str, secret: str) -> str:
        self.secrets[placeholder := credentials.placeholder(variable, secret)] = secret
        return placeholder

    def persistent_id(self, thing: Any) -> Any:
        if type(thing) is str:
            return None if (hidden := self._hide(thing)) == thing else hidden.encode(errors="surrogatepass")
        if word := _word_for_environment(thing):
            self.imports.add("os")
            return word
        if isinstance(thing, CodeType):
            self.imports.update(name for name in imports_in(thing) if not name.startswith("."))
        elif isinstance(thing, ModuleType | type) or callable(thing):
            name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
            if name in sys.modules and name != "__main__" and not _is_own(sys.modules[name]):
                self.imports.add(name)
        return None


def _digest(thing: Any) -> str:
    hashed = hashlib.sha256()
    _Steady(SimpleNamespace(write=hashed.update)).dump(thing)
    return hashed.hexdigest()[:32]


class _Steady(cloudpickle.Pickler):
    """Leaves out what differs from one process, or one run of a notebook's cell, to the next. It can't be loaded."""

    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self._class_ids: set[str] = set()
        self._hide = credentials.hider(lambda variable, secret: credentials.MASK)

    def persistent_id(self, thing: Any) -> Any:
        if type(thing) is str:  # As bytes that are new, so that it doesn't matter which texts are the same object.
            return b"" if thing in self._class_ids else b"'" + self._hide(thing).encode(errors="surrogatepass")
        if type(thing) in (set, frozenset):
            return sorted(_digest(each).encode() for each in thing)
        if isinstance(thing, CodeType):
            names = thing.co_names, thing.co_varnames, thing.co_freevars
            return [thing.co_code + b".", thing.co_exceptiontable + b".", *map(list, (thing.co_consts, *names))]
        return _word_for_environment(thing)

    def reducer_override(self, thing: Any) -> Any:
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and isinstance(reduced, tuple):
            self._class_ids.update(
                each for each in reduced[1] if type(each) is str and re.fullmatch("[0-9a-f]{32}", each)
            )
        return reduced
