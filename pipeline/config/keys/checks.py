"""Refuses a key that a command doesn't take, and names the one that may have been meant."""

from collections.abc import Iterable

from pipeline.config.keys.commands import COMMANDS
from pipeline.config.keys.settings import KEYS, RULE_KEYS
from pipeline.errors import BadInput, unknown

_OFTEN_MEANT = {"strategy.parity", "strategy.finish", "placement.bans", "placement.path"} | {
    f"rules.{key}" for key in RULE_KEYS
}


def _first_names(keys: Iterable[str]) -> set[str]:
    return {key.partition(".")[0] for key in keys}


def check_keys(command: str, keys: Iterable[str], also: tuple[str, ...] = ()) -> None:
    known = {*COMMANDS[command].keys, *also}
    accepted = _first_names(known)
    for key in keys:
        first = key.partition(".")[0]
        is_known = key in also or any(KEYS[name].answers_to(name, key) for name in COMMANDS[command].keys)
        if is_known or (first in accepted and first in ("strategy", "placement", "rules", "baseline", "a", "b")):
            continue
        if first not in accepted and (
            users := [name for name in COMMANDS if first in _first_names(COMMANDS[name].keys)]
        ):
            raise BadInput(f"`{command}` has no use for '{key}', which is for: {', '.join(users)}. Leave it out.")
        raise unknown("key", key, known | {name for name in _OFTEN_MEANT if name.partition(".")[0] in accepted})
