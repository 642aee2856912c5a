"""The files of weights that `fit` writes. Each says whose weights it holds, and for which rules."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sim.errors import SettingError
from sim.players.fallback import Fallback
from sim.rules import Rules


def heading(name: str, rules: Rules) -> dict[str, Any]:
    """Returns the entries that a file begins with. A limit on shots changes no shot, so it is not among the rules."""
    fleet = sorted(rules.fleet, reverse=True)
    board = {"rows": rules.rows, "columns": rules.columns, "fleet": fleet}
    return {"of": name, "rules": board | {"touching": rules.touching, "feedback": rules.feedback}}


@contextmanager
def given_weights(name: str, text: str, rules: Rules, unfitted: Fallback | None = None) -> Iterator[dict[str, Any]]:
    """Gives the content of a file, if it suits these rules. Whatever it turns out to lack is a SettingError.

    A file that names no rules, as those of release 1.1 don't, suits those that the shipped weights suit. So it is
    refused wherever those are `unfitted`.
    """
    try:
        content = json.loads(text, parse_constant=_refuse_constant)
        if content.get("rules"):
            _check_heading(name, content, rules)
        elif unfitted:
            raise SettingError(
                f"{name} can't use the given weights {unfitted.when}, since they were not fitted for that. "
                "Run `fit` with these rules, or leave out the weights."
            )
        yield content
    except SettingError:
        raise
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        fault = f"they have no entry {error}" if isinstance(error, KeyError) else error
        group = "placement" if name == "human" else "strategy"
        raise SettingError(
            f"These are no weights of {name}: {fault}. Give the file that `fit {group}={name}` writes."
        ) from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"one of them is {name}")


def _check_heading(name: str, content: dict[str, Any], rules: Rules) -> None:
    if content["of"] != name:
        raise ValueError(f"they were fitted for {content['of']}")
    theirs, wanted = content["rules"], heading(name, rules)["rules"]
    if differing := [key for key in wanted if theirs[key] != wanted[key]]:
        fitted, played = (
            " ".join(f"rules.{key}={str(each[key]).replace(' ', '')}" for key in differing) for each in (theirs, wanted)
        )
        raise SettingError(
            f"These weights of {name} are for {fitted}, and the game has {played}. "
            "Give the rules that they are for, or run `fit` with these."
        )
