"""Reads `supports`: the rules that a strategy or a placement says that it can play under."""

from dataclasses import asdict
from typing import Any

from pipeline.config.groups.options import Option
from pipeline.config.keys.declaring import checked
from pipeline.config.keys.values import plain
from pipeline.errors import BadInput, unknown
from sim.rules import BAD_SHOTS, FEEDBACK, MAX_SIDE, TOUCHING, Rules

_SIDES = {"min": 1, "max": MAX_SIDE}
_ALLOWED = {
    "rows": _SIDES,
    "columns": _SIDES,
    "touching": list(TOUCHING),
    "feedback": list(FEEDBACK),
    "bad_shots": list(BAD_SHOTS),
}


def supported(option: Option) -> tuple[tuple[str, tuple[Any, ...]], ...]:
    return tuple((key, _values(option, key, stated)) for key, stated in option.declared.get("supports", {}).items())


def _values(option: Option, key: str, stated: Any) -> tuple[Any, ...]:
    usual, name = asdict(Rules()), f"In {option.path}, supports.{key}"
    if key not in usual:
        raise unknown(f"rule under `supports` in {option.path}:", key, usual)
    if isinstance(stated, dict) and key in ("rows", "columns") and stated.keys() <= _SIDES.keys():
        low, high = (checked(f"{name}.{end}", (_SIDES | stated)[end], 0, _SIDES) for end in _SIDES)
        stated = list(range(low, high + 1))
    is_one = not isinstance(stated, list) or (key == "fleet" and all(isinstance(plain(each), int) for each in stated))
    if stated == []:
        raise BadInput(f"{name} leaves nothing. Give a value, a list of them, or {{min: ..., max: ...}}.")
    return tuple(checked(name, each, usual[key], _ALLOWED.get(key)) for each in ([stated] if is_one else stated))
