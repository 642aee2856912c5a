"""Has Hydra compose a YAML file with those that its `defaults` list names.

Hydra would read the files as UTF-8 only, and forget how each value was written. So it is given the files as we have
read them, through a config source, and with a number in place of each value. The values are then put back.
"""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import hydra
from hydra import version
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf

from pipeline.config.groups.yaml_files import REQUIRED, Document, cause_of
from pipeline.config.keys.values import text_of
from pipeline.config.syntax.grammar import quoted
from pipeline.errors import BadInput

Finder = Callable[[str], Document | None]
"""Takes a config's name, such as `strategy/weighted`, and returns its file if there is one."""

_SCHEME = "battleship"
_HYDRA_SECTION = "hydra (set aside)"
"""A file's `hydra` section goes by this name, so that Hydra doesn't take it for its own settings."""
_LOCK = threading.Lock()


class Composed(NamedTuple):
    content: dict[str, Any]
    """Each file's keys are under its package, which is its group unless it says otherwise."""
    documents: list[Document]
    """The files that went into it, starting with those that the others build on."""


def composed(group: str, name: str, path: Path, find: Finder) -> Composed:
    document = find(f"{group}/{name}.yaml")
    if document and document.defaults == [] and document.package is None:
        return Composed({group: document.content}, [document])  # There is nothing to compose.
    files = _Files(group, find)
    try:
        with _LOCK, _hydra_reading(files), warnings.catch_warnings(action="ignore"):
            config = hydra.compose(overrides=[f"hydra.searchpath=[{_SCHEME}://]", f"+{group}={quoted(f'{name}.yaml')}"])
    except BadInput:
        raise
    except RecursionError:
        raise BadInput(f"{path} builds on itself. Take that out of a `defaults` list.") from None
    except Exception as error:  # Hydra and OmegaConf each have errors of their own.
        raise BadInput(f"Can't read {path}: {cause_of(error)}. Mend its `defaults` list or its header.") from None
    return Composed(files.with_values(OmegaConf.to_container(config)), list(reversed(files.read.values())))


class _Files:
    """The files of one composition, as Hydra is to see them."""

    def __init__(self, group: str, find: Finder) -> None:
        self.group, self._find = group, find
        self._values: list[Any] = []
        self.read: dict[Path, Document] = {}

    def find(self, name: str) -> Document | None:
        return None if name.startswith("hydra/") else self._find(name)

    def for_hydra(self, document: Document) -> dict[str, Any]:
        self.read[document.path] = document
        content = {_HYDRA_SECTION if key == "hydra" else key: value for key, value in document.content.items()}
        return {"defaults": _as_names(document.defaults), **self._with_numbers(content)}

    def _with_numbers(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._with_numbers(each) for key, each in value.items()}
        if value == REQUIRED:
            return REQUIRED
        self._values.append(value)
        return len(self._values) - 1

    def with_values(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {"hydra" if key == _HYDRA_SECTION else key: self.with_values(each) for key, each in value.items()}
        return value if value == REQUIRED else self._values[value]


def _as_names(defaults: Any) -> Any:
    """A `defaults` list names files, so `1.10` in it is text."""
    if isinstance(defaults, list):
        return list(map(_as_names, defaults))
    if isinstance(defaults, dict):
        return {key: _as_names(value) for key, value in defaults.items()}
    return defaults if defaults is None else text_of(defaults)


class _Source(ConfigSource):
    files: _Files
    """Hydra makes the instances, so the composition in hand is found here."""

    @staticmethod
    def scheme() -> str:
        return _SCHEME

    def available(self) -> bool:
        return True

    def is_config(self, config_path: str) -> bool:
        return self.files.find(config_path) is not None

    def is_group(self, config_path: str) -> bool:
        return config_path == self.files.group

    def list(self, config_path: str, results_filter: Any) -> Any:
        return []

    def load_config(self, config_path: str) -> ConfigResult:
        document = self.files.find(config_path)
        assert document
        config = OmegaConf.create(self.files.for_hydra(document))
        return ConfigResult(self.provider, f"{_SCHEME}://", config, {"package": document.package})


@contextmanager
def _hydra_reading(files: _Files) -> Iterator[None]:
    """Starts Hydra. If the caller uses Hydra too, theirs is set aside meanwhile."""
    theirs, their_base = GlobalHydra.instance().hydra, version.getbase()
    GlobalHydra.instance().clear()
    Plugins.instance().register(_Source)
    _Source.files = files
    try:
        with hydra.initialize(config_path=None, job_name="pipeline", version_base="1.3"):
            yield
    finally:
        if theirs:
            GlobalHydra.instance().initialize(theirs)
            version.setbase(str(their_base))
