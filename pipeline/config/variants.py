"""The chosen options of one group, under each combination of their swept settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from pipeline.config.files.inputs import current_inputs
from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.groups.options import BUILT_IN, Option
from pipeline.config.groups.yaml_files import REQUIRED
from pipeline.config.keys.settings import RULE_KEYS, Settings, build_settings
from pipeline.config.keys.values import TypedPath, text_of
from pipeline.config.parts import build_part
from pipeline.config.secret_settings import masked, revealed
from pipeline.config.series import KEEP, lengths
from pipeline.config.syntax.grammar import Wildcard, check_size
from pipeline.config.syntax.overrides import Overrides, chosen
from pipeline.errors import BadInput, unknown
from pipeline.parts import Part
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Rules

Variant = tuple[Option, dict[str, Any]]


def takes_list(catalogue: Catalogue, grids: Sequence[Overrides], key: str) -> bool:
    """Whether a setting is a list in any of the strategies, placements or rules that it goes to."""
    owner, _, setting = key.rpartition(".")
    group = owner.rpartition(".")[2] if owner.endswith(("placement", "rules")) else "strategy"
    chooser = "strategy" if owner == "baseline" else owner
    return any(option.takes_list(setting) for grid in grids for option in _options(catalogue, group, grid.get(chooser)))


def has_dear_strategy(catalogue: Catalogue, grids: Sequence[Overrides]) -> bool:
    options = (option for grid in grids for option in _options(catalogue, "strategy", grid.get("strategy")))
    return any(option.is_recorded and option.declared.get("recorded") for option in options)


def built_in_strategy(name: str, settings: Mapping[str, Any], rules: Rules) -> Part:
    """Returns one of our strategies, with its defaults for the settings that are not given."""
    grid: Overrides = {"strategy": [name], **{f"strategy.{key}": [value] for key, value in settings.items()}}
    catalogue = Catalogue(BUILT_IN, {}, {})
    if catalogue.option("strategy", name).traits.is_mix:
        raise BadInput(f"{name} has no way of shooting of its own. Ask for one of its members.")
    (variant,) = variants_of(catalogue, "strategy", grid)
    return part_of("strategy", variant, rules, build_settings({}))


def rule_sets(catalogue: Catalogue, grid: Overrides) -> dict[Rules, dict[str, Any]]:
    """Each set of rules, with the keys that give it."""
    found: dict[Rules, dict[str, Any]] = {}
    for option, values in variants_of(catalogue, "rules", grid):
        if extra := values.keys() - RULE_KEYS:
            raise unknown(f"key in {option.path}:", min(extra), RULE_KEYS)
        values = {key: value for key, value in values.items() if value is not None}
        if size := values.get("size"):
            if grid.keys() & {"rules.rows", "rules.columns"}:
                raise BadInput("rules.size sets both the rows and the columns. Give either it or them.")
            values |= {"rows": size, "columns": size}
        rules = Rules(**{key: value for key, value in values.items() if key != "size"})
        found.setdefault(rules, keys_of_variant("rules", (option, values)))
    return found


def part_of(group: str, variant: Variant, rules: Rules, settings: Settings) -> Part:
    option, values = variant
    if group == "placement" and (lacking := _lacking(option, values)):
        raise BadInput(f"{option.path} has no {', '.join(lacking)}. Give each a value, as {option.module} needs them.")
    try:
        part = build_part(option, {key: values[key] for key in option.settings}, rules, settings)
    except SettingError as error:
        raise BadInput(f"{group}={variant[0].name}: {error}") from None
    keep = 1 if KEEP in option.settings else values.get(KEEP, 1)
    return replace(part, keep=keep, unusual=(*part.unusual, KEEP)) if keep > 1 else part


def _lacking(option: Option, values: Mapping[str, Any]) -> list[str]:
    """What an adversary of ours would need for its study, unless it is told the outcome."""
    ours = option.built_in.settings if option.built_in else {}
    if any(default is None and values[key] is not None for key, default in ours.items()):
        return []
    return [key for key in ours if key not in values and key not in dict(option.traits.if_absent)]


def keys_of_variant(group: str, variant: Variant) -> dict[str, Any]:
    option, values = variant
    named = {f"{group}.{key}": masked(option, key, value) for key, value in values.items()}
    return {group: option.name} | {"exponent" if key == "strategy.exponent" else key: named[key] for key in named}


def _options(catalogue: Catalogue, group: str, asked: list[Any] | Wildcard | None) -> list[Option]:
    names = chosen(group, asked or [catalogue.default(group)], catalogue.names(group))
    return [catalogue.option(group, name) for name in names]


def variants_of(catalogue: Catalogue, group: str, grid: Overrides) -> list[Variant]:
    """Each chosen option of a group, under every combination of the swept settings that it has."""
    options = _options(catalogue, group, grid.get(group))
    given = {key.removeprefix(f"{group}."): grid[key] for key in grid if key.startswith(f"{group}.")}

    def lacks(option: Option) -> list[str]:
        return [key for key, value in option.settings.items() if value == REQUIRED and key not in given]

    if isinstance(grid.get(group), Wildcard):
        options = [option for option in options if not lacks(option)] or options
    known = {key for option in options for key in option.settings}
    for key in given.keys() - known - ({KEEP} if group == "placement" else set()):
        raise _unknown_setting(group, key, options)

    variants: list[Variant] = []
    for option in options:
        for key in lacks(option):
            raise BadInput(f"{group}={option.name} needs a value for {key}. Add {group}.{key}=...")
        axes = {key: _axis(group, option, key, given.get(key)) for key in option.settings}
        if group == "placement" and KEEP not in axes and (KEEP in given or "series" in grid):
            axes[KEEP] = lengths(f"{group}.{KEEP}", given.get(KEEP, [1]))
        if option.module and "grid" in given and all(axes.get("path", [None])):
            warn(f"{group}.grid has no effect on {option.name}, which reads its grid from a file.")
        check_size(len(variants) + math.prod(map(len, axes.values())))
        variants += [(option, dict(zip(axes, values, strict=True))) for values in product(*axes.values())]
    return variants


def _axis(group: str, option: Option, key: str, given: list[Any] | Wildcard | None) -> list[Any]:
    name = "exponent" if key == "exponent" else f"{group}.{key}"
    is_needed = not current_inputs().is_never_called(option)
    reveal = partial(revealed, needed_by=f"The setting {key} of {option.name}", is_needed=is_needed)
    if given is not None:
        read = (option.read(name, key, reveal(each)) for each in chosen(name, given, option.choices(key)))
        values = list(dict.fromkeys(read))
        if len({masked(option, key, value) for value in values}) < len(values):
            raise BadInput(f"{name} is a secret, so no result could say which value it is for. Give it one value.")
        return [as_typed(option, key, value) for value in values]
    default = reveal(option.settings[key])
    try:
        return [option.read(name, key, default)]
    except BadInput as error:
        raise BadInput(str(error) if str(option.path) in str(error) else f"In {option.path}: {error}") from None


def as_typed(option: Option, key: str, value: Any) -> Any:
    """Marks the paths in a value that was given with the command."""
    if key not in (("path", "weights") if option.module else option.declared.get("files", ())) or value is None:
        return value
    return tuple(TypedPath(text_of(each)) for each in value) if isinstance(value, tuple) else TypedPath(text_of(value))


def _unknown_setting(group: str, key: str, options: list[Option]) -> BadInput:
    names = " or ".join(option.name for option in options)
    if key == "exponent":
        return BadInput(f"{names} has no exponent. Leave the key out, or add strategy=weighted.")
    if known := {f"{group}.{setting}" for option in options for setting in option.settings}:
        return unknown(f"setting of {names}:", f"{group}.{key}", known)
    return BadInput(
        f"{names} has no setting '{group}.{key}', nor any other. Leave the key out, or choose another {group}."
    )
