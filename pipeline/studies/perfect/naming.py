"""What a rule set is called in words and in tables."""

from dataclasses import asdict
from typing import Any

from pipeline.support.spelling import show
from sim.rules import Rules


def in_words(rules: Rules) -> str:
    return f"{rules.size} {show(rules.fleet)}, touching={rules.touching}, feedback={rules.feedback}"


def as_keys(rules: Rules) -> dict[str, Any]:
    return {f"rules.{key}": value for key, value in (asdict(rules) | {"fleet": show(rules.fleet)}).items()}
