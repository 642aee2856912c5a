"""Reads one YAML file, and merges it with those that its `defaults` list names."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from pipeline.config.files.text_files import read_text_file
from pipeline.config.groups.internals import YamlLoader, composition
from pipeline.config.keys.values import Verbatim, text_of, written
from pipeline.credentials import looks_random, remember
from pipeline.errors import BadInput
from pipeline.support.paths import check_text

REQUIRED = "???"
# Hydra would follow a circle of `defaults` until the stack ran out.
_MOST_LOOKUPS = 100


class _Loader(YamlLoader):
    """Keeps each word's spelling, and drops the readings of YAML 1.1 that the command line doesn't share."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.id != "scalar":
            return super().construct_object(node, deep)
        check_text(node.value, "A text in a YAML file")
        guess = super().construct_object(node, deep)
        if isinstance(guess, str):
            return Verbatim(guess) if node.style and "${" not in guess else guess
        if re.fullmatch(r"[-+]?0[0-9_]+", node.value):  # Not octal.
            guess = int(node.value.replace("_", ""))
        is_sexagesimal = ":" in node.value
        return node.value if is_sexagesimal else written(guess, node.value)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[str, Any]:
        return {text_of(key): value for key, value in super().construct_mapping(node, deep).items()}


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    defaults: Any
    content: dict[str, Any]


Layer = tuple[Document, dict[str, Any]]
"""A file, and its content under the keys of its package."""


@lru_cache(maxsize=128)
def _parsed(text: str) -> Any:
    return _Loader(text).get_single_data()


def read_document(path: Path) -> Document:
    return parse_document(path, read_text_file(path, "YAML"))


def parse_document(path: Path, text: str) -> Document:
    try:
        content = deepcopy(_parsed(text))
    except Exception as error:  # YAML's own, and those of the types that it builds.
        remedy = "Mend its YAML, and put quotes around a value that holds brackets, a colon or commas."
        raise BadInput(f"Can't read {path}: {_cause(error)}. {remedy}") from None
    content = {} if content is None else content
    if not isinstance(content, dict):
        raise BadInput(f"{path} must hold `key: value` lines, with a space after each colon.")
    return Document(path, text, content.pop("defaults", []), content)


def as_yaml(content: dict[str, Any]) -> str:
    return OmegaConf.to_yaml(content)


def layers(name: str, path: Path, find: Callable[[str], Document | None]) -> list[Layer]:
    """The files that make up a config. Later ones win."""

    lookups: Counter[str] = Counter()

    def lookup(part: str) -> tuple[str, Any] | None:
        lookups[part] += 1
        if lookups[part] > _MOST_LOOKUPS:
            raise BadInput(f"{path} builds on itself, through {part}. Take that out of a `defaults` list.")
        document = find(part)
        return (document.text, _names(document.defaults)) if document else None

    try:
        parts = composition(name, lookup)
    except BadInput:
        raise
    except Exception as error:  # Hydra and OmegaConf each have errors of their own.
        raise BadInput(f"Can't read {path}: {_cause(error)}. Mend its `defaults` list or its header.") from None
    return [(each, _under(package, each.content)) for part, package in parts if (each := find(part))]


def merged(*contents: Mapping[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in (item for content in contents for item in content.items()):
        if isinstance(value, dict) and isinstance(result.get(key), dict):
            result[key] = merged(result[key], value)
        elif value != REQUIRED or key not in result:
            result[key] = value
    return result


def interpolated(root: dict[str, Any], path: Path) -> dict[str, Any]:
    """With each `${...}` replaced by its value."""
    if "${" not in repr(root):
        return dict(root)
    for variable in re.findall(r"\$\{oc\.env:\s*(\w+)", repr(root)):
        if looks_random(value := os.environ.get(variable, "")) and not os.path.exists(value):
            remember(value, variable)
    try:
        config = OmegaConf.create(root, flags={"allow_objects": True})
        return OmegaConf.to_container(config, resolve=True)  # type: ignore[return-value]
    except Exception as error:  # A resolver may raise anything.
        if unset := re.search(r"Environment variable '(\w+)' not found", str(error)):
            raise BadInput(f"{path} needs the environment variable {unset[1]}. Set it.") from None
        raise BadInput(f"Can't read {path}: {_cause(error)}. Write that value out in full.") from None


def _names(defaults: Any) -> Any:
    """A `defaults` list names files, so `1.10` in it is text."""
    if isinstance(defaults, list):
        return list(map(_names, defaults))
    if isinstance(defaults, dict):
        return {key: _names(value) for key, value in defaults.items()}
    return defaults if defaults is None else text_of(defaults)


def _under(package: str, content: dict[str, Any]) -> dict[str, Any]:
    for name in reversed(package.split(".") if package else []):
        content = {name: content}
    return content


def _cause(error: Exception) -> str:
    if (mark := getattr(error, "problem_mark", None)) is not None:
        return f"line {mark.line + 1}: {getattr(error, 'problem', '')}"
    return " ".join(str(error).split("\n\n")[0].split("\n    full_key")[0].split()).rstrip(".")
