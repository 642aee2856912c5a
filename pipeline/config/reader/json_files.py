"""Writes JSON out on a sheet, as somebody would who copied it into a spreadsheet."""

import json
from collections.abc import Iterator
from typing import Any

from pipeline.config.reader.columns import role_of
from pipeline.config.reader.sheet import Sheet, plain
from pipeline.config.reader.ships import is_ship_name
from pipeline.config.reader.texts import spaced_cells
from sim.errors import SettingError
from sim.rules import Rules

_NOBODYS_NAME = {"ships", "fleet", "board", "grid", "layout", "layouts", "shots", "moves", "games", "players"}


def json_sheet(text: str, rules: Rules) -> Sheet:
    try:
        rows = list(_rows(json.loads(text, object_pairs_hook=_with_no_key_twice), "$", rules))
    except (ValueError, RecursionError) as error:
        raise SettingError(f"It can't be read as JSON: {error}. Mend it.") from None
    return Sheet([cells for _, cells in rows], [path for path, _ in rows])


def _with_no_key_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"one object has the key {next(key for key in found if keys.count(key) > 1)!r} twice")
    return found


def _rows(value: Any, path: str, rules: Rules) -> Iterator[tuple[str, list[str]]]:
    """Each row, with the keys that lead to it."""
    if isinstance(value, dict) and value and all(map(is_ship_name, value)):
        ships = [{"ship": name} | each if isinstance(each, dict) else [name, each] for name, each in value.items()]
        yield from _rows(ships, path, rules) if isinstance(ships[0], dict) else ((path, _flat(each)) for each in ships)
    elif isinstance(value, dict):
        names = [key for key in value if role_of(key) in ("name", "owner") and isinstance(value[key], str)]
        for key, each in value.items():
            title = [value[name] for name in names] + ([] if plain(key) in _NOBODYS_NAME else [key])
            if key not in names:
                yield from ((path, []), (path, title))
                yield from _rows(each, f"{path}.{key}", rules)
    elif isinstance(value, list) and value and all(map(_is_record, value)):
        records = list(map(_fields, value))
        yield path, (header := list(dict.fromkeys(key for record in records for key in record)))
        yield from ((f"{path}[{at}]", [each.get(key, "") for key in header]) for at, each in enumerate(records))
    elif isinstance(value, list) and any(isinstance(each, list | dict | str) for each in value):
        for at, each in enumerate(value):
            is_row = isinstance(each, list) and not any(isinstance(item, list | dict) for item in each)
            yield from [(f"{path}[{at}]", _flat(each))] if is_row else _rows(each, f"{path}[{at}]", rules)
        yield path, []
    else:
        yield path, spaced_cells(value, rules) if isinstance(value, str) else _flat(value)


def _is_record(value: Any) -> bool:
    """Says whether it is a single thing, as a ship or a shot is, and a person with a list of those is not."""
    return isinstance(value, dict) and _NOBODYS_NAME.isdisjoint(
        plain(key) for key in value if isinstance(value[key], list | dict)
    )


def _fields(record: dict[str, Any]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):  # As in {"start": {"x": 1, "y": 2}}.
            fields |= {key + name if role_of(key + name) else name: text for name, text in _fields(value).items()}
        else:
            fields[key] = " ".join(_flat(value))
    return fields


def _flat(value: Any) -> list[str]:
    if isinstance(value, list | dict):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _flat(each)]
    return ["" if value is None else str(value).strip()]
