"""Reads an experiment's file: our `overrides` and `grids`, and the form that is usual in Hydra."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pipeline.config.groups.options import Option
from pipeline.config.groups.yaml_files import Document, interpolated, overlaid
from pipeline.config.keys.checks import check_keys
from pipeline.config.keys.settings import setting_of
from pipeline.config.keys.values import Verbatim, dotted_items, text_of
from pipeline.config.syntax.habits import equivalent
from pipeline.config.syntax.keywords import from_keywords
from pipeline.config.syntax.overrides import Overrides, dotted, joined, parse, read_text, short_key
from pipeline.errors import BadInput, unknown
from pipeline.support.messages import warn

_OURS = ("command", "description", "grids", "overrides")
_CHOICES, _SWEEPS = "defaults", "hydra.sweeper.params"
_CHOICE = re.compile(r"(?:override |optional )*/?(strategy|placement|rules|cluster|hydra/.*)")
_GRID_KEYS = ("strategy", "exponent", "placement", "rules", "series", "share")


def _choices(entry: Any) -> dict[str, Any]:
    """What an entry of a `defaults` list chooses, as `override /strategy: density` does."""
    items = entry.items() if isinstance(entry, dict) else []
    return {match[1]: name for key, name in items if (match := _CHOICE.fullmatch(key))}


def without_choices(document: Document | None) -> Document | None:
    """A choice becomes a key of the experiment, so that the command line can still override it."""
    if document is None or not isinstance(document.defaults, list):
        return document
    return replace(document, defaults=[entry for entry in document.defaults if not _choices(entry)])


def experiment_content(path: Path, root: dict[str, Any], documents: Sequence[Document]) -> dict[str, Any]:
    """`root` is what Hydra has composed of these documents."""
    entries = [entry for document in documents for entry in document.defaults]
    choices = {group: name for entry in entries for group, name in _choices(entry).items()}
    # Hydra's own keys are set apart first, since they often hold a `${hydra.job.name}` that only its runs can resolve.
    inner = dict(root["experiment"]) if isinstance(root.get("experiment"), dict) else {}
    hydras = {"hydra": root.pop("hydra", {})}, {"hydra": inner.pop("hydra", {})}
    of_hydra = dict(item for each in hydras for item in dotted_items(each))
    of_hydra |= {group: choices.pop(group) for group in list(choices) if group.startswith("hydra/")}
    for key in of_hydra:
        if not key.startswith(f"{_SWEEPS}.") and key != "hydra.mode":
            warn(f"In {path}, {key} has no effect. {equivalent(key)}")
    sweeps = {key[len(_SWEEPS) + 1 :]: value for key, value in of_hydra.items() if key.startswith(f"{_SWEEPS}.")}
    if isinstance(root.get("experiment"), dict):
        root["experiment"] = inner
    root = interpolated(root | {"hydra": sweeps}, path)
    added = {_SWEEPS: root.pop("hydra"), _CHOICES: {group: name for group, name in choices.items() if name is not None}}
    inner = root.pop("experiment") if isinstance(root.get("experiment"), dict) else {}
    return (overlaid(root, inner) if root else inner) | {key: value for key, value in added.items() if value}


def command_of(option: Option) -> str | None:
    """The command that an experiment is for. One in Hydra's form serves any command that takes its keys."""
    if "command" in option.content:
        return text_of(option.content["command"])
    return "sweep" if option.content.keys() & {"overrides", "grids"} else None


def read_experiment(option: Option, command: str) -> tuple[Overrides, list[Overrides]]:
    """The overrides of the whole experiment, and those of each grid."""
    if command not in (meant := command_of(option) or command, "analyze"):
        raise BadInput(
            f"experiment={option.name} belongs to `{meant}`. Run: python -m pipeline {meant} experiment={option.name}"
        )
    try:
        for key in option.settings:
            if key not in _OURS and get_close_matches(key, _OURS, cutoff=0.8):
                raise unknown("key", key, _OURS)
        common, grids = _common(option), _grids(option.content.get("grids") or [[]])
        for overrides in (common, *grids):
            check_keys(command, overrides, _GRID_KEYS if command == "regress" else ("share",))
        for key in (key for grid in grids for key in grid if setting_of(key)):
            raise BadInput(f"{key} can't differ between grids. Move it to `overrides`.")
    except BadInput as error:
        raise BadInput(f"In {option.path}: {error}") from None
    in_grids = {key for grid in grids for key in grid}
    idle = {
        "an experiment has no such key": option.content.keys() - option.settings.keys() - {*_OURS},
        "it can't differ between grids. Move it to `overrides`": in_grids & {"cluster"},
        "it is read from the command line only": {*common, *in_grids} & {"conf", "experiment"},
    }
    for reason, keys in idle.items():
        for key in sorted(keys):
            warn(f"In {option.path}, {key} has no effect, since {reason}.")
    return common, grids


def _common(option: Option) -> Overrides:
    content = option.settings
    choices = {
        group: [Verbatim(text_of(name)) for name in (names if isinstance(names, list) else [names])]
        for group, names in content.get(_CHOICES, {}).items()
    }
    sweeps = [
        dotted(name, read_text(name, text_of(value)))
        for key, value in content.get(_SWEEPS, {}).items()
        for name in [key.lstrip("+")]
    ]
    keys = from_keywords({key: value for key, value in content.items() if key not in (*_OURS, _CHOICES, _SWEEPS)})
    # As in Hydra, an override wins over the file's own keys, and those over its `defaults`.
    common: Overrides = {**choices}
    for later in (keys, joined(*sweeps, _arguments("overrides", content.get("overrides", [])))):
        replaced = set(map(short_key, later))
        common = {key: values for key, values in common.items() if short_key(key) not in replaced} | later
    return common


def _grids(grids: Any) -> list[Overrides]:
    if not isinstance(grids, list):
        raise BadInput("`grids` must be a list of lists of key=value texts, such as [[exponent=1], [strategy=random]].")
    return [_arguments("grids", grid) for grid in grids]


def _arguments(section: str, entries: Any) -> Overrides:
    if not isinstance(entries, list):
        raise BadInput("`overrides` and each of `grids` must be a list of key=value texts, such as [games=1000].")
    for entry in entries:
        if not isinstance(entry, str) or "=" not in entry:
            raise BadInput(
                f"`{section}` holds '{text_of(entry)}', which is not key=value. YAML parts a list at every comma, "
                "so put quotes around an entry that has one: ['exponent=1,2,3']."
            )
    return parse(entries)
