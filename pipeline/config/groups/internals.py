"""What is used of Hydra and OmegaConf that they don't make public.

Hydra's public entry points keep global state, which would clash with a caller that uses Hydra too. They also read files
as UTF-8 only, and forget how a value was written.
"""

import warnings
from collections.abc import Callable
from typing import Any

from hydra._internal.config_repository import ConfigRepository
from hydra._internal.defaults_list import create_defaults_list
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf
from omegaconf._utils import get_yaml_loader

YamlLoader: Any = get_yaml_loader()
"""PyYAML's safe loader, which also reads `1e4` as a number and refuses a repeated key."""

Lookup = Callable[[str], tuple[str, Any] | None]
"""From a config's name to its text and its `defaults` list, if there is such a file."""


class _Repository(ConfigRepository):
    def __init__(self, lookup: Lookup) -> None:
        self.sources, self._lookup = [], lookup

    def config_exists(self, config_path: str) -> bool:
        return self._lookup(config_path) is not None

    def load_config(self, config_path: str) -> ConfigResult | None:
        if (found := self._lookup(config_path)) is None:
            return None
        text, defaults = found
        listed = self._extract_defaults_list(config_path, OmegaConf.create({"defaults": defaults}))
        header = ConfigSource._get_header_dict(text[:512])
        return ConfigResult(
            "main", config_path, OmegaConf.create(), header, self._create_defaults_list(config_path, listed)
        )


def composition(name: str, lookup: Lookup) -> list[tuple[str, str]]:
    """The configs that make up this one, in the order in which Hydra merges them, each with its package."""
    with warnings.catch_warnings(action="ignore"):
        parts = create_defaults_list(_Repository(lookup), name, [], prepend_hydra=False, skip_missing=False).defaults
    return [(str(part.config_path), part.package or "") for part in parts]
