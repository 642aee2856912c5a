"""Imports the user's own modules for one loading of their code, and keeps a list of them.

Two strategies may each have a `helper`, and a helper may be edited between two commands. So these modules are in
`sys.modules` only while their strategy runs, and they are compiled from their text, never from cached bytecode.
"""

import importlib
import importlib.util
import linecache
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from sim.own_code import Helper, OwnCode, imports_in, is_installed


class OwnModules:
    """A finder and a loader, as `importlib` defines them."""

    def __init__(self, code: OwnCode) -> None:
        self._code = code
        self._known = {helper.name: helper for helper in code.helpers}
        self.helpers: dict[str, Helper] = {}
        """Those that have been imported, or that `follow_imports` has come to."""
        self._wanted = set(code.imports)
        """The names in import statements, whether they have run or not."""
        self._loaded: dict[str, ModuleType] = {}
        # Under debug=true, the process may have imported some already, for a notebook.
        self._names = {name for name, module in list(sys.modules.items()) if code.debug and _is_users(name, module)}
        installed = [entry for entry in sys.path if is_installed(os.path.join(os.path.abspath(entry), ""))]
        others = [entry for entry in sys.path if entry not in installed]
        beside = [os.path.dirname(code.located(code.path))] if code.path else []
        self._search_path = [*installed, *beside, *others, code.folder]
        importlib.invalidate_caches()

    @contextmanager
    def active(self) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in self._names | self._known.keys() if name in sys.modules}
        sys.modules.update(self._loaded)
        usual_path, sys.path = sys.path, self._search_path
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._search_path, sys.path = sys.path, usual_path
            self._loaded = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(hidden)

    def compiled(self, source: str, filename: str, package: str = "") -> CodeType:
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        code = compile(source, filename, "exec", dont_inherit=True)
        for name in imports_in(code):
            with suppress(ImportError):  # A relative import may lead nowhere.
                self._wanted.add(importlib.util.resolve_name(name, package))
        return code

    def follow_imports(self) -> set[str]:
        """Adds the helpers that only some games may import. Returns the names of the libraries that are imported."""
        followed: set[str] = set()
        while names := self._wanted - followed:
            followed |= names
            for name in names:
                with suppress(SyntaxError, ImportError, KeyError, ValueError):  # The game that imports it will say.
                    self._follow(name)
        return {name.partition(".")[0] for name in followed} - self._names

    def _follow(self, name: str) -> None:
        parts, path = name.split("."), None
        for depth in range(1, len(parts) + 1):
            if not (spec := self.find_spec(".".join(parts[:depth]), path)):
                return
            if spec.origin:
                self._compiled_helper(spec)
            if (path := spec.submodule_search_locations) is None:
                return

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """None leaves a module that is not the user's to Python's own finders."""
        if name not in self._known:
            if any(known.startswith(f"{name}.") for known in self._known):
                return self._folder_spec(name, PathFinder.find_spec(name, path))
            others = (finder.find_spec(name, path) for finder in sys.meta_path if not isinstance(finder, OwnModules))
            spec = next(filter(None, others), None)
            if spec and not spec.origin and not all(map(is_installed, spec.submodule_search_locations or ())):
                return self._folder_spec(name, spec)
            if not spec or not spec.origin or not spec.origin.endswith(".py") or is_installed(spec.origin):
                return None
            source = SourceFileLoader(name, spec.origin).get_source(name) or ""
            self._known[name] = Helper(name, os.path.relpath(spec.origin, self._code.folder), source)
        self._names.add(name)
        file = self._code.located(self._known[name].path)
        folders = [os.path.dirname(file)] if Path(file).stem == "__init__" else None
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location, spec.submodule_search_locations = True, folders
        return spec

    def _folder_spec(self, name: str, found: ModuleSpec | None) -> ModuleSpec:
        """Describes a package that is a folder with no __init__.py."""
        self._names.add(name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = list(found.submodule_search_locations or ()) if found else []
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        exec(self._compiled_helper(module.__spec__), vars(module))

    def _compiled_helper(self, spec: ModuleSpec) -> CodeType:
        self.helpers[spec.name] = helper = self._known[spec.name]
        return self.compiled(helper.source, str(spec.origin), spec.parent or "")


def _is_users(name: str, module: object) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return name != "__main__" and isinstance(file, str) and os.path.isabs(file) and not is_installed(file)
