"""A stored cell's settings, under the keys that users give them by."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pipeline.support.spelling import show


def keys_of_sides(identity: Mapping[str, Any]) -> list[dict[str, str]]:
    """Returns every key's value, as it would be typed, for a cell or for each side of a duel."""
    return [_keys(identity[side]) for side in "ab"] if "a" in identity else [_keys(identity)]


def _keys(cell: Mapping[str, Any]) -> dict[str, str]:
    keys = {"seed": show(cell["seed"]), "paired": show(cell["paired"]), "series": show(cell.get("series", 1))}
    for side in ("strategy", "placement"):
        keys |= {side: cell[side]["name"]} | {f"{side}.{key}": text for key, text in cell[side]["settings"].items()}
    if "strategy.exponent" in keys:
        keys["exponent"] = keys.pop("strategy.exponent")
    return keys | {f"rules.{key}": show(value) for key, value in cell["rules"].items()}


def listing_order(identity: dict[str, Any]) -> tuple[object, ...]:
    cell = identity.get("a", identity)
    exponent = 0.0
    with suppress(ValueError):  # A user's strategy may have a setting of that name that is no number.
        exponent = float(cell["strategy"]["settings"].get("exponent", 0))
    return "a" in identity, cell["strategy"]["name"], cell["placement"]["name"], cell["seed"], exponent
