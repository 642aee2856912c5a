"""The config groups: ours, and those in the user's own conf/ folder. Hydra finds and composes them."""

import warnings
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.types import RunMode
from omegaconf import OmegaConf

from pipeline.errors import BadInput, unknown

_PACKAGE = Path(__file__).resolve().parent.parent
BUILT_IN = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
REQUIRED = "???"
_NOT_SETTINGS = ("description", "module", "file", "allowed")
_DEFAULT_CHOICES = "choices"


@dataclass(frozen=True)
class Option:
    """One YAML file of a group."""

    name: str
    path: Path
    content: dict[str, Any]

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in self.content.items() if key not in _NOT_SETTINGS}

    @property
    def description(self) -> str:
        return str(self.content.get("description", ""))

    @property
    def is_own(self) -> bool:
        return not self.path.is_relative_to(BUILT_IN)

    def allowed(self, key: str) -> Any:
        return self.content.get("allowed", {}).get(key)


def _is_copy(own: Path, built_in: Path) -> bool:
    """Whether a user's file is ours, as it is now or as some release shipped it."""
    entry = f"{sha256(own.read_bytes()).hexdigest()[:16]} {built_in.relative_to(BUILT_IN).as_posix()}"
    return own.read_bytes() == built_in.read_bytes() or entry in (BUILT_IN / "released.txt").read_text().splitlines()


class Catalogue:
    def __init__(self, own_folder: Path) -> None:
        self._folders = list(dict.fromkeys([BUILT_IN, own_folder.resolve()]))
        # Hydra's public entry points keep global state, which would clash with a caller that uses Hydra too.
        search_path = create_config_search_path(f"file://{BUILT_IN}")
        for folder in filter(Path.is_dir, self._folders[1:]):
            search_path.append("user", f"file://{folder}", anchor=SearchPathQuery(provider="main"))
        self.own_files: set[Path] = set()
        """The user's YAML files that have been read, those that they build on included."""
        self._loader = ConfigLoaderImpl(search_path)
        self.defaults = self._compose("config", BUILT_IN / "config.yaml")
        self._choices = self.defaults.pop(_DEFAULT_CHOICES)
        self._options: dict[tuple[str, str], Option] = {}

    def default(self, group: str) -> str:
        return self._choices[group]

    def names(self, group: str) -> list[str]:
        paths = (path for folder in self._folders for path in (folder / group).glob("*.yaml"))
        return sorted({path.stem for path in paths if not path.name.startswith(".")})

    def option(self, group: str, name: object) -> Option:
        key = (group, str(name))
        if key not in self._options:
            self._options[key] = self._load(*key)
        return self._options[key]

    def _load(self, group: str, name: str) -> Option:
        if name not in self.names(group):
            for folder in self._folders:
                if (stray := folder / group / f"{name}.yml").is_file():
                    raise BadInput(f"{stray} must end in .yaml. Rename it.")
            raise unknown(group, name, self.names(group))
        path, *others = [path for folder in self._folders if (path := folder / group / f"{name}.yaml").is_file()]
        if others and not _is_copy(others[0], path):
            raise BadInput(f"{others[0]} has the name of a built-in {group}. Rename it.")
        root = self.defaults if name == self._choices.get(group) else self._compose(f"{group}/{name}.yaml", path)
        content = root.get(group) or {}
        if not isinstance(content, dict) or not isinstance(content.get("allowed", {}), dict):
            raise BadInput(f"{path} must hold `key: value` lines, and so must its `allowed` section.")
        return Option(name, path, {str(key): value for key, value in content.items()})

    def _compose(self, name: str, path: Path) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                config = self._loader.load_configuration(name, [], RunMode.RUN, from_shell=False)
                parts = self._loader.compute_defaults_list(name, [], RunMode.RUN).defaults
            names = (f"{str(part.config_path).removesuffix('.yaml')}.yaml" for part in parts)
            own = (self._folders[-1] / name for name in names if not (BUILT_IN / name).is_file())
            self.own_files.update(filter(Path.is_file, own))
            choices = dict(config.hydra.runtime.choices)
            content = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
            return {**OmegaConf.to_container(content, resolve=True), _DEFAULT_CHOICES: choices}  # type: ignore[dict-item]
        except Exception as error:  # Hydra, OmegaConf and YAML each have errors of their own.
            cause = " ".join(str(error).split("\n\n")[0].split())
            raise BadInput(f"Can't read {path}: {cause}") from None
