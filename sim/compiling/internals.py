"""Every use of the parts of Numba that are not public. Read this again before raising Numba's cap in pyproject.toml."""

import fcntl
import pickle
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.errors import NumbaError
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


class _CheckedFiles(IndexDataCacheFile):
    """Takes a damaged file for a missing one, so that the function is compiled again and the file is replaced."""

    def _load_index(self) -> dict[Any, str]:
        try:
            return dict(super()._load_index())
        except Exception:  # Unpickling can raise anything.
            return {}

    def save(self, key: Any, data: Any) -> None:
        # Altered machine code would crash, and a new index can point at another signature's old file.
        content = self._dump((key, data))
        super().save(key, (sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        with suppress(Exception):
            checksum, content = super().load(key)
            if sha256(content).digest() == checksum:
                saved_key, data = pickle.loads(content)
                return data if saved_key == key else None
        return None


class _SharedCache(FunctionCache):
    """A disk cache that holds closures too, and that processes can fill at the same time."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self._folder = folder
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = before
        # Numba would go by the source's path and date, and so compile again for every install and every Ray job.
        name = f"{function.__module__}.{self._impl.filename_base}"
        self._cache_file = _CheckedFiles(str(folder), name, source_stamp=0)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, Any]:
        # The folder already tells code apart, and the function's name tells closures apart.
        return signature, codegen.magic_tuple()

    def save_overload(self, signature: Any, data: Any) -> None:
        # Unlocked, two writers can file different signatures under one number. A full disk only costs a compilation.
        with suppress(OSError), open(self._folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            super().save_overload(signature, data)


def cached_in(folder: Path, compiled: Any) -> Any:
    compiled._cache = _SharedCache(folder, compiled.py_func)
    return compiled


class _CompactLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")


@register_pass(mutates_CFG=True, analysis_only=False)
class _CompactLowering(NativeLowering):
    _name = "battleship_compact_lowering"
    lowering_class = _CompactLower


class _CompactCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_CompactLowering if step is NativeLowering else step, text) for step, text in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


# Options of `numba.njit`. Code that allocates nothing needs no reference counting.
BARE: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
ALLOCATING: dict[str, Any] = {"_nrt": True}
COMPACT: dict[str, Any] = {"pipeline_class": _CompactCompiler, "no_cpython_wrapper": True}


def arose_in_compiling(error: BaseException) -> bool:
    frames = traceback.extract_tb(error.__traceback__)
    return isinstance(error, NumbaError) or any(frame.name == "_compile_for_args" for frame in frames)


def passing_for(record: Any) -> dict[str, Any]:
    """The attributes of a class whose instances Numba takes for records of this type. Their `data` is the bytes."""
    return {"_numba_type_": numba.from_dtype(record)}


def has_avx2(context: Any) -> bool:
    return "+avx2" in context.codegen().magic_tuple()[2].split(",")


def first_element(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    """Emits a pointer to an array's data."""
    return context.make_array(array_type)(context, builder, array).data


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emits a call of one of LLVM's own functions."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(result, [a.type for a in args]), name)
    return builder.call(function, args)


def zero_bytes(builder: Any, pointer: Any, size: int) -> None:
    cgutils.memset(builder, pointer, ir.IntType(64)(size), 0)


def around_compiling(context: Callable[[], AbstractContextManager[None]]) -> None:
    """From now on, Numba compiles functions, and loads them from its cache, within such a context."""
    entered: defaultdict[int, list[AbstractContextManager[None]]] = defaultdict(list)

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            entered[threading.get_ident()].append(new := context())
            new.__enter__()

        def on_end(self, _: Any) -> None:
            entered[threading.get_ident()].pop().__exit__(None, None, None)

    event.register("numba:compiler_lock", Listener())
