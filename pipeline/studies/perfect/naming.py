"""What a rule set is called in words and in tables."""

from dataclasses import asdict
from typing import Any

from pipeline.output.wording import fleet_in_words
from pipeline.studies.sweep.names import with_details
from pipeline.support.spelling import show
from sim.rules import Rules


def in_words(rules: Rules) -> str:
    """Leaves out the rules that are as in Hasbro's game, apart from the board and the fleet."""
    usual = asdict(Rules(rules.rows, rules.columns, rules.fleet))
    others = [f"{key} {show(value)}" for key, value in asdict(rules).items() if value != usual[key]]
    return with_details(f"a {rules.size} board with {fleet_in_words(rules)}", others)


def as_keys(rules: Rules) -> dict[str, Any]:
    return {f"rules.{key}": value for key, value in (rules.identity | {"fleet": show(rules.fleet)}).items()}
