"""What a person may change about a rule set, for one match."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from sim.rules import FEEDBACK, MAX_SHOT_LIMIT, Rules

SMALLEST_SIZE, LARGEST_SIZE = 8, 14
_FEEDBACK_IN_WORDS = {
    "named": "Every hit names its ship.",
    "sunk": "A ship is named only when it sinks.",
    "silent": "You hear hit or miss, and nothing more.",
    "shown": "A ship that sinks is named, and you see where it lay.",
    "unnamed": "You hear that a ship has sunk, but not which.",
}


class RuleChanges(BaseModel):
    """None leaves a rule as the rule set has it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    size: int | None = Field(default=None, ge=SMALLEST_SIZE, le=LARGEST_SIZE)
    feedback: str | None = Field(default=None, max_length=20)
    shot_limit: int | None = Field(default=None, ge=1, le=MAX_SHOT_LIMIT)

    def applied_to(self, rules: Rules) -> Rules:
        return replace(
            rules,
            rows=self.size or rules.rows,
            columns=self.size or rules.columns,
            feedback=self.feedback or rules.feedback,
            shot_limit=self.shot_limit or rules.shot_limit,
        )


NO_CHANGES = RuleChanges()


def on_offer() -> dict[str, Any]:
    return {
        "sizes": list(range(SMALLEST_SIZE, LARGEST_SIZE + 1)),
        "feedback": [{"name": name, "about": _FEEDBACK_IN_WORDS[name]} for name in FEEDBACK],
        "highest_limit": MAX_SHOT_LIMIT,
    }
