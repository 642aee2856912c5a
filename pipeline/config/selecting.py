"""Which stored cells the keys of a command pick. Keys that are not given pick all, and no YAML file need exist."""

from collections.abc import Callable, Mapping
from typing import Any

from pipeline.config.keys.values import plain, text_of
from pipeline.config.request import Request
from pipeline.config.syntax.grammar import Wildcard
from pipeline.config.variants import rule_sets
from pipeline.support.spelling import show

Keys = Mapping[str, str]


def selection(request: Request) -> Callable[[Keys], bool] | None:
    """A test of a cell's keys, as they would be typed. None if no key of the model was given."""
    wanted = {key: values for key, values in request.grids[0].items() if key in request.given}
    if not wanted:
        return None
    sets = None
    if "rules" in wanted:  # A named set gives every rule.
        sets = [
            {f"rules.{key}": show(value) for key, value in each.identity.items()}
            for each in rule_sets(request.catalogue, wanted)
        ]
        wanted = {key: values for key, values in wanted.items() if key.partition(".")[0] != "rules"}
    elif size := wanted.pop("rules.size", None):
        wanted |= {"rules.rows": size, "rules.columns": size}

    def picks(keys: Keys) -> bool:
        has_rules = sets is None or {key: text for key, text in keys.items() if key.startswith("rules.")} in sets
        return has_rules and all(key in keys and _is_among(keys[key], values) for key, values in wanted.items())

    return picks


def _is_among(text: str, values: list[Any] | Wildcard) -> bool:
    if isinstance(values, Wildcard):
        return bool(values.select([text]))
    return any(text in (text_of(each), show(plain(each))) for each in values)
