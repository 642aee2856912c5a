"""An object from a notebook as a file: a line of JSON, and then a pickle that holds its code and its data."""

import hashlib
import json
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

import cloudpickle

from pipeline.errors import BadInput

SUFFIX = ".pickle"
_OURS = ("analysis", "pipeline", "sim")
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


class Heading(NamedTuple):
    digest: str
    python: str


def pickled(name: str, role: str, thing: Any) -> bytes:
    """`role` is the name that it would have in a module."""
    try:
        with _own_modules_by_value():
            heading = Heading(_digest({role: thing}), _PYTHON)
            return b"%b\n%b" % (json.dumps(heading._asdict()).encode(), cloudpickle.dumps({role: thing}))
    except Exception as error:  # Pickling can raise anything.
        raise BadInput(
            f"{name} can't be sent to workers: {error}. It refers to something that can't be pickled, such as an open "
            "file or a lock. Make that in a static method `prepare(rules)` instead."
        ) from None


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
    installed = tuple({sysconfig.get_path(each) for each in ("stdlib", "platstdlib", "purelib", "platlib")})
    by_value = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            with suppress(TypeError, ValueError):  # Not all that is listed there is a module.
                path = vars(module).get("__file__") or ""
                is_own = path.endswith(".py") and not path.startswith(installed) and "-packages/" not in path
                if is_own and module.__name__ == name and name not in by_value and name.partition(".")[0] not in _OURS:
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _digest(thing: Any) -> str:
    hashed = hashlib.sha256()
    _Steady(SimpleNamespace(write=hashed.update)).dump(thing)
    return hashed.hexdigest()[:32]


class _Steady(cloudpickle.Pickler):
    """Leaves out what differs from one process, or one run of a notebook's cell, to the next. It can't be loaded."""

    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self._class_ids: set[str] = set()

    def persistent_id(self, thing: Any) -> Any:
        if type(thing) is str:  # As bytes that are new, so that it doesn't matter which texts are the same object.
            return b"" if thing in self._class_ids else b"'" + thing.encode(errors="surrogatepass")
        if type(thing) in (set, frozenset):
            return sorted(_digest(each).encode() for each in thing)
        if isinstance(thing, CodeType):
            names = thing.co_names, thing.co_varnames, thing.co_freevars
            return [thing.co_code + b".", thing.co_exceptiontable + b".", *map(list, (thing.co_consts, *names))]
        return None

    def reducer_override(self, thing: Any) -> Any:
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and isinstance(reduced, tuple):
            self._class_ids.update(
                each for each in reduced[1] if type(each) is str and re.fullmatch("[0-9a-f]{32}", each)
            )
        return reduced
