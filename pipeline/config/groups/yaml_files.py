"""Reads one YAML file, and resolves its interpolations."""

import os
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from hydra.core.utils import setup_globals
from omegaconf import OmegaConf

from pipeline.config.files.text_files import read_text_file
from pipeline.config.keys.values import Verbatim, text_of, written
from pipeline.credentials import looks_random, remember
from pipeline.errors import BadInput
from pipeline.support.paths import check_text

REQUIRED = "???"
_PACKAGE_LINE = re.compile(r"\A(?:\s*#.*\n)*?\s*#\s*@package[ \t]+(\S+)")


class _Loader(yaml.SafeLoader):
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

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key in (key for key, _ in node.value if key.id == "scalar" and key.value != "<<"):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"found duplicate key {key.value}", problem_mark=key.start_mark)
            seen.add(key.value)
        return {text_of(key): value for key, value in super().construct_mapping(node, deep).items()}


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)
_Loader.add_implicit_resolver(  # YAML 1.1 would take 1e4 for a text.
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?[eE][-+]?[0-9]+$"), list("-+0123456789")
)


@dataclass(frozen=True)
class Document:
    path: Path
    package: str | None
    """What its `# @package` line says, if it has one."""
    defaults: Any
    content: dict[str, Any]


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
        raise BadInput(f"Can't read {path}: {cause_of(error)}. {remedy}") from None
    content = {} if content is None else content
    if not isinstance(content, dict):
        raise BadInput(f"{path} must hold `key: value` lines, with a space after each colon.")
    package = _PACKAGE_LINE.match(text)
    return Document(path, package[1] if package else None, content.pop("defaults", []), content)


def as_yaml(content: dict[str, Any]) -> str:
    return OmegaConf.to_yaml(content)


def _config(content: Mapping[str, Any]) -> Any:
    return OmegaConf.create(dict(content), flags={"allow_objects": True})


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Merges two nested mappings, of which the second wins."""
    return OmegaConf.to_container(OmegaConf.merge(_config(under), _config(over)))  # type: ignore[return-value]


def interpolated(root: dict[str, Any], path: Path) -> dict[str, Any]:
    """Returns the content with each `${...}` replaced by its value."""
    if "${" not in repr(root):
        return dict(root)
    for variable in re.findall(r"\$\{oc\.env:\s*(\w+)", repr(root)):
        if looks_random(value := os.environ.get(variable, "")) and not os.path.exists(value):
            remember(value, variable)
    try:
        setup_globals()  # Composing would add Hydra's resolvers, so a file that needs no composing gets them too.
        return OmegaConf.to_container(_config(root), resolve=True)  # type: ignore[return-value]
    except Exception as error:  # A resolver may raise anything.
        if unset := re.search(r"Environment variable '(\w+)' not found", str(error)):
            raise BadInput(f"{path} needs the environment variable {unset[1]}. Set it.") from None
        raise BadInput(f"Can't read {path}: {cause_of(error)}. Write that value out in full.") from None


def cause_of(error: Exception) -> str:
    if (mark := getattr(error, "problem_mark", None)) is not None:
        return f"line {mark.line + 1}: {getattr(error, 'problem', '')}"
    return " ".join(str(error).split("\n\n")[0].split("\n    full_key")[0].split()).rstrip(".")
